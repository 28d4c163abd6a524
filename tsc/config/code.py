"""Point options at one version of the user's code."""

from collections.abc import Callable, Mapping
from functools import partial
from typing import Any

from tsc import plugins
from tsc.options import at_home
from tsc.plugins.snapshot import Snapshot
from tsc.policies.config import PolicyConfig

MODEL = ("controller.model", "model")  # two names of one option
_SINGLE = ("controller", *MODEL)
ROLES = (*_SINGLE, "observation", "reward")  # the options that may name a user's file


def specs_in(values: Mapping[str, Any], role: str) -> list[str]:
    value = values.get(role) or ()
    specs = [str(item) for item in (value if isinstance(value, list | tuple) else [value])]
    return specs if role in _SINGLE else [at_home(part.strip()) for spec in specs for part in spec.split(",")]


def map_specs(values: Mapping[str, Any], change: Callable[[str], str]) -> dict[str, Any]:
    """`values`, with `change` applied to each name that points to a user's file."""
    changed = dict(values)
    for role in ROLES:
        if any(map(plugins.in_file, specs := specs_in(values, role))):
            specs = [change(spec) if plugins.in_file(spec) else spec for spec in specs]
            changed[role] = specs[0] if role in _SINGLE else specs
    return changed


def pinned_to(snapshot: Snapshot | None, values: Mapping[str, Any]) -> dict[str, Any]:
    return (
        map_specs(values, lambda spec: plugins.pinned(snapshot, plugins.absolute(spec))) if snapshot else dict(values)
    )


def pin(policy: PolicyConfig) -> PolicyConfig:
    """With a new snapshot of the files that it names, unless it has one."""
    if policy.code or not plugins.files_named(policy.names):
        return policy
    values = [value for component in policy.components for _, value in component.settings]
    items = [item for value in values for item in (value if isinstance(value, list) else [value])]
    snapshot = plugins.take_snapshot(policy.names, [item for item in items if item and isinstance(item, str)])
    return policy.renamed(partial(plugins.pinned, snapshot))
