"""The PettingZoo environment."""

import os
import shutil
import tempfile
import weakref
from collections.abc import Mapping
from pathlib import Path
from typing import Any, ClassVar, NamedTuple

import numpy as np
import pettingzoo
from gymnasium import spaces
from gymnasium.vector.utils import CloudpickleWrapper

from tsc.arrays import Array
from tsc.config.environment import parse_environment
from tsc.config.settings import Settings
from tsc.envs._episode import EnvironmentEpisode, Seen
from tsc.errors import InputError, RunError, unknown
from tsc.foresight.future import as_futures
from tsc.mdp.task import Task
from tsc.plugins import files_named
from tsc.plugins.code import Code
from tsc.residents.launcher import lasting_folder
from tsc.residents.resident import Resident, settle
from tsc.seeds import MAX_SEED, TRAINING
from tsc.sim.site import load_site
from tsc.sim.sumo import fresh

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
        site, self._task = parse_environment(Settings.of({"scenario": scenario, **options}))
        self._site = load_site(*site)
        inputs = Task(self._site.layout, self._task).spaces.inputs
        self._in_place = self._site.options.sumo != "libsumo" or not fresh.AVAILABLE
        self._code = self._hold_code()
        self._phases = self._site.layout.phase_count.tolist()
        self._rng = np.random.default_rng()
        self._episode: Resident | None = None
        self._state: Array | None = None
        self._last_frame: Array | None = None
        self.render_mode = render_mode
        layout = self._site.layout
        self.graph = Graph(layout.adjacent.copy(), layout.road_distance.copy(), layout.position.copy())
        self.possible_agents = list(self._site.layout.ids)
        self.agents: list[str] = []
        most = np.finfo(np.float32).max
        self.observation_spaces = {a: spaces.Box(-most, most, (inputs,)) for a in self.possible_agents}
        self.state_space = spaces.Box(-most, most, (layout.count * inputs,))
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
        seed = int(seed) % (MAX_SEED + 1)
        if self._code and not self._code.home.exists():  # this is a copy of an environment that is gone
            self._code = self._hold_code()
        arguments = (self._site, self._task, seed, self.render_mode is not None)
        self._episode = settle(
            EnvironmentEpisode,
            *arguments,
            seed=seed,
            code=self._code,
            components=self._task.parts,
            in_place=self._in_place,
        )
        seen = self._episode.call("begin")
        self.agents = list(self.possible_agents)
        return self._take_in(seen)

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
        if self._episode is None:
            raise RunError(_NO_EPISODE)
        agents = self.agents
        seen: Seen = self._episode.call("step", _requested_phases(actions, agents))
        observations, infos = self._take_in(seen)
        over = seen.score is not None
        if over:
            infos = {agent: {**info, "score": seen.score} for agent, info in infos.items()}
            self.close()
        terminations, truncations = dict.fromkeys(agents, False), dict.fromkeys(agents, over)
        return observations, dict(zip(agents, seen.reward, strict=True)), terminations, truncations, infos

    def look_ahead(self, phases: Any, seconds: float = 60, then: Any = None) -> Any:
        """Simulate what would happen after `step(phases)`, in an exact copy, as `Controller.look_ahead` does.

        Args:
            phases: Actions as `step` takes them, or an array [S] in the order of `possible_agents`. A list of those
                gives several candidates.
            seconds: The length of the window.
            then: The rule that makes all later decisions in the copy: a built-in name, a subclass of `Controller` or an
                instance. With None, `phases` are held.

        Returns:
            A `Future`, or a list of one for each candidate.
        """
        if self._episode is None:
            raise RunError(_NO_EPISODE)
        rows = [self._as_row(item) for item in phases] if isinstance(phases, list | tuple) else self._as_row(phases)
        wrapped = CloudpickleWrapper(then)  # so that a class from a script or a notebook can travel
        return as_futures(self._episode.call("look_ahead", rows, seconds, wrapped), self._site.layout)

    def _as_row(self, actions: Any) -> Any:
        """List a dictionary's phases [S], with its present one for an agent that has none. All else stays as it is."""
        if not isinstance(actions, Mapping):
            return actions
        for agent in actions.keys() - set(self.agents):
            raise unknown("agent", str(agent), self.agents)
        return [actions.get(agent, shown) for agent, shown in zip(self.agents, self._shown, strict=True)]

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
            return self._episode.call("render")
        if self._last_frame is None:
            raise RunError(_NO_EPISODE)
        return self._last_frame.copy()

    def _hold_code(self) -> Code | None:
        """Copy the user's files, if any are named, for as long as this environment lives."""
        files = files_named(part.name for part in self._task.parts)
        if self._in_place or not files:
            return None
        Path(lasting_folder()).mkdir(mode=0o700, exist_ok=True)
        home = Path(tempfile.mkdtemp(dir=lasting_folder())).resolve()
        weakref.finalize(self, _remove_copy, os.getpid(), home).atexit = False  # an episode may still be using it
        return Code.of_files(files, home)

    def _take_in(self, seen: Seen) -> tuple[dict[str, Array], dict[str, dict[str, Any]]]:
        """Remember a moment, and give its observations and infos by agent."""
        self._state = seen.observation.flatten()
        self._last_frame = seen.frame
        self._shown = seen.phase
        rows = zip(self.agents, seen.mask, self._phases, seen.due, strict=True)
        infos = {
            agent: {"action_mask": mask[:count], "due": due, "time": seen.time} for agent, mask, count, due in rows
        }
        return dict(zip(self.agents, seen.observation, strict=True)), infos

    def close(self) -> None:
        """End the episode, if one is running, and its SUMO. `reset` can start another."""
        episode, self._episode, self.agents = self._episode, None, []
        if episode is not None:
            episode.close()


def _remove_copy(owner: int, home: Path) -> None:
    """Remove a copy of the user's files, unless this is a fork of the process that made it."""
    if os.getpid() == owner:
        shutil.rmtree(home, ignore_errors=True)


def _requested_phases(actions: Any, agents: list[str]) -> list[float]:
    """Turn a dictionary of actions into a list [S], with -1 for an agent that has none."""
    try:
        return list(np.array([actions.get(agent, -1) for agent in agents], float).reshape(len(agents)).tolist())
    except (AttributeError, TypeError, ValueError):
        raise InputError(
            f"step() needs one phase number for each agent, as in step({{{agents[0]!r}: 0}}), not {actions!r:.80}."
        ) from None
