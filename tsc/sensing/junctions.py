"""What every estimate knows besides its readings: the roads, the lamps, and the turns that it has seen so far."""

from collections.abc import Sequence

from tsc.sensing.detectors import reading_period
from tsc.sim.conditions.coverage import Coverage
from tsc.sim.layout import Layout
from tsc.sim.reader import CRAWLING_SPEED
from tsc.sim.truth import DISTANCE, LINK, SPEED, Row

_PRIOR_TURNS = {
    "s": 2.0,
    "r": 1.0,
    "R": 1.0,
    "l": 0.8,
    "L": 0.8,
}  # vehicles that are taken as seen, by SUMO's direction
_PRIOR_U_TURNS = 0.2


class Junctions:
    """The roads, the lamps and the turns seen so far, which all estimates of one episode share.

    Attributes:
        coverage: The lanes that each sensor sees.
        links: K, the most links that any signal has.
        period: The seconds between readings.
        time: The seconds that the readings cover so far.
        approach_of: Each flat link's flat approach.
        speed_limit: Each flat link's speed limit, in m/s.
        green_since: The `time` at which each flat link's green began, or None at a red.
        likely: By flat approach, the flat link that most vehicles have taken.
    """

    def __init__(self, layout: Layout, coverage: Coverage) -> None:
        self.coverage = coverage
        self.links = layout.links
        self.period = reading_period(layout)
        self.approach_of: list[int] = layout.flat_approach.tolist()
        self.speed_limit: list[float] = layout.link_speed.ravel().tolist()
        self._service: list[list[float]] = layout.flat_service.tolist()
        self._on_red: list[list[bool]] = layout.on_red.swapaxes(1, 2).reshape(len(self._service), -1).tolist()
        self._greens = [(-1, False)] * layout.count
        self._turns = {
            link: _PRIOR_TURNS.get(direction, _PRIOR_U_TURNS) for link, direction in coverage.directions.items()
        }
        self.likely = {approach: max(links, key=self._turns.__getitem__) for approach, links in coverage.links.items()}
        self.time = 0.0
        self._before = 0.0  # `time` at the reading before
        self.green_since: list[float | None] = [None] * len(self._service)

    def tick(self, greens: Sequence[tuple[int, bool]]) -> None:
        """Let one period pass under these `greens`. During a change, only links of both greens go on."""
        self._before = self.time
        self.time = round(self.time + self.period, 3)
        for row, (phase, changing) in enumerate(greens):
            if (phase, changing) != self._greens[row]:
                self._greens[row] = (phase, changing)
                for link in range(row * self.links, (row + 1) * self.links):
                    if not (self._service[link][phase] or self._on_red[link][phase]):
                        self.green_since[link] = None
                    elif not changing and self.green_since[link] is None:
                        self.green_since[link] = self._before

    def every(self, seconds: float) -> bool:
        """Tell whether the last period has reached a multiple of so many `seconds`."""
        return self.time // seconds > self._before // seconds

    def green_for(self, link: int) -> float:
        """Give the seconds for which a flat link has had green, or 0 at a red."""
        since = self.green_since[link]
        return 0.0 if since is None else self.time - since

    def saw_turn(self, link: int) -> None:
        """Count a vehicle that took this flat link, and update the likeliest link of its approach."""
        if link in self._turns:
            self._turns[link] += 1
            approach = self.approach_of[link]
            if self._turns[link] > self._turns[self.likely[approach]]:
                self.likely[approach] = link

    def held_link(self, link: int) -> int:
        """Guess the link of someone who stands first although `link` has green.

        It is the lane's likeliest turn that has a better green to come, or `link` if there is none.
        """
        phase = self._greens[link // self.links][0]
        lane_links = self.coverage.links[self.approach_of[link]]
        held = [turn for turn in lane_links if self._service[turn][phase] < max(self._service[turn])]
        return max(held, key=self._turns.__getitem__, default=link)

    def traveller(self, name: str, link: int, metres: float, speed: float, wait: float, kind: str) -> Row:
        """Make the row of a traveller, who is taken to make the likeliest turn at the next signal too."""
        if onward := self.coverage.onward.get(link):
            next_approach, metres_between = onward
            return (name, link, metres, speed, wait, self.likely[next_approach], metres + metres_between, kind)
        return (name, link, metres, speed, wait, -1, 0.0, kind)

    def exits(self, travellers: Sequence[Row]) -> list[float]:
        """Estimate `Reading.exits`. No signal sees its exits, but they may be the approaches of the next."""
        found: list[float] = []
        exits, approach_of = self.coverage.exits, self.approach_of
        for row in travellers:
            if row[SPEED] < CRAWLING_SPEED:
                lane = exits.get(approach_of[row[LINK]])
                if lane and lane.nearest <= row[DISTANCE] <= lane.farthest:
                    found += (lane.number, lane.metres - row[DISTANCE])
        return found
