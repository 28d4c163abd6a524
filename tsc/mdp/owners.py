"""Two owners may have an option of one name. `--controller.clip` and `--reward.clip` then say whose is meant.

In resolved values the controller's option has the bare name, and the others have their qualified ones.
"""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

from tsc.errors import InputError
from tsc.options import build, fields, flag, renamed

CONTROLLER = "controller"


class Owner(NamedTuple):
    role: str  # controller, observation or reward
    name: str  # in lower case. It tells two rewards apart.
    options: type

    def keys(self, values: Mapping[str, Any]) -> tuple[str, ...]:
        """Where `values` have each of its options. Runs of format 1 have one value for all owners of a name."""
        return tuple(
            next((key for key in (f"{self.name}.{name}", f"{self.role}.{name}") if key in values), name)
            for name in fields(self.options)
        )

    def as_in(self, values: Mapping[str, Any]) -> type:
        return renamed(self.options, self.keys(values))

    def build(self, values: Mapping[str, Any]) -> Any:
        pairs = zip(fields(self.options), self.keys(values), strict=True)
        return build(self.options, {name: values[key] for name, key in pairs if key in values})


def meanings(name: str, owners: Sequence[Owner]) -> dict[str, Owner]:
    """The owners of an option, by the shortest name that says whose it is."""
    having = list({own.options: own for own in reversed(owners) if name in fields(own.options)}.values())[::-1]
    roles = [owner.role for owner in having]
    return {f"{own.role if roles.count(own.role) == 1 else own.name}.{name}": own for own in having}


def _meant(key: str, owners: Sequence[Owner]) -> dict[str, Owner]:
    prefix, _, name = key.rpartition(".")
    return {full: own for full, own in meanings(name, owners).items() if prefix in ("", own.role, own.name)}


def is_known(key: str, owners: Sequence[Owner]) -> bool:
    return bool(_meant(key, owners))


def resolve_name(key: str, owners: Sequence[Owner]) -> str:
    """From the name that a user gave to the one in resolved values."""
    meant, name = _meant(key, owners), key.rpartition(".")[2]
    if len(meant) > 1:
        choices = [f"{flag(full)} for the {own.role}'s" for full, own in meant.items()]
        raise InputError(f"{flag(key)} has more than one meaning here. Write {', or '.join(choices)}.")
    for full, owner in meant.items():
        return name if owner.role == CONTROLLER or len(meanings(name, owners)) == 1 else full
    return key


def resolve_names(given: Mapping[str, Any], owners: Sequence[Owner]) -> dict[str, Any]:
    return {resolve_name(key, owners): value for key, value in given.items()}


def spell_out(values: Mapping[str, Any], owners: Sequence[Owner]) -> dict[str, Any]:
    """The reverse of `resolve_names`."""
    return {f"{CONTROLLER}.{k}" if len(meanings(k, owners)) > 1 else k: value for k, value in values.items()}


def kept_apart(values: Mapping[str, Any], owners: Sequence[Owner], stored: bool = False) -> dict[str, Any]:
    """`values` with a key for each meaning of a name: its owner's default, or what a `stored` run used for all."""
    apart: dict[str, Any] = {}
    for owner in (owner for owner in owners if owner.role != CONTROLLER):
        for name, field in fields(owner.options).items():
            if len(found := meanings(name, owners)) > 1:
                keys = [key for key, own in found.items() if own is owner]
                apart |= dict.fromkeys(keys, values.get(name, field.default) if stored else field.default)
    return apart | dict(values)
