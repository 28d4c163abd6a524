"""Take over the roads, the signal programs, the options and the car of the scenario that counts are fitted to."""

import shutil
from pathlib import Path
from xml.etree.ElementTree import Element, SubElement

from tsc.errors import InputError
from tsc.importers.counts.network.geometry import Graph
from tsc.importers.report import Report, listed
from tsc.importers.tools import NETWORK, write_xml
from tsc.scenario.description import Scenario, ScenarioOptions, load_scenario
from tsc.scenario.sumo_options import is_on
from tsc.scenario.xmlfiles import elements, open_xml

PROGRAMS = "programs.add.xml"


def _only_car(scenario: Scenario) -> Element | None:
    """Find the vehicle type that all of a scenario's vehicles have, if it is a car. Counts say nothing of a mix."""
    types: dict[str, Element] = {}
    used = set()
    for path in (*scenario.inputs.get("additional-files", ()), *scenario.inputs.get("route-files", ())):
        for tag, attributes, parent, _ in elements(path):
            if tag == "vType":
                types[attributes.get("id", "")] = last = Element(tag, attributes)
                last.attrib.pop("scale", None)  # which would multiply the counts
            elif parent == "vType":
                SubElement(last, tag, attributes)
            elif tag in ("vehicle", "trip", "flow"):
                used.add(attributes.get("type", "DEFAULT_VEHTYPE"))
    only = types.get(used.pop()) if len(used) == 1 else None
    return only if only is not None and only.get("vClass", "passenger") in ("passenger", "private") else None


def adopt_network(
    name: str, lefthand: bool, folder: Path, report: Report
) -> tuple[Graph, dict[str, str], Element | None]:
    """Copy the network and the signal programs of the scenario `name` into `folder`.

    Returns:
        Its roads, the options of SUMO for the new configuration, and the vehicle type for its cars, if it has one.
    """
    scenario, roads = load_scenario(ScenarioOptions(name))
    graph = Graph(roads)
    if not graph.signals:
        raise InputError(f"{name} has no signal for cars, so counts have no place in it. Give another --network.")
    network = scenario.inputs["net-file"][0]
    if lefthand and not is_on(next(elements(network)).attributes.get("lefthand", "false")):
        raise InputError(f"Traffic in {name} keeps to the right. Remove --lefthand, or import the map again with it.")
    with open_xml(network) as source, (folder / NETWORK).open("wb") as copy:
        shutil.copyfileobj(source, copy)
    settings = {name: value for name, value in scenario.settings.items() if "-state." not in name}
    if scenario.step != 1:
        settings["step-length"] = f"{scenario.step:g}"
    in_network = sum("tlLogic" in (tag, parent) for tag, _, parent, _ in elements(folder / NETWORK))
    if added := roads.logic[in_network:]:
        root = Element("additional")
        for tag, attributes, _, _ in added:
            SubElement(root if tag == "tlLogic" else root[-1], tag, attributes)
        write_xml(folder / PROGRAMS, root)
        settings["additional-files"] = PROGRAMS
    if (car := _only_car(scenario)) is not None:
        report.made.append(f"All cars are of the network's own vehicle type, '{car.get('id')}'.")
    if others := [path.name for kind, paths in scenario.inputs.items() if kind != "net-file" for path in paths]:
        types = ", vehicle types" if car is None else ""
        kept = ", other than signal programs" if added else ""
        report.dropped.append(f"The network's own demand{types} and all else in {listed(others)}{kept}.")
    return graph, settings, car
