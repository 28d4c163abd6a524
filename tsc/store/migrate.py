"""Turn what an earlier release stored into today's format, in memory. No other file knows of earlier formats.

A change to what is stored raises the version, and adds a step here and a sample to tests/data/formats.
"""

from collections.abc import Callable
from typing import Any

import numpy as np

from tsc.arrays import Arrays
from tsc.scenario import catalog

RUN_FORMAT = 4  # of run.json, and of the layout of its folder
CHECKPOINT_FORMAT = 2  # of the manifest, the weights, the learner's state and the replay

Record = dict[str, Any]

# The options of tsc that a run may lack, with the values that they had in effect. A user's could take their names.
_NEW_IN_TSC: Record = {
    "sensors": "ideal",
    "connected_share": None,
    "sensor_miss": 0.0,
    "sensor_delay": 0.0,
    "sensor_failures": 0.0,
    "incidents": 0,
    "vary_demand": 0.0,
    "phase_order": "free",
    "occupancy": [],
    "metric": "delay",
    "validate_on": [],
    "mix": [],
    "guard": None,
    "share": False,
}
# Those of DQN and its subclasses that a run may lack, likewise.
_NEW_IN_DQN: Record = {
    "boltzmann": "0",
    "double_q": True,
    "huber_delta": 1.0,
    "calm_weight": 0.0,
    "action_gap": 0.0,
    "greedy_weight": 0.0,
}
_TASK_IN_3 = (
    *("observation", "reward", "reward_weights", "frame_stack", "neighbours", "neighbour_reward", "gamma"),
    "forecast_version",
)
_DEFAULTS_IN_1: dict[str, Record] = {
    "actuated": {"max_gap": 3.0, "detector_gap": 2.0},
    "delay-based": {"detector_range": 100.0, "min_time_loss": 1.0},
    "phase-dqn": {"update_ratio": 0.35},
}


def upgrade_record(record: Record) -> Record:
    """Bring the contents of a run.json up to `RUN_FORMAT`, one version at a time."""
    for version in range(record["format"], RUN_FORMAT):
        _STEPS[version](record)
        record["format"] = version + 1
    return record


def _from_1(record: Record) -> None:
    """Format 2 brought conditions, a new demand for bare networks, a new forecast, and other defaults."""
    options = record["options"]
    if "forecast" in options.get("observation", ()):
        options.setdefault("forecast_version", 1)
    if record["command"] == "train" and _has_first_order(options):
        _mark_owners_in_1(options)
    if "signature" in record:
        record["signature"].setdefault("versions", {})
    if record["command"] in ("compare", "tune"):  # the command that made it did not ask for these values
        for values in (options, *record.get("entries", {}).values()):
            for name, default in _DEFAULTS_IN_1.get(values.get("controller"), {}).items():
                if values.get(name) == default:
                    del values[name]


def _has_first_order(options: Record) -> bool:
    """Say whether a training's options are in the order of format 1. A later release's resume changed it."""
    names = list(options)
    return names.index("scenario") < names.index("gamma")


def _mark_owners_in_1(options: Record) -> None:
    """Mark the options that are not the user's. The controller's come before the task's, and its parts' after."""
    names = list(options)
    of_controller = names[names.index("tensorboard") + 1 : names.index("observation")]
    of_parts = names[names.index("gamma") + 1 :]
    if of_controller[-1] == "share" and isinstance(options["share"], bool):
        options["tsc.share"] = options["share"]
    if "guard" in of_controller and _is_phase_dqn(options):
        options["tsc.guard"] = options["guard"]
    if _is_dqn(options):
        options |= {f"controller.{name}": value for name, value in _NEW_IN_DQN.items() if name in of_parts}


def _is_dqn(options: Record) -> bool:
    """Say whether these are the options of DQN or of a subclass."""
    return "epsilon_ladder" in options


def _is_phase_dqn(options: Record) -> bool:
    """Say whether these are the options of the default learner, or of a user's subclass with its defaults."""
    is_alike = options.get("model") == "scorer" and options.get("double_q") is False
    return bool(options["controller"] == "phase-dqn" or (".py:" in options["controller"] and is_alike))


def _from_2(record: Record) -> None:
    """Format 3 read other greens from some programs, and holds every controller to their minimum times."""
    record["as_trained"] = True
    record["limits_give_way"] = True


