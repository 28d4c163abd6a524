"""The PettingZoo environment."""

from functools import cached_property
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pettingzoo
from gymnasium import spaces

from tsc.arrays import Array
from tsc.config.environment import parse_environment
from tsc.config.settings import Settings
from tsc.errors import InputError, RunError, unknown
from tsc.mdp.decisions import Decisions, Moment
from tsc.mdp.task import Task
from tsc.scenario.roads import read_roads
from tsc.seeds import MAX_SEED, TRAINING
from tsc.sensing.sensors import install_sensors
from tsc.sim.episode import Episode, Setup
from tsc.sim.site import load_site
from tsc.sim.truth import Truth

_NO_EPISODE = "No episode is running. Call reset() first."


class Graph(NamedTuple):
    """The signals as a graph. Rows and columns are in the order of `possible_agents`.

    Attributes:
        adjacent: [S, S] whether a road with no other signal on it joins two signals.
        road_distance: [S, S] that road's metres, or infinity.
        position: [S, 2] each signal's x and y in metres.
    """

    adjacent: Array
    road_distance: Array
    position: Array


class ParallelEnv(pettingzoo.ParallelEnv):
    """A PettingZoo environment with one agent per signal, named by its id. An action is the next phase.

    A step lasts until some signal can decide again. The others' actions are ignored, and their `action_mask` in the
    info allows only the phase that they are in. The info also has `due`, `time` and, at the end, `score`.

    Attributes:
        possible_agents: The ids of the controlled signals.
        agents: The same during an episode, and empty otherwise.
        observation_spaces: Each agent's box [inputs].
        action_spaces: Each agent's phases.
        state_space: The box [S * inputs] of `state`.
        graph: How the signals are joined by roads.
        render_mode: "rgb_array" or None.
    """

    metadata: ClassVar[dict[str, Any]] = {"name": "tsc_v1", "render_modes": ["rgb_array"], "render_fps": 4}

    def __init__(self, scenario: str | Path, render_mode: str | None = None, **options: Any) -> None:
        """Load a scenario. No simulation starts before `reset`.

        Args:
            scenario: A bundled name, or a `.sumocfg` or `.net.xml` file.
            render_mode: `"rgb_array"` to have `render` draw pictures.
            **options: The scenario, timing, condition, observation and reward flags, as in `timing="resco"`.
        """
        if render_mode not in (None, *self.metadata["render_modes"]):
            raise unknown("render_mode", str(render_mode), self.metadata["render_modes"])
        site, task = parse_environment(Settings.of({"scenario": scenario, **options}))
        self._site = load_site(*site)
        self._task = Task(self._site.layout, task)
        self._weights = self._task.options.weights(0.0)
        self._phases = self._site.layout.phase_count.tolist()
        self._rng = np.random.default_rng()
        self._episode: Episode | None = None
        self._state: Array | None = None
        self._last_frame: Array | None = None
        self.render_mode = render_mode
        layout = self._site.layout
        self.graph = Graph(layout.adjacent.copy(), layout.road_distance.copy(), layout.position.copy())
        self.possible_agents = list(self._site.layout.ids)
        self.agents: list[str] = []
        most = np.finfo(np.float32).max
        self.observation_spaces = {
            a: spaces.Box(-most, most, (self._task.spaces.inputs,)) for a in self.possible_agents
        }
        self.state_space = spaces.Box(-most, most, (layout.count * self._task.spaces.inputs,))
        self.action_spaces = {a: spaces.Discrete(n) for a, n in zip(self.possible_agents, self._phases, strict=True)}

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        """Return the box [inputs] of an agent's observations, which is the same for all."""
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        """Return an agent's phases, as a discrete space."""
        return self.action_spaces[agent]

    def reset(self, seed: int | None = None, options: Any = None) -> tuple[dict[str, Array], dict[str, dict[str, Any]]]:
        """Start an episode, and simulate until a signal can decide.

        Args:
            seed: SUMO's seed for this episode. It also fixes those of later ones, which are never test seeds.
            options: Not used.

        Returns:
            The observations [inputs] and the infos, each by agent.
        """
        self.close()
        if seed is None:
            seed = int(self._rng.integers(TRAINING, MAX_SEED))
        else:
            self._rng = np.random.default_rng(seed)
        self._episode = Episode(self._site, Setup(int(seed) % (MAX_SEED + 1)))
        self._sense = install_sensors(self._episode)
        self._decisions = Decisions(self._task, durations=False)
        if (truth := self._episode.advance()) is None:
            raise InputError("The episode ends before any signal can decide. Give a later end.")
        self.agents = list(self.possible_agents)
        moment = self._observe(truth, final=False)
        return dict(zip(self.agents, moment.observation, strict=True)), self._infos(truth)

    def step(
        self, actions: dict[str, Any]
    ) -> tuple[dict[str, Any], dict[str, Any], dict[str, Any], dict[str, Any], dict[str, Any]]:
        """Ask for phases, and simulate until some signal can decide again.

        Args:
            actions: A phase for each agent. An agent without one keeps its green.

        Returns:
            Observations, rewards, terminations, truncations and infos, each by agent. A reward is the integral over the
            step, neither discounted nor scaled. An episode always ends by truncation.
        """
        episode, agents = self._episode, self.agents
        if episode is None:
            raise RunError(_NO_EPISODE)
        episode.request(_requested_phases(actions, agents))
        before = self._decisions.total.copy()
        truth = episode.advance()
        over = truth is None
        truth = truth or episode.look()
        moment = self._observe(truth, over)
        infos = self._infos(truth)
        rewards = ((self._decisions.total - before) @ self._weights).tolist()
        if over:
            self._last_frame = self.render()  # recorders ask for it when SUMO has closed
            score = episode.finish().metrics
            infos = {agent: {**info, "score": score} for agent, info in infos.items()}
            self.close()
        observations = dict(zip(agents, moment.observation, strict=True))
        terminations, truncations = dict.fromkeys(agents, False), dict.fromkeys(agents, over)
        return observations, dict(zip(agents, rewards, strict=True)), terminations, truncations, infos

    def state(self) -> Array:
        """Join the latest observations of all signals, for a central critic.

        Returns:
            An array [S * inputs], in the order of `possible_agents`.
        """
        if self._state is None:
            raise RunError(_NO_EPISODE)
        return self._state.copy()

    def render(self) -> Array | None:
        """Draw this moment, or the end of an episode that is over.

        Returns:
            A picture [height, width, 3] of bytes, or None without a `render_mode`.
        """
        if self.render_mode is None:
            return None
        if self._episode is not None:
            return self._camera.frame(self._episode)
        if self._last_frame is None:
            raise RunError(_NO_EPISODE)
        return self._last_frame.copy()

    @cached_property
    def _camera(self) -> Any:
        """What draws the pictures. It is made at first use, since it is slow to load."""
        from tsc.analysis.animation import Camera

        scenario = self._site.scenario
        return Camera(read_roads(scenario.inputs["net-file"][0]), self._site, scenario.name)

    def _observe(self, truth: Truth, final: bool) -> Moment:
        """Add the rewards up to this moment, and compute the observations."""
        self._decisions.accrue(truth)
        moment = self._decisions.at(self._sense(truth), final)
        assert moment is not None
        self._state = moment.observation.flatten()
        self._last_frame = None
        return moment

    def _infos(self, truth: Truth) -> dict[str, dict[str, Any]]:
        """Build each agent's info. One that is not due may only keep its phase."""
        signals = truth.signals
        staying = np.arange(truth.layout.phases) == signals.phase[:, None]
        masks = np.where(signals.due[:, None], signals.mask, staying).astype(np.int8)
        rows = zip(self.agents, masks, self._phases, signals.due.tolist(), strict=True)
        return {
            agent: {"action_mask": mask[:count], "due": due, "time": truth.time} for agent, mask, count, due in rows
        }

    def close(self) -> None:
        """End the episode, if one is running, and its SUMO. `reset` can start another."""
        if self._episode is not None:
            self._episode.close()
        self._episode = None
        self.agents = []


def _requested_phases(actions: Any, agents: list[str]) -> Array:
    """Turn a dictionary of actions into an array [S], with -1 for an agent that has none."""
    try:
        return np.array([actions.get(agent, -1) for agent in agents], float).reshape(len(agents))
    except (AttributeError, TypeError, ValueError):
        raise InputError(
            f"step() needs one phase number for each agent, as in step({{{agents[0]!r}: 0}}), not {actions!r:.80}."
        ) from None
