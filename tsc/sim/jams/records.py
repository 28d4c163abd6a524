"""A jam as it is reported: its row of jams.csv, and its words."""

from collections.abc import Sequence
from typing import NamedTuple

from tsc.scenario.streets import quoted

NO_GREEN = "no green"
FULL_EXIT = "full exit"
NO_GAP = "no gap"
RING = "ring"
LANE_CHANGE = "lane change"
STOP = "stop"
INCIDENT = "incident"
OTHER = "other"
CAUSES = {
    NO_GREEN: "never given a green",
    FULL_EXIT: "a full exit",
    NO_GAP: "no gap to cross",
    RING: "a ring of vehicles that wait for each other",
    LANE_CHANGE: "no room to change lanes",
    STOP: "a vehicle at a planned stop",
    INCIDENT: "a lane blocked by an incident",
    OTHER: "cause not found",
}
_MOST_LETTERS = 40


class Jam(NamedTuple):
    """The travellers who stood for one reason, of whom at least one stood long enough to count as gridlock."""

    began: float  # the simulation's time in seconds, at which the first of them stopped
    ended: float | None  # None if it lasted to the episode's end
    junction: str
    has_signal: int  # 0 or 1
    signal: str  # its id, which may not be the junction's
    cause: str  # a key of `CAUSES`
    vehicles: int  # the most that stood in it at one time
    outside: int  # the most that waited to enter the network on its roads
    walkers: int
    road: str  # on which its head stood, or came to the junction
    street: str
    next_road: str  # to which its head was going
    next_street: str
    ring: str  # the junctions that a ring runs through, with spaces between them
    x: float  # of the junction, in the network's metres
    y: float

    @property
    def held(self) -> int:
        """The vehicles and walkers that it held, those outside the network included."""
        return self.vehicles + self.outside + self.walkers


def _named(name: str) -> str:
    """Quote a name, and cut a very long one, such as the id of many joined junctions."""
    return quoted(name if len(name) <= _MOST_LETTERS else f"{name[: _MOST_LETTERS - 3]}...")


def describe(jam: Jam) -> str:
    """Put a jam into words: where and when it began, why, and whom it held."""
    control = "with a signal" if jam.has_signal else "no signal"
    road = _named(jam.street) if jam.street else f"road {_named(jam.road)}"
    counts = [(jam.vehicles + jam.outside, "vehicle"), (jam.walkers, "walker")]
    held = " and ".join(f"{count} {noun}{'' if count == 1 else 's'}" for count, noun in counts if count)
    place = f"at junction {_named(jam.junction)} ({control}), on {road}"
    return f"{place} from {jam.began:.0f} s: {CAUSES[jam.cause]}. It held {held}"


def in_a_line(episodes: Sequence[tuple[int, Sequence[Jam]]]) -> str:
    """Sum up the jams of some episodes, each given with its seed, by the largest. Empty if there were none."""
    jams = [(seed, jam) for seed, its_jams in episodes for jam in its_jams]
    if not jams:
        return ""
    seed, largest = max(jams, key=lambda pair: pair[1].held)
    count = "1 jam" if len(jams) == 1 else f"{len(jams)} jams"
    which = " " if len(jams) == 1 else ", the largest "
    if len(episodes) == 1:
        return f"{count}{which}{describe(largest)}."
    jammed = sum(1 for _, its_jams in episodes if its_jams)
    return f"{count} in {jammed} of {len(episodes)} episodes{which}on seed {seed} {describe(largest)}."
