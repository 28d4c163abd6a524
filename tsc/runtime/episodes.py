"""Run an episode under a policy. Every command's episodes, and those of training, pass through this loop."""

from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

from tsc.arrays import Arrays
from tsc.audit.findings import Finding
from tsc.errors import RunError
from tsc.foresight.copies import deciding
from tsc.mdp.decisions import Decisions
from tsc.policies.base import Choice, Policy
from tsc.policies.build import build_policy
from tsc.policies.config import PolicyConfig
from tsc.policies.undisturbed import Undisturbed
from tsc.residents.resident import settle
from tsc.runtime.recorder import ApproachSeries, Recorder, Trace
from tsc.runtime.transcriber import Transcriber
from tsc.sensing.sensors import ideal, install_sensors
from tsc.sensing.traffic import Traffic
from tsc.sim.episode import Episode, Observer, Setup
from tsc.sim.jams.records import Jam
from tsc.sim.measures.scoring import Trips
from tsc.sim.signals.logged import LampLog
from tsc.sim.site import Site


@dataclass(frozen=True)
class RecordingOptions:
    """What to keep of an episode besides its score."""

    outputs: Path | None = None  # the folder for the files that the scenario asks SUMO to write
    trace: bool = False  # a row for each decision
    learners: Mapping[str, PolicyConfig] = field(default_factory=dict)  # transitions for each of these, by name
    series_period: float | None = None  # seconds between rows for each approach
    gui: bool = False
    sumo_options: Mapping[str, object] = field(default_factory=dict)
    trips: bool = False  # their tables, for a user's metric or a survey
    shown: bool = False  # each change of the lamps
    jams: bool = True  # the cause of each jam
    log: LampLog | None = None  # of an earlier run of this episode, whose signals SUMO ran

    @property
    def has_decisions(self) -> bool:
        """Whether anything is kept of each decision."""
        return self.trace or bool(self.learners)


@dataclass(frozen=True)
class EpisodeResult:
    """The score of a test episode, and what was recorded of it."""

    metrics: dict[str, float]
    messages: str  # SUMO's
    seconds: dict[str, float]  # of wall time, by activity
    trace: list[dict[str, Any]]
    series: list[dict[str, Any]]
    transitions: dict[str, Arrays]  # by the learner's name
    warnings: list[str]  # about the controller
    lamps: list[Finding]  # what the audit found
    trips: Trips | None
    log: LampLog | None = None  # where SUMO ran the signals, if decisions are wanted
    jams: list[Jam] = field(default_factory=list)  # if they were asked for: at least one after gridlock
    shown: Sequence[tuple[str, str, str, str]] = ()  # if it was asked for: each change of the lamps


class ControlLoop:
    """Lets a policy control an episode. The policy gets what the sensors saw, and rewards get the truth."""

    def __init__(self, episode: Episode, policy: Policy, recorders: Sequence[Recorder] = ()) -> None:
        self._episode, self._policy, self._recorders = episode, policy, recorders
        self._sense = install_sensors(episode)
        views = [policy.decisions, *(recorder.decisions for recorder in recorders)]
        self._views = [decisions for decisions in dict.fromkeys(views) if decisions]
        for decisions in self._views:
            decisions.follow(episode)

    def step(self) -> bool:
        """Simulate to the next decision and make it. Returns False when the episode is over."""
        truth = self._episode.advance()
        running = truth is not None
        if truth is None:
            truth = self._episode.look()
        traffic = self._sense(truth)
        for decisions in self._views:
            decisions.accrue(truth, traffic if self._sense is ideal else None)
        if running:
            self._decide(traffic)
            return True
        for recorder in self._recorders:
            recorder.end(traffic)
        self._policy.end(traffic)
        return False

    def _decide(self, traffic: Traffic) -> None:
        """Pass the policy's choice on to the signals, and to the recorders."""
        token = deciding.set(self._episode)
        try:
            choice = self._policy.decide(traffic)
        finally:
            deciding.reset(token)
        self._episode.request(choice.phases, choice.durations)
        for recorder in self._recorders:
            recorder.add(traffic, choice, self._episode.phases())


