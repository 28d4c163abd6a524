"""Prepare a trained scorer for a network that it has not seen."""

from tsc.arrays import Arrays
from tsc.nn.scorer import Scorer
from tsc.nn.trainable import mean_square_gradients

_FAINT = 0.03  # the root mean square of an input that keeps half of what was learned; common ones have about 0.2


def without_faint_inputs(model: Scorer, weights: Arrays, state: Arrays) -> Arrays:
    """Take out of a shared model's `weights` what it has learned about inputs that were nearly always 0.

    Adam gives a faint input large weights, which do harm where that input is strong. The optimiser's `state` tells
    how strong each was: a weight's gradient is its input times the gradient of the layer's bias.
    """
    squares = mean_square_gradients(model.name, weights, state)
    made = dict(weights)
    for layer in (f"{model.name}.phase0", f"{model.name}.context0"):
        bias_power = squares[f"{layer}.bias"].sum()
        if not bias_power:
            return weights  # it has made no update
        power = squares[f"{layer}.weight"].sum(-1, keepdims=True) / bias_power
        kept = power / (power + _FAINT**2)
        made[f"{layer}.weight"] = kept * weights[f"{layer}.weight"]
        if model.per_phase and layer.endswith("phase0"):
            direct = f"{model.name}.direct.weight"
            made[direct] = kept * weights[direct] + (1 - kept) * model.untrained_scores
    return made
