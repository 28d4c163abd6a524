"""A file of signal programs, such as a retimed plan, that is tested on a scenario."""

from collections.abc import Collection
from dataclasses import dataclass
from pathlib import Path
from xml.etree import ElementTree

from tsc.errors import InputError
from tsc.scenario import additional
from tsc.scenario.xmlfiles import elements, read_tree

PLAN = "plan.add.xml"  # in the folder that `retime` writes
SUFFIXES = (".xml", ".xml.gz")
_DETECTORS = ("inductionLoop", "e1Detector", "laneAreaDetector", "e2Detector")  # which a program may name
_KEPT = ("tlLogic", "WAUT", "wautJunction", *_DETECTORS)
_LINK_NUMBERS = "connection"  # netconvert writes them beside the programs, and SUMO takes them from the network
_NEW_NAME = "plan:{}"


@dataclass(frozen=True)
class ProgramFile:
    """The programs of a file, as the text of an additional file that SUMO can load after any scenario's."""

    path: str
    text: str

    def states(self) -> dict[str, list[str]]:
        """List the states of each signal's phases. A program that only sets an offset has none."""
        found: dict[str, list[str]] = {}
        for logic in ElementTree.fromstring(self.text).iter("tlLogic"):
            found.setdefault(logic.get("id", ""), []).extend(phase.get("state", "") for phase in logic.iter("phase"))
        return found

    def text_for(self, signals: Collection[str]) -> str:
        """Give the text without the programs of any signals but these."""
        root = ElementTree.fromstring(self.text)
        signal_in = {"tlLogic": "id", "wautJunction": "junctionID"}
        root[:] = [child for child in root if child.tag not in signal_in or child.get(signal_in[child.tag]) in signals]
        return ElementTree.tostring(root, encoding="unicode")


def read_program_file(path: Path) -> ProgramFile:
    """Read a file of signal programs. Refuse one that would change more of a scenario than its signals."""
    root_tag = next(elements(path)).tag
    for tag, _, parent, line in elements(path):
        if parent == root_tag and tag not in (*_KEPT, _LINK_NUMBERS):
            raise InputError(
                f"{path} is not a file of signal programs: line {line} has a <{tag}>. Give a file of <tlLogic> "
                "elements, as tsc-run retime or netedit writes it."
            )
    root = ElementTree.Element("additional")
    root.extend(child for child in read_tree(path) if child.tag in _KEPT)
    _rename_programs(root)
    for element in root.iter():
        if name := additional.output_attribute(element.tag, element.attrib):
            element.set(name, "NUL")
    return ProgramFile(str(path), ElementTree.tostring(root, encoding="unicode"))


def _rename_programs(root: ElementTree.Element) -> None:
    """Give new ids to the programs that the file defines. netedit keeps the scenario's, which SUMO would refuse."""
    defined = {(logic.get("id"), logic.get("programID", "")) for logic in root.iterfind("tlLogic[phase]")}
    names = {name for _, name in defined}
    for logic in root.iter("tlLogic"):
        if (logic.get("id"), logic.get("programID", "")) in defined:
            logic.set("programID", _NEW_NAME.format(logic.get("programID", "")))
    for tag, attribute in (("WAUT", "startProg"), ("wautSwitch", "to")):
        for element in root.iter(tag):
            if element.get(attribute) in names:
                element.set(attribute, _NEW_NAME.format(element.get(attribute)))
