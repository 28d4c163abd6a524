"""From `--save-replay` and `--record-for` to the algorithms that an evaluation records for."""

from collections.abc import Collection, Iterable, Sequence
from dataclasses import replace

from tsc import plugins
from tsc.algorithms import DEFAULT_LEARNER
from tsc.algorithms._options import ReplayOptions
from tsc.backends.hosts import Hosts
from tsc.config.files import files_named, with_absolute_files
from tsc.config.names import meaning_of
from tsc.config.policy import GuardOption, ParsedPolicy, parse_here
from tsc.config.settings import STORED, TSC, Origin, Settings, spellings
from tsc.config.site import SITE_NAMES
from tsc.errors import InputError
from tsc.options import fields, flag
from tsc.plugins.code import Code
from tsc.plugins.files import digest
from tsc.policies.config import PolicyConfig
from tsc.store.runs import SavedRun

_PLAIN = "dqn"  # has no defaults for its task, so its data suit every algorithm that has none
_TRAINED = "trained"  # names a run's algorithm, if that is the default learner with another task


def parse_learners(
    names: Sequence[str],
    settings: Settings,
    general: Collection[str],
    hosts: Hosts,
    controller: ParsedPolicy,
    run: SavedRun | None,
) -> tuple[dict[str, ParsedPolicy], Code | None]:
    """Parse the algorithms to record for, each as a new training of it without actors would be.

    Args:
        names: Those of `--record-for`. With none, they are `dqn` or a run's algorithm, and the default learner.
        settings: The input of `evaluate`. An option that the controller has goes to no algorithm.
        general: The names of the command's options.
        hosts: Where a user's code is imported.
        controller: What is recorded.
        run: Its training, if it has one.

    Returns:
        The algorithms by name, and the version of the user's code that has both them and the controller.
    """
    origin = settings.origin("record_for")
    if run and not names:
        learners, code = _parse([DEFAULT_LEARNER], STORED, Settings(), general, hosts, controller.policy, run)
        trained = controller._replace(policy=hosts.call(code, _as_replay_learner, controller.policy))
        label = trained.policy.label
        if label in learners and trained.policy.task != learners[label].policy.task:
            label = _TRAINED
        learners = {label: trained} | {name: each for name, each in learners.items() if name != label}
        return {name: each._replace(claims={}, general={}) for name, each in learners.items()}, code

    guard = spellings(fields(GuardOption)["guard"])
    taken = {name: claim for name, claim in controller.claims.items() if claim.role == "controller"}
    given = {
        key: setting
        for key, setting in settings.items()
        if key not in guard and not meaning_of(key, taken) and not key.startswith("controller.")
    }
    return _parse(names or [_PLAIN, DEFAULT_LEARNER], origin, Settings(given), general, hosts, controller.policy, run)


def _parse(
    names: Sequence[str],
    origin: Origin,
    given: Settings,
    general: Collection[str],
    hosts: Hosts,
    controller: PolicyConfig,
    run: SavedRun | None,
) -> tuple[dict[str, ParsedPolicy], Code | None]:
    """Parse the algorithms with these `names`, in one version of the code with the `controller`."""
    given = given.without("controller") | Settings.of({TSC + "actors": 0}, STORED)
    each = [with_absolute_files(given | Settings.of({"controller": name}, origin)) for name in names]
    files = [file for settings in each for file in files_named(settings)]
    with origin.blamed():
        if run and controller.code:
            code: Code | None = controller.code
            for file in files:
                if not file.is_file():
                    raise InputError(f"The file {file} does not exist. Check its path.")
                if controller.code.hold(file) != digest(file):
                    raise InputError(
                        f"{file.name} has changed since {run} was trained, and one episode cannot run both versions. "
                        "Copy it to a file of another name, and name that."
                    )
        else:
            code = hosts.copy([*dict.fromkeys([*controller.files, *files])])
        learners = {}
        for settings in each:
            learner = hosts.call(code, _parse_learner, settings, [*general], code)
            if learner.policy.label in learners:
                raise InputError(f"--record-for names '{learner.policy.label}' twice. Name it once.")
            learners[learner.policy.label] = learner
    return learners, code


def _parse_learner(settings: Settings, general: Collection[str], code: Code | None) -> ParsedPolicy:
    """Parse one algorithm in the process of its code, and refuse one that cannot learn from a data set."""
    parsed = parse_here(settings, general, code)
    name = plugins.short(str(settings.get("controller")))
    if not parsed.policy.learns:
        raise InputError(
            f"--record-for needs an algorithm, such as dqn, and {name} is a rule. Give it as --controller."
        )
    if not isinstance(parsed.policy.controller.options, ReplayOptions):
        raise InputError(
            f"{name} learns only from its own fresh trajectories, so nothing can be recorded for it. Give "
            "--record-for a replay algorithm, such as dqn."
        )
    return parsed


def _as_replay_learner(policy: PolicyConfig) -> PolicyConfig:
    """Give a run's policy or, if that learns from fresh trajectories, a plain replay algorithm with its task."""
    if isinstance(policy.controller.options, ReplayOptions):
        return policy
    plain = parse_here(Settings.of({"controller": "ddpg" if policy.durations else _PLAIN}), ()).policy
    return replace(policy, controller=plain.controller, model=None, shared=False)


def site_defaults(learners: Iterable[ParsedPolicy], given: Settings) -> Settings:
    """Collect the learners' defaults for the site. They share one, so they must agree on those that are not `given`."""
    defaults = Settings()
    for learner in learners:
        wanted = learner.defaults.only(SITE_NAMES)
        for key, setting in wanted.items():
            name = key.removeprefix(TSC)
            if name not in given and defaults.get(name, setting.value) != setting.value:
                raise InputError(
                    f"The algorithms in --record-for have different defaults for {flag(name)}. Give it, or record "
                    "for one at a time."
                )
        defaults |= wanted
    return defaults


def require_order(controller: PolicyConfig, learners: Iterable[PolicyConfig], is_cyclic: bool) -> None:
    """Refuse to record lengths of green from a controller that may take the greens in any order."""
    for learner in learners:
        if learner.durations and controller.picks_phases and not is_cyclic:
            raise InputError(
                f"{learner.label} sets the lengths of greens that come in their order, and {controller.label} may "
                "take them in any. Give --phase-order cyclic, or record program or actuated."
            )
