"""Vehicles that nobody sees: they drive up to a red, queue, and leave at green, as in Krauss's model (1998)."""

import itertools
import math
from collections import defaultdict
from collections.abc import Mapping
from dataclasses import dataclass

from tsc.scenario.roads import STOP_METRES
from tsc.sensing.junctions import Junctions
from tsc.sim.reader import HALTING_SPEED
from tsc.sim.truth import CAR, Row

SPACING = 7.0  # metres from one front to the next in a queue
_ACCELERATION, _BRAKING = 2.0, 4.5  # m/s²
_CRUISE = 0.95  # of the speed limit


@dataclass(slots=True)
class Car:
    """A vehicle that is assumed, not seen."""

    name: str
    link: int  # flat
    metres: float  # to the stop line
    speed: float
    wait: float = 0.0


class Queues:
    """The assumed vehicles on all approaches. Their names begin with `label`."""

    def __init__(self, junctions: Junctions, label: str) -> None:
        self.junctions = junctions
        self._names = (f"{label} {number}" for number in itertools.count())
        self.cars: dict[int, list[Car]] = defaultdict(list)  # by flat approach, the nearest first
        self._owed: dict[int, float] = defaultdict(lambda: 0.5)  # the fraction of a vehicle that is still to come

    def new(self, approach: int, metres: float, speed: float) -> Car:
        """Make a car with a new name and its approach's likeliest link. It is not yet in `cars`."""
        return Car(next(self._names), self.junctions.likely[approach], metres, speed)

    def tail(self, approach: int) -> float:
        """Find the nearest place for one more car on an approach, in metres before the stop line."""
        cars = self.cars[approach]
        return cars[-1].metres + SPACING if cars else STOP_METRES

    def join(self, approach: int) -> None:
        """Add a car at the end of an approach's queue."""
        cars = self.cars[approach]
        cars.append(self.new(approach, self.tail(approach), cars[-1].speed if cars else 0.0))

    def expect(self, rates: Mapping[int, float]) -> None:
        """Add the cars that come in one period at these `rates` per second, by flat approach.

        They are added only where they must queue, since nobody knows when they come.
        """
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
        """Move each car on by `seconds`, at a speed that is safe behind the car ahead and before a red."""
        junctions = self.junctions
        for cars in self.cars.values():
            if not cars:
                continue
            top_speed = junctions.speed_limit[cars[0].link] * _CRUISE
            last_metres, last_speed = -math.inf, 0.0  # of the car ahead, before it moved
            for car in cars:
                metres, speed = car.metres, car.speed
                gap, speed_ahead = metres - last_metres - SPACING, last_speed
                last_metres, last_speed = metres, speed
                # It stops for a red if it still can, and if the line comes before the place where the car ahead would.
                if (
                    junctions.green_since[car.link] is None
                    and speed * speed <= 2 * _BRAKING * metres
                    and metres - STOP_METRES < gap + speed_ahead * speed_ahead / 2 / _BRAKING
                ):
                    gap, speed_ahead = metres - STOP_METRES, 0.0
                if gap <= HALTING_SPEED and not speed_ahead:
                    car.speed = 0.0
                    car.wait += seconds
                    continue
                safe = (
                    math.sqrt(_BRAKING * _BRAKING + speed_ahead * speed_ahead + 2 * _BRAKING * max(gap, 0.0)) - _BRAKING
                )
                car.speed = min(speed + _ACCELERATION * seconds, top_speed, safe)
                car.metres -= car.speed * seconds
                car.wait = 0.0 if car.speed > HALTING_SPEED else car.wait + seconds
            while leave and cars and cars[0].metres < 0:
                del cars[0]

    def travellers(self) -> list[Row]:
        """List all cars as travellers."""
        traveller = self.junctions.traveller
        return [
            traveller(car.name, car.link, max(car.metres, 0.0), car.speed, car.wait, CAR)
            for cars in self.cars.values()
            for car in cars
        ]
