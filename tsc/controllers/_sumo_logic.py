"""What the programs for SUMO's own adaptive logics share."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement

from tsc import Signal

Phase = dict[str, str]  # the attributes of a <phase>


def needed_greens(signal: Signal) -> dict[int, set[int]]:
    """A few greens that serve every link between them, each with the positions that rely on it."""
    rights, needed = signal.right_of_way, {}
    pending = {
        at for positions in (*signal.lanes.values(), signal.crossings) for at in positions if rights[:, at].any()
    }
    while pending:
        best = int(rights[:, list(pending)].sum(1).argmax())
        needed[best] = {at for at in pending if rights[best, at]}
        pending -= needed[best]
    return needed


def green_phase(signal: Signal, phase: int, longest: float) -> Phase:
    shortest = str(signal.timing.min_green)
    return {"state": signal.greens[phase], "duration": shortest, "minDur": shortest, "maxDur": f"{longest:.3f}"}


def longest_green(signal: Signal, phase: int) -> float:
    """The maximum green, less the time for which the phase's links also go during the changes around it."""
    others = [other for other in range(len(signal.greens)) if other != phase]
    lingering = max(signal.change(phase, other).lingering for other in others)
    early = max(signal.change(other, phase).early for other in others)
    return max(signal.timing.longest_green - (lingering + early) / 1000, signal.timing.min_green)


def stage_phases(stages: Iterable[tuple[str, int]]) -> list[Phase]:
    return [{"state": state, "duration": str(milliseconds / 1000)} for state, milliseconds in stages]


def add_program(root: Element, signal: Signal, kind: str, phases: Iterable[Phase]) -> Element:
    logic = SubElement(root, "tlLogic", id=signal.id, type=kind, programID="tsc-adaptive", offset="begin")
    logic.extend(Element("phase", phase) for phase in phases)
    return logic
