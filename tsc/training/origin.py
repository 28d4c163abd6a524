"""The weights and replays of other runs that a new training starts from."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import replace
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from tsc import seeds
from tsc.arrays import Array, Arrays
from tsc.backends.supervisor import Origin
from tsc.config.run import Sources
from tsc.errors import InputError
from tsc.mdp.signature import signature
from tsc.policies.trained import code_hashes, load_weights, require_same_task
from tsc.runtime.experience import experience_of
from tsc.runtime.experience.pooled import pool_stored
from tsc.runtime.job import Job
from tsc.runtime.rotation import site_with
from tsc.store.replays import StoredReplay, replays_in, scores_of
from tsc.store.runs import SavedRun

Say = Callable[[str], None]


class _Loaded(NamedTuple):
    """A stored replay that a job can learn from."""

    replay: StoredReplay
    source: Job  # that job at the replay's network, without padding

    def parts(self, job: Job) -> Iterator[Arrays]:
        """Load the transitions as the job's replay holds them, a file at a time."""
        for columns in self.replay.parts():
            yield pool_stored(columns, self.source, job) if job.rotation else columns


def load_origin(job: Job, sources: Sources, say: Say) -> Origin:
    """Check the `sources` against the job, and load their weights. Their replays are read when they are needed."""
    weights = None
    if sources.weights:
        weights, which = load_weights(sources.weights, job.site, job.policy)
        say(f"Starting from the weights of {sources.weights}: {which}.")
    replays = [_fitting_replay(run, job) for run in sources.replays]
    for run in sources.replays:
        if not run.is_training:
            _describe_recording(run, say)
    for run in sources.runs:
        _warn_of_changed_code(run, job, say)
    if not replays:
        return Origin(weights, tuple)
    sizes, capacity = _replay_sizes(replays, job), experience_of(job).capacity
    if not sizes.any():
        raise InputError("The runs in --load-replay hold no transitions. Name runs that gathered some.")
    if sizes.max() > capacity:
        held = f"{sizes.max()} transitions" if job.rotation else f"up to {sizes.max()} transitions per signal"
        say(f"The replays are thinned from {held} to --replay-size {capacity}.")
    return Origin(weights, partial(_merged_replay, replays, job, sizes, capacity))


def _fitting_replay(run: SavedRun, job: Job) -> _Loaded:
    """Find the replay of a run that the job can learn from. One that was recorded for its algorithm comes first."""
    here = signature(job.task, job.durations)

    def unlikeness(replay: StoredReplay) -> tuple[bool, bool]:
        return replay.name != job.policy.label, replay.signature["observation"] != here["observation"]

    replays, refusals = sorted(replays_in(run), key=unlikeness), []
    for source in _jobs_at_network(run, job):
        for replay in replays:
            try:
                _check_replay(replay, source)
            except InputError as error:
                refusals.append(error)
            else:
                return _Loaded(replay, source)
    if not refusals:
        raise InputError(
            f"{run} was made on {run.option('scenario')}, and no scenario to train on has that road network. Name it "
            "in --scenario and not in --validate-on, or leave that run out."
        )
    if run.is_training:
        raise refusals[0]
    name = job.policy.label
    raise InputError(f"{refusals[0]} Or record it again with --record-for {name}, and the options of this training.")


def _jobs_at_network(run: SavedRun, job: Job) -> Iterator[Job]:
    """Place the job at each site that a run's replay could be from. In a rotation, those have its road network."""
    if not job.rotation:
        yield job
        return
    for member in job.rotation.training:
        if member.network in run.record["inputs"].values():
            for _, options in job.rotation.conditions:
                yield replace(job, site=site_with(member.scenario, options))


def _check_replay(replay: StoredReplay, job: Job) -> None:
    """Refuse a replay that the job cannot learn from."""
    run = replay.run
    if job.policy.joint != ("due" in next(replay.parts())):
        kinds = ["each signal's own transitions", "steps of the whole network"]
        held, needed = kinds if job.policy.joint else reversed(kinds)
        raise InputError(f"{run} holds {held}, and this algorithm learns from {needed}. Use a run of the same kind.")
    require_same_task(run, replay.signature, job.task, job.policy, experience=True)


def _describe_recording(run: SavedRun, say: Say) -> None:
    """Say who made a recording and with what delay, which is what a learner has to beat."""
    _, delays = scores_of(run)
    say(f"Learning from {run}: {run.record['subject']}, whose mean delay was {delays.mean():.2f} s.")
    if run.option("seed") < seeds.VALIDATION:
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


def _replay_sizes(replays: Sequence[_Loaded], job: Job) -> Array:
    """Count the transitions that the replays hold together, for each of the job's signals."""
    sizes = np.zeros(len(job.signals), int)
    for replay in replays:
        for columns in replay.parts(job):
            sizes += np.bincount(columns["signal"], minlength=len(sizes))
    return sizes


def _merged_replay(replays: Sequence[_Loaded], job: Job, sizes: Array, capacity: int) -> Iterator[Arrays]:
    """Yield the replays' transitions, thinned evenly if they would not fit, so that none displaces another."""
    seen = np.zeros_like(sizes)
    for replay in replays:
        for columns in replay.parts(job):
            signal = columns["signal"]
            number = seen[signal] + np.arange(len(signal)) - signal.searchsorted(signal)  # among its signal's
            is_kept = (number + 1) * capacity // sizes[signal] > number * capacity // sizes[signal]
            seen += np.bincount(signal, minlength=len(seen))
            columns.pop("error", None)  # priorities belong to the model that set them
            columns["source"] = np.full_like(columns["source"], -1)
            yield {name: column[is_kept] for name, column in columns.items()}
