"""What the programs for SUMO's own adaptive logics share."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement

from tsc.scenario.topology import Intersection
from tsc.sim.changes import Stage
from tsc.sim.timing import Timing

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


def longest_green(timing: Timing, signal: Intersection, phase: int) -> float:
    """The maximum green, less the time for which the phase's links also go during the changes around it."""
    others = [other for other in range(len(signal.plan.greens)) if other != phase]
    lingering = max(timing.change(signal, phase, other).lingering for other in others)
    early = max(timing.change(signal, other, phase).early for other in others)
    return max(timing.longest_green - (lingering + early) / 1000, timing.min_green)


def stage_phases(stages: Iterable[Stage]) -> list[Phase]:
    return [{"state": state, "duration": str(milliseconds / 1000)} for state, milliseconds in stages]


def add_program(root: Element, signal: Intersection, kind: str, phases: Iterable[Phase]) -> Element:
    logic = SubElement(root, "tlLogic", id=signal.id, type=kind, programID="tsc-adaptive", offset="begin")
    logic.extend(Element("phase", phase) for phase in phases)
    return logic
