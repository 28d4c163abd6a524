"""A single junction with the lanes and the fixed-time program that its counts call for."""

import math
from collections.abc import Mapping, Sequence
from typing import NamedTuple

import numpy as np

from tsc.controllers.webster import START_UP, webster_greens
from tsc.errors import InputError
from tsc.importers.counts.compass import HEADINGS, MOVEMENTS, TURNS, Movement
from tsc.scenario.streets import point

SPEED = 13.89
TRUCK_CARS = 2  # cars for which a truck or a bus counts
SATURATION = 1700  # vehicles per hour of green and lane
THROUGH_LANE, KERB_LANE, CROSSING_LANE = 450, 450, 300  # vehicles per hour for which a movement gets one more lane
MOST_LANES = 4  # of one movement
SHARED_TURN = 100  # vehicles per hour up to which the turn at the kerb uses the through lane
# A turn across oncoming traffic gets a protected green above this flow, or this product with the oncoming flow.
PROTECTED_FLOW, PROTECTED_PRODUCT = 240, 50_000
OPEN_LANE = 900  # vehicles per hour for which the road before the pockets gets one more lane
# A pocket holds the vehicles that its approach's busiest lane gets in this time, so no queue blocks its entry.
STORED_SECONDS, QUEUED_METRES, POCKET_LIMITS = 120, 7.5, (40, 150)
REACTION, BRAKING = 1.0, 3.0  # seconds, and metres per second squared, of a driver who sees a yellow
YELLOW = math.ceil(REACTION + SPEED / (2 * BRAKING))
MIN_GREEN = 6
CYCLE_LIMITS = (40, 150)

Green = dict[Movement, str]  # the letter of each movement that goes


class Approach(NamedTuple):
    """The lanes on which one direction arrives."""

    width: int  # lanes at the stop line
    whole: range  # those of them that run the whole arm, counted from the kerb. The others are pockets.
    pocket_metres: int


def arm_of(direction: str) -> str:
    """Name the arm on which traffic of this direction arrives."""
    return point(HEADINGS[direction] + 180)


def roads(movement: Movement) -> tuple[str, str]:
    """Name the roads into and out of the junction, after their arms."""
    return f"{arm_of(movement.direction)}-in", f"{point(HEADINGS[movement.direction] + TURNS[movement.turn])}-out"


