"""Read the limits of a program that lists its phases, by walking every way through them."""

import heapq
import itertools
import math
from collections.abc import Callable, Iterator, Mapping, Sequence
from typing import NamedTuple

from tsc.audit.limits import GREEN, PROTECTED, Limits, Right, greens_of, rights_of
from tsc.scenario.signals.links import Links
from tsc.scenario.xmlfiles import seconds

_STAGE = 5.0  # seconds of green that make a stage
_LONGEST_WALK_CLEARANCE = 30.0


class _Cycle:
    """The phases that keep coming, by their numbers in the program."""

    def __init__(self, kind: str, phases: Sequence[Mapping[str, str]]) -> None:
        self.states = [phase["state"] for phase in phases]
        self.onward = []  # the phases that can follow each
        for at, phase in enumerate(phases):
            listed = [int(number) % len(phases) for number in phase.get("next", "").split() if int(number) >= 0]
            self.onward.append((listed if kind == "actuated" else listed[:1]) or [(at + 1) % len(phases)])
        adapts = kind != "static" and any({"minDur", "maxDur"} & phase.keys() for phase in phases)
        self.least, self.most = [], []  # the seconds that each phase can last
        self.promised = []  # its seconds that are a minimum green
        for phase in phases:
            usual = seconds(phase["duration"])
            stated = seconds(phase.get("minDur", phase["duration"] if adapts else "0"))
            self.least.append(stated if adapts and stated >= 0 else usual)
            self.most.append(max(usual, seconds(phase.get("maxDur", "0"))) if adapts else usual)
            self.promised.append(max(stated if adapts else min(stated, usual), 0))
        first = next(at for at in self._reached([0]) if at in self._reached(self.onward[at]))
        self.steps = [(at, following) for at in self._reached([first]) for following in self.onward[at]]

    def _reached(self, starts: list[int]) -> list[int]:
        """List the phases that can be reached from the `starts`, these included."""
        found = list(dict.fromkeys(starts))
        for at in found:
            found += [following for following in dict.fromkeys(self.onward[at]) if following not in found]
        return found

    def time_showing(self, first: int, times: Sequence[float], shows: Callable[[str], bool]) -> float:
        """Find the least time from the start of the phase `first` until a state that `shows` rejects."""
        ahead, seen = [(0.0, first)], set()
        while ahead:
            time, at = heapq.heappop(ahead)
            if not shows(self.states[at]):
                return time
            if at not in seen:
                seen.add(at)
                for following in self.onward[at]:
                    heapq.heappush(ahead, (time + times[at], following))
        return math.inf

    def longest_showing(self, at: int) -> float:
        """Find the longest time of a phase's state, however many phases it is cut into."""
        pieces = [at]
        for piece in pieces:
            beside = {phase for step in self.steps if piece in step for phase in step}
            pieces += [phase for phase in beside - set(pieces) if self.states[phase] == self.states[at]]
        return sum(self.most[piece] for piece in pieces)


def phase_limits(kind: str, phases: Sequence[Mapping[str, str]], parameters: Mapping[str, str], links: Links) -> Limits:
    """Derive the limits of a static, actuated or delay-based program."""
    cycle = _Cycle(kind, phases)
    limits = Limits()
    limits.allow_states(cycle.states[at] for at, _ in cycle.steps)
    for at, following in cycle.steps:
        before, after = cycle.states[at], cycle.states[following]
        limits.allow_change(before, after)
        for link in greens_of(before) - greens_of(after):
            time = cycle.time_showing(following, cycle.least, _showing(link, "yY"))
            limits.yellow[link] = min(limits.yellow.get(link, math.inf), time)
        for right in rights_of(after) - rights_of(before):
            time = cycle.time_showing(following, cycle.promised, _showing(*right))
            limits.min_green[right] = min(limits.min_green.get(right, math.inf), time)
    for link in links.used:
        protected = limits.min_green.get((link, PROTECTED), math.inf)
        green = min(limits.min_green.get((link, GREEN), math.inf), protected)
        stated = seconds(parameters.get(f"linkMinDur:{link}", "0")) if kind == "actuated" else 0
        limits.min_green[link, GREEN] = max(green if green < math.inf else 0, stated)
        limits.min_green[link, PROTECTED] = protected if protected < math.inf else 0

    _close_up_stages(cycle, links)
    _Gaps(cycle, limits, links).measure()
    return limits


def _showing(link: int, letters: str) -> Callable[[str], bool]:
    """Make a test of whether a state shows one of the `letters` on a link."""
    return lambda state: state[link] in letters


