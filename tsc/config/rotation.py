"""From several scenarios, `--validate-on` and `--mix` to a checked `Rotation`."""

import os
import shlex
from collections.abc import Collection, Mapping, Sequence
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tsc.backends.threads import map_in_threads
from tsc.config.given import option_name
from tsc.config.run import SITE_OPTIONS, RunConfig, resolve_site
from tsc.errors import InputError, unknown
from tsc.options import fields, flag, plain
from tsc.runtime.job import TrainOptions
from tsc.runtime.rotation import Member, Rotation, SiteOptions, site_with
from tsc.scenario import catalog
from tsc.scenario.description import ScenarioOptions
from tsc.scenario.xmlfiles import located
from tsc.sim.metrics import Metric

_HOLD_OUT_EVERY, _MOST_HELD_OUT = 10, 20
_FIXED = ("scenario", "routes", "signals", "sumo")


class _Survey(NamedTuple):
    member: Member
    phases: int
    signals: int
    hashes: dict[str, str]


def _held_out(config: RunConfig) -> tuple[str, ...]:
    return config.training.validate_on or config.scenarios[_HOLD_OUT_EVERY - 1 :: _HOLD_OUT_EVERY][:_MOST_HELD_OUT]


def with_validation(config: RunConfig, given: Collection[str]) -> RunConfig:
    """Unless the names `given` say otherwise, a validation covers its scenarios and the mix, in a tenth of the time."""
    held_out = len(_held_out(config))
    count = max(held_out or min(len(config.scenarios), _MOST_HELD_OUT), len(config.training.mix))
    usual: dict[str, Any] = {"validation_episodes": count} if held_out or count > 1 else {}
    if held_out:
        usual["validate_every"] = max(10 * count, TrainOptions.validate_every)
    return replace(config, training=replace(config.training, **{k: v for k, v in usual.items() if k not in given}))


def plan_rotation(config: RunConfig) -> Rotation | None:
    """None for a training on one scenario under one set of conditions. Each scenario is checked, and let go."""
    training, named = config.training, config.scenarios or (str(config.scenario.scenario),)
    if not (config.scenarios or training.validate_on or training.mix):
        return None
    _refuse_unfit(config)
    held_out = _held_out(config) if training.validate_every else training.validate_on
    kept_out = {located(catalog.locate(name)) for name in held_out}
    if not (trained := [name for name in named if located(catalog.locate(name)) not in kept_out]):
        raise InputError("--validate-on holds out every scenario in --scenario. Name others to validate on.")
    if training.validate_every and training.validation_episodes < len(held_out):
        raise InputError(
            f"--validation-episodes {training.validation_episodes} would miss some of the {len(held_out)} scenarios "
            f"that are held out. Give at least {len(held_out)}, or leave it out."
        )
    conditions = tuple((words, _mixed(words, plain(*config.site_options))) for words in training.mix or [""])
    every, distinct = [*trained, *held_out], list({_demands(own): (words, own) for words, own in conditions}.values())

    def survey(scenario: str, name: str) -> _Survey:
        return _survey(scenario, name, conditions if scenario == every[0] else distinct, Metric.named(training.metric))

    # Much of the time goes to SUMO's own check, in a process.
    surveys = map_in_threads(lambda pair: survey(*pair), zip(every, _names(every), strict=True))
    ours, members = surveys[: len(trained)], tuple(own.member for own in surveys)
    return Rotation(
        members[: len(trained)],
        members[len(trained) :],
        conditions,
        phases=max(own.phases for own in surveys),
        signals=sum(own.signals for own in ours) / len(ours),
        hashes={
            f"{own.member.name}: {file}": "held out " * (at >= len(trained)) + digest
            for at, own in enumerate(surveys)
            for file, digest in own.hashes.items()
        },
    )


def _refuse_unfit(config: RunConfig) -> None:
    what = "Several scenarios, --validate-on and --mix"
    if not config.policy.portable:
        raise InputError(
            f"{what} need one model that fits every signal. Leave out --controller, or give --share --model scorer."
        )
    if config.training.load_replay:
        raise InputError(f"{what} cannot start from a replay, which belongs to one network. Leave out --load-replay.")
    for name in ("routes", "signals") if config.scenarios or config.training.validate_on else ():
        if getattr(config.scenario, name):
            raise InputError(f"{flag(name)} belongs to one network, and several scenarios are named. Leave it out.")


def mix_options(words: str) -> dict[str, str]:
    """What one value of `--mix` sets."""
    try:
        pairs = [word.partition("=") for word in shlex.split(words)]
        if not all(equals for _, equals, _ in pairs):
            raise ValueError
    except ValueError:
        raise InputError(
            f"--mix '{words}' needs options with their values, as in 'timing=resco sensors=camera'."
        ) from None
    return {option_name(name): value for name, _, value in pairs}


def _mixed(words: str, usual: Mapping[str, Any]) -> SiteOptions:
    """The `usual` options, with those that the `words` change."""
    known = [name for owner in SITE_OPTIONS for name in fields(owner) if name not in _FIXED]
    given = mix_options(words)
    for name in given.keys() - known:
        raise unknown("option in --mix:", flag(name)[2:], [flag(own)[2:] for own in known])
    kept = dict(usual)  # less what only followed from the run's own sensors
    if kept["sensor_range"] == resolve_site({"sensors": kept["sensors"]})[0].sensor_range:
        del kept["sensor_range"]
    if given.get("sensors", "connected") != "connected":
        del kept["connected_share"]
    try:
        return resolve_site(kept | given)
    except InputError as error:
        raise InputError(f"--mix '{words}': {error}") from None


def _demands(options: SiteOptions) -> tuple[object, ...]:
    """What a scenario may be unable to meet. Any can have sensors, and a timing without a maximum wait."""
    scenario, timing, conditions = options
    limits = (timing, conditions.phase_order) if timing.timing == "network" or timing.max_wait else None
    return replace(scenario, sensor_range=ScenarioOptions.sensor_range), limits, conditions.vary_demand


def _survey(scenario: str, name: str, conditions: Sequence[tuple[str, SiteOptions]], metric: Metric) -> _Survey:
    phases = 0
    for words, options in dict(conditions).items():
        try:
            metric.check(site := site_with(scenario, options))
        except InputError as error:
            raise InputError(name + f" under --mix '{words}'" * bool(words) + f": {error}") from None
        phases = max(phases, site.layout.phases)
    files = {} if catalog.is_named(scenario) else site.scenario.relative_names()
    return _Survey(Member(name, scenario, files), phases, len(site.signals), site.scenario.hashes())


def _names(scenarios: Sequence[str]) -> list[str]:
    """Short ones, unless two would be the same."""
    names = [catalog.short_name(scenario) for scenario in scenarios]
    if len(set(names)) == len(names):
        return names
    root = os.path.commonpath([Path(own).parent for own in scenarios if not catalog.is_named(own)])
    return [own if catalog.is_named(own) else Path(own).relative_to(root).as_posix() for own in scenarios]
