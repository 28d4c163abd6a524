"""The default learner."""

from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any, ClassVar

from tsc.algorithms.dqn import DQN, DQNOptions
from tsc.options import option
from tsc.schedule import Schedule

__all__ = ["PhaseDQN"]

_RATIO = 0.35  # the full update ratio
_ENOUGH_EPISODES = 16  # a training that is no longer than this gets the full ratio
_DISTINCT_SECONDS = 10.0  # and so does one whose decisions are this far apart


@dataclass(frozen=True)
class PhaseDQNOptions(DQNOptions):
    """DQN's options, with the defaults of the default learner."""

    model: str = "scorer"
    dueling: bool = True
    huber_delta: float = 2.0
    double_q: bool = False
    lr: Schedule = option("linear:0.002:0.00002", "learning rate, or its schedule", low=0)  # tune would make it flat
    batch_size: int = 256
    n_step: int = 1
    update_ratio: float | None = option(  # type: ignore[assignment]  # settled before a run starts
        None,
        "updates per new transition of a signal; with --share, multiplied by the root of the number of signals "
        f"(default: {_RATIO}, and down to half of that over many episodes of frequent decisions)",
        above=0,
        high=1000,
        search=(0.25, 2),
    )
    target_freq: int = 50
    epsilon: Schedule = Schedule("0")
    boltzmann: Schedule = Schedule("linear:4:1")
    greedy_weight: float = option(
        0.0, "outside training, add this share of greedy's scores to the values where queues are long", low=0, high=1000
    )


class PhaseDQN(DQN):
    """The default learner: DQN with one phase scorer for all signals, rewarded for saving the vehicles' time.

    It has no paper, but builds on DQN (Mnih et al., 2015) with dueling heads (Wang et al., 2016). Beyond the departures
    of `dqn`, it explores by a softmax over the values instead of by random phases, since one of those can jam a busy
    network for good. The guard is on by default.
    """

    Options = PhaseDQNOptions
    run_defaults: ClassVar[Mapping[str, Any]] = {
        "share": True,
        "reward": "time-loss",
        "gamma": 0.975,
        "validate_every": 0,
        "guard": True,
    }
    # Logs hold long queues, whose errors would drown out the small gaps between phases in well-run traffic.
    offline_defaults: ClassVar[Mapping[str, Any]] = {"calm_weight": 1, "action_gap": 0.8}

    @staticmethod
    def greedy_weight(options: Any) -> float:
        return float(options.greedy_weight)

    @staticmethod
    def default_update_ratio(interval: float, episodes: int | None) -> float:
        """Choose the update ratio for a training of so many `episodes`, with decisions `interval` seconds apart.

        Decisions a second apart are nearly alike, so a long training needs few more updates than a short one.
        """
        share = max(_ENOUGH_EPISODES / (episodes or 1), interval / _DISTINCT_SECONDS, 0.5)
        return round(_RATIO * min(share, 1), 4)
