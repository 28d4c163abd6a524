import math
from typing import NamedTuple

import numpy as np

from tsc.mdp._flow import Flow
from tsc.mdp.rewards.time_loss import _CLOSE, _FILLING, _OVERDUE, _SHORTEST, _SPACING, _SPEEDING_UP


class _Sighting(NamedTuple):
    """A traveller's signal, and those before and after it on its way, each with how close it is, from 0 to 1."""

    time: float
    signal: int
    ahead: tuple[int, float]
    behind: tuple[int, float]


class TimeLoss:
    def __init__(self, options):
        self.options = options
        self._time = math.nan
        self._lost: dict[str, float] = {}
        self._seen: dict[str, _Sighting] = {}

    def __call__(self, traffic):
        if math.isnan(self._time):
            self._room = np.maximum(traffic.layout.reach, _SHORTEST) / _SPACING
            self._full, self._flow = np.zeros(self._room.shape), Flow(self._room.shape)
            self._time = traffic.time
        seconds, before = traffic.time - self._time, self._seen
        now = self._sight(traffic)
        signals = zip(traffic.ids, traffic.signal.tolist(), strict=True)
        entered = np.array([name not in before or before[name].signal != signal for name, signal in signals])
        earned = (
            self.options.entry_bonus * self._extra_entries(traffic, entered, seconds)
            - self.options.spill_weight * self._spills(traffic, now, seconds)
            - np.interp(traffic.approach_wait.max(1), _OVERDUE, (0, self.options.overdue_weight)) * seconds
            - self._losses(traffic, now | before, seconds)
        )
        self._seen = {name: at for name, at in before.items() if traffic.time - at.time <= _SPEEDING_UP} | now
        self._time, self._lost = traffic.time, traffic.time_lost
        return earned / seconds if seconds else np.zeros_like(earned)

    def _sight(self, traffic):
        closeness = np.interp(traffic.onward_distance - traffic.distance, _CLOSE, (1, 0)) * (traffic.onward_link >= 0)
        ahead = zip((traffic.onward_link // traffic.layout.links).tolist(), closeness.tolist(), strict=True)
        found = {}
        for name, signal, onward in zip(traffic.ids, traffic.signal.tolist(), ahead, strict=True):
            last = self._seen.get(name)
            behind = (
                (-1, 0.0) if last is None else last.behind if last.signal == signal else (last.signal, last.ahead[1])
            )
            found[name] = _Sighting(traffic.time, signal, onward, behind)
        return found

    def _losses(self, traffic, sightings, seconds):
        """SUMO keeps no such count for pedestrians, so theirs is the time that they have stood."""
        lost, share = traffic.time_lost, self.options.cooperation
        sums = [0.0] * traffic.layout.count
        for name, (_, signal, ahead, behind) in sightings.items():
            if name in lost:
                loss = lost[name] - self._lost.get(name, 0.0)
                sums[signal] += loss
                sums[ahead[0]] += loss * share * ahead[1]
                sums[behind[0]] += loss * share * behind[1]
        walking = traffic.layout.link_crossing.take(traffic.link)
        return sums + traffic.per_signal(walking * np.minimum(traffic.wait, seconds))

    def _spills(self, traffic, now, seconds):
        """Seconds stood on a coupled approach, for the signals at both its ends, or in the junction after one."""
        coupled = traffic.layout.link_coupled
        stood = np.minimum(traffic.wait, seconds) * coupled.take(traffic.link)
        sums = traffic.per_signal(stood) + (traffic.inside * coupled).sum(1) * seconds / 2
        for at in stood.nonzero()[0].tolist():
            signal, closeness = now[traffic.ids[at]].behind
            sums[signal] += stood[at] * (closeness > 0)
        return sums

    def _extra_entries(self, traffic, entered, seconds):
        count = traffic.per_approach(entered)
        extra = (self._full * (count - self._flow.expected(seconds))).sum(1)
        self._flow.add(count, seconds)
        self._full = np.interp(traffic.per_approach() / self._room, _FILLING, (0, 1))
        return extra
