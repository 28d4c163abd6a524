"""Keep what happened in a test episode: each decision, or the traffic over time."""

from typing import Any, Protocol

from tsc.arrays import Array
from tsc.mdp.decisions import Decisions, Moment
from tsc.policies.base import Choice
from tsc.sensing.traffic import Traffic, TrueTraffic
from tsc.sim.episode import Episode
from tsc.sim.measures.movements.probes import CLOSE_LOOK_SECONDS, close_look_start
from tsc.sim.signals.logged import LampLog
from tsc.sim.site import Site


class Recorder(Protocol):
    """Follows the decisions of an episode.

    Attributes:
        decisions: Its view of the episode, whose rewards the control loop keeps up to date.
    """

    decisions: Decisions

    def add(self, traffic: Traffic, choice: Choice, phases: Array) -> None:
        """Record the policy's `choice`, after which the signals show these `phases` [S] or change to them."""

    def end(self, traffic: Traffic) -> None:
        """Record the end of the episode."""


class Trace(Recorder):
    """Keeps an episode's decisions as `rows` for trace.csv."""

    def __init__(self, decisions: Decisions, of_agent: bool, log: LampLog | None) -> None:
        """Prepare to follow a rule, or the agent whose `decisions` these are. One that SUMO runs has a `log`."""
        self.decisions, self._of_agent, self._log = decisions, of_agent, log
        self._task = decisions.task
        self.rows: list[dict[str, Any]] = []
        self._open: dict[int, dict[str, Any]] = {}  # each signal's last row, which awaits its reward

    def add(self, traffic: Traffic, choice: Choice, phases: Array) -> None:
        moment = choice.moment if self._of_agent else self.decisions.at(traffic)
        if moment is None:
            return
        self._close_rows(moment)
        action = choice.phases if self._of_agent else phases
        if choice.duration_actions is not None:
            action = choice.duration_actions
        listed = moment.deciding & ~self._log.unexplained(traffic.time) if self._log else moment.deciding
        queues = traffic.queue.sum(1)
        for row in listed.nonzero()[0].tolist():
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

    def end(self, traffic: Traffic) -> None:
        if moment := self.decisions.at(traffic, final=True):
            self._close_rows(moment)

    def _close_rows(self, moment: Moment) -> None:
        """Give the last row of each deciding signal its reward."""
        rewards = moment.reward @ self._task.options.weights(1.0)
        for row in self._open.keys() & moment.deciding.nonzero()[0].tolist():
            self._open.pop(row)["reward"] = round(float(rewards[row]), 4)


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

    def __init__(self, site: Site) -> None:
        self._signal = max(site.signals, key=lambda signal: len(signal.approaches))
        self._begin = site.scenario.begin
        self._start = close_look_start(site.scenario)
        self._states: list[str] = []

    def observe(self, episode: Episode) -> None:
        last = min(episode.time - self._begin - self._start, CLOSE_LOOK_SECONDS - 1)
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
