"""Check the scenarios and conditions that the episodes of one training take in turn."""

import os
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from tsc.backends.threads import map_in_threads
from tsc.config.run import Run
from tsc.errors import InputError
from tsc.options import flag
from tsc.policies.portability import tie_to_network
from tsc.policies.trained import network_hash
from tsc.runtime.rotation import Member, Rotation, SiteOptions, site_with
from tsc.scenario import catalog
from tsc.scenario.description import ScenarioOptions
from tsc.scenario.xmlfiles import located
from tsc.sim.layout import Sizes
from tsc.sim.metrics import Metric
from tsc.sim.site import Site


class _Survey(NamedTuple):
    """What is kept of a scenario once it has been checked."""

    member: Member
    sizes: Sizes
    signals: int
    hashes: dict[str, str]


def plan_rotation(run: Run, site: Site) -> Rotation | None:
    """Load and check a run's scenarios, of which `site` is the first. Returns None if it has no other, and no mix."""
    if not _has_several(run) and not run.mix:
        return None
    if not run.resumed:
        _refuse_tied(run, site)
    _refuse_unfit(run)
    trained, held_out = _split(run)
    conditions = run.mix or (("", run.site),)
    # The first scenario is checked under all conditions, and the others under those that ask something different.
    distinct = list({_demands(options): (words, options) for words, options in conditions}.values())
    scenarios, metric = [*trained, *held_out], Metric.named(run.training.metric)

    def survey(named: tuple[str, str]) -> _Survey:
        scenario, name = named
        return _survey(scenario, name, conditions if scenario == scenarios[0] else distinct, metric)

    # Much of the time goes to SUMO's own check, in a process.
    surveys = map_in_threads(survey, zip(scenarios, _names(scenarios), strict=True))
    of_trained, of_held_out = surveys[: len(trained)], surveys[len(trained) :]
    hashes: dict[str, str] = {}
    for group, mark in ((of_trained, ""), (of_held_out, "held out ")):
        for found in group:
            hashes |= {f"{found.member.name}: {file}": mark + sha256 for file, sha256 in found.hashes.items()}
    return Rotation(
        training=tuple(found.member for found in of_trained),
        held_out=tuple(found.member for found in of_held_out),
        conditions=conditions,
        sizes=_largest([found.sizes for found in surveys]),
        most_signals=max(found.signals for found in of_trained),
        signals=sum(found.signals for found in of_trained) / len(of_trained),
        hashes=hashes,
    )


def _refuse_tied(run: Run, site: Site) -> None:
    """Refuse a policy that cannot learn from the experience of all signals and networks as from that of one."""
    if run.policy.shared and not run.policy.joint and not _has_several(run):
        return
    what = "Several scenarios, --validate-on and --mix"
    if run.training.load_replay and len(run.scenarios) > 1:
        what = "Data sets of several networks"
    if tie := tie_to_network(run.policy, site):
        raise InputError(f"{what} need weights that fit any network. {tie}")
    if run.policy.joint and not run.policy.by_entity:
        raise InputError(
            f"{what} pad steps of the whole network, and {run.policy.label} could not tell padding from signals. "
            "Set by_entity = True in its class, and read signal_mask."
        )


def _has_several(run: Run) -> bool:
    """Say whether a run has several scenarios, and not only several conditions."""
    return len(run.scenarios) > 1 or bool(run.training.validate_on)


def _refuse_unfit(run: Run) -> None:
    """Refuse the options that belong to one network."""
    if _has_several(run):
        for name in ("routes", "signals"):
            if getattr(run.site.scenario, name):
                raise InputError(f"{flag(name)} belongs to one network, and several scenarios are named. Leave it out.")


def _split(run: Run) -> tuple[list[str], list[str]]:
    """Split a run's scenarios into those to train on and those to validate on."""
    training = run.training
    held_out = run.held_out if training.validate_every else training.validate_on
    held_out_files = {located(catalog.locate(name)) for name in held_out}
    trained = [name for name in run.scenarios if located(catalog.locate(name)) not in held_out_files]
    if not trained:
        raise InputError("--validate-on holds out every scenario in --scenario. Name others to validate on.")
    if training.validate_every and training.validation_episodes < len(held_out):
        raise InputError(
            f"--validation-episodes {training.validation_episodes} would miss some of the {len(held_out)} scenarios "
            f"that are held out. Give at least {len(held_out)}, or leave it out."
        )
    return trained, list(held_out)


def _demands(options: SiteOptions) -> tuple[object, ...]:
    """Pick the options that a scenario may be unable to meet. Any can have sensors, or a timing with no limits."""
    scenario, timing, conditions = options
    limits = (timing, conditions.phase_order) if timing.timing == "network" or timing.max_wait else None
    return replace(scenario, sensor_range=ScenarioOptions.sensor_range), limits, conditions.vary_demand


def _survey(scenario: str, name: str, conditions: Sequence[tuple[str, SiteOptions]], metric: Metric) -> _Survey:
    """Load one scenario under each of the `conditions`, and let it go."""
    sizes = []
    for words, options in dict(conditions).items():
        try:
            site = site_with(scenario, options)
            metric.check(site)
        except InputError as error:
            subject = f"{name} under --mix '{words}'" if words else name
            raise InputError(f"{subject}: {error}") from None
        sizes.append(site.layout.sizes)
    files = {} if catalog.is_named(scenario) else site.scenario.relative_names()
    member = Member(name, scenario, files, network_hash(site))
    return _Survey(member, _largest(sizes), len(site.signals), site.scenario.hashes())


def _largest(sizes: Sequence[Sizes]) -> Sizes:
    """Take the greatest length of each axis."""
    return Sizes(*map(max, zip(*sizes, strict=True)))


def _names(scenarios: Sequence[str]) -> list[str]:
    """Name the scenarios shortly, or by their paths from a common folder if two short names would be the same."""
    names = [catalog.short_name(scenario) for scenario in scenarios]
    if len(set(names)) == len(names):
        return names
    root = os.path.commonpath([Path(scenario).parent for scenario in scenarios if not catalog.is_named(scenario)])
    return [name if catalog.is_named(name) else Path(name).relative_to(root).as_posix() for name in scenarios]
