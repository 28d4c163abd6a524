"""What the programs for SUMO's own adaptive logics share."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement

from tsc.sim.timing import Timing
from tsc.sim.topology import Intersection

_RIGHT_OF_WAY = {"G": 3, "O": 3, "g": 2, "o": 2, "s": 1}

Phase = dict[str, str]  # the attributes of a <phase>


def right_of_way(green: str, position: int) -> int:
    """0 if `green` does not serve the link, and more the less the link must yield."""
    return _RIGHT_OF_WAY.get(green[position], 0)


def lane_positions(signal: Intersection) -> dict[int, list[int]]:
    """For each approach of vehicles, the positions of its links that some green serves."""
    lanes: dict[int, list[int]] = {}
    for link in signal.links:
        if not link.kerbs and any(right_of_way(green, link.position) for green in signal.plan.greens):
            lanes.setdefault(link.approach, []).append(link.position)
    return lanes


def needed_greens(signal: Intersection) -> dict[int, set[int]]:
    """A few greens that serve every link between them, each with the positions that rely on it."""
    greens = signal.plan.greens
    pending = {link.position for link in signal.links if any(right_of_way(green, link.position) for green in greens)}
    needed = {}
    while pending:
        best = max(range(len(greens)), key=lambda phase: sum(right_of_way(greens[phase], at) for at in pending))
        needed[best] = {at for at in pending if right_of_way(greens[best], at)}
        pending -= needed[best]
    return needed


def green_phase(timing: Timing, state: str, longest: float) -> Phase:
    shortest = str(timing.min_green)
    return {"state": state, "duration": shortest, "minDur": shortest, "maxDur": f"{longest:.3f}"}


def change_phases(timing: Timing, signal: Intersection, start: int, target: int) -> list[Phase]:
    change = timing.change(signal, start, target)
    return [{"state": state, "duration": str(time / 1000)} for state, time in change.clearing + change.starting]


def seconds_of(phases: Iterable[Phase]) -> float:
    return sum(float(phase["duration"]) for phase in phases)


def add_program(root: Element, signal: Intersection, kind: str, phases: Iterable[Phase]) -> Element:
    logic = SubElement(root, "tlLogic", id=signal.id, type=kind, programID="tsc-adaptive", offset="begin")
    logic.extend(Element("phase", phase) for phase in phases)
    return logic
