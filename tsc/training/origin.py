"""The weights and replays of other runs that a new training starts from."""

from collections.abc import Callable, Iterator, Sequence
from functools import partial
from pathlib import Path

import numpy as np

from tsc import seeds
from tsc.arrays import Array, Arrays
from tsc.backends.supervisor import Origin
from tsc.config.run import Sources
from tsc.errors import InputError
from tsc.policies.trained import code_hashes, load_weights, require_same_task
from tsc.runtime.experience import experience_of
from tsc.runtime.job import Job
from tsc.store.runs import SavedRun

Say = Callable[[str], None]


def load_origin(job: Job, sources: Sources, say: Say) -> Origin:
    """Check the `sources` against the job, and load their weights. Their replays are read when they are needed."""
    weights = None
    if sources.weights:
        weights, which = load_weights(sources.weights, job.site, job.policy)
        say(f"Starting from the weights of {sources.weights}: {which}.")
    for run in sources.replays:
        _check_replay(run, job, say)
    for run in sources.runs:
        _warn_of_changed_code(run, job, say)
    if not sources.replays:
        return Origin(weights, tuple)
    sizes, capacity = _replay_sizes(sources.replays, len(job.site.signals)), experience_of(job).capacity
    if not sizes.any():
        raise InputError("The runs in --load-replay hold no transitions. Name runs that gathered some.")
    if sizes.max() > capacity:
        say(f"The replays are thinned from up to {sizes.max()} transitions per signal to --replay-size {capacity}.")
    return Origin(weights, partial(_merged_replay, sources.replays, sizes, capacity))


def _check_replay(run: SavedRun, job: Job, say: Say) -> None:
    """Refuse a run that has no replay, or one that the job cannot learn from."""
    first = next(run.checkpoint.replay(), None)
    if first is None:
        raise InputError(f"{run} holds no replay. Use a run of a replay algorithm, or evaluate --save-replay.")
    if job.policy.joint != ("due" in first):
        kinds = ["each signal's own transitions", "steps of the whole network"]
        held, needed = kinds if job.policy.joint else reversed(kinds)
        raise InputError(f"{run} holds {held}, and this algorithm learns from {needed}. Use a run of the same kind.")
    require_same_task(run, job.task, job.policy, experience=True)
    if not run.is_training and run.option("seed") < seeds.VALIDATION:
        say(f"Warning: {run} was recorded on test seeds. Test what learns from it on other seeds.")


def _warn_of_changed_code(run: SavedRun, job: Job, say: Say) -> None:
    """Name the user's files that differ from the run's. A reward may have kept its name and changed its meaning."""
    if not job.policy.code:
        return
    before = dict(run.record["inputs"])
    if run.code:
        before |= {Path(path).name: sha256 for path, sha256 in run.code.ledger.copies.items()}
    now = {Path(path).name: sha256 for path, sha256 in job.policy.code.ledger().copies.items()} | code_hashes(
        job.policy
    )
    remedy = f", or name the copy in {run.code.folder}" if run.code else ""
    for name, sha256 in now.items():
        if before.get(name, sha256) != sha256:
            say(f"Warning: {name} has changed since {run} was made. Check that it still means the same{remedy}.")


def _replay_sizes(runs: Sequence[SavedRun], signals: int) -> Array:
    """Count the transitions that the runs hold together, for each signal."""
    sizes = np.zeros(signals, int)
    for run in runs:
        for columns in run.checkpoint.replay():
            sizes += np.bincount(columns["signal"], minlength=signals)
    return sizes


def _merged_replay(runs: Sequence[SavedRun], sizes: Array, capacity: int) -> Iterator[Arrays]:
    """Yield the runs' transitions, thinned evenly if they would not fit, so that no run displaces another."""
    seen = np.zeros_like(sizes)
    for run in runs:
        for columns in run.checkpoint.replay():
            signal = columns["signal"]
            number = seen[signal] + np.arange(len(signal)) - signal.searchsorted(signal)  # among its signal's
            is_kept = (number + 1) * capacity // sizes[signal] > number * capacity // sizes[signal]
            seen += np.bincount(signal, minlength=len(seen))
            columns.pop("error", None)  # priorities belong to the model that set them
            columns["source"] = np.full_like(columns["source"], -1)
            yield {name: column[is_kept] for name, column in columns.items()}
