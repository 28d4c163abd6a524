"""Write resolved options down for a run.json, so that parsing them again gives the same."""

from typing import Any

from tsc.config.names import shortest_names
from tsc.config.settings import TSC
from tsc.options import plain
from tsc.policies.config import PolicyConfig


def stored_options(policy: PolicyConfig, *others: Any) -> dict[str, Any]:
    """Collect for run.json a policy's controller and options, and those of `others`, in one flat dictionary.

    `others` are instances of tsc's option classes. A name that two owners have is stored with its owner's prefix.
    """
    first: dict[str, Any] = {"controller": policy.plan.path if policy.plan else policy.controller.name}
    if policy.learns:
        first["share"] = policy.shared
    if policy.guard is not None:
        first["guard"] = policy.guard
    if policy.task:
        first |= plain(policy.task.options)
    last = plain(*others)
    names = shortest_names(policy.components, {"guard", *first, *last})
    claimed = {name for _, name in names.values()}

    def marked(values: dict[str, Any]) -> dict[str, Any]:
        return {TSC + name if name in claimed else name: value for name, value in values.items()}

    of_components = {key: dict(component.settings)[name] for key, (component, name) in names.items()}
    return marked(first) | of_components | marked(last)
