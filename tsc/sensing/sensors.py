"""Sensor models. All that a controller, its guard, its observation and the lamps know has passed through one."""

from collections import deque
from collections.abc import Callable, Sequence
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from tsc.arrays import Arrays
from tsc.sensing.calls import Calls
from tsc.sensing.camera import CameraEstimate
from tsc.sensing.connected import ConnectedEstimate
from tsc.sensing.detectors import Detectors, Pulses, Reports, Sightings, per_approach
from tsc.sensing.junctions import Junctions
from tsc.sensing.loops import LoopEstimate
from tsc.sensing.recall import Recall
from tsc.sensing.traffic import Traffic
from tsc.sim.episode import Episode
from tsc.sim.layout import Layout
from tsc.sim.signals.changes import ticks
from tsc.sim.site import Site
from tsc.sim.truth import PEDESTRIAN, Reading, Truth


def ideal(truth: Truth) -> Traffic:
    """Sees every traveller within range, and knows its link at the next two signals."""
    return Traffic(truth.layout, truth.time, truth.signals, lambda: truth.reading)


class _Sample(NamedTuple):
    """One period's readings, and the estimate that follows from them."""

    measured: Sightings | Pulses | Reports
    buttons: Sequence[int]
    estimate: Reading


def _raw(layout: Layout, sample: _Sample, dead: frozenset[int]) -> Arrays:
    buttons = np.isin(np.arange(layout.count * layout.links), sample.buttons).reshape(layout.count, -1)
    return sample.measured.arrays(layout) | {
        "button": buttons,
        "dead": per_approach(layout, dict.fromkeys(dead, 1)) > 0,
    }


class Sensors:
    """Real sensors for one episode. They are read every `period` seconds, whether or not a signal decides."""

    def __init__(self, site: Site, seed: int) -> None:
        assert site.coverage is not None
        conditions, junctions = site.conditions, Junctions(site.layout, site.coverage)
        self.period = junctions.period
        self._junctions, self._detectors = junctions, Detectors(site.layout, site.coverage, conditions, seed)
        estimates: dict[str, Callable[[Any], Reports]] = {
            "ideal": lambda reports: reports,
            "camera": CameraEstimate(junctions, conditions.sensor_miss > 0),
            "loops": LoopEstimate(junctions),
            "connected": ConnectedEstimate(junctions, conditions.connected_share or 1),
        }
        self._measure, self._estimate = getattr(self._detectors, conditions.sensors), estimates[conditions.sensors]
        self._sees_all = conditions.sensors == "ideal"
        self._has_buttons = not self._sees_all and bool(site.layout.link_crossing.any())
        self._recall = Recall(junctions, self._detectors.dead) if self._detectors.dead else None
        self.calls = Calls(site.layout, junctions, conditions, self._detectors.dead)
        self._pressed: dict[int, float] = {}  # the seconds for which each button has been
        late = ticks(conditions.sensor_delay, self.period) // round(self.period * 1000)  # in readings
        nothing = _Sample(self._measure(Reading(), 0), (), Reading())
        self._samples = deque([nothing] * (late + 1), late + 1)

    def observe(self, episode: Episode) -> None:
        self.sample(episode.reading(), episode.time, episode.greens())

    def sample(self, truth: Reading, time: float, greens: Sequence[tuple[int, bool]]) -> None:
        measured, buttons = (
            self._measure(truth, time),
            self._detectors.buttons(truth, time) if self._has_buttons else (),
        )
        self._junctions.tick(greens)
        self._samples.append(_Sample(measured, buttons, self._estimated(measured, buttons)))
        self.calls.update(self._samples[0].estimate)

    def _estimated(self, measured: Sightings | Pulses | Reports, buttons: Sequence[int]) -> Reading:
        rows, exits, inside = self._estimate(measured)
        if self._recall:
            rows, buttons = [*rows, *self._recall(rows)], [*buttons, *self._recall.buttons()]
        if not self._sees_all:
            exits = self._junctions.exits(rows)
        self._pressed = {link: self._pressed.get(link, 0.0) + self.period for link in buttons}
        walkers = [
            (f"button {link}", link, 0.0, 0.0, wait, -1, 0.0, PEDESTRIAN) for link, wait in self._pressed.items()
        ]
        return Reading.of([*rows, *walkers], exits, inside)

    def __call__(self, truth: Truth) -> Traffic:
        """Of the truth it takes only the signals' own state."""
        sample, layout = self._samples[0], truth.layout
        raw = partial(_raw, layout, sample, self._detectors.dead)
        return Traffic(layout, truth.time, truth.signals, lambda: sample.estimate, raw)


def install_sensors(episode: Episode) -> Callable[[Truth], Traffic]:
    """Call this before the episode advances. Where SUMO runs the signals itself, nobody would read them."""
    if episode.site.conditions.is_ideal or episode.setup.programs is not None:
        return ideal
    sensors = Sensors(episode.site, episode.setup.seed)
    episode.add(sensors)
    episode.rely_on(sensors.calls)
    return sensors
