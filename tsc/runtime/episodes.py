"""Run an episode under a policy. Every command's episodes, and those of training, pass through this loop."""

from collections.abc import Mapping
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tsc.arrays import Arrays
from tsc.audit.findings import Finding
from tsc.foresight.copies import deciding
from tsc.mdp.decisions import Decisions
from tsc.policies.base import Policy
from tsc.policies.build import build_policy
from tsc.policies.config import PolicyConfig
from tsc.residents.resident import settle
from tsc.runtime.recorder import ApproachSeries, DecisionRecorder
from tsc.sensing.sensors import ideal, install_sensors
from tsc.sensing.traffic import Traffic
from tsc.sim.episode import Episode, Observer, Setup
from tsc.sim.measures.scoring import Trips
from tsc.sim.site import Site


@dataclass(frozen=True)
class RecordingOptions:
    """What to keep of an episode besides its score."""

    outputs: Path | None = None  # the folder for the files that the scenario asks SUMO to write
    trace: bool = False  # a row for each decision
    replay: bool = False  # transitions to learn from
    series_period: float | None = None  # seconds between rows for each approach
    gui: bool = False
    sumo_options: Mapping[str, object] = field(default_factory=dict)
    trips: bool = False  # the tables for a user's metric


@dataclass(frozen=True)
class EpisodeResult:
    """The score of a test episode, and what was recorded of it."""

    metrics: dict[str, float]
    messages: str  # SUMO's
    seconds: dict[str, float]  # of wall time, by activity
    trace: list[dict[str, Any]]
    series: list[dict[str, Any]]
    transitions: Arrays | None
    warnings: list[str]  # about the controller
    lamps: list[Finding]  # what the audit found
    trips: Trips | None


class ControlLoop:
    """Lets a policy control an episode. The policy gets what the sensors saw, and rewards get the truth."""

    def __init__(self, episode: Episode, policy: Policy, recorder: DecisionRecorder | None = None) -> None:
        self._episode, self._policy, self._recorder = episode, policy, recorder
        self._sense = install_sensors(episode)
        self._decisions = recorder.decisions if recorder else policy.decisions
        if self._decisions:
            self._decisions.follow(episode)

    def step(self) -> bool:
        """Simulate to the next decision and make it. Returns False when the episode is over."""
        truth = self._episode.advance()
        running = truth is not None
        if truth is None:
            truth = self._episode.look()
        traffic = self._sense(truth)
        if self._decisions:
            self._decisions.accrue(truth, traffic if self._sense is ideal else None)
        if running:
            self._decide(traffic)
        elif self._recorder:
            self._recorder.add(traffic, self._recorder.decisions.at(traffic, final=True), None)
        else:
            self._policy.end(traffic)
        return running

    def _decide(self, traffic: Traffic) -> None:
        """Pass the policy's choice on to the signals, and to the recorder."""
        token = deciding.set(self._episode)
        try:
            choice = self._policy.decide(traffic)
        finally:
            deciding.reset(token)
        self._episode.request(choice.phases, choice.durations)
        if self._recorder is None:
            return
        if self._policy.decisions is None:  # a rule, whose actions are the phases that the signals have accepted
            self._recorder.add(traffic, self._recorder.decisions.at(traffic), self._episode.phases())
        elif choice.duration_actions is None:
            self._recorder.add(traffic, choice.moment, choice.phases)
        else:
            self._recorder.add(traffic, choice.moment, choice.duration_actions)


def run_episode(
    site: Site, policy: PolicyConfig, seed: int, recording: RecordingOptions, *observers: Observer
) -> EpisodeResult:
    """Run one test episode, without exploration, in SUMO's process. The `observers` hold what they saw afterwards."""
    if recording.outputs:
        recording = replace(recording, outputs=recording.outputs.absolute())
    resident = settle(
        _Test,
        seed=seed,
        code=policy.code,
        components=policy.components,
        in_place=site.options.sumo != "libsumo" or recording.gui,
        compiles=not policy.run_by_sumo,
    )
    with closing(resident):
        result, copies = resident.call("run", site, policy, seed, recording, observers)
    for observer, copy in zip(observers, copies, strict=True):
        vars(observer).update(vars(copy))
    return result


class _Test:
    """The resident of a test episode, which is a single call."""

    def run(self, *arguments: Any) -> tuple[EpisodeResult, tuple[Observer, ...]]:
        return _run(*arguments)

    def close(self) -> None:
        """Do nothing: `run` closes its episode."""


def _run(
    site: Site, config: PolicyConfig, seed: int, recording: RecordingOptions, observers: tuple[Observer, ...]
) -> tuple[EpisodeResult, tuple[Observer, ...]]:
    """Run the episode in this process. Also returns the observers, for a caller in another process."""
    recorded = recording.trace or recording.replay
    policy = build_policy(config, site, seed, rewards=recorded)
    recorder = None
    if recorded:
        decisions = policy.decisions or Decisions(config.task_at(site.layout), durations=False)
        recorder = DecisionRecorder(decisions, recording.trace)
    series = [ApproachSeries(recording.series_period)] if recording.series_period else []

    setup = Setup(seed, policy.programs(), gui=recording.gui, settings=recording.sumo_options)
    with Episode(site, setup, *series, *observers) as episode:
        loop = ControlLoop(episode, policy, recorder)
        while loop.step():
            pass
        outcome = episode.finish(recording.outputs, with_trips=recording.trips)
    result = EpisodeResult(
        outcome.metrics,
        outcome.messages,
        episode.seconds(),
        recorder.rows if recorder else [],
        series[0].rows if series else [],
        recorder.transitions() if recorder and recording.replay else None,
        policy.warnings(),
        outcome.lamps,
        outcome.trips,
    )
    return result, observers
