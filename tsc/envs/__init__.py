"""PettingZoo and Gymnasium environments, with the same safety, masks and scoring as every controller."""

from tsc.errors import require_extra

require_extra("pettingzoo", "envs", "tsc.envs")

from tsc.envs.parallel import ParallelEnv  # noqa: E402
from tsc.envs.single import SingleSignalEnv  # noqa: E402

__all__ = ["ParallelEnv", "SingleSignalEnv"]