def _close_up_stages(cycle: _Cycle, links: Links) -> None:
    """Where vehicles' greens overlap too briefly for any state to be a stage, let them start and end as one."""
    written, merged = cycle.states, list(cycle.states)
    for before, first in cycle.steps:
        throughout = greens_of(written[before]) & greens_of(written[first])
        stage = [first]
        while throughout < greens_of(written[stage[-1]]) and len(stage) <= len(written):
            stage.append(cycle.onward[stage[-1]][0])
        following = stage.pop()
        if not stage or not greens_of(written[following]) <= throughout:
            continue
        common = max((written[at] for at in stage), key=lambda state: len(greens_of(state)))
        agree = all(
            written[at][link] == common[link] for at in stage for link in (*greens_of(written[at]), *links.crossings)
        )
        if agree and all(cycle.longest_showing(at) < _STAGE for at in stage):
            for at in stage:
                merged[at] = common
    cycle.states = merged


class _Step(NamedTuple):
    """A change from one phase to the next, on a way through the program."""

    time: float  # since the way began
    entered: int  # the phase
    started: set[Right]
    earlier: int  # the index of the step before it on the way, or -1


class _Gaps:
    """The times from the ends of greens, and from the starts of walks, to the starts of other greens."""

    def __init__(self, cycle: _Cycle, limits: Limits, links: Links) -> None:
        self._cycle, self._limits, self._links = cycle, limits, links
        self._rights = [rights_of(state) for state in cycle.states]
        self._greens = [greens_of(state) for state in cycle.states]
        # A stop sign makes a stage too, for links that never have more.
        signed = set(range(len(cycle.states[0]))).difference(*self._greens)
        served = [greens_of(state) | {link for link in signed if state[link] == "s"} for state in cycle.states]
        always = set.intersection(*(served[at] for at, _ in cycle.steps))
        self._stages = {
            at
            for at, _ in cycle.steps
            if served[at] - always and set("yYu").isdisjoint(cycle.states[at]) and cycle.longest_showing(at) >= _STAGE
        }

    def measure(self) -> None:
        """Fill in the limits' intergreens and walks.

        A pair that the program runs one after the other has its least gap. Any other has the ending link's least.
        """
        limits = self._limits
        least: dict[tuple[Right, Right], float] = {}
        successive: set[tuple[Right, Right]] = set()
        for at, following in self._cycle.steps:
            ended, begun = self._rights[at] - self._rights[following], self._rights[following] - self._rights[at]
            walks = [right for right in begun if right[0] in self._links.crossing_metres and right[1] == GREEN]
            if not ended and not walks:
                continue
            way = list(self._way(at, following))
            for time, _, started, _ in way:
                for pair in itertools.product(ended, started):
                    least[pair] = min(least.get(pair, math.inf), time)
                for pair in itertools.product(walks, started):
                    limits.walk[pair] = min(limits.walk.get(pair, math.inf), time)
            successive.update((old, new) for old in ended for new in self._in_the_same_change(old, way))
        conflicting = {pair: time for pair, time in least.items() if limits.needs_intergreen(*pair)}
        usual: dict[int, float] = {}
        for old, new in successive & conflicting.keys():
            if old[1] == GREEN and new[0] in self._links.used and new[0] not in self._links.crossings:
                usual[old[0]] = min(usual.get(old[0], math.inf), least[old, new])
        for pair, time in conflicting.items():
            link = pair[0][0]
            if pair not in successive:
                time = min(time, usual.get(link, limits.yellow.get(link, 0)))
            limits.intergreen[pair] = min(time, _LONGEST_WALK_CLEARANCE) if link in self._links.crossings else time

    def _way(self, before: int, first: int) -> Iterator[_Step]:
        """Yield every step that can follow the change from the phase `before` to `first`, the soonest first."""
        ahead = [(0.0, before, first, -1)]
        seen: set[tuple[int, int]] = set()
        while ahead:
            time, left, entered, earlier = heapq.heappop(ahead)
            if (left, entered) not in seen:
                yield _Step(time, entered, self._rights[entered] - self._rights[left], earlier)
                for following in self._cycle.onward[entered]:
                    heapq.heappush(ahead, (time + self._cycle.least[entered], entered, following, len(seen)))
                seen.add((left, entered))

    def _in_the_same_change(self, old: Right, way: list[_Step]) -> Iterator[Right]:
        """List what starts after `old` has ended, before a stage has come or vehicles in its way have had 5 s."""
        over_at = {-1: math.inf}  # by each step that the change goes on after
        for index, (time, entered, started, earlier) in enumerate(way):
            if earlier not in over_at or time > over_at[earlier]:
                continue
            yield from started
            # Walkers go on clearing while the vehicles beside them keep their green.
            clearing = old[0] in self._links.crossings and not started and index == 0
            if entered not in self._stages or clearing:
                in_its_way = any(self._is_rival(old, new) for new in started)
                over_at[index] = min(over_at[earlier], time + _STAGE if in_its_way else math.inf)

    def _is_rival(self, old: Right, new: Right) -> bool:
        """Say whether `new` is a green for vehicles that cross the path of `old`, and never run with it."""
        links = self._links
        pair = (old[0], new[0])
        drives = new[1] == GREEN and new[0] in links.used and new[0] not in links.crossings
        crosses = not links.foes or old[0] in links.crossings or pair in links.foes or pair[::-1] in links.foes
        return drives and crosses and (old, new) not in self._limits.together
