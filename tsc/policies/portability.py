"""Find out whether a policy's weights fit any network."""

from dataclasses import replace

from tsc.algorithms.base import Algorithm
from tsc.errors import InputError, RunError
from tsc.plugins import user_errors
from tsc.policies.config import PolicyConfig
from tsc.sim.layout import Sizes
from tsc.sim.site import Site

Shapes = dict[str, tuple[int, ...]]


def weight_shapes(algorithm: Algorithm) -> Shapes:
    """Give the shape of each tensor that an algorithm has for one signal, or for all if they share it."""
    return {name: value.shape[1:] for name, value in algorithm.initial_weights(0, range(1)).items()}


def first_misfit(one: Shapes, other: Shapes) -> tuple[str, str, str] | None:
    """Name the first tensor that differs between two models, and say what it is in each. None if they agree."""
    for name in one | other:
        if one.get(name) != other.get(name):
            first, second = (f"of shape {list(each[name])}" if name in each else "missing" for each in (one, other))
            return name, first, second
    return None


def tie_to_network(policy: PolicyConfig, site: Site) -> str | None:
    """Say why the policy's weights fit only this site, in a sentence and its fix. Returns None if they fit any.

    They fit any if they keep their shapes where there is one more signal, phase, movement, approach and link.
    """
    if not policy.shared and not policy.in_plain_torch:
        return f"{policy.label} has a model for each signal. Give --share."
    padding = Sizes(*(size + 1 for size in site.layout.sizes))
    larger = replace(site, signals=(*site.signals, site.signals[0]), padding=padding)
    here = weight_shapes(policy.algorithm(policy.task_at(site.layout)))
    try:
        with user_errors():
            misfit = first_misfit(here, weight_shapes(policy.algorithm(policy.task_at(larger.layout))))
    except (InputError, RunError) as error:
        return f"{policy.label} cannot be built for another network. {error}"
    if misfit is None:
        return None
    name, shape, other_shape = misfit
    return (
        f"The tensor '{name}' of {policy.label} is {shape} here, and {other_shape} on a larger network. {_fix(policy)}"
    )


def _fix(policy: PolicyConfig) -> str:
    """Say how to free the policy's weights from the network."""
    assert policy.task is not None
    if policy.task.options.neighbours:
        return "Leave out --neighbours."
    if not policy.in_plain_torch:
        return "Give --model scorer, with --observation forecast or outlook alone and no --frame-stack."
    if policy.controller.kind.__module__.startswith("tsc."):
        return "Of the published methods, mplight, colight and advanced-colight fit any network, with their defaults."
    if not policy.by_entity:
        return "Set by_entity = True in its class, and size its layers by self.spaces.widths."
    return "Size its layers by self.spaces.widths alone, and name the axes of each observation with tsc.Features."
