"""Keep what happened in a test episode: each decision, or the traffic over time."""

from typing import Any

import numpy as np

from tsc.algorithms._options import ReplayOptions
from tsc.arrays import Array, Arrays
from tsc.mdp.decisions import Decisions, Moment
from tsc.options import fields
from tsc.replay.collector import Collector
from tsc.sensing.traffic import Traffic, TrueTraffic
from tsc.sim.episode import Episode
from tsc.sim.site import Site


class DecisionRecorder:
    """Keeps an episode's decisions as transitions and, with `trace`, as `rows` for trace.csv."""

    def __init__(self, decisions: Decisions, trace: bool) -> None:
        self.decisions, self._trace = decisions, trace
        self._task = decisions.task
        self._log = Collector(self._task.layout.count)
        self.rows: list[dict[str, Any]] = []
        self._open: dict[int, dict[str, Any]] = {}  # each signal's last row, which awaits its reward

    def add(self, traffic: Traffic, moment: Moment | None, action: Array | None) -> None:
        """Record a moment, if any signal decided, with its `action` [S]. That is None at the episode's end."""
        if moment is None:
            return
        self._log.add(**moment._asdict(), action=np.zeros(len(moment.deciding)) if action is None else action)
        if not self._trace:
            return
        rewards = moment.reward @ self._task.options.weights(1.0)
        queues = traffic.queue.sum(1)
        for row in moment.deciding.nonzero()[0].tolist():
            if row in self._open:
                self._open.pop(row)["reward"] = round(float(rewards[row]), 4)
            if action is not None:
                self._open[row] = {
                    "time": traffic.time,
                    "signal": self._task.layout.ids[row],
                    "phase": int(traffic.phase[row]),
                    "queue": int(queues[row]),
                    "action": round(action[row].item(), 4),
                    "reward": None,
                    **{f"obs_{at}": round(value, 4) for at, value in enumerate(moment.observation[row].tolist())},
                }
                self.rows.append(self._open[row])

    def transitions(self) -> Arrays:
        """Turn the finished episode into transitions for a replay, with returns of the default length."""
        return self._log.transitions(fields(ReplayOptions)["n_step"].default, final=True)


class ApproachSeries:
    """An observer that keeps `rows` with the vehicles, the queue and the longest wait on each approach."""

    def __init__(self, period: float) -> None:
        self.period = period
        self.rows: list[dict[str, Any]] = []

    def observe(self, episode: Episode) -> None:
        traffic = TrueTraffic(episode.look())
        present, queued, waits = traffic.per_approach(), traffic.per_approach(traffic.queued), traffic.approach_wait
        self.rows += [
            {
                "time": traffic.time,
                "signal": signal.id,
                "approach": approach.lane,
                "vehicles": int(present[row, column]),
                "queue": int(queued[row, column]),
                "longest_wait": float(waits[row, column]),
            }
            for row, signal in enumerate(traffic.layout.signals)
            for column, approach in enumerate(signal.approaches)
        ]


class QueueSeries:
    """An observer that counts the vehicles that stand, those that wait to enter the network included.

    Its `values` are pairs of seconds into the episode and that count.
    """

    period = 30.0

    def __init__(self) -> None:
        self.values: list[tuple[float, int]] = []

    def observe(self, episode: Episode) -> None:
        self.values.append((episode.time - episode.site.scenario.begin, episode.reader.standing()))


class LampSeries:
    """An observer of the signal with the most approaches: what it shows each second, for five minutes mid-demand."""

    period = 1.0
    _SECONDS = 300

    def __init__(self, site: Site) -> None:
        self._signal = max(site.signals, key=lambda signal: len(signal.approaches))
        self._begin = site.scenario.begin
        self._start = max((site.scenario.demand.last - self._begin - self._SECONDS) // 2, 0)
        self._states: list[str] = []

    def observe(self, episode: Episode) -> None:
        last = min(episode.time - self._begin - self._start, self._SECONDS - 1)
        while len(self._states) <= last:  # whole steps can make the calls more than a second apart
            self._states.append(episode.reader.lamps(self._signal.id))

    def record(self) -> dict[str, Any]:
        """Return the signal's id and greens, and the states that it showed from `start` seconds into the episode."""
        return {
            "signal": self._signal.id,
            "start": self._start,
            "greens": self._signal.plan.greens,
            "states": self._states,
        }