def run_episode(
    site: Site, policy: PolicyConfig, seed: int, recording: RecordingOptions, *observers: Observer
) -> EpisodeResult:
    """Run one test episode, without exploration, in SUMO's process. The `observers` hold what they saw afterwards.

    Where SUMO runs the signals, a decision shows only in the lamps that follow it. So an episode whose decisions are
    wanted is run again, and that run stops wherever the lamps of the first show one.
    """
    if recording.outputs:
        recording = replace(recording, outputs=recording.outputs.absolute())
    result = _run_apart(site, policy, seed, recording, observers)
    if result.log is None:
        return result

    # Signals that decide together can do so only on their common clock.
    on_clock = {name: each for name, each in recording.learners.items() if each.joint and site.timing.lockstep}
    as_shown = {name: each for name, each in recording.learners.items() if name not in on_clock}
    repeats = [
        RecordingOptions(trace=recording.trace, learners=as_shown, log=result.log),
        RecordingOptions(learners=on_clock, log=result.log.on_clock(site.rules, site.scenario.begin)),
    ]
    trace: list[dict[str, Any]] = []
    transitions: dict[str, Arrays] = {}
    for repeat in repeats:
        if repeat.has_decisions:
            again = _run_apart(site, policy, seed, replace(repeat, sumo_options=recording.sumo_options), ())
            if again.log != result.log or again.metrics["delay"] != result.metrics["delay"]:
                raise RunError(
                    f"SUMO did not repeat the episode with seed {seed}, so its decisions cannot be recorded. Give "
                    "--sumo traci, and leave out any of SUMO's options for threads."
                )
            trace += again.trace
            transitions |= again.transitions
    return replace(result, trace=trace, transitions=transitions, log=None)


def _run_apart(
    site: Site, policy: PolicyConfig, seed: int, recording: RecordingOptions, observers: tuple[Observer, ...]
) -> EpisodeResult:
    """Run the episode once, in a process for it alone where there can be one."""
    resident = settle(
        _Test,
        seed=seed,
        code=policy.code,
        components=[component for each in (policy, *recording.learners.values()) for component in each.components],
        in_place=site.options.sumo != "libsumo" or recording.gui,
        compiles=not policy.run_by_sumo or recording.log is not None,
    )
    with closing(resident):
        result: EpisodeResult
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
    policy, log = build_policy(config, site, seed, rewards=recording.trace), recording.log
    untouched = frozenset(site.layout.ids).difference(config.plan.states()) if config.plan else frozenset()
    setup = Setup(
        seed,
        policy.programs(),
        log,
        untouched,
        gui=recording.gui,
        diagnosed=recording.jams and log is None,
        settings=recording.sumo_options,
    )
    if recording.has_decisions:
        policy = Undisturbed(policy)
    traces, transcribers = [], {}
    if setup.programs is None or log:
        if recording.trace:
            decisions = policy.decisions or Decisions(config.task_at(site.layout), durations=False)
            traces.append(Trace(decisions, config.learns, log))
        transcribers = {name: Transcriber(site, learner, log) for name, learner in recording.learners.items()}
    series = [ApproachSeries(recording.series_period)] if recording.series_period else []

    with Episode(site, setup, *series, *observers) as episode:
        loop = ControlLoop(episode, _Onlooker() if log else policy, [*traces, *transcribers.values()])
        while loop.step():
            pass
        outcome = episode.finish(recording.outputs, with_trips=recording.trips)
    result = EpisodeResult(
        outcome.metrics,
        outcome.messages,
        episode.seconds(),
        traces[0].rows if traces else [],
        series[0].rows if series else [],
        {name: transcriber.transitions() for name, transcriber in transcribers.items()},
        policy.warnings(),
        outcome.lamps,
        outcome.trips,
        LampLog.read(site.rules, outcome.shown) if setup.programs is not None and recording.has_decisions else None,
        list(outcome.jams),
        outcome.shown if recording.shown else (),
    )
    return result, observers


class _Onlooker(Policy):
    """The policy of an episode whose state machines follow a log, and so take no requests."""

    def decide(self, traffic: Traffic) -> Choice:
        return Choice(traffic.phase)
