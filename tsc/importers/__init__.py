"""Other formats to a plain SUMO scenario.

An importer is a module with a frozen dataclass `Options` and a function `convert(files, folder, options) -> Report`.
`folder` is empty and has the scenario's name. It is moved afterwards, so no file in it may name its path.
"""

import importlib
from types import ModuleType

# By the kinds of tsc/scenario/foreign.py.
IMPORTERS = {
    "osm": "tsc.importers.osm",
    "counts": "tsc.importers.counts",
    "cityflow": "tsc.importers.cityflow",
}


def importer(kind: str) -> ModuleType:
    """Import the module that converts one kind of file, such as 'osm'."""
    return importlib.import_module(IMPORTERS[kind])
