"""The loops of `packed.py`.

Of N observations with R real phases, number n has the rows from `starts[n]` up to `starts[n + 1]`, and `phase_of` [R]
gives each row's phase. Indices are unsigned, since Numba's care for negative ones would prevent vector instructions.
A name that begins with `of_` is the gradient of what follows.
"""

import numpy as np

from tsc.arrays import Array
from tsc.kernels import vectorised

_HALF = np.float32(0.5)


@vectorised
def _copy(source: Array, source_at: int, target: Array, target_at: int, count: int) -> None:
    for step in range(count):
        target[np.uintp(target_at + step)] = source[np.uintp(source_at + step)]


@vectorised
def split(x: Array, phases: int, features: int, phase_at: int) -> tuple[Array, Array, Array, Array]:
    """Split observations `x` [N, inputs] into what the first layer reads.

    Returns:
        `starts`, `phase_of`, each real phase's inputs [R, features + 1], and the context [N, ...].
    """
    width, end, after = x.shape[1], phases * features, phase_at + phases
    starts = np.zeros(len(x) + 1, np.uintp)
    phase_of = np.empty(len(x) * phases, np.uintp)
    inputs = np.empty((len(x) * phases, features + 1), np.float32)
    context = np.empty((len(x), width - end - phases + features), np.float32)
    source, into_inputs, into_context = x.ravel(), inputs.ravel(), context.ravel()
    row = 0
    for number in range(len(x)):
        current = 0
        for phase in range(phases):
            if x[number, phase_at + phase] > x[number, phase_at + current]:
                current = phase
            if x[number, (phase + 1) * features - 1] > 0:
                _copy(source, number * width + phase * features, into_inputs, row * (features + 1), features)
                inputs[row, features] = x[number, phase_at + phase]
                phase_of[row] = phase
                row += 1
        starts[number + 1] = row
        at = number * context.shape[1]
        _copy(source, number * width + current * features, into_context, at, features)
        _copy(source, number * width + end, into_context, at + features, phase_at - end)
        _copy(source, number * width + after, into_context, at + features + phase_at - end, width - after)
    return starts, phase_of[:row], inputs[:row], context


@vectorised
def spread(common: Array, starts: Array) -> Array:
    """Repeat each observation's `common` values [N, width] for its phases, to [R, width]."""
    rows = np.empty((np.intp(starts[-1]), common.shape[1]), np.float32)
    for number in range(len(common)):
        for row in range(starts[number], starts[number + 1]):
            for unit in range(common.shape[1]):
                rows[row, unit] = common[number, unit]
    return rows


@vectorised
def activate(sums: Array, tanh: Array, starts: Array) -> tuple[Array, Array]:
    """Apply SiLU to `sums` [R, width], given the `tanh` of their halves. Returns that, and its mean [N, width]."""
    hidden = np.empty_like(sums)
    mean = np.zeros((len(starts) - 1, sums.shape[1]), np.float32)
    for number in range(len(mean)):
        share = np.float32(1) / np.float32(starts[number + 1] - starts[number])
        for row in range(starts[number], starts[number + 1]):
            for unit in range(sums.shape[1]):
                value = sums[row, unit] * (_HALF + _HALF * tanh[row, unit])
                hidden[row, unit] = value
                mean[number, unit] += share * value
    return hidden, mean


@vectorised
def activate_backward(
    sums: Array, tanh: Array, starts: Array, of_hidden: Array, of_mean: Array
) -> tuple[Array, Array, Array]:
    """Take gradients back through `activate`. Returns that of `sums`, and its totals by observation and over all."""
    of_sums, of_common = np.empty_like(sums), np.zeros_like(of_mean)
    of_bias = np.zeros(sums.shape[1], np.float32)
    for number in range(len(of_mean)):
        share = np.float32(1) / np.float32(starts[number + 1] - starts[number])
        for row in range(starts[number], starts[number + 1]):
            for unit in range(sums.shape[1]):
                sigmoid = _HALF + _HALF * tanh[row, unit]
                derivative = sigmoid + sums[row, unit] * sigmoid * (np.float32(1) - sigmoid)
                slope = derivative * (of_hidden[row, unit] + share * of_mean[number, unit])
                of_sums[row, unit] = slope
                of_common[number, unit] += slope
        for unit in range(sums.shape[1]):
            of_bias[unit] += of_common[number, unit]
    return of_sums, of_common, of_bias


@vectorised
def _dot(matrix: Array, row: int | np.uintp, weight: Array) -> float:
    total = np.float32(0)
    for column in range(len(weight)):
        total += matrix[row, column] * weight[column]
    return total  # type: ignore[return-value]


@vectorised
def heads(
    read: tuple[Array, ...], starts: Array, phase_of: Array, weights: tuple[Array, ...], bias: float, phases: int
) -> Array:
    """Add up the three heads, each of which has `read` one matrix, to the values [N, P].

    The first two read a row for each phase, and the last reads one for each observation.
    """
    (hidden, inputs, mean), (head, direct, signal_head) = read, weights
    values = np.zeros((len(mean), phases), np.float32)
    for number in range(len(mean)):
        common = bias + _dot(mean, np.uintp(number), signal_head)
        for row in range(starts[number], starts[number + 1]):
            values[number, phase_of[row]] = common + _dot(hidden, row, head) + _dot(inputs, row, direct)
    return values


@vectorised
def heads_backward(
    read: tuple[Array, ...],
    starts: Array,
    phase_of: Array,
    weights: tuple[Array, ...],
    phases: Array,
    slopes: Array,
    of_weights: tuple[Array, ...],
) -> tuple[Array, Array, float]:
    """Take the `slopes` [N] of the values of these `phases` [N] back through `heads`, and add to `of_weights`.

    Returns:
        The gradients of the last hidden layer, of its mean, and of the bias.
    """
    (hidden, inputs, mean), (head, _, signal_head) = read, weights
    of_head, of_direct, of_signal_head = of_weights
    of_hidden, of_mean, of_bias = np.zeros_like(hidden), np.zeros_like(mean), 0.0
    for number in range(len(mean)):
        slope = slopes[number]
        for row in range(starts[number], starts[number + 1]):
            if phase_of[row] == phases[number]:
                of_bias += slope
                for unit in range(len(head)):
                    of_hidden[row, unit] = slope * head[unit]
                    of_head[unit] += slope * hidden[row, unit]
                for unit in range(len(head)):
                    of_mean[number, unit] = slope * signal_head[unit]
                    of_signal_head[unit] += slope * mean[number, unit]
                for column in range(len(of_direct)):
                    of_direct[column] += slope * inputs[row, column]
    return of_hidden, of_mean, of_bias
