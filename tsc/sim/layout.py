"""All controlled signals as padded arrays, so that one NumPy call serves them all.

Shapes use S for signals, P for phases, K for links and A for approaches.
"""

import copy
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from functools import cached_property
from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.scenario.signals.programs import STOP_FIRST, ranks
from tsc.scenario.topology import Intersection
from tsc.sim.movements import Movements
from tsc.sim.signals.rules import Rules
from tsc.sim.timing import Timing

YIELDING_SERVICE = 0.5
_SERVICE = np.array([0, YIELDING_SERVICE, YIELDING_SERVICE, 1])  # by right of way


class Signal:
    """One signal in SUMO's terms, for a rule that plans cycles. A position is that of a letter in a green's state."""

    def __init__(self, own: Intersection, timing: Timing, dead: Array) -> None:
        """`dead` [A] marks the approaches whose sensors are dead."""
        rules = Rules(own, timing)
        self.id, self.greens, self.durations, self.change = own.id, own.plan.greens, own.plan.durations, rules.change
        self.min_greens = [milliseconds / 1000 for milliseconds in rules.min_greens]
        # A program that gives every green this one minimum keeps those of all links.
        self.timing = replace(rules.timing, min_green=max(self.min_greens))
        self.round_from, self.skipped = own.plan.order.round_from, own.plan.order.skipped
        self.right_of_way: Array = np.array([ranks(green) for green in self.greens])  # [greens, positions]
        self.dead_lanes = {approach.lane for number, approach in enumerate(own.approaches) if dead[number]}
        self.dead_positions = {link.position for link in own.links if dead[link.approach]}
        self.speeds = {approach.lane: approach.speed for approach in own.approaches}
        self.setbacks = {approach.lane: approach.setback for approach in own.approaches}
        self.crossings = [link.position for link in own.links if link.kerbs]
        self.inside = [(link.position, lane) for link in own.links for lane in link.inside]
        self.lanes: dict[str, list[int]] = {}  # for each lane of vehicles, its positions that some green serves
        for link in own.links:
            if not link.kerbs and self.right_of_way[:, link.position].any():
                self.lanes.setdefault(own.approaches[link.approach].lane, []).append(link.position)


class SensorFacts(NamedTuple):
    """What a controller may know of its own sensors."""

    kind: str  # as in --sensors
    metres: float  # that they see
    share: float = 1.0  # of vehicles that they detect


class Layout:
    def __init__(
        self,
        signals: Sequence[Intersection],
        timing: Timing,
        sensor_range: float,
        occupancy: Mapping[str, float] | None = None,
        sensors: SensorFacts | None = None,
        padded_phases: int = 0,
    ) -> None:
        self.sensors = sensors or SensorFacts("ideal", sensor_range)
        self.occupancy = dict(occupancy or {})  # by class; 1 for the others
        self.signals, self.timing, self.sensor_range = tuple(signals), timing, sensor_range
        self.ids = [signal.id for signal in signals]
        count = self.count = len(signals)
        phases = self.phases = max(padded_phases, *(len(signal.plan.greens) for signal in signals))
        links = self.links = max(len(signal.links) for signal in signals)
        approaches = self.approaches = max(len(signal.approaches) for signal in signals)
        self.rows: Array = np.arange(count)
        self.phase_count = np.array([len(signal.plan.greens) for signal in signals])
        self.valid = np.arange(phases) < self.phase_count[:, None]  # [S, P]
        self.legal = np.array([np.isin(np.arange(phases), signal.plan.legal) for signal in signals])  # [S, P]
        self.dead = np.zeros((count, approaches), bool)
        self.yellow = np.array([timing.yellow_of(signal) for signal in signals])  # [S] seconds
        self.all_red = np.array([timing.all_red_of(signal) for signal in signals])  # [S] seconds

        self.reach = np.zeros((count, approaches))  # metres of road within sensor range
        self.link_approach = np.zeros((count, links), int)
        self.link_speed = np.ones((count, links))  # the speed limit, m/s
        self.link_crossing = np.zeros((count, links), bool)
        self.link_coupled = np.zeros((count, links), bool)  # whether a queue here soon blocks the junction before
        self.foes = np.zeros((count, links, links), bool)
        self.exit_lanes: dict[str, int] = {}  # numbered from 1; 0 pads
        depth = max(len(link.exit) for signal in signals for link in signal.links)
        self.exit_lane = np.zeros((max(depth, 1), count, links), int)
        self.exit_offset = np.zeros(self.exit_lane.shape)
        rights = np.zeros((count, phases, links), int)
        for row, signal in enumerate(signals):
            self.reach[row, : len(signal.approaches)] = [approach.reach for approach in signal.approaches]
            for phase, green in enumerate(signal.plan.greens):
                rights[row, phase, : len(signal.links)] = ranks(green)[[link.position for link in signal.links]]
            for number, link in enumerate(signal.links):
                self.link_approach[row, number] = link.approach
                self.link_speed[row, number] = max(signal.approaches[link.approach].speed, 0.1)
                self.link_crossing[row, number] = bool(link.kerbs)
                self.link_coupled[row, number] = signal.approaches[link.approach].coupled
                self.foes[row, number, sorted(link.foes)] = True
                for place, (lane, metres) in enumerate(link.exit):
                    self.exit_lane[place, row, number] = self.exit_lanes.setdefault(lane, len(self.exit_lanes) + 1)
                    self.exit_offset[place, row, number] = metres
        # Whether a link may be taken on red, after a stop. If it never has more, that counts as its green.
        self.on_red = (rights == STOP_FIRST) & (rights.max(1, keepdims=True) > STOP_FIRST)
        self.service = _SERVICE[rights] * ~self.on_red  # 1 under a protected green, 0.5 under a yielding one
        # A flat link is row * K + link, and a flat approach is row * A + approach.
        self.flat_approach = (self.link_approach + self.rows[:, None] * approaches).ravel()
        self.flat_service = self.service.transpose(0, 2, 1).reshape(count * links, phases).copy()

    @cached_property
    def movements(self) -> Movements:
        return Movements(self.signals, self.service, self.foes)

    @cached_property
    def position(self) -> Array:
        """[S, 2] the middle of each signal's stop lines, in the network's metres."""
        return np.array([signal.position for signal in self.signals])

    @cached_property
    def road_distance(self) -> Array:
        """[S, S] the metres of road between neighbours, in the shorter direction. It is infinite for other pairs."""
        return np.array([[signal.distances.get(other, np.inf) for other in self.ids] for signal in self.signals])

    @cached_property
    def adjacent(self) -> Array:
        return np.isfinite(self.road_distance)

    def describe(self, row: int) -> Signal:
        return Signal(self.signals[row], self.timing, self.dead[row])

    def with_dead(self, approaches: Collection[int]) -> "Layout":
        """Copy it for an episode in which the sensors of these flat `approaches` are dead."""
        if not approaches:
            return self
        layout = copy.copy(self)
        layout.dead = np.isin(np.arange(self.dead.size), list(approaches)).reshape(self.dead.shape)
        return layout
