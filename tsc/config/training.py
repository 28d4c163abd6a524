"""Check a training run's options, and turn them into a job, before anything starts."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from tsc.config.rotation import plan_rotation
from tsc.config.run import RunConfig
from tsc.errors import InputError, require_extra
from tsc.nn.device import choose_device
from tsc.runtime.experience import experience_of
from tsc.runtime.job import DEFAULT_EPISODES, Job, cores
from tsc.scenario.demand.change import check_changeable
from tsc.sim.site import Site

_MOST_DEFAULT_ACTORS = 8


def prepare(config: RunConfig, site: Site) -> Job:
    """Fill in the defaults that depend on the site and on this machine."""
    training, runtime, actors = config.training, config.runtime, config.runtime.actors
    if actors is None:
        actors = 1 if runtime.backend == "inline" else min(cores(), _MOST_DEFAULT_ACTORS, training.episodes or 99)
    learners = min(runtime.learners or max(actors // 4, 1), 1 if config.policy.central else len(site.signals))
    if actors and (training.episodes, training.updates, training.minutes) == (None, None, None):
        training = replace(training, episodes=DEFAULT_EPISODES)
    policy, method = config.policy, config.policy.controller
    if hasattr(method.kind, "default_update_ratio") and method.options.update_ratio is None:
        ratio = method.kind.default_update_ratio(site.timing.interval, training.episodes)
        settings = tuple((dict(method.settings) | {"update_ratio": ratio}).items())
        policy = replace(policy, controller=replace(method, settings=settings))
    if rotation := plan_rotation(config):
        site = replace(site, padded_phases=rotation.phases)
    job = Job(site, policy, training, replace(runtime, actors=actors, learners=learners), rotation=rotation)
    job.metric.check(site)
    factors = {training.scale_schedule.start, training.scale_schedule.end}
    if factors != {1} or site.scenario.calibrators:
        check_changeable(site.scenario, site.scenario.scale * max(factors))
    job.algorithm()  # its models refuse inputs that they cannot use
    experience_of(job).check(_free_memory())
    _check_machine(job)
    return job


def check_backend(backend: str, ray_address: str | None) -> None:
    if ray_address and backend != "ray":
        raise InputError("--ray-address needs --backend ray. Add that, or leave the address out.")
    if backend == "ray":
        require_extra("ray", "ray", "--backend ray")


def _check_machine(job: Job) -> None:
    runtime = job.runtime
    check_backend(runtime.backend, runtime.ray_address)
    if runtime.device == "cuda" and not runtime.ray_address:
        choose_device("cuda")
    if runtime.tensorboard:
        require_extra("tensorboard", "tensorboard", "--tensorboard")


def _free_memory() -> int:
    """Within this process's control group too, which is how containers and Slurm set limits."""
    free = int(psutil.virtual_memory().available)
    with suppress(OSError, IndexError):
        group = Path("/sys/fs/cgroup" + Path("/proc/self/cgroup").read_text().rsplit(":", 1)[1].strip())
        for level in (group, *group.parents):
            with suppress(OSError, ValueError):
                free = min(free, int((level / "memory.max").read_text()))
    return free
