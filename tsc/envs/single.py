"""The Gymnasium environment."""

from pathlib import Path
from typing import Any

import gymnasium
import numpy as np

from tsc.arrays import Array
from tsc.envs.parallel import ParallelEnv
from tsc.errors import InputError


class SingleSignalEnv(gymnasium.Env[Array, Any]):
    """A Gymnasium environment for one signal. Any others keep their programs, and each step is one decision.

    Attributes:
        observation_space: A box [inputs].
        action_space: The signal's phases.
        render_mode: "rgb_array" or None.
    """

    metadata = ParallelEnv.metadata

    def __init__(self, scenario: str | Path, signal: str | None = None, **options: Any) -> None:
        """Load a scenario. SUMO starts with `reset`.

        Args:
            scenario: A scenario's name or file, as `--scenario` takes it.
            signal: The id of the signal to control. It may be left out if the scenario has only one.
            **options: `render_mode` and the options of `ParallelEnv`, as in `timing="resco"`.
        """
        chosen: dict[str, Any] = {} if signal is None else {"signals": [signal]}
        self._parallel = ParallelEnv(scenario, **options, **chosen)
        self._id, *others = self._parallel.possible_agents
        if others:
            raise InputError(f"{scenario} has {len(others) + 1} signals. Choose one, as in signal={self._id!r}.")
        self.render_mode = self._parallel.render_mode
        self.observation_space = self._parallel.observation_space(self._id)
        self.action_space = self._parallel.action_space(self._id)

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Array, dict[str, Any]]:
        """Start an episode, and simulate until the signal can decide.

        Args:
            seed: SUMO's seed for this episode. It also fixes those of later ones, which are never test seeds.
            options: Not used.

        Returns:
            The observation [inputs], and an info with `action_mask`, `due` and `time`.
        """
        super().reset(seed=seed)
        observations, infos = self._parallel.reset(seed)
        self._info = infos[self._id]
        return observations[self._id], self._info

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        """Ask for a phase, and simulate until the signal can decide again.

        Args:
            action: The phase's number.

        Returns:
            The observation, the reward over the step, False, whether the episode is over, and the info. The last info
            also has `score`.
        """
        by_agent = self._parallel.step({self._id: action})
        observation, reward, terminated, truncated, self._info = (part[self._id] for part in by_agent)
        return observation, reward, terminated, truncated, self._info

    def look_ahead(self, phases: Any, seconds: float = 60, then: Any = None) -> Any:
        """Simulate what would happen after `step(phases)`, in an exact copy, as `ParallelEnv.look_ahead` does.

        Args:
            phases: A phase's number, or a list of candidates.
            seconds: The length of the window.
            then: The rule that makes all later decisions in the copy. With None, the phase is held.

        Returns:
            A `Future`, or a list of one for each candidate.
        """
        is_single = np.asarray(phases, object).ndim == 0
        return self._parallel.look_ahead([phases] if is_single else [[phase] for phase in phases], seconds, then)

    def action_masks(self) -> Array:
        """Say which phases may be asked for, under the name that sb3-contrib looks for.

        Returns:
            A boolean for each phase.
        """
        return self._info["action_mask"].astype(bool)

    def render(self) -> Any:
        """Draw this moment, or the end of an episode that is over.

        Returns:
            A picture [height, width, 3] of bytes, or None without a `render_mode`.
        """
        return self._parallel.render()

    def close(self) -> None:
        """End the episode, if one is running, and its SUMO."""
        self._parallel.close()
