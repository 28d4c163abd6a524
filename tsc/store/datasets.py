"""Open a stored replay as plain arrays, for use outside tsc. It needs neither torch nor SUMO."""

import os
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import numpy as np

from tsc import plugins
from tsc.arrays import Array, Arrays
from tsc.errors import InputError
from tsc.store.replays import StoredReplay, replays_in, scores_of
from tsc.store.runs import SavedRun

_OF_A_TRAINING = ("source", "error")  # columns that only its processes can use


@dataclass(frozen=True, eq=False)
class DataSet:
    """Transitions, with what they mean and where they came from.

    Attributes:
        arrays: The columns by name, each with a row for each of the N transitions. `observation` and
            `next_observation` are [N, inputs], `mask` and `next_mask` [N, P], `reward` [N, rewards], and `signal`,
            `action` and `discount` [N]. A recording also has `seed` and `time` [N]. Steps of the whole network have an
            axis of signals after N, except in those last three, and `due` and `next_due` [N, S] in place of `signal`.
        features: The name of each column of an observation.
        rewards: The name of each column of a reward. They are unweighted and unscaled.
        signals: By each signal's id, in the order of their numbers, SUMO's state for each of its phases. It is empty
            for a training on several scenarios, whose transitions have no `signal`.
        structure: What [`Entities`](#tscentities) has beside the observation, with a row for each of the S signals:
            `service` [S, P, M], `movement_mask` [S, M], `adjacent` [S, S] and the others. An observation's rows for
            movements are `observation[..., structure["movement_columns"]]`, and likewise for `phase`, `approach` and
            `signal`. It is empty for a training, and for a recording of an earlier release.
        controller: What chose the actions: a rule, a trained run, or the algorithm of a training.
        scenario: The scenario's name or path, or a list of several.
        options: Every option of the command that made it: the controller's, the scenario's, the timing and the
            conditions.
        inputs: The SHA-256 of each file of the scenario and of a user's code.
        versions: Those of tsc, Python, SUMO, torch and NumPy.
        seeds: [episodes] SUMO's seed in each episode. A training's replay may no longer hold the oldest.
        delays: [episodes] the mean delay in each of them, in seconds.
        algorithm: The algorithm that it was made for.
        task: That algorithm's options, with `observation`, `reward`, `gamma` and `n_step`.
    """

    arrays: Arrays = field(repr=False)
    features: list[str] = field(repr=False)
    rewards: list[str]
    signals: dict[str, list[str]] = field(repr=False)
    structure: Arrays = field(repr=False)
    controller: str
    scenario: str | list[str]
    options: dict[str, Any] = field(repr=False)
    inputs: dict[str, str] = field(repr=False)
    versions: dict[str, str]
    seeds: Array
    delays: Array
    algorithm: str
    task: dict[str, Any] = field(repr=False)


def load_replay(folder: str | os.PathLike[str], algorithm: str | None = None) -> DataSet:
    """Open the transitions that `evaluate --save-replay` or a training has stored, as NumPy arrays.

    It imports neither torch nor SUMO, and runs none of the run's code.

    Args:
        folder: The run's folder, of this or an earlier release.
        algorithm: Of the algorithms that it was recorded for, the one whose transitions to open. Without it, the first.

    Returns:
        The arrays, the names of their columns, and who made them, on what and with what delay.

    Raises:
        InputError: The folder holds no replay, or none for that algorithm, or it is damaged.
    """
    run = SavedRun.open(Path(folder).expanduser())
    replays = {replay.name: replay for replay in replays_in(run)}
    name = next(iter(replays)) if algorithm is None else plugins.short(algorithm)
    if name not in replays:
        raise InputError(f"{run} was not recorded for {name}. Give one of {', '.join(replays)}.")
    replay, record = replays[name], run.record
    seeds, delays = scores_of(run)
    signals = {} if run.has_rotation else replay.signature["signals"]
    return DataSet(
        arrays=_arrays(replay),
        features=_features(replay.signature),
        rewards=replay.signature["reward"],
        signals={signal: known["greens"] for signal, known in signals.items()},
        structure=replay.structure(),
        controller=record.get("subject", name),
        scenario=run.option("scenario"),
        options=record["options"],
        inputs=record["inputs"],
        versions=record["versions"],
        seeds=seeds,
        delays=delays,
        algorithm=name,
        task=replay.options,
    )


def _arrays(replay: StoredReplay) -> Arrays:
    """Join the files of a replay, in the types that arithmetic and indexing need."""
    run, parts = replay.run, list(replay.parts())
    arrays = {name: np.concatenate([part[name] for part in parts]) for name in parts[0] if name not in _OF_A_TRAINING}
    for name in ("observation", "next_observation"):
        arrays[name] = arrays[name].astype(np.float32)
    if replay.signature["action"] == "phase":
        arrays["action"] = arrays["action"].astype(np.int64)
    if not run.is_training:
        arrays["seed"] = np.repeat(run.option("seed") + np.arange(len(parts)), [len(part["action"]) for part in parts])
    if "due" in arrays or run.has_rotation:
        del arrays["signal"]
    return arrays


def _features(signature: dict[str, Any]) -> list[str]:
    """Name every column of an observation: the signal's, each neighbour's, and all those again for older frames."""
    frames, neighbours = signature["frame_stack"], signature["neighbours"]
    width = signature["inputs"] // frames // (1 + neighbours)
    names = signature.get("features") or [str(column) for column in range(width)]
    of_neighbours = [f"neighbour {number}/{name}" for number in range(1, neighbours + 1) for name in names]
    older = [f"frame {-age}/{name}" for age in range(1, frames) for name in (*names, *of_neighbours)]
    return [*names, *of_neighbours, *older]
