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

# The options of tsc that came with format 2, with the values that they had in effect before.
_NEW_IN_2: Record = {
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
}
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
    for name, value in _NEW_IN_2.items():
        options[f"tsc.{name}" if name in options else name] = value  # if it is there, it is the user's code's
    if options.get("controller") in ("dqn", "apex", "phase-dqn"):
        for name in options.keys() & {"action_gap", "calm_weight", "greedy_weight"}:  # likewise
            options[f"controller.{name}"] = 0.0
    if "signature" in record:
        record["signature"].setdefault("versions", {})
    if record["command"] in ("compare", "tune"):  # the command that made it did not ask for these values
        for values in (options, *record.get("entries", {}).values()):
            for name, default in _DEFAULTS_IN_1.get(values.get("controller"), {}).items():
                if values.get(name) == default:
                    del values[name]


def _from_2(record: Record) -> None:
    """Format 3 read other greens from some programs, and holds every controller to their minimum times."""
    record["as_trained"] = True
    record["limits_give_way"] = True


def _from_3(record: Record) -> None:
    """Format 4 stores a study's results under fingerprints, and marks tsc's option where a user's has its name."""
    options = record["options"]
    names = list(options)
    if record["command"] == "train" and "gamma" in names:
        # Since format 2, the options of the controller and its parts lie between the task's and the scenario's.
        of_components = names[names.index("gamma") + 1 : names.index("scenario")]
        for name in {*of_components} & _NEW_IN_2.keys():
            options[f"tsc.{name}"] = _NEW_IN_2[name]
        record["shared"] = "share" not in of_components and bool(options.get("share"))
        if "share" in of_components:
            options["tsc.share"] = False
    scenarios = options["scenario"] if isinstance(options["scenario"], list) else [options["scenario"]]
    is_bare = any(name and not catalog.is_named(name) and not name.endswith(".sumocfg") for name in scenarios)
    has_default_demand = is_bare and not options.get("routes") and options.get("demand_rate") is None
    options["even_demand"] = options.pop("demand_version", 1) == 1 and has_default_demand
    if record["command"] in ("compare", "tune"):
        record["closed"] = (
            "An earlier release of tsc measured these results, with your code as it was then, and they do not compare "
            "with new ones."
        )


_STEPS: dict[int, Callable[[Record], None]] = {1: _from_1, 2: _from_2, 3: _from_3}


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
