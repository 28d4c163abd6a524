"""What every estimate knows besides its readings: the roads, the lamps, and the turns that it has seen so far."""

from collections.abc import Sequence
from typing import Any

from tsc.sensing.detectors import reading_period
from tsc.sim.conditions.coverage import Coverage
from tsc.sim.layout import Layout
from tsc.sim.reader import CRAWLING_SPEED

_PRIOR_TURNS = {"s": 2.0, "r": 1.0, "R": 1.0, "l": 0.8, "L": 0.8}  # vehicles; a U-turn has less


class Junctions:
    """Lists are by flat link, and dictionaries by flat approach."""

    def __init__(self, layout: Layout, coverage: Coverage) -> None:
        self.coverage, self.links, self.period = coverage, layout.links, reading_period(layout)
        self.approach_of: list[int] = layout.flat_approach.tolist()
        self.speed_limit: list[float] = layout.link_speed.ravel().tolist()
        self._service: list[list[float]] = layout.flat_service.tolist()
        self._free: list[list[bool]] = layout.on_red.swapaxes(1, 2).reshape(len(self._service), -1).tolist()
        self._greens = [(-1, False)] * layout.count
        self._turns = {link: _PRIOR_TURNS.get(direction, 0.2) for link, direction in coverage.directions.items()}
        self.likely = {approach: max(own, key=self._turns.__getitem__) for approach, own in coverage.links.items()}
        self.time = self._before = 0.0  # the seconds that the readings cover, with and without the last one
        self.green_since: list[float | None] = [None] * len(self._service)  # None at a red

    def tick(self, greens: Sequence[tuple[int, bool]]) -> None:
        """Let one period pass under these `greens`. During a change, only links of both greens go on."""
        self._before, self.time = self.time, round(self.time + self.period, 3)
        for row, (phase, changing) in enumerate(greens):
            if (phase, changing) != self._greens[row]:
                self._greens[row] = (phase, changing)
                for link in range(row * self.links, (row + 1) * self.links):
                    if not (self._service[link][phase] or self._free[link][phase]):
                        self.green_since[link] = None
                    elif not changing and self.green_since[link] is None:
                        self.green_since[link] = self._before

    def every(self, seconds: float) -> bool:
        """Tell whether the last period has reached a multiple of so many `seconds`."""
        return self.time // seconds > self._before // seconds

    def green_for(self, link: int) -> float:
        """Seconds, or 0 at a red."""
        since = self.green_since[link]
        return 0.0 if since is None else self.time - since

    def saw_turn(self, link: int) -> None:
        if link in self._turns:
            self._turns[link] += 1
            if self._turns[link] > self._turns[self.likely[approach := self.approach_of[link]]]:
                self.likely[approach] = link

    def held_link(self, link: int) -> int:
        """For one who stands first at the green of `link`: the likeliest turn that has a better green to come."""
        phase = self._greens[link // self.links][0]
        own = self.coverage.links[self.approach_of[link]]
        held = [other for other in own if self._service[other][phase] < max(self._service[other])]
        return max(held, key=self._turns.__getitem__, default=link)

    def traveller(self, name: str, link: int, metres: float, speed: float, wait: float, kind: str) -> tuple[Any, ...]:
        """The fields of a `Traveller`, who is taken to make the likeliest turn at the next signal too."""
        if onward := self.coverage.onward.get(link):
            return (name, link, metres, speed, wait, self.likely[onward[0]], metres + onward[1], kind)
        return (name, link, metres, speed, wait, -1, 0.0, kind)

    def exits(self, travellers: Sequence[tuple[Any, ...]]) -> list[float]:
        """As in a `Reading`. No signal sees its own exits, but they may be the approaches of the next."""
        found: list[float] = []
        exits, approach_of = self.coverage.exits, self.approach_of
        for row in travellers:
            if row[3] < CRAWLING_SPEED and (own := exits.get(approach_of[row[1]])):  # noqa: SIM102
                if own.nearest <= row[2] <= own.farthest:
                    found += (own.number, own.metres - row[2])
        return found
