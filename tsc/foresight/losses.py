"""Count the time that is lost during a window of an episode, as the score does."""

import os
import re
from collections.abc import Iterator

import numpy as np

from tsc.arrays import Array
from tsc.scenario.xmlfiles import seconds
from tsc.sim.episode import Episode
from tsc.sim.sumo.obstacles import OBSTACLE

_TRIP = re.compile(r'<tripinfo id="([^"]*)".*? departDelay="([^"]*)".*? timeLoss="([^"]*)"')


class VehicleLosses:
    """An `Observer` of the delay that vehicles gain: their time loss, and their wait to enter the network.

    A vehicle's loss counts for the signal that it was last seen coming to, so pulling away from a red is included.
    """

    period = 5.0  # it decides only how soon a vehicle is seen at its next signal

    def __init__(self, episode: Episode, trips: int) -> None:
        """Start counting now. `trips` is the descriptor of an empty file, to which SUMO writes each arrival."""
        self._by_row = [0.0] * (episode.site.layout.count + 1)  # the last is for vehicles at no signal
        self._trips, self._bytes_read = trips, 0
        self._rows: dict[str, int] = {}
        self._delays = _delays_so_far(episode) | _due_since_last_step(episode)
        self._locate(episode)

    def observe(self, episode: Episode) -> None:
        """Add what has been lost since the last call."""
        self._count(episode, _delays_so_far(episode))

    def finish(self, episode: Episode) -> tuple[float, Array]:
        """Give the seconds lost by all vehicles up to now, and the part [S] of that which counts for each signal."""
        self._count(episode, _delays_so_far(episode) | _due_since_last_step(episode))
        return sum(self._by_row), np.array(self._by_row[:-1])

    def _count(self, episode: Episode, delays: dict[str, float]) -> None:
        """Add what each vehicle has gained, from the `delays` of those that have not arrived."""
        rows, before = self._rows, self._delays
        self._locate(episode)
        delays.update(self._arrivals())
        for vehicle, delay in delays.items():
            if not vehicle.startswith(OBSTACLE):
                self._by_row[rows.get(vehicle, self._rows.get(vehicle, -1))] += delay - before.get(vehicle, 0.0)
        before |= delays

    def _locate(self, episode: Episode) -> None:
        """Note the signal that each vehicle is coming to, on the road or waiting to enter just before it."""
        reading, links = episode.reading(), episode.site.layout.links
        self._rows = self._rows | {name: link // links for name, link in zip(reading.ids, reading.link, strict=True)}
        for vehicle in episode.simulation.pending():
            if vehicle not in self._rows and (near := episode.reader.first_link(vehicle)):
                self._rows[vehicle] = near[0] // links

    def _arrivals(self) -> Iterator[tuple[str, float]]:
        """Yield each vehicle that has arrived since the last call, with its delay. SUMO writes them in each step."""
        written = os.pread(self._trips, os.fstat(self._trips).st_size - self._bytes_read, self._bytes_read)
        self._bytes_read += len(written)
        for vehicle, wait_to_enter, time_loss in _TRIP.findall(written.decode(errors="replace")):
            yield vehicle, seconds(wait_to_enter) + seconds(time_loss)


def _delays_so_far(episode: Episode) -> dict[str, float]:
    """Find the delay that the score would now give each vehicle that is on its way, or waits to set out."""
    simulation = episode.simulation
    vehicles = simulation.api.vehicle
    wait_to_enter = vehicles.getDepartDelay
    jumping = {vehicle: vehicles.getTimeLoss(vehicle) for vehicle in vehicles.getTeleportingIDList()}  # on no road
    delays = {vehicle: loss + wait_to_enter(vehicle) for vehicle, loss in (simulation.losses() | jumping).items()}
    return delays | {vehicle: wait_to_enter(vehicle) for vehicle in simulation.pending()}


def _due_since_last_step(episode: Episode) -> dict[str, float]:
    """Find the waits of the vehicles that are due between the last step and the next. SUMO has not yet tried them."""
    vehicles, step = episode.simulation.api.vehicle, episode.site.scenario.step
    waits = {name: vehicles.getDepartDelay(name) for name in vehicles.getLoadedIDList()}
    return {name: wait for name, wait in waits.items() if 0 < wait < step and vehicles.getDeparture(name) < 0}


class PedestrianWaits:
    """An `Observer` of the seconds for which pedestrians stand, which it must be shown after every step."""

    def __init__(self, episode: Episode) -> None:
        self.period = episode.site.scenario.step
        self.total = 0.0
        self._begin = episode.time

    def observe(self, episode: Episode) -> None:
        """Add the step that has just ended."""
        if episode.time > self._begin:
            self.total += self.period * len(episode.simulation.stands_on_foot())
