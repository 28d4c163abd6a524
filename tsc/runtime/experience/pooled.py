"""Experience from several scenarios. The hub and the learner see it as that of one signal.

Each entry brings the structure of its junction, if the algorithm sees entities. Steps of the whole network are padded
to the most signals that any scenario has.
"""

from dataclasses import replace

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.mdp.entities import structure
from tsc.runtime.job import Job
from tsc.runtime.messages import Experience

_OF_ALL_SIGNALS = ("signal", "discount", "source", "error", "valid", "time")  # in a step of the whole network


def pooled(experience: Experience, arrays: Arrays) -> Experience:
    """Count the experience of all signals as that of one, whose entries are now `arrays`."""
    counts = (experience.transitions.sum(keepdims=True), experience.actions.sum(0, keepdims=True))
    return Experience(arrays, *counts, experience.version)


def junctions(job: Job, signals: int) -> Arrays:
    """Give the structure that goes with the experience at a job's site. Steps of the whole network get `signals`."""
    if not job.policy.by_entity:
        return {}
    parts = structure(job.site.layout, graph=job.policy.joint)
    if not job.policy.joint:
        return parts
    parts = {name: _padded(part, 0, signals, name in ("signal_mask", "adjacent")) for name, part in parts.items()}
    parts["adjacent"] = _padded(parts["adjacent"], 1, signals, blank=True)
    parts["next_signal"][~parts["signal_mask"]] = -1
    return parts


def pool_transitions(columns: Arrays, job: Job, signals: int) -> Arrays:
    """Prepare the transitions from a job's site for one replay, which is for up to so many `signals`."""
    signal, parts = columns["signal"], junctions(job, signals)
    if job.policy.joint:
        columns = _padded_steps(columns, dict.fromkeys(columns, 1), signals)
        parts = {name: np.broadcast_to(part, (len(signal), *part.shape)) for name, part in parts.items()}
    else:
        parts = {name: part[signal] for name, part in parts.items()}
    return columns | parts | {"signal": np.zeros_like(signal)}


def pool_stored(columns: Arrays, source: Job, job: Job) -> Arrays:
    """Prepare for the rotation of `job` the transitions that were stored at the unpadded site of `source`."""
    narrow, wide = source.task.spaces, job.task.spaces
    place_of = {name: at for at, name in enumerate(wide.features)}
    starts = range(0, wide.inputs, len(wide.features))  # neighbours and older frames repeat the features
    places = [start + place_of[name] for start in starts for name in narrow.features]
    columns = dict(columns)
    for prefix in ("", "next_"):
        seen = columns[f"{prefix}observation"]
        columns[f"{prefix}observation"] = np.zeros((*seen.shape[:-1], wide.inputs), seen.dtype)
        columns[f"{prefix}observation"][..., places] = seen
        columns[f"{prefix}mask"] = _padded(columns[f"{prefix}mask"], -1, wide.phases, blank=True)
    padded = replace(source, site=replace(source.site, padding=job.site.padding))
    return pool_transitions(columns, padded, job.most_signals)


def pool_trajectories(arrays: Arrays, job: Job, signals: int) -> Arrays:
    """Prepare the trajectories [S, B, ...] from a job's site as those of one signal. Their structure has one step."""
    parts, count = junctions(job, signals), arrays["valid"].shape[1]
    if job.policy.joint:
        arrays = _padded_steps(arrays, dict.fromkeys(arrays, 3) | {"state": 2}, signals)
        parts = {name: part[None] for name, part in parts.items()}
    arrays = arrays | {name: part[:, None, None].repeat(count, 1) for name, part in parts.items()}
    return {name: np.concatenate(array)[None] for name, array in arrays.items()}


def _padded_steps(arrays: Arrays, axes: dict[str, int], signals: int) -> Arrays:
    """Pad steps of the whole network along their `axes` of signals. A padding signal never decides, and earns 0."""
    return arrays | {
        name: _padded(array, axes[name], signals, name in ("reward", "due", "next_due"))
        for name, array in arrays.items()
        if name not in _OF_ALL_SIGNALS
    }


def _padded(array: Array, axis: int, length: int, blank: bool) -> Array:
    """Lengthen an axis with zeros if `blank`, or else with copies, on which no model can give NaN."""
    widths = [(0, 0)] * array.ndim
    widths[axis] = (0, length - array.shape[axis])
    return np.pad(array, widths) if blank else np.pad(array, widths, "edge")
