"""Multi-agent traffic signal control research on SUMO.

The names here, `tsc.envs` and the command line are the public interface. All else may change between releases.
"""

import importlib
from typing import TYPE_CHECKING, Any

from tsc.version import VERSION as __version__

if TYPE_CHECKING:
    from tsc.algorithms._options import JointReplayOptions, JointTrajectoryOptions, ReplayOptions, TrajectoryOptions
    from tsc.algorithms._torch_algorithm import TorchAlgorithm
    from tsc.algorithms.base import Act, Algorithm, Exploration
    from tsc.arrays import Array
    from tsc.commands.compare import compare
    from tsc.commands.evaluate import evaluate
    from tsc.commands.generate import generate
    from tsc.commands.import_scenario import import_scenario
    from tsc.commands.retime import retime
    from tsc.commands.train import train
    from tsc.controllers.base import Controller
    from tsc.errors import InputError, RunError
    from tsc.foresight.future import Future
    from tsc.kernels import compiled
    from tsc.mdp.entities import Entities
    from tsc.mdp.features import Features
    from tsc.mdp.spaces import Spaces
    from tsc.options import option
    from tsc.schedule import Schedule
    from tsc.sensing.traffic import Traffic, TrueTraffic
    from tsc.sim.layout import Layout, Signal
    from tsc.sim.measures.user_metrics import metric
    from tsc.store.datasets import load_replay

# Imported at first use, so that `tsc-run --help` starts at once.
_HOMES = {
    **dict.fromkeys(("Act", "Algorithm", "Exploration"), "algorithms.base"),
    **dict.fromkeys(("ReplayOptions", "TrajectoryOptions"), "algorithms._options"),
    **dict.fromkeys(("JointReplayOptions", "JointTrajectoryOptions"), "algorithms._options"),
    **dict.fromkeys(("InputError", "RunError"), "errors"),
    **dict.fromkeys(("Layout", "Signal"), "sim.layout"),
    **dict.fromkeys(("Traffic", "TrueTraffic"), "sensing.traffic"),
    **{name: f"commands.{name}" for name in ("compare", "evaluate", "generate", "import_scenario", "retime", "train")},
    "Array": "arrays",
    "Controller": "controllers.base",
    "Entities": "mdp.entities",
    "Features": "mdp.features",
    "Future": "foresight.future",
    "Schedule": "schedule",
    "Spaces": "mdp.spaces",
    "TorchAlgorithm": "algorithms._torch_algorithm",
    "compiled": "kernels",
    "load_replay": "store.datasets",
    "metric": "sim.measures.user_metrics",
    "option": "options",
}
__all__ = ["__version__", *_HOMES]


def __getattr__(name: str) -> Any:
    if name not in _HOMES:
        raise AttributeError(f"module 'tsc' has no attribute '{name}'")
    return getattr(importlib.import_module(f"tsc.{_HOMES[name]}"), name)
