"""What an algorithm's methods must return, and the message for one that returns something else."""

import math
from typing import Any

import numpy as np

from tsc.arrays import Array
from tsc.errors import RunError


def describe(value: Any) -> str:
    """Describe a value for a message: its type and, for an array or tensor, its dtype and shape."""
    if hasattr(value, "shape") and hasattr(value, "dtype"):
        return f"{type(value).__name__} of {value.dtype} with shape {list(value.shape)}"
    return "None" if value is None else type(value).__name__


def wrong_return(algorithm: object, method: str, expected: str, got: str) -> RunError:
    """Word the error for a method that returned something other than what was `expected`."""
    return RunError(f"{type(algorithm).__name__}.{method} must return {expected}, but returned {got}.")


def acting_method(algorithm: object) -> str:
    """Name the method in which the algorithm's author chooses actions: `act`, or `choose` for a TorchAlgorithm."""
    return str(getattr(algorithm, "_acts_by", "act"))


def check_act(algorithm: Any, act: Any, deciding: Array, state: Array) -> None:
    """Raise a RunError unless `act` is a valid answer of the algorithm.

    Only the actions of the `deciding` [S] signals count. A masked phase passes, since the state machine refuses it.
    `state` is the one that the algorithm was given, for its shape.
    """

    def wrong(expected: str, got: str) -> RunError:
        return wrong_return(algorithm, acting_method(algorithm), expected, got)

    if not (hasattr(act, "action") and hasattr(act, "state") and hasattr(act, "log_probability")):
        raise wrong("tsc.Act(action)", describe(act))
    action = act.action
    if not isinstance(action, np.ndarray) or action.shape != deciding.shape or action.dtype.kind not in "biuf":
        raise wrong(f"as its action a NumPy array of shape [{len(deciding)}], a number per signal", describe(action))
    chosen = action[deciding].tolist()
    phases = range(algorithm.spaces.phases)
    if algorithm.picks_durations(algorithm.options):
        if any(map(math.isnan, chosen)):
            raise wrong("as each signal's action a number from -1 to 1", "nan")
    elif bad := [number for number in chosen if number not in phases]:
        raise wrong(f"as each signal's action a phase, a whole number from 0 to {phases[-1]}", str(bad[0]))
    if act.state is not None and np.shape(act.state) != state.shape:
        try:
            np.broadcast_to(act.state, state.shape)
        except ValueError:
            expected = f"a state of shape {list(state.shape)}, [signals, state_size], with all its parts in one row"
            raise wrong(expected, describe(act.state)) from None
