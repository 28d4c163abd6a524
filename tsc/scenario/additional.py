"""What an episode must change in its copy of a network, route, additional or state file."""

from collections.abc import Callable, Collection
from pathlib import Path
from xml.etree import ElementTree

from tsc.scenario.sumo_options import NOWHERE
from tsc.scenario.xmlfiles import located, seconds

_DETECTORS = (
    "inductionLoop e1Detector instantInductionLoop laneAreaDetector e2Detector entryExitDetector e3Detector "
    "edgeData laneData routeProbe vTypeProbe"
)
_OUTPUT_ATTRIBUTE = {**dict.fromkeys(_DETECTORS.split(), "file"), "timedEvent": "dest", "calibrator": "output"}
_INPUT_ATTRIBUTE = {
    "include": "href",
    "rerouter": "file",
    "variableSpeedSign": "file",
    "calibrator": "file",
    "edgeData": "edgesFile",
    "laneData": "edgesFile",
}


def output_attribute(tag: str, attributes: dict[str, str]) -> str | None:
    """The attribute in which an element names a file that SUMO writes."""
    names_file = tag == "param" and attributes.get("key") in ("file", "device.ssm.file", "device.toc.file")
    name = "value" if names_file else _OUTPUT_ATTRIBUTE.get(tag)
    return name if name in attributes and attributes[name] not in NOWHERE else None


def input_attribute(tag: str, attributes: dict[str, str]) -> str | None:
    """The attribute in which an element names a file that SUMO reads."""
    name = _INPUT_ATTRIBUTE.get(tag)
    return name if name in attributes else None


def teleport_attributes(tag: str, attributes: dict[str, str]) -> list[str]:
    """Those with which a vehicle type turns teleporting back on, whatever SUMO's options say."""
    names = ("timeToTeleport", "timeToTeleportBidi") if tag == "vType" else ()
    return [name for name in names if not attributes.get(name, "-1").startswith("-")]


def hides_vehicles(tag: str, attributes: dict[str, str]) -> bool:
    """Tell whether this parameter of a vehicle or a type can leave vehicles without a trip record."""
    return tag == "param" and attributes.get("key") in ("has.tripinfo.device", "device.tripinfo.probability")


def is_late_flow(tag: str, attributes: dict[str, str], parent: str, time: float) -> bool:
    """Whether this flow lasts to the simulation's end and begins after `time`. SUMO refuses it if that is the end."""
    if not tag.lower().endswith("flow") or "end" in attributes or parent in ("interval", "calibrator"):
        return False
    try:
        return seconds(attributes.get("begin", "")) > time
    except ValueError:  # such as "triggered"
        return False


def prune(root: ElementTree.Element, released: Collection[str], end: float) -> None:
    """Remove what hides or teleports vehicles, flows that begin after the `end`, and `released` signals' WAUTs."""
    for parent in root.iter():
        parent[:] = [
            child
            for child in parent
            if not (child.tag == "wautJunction" and child.get("junctionID") in released)
            and not hides_vehicles(child.tag, child.attrib)
            and not is_late_flow(child.tag, child.attrib, parent.tag, end)
        ]
        for name in teleport_attributes(parent.tag, parent.attrib):
            del parent.attrib[name]


def redirect(
    root: ElementTree.Element, folder: Path, output: Callable[[str], str], staged: Callable[[Path], Path]
) -> None:
    """Move the outputs of a file from `folder`, and point it at the episode's copies of the files that it reads."""
    for element in root.iter():
        if name := output_attribute(element.tag, element.attrib):
            element.set(name, output(element.attrib[name]))
        if name := input_attribute(element.tag, element.attrib):
            element.set(name, str(staged(located(folder / element.attrib[name]))))
