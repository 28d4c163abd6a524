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
        self._timing = site.timing
        self._starts: list[list[float]] = [[] for _ in range(kind.replays)]  # of the transitions in each replay
        self._decided_at = np.zeros(count)
        self._explained = np.zeros(count, bool)  # whether a signal's last action explains what it has shown since
        self._stays_until = np.full(count, -np.inf)  # the time to which that action would bind a learner
        # The length of a green is known only at its end, so moments wait here with their actions.
        self._waiting: deque[tuple[Moment, Array]] = deque()
        self._open: dict[int, Array] = {}  # by signal, the actions in which its entry is still NaN

    def add(self, traffic: Traffic, choice: Choice, phases: Array) -> None:
        moment, actions = self._moment(traffic, final=False), self.decisions.actions
        if isinstance(actions, ChooseDuration):
            self._add_lengths(traffic, moment, actions, phases)
        elif moment:
            self._add_phases(traffic, moment, phases)
        self._write()

    def _add_phases(self, traffic: Traffic, moment: Moment, phases: Array) -> None:
        """Take the `phases` [S] as the actions of a moment."""
        self._waiting.append((moment.with_others_staying(traffic.phase) if self._joint else moment, phases))
        if self._log and self._timing.lockstep and not self._joint:
            # A program may end a green sooner than a learner could. Staying would then seem cheaper than it is.
            until = traffic.time + self._timing.interval - self._timing.step / 2
            self._stays_until[moment.deciding] = np.where(phases == traffic.phase, until, -np.inf)[moment.deciding]

    def _add_lengths(self, traffic: Traffic, moment: Moment | None, actions: ChooseDuration, phases: Array) -> None:
        """Leave the actions of any `moment` open, and fill in those of the greens that end with these `phases` [S]."""
        if moment:
            lengths = np.where(moment.deciding, np.nan, 0.0)
            self._open |= dict.fromkeys(moment.deciding.nonzero()[0].tolist(), lengths)
            self._waiting.append((moment, lengths))
        ending = phases != traffic.phase
        if self._log:
            ending |= self._log.unexplained(traffic.time)
        actions.note(traffic.ready, ending)
        self._settle_lengths(traffic, ending | (traffic.elapsed >= actions.longest))

    def end(self, traffic: Traffic) -> None:
        """Record the last observation. A green that is still shown counts with the length that it has reached."""
        self._settle_lengths(traffic, np.ones_like(traffic.ready))
        if moment := self._moment(traffic, final=True):
            self._waiting.append((moment, np.zeros(len(moment.deciding))))
        self._write()

    def transitions(self) -> Arrays:
        """Give the columns of a replay, and the `time` at which each transition starts, after `end`."""
        made, records = self._writer.transitions(final=True)
        return {"signal": made["signal"], "time": np.concatenate(self._starts, dtype=float), **unpack(records)}

    def _moment(self, traffic: Traffic, final: bool) -> Moment | None:
        """Observe the traffic, if some signal decides. An interval that is not to be learned gets a discount of NaN."""
        moment = self.decisions.at(traffic, final)
        if moment is None:
            return None
        is_void = ~self._explained | (traffic.time < self._stays_until)
        if self._joint:
            is_void[:] = is_void.any()
        for row in [0] if self._joint else moment.deciding.nonzero()[0].tolist():
            if not is_void[row]:
                self._starts[row].append(self._decided_at[row])
        restarting = moment.deciding | self._joint
        self._decided_at[restarting] = traffic.time
        self._explained[restarting] = ~self._log.unexplained(traffic.time)[restarting] if self._log else True
        return moment._replace(discount=np.where(is_void, np.nan, moment.discount))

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
