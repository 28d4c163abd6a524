"""Take over the roads, the signal programs and the options of the scenario that counts are fitted to."""

import shutil
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from tsc.errors import InputError
from tsc.importers.counts.geometry import Graph
from tsc.importers.report import Report, listed
from tsc.importers.tools import NETWORK, write_xml
from tsc.scenario.description import ScenarioOptions, load_scenario
from tsc.scenario.xmlfiles import elements, open_xml

PROGRAMS = "programs.add.xml"


def adopt_network(name: str, folder: Path, report: Report) -> tuple[Graph, dict[str, str]]:
    """Copy them into `folder`. Returns the roads, and the options for its configuration."""
    scenario, roads = load_scenario(ScenarioOptions(name))
    graph = Graph(roads)
    if not graph.signals:
        raise InputError(f"{name} has no signal for cars, so counts have no place in it. Give another --network.")
    with open_xml(scenario.inputs["net-file"][0]) as source, (folder / NETWORK).open("wb") as copy:
        shutil.copyfileobj(source, copy)
    settings = {name: value for name, value in scenario.settings.items() if "-state." not in name}
    if scenario.step != 1:
        settings["step-length"] = f"{scenario.step:g}"
    own = sum("tlLogic" in (tag, parent) for tag, _, parent, _ in elements(folder / NETWORK))
    if added := roads.logic[own:]:
        root = Element("additional")
        for tag, attributes, _, _ in added:
            SubElement(root if tag == "tlLogic" else root[-1], tag, attributes)
        write_xml(folder / PROGRAMS, root)
        settings["additional-files"] = PROGRAMS
    if others := [path.name for kind, paths in scenario.inputs.items() if kind != "net-file" for path in paths]:
        kept = ", other than signal programs" if added else ""
        report.dropped.append(f"The network's own demand, vehicle types and all else in {listed(others)}{kept}.")
    return graph, settings
