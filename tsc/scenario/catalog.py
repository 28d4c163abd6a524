"""Scenarios that have a name: the bundled ones, and those of the RESCO benchmark."""

import importlib.util
from collections.abc import Iterable
from pathlib import Path

from tsc.errors import InputError, require_extra, unknown
from tsc.scenario.foreign import refuse_foreign
from tsc.scenario.xmlfiles import located

RESCO = ("cologne1", "cologne3", "cologne8", "ingolstadt1", "ingolstadt7", "ingolstadt21", "grid4x4", "arterial4x4")


def _bundled_folder() -> Path:
    """Find networks/, which is inside an installed package and beside that of a checkout."""
    package = Path(__file__).resolve().parent.parent
    return package / "networks" if (package / "networks").is_dir() else package.parent / "networks"


def bundled() -> list[str]:
    """List the names of the scenarios that come with tsc."""
    return sorted(path.stem for path in _bundled_folder().glob("*.sumocfg"))


def is_named(scenario: str) -> bool:
    """Say whether this is the name of a bundled or RESCO scenario, and not a path."""
    return scenario in RESCO or scenario in bundled()


def short_name(scenario: str) -> str:
    """Make a label from a scenario's name or path. A file that is just called "scenario" goes by its folder."""
    path = Path(scenario).expanduser().absolute()
    name = path.name if path.is_dir() else path.name.split(".")[0]
    return path.parent.name if name == "scenario" else name


def scenarios_in(names: Iterable[str]) -> tuple[str, ...]:
    """List the scenarios that these names and paths stand for, each once, as a name or a full path.

    A folder stands for the .sumocfg files in it, or else for those in its subfolders.
    """
    found: list[str] = []
    for name in names:
        if is_named(name):
            found.append(name)
            continue
        path = Path(name).expanduser()
        files = sorted(path.glob("*.sumocfg")) or sorted(path.glob("*/*.sumocfg")) or [Path(name)]
        found += [str(locate(str(file))) for file in files]
    return tuple(dict.fromkeys(found))


def locate(scenario: str) -> Path:
    """Find the .sumocfg or .net.xml that a name or a path stands for."""
    if scenario in bundled():
        return _bundled_folder() / f"{scenario}.sumocfg"
    if scenario in RESCO:
        require_extra("sumo_rl", "resco", f"The scenario {scenario}")
        spec = importlib.util.find_spec("sumo_rl")  # importing it would need SUMO_HOME
        assert spec is not None and spec.origin is not None
        return Path(spec.origin).parent / "nets" / "RESCO" / scenario / f"{scenario}.sumocfg"
    path = Path(scenario).expanduser()
    if path.is_dir():
        configs = sorted(path.glob("*.sumocfg"))
        if not configs and (inside := sorted(path.glob("*/*.sumocfg"))):
            raise InputError(
                f"{path} is a folder of scenarios, as only train takes. Name one, such as {inside[0].parent}."
            )
        if len(configs) != 1:
            raise InputError(f"{path} holds {len(configs)} .sumocfg files. Name one .sumocfg or .net.xml file.")
        path = configs[0]
    if not path.exists() and not path.suffix and len(path.parts) <= 1:
        raise unknown("scenario", scenario, [*bundled(), *RESCO], ", or name a .sumocfg or .net.xml file")
    if path.is_file():
        refuse_foreign(path)
    return located(path)
