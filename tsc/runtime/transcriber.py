"""Write what any controller does as the experience that an algorithm would have gathered in its place."""

from collections import deque

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.mdp.actions import ChooseDuration
from tsc.mdp.decisions import Decisions, Moment
from tsc.policies.base import Choice
from tsc.policies.config import PolicyConfig
from tsc.replay.buffer import unpack
from tsc.runtime.experience.joint import JointReplayKind
from tsc.runtime.experience.replay import ReplayKind
from tsc.runtime.job import Job, RuntimeOptions, TrainOptions
from tsc.runtime.recorder import Recorder
from tsc.sensing.traffic import Traffic
from tsc.sim.signals.logged import LampLog
from tsc.sim.site import Site

_NO_ACTOR = -1


class Transcriber(Recorder):
    """Follows an episode with a learner's observations and rewards, and hands the actions to that learner's writer."""

    def __init__(self, site: Site, learner: PolicyConfig, log: LampLog | None) -> None:
        """Prepare for an episode. One that SUMO runs has the `log` of its lamps."""
        job = Job(site, learner, TrainOptions(), RuntimeOptions())
        kind = JointReplayKind(job) if learner.joint else ReplayKind(job)
        self.decisions = Decisions(job.task, learner.durations, joint=learner.joint, separate=not learner.joint)
        self._writer = kind.writer(None, _NO_ACTOR)
        self._joint, self._log = learner.joint, log
        count = site.layout.count
        self._times: list[list[float]] = [[] for _ in range(kind.replays)]  # of the decisions in each replay
        self._unexplained = np.zeros(count, bool)  # whether no action explains the time since a signal's decision
        # The length of a green is known only at its end, so moments wait here with their actions.
        self._waiting: deque[tuple[Moment, Array]] = deque()
        self._open: dict[int, Array] = {}  # by signal, the actions in which its entry is still NaN

    def add(self, traffic: Traffic, choice: Choice, phases: Array) -> None:
        actions = self.decisions.actions
        if moment := self._moment(traffic, final=False):
            if isinstance(actions, ChooseDuration):
                action = np.where(moment.deciding, np.nan, 0.0)
                self._open |= dict.fromkeys(moment.deciding.nonzero()[0].tolist(), action)
            else:
                action = phases
                if self._joint:
                    moment = moment.with_others_staying(traffic.phase)
            self._waiting.append((moment, action))
        if isinstance(actions, ChooseDuration):
            ending = phases != traffic.phase
            if self._log:
                ending |= self._log.unexplained(traffic.time)
            actions.note(traffic.ready, ending)
            self._settle_lengths(traffic, ending | (traffic.elapsed >= actions.longest))
        self._write()

    def end(self, traffic: Traffic) -> None:
        """Record the last observation. A green that is still shown counts with the length that it has reached."""
        self._settle_lengths(traffic, np.ones_like(traffic.ready))
        if moment := self._moment(traffic, final=True):
            self._waiting.append((moment, np.zeros(len(moment.deciding))))
        self._write()

    def transitions(self) -> Arrays:
        """Give the columns of a replay, and the `time` of each transition, after `end`."""
        made, records = self._writer.transitions(final=True)
        times = np.array([time for times in self._times for time in times[:-1]], float)
        columns = {"signal": made["signal"], "time": times, **unpack(records)}
        is_explained = ~np.isnan(columns["reward"]).any(tuple(range(1, columns["reward"].ndim)))
        return {name: column[is_explained] for name, column in columns.items()}

    def _moment(self, traffic: Traffic, final: bool) -> Moment | None:
        """Observe the traffic, if some signal decides. A time that no action explains gets NaN as its reward."""
        moment = self.decisions.at(traffic, final)
        if moment is None:
            return None
        for row in [0] if self._joint else moment.deciding.nonzero()[0].tolist():
            self._times[row].append(traffic.time)
        if self._log:
            moment = moment._replace(reward=np.where(self._unexplained[:, None], np.nan, moment.reward))
            restarting = moment.deciding | self._joint
            self._unexplained = np.where(restarting, self._log.unexplained(traffic.time), self._unexplained)
        return moment

    def _settle_lengths(self, traffic: Traffic, known: Array) -> None:
        """Fill in the open actions of the signals [S] whose green's length is `known` by now."""
        actions = self.decisions.actions
        for row in self._open.keys() & known.nonzero()[0].tolist():
            assert isinstance(actions, ChooseDuration)
            self._open.pop(row)[row] = actions.action_for(traffic.elapsed[row])

    def _write(self) -> None:
        """Hand the writer the oldest moments, as far as their actions are known."""
        while self._waiting and not np.isnan(self._waiting[0][1]).any():
            moment, action = self._waiting.popleft()
            self._writer.add(moment, action, np.zeros((len(action), 0)), None)
