"""Find out whether a policy's weights fit any network."""

import io
import warnings
from contextlib import redirect_stdout
from dataclasses import replace

import numpy as np

from tsc.algorithms.base import Algorithm
from tsc.arrays import Arrays
from tsc.errors import InputError, RunError
from tsc.plugins.failures import user_failure
from tsc.policies.config import PolicyConfig
from tsc.sim.layout import Sizes
from tsc.sim.site import Site

Shapes = dict[str, tuple[int, ...]]


def weight_shapes(algorithm: Algorithm) -> Shapes:
    """Give the shape of each tensor that an algorithm has for one signal, or for all if they share it."""
    return _shapes(algorithm.initial_weights(0, range(1)))


def first_misfit(one: Shapes, other: Shapes) -> tuple[str, str, str] | None:
    """Name the first tensor that differs between two models, and say what it is in each. None if they agree."""
    for name in other | one:
        if one.get(name) != other.get(name):
            first, second = (f"of shape {list(each[name])}" if name in each else "missing" for each in (one, other))
            return name, first, second
    return None


def tie_to_network(policy: PolicyConfig, site: Site) -> str | None:
    """Say why the policy's weights fit only this site, in a sentence and its fix. Returns None if they fit any.

    They fit any if they start out the same where there is one more signal, phase, movement, approach and link.
    """
    if not policy.shared and not policy.in_plain_torch:
        return f"{policy.label} has a model for each signal. Give --share."
    further = replace(site.signals[0], id=max(site.layout.ids, key=len) + "_2")
    padding = Sizes(*(size + 1 for size in site.layout.sizes))
    return tie_between(
        policy, site, replace(site, signals=(*site.signals, further), padding=padding), "a larger network"
    )


def tie_between(policy: PolicyConfig, home: Site, other: Site, name: str) -> str | None:
    """Say why weights from `home` cannot act at the `other` site, which has that `name`. Returns None if they can."""
    here = _first_weights(policy, home)
    try:
        there = _first_weights(policy, other)
    except (Exception, SystemExit) as error:  # it may well be written for its own network alone
        cause = (
            error
            if isinstance(error, InputError | RunError)
            else f"Your code {user_failure(error) or f'raised {error!r}.'}"
        )
        return f"{policy.label} cannot be built for {name}. {cause}"
    if misfit := first_misfit(_shapes(here), _shapes(there)):
        tensor, shape, other_shape = misfit
        return f"The tensor '{tensor}' of {policy.label} is {shape} here, and {other_shape} on {name}. {_fix(policy)}"
    if differing := _differing(here, there):
        unseeded = _differing(here, _first_weights(policy, home))
        if tied := [tensor for tensor in differing if tensor not in unseeded]:
            return (
                f"The tensor '{tied[0]}' of {policy.label} is built with other values on {name}, and stored weights "
                "would overwrite them. Make it a buffer with persistent=False, or read it from the observation."
            )
    return None


def _first_weights(policy: PolicyConfig, site: Site) -> Arrays:
    """Build the policy's weights at a site. What the user's code prints of that trial would only mislead."""
    with redirect_stdout(io.StringIO()), warnings.catch_warnings(action="ignore"):
        return policy.algorithm(policy.task_at(site.layout)).initial_weights(0, range(1))


def _shapes(weights: Arrays) -> Shapes:
    return {name: value.shape[1:] for name, value in weights.items()}


def _differing(one: Arrays, other: Arrays) -> list[str]:
    return [name for name in one if not np.array_equal(one[name], other[name], equal_nan=True)]


def _fix(policy: PolicyConfig) -> str:
    """Say how to free the policy's weights from the network."""
    assert policy.task is not None
    if policy.task.options.neighbours:
        return "Leave out --neighbours."
    if not policy.in_plain_torch:
        return "Give --model scorer, with --observation forecast, outlook or prospect alone and no --frame-stack."
    if policy.controller.kind.__module__.startswith("tsc."):
        return "Of the published methods, mplight, colight and advanced-colight fit any network, with their defaults."
    if not policy.by_entity:
        return "Set by_entity = True in its class, and size its layers by self.spaces.widths."
    return "Size its layers by self.spaces.widths alone, and name the axes of each observation with tsc.Features."
