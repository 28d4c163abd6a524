"""Additional files name outputs of their own. Copies of them send those to the episode's folder."""

from collections.abc import Callable, Collection
from pathlib import Path
from xml.etree import ElementTree

from tsc.sim.xmlfiles import open_xml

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
_NOWHERE = ("NUL", "nul", "/dev/null")


def output_attribute(tag: str, attributes: dict[str, str]) -> str | None:
    """The attribute in which an element names a file that SUMO writes."""
    names_file = tag == "param" and attributes.get("key") in ("file", "device.ssm.file", "device.toc.file")
    name = "value" if names_file else _OUTPUT_ATTRIBUTE.get(tag)
    return name if name in attributes and attributes[name] not in _NOWHERE else None


def input_attribute(tag: str, attributes: dict[str, str]) -> str | None:
    """The attribute in which an element names a file that SUMO reads."""
    name = _INPUT_ATTRIBUTE.get(tag)
    return name if name in attributes else None


def redirect(
    source: Path, copy: Path, output: Callable[[str], str], staged: Callable[[Path], Path], released: Collection[str]
) -> None:
    """Write `copy`: `source` with its outputs moved, and no timetable of programs for the `released` signals."""
    with open_xml(source) as file:
        tree = ElementTree.parse(file)
    for parent in tree.iter():
        parent[:] = [c for c in parent if c.tag != "wautJunction" or c.get("junctionID") not in released]
        if name := output_attribute(parent.tag, parent.attrib):
            parent.set(name, output(parent.attrib[name]))
        if name := input_attribute(parent.tag, parent.attrib):
            parent.set(name, str(staged((source.parent / parent.attrib[name]).resolve())))
    tree.write(copy, encoding="utf-8", xml_declaration=True)
