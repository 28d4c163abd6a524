"""The Gymnasium environment."""

from pathlib import Path
from typing import Any

import gymnasium

from tsc.arrays import Array
from tsc.envs.parallel import ParallelEnv
from tsc.errors import InputError


class SingleSignalEnv(gymnasium.Env[Array, Any]):
    """Controls one signal; any others keep their programs. Each step is one decision, as in `ParallelEnv`."""

    metadata = ParallelEnv.metadata

    def __init__(self, scenario: str | Path, signal: str | None = None, **options: Any) -> None:
        chosen: dict[str, Any] = {} if signal is None else {"signals": [signal]}
        self._all = ParallelEnv(scenario, **options, **chosen)
        self._id, *others = self._all.possible_agents
        if others:
            raise InputError(f"{scenario} has {len(others) + 1} signals. Choose one, as in signal={self._id!r}.")
        self.render_mode = self._all.render_mode
        self.observation_space, self.action_space = (
            self._all.observation_space(self._id),
            self._all.action_space(self._id),
        )

    def reset(self, *, seed: int | None = None, options: Any = None) -> tuple[Array, dict[str, Any]]:
        super().reset(seed=seed)
        observations, infos = self._all.reset(seed)
        self._info = infos[self._id]
        return observations[self._id], self._info

    def step(self, action: Any) -> tuple[Array, float, bool, bool, dict[str, Any]]:
        observation, reward, ended, cut, self._info = (part[self._id] for part in self._all.step({self._id: action}))
        return observation, reward, ended, cut, self._info

    def action_masks(self) -> Array:
        """The phases that may be asked for, under the name that sb3-contrib looks for."""
        return self._info["action_mask"].astype(bool)

    def render(self) -> Any:
        return self._all.render()

    def close(self) -> None:
        self._all.close()
