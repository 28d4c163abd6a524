"""Run an episode under a policy. Every command's episodes, and those of training, pass through this loop."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.audit.findings import Finding
from tsc.controllers.base import Controller
from tsc.mdp.decisions import Decisions
from tsc.policies.agent import Agent
from tsc.policies.config import PolicyConfig
from tsc.policies.guard import Guard
from tsc.runtime.recorder import ApproachSeries, DecisionRecorder, QueueSeries
from tsc.sensing.sensors import install_sensors
from tsc.sensing.traffic import Traffic
from tsc.sim.episode import Episode, Observer, Setup
from tsc.sim.site import Site
from tsc.sim.sumo import fresh

_NAN = (
    "gave NaN scores to traffic.best, which takes NaN for the highest",
    "returned NaN as a phase, which was not followed",
    "returned NaN as a length of green, which was ignored",
)


@dataclass(frozen=True)
class RecordingOptions:
    """What to keep of an episode besides its score."""

    outputs: Path | None = None
    trace: bool = False
    replay: bool = False
    series_period: float | None = None
    gui: bool = False
    sumo_options: Mapping[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class EpisodeResult:
    metrics: dict[str, float]
    messages: str
    seconds: dict[str, float]
    trace: list[dict[str, Any]]
    series: list[dict[str, Any]]
    transitions: Arrays | None
    warnings: list[str]  # about the controller
    lamps: list[Finding]


class ControlLoop:
    """The truth goes to rewards, and through the sensors to the controller and its guard."""

    def __init__(
        self, episode: Episode, controller: Controller | Agent, guard: bool, recorder: DecisionRecorder | None = None
    ) -> None:
        self.episode, self.controller, self._recorder = episode, controller, recorder
        self._sense = install_sensors(episode)
        self._agent = controller if isinstance(controller, Agent) else None
        self._decisions = followed.decisions if (followed := self._agent or recorder) else None
        self._guard, self._unscored = Guard(episode.site.layout) if guard else None, guard
        self._name = type(self._agent.algorithm if self._agent else controller).__name__
        self._users_own, self._slips = not type(controller).__module__.startswith("tsc."), set[str]()

    def step(self) -> bool:
        """Simulate to the next decision and make it. False when the episode is over."""
        due = self.episode.advance()
        truth = due or self.episode.look()
        if self._decisions:
            self._decisions.accrue(truth)
        traffic = self._sense(truth)
        if due:
            self._decide(traffic)
        elif self._recorder:
            self._recorder.add(traffic, self._recorder.decisions.at(traffic, final=True), None)
        elif self._agent:
            self._agent.end(traffic)
        return due is not None

    def _decide(self, traffic: Traffic) -> None:
        answer = self.controller.decide(traffic)
        phases, durations = (*answer, None)[:2] if isinstance(answer, tuple) else (answer, None)
        if self._guard and traffic.scores is not None:
            phases, self._unscored = self._guard.choose(traffic, traffic.scores, phases), False
        self.episode.request(phases, durations)
        if self._users_own:
            self._note_nan(traffic, phases, durations)
        if self._recorder and self._agent:
            self._recorder.add(traffic, self._agent.moment, phases if durations is None else self._agent.action)
        elif self._recorder:
            self._recorder.add(traffic, self._recorder.decisions.at(traffic), self.episode.phases())

    def _note_nan(self, traffic: Traffic, *request: Array | None) -> None:
        for values, slip in zip((traffic.scores, *request), _NAN, strict=True):
            if values is not None and np.isnan(np.asarray(values, float)[traffic.due]).any():
                self._slips.add(f"Warning: {self._name}.decide {slip}. Look for a 0 / 0.")

    def warnings(self) -> list[str]:
        how = "Return them as tsc.Act(action, scores=...)" if self._agent else "Give them to traffic.best"
        unscored = f"Warning: {self._name} gave no scores for its phases, so --guard had no effect. {how}."
        return sorted(self._slips) + [unscored] * self._unscored


def run_episode(
    site: Site, policy: PolicyConfig, seed: int, recording: RecordingOptions, *observers: Observer
) -> EpisodeResult:
    """One test episode, without exploration.

    A message to SUMO's process and back costs more than a step of SUMO, so our own controllers move into that
    process. A user's code stays where it can print and be debugged, and torch where it is already loaded.
    """
    ours = all(type(observer).__module__ == QueueSeries.__module__ for observer in observers) and policy.is_light
    if not (ours and fresh.AVAILABLE and site.options.sumo == "libsumo" and not recording.gui):
        return _run(site, policy, seed, recording, observers)[0]
    recording = replace(recording, outputs=recording.outputs and recording.outputs.absolute())
    result, copies = fresh.call(_run, site, policy, seed, recording, observers)
    for observer, copy in zip(observers, copies, strict=True):
        vars(observer).update(vars(copy))
    return result


def _run(
    site: Site, policy: PolicyConfig, seed: int, recording: RecordingOptions, observers: tuple[Observer, ...]
) -> tuple[EpisodeResult, tuple[Observer, ...]]:
    recorded, programs = recording.trace or recording.replay, None
    if policy.weights is None:
        layout = site.layout_for(seed)
        controller = policy.controller.kind(layout, policy.controller.options, np.random.default_rng(seed))
        programs = controller.programs()
        decisions = Decisions(policy.task_at(site.layout), durations=False) if recorded else None
    else:
        task = policy.task_at(site.layout)
        controller = Agent(task, policy.algorithm(task), policy.weights, rewards=recorded, training=False)
        decisions = controller.decisions
    recorder = DecisionRecorder(decisions, recording.trace) if decisions and recorded else None
    series = [ApproachSeries(recording.series_period)] if recording.series_period else []

    setup = Setup(seed, programs, gui=recording.gui, settings=recording.sumo_options)
    with Episode(site, setup, *series, *observers) as episode:
        loop = ControlLoop(episode, controller, bool(policy.guard), recorder)
        while loop.step():
            pass
        outcome = episode.finish(recording.outputs)
    result = EpisodeResult(
        outcome.metrics,
        outcome.messages,
        episode.seconds(),
        recorder.rows if recorder else [],
        series[0].rows if series else [],
        recorder.transitions() if recorder and recording.replay else None,
        loop.warnings(),
        outcome.lamps,
    )
    return result, observers
