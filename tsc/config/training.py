"""Check a training run's options, and turn them into a job, before anything starts."""

from collections.abc import Mapping
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

from tsc import plugins
from tsc.config.given import ControllerOption, controller_owners, is_run, named_owners, resolved, with_implied
from tsc.errors import InputError, require_extra
from tsc.mdp.owners import kept_apart
from tsc.nn.device import choose_device
from tsc.replay.buffer import Replay
from tsc.runtime.job import DEFAULT_EPISODES, Job, RuntimeOptions, TrainOptions, cores, shares_model
from tsc.runtime.registry import find, learns
from tsc.sim.site import SITE_OPTIONS, Site, load_site

JOB_OPTIONS = (ControllerOption, *SITE_OPTIONS, TrainOptions, RuntimeOptions)
_MOST_DEFAULT_ACTORS = 8


def require_algorithm(spec: str) -> None:
    names = ", ".join(plugins.built_in("tsc.algorithms"))
    if is_run(spec):
        raise InputError(f"{spec} is a folder. Continue it with --resume {spec}, or start from it with --load-weights.")
    if not learns(find(spec)):
        raise InputError(f"{spec} does not learn; use evaluate to score it. train takes one of {names}.")


def prepare(given: Mapping[str, Any], site: Site | None = None) -> Job:
    require_algorithm(str(given["controller"]))
    given = kept_apart(with_implied(given), named_owners(given))
    values = plugins.pin(resolved(given, *JOB_OPTIONS, *controller_owners(given)))
    site = site or load_site(values)
    if values["actors"] is None:
        values["actors"] = (
            1 if values["backend"] == "inline" else min(cores(), _MOST_DEFAULT_ACTORS, values["episodes"] or 99)
        )
    models = 1 if shares_model(values) else len(site.signals)
    values["learners"] = min(values["learners"] or max(values["actors"] // 4, 1), models)
    if all(values[budget] is None for budget in ("episodes", "updates", "minutes")) and values["actors"]:
        values["episodes"] = DEFAULT_EPISODES
    job = Job(site, values)
    job.algorithm()  # its models refuse inputs that they cannot use
    _check_experience(job)
    _check_machine(job)
    return job


def _check_experience(job: Job) -> None:
    training = job.training
    if not job.replays:
        if training.load_replay or not job.actors:
            raise InputError(
                f"{plugins.short(job.values['controller'])} learns from fresh experience only, so it takes neither "
                "--load-replay nor --actors 0. Use a replay algorithm for those."
            )
        return
    if not job.actors and (
        not training.load_replay or training.episodes or (training.updates is None and not training.minutes)
    ):
        raise InputError(
            "--actors 0 learns from saved experience: give --load-replay and --updates, and no --episodes."
        )
    if (job.options.warmup or 0) > job.replay_size:
        raise InputError(f"--warmup exceeds the replay's size ({job.replay_size}). Lower it, or raise --replay-size.")


def _check_machine(job: Job) -> None:
    runtime = job.runtime
    if runtime.ray_address and runtime.backend != "ray":
        raise InputError("--ray-address needs --backend ray. Add that, or leave the address out.")
    if runtime.backend == "ray":
        require_extra("ray", "ray", "--backend ray")
    if runtime.device == "cuda" and not runtime.ray_address:
        choose_device("cuda")
    if runtime.tensorboard:
        require_extra("tensorboard", "tensorboard", "--tensorboard")
    if job.replays:
        needed = Replay.bytes_needed(len(job.site.signals), job.replay_size, job.record, job.options.prioritised)
        if needed > (free := _free_memory()):
            raise InputError(
                f"A replay of {job.replay_size} transitions for each of {len(job.site.signals)} signals needs "
                f"{needed / 2**30:.1f} GiB of memory, and {free / 2**30:.1f} GiB are free. Lower --replay-size."
            )


def _free_memory() -> int:
    """Within this process's control group too, which is how containers and Slurm set limits."""
    free = int(psutil.virtual_memory().available)
    with suppress(OSError, IndexError):
        group = Path("/sys/fs/cgroup" + Path("/proc/self/cgroup").read_text().rsplit(":", 1)[1].strip())
        for level in (group, *group.parents):
            with suppress(OSError, ValueError):
                free = min(free, int((level / "memory.max").read_text()))
    return free
