"""Whose option a name means. Where two have one, `--controller.clip`, `--reward.clip` or `--tsc.clip` says so."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import replace
from typing import NamedTuple

from tsc.config.settings import TSC, Settings, spellings
from tsc.errors import InputError, suggestion
from tsc.mdp.task import PART_OPTIONS, TaskOptions
from tsc.options import Field, fields, flag, plain_value
from tsc.plugins.component import Component
from tsc.schedule import Schedule

SECTIONS_HINT = "Write all options at the top level. Only compare has sections: [entries.NAME], [vary] and [sweep]."
_ROLES = ("controller", "model", "observation", "reward")


class Claim(NamedTuple):
    """One option of a controller, model, observation or reward, in plain values that any process can hold."""

    field: Field
    role: str
    label: str  # its component's
    value: object

    @property
    def owners(self) -> list[str]:
        """The prefixes that say that it is meant."""
        return owners_of(self)


def owners_of(component: Component | Claim) -> list[str]:
    """List the prefixes that say that an option of `component` is meant."""
    return [f"{component.role}.", f"{component.label}."]


def _distinct(components: Iterable[Component]) -> list[Component]:
    """Keep the first of the components that share one class of options."""
    firsts: dict[str, Component] = {}
    for component in components:
        firsts.setdefault(component.options_id, component)
    return list(firsts.values())


def shortest_names(components: Iterable[Component], general: Collection[str]) -> dict[str, tuple[Component, str]]:
    """Give each option of the `components` the shortest name that says whose it is.

    Args:
        components: With their settings.
        general: The names of tsc's options beside them.

    Returns:
        The component and the bare name, by the shortest name.
    """
    options = [(component, name) for component in _distinct(components) for name, _ in component.settings]
    found = {}
    for component, name in options:
        roles = [other.role for other, other_name in options if other_name == name]
        if len(roles) == 1 and name not in general:
            found[name] = (component, name)
        else:
            prefix = component.role if roles.count(component.role) == 1 else component.label
            found[f"{prefix}.{name}"] = (component, name)
    return found


def claims_of(components: Iterable[Component], general: Collection[str]) -> dict[str, Claim]:
    """Describe the options of the `components` that have flags, by their shortest names. It imports their classes."""
    claims = {}
    for key, (component, name) in shortest_names(components, general).items():
        field = fields(component.options_class)[name]
        kind = field.kind if field.kind in (bool, int, float, Schedule) else str  # a user's type stays in their process
        if field.is_flag:
            portable = replace(field, kind=kind, default=plain_value(field.default))
            claims[key] = Claim(portable, component.role, component.label, dict(component.settings)[name])
    return claims


def meaning_of(key: str, claims: Mapping[str, Claim], general: Collection[str] = ()) -> str | None:
    """Find the shortest name of the claim that `key` means, or None. A key that has two meanings is refused."""
    meant = {name: claim for name, claim in claims.items() if key in spellings(claim.field, claim.owners)}
    choices = [f"{flag(name)} for the {claim.role}'s" for name, claim in meant.items()]
    if "." not in key:
        shared_with_tsc = {claim.field.name for claim in meant.values() if claim.field.name in general}
        choices += [f"{flag(TSC + name)} for tsc's" for name in shared_with_tsc]
    if len(choices) > 1:
        raise InputError(f"{flag(key)} has more than one meaning here. Write {', or '.join(choices)}.")
    return next(iter(meant), None)


def refuse_ambiguous(settings: Settings, claims: Mapping[str, Claim], general: Collection[str]) -> None:
    """Refuse any name that the user gave and that two owners have."""
    for key, setting in settings.items():
        if not setting.origin.is_stored:
            with setting.origin.blamed():
                meaning_of(key, claims, general)


def refuse_unknown(
    settings: Settings, general: Mapping[str, Field], subject: str, claims: Sequence[Mapping[str, Claim]] = ()
) -> None:
    """Refuse any name that the user gave and that nobody has.

    Args:
        settings: What was given.
        general: The options of tsc that apply.
        subject: What the message says that it is no option of.
        claims: The options of each policy that applies.
    """
    known = {key for field in general.values() for key in spellings(field)}
    known |= {key for policy in claims for claim in policy.values() for key in spellings(claim.field, claim.owners)}
    for key, setting in settings.items():
        if key not in known and not setting.origin.is_stored:
            names = [name for policy in claims for name in policy]
            if key.partition(".")[0] not in _ROLES or "." not in key:  # or one of tsc's would be suggested for it
                names += general
            with setting.origin.blamed():
                raise InputError(f"{flag(key)} is not an option of {subject}.{_hint(key, names, setting.origin.place)}")


def _hint(key: str, names: Collection[str], place: str) -> str:
    """Say what might have been meant by an unknown name."""
    choices = [choice for choice, options_class in PART_OPTIONS.items() if key in fields(options_class)]
    if choices and "reward" in names and fields(PART_OPTIONS[choices[0]])[key].is_flag:
        return f" It needs {' or '.join(choices)}."
    if (choices or key in fields(TaskOptions)) and "trace" in names and "reward" not in names:
        return " A rule has a task only with --trace or --save-replay, and a run has another only with --record-for."
    if key == "entries" and "controllers" in names:
        return " Give each entry a section of its own, headed [entries.NAME]."
    if key in ("seeds", "test_seeds") and "episodes" in names:  # the nearest spelling, --seed, is something else
        return " --episodes sets the number of seeds."
    if "." in key and place and key.partition(".")[0] not in _ROLES:
        return ' Put a name with a dot in quotes: [entries."v1.2"].' if "[entries." in place else f" {SECTIONS_HINT}"
    return suggestion(flag(key), map(flag, names)) or " See --help for those that it has."
