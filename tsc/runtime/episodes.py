"""Run one test episode under a classical controller or trained weights."""

from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from tsc.arrays import Arrays
from tsc.mdp.decisions import Decisions
from tsc.mdp.task import Task
from tsc.options import build
from tsc.runtime.agent import Agent
from tsc.runtime.job import Job
from tsc.runtime.recorder import ApproachSeries, DecisionRecorder
from tsc.runtime.registry import find
from tsc.sensing.traffic import Traffic
from tsc.sim.episode import Episode, Observer, Setup
from tsc.sim.site import Site

_NAN = (
    "gave NaN scores to traffic.best, which takes NaN for the highest",
    "returned NaN as a phase, which was not followed",
    "returned NaN as a length of green, which was ignored",
)


@dataclass(frozen=True)
class Player:
    """A controller with its options, and its weights if it has learned any."""

    values: dict[str, Any]
    weights: Arrays | None = None


@dataclass(frozen=True)
class Recording:
    """What to keep of an episode besides its score."""

    outputs: Path | None = None
    trace: bool = False
    replay: bool = False
    series_period: float | None = None
    gui: bool = False
    settings: dict[str, object] = field(default_factory=dict)


@dataclass(frozen=True)
class EpisodeResult:
    metrics: dict[str, float]
    messages: str
    seconds: dict[str, float]
    trace: list[dict[str, Any]]
    series: list[dict[str, Any]]
    transitions: Arrays | None
    warnings: list[str]  # about the user's controller


def _nan_warnings(name: str, traffic: Traffic, answer: tuple[Any, ...]) -> Iterator[str]:
    parts = zip((traffic.best_scores, *answer), _NAN, strict=False)
    for values, warning in parts:
        if values is not None and np.isnan(np.asarray(values, float)[traffic.due]).any():
            yield f"Warning: {name}.decide {warning}. Look for a 0 / 0."


def play(site: Site, player: Player, seed: int, wishes: Recording, *observers: Observer) -> EpisodeResult:
    recording = wishes.trace or wishes.replay
    recorder, programs = None, None
    if player.weights is None:
        kind = find(player.values["controller"])
        controller = kind(site.layout, build(kind.Options, player.values), np.random.default_rng(seed))
        programs = controller.programs()
        if recording:
            task = Task(site.layout, player.values)
            recorder = DecisionRecorder(task, Decisions(task, durations=False))
    else:
        job = Job(site, player.values)
        controller = Agent(job.task, job.algorithm(), player.weights, rewards=recording)
        recorder = DecisionRecorder(job.task, controller.decisions) if recording else None
    series = [ApproachSeries(wishes.series_period)] if wishes.series_period else []
    users_own, warnings = not type(controller).__module__.startswith("tsc."), set[str]()

    setup = Setup(seed, programs, gui=wishes.gui, settings=wishes.settings)
    with Episode(site, setup, *series, *observers) as episode:
        while (traffic := episode.advance()) is not None:
            answer = controller.decide(traffic)
            request = answer if isinstance(answer, tuple) else (answer,)
            episode.request(*request)
            if users_own:
                warnings.update(_nan_warnings(type(controller).__name__, traffic, request))
            if recorder and isinstance(controller, Agent):
                recorder.add(traffic, controller.moment, controller.action, wishes.trace)
            elif recorder:
                recorder.add(traffic, recorder.decisions.at(traffic), episode.phases(), wishes.trace)
        if recorder:
            traffic = episode.look()
            recorder.add(traffic, recorder.decisions.at(traffic, final=True), None, wishes.trace)
        outcome = episode.finish(wishes.outputs)
    return EpisodeResult(
        outcome.metrics,
        outcome.messages,
        episode.seconds(),
        recorder.rows if recorder else [],
        series[0].rows if series else [],
        recorder.transitions() if recorder and wishes.replay else None,
        sorted(warnings),
    )
