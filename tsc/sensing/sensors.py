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
    """Show the truth as ideal sensors do: every traveller within range, with its link at the next two signals."""
    return Traffic(truth.layout, truth.time, truth.signals, lambda: truth.reading, dict, truth.read_at)


class _Sample(NamedTuple):
    """One period's readings, and the estimate that follows from them."""

    measured: Sightings | Pulses | Reports
    buttons: Sequence[int]
    estimate: Reading


def _raw(layout: Layout, sample: _Sample, dead: frozenset[int]) -> Arrays:
    """Make the arrays of `Traffic.raw` from a sample and the flat approaches that are `dead`."""
    arrays = sample.measured.arrays(layout)
    arrays["button"] = np.isin(np.arange(layout.count * layout.links), sample.buttons).reshape(layout.count, -1)
    arrays["dead"] = per_approach(layout, dict.fromkeys(dead, 1)) > 0
    return arrays


class Sensors:
    """Real sensors for one episode. They are read every `period` seconds, whether or not a signal decides."""

    def __init__(self, site: Site, seed: int) -> None:
        assert site.coverage is not None
        conditions = site.conditions
        junctions = self._junctions = Junctions(site.layout, site.coverage)
        self.period = junctions.period
        self._detectors = Detectors(site.layout, site.coverage, conditions, seed)
        estimates: dict[str, Callable[[Any], Reports]] = {
            "ideal": lambda reports: reports,
            "camera": CameraEstimate(junctions, conditions.sensor_miss > 0),
            "loops": LoopEstimate(junctions),
            "connected": ConnectedEstimate(junctions, conditions.connected_share or 1),
        }
        self._measure = getattr(self._detectors, conditions.sensors)
        self._estimate = estimates[conditions.sensors]
        self._sees_all = conditions.sensors == "ideal"
        self._has_buttons = not self._sees_all and bool(site.layout.link_crossing.any())
        self._recall = Recall(junctions, self._detectors.dead) if self._detectors.dead else None
        self.calls = Calls(site.layout, junctions, conditions, self._detectors.dead)
        self._pressed: dict[int, float] = {}  # the seconds for which each flat link's button has been pressed
        late = ticks(conditions.sensor_delay, self.period) // round(self.period * 1000)  # in readings
        nothing = _Sample(self._measure(Reading(), 0), (), Reading())
        self._samples = deque([nothing] * (late + 1), late + 1)  # the oldest is the one that is known by now

    def observe(self, episode: Episode) -> None:
        """Take this period's readings from an episode."""
        self.sample(episode.reading(), episode.time, episode.greens())

    def sample(self, truth: Reading, time: float, greens: Sequence[tuple[int, bool]]) -> None:
        """Measure the `truth`, update the estimate and tell the cabinet. `greens` are as in `Episode.greens`."""
        measured = self._measure(truth, time)
        buttons = self._detectors.buttons(truth, time) if self._has_buttons else ()
        self._junctions.tick(greens)
        self._samples.append(_Sample(measured, buttons, self._estimated(measured, buttons)))
        self.calls.update(self._samples[0].estimate)

    def _estimated(self, measured: Sightings | Pulses | Reports, buttons: Sequence[int]) -> Reading:
        """Estimate all travellers: from what was measured, from the buttons, and by assumption at dead sensors."""
        rows, exits, inside = self._estimate(measured)
        if self._recall:
            rows = [*rows, *self._recall(rows)]
            buttons = [*buttons, *self._recall.buttons()]
        if not self._sees_all:
            exits = self._junctions.exits(rows)
        self._pressed = {link: self._pressed.get(link, 0.0) + self.period for link in buttons}
        walkers = [
            (f"button {link}", link, 0.0, 0.0, wait, -1, 0.0, PEDESTRIAN) for link, wait in self._pressed.items()
        ]
        return Reading.of([*rows, *walkers], exits, inside)

    def __call__(self, truth: Truth) -> Traffic:
        """Give what a controller sees now. Of the `truth`, it takes only the time and the state of the signals."""
        sample = self._samples[0]
        layout = truth.layout
        raw = partial(_raw, layout, sample, self._detectors.dead)
        return Traffic(layout, truth.time, truth.signals, lambda: sample.estimate, raw)


def install_sensors(episode: Episode) -> Callable[[Truth], Traffic]:
    """Set up an episode's sensors, before it advances. Return the function from the truth to what they show.

    Where SUMO runs the signals itself, only a recording reads real sensors, so otherwise none are set up.
    """
    if episode.site.conditions.is_ideal or (episode.setup.programs is not None and not episode.setup.log):
        return ideal
    sensors = Sensors(episode.site, episode.setup.seed)
    episode.add(sensors)
    episode.rely_on(sensors.calls)
    return sensors
