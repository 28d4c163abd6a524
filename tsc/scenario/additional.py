"""What an episode must change in its copy of a network, route, additional or state file."""

from collections.abc import Callable, Collection
from pathlib import Path
from xml.etree import ElementTree

from tsc.scenario.demand.departures import is_triggered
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
_DEVICE_PARAMETERS = {
    key: device
    for device in ("tripinfo", "emissions")
    for key in (f"has.{device}.device", f"device.{device}.probability")
}


def output_attribute(tag: str, attributes: dict[str, str]) -> str | None:
    """Find the attribute in which an element names a file that SUMO writes, if it has one."""
    names_file = tag == "param" and attributes.get("key") in ("file", "device.ssm.file", "device.toc.file")
    name = "value" if names_file else _OUTPUT_ATTRIBUTE.get(tag)
    return name if name in attributes and attributes[name] not in NOWHERE else None


def input_attribute(tag: str, attributes: dict[str, str]) -> str | None:
    """Find the attribute in which an element names a file that SUMO reads, if it has one."""
    name = _INPUT_ATTRIBUTE.get(tag)
    return name if name in attributes else None


def teleport_attributes(tag: str, attributes: dict[str, str]) -> list[str]:
    """List the attributes with which a vehicle type turns teleporting back on, whatever SUMO's options say."""
    names = ("timeToTeleport", "timeToTeleportBidi") if tag == "vType" else ()
    return [name for name in names if not attributes.get(name, "-1").startswith("-")]


def device_chosen_by(tag: str, attributes: dict[str, str]) -> str | None:
    """Name the device of the score, if this is a parameter with which a vehicle or a type can go without it."""
    return _DEVICE_PARAMETERS.get(attributes.get("key", "")) if tag == "param" else None


def is_late_flow(tag: str, attributes: dict[str, str], parent: str, time: float) -> bool:
    """Say whether this is a flow with no end that begins after `time`. SUMO refuses one that begins after its end."""
    if not tag.lower().endswith("flow") or "end" in attributes or parent in ("interval", "calibrator"):
        return False
    try:
        return seconds(attributes.get("begin", "")) > time
    except ValueError:  # such as "triggered"
        return False


def _starts_aboard(traveller: ElementTree.Element, vehicles: Collection[str | None]) -> bool:
    """Say whether a person or a container starts inside one of these `vehicles`."""
    return is_triggered(traveller.attrib) and any(part.get("lines", "") in vehicles for part in traveller[:1])


def prune(root: ElementTree.Element, released: Collection[str], end: float, devices: Collection[str]) -> None:
    """Remove teleporting, exceptions from the `devices`, and the `released` signals' timetable of programs.

    Flows that begin after the `end` go too, with their riders.
    """
    late = {child.get("id") for child in root if is_late_flow(child.tag, child.attrib, root.tag, end)}
    root[:] = [child for child in root if not _starts_aboard(child, late)]
    for parent in root.iter():
        parent[:] = [
            child
            for child in parent
            if not (child.tag == "wautJunction" and child.get("junctionID") in released)
            and device_chosen_by(child.tag, child.attrib) not in devices
            and not is_late_flow(child.tag, child.attrib, parent.tag, end)
        ]
        for name in teleport_attributes(parent.tag, parent.attrib):
            del parent.attrib[name]


def redirect(
    root: ElementTree.Element, folder: Path, output: Callable[[str], str], staged: Callable[[Path], Path]
) -> None:
    """Point a file from `folder` at the episode's outputs, and at the episode's copies of the files that it reads.

    `output` gives the new name of an output, and `staged` the copy of an input.
    """
    for element in root.iter():
        if name := output_attribute(element.tag, element.attrib):
            element.set(name, output(element.attrib[name]))
        if name := input_attribute(element.tag, element.attrib):
            element.set(name, str(staged(located(folder / element.attrib[name]))))