def _from_3(record: Record) -> None:
    """Format 4 stores a study's results under fingerprints, and marks tsc's option where a user's has its name."""
    options = record["options"]
    if record["command"] == "train":
        _mark_owners_in_3(record)
        _mark_transfer_in_3(record)
    for name, value in (_NEW_IN_TSC | _NEW_IN_DQN if _is_dqn(options) else _NEW_IN_TSC).items():
        if record["command"] != "tune" or name not in ("guard", "share"):  # a search may leave them to its algorithm
            options.setdefault(name, value)
    for name in [name for name in options if "." in name]:  # of two names for one option, the last counts
        options[name] = options.pop(name)
    scenarios = options["scenario"] if isinstance(options["scenario"], list) else [options["scenario"]]
    is_bare = any(name and not catalog.is_named(name) and not name.endswith(".sumocfg") for name in scenarios)
    has_default_demand = is_bare and not options.get("routes") and options.get("demand_rate") is None
    options["even_demand"] = options.pop("demand_version", 1) == 1 and has_default_demand
    if record["command"] == "evaluate" and options.get("save_replay"):
        _describe_replay_in_3(record)
    if record["command"] in ("compare", "tune"):
        record["closed"] = (
            "An earlier release of tsc measured these results, with your code as it was then, and they do not compare "
            "with new ones."
        )


def _describe_replay_in_3(record: Record) -> None:
    """List the one replay that a recording had: each signal's transitions over three decisions."""
    signature = record["signature"]
    algorithm = "ddpg" if signature["action"] == "duration" else "dqn"
    task = {name: value for name, value in record["options"].items() if name in _TASK_IN_3}
    options = {"controller": algorithm, "n_step": 3, **task}
    record["replays"] = [{"name": algorithm, "options": options, "signature": signature}]


def _mark_owners_in_3(record: Record) -> None:
    """Add each option of tsc whose name the user's code had taken, and which so kept its default."""
    options, names = record["options"], list(record["options"])
    if _has_first_order(options):
        taken = {*names[names.index("tensorboard") + 1 :]}
    else:
        taken = {*names[names.index("gamma") + 1 : names.index("scenario")]}
    # A user's `guard` was stored in the place of the default learner's.
    if "guard" in record["signature"]["experience"] or not isinstance(options.get("guard", False), bool):
        taken.add("guard")
    defaults = _NEW_IN_TSC | {"guard": True} if _is_phase_dqn(options) else _NEW_IN_TSC
    for name, value in defaults.items():
        if name in taken:
            options.setdefault(f"tsc.{name}", value)
    record["shared"] = bool(options.get("tsc.share", options.get("share")))


def _mark_transfer_in_3(record: Record) -> None:
    """Say whether a training's weights fit other networks. CoLight's did not, as each movement's place had its own."""
    options = record["options"]
    is_scorer = record["shared"] and options.get("controller.model", options.get("model")) == "scorer"
    record["portable"] = is_scorer or options["controller"] == "mplight"
    if options["controller"] in ("colight", "advanced-colight"):
        options["controller.slots" if "slots" in options else "slots"] = True


_STEPS: dict[int, Callable[[Record], None]] = {1: _from_1, 2: _from_2, 3: _from_3}


def take_stored_options(values: Record) -> Record:
    """Remove from a config file's `values` those without a flag, which a best.toml may hold. Returns them."""
    if "demand_version" in values:
        values["even_demand"] = values.pop("demand_version") == 1
    return {name: values.pop(name) for name in ("even_demand", "forecast_version") if name in values}


def upgrade_code(manifest: Record) -> Record:
    """Bring the manifest of a run's code up to date. Before format 4 it had a table for each way of using a file."""
    if "modules" not in manifest:
        return manifest
    digests = manifest["modules"] | manifest["data"]
    return {
        "files": {path: {"copy": name, "sha256": digests[path]} for path, name in manifest["copies"].items()},
        "in_place": {path: value for path, value in manifest["elsewhere"].items() if path not in manifest["written"]},
        "import_folders": list(dict.fromkeys(manifest["imports"].values())),
        "kinds": {},
        "listings": {},
    }


def upgrade_replay(columns: Arrays) -> Arrays:
    """Give a replay of checkpoint format 1 its `mask`: the phases that each signal was ever allowed."""
    if "mask" in columns:
        return columns
    signal, next_mask = columns["signal"], columns["next_mask"]
    allowed = np.zeros((signal.max(initial=0) + 1, next_mask.shape[1]), bool)
    np.logical_or.at(allowed, signal, next_mask)
    return {**columns, "mask": allowed[signal]}
