"""Check a `Run` against its site and this machine, and turn it into a `Job`, before anything starts."""

from contextlib import suppress
from dataclasses import replace
from pathlib import Path

import psutil

from tsc.config.run import Run
from tsc.errors import require_extra
from tsc.foresight.copies import check_site
from tsc.nn.device import choose_device
from tsc.policies.config import PolicyConfig
from tsc.runtime.experience import experience_of
from tsc.runtime.job import DEFAULT_EPISODES, DEFAULT_UPDATES, Job, RuntimeOptions, cores
from tsc.scenario.demand.change import check_changeable
from tsc.sim.measures.user_metrics import load_metric
from tsc.sim.site import Site
from tsc.training.rotation import plan_rotation

_MOST_DEFAULT_ACTORS = 8
_ACTORS_PER_LEARNER = 4


def prepare(run: Run, site: Site) -> Job:
    """Fill in the defaults that depend on the site and on this machine, and refuse a run that cannot work."""
    runtime, training = _with_process_counts(run, site), run.training
    if (training.episodes, training.updates, training.minutes) == (None, None, None):
        if runtime.actors:
            training = replace(training, episodes=DEFAULT_EPISODES)
        else:
            training = replace(training, updates=DEFAULT_UPDATES)
    policy = _with_update_ratio(run.policy, site, training.episodes)
    if rotation := plan_rotation(run, site):
        site = replace(site, padding=rotation.sizes)
    job = Job(site, policy, training, runtime, rotation=rotation, metric=load_metric(training.metric))

    job.metric.check(site)
    factors = {training.scale_schedule.start, training.scale_schedule.end}
    if factors != {1} or site.scenario.calibrators:
        check_changeable(site.scenario, site.scenario.scale * max(factors))
    job.algorithm()  # its models refuse inputs that they cannot use
    experience_of(job).check(_free_memory())
    teacher = experience_of(job).warm_up_rule(job.rng(0))
    if teacher and teacher.needs_look_ahead:
        check_site(site)
    if runtime.device == "cuda" and not runtime.ray_address:
        choose_device("cuda")
    if runtime.tensorboard:
        require_extra("tensorboard", "tensorboard", "--tensorboard")
    return job


def _with_process_counts(run: Run, site: Site) -> RuntimeOptions:
    """Settle the numbers of actors and learners."""
    actors = run.runtime.actors
    if actors is None and run.runtime.backend == "inline":
        actors = 1
    elif actors is None:
        actors = min(cores(), _MOST_DEFAULT_ACTORS, run.training.episodes or _MOST_DEFAULT_ACTORS)
    wanted = run.runtime.learners or max(actors // _ACTORS_PER_LEARNER, 1)
    return replace(run.runtime, actors=actors, learners=min(wanted, 1 if run.policy.central else len(site.signals)))


def _with_update_ratio(policy: PolicyConfig, site: Site, episodes: int | None) -> PolicyConfig:
    """Settle the update ratio of an algorithm that works out its default from the timing and the budget."""
    method = policy.controller
    if not hasattr(method.kind, "default_update_ratio") or method.options.update_ratio is not None:
        return policy
    settings = dict(method.settings) | {
        "update_ratio": method.kind.default_update_ratio(site.timing.interval, episodes)
    }
    return replace(policy, controller=replace(method, settings=tuple(settings.items())))


def _free_memory() -> int:
    """Find the bytes that are free, also within this process's control group, where containers and Slurm set limits."""
    free = int(psutil.virtual_memory().available)
    with suppress(OSError, IndexError):
        group = Path("/sys/fs/cgroup" + Path("/proc/self/cgroup").read_text().rsplit(":", 1)[1].strip())
        for level in (group, *group.parents):
            with suppress(OSError, ValueError):
                free = min(free, int((level / "memory.max").read_text()))
    return free
