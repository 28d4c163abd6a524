"""One episode of an environment, as it lives in SUMO's process."""

from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from tsc import plugins
from tsc.arrays import Array
from tsc.controllers.base import decider
from tsc.errors import InputError
from tsc.foresight import copies
from tsc.foresight.future import Ending
from tsc.mdp.decisions import Decisions
from tsc.mdp.task import Task, TaskConfig
from tsc.scenario.roads import read_roads
from tsc.sensing.sensors import install_sensors
from tsc.sim.episode import Episode, Setup
from tsc.sim.site import Site
from tsc.sim.truth import Truth


class Seen(NamedTuple):
    """What the agents get at one moment. Rows are signals."""

    time: float
    observation: Array  # [S, inputs]
    mask: Array  # [S, P] a signal that is not due may only keep its phase
    phase: Array  # [S]
    due: list[bool]
    reward: list[float]  # over the step that led here
    score: dict[str, float] | None = None  # at the end
    frame: Array | None = None  # at the end, if pictures are drawn: recorders ask for it when SUMO has closed


class EnvironmentEpisode:
    """The simulation, sensors, observations and rewards of one episode."""

    def __init__(self, site: Site, config: TaskConfig, seed: int, draws: bool) -> None:
        """Start SUMO. If it `draws`, the last step comes with a picture."""
        task = Task(site.layout, config)
        self._weights = task.options.weights(0.0)
        self._draws = draws
        self._decisions = Decisions(task, durations=False)
        self._episode = Episode(site, Setup(seed))
        self._sense = install_sensors(self._episode)
        self._decisions.follow(self._episode)

    def begin(self) -> Seen:
        """Simulate until a signal can decide."""
        if (truth := self._episode.advance()) is None:
            raise InputError("The episode ends before any signal can decide. Give a later end.")
        return self._observe(truth, final=False)

    def step(self, phases: list[float]) -> Seen:
        """Ask for `phases` [S], and simulate until some signal can decide again, or to the end."""
        episode = self._episode
        episode.request(np.array(phases))
        if (truth := episode.advance()) is not None:
            return self._observe(truth, final=False)
        seen = self._observe(episode.look(), final=True)
        frame = self.render() if self._draws else None
        return seen._replace(frame=frame, score=episode.finish().metrics)

    def look_ahead(self, phases: Any, seconds: Any, wrapped_then: Any) -> Ending | list[Ending]:
        """Simulate `phases` [S] or [C, S] in copies of the episode. The rule to follow is `wrapped_then.fn`."""
        episode = self._episode
        then = decider(wrapped_then.fn, episode.site.layout, np.random.default_rng(episode.setup.seed))
        plugins.count_as_users(then)
        return copies.simulate(episode, phases, seconds, then)

    def render(self) -> Array:
        """Draw this moment, as [height, width, 3] bytes."""
        return self._camera.frame(self._episode)

    def close(self) -> None:
        self._episode.close()

    @cached_property
    def _camera(self) -> Any:
        """What draws the pictures. It is made at first use, since it is slow to load."""
        from tsc.analysis.animation import Camera

        site = self._episode.site
        return Camera(read_roads(site.scenario.inputs["net-file"][0]), site, site.scenario.name)

    def _observe(self, truth: Truth, final: bool) -> Seen:
        """Add the rewards up to this moment, and compute the observations."""
        decisions, signals = self._decisions, truth.signals
        before = decisions.total.copy()
        decisions.accrue(truth)
        moment = decisions.at(self._sense(truth), final)
        assert moment is not None
        staying = np.arange(truth.layout.phases) == signals.phase[:, None]
        mask = np.where(signals.due[:, None], signals.mask, staying).astype(np.int8)
        reward = (decisions.total - before) @ self._weights
        return Seen(truth.time, moment.observation, mask, signals.phase, signals.due.tolist(), reward.tolist())