class Junction:
    """A junction of up to four arms at right angles, with its lanes and greens.

    Its lanes and greens suit `peaks`, and only their timing suits `flows`, so a policy fits every window of the counts.
    Both are vehicles per hour. A movement without a peak does not exist.
    """

    def __init__(self, peaks: Mapping[Movement, float], flows: Mapping[Movement, float], lefthand: bool) -> None:
        self.peaks, self.flows, self.lefthand = peaks, flows, lefthand
        self.kerb = "L" if lefthand else "R"  # the turn that stays at the kerb
        self.across = "R" if lefthand else "L"  # the turn across oncoming traffic
        self.movements = [movement for movement in MOVEMENTS if movement in peaks]
        self.lanes: dict[Movement, range] = {}  # counted from the kerb
        self.approaches: dict[str, Approach] = {}
        for direction in dict.fromkeys(movement.direction for movement in self.movements):
            self._lay_lanes(direction, {turn: peaks.get(Movement(direction, turn), 0) for turn in "LTRU"})
        self.greens = [green for axis in sorted(set(map(_axis, self.movements))) for green in self._greens(axis)]

    def _lay_lanes(self, direction: str, peaks: Mapping[str, float]) -> None:
        """Give one approach its lanes and pockets, from the peak flow of each of its turns."""

        def lanes_for(flow: float, per_lane: int) -> int:
            return min(math.ceil(flow / per_lane), MOST_LANES)

        shared = bool(peaks["T"]) and peaks[self.kerb] <= SHARED_TURN
        kerb = range(lanes_for(peaks[self.kerb], KERB_LANE))
        first = 0 if shared else kerb.stop
        # Before the pockets, the through lanes carry the turns too.
        open_lanes = lanes_for(sum(peaks.values()), OPEN_LANE)
        through_lanes = 0
        if peaks["T"]:
            through_flow = peaks["T"] + peaks[self.kerb] if shared else peaks["T"]
            through_lanes = max(lanes_for(through_flow, THROUGH_LANE), open_lanes)
        through = range(first, first + through_lanes)
        across = range(through.stop, through.stop + lanes_for(peaks[self.across] + peaks["U"], CROSSING_LANE))
        for turn, lanes in ((self.kerb, kerb), ("T", through), (self.across, across), ("U", across[-1:])):
            if peaks[turn]:
                self.lanes[Movement(direction, turn)] = lanes

        groups = ((through, peaks["T"]), (kerb, peaks[self.kerb]), (across, peaks[self.across] + peaks["U"]))
        # Where nobody goes straight on, the road leads into the busier turn.
        width = across.stop
        if through:
            whole = through
        elif peaks[self.kerb] >= peaks[self.across]:
            whole = range(min(open_lanes, width))
        else:
            whole = range(max(width - open_lanes, 0), width)
        queue = max(flow / len(lanes) for lanes, flow in groups if lanes) * STORED_SECONDS / 3600 * QUEUED_METRES
        metres = int(np.clip(10 * math.ceil(queue / 10), *POCKET_LIMITS))
        self.approaches[direction] = Approach(width, whole, metres if len(whole) < width else 0)

    def _crosses(self, movement: Movement) -> bool:
        """Say whether a movement turns across oncoming traffic."""
        return movement.turn in (self.across, "U")

    def _oncoming(self, movement: Movement) -> list[Movement]:
        """List the movements of the opposite approach."""
        heading = (HEADINGS[movement.direction] + 180) % 360
        return [foe for foe in self.movements if HEADINGS[foe.direction] == heading]

    def _yields_to(self, movement: Movement) -> list[Movement]:
        """List the oncoming movements for which this one has to wait under a green that they share."""
        if not self._crosses(movement):
            return []
        return [foe for foe in self._oncoming(movement) if not self._crosses(foe)]

    def _needs_protection(self, movement: Movement) -> bool:
        """Say whether a turn is too busy or too wide to go only in the gaps of oncoming traffic."""
        flow, foes = self.peaks[movement], self._yields_to(movement)
        product = flow * sum(self.peaks[foe] for foe in foes)
        return bool(foes) and (flow > PROTECTED_FLOW or product > PROTECTED_PRODUCT or len(self.lanes[movement]) > 1)

    def _greens(self, axis: int) -> list[Green]:
        """List a road's main green and, if they need it, one for its turns across traffic.

        That comes second, so drivers who still wait inside the junction leave under it.
        """
        on_axis = [movement for movement in self.movements if _axis(movement) == axis]
        main = {movement: "g" if self._yields_to(movement) else "G" for movement in on_axis}
        if not any(map(self._needs_protection, on_axis)):
            return [main]
        turns = {
            movement: "G"
            for movement in on_axis
            if self._crosses(movement) or not any(map(self._crosses, self._oncoming(movement)))
        }
        # Two lanes abreast cannot see the gaps in oncoming traffic.
        barred = {
            movement.direction for movement, letter in main.items() if letter == "g" and len(self.lanes[movement]) > 1
        }
        return [
            {
                movement: letter
                for movement, letter in main.items()
                if letter == "G" or movement.direction not in barred
            },
            turns,
        ]

    def flow_ratios(self) -> list[float]:
        """Find, for each green, the flow of its busiest lane as a share of the saturation flow."""
        ratios = [0.0] * len(self.greens)
        for movement, lanes in self.lanes.items():
            same_approach = [neighbour for neighbour in self.lanes if neighbour.direction == movement.direction]
            sharing = [neighbour for neighbour in same_approach if set(self.lanes[neighbour]) & set(lanes)]
            width = len({lane for neighbour in sharing for lane in self.lanes[neighbour]})
            ratio = sum(self.flows.get(neighbour, 0) for neighbour in sharing) / width / SATURATION
            serving = [at for at, green in enumerate(self.greens) if movement in green]
            protecting = [at for at in serving if self.greens[at][movement] == "G"]
            at = (protecting or serving)[0]
            ratios[at] = max(ratios[at], ratio)
        return ratios

    def stopping_after(self, at: int) -> list[Movement]:
        """List the movements that stop after a green. Only those that are protected in the next one go on."""
        green, following = self.greens[at], self.greens[(at + 1) % len(self.greens)]
        return [movement for movement in green if following.get(movement) != "G"]

    def durations(self, all_reds: Sequence[int]) -> list[int]:
        """Find the seconds of each green by Webster's method, given the seconds of all-red after each."""
        lost = len(self.greens) * (YELLOW + START_UP) + sum(all_reds)
        greens = webster_greens(np.array(self.flow_ratios()), lost, *CYCLE_LIMITS) + START_UP
        return [max(round(green), MIN_GREEN) for green in greens.tolist()]

    def phases(self, all_reds: Sequence[int]) -> list[tuple[int, Green]]:
        """List the seconds and the lamps of each phase. `all_reds` are the seconds after each green's yellow."""
        found = []
        for at, (green, seconds) in enumerate(zip(self.greens, self.durations(all_reds), strict=True)):
            kept = {movement: letter for movement, letter in green.items() if movement not in self.stopping_after(at)}
            found += [(seconds, green), (YELLOW, dict.fromkeys(green, "y") | kept), (all_reds[at], kept)]
        return found

    def route(self, movement: Movement) -> tuple[str, ...]:
        """List the roads from the border to the border."""
        if self.approaches[movement.direction].pocket_metres:
            return (f"{arm_of(movement.direction)}-far", *roads(movement))
        return roads(movement)


def _axis(movement: Movement) -> int:
    """Identify the road that a movement arrives on. Opposite directions have the same number."""
    return HEADINGS[movement.direction] % 180


def design_junction(
    peaks: Mapping[Movement, float], flows: Mapping[Movement, float], lefthand: bool, subject: str
) -> Junction:
    """Design a `Junction`, or refuse counts that fit no plain one. `subject` names them in a message."""
    fix = "Import a map of it, and give that as --network."
    if len({_axis(movement) % 90 for movement in peaks}) > 1 or any(movement.turn not in "LTRU" for movement in peaks):
        raise InputError(f"{subject} has more than four arms, or arms that are not at right angles. {fix}")
    junction = Junction(peaks, flows, lefthand)
    if len(junction.greens) < 2:
        raise InputError(f"{subject} has traffic from one road only, which leaves a signal nothing to do. {fix}")
    return junction
