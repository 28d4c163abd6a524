"""What the programs for SUMO's adaptive logics share."""

from collections.abc import Iterable
from xml.etree.ElementTree import Element, SubElement

from tsc import Signal

Phase = dict[str, str]  # the attributes of a <phase>
DETECTOR = {"friendlyPos": "true", "file": "NUL"}
_YIELDING = 2  # as a right of way


def needed_greens(signal: Signal) -> dict[int, set[int]]:
    """Pick a few greens that serve every link between them. Returns the positions that rely on each."""
    rights = signal.right_of_way
    needed = {}
    pending = {
        at for positions in (*signal.lanes.values(), signal.crossings) for at in positions if rights[:, at].any()
    }
    while pending:
        best = int(rights[:, list(pending)].sum(1).argmax())
        needed[best] = {at for at in pending if rights[best, at]}
        pending -= needed[best]
    return needed


def green_phase(signal: Signal, phase: int, shortest: float, longest: float) -> Phase:
    """Write the phase of a green that lasts between so many seconds."""
    least = str(round(shortest, 3))
    return {"state": signal.greens[phase], "duration": least, "minDur": least, "maxDur": f"{longest:.3f}"}


def longest_green(signal: Signal, phase: int) -> float:
    """Find the maximum green, less the time for which the phase's links also go during the changes around it."""
    others = [other for other in range(len(signal.greens)) if other != phase]
    lingering = max(signal.change(phase, other).lingering for other in others)
    early = max(signal.change(other, phase).early for other in others)
    return max(signal.timing.longest_green - (lingering + early) / 1000, signal.min_greens[phase])


def least_greens(signal: Signal, steps: Iterable[tuple[int, int]], min_green: float) -> list[float]:
    """Find the least seconds of the green that each step leaves. A link has credit for the steps before."""
    minimums = []
    had: dict[tuple[int, int], float] = {}  # the seconds for which each position has surely had each right of way
    for start, target in steps:
        change = signal.change(start, target)
        lacking = (time / 1000 - had.get((at, right), 0) for at, right, time in change.needs)
        minimums.append(max([min_green, *lacking]))
        states = [state for state, _ in change.clearing + change.starting]
        had = {
            (at, right): had.get((at, right), 0) + minimums[-1] + change.milliseconds / 1000
            for at, kept in enumerate(signal.right_of_way[[start, target]].min(0).tolist())
            for right in range(1, kept + 1)
            if all(state[at] in (signal.greens[start][at], signal.greens[target][at]) for state in states)
        }
    return minimums


def recall_seconds(signal: Signal, phase: int) -> float:
    """Find how long a green lasts for lanes whose detectors are dead: its time in the signal's program.

    It is 0 if each road that it serves has a lane with a working detector, which then speaks for the others.
    """
    rights = signal.right_of_way[phase]
    served = [lane for lane, positions in signal.lanes.items() if rights[positions].max() >= _YIELDING]
    watched = {lane.rpartition("_")[0] for lane in served if lane not in signal.dead_lanes}
    unwatched = any(lane.rpartition("_")[0] not in watched for lane in served)
    return min(signal.durations[phase], longest_green(signal, phase)) if unwatched else 0


def stage_phases(stages: Iterable[tuple[str, int]]) -> list[Phase]:
    """Write a fixed phase for each stage of a change, given as its state and its milliseconds."""
    return [{"state": state, "duration": str(milliseconds / 1000)} for state, milliseconds in stages]


def add_program(root: Element, signal: Signal, kind: str, phases: Iterable[Phase]) -> Element:
    """Add to `root` a program for a signal, of SUMO's type `kind`, and return its element."""
    logic = SubElement(root, "tlLogic", id=signal.id, type=kind, programID="tsc-adaptive", offset="begin")
    logic.extend(Element("phase", phase) for phase in phases)
    return logic
