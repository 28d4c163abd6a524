"""Vehicles that nobody sees: they drive up to a red, queue, and leave at green, as in Krauss's model (1998)."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

from tsc.scenario.roads import STOP_METRES
from tsc.sensing.junctions import Junctions
from tsc.sim.reader import HALTING_SPEED
from tsc.sim.truth import CAR

SPACING = 7.0  # metres from one front to the next in a queue
_ACCELERATION, _BRAKING = 2.0, 4.5  # m/s²
_CRUISE = 0.95  # of the speed limit


@dataclass(slots=True)
class Car:
    name: str
    link: int
    metres: float
    speed: float
    wait: float = 0.0


class Queues:
    def __init__(self, junctions: Junctions, label: str) -> None:
        self.junctions, self._names = junctions, map(f"{label} {{}}".format, itertools.count())
        self.cars: dict[int, list[Car]] = defaultdict(list)  # by flat approach, the nearest first
        self._owed: dict[int, float] = defaultdict(lambda: 0.5)

    def new(self, approach: int, metres: float, speed: float) -> Car:
        return Car(next(self._names), self.junctions.likely[approach], metres, speed)

    def tail(self, approach: int) -> float:
        """The nearest place for one more."""
        cars = self.cars[approach]
        return cars[-1].metres + SPACING if cars else STOP_METRES

    def join(self, approach: int) -> None:
        cars = self.cars[approach]
        cars.append(self.new(approach, self.tail(approach), cars[-1].speed if cars else 0.0))

    def expect(self, rates: Mapping[int, float]) -> None:
        """Let so many come per second. They count only where they must queue, since nobody knows when they come."""
        junctions, owed = self.junctions, self._owed
        for approach, rate in rates.items():
            if junctions.green_since[junctions.likely[approach]] is not None and not self.cars[approach]:
                owed[approach] = 0.5
                continue
            owed[approach] += rate * junctions.period
            if owed[approach] >= 1 and self.tail(approach) < junctions.coverage.reach:
                self.join(approach)
            owed[approach] %= 1

    def drive(self, leave: bool = True) -> None:
        """Move one period on. Unless they `leave` by themselves, those past the stop line stay until removed."""
        steps = math.ceil(self.junctions.period)  # drivers react within a second, so a longer step is not safe
        for _ in range(steps):
            self._step(self.junctions.period / steps, leave)

    def _step(self, seconds: float, leave: bool) -> None:
        junctions = self.junctions
        for cars in self.cars.values():
            if not cars:
                continue
            ahead, lead, top = -math.inf, 0.0, junctions.speed_limit[cars[0].link] * _CRUISE
            for car in cars:
                gap, pace = car.metres - ahead - SPACING, lead
                ahead, lead = car.metres, car.speed
                if junctions.green_since[car.link] is None:  # noqa: SIM102
                    if lead * lead <= 2 * _BRAKING * ahead and ahead - STOP_METRES < gap + pace * pace / 2 / _BRAKING:
                        gap, pace = ahead - STOP_METRES, 0.0
                if gap <= HALTING_SPEED and not pace:
                    car.speed, car.wait = 0.0, car.wait + seconds
                    continue
                safe = math.sqrt(_BRAKING * _BRAKING + pace * pace + 2 * _BRAKING * max(gap, 0.0)) - _BRAKING
                car.speed = min(lead + _ACCELERATION * seconds, top, safe)
                car.metres -= car.speed * seconds
                car.wait = 0.0 if car.speed > HALTING_SPEED else car.wait + seconds
            while leave and cars and cars[0].metres < 0:
                del cars[0]

    def travellers(self) -> list[tuple[Any, ...]]:
        make = self.junctions.traveller
        return [
            make(c.name, c.link, max(c.metres, 0.0), c.speed, c.wait, CAR) for cars in self.cars.values() for c in cars
        ]
