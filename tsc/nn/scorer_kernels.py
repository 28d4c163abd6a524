"""The steps of `Scorer.batched` for one observation per signal, compiled.

Padding costs nothing and scores 0, and so does a signal whose row was left at 0.
"""

import math

import numpy as np

from tsc.arrays import Array
from tsc.kernels import vectorised_in_order


@vectorised_in_order
def split(x: Array, phases: int, features: int, phase_at: int) -> tuple[Array, Array, Array]:
    """Split observations `x` [S, 1, inputs] into what the layers read.

    Returns:
        Each phase's inputs [S, P, features + 1], the context [S, 1, ...], and each phase's share [S, P] in a mean.
    """
    end = phases * features
    inputs = np.empty((len(x), phases, features + 1), np.float32)
    share = np.empty((len(x), phases), np.float32)
    context = np.empty((len(x), 1, x.shape[2] - end - phases + features), np.float32)
    for signal in range(len(x)):
        row = x[signal, 0]
        current = 0
        real = 0  # phases that are not padding
        for phase in range(phases):
            for feature in range(features):
                inputs[signal, phase, feature] = row[phase * features + feature]
            inputs[signal, phase, features] = row[phase_at + phase]
            if row[phase_at + phase] > row[phase_at + current]:
                current = phase
            if inputs[signal, phase, features - 1] > 0:
                real += 1
        for phase in range(phases):
            share[signal, phase] = 1 / real if inputs[signal, phase, features - 1] > 0 else 0
        for at in range(context.shape[2]):
            column = current * features + at if at < features else end + at - features
            context[signal, 0, at] = row[column + phases if column >= phase_at else column]
    return inputs, context, share


@vectorised_in_order
def _weighted_sum(y: Array, x: Array, used: Array, weight: Array, bias: Array) -> None:
    """Write into `y` the `bias` plus each `used` input of `x` times its row of `weight`, added in that order.

    Four inputs go into one pass over `y`, since loading and storing it takes longer than the arithmetic.
    """
    for output in range(len(y)):
        y[output] = bias[output]
    in_fours = len(used) // 4 * 4
    for at in range(0, in_fours, 4):
        first, second, third, fourth = used[at], used[at + 1], used[at + 2], used[at + 3]
        a, b, c, d = x[first], x[second], x[third], x[fourth]
        for output in range(len(y)):
            half = y[output] + a * weight[first, output] + b * weight[second, output]
            y[output] = half + c * weight[third, output] + d * weight[fourth, output]
    for at in range(in_fours, len(used)):
        last, a = used[at], x[used[at]]
        for output in range(len(y)):
            y[output] += a * weight[last, output]


@vectorised_in_order
def _any_real(share: Array) -> Array:
    """Give each signal the share [S, 1] of all its phases together, which is 0 if it was not observed."""
    total = np.zeros((len(share), 1), np.float32)
    for signal in range(len(share)):
        for phase in range(share.shape[1]):
            total[signal, 0] += share[signal, phase]
    return total


@vectorised_in_order
def _affine(x: Array, share: Array, weight: Array, bias: Array) -> Array:
    """Apply a linear layer to `x` [S, rows, in], as `ops.affine` does, but leave at 0 the rows that have no `share`."""
    if weight.shape[1] != x.shape[2] or bias.shape[2] != weight.shape[2] or len(bias) != len(weight):
        raise ValueError("The weights do not fit the scorer's inputs.")
    if len(weight) != 1 and len(weight) != len(x):
        raise ValueError("The scorer needs weights for each signal, or one set for all.")
    y = np.zeros((len(x), x.shape[1], weight.shape[2]), np.float32)
    used = np.empty(x.shape[2], np.intp)  # the inputs of a row that are not 0
    for signal in range(len(x)):
        copy = signal if len(weight) > 1 else 0
        for row in range(x.shape[1]):
            if not share[signal, row]:
                continue
            count = 0
            for at in range(x.shape[2]):
                used[count] = at
                count += x[signal, row, at] != 0
            _weighted_sum(y[signal, row], x[signal, row], used[:count], weight[copy], bias[copy, 0])
    return y


@vectorised_in_order
def mix(
    inputs: Array, context: Array, share: Array, weight: Array, bias: Array, context_weight: Array, context_bias: Array
) -> tuple[Array, Array]:
    """Apply one hidden layer to each phase's `inputs` and the `context`. Returns its values, and their mean."""
    hidden = _affine(inputs, share, weight, bias)
    common = _affine(context, _any_real(share), context_weight, context_bias)
    if common.shape[2] != hidden.shape[2]:
        raise ValueError("The weights do not fit each other.")
    mean = np.zeros((len(hidden), 1, hidden.shape[2]), np.float32)
    for signal in range(len(hidden)):
        for phase in range(hidden.shape[1]):
            if not share[signal, phase]:
                continue
            for unit in range(hidden.shape[2]):
                value = hidden[signal, phase, unit] + common[signal, 0, unit]
                hidden[signal, phase, unit] = value / (np.float32(1) + math.exp(-value))
                mean[signal, 0, unit] += hidden[signal, phase, unit] * share[signal, phase]
    return hidden, mean


@vectorised_in_order
def signal_head(outputs: Array, mean: Array, share: Array, weight: Array, bias: Array) -> None:
    """Write the outputs that belong to the whole signal into the first columns of `outputs`."""
    values = _affine(mean, _any_real(share), weight, bias)
    for signal in range(len(values)):
        for output in range(min(values.shape[2], outputs.shape[2])):
            outputs[signal, 0, output] = values[signal, 0, output]


@vectorised_in_order
def phase_heads(
    outputs: Array,
    hidden: Array,
    inputs: Array,
    share: Array,
    weight: Array,
    bias: Array,
    direct_weight: Array,
    direct_bias: Array,
) -> None:
    """Write each phase's score, a learned part plus a direct one, into the last columns of `outputs`."""
    learned, direct = _affine(hidden, share, weight, bias), _affine(inputs, share, direct_weight, direct_bias)
    first = outputs.shape[2] - hidden.shape[1]
    for signal in range(len(hidden)):
        for phase in range(hidden.shape[1]):
            outputs[signal, 0, first + phase] = learned[signal, phase, 0] + direct[signal, phase, 0]
