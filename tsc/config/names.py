"""Two owners may have an option of one name. `--controller.clip` and `--reward.clip` then say whose is meant."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from typing import Any, TypeVar

from tsc.errors import InputError
from tsc.options import Field, build, fields, flag, plain, refuse_unknown
from tsc.plugins.component import Component

C = TypeVar("C", bound=Component)


def option_names(components: Sequence[Component]) -> dict[str, tuple[Component, Field]]:
    """Each of their options, under the shortest name that says whose it is. A late one yields the bare name."""
    owners: dict[type, Component] = {}
    for component in components:
        owners.setdefault(component.owner, component)
    found = {}
    for owner, component in owners.items():
        for name, field in fields(owner).items():
            roles = [
                other.role
                for theirs, other in owners.items()
                if name in fields(theirs) and (field.late or not fields(theirs)[name].late)
            ]
            prefix = component.role if roles.count(component.role) == 1 else component.label
            found[f"{prefix}.{name}" if len(roles) > 1 else name] = (component, field)
    return found


def shortest_name(given: str, names: Mapping[str, tuple[Component, Field]]) -> str:
    if given in names:
        return given
    prefix, _, name = given.rpartition(".")
    meant = {key: own for key, (own, f) in names.items() if f.name == name and prefix in ("", own.role, own.label)}
    if len(meant) > 1:
        choices = [f"{flag(key)} for the {own.role}'s" for key, own in meant.items()]
        raise InputError(f"{flag(given)} has more than one meaning here. Write {', or '.join(choices)}.")
    return next(iter(meant), given)


def shortened(given: Mapping[str, Any], components: Sequence[Component]) -> dict[str, Any]:
    names = option_names(components)
    return {shortest_name(key, names): value for key, value in given.items()}


def checked_names(
    given: Mapping[str, Any], owners: Iterable[type], components: Sequence[Component], subject: str
) -> dict[str, Any]:
    """`given` under the shortest names. A name that is unknown or ambiguous is refused."""
    given = shortened(given, components)
    refuse_unknown(given.keys() - option_names(components).keys(), owners, subject)
    return given


def with_settings(component: C, components: Sequence[Component], values: Mapping[str, Any]) -> C:
    """One of `components`, with its checked options. Runs of format 1 have one value for all owners of a name."""
    own = {key: field for key, (other, field) in option_names(components).items() if other.owner is component.owner}
    chosen = {
        field.name: values.get(key, field.default if field.late else values.get(field.name, field.default))
        for key, field in own.items()
    }
    return replace(component, settings=tuple(plain(build(component.owner, chosen)).items()))
