"""The interface of a controller."""

from typing import Any, ClassVar

import numpy as np

from tsc.arrays import Array
from tsc.errors import InputError
from tsc.options import NoOptions
from tsc.sensing.traffic import Traffic
from tsc.sim.layout import Layout


class Controller:
    """The base class of a rule: it sees what the sensors saw, and asks for phases.

    A subclass defines `decide`, or `programs` to have SUMO run the signals. Each episode gets a new instance, so set
    up any state in `reset`. A nested frozen dataclass named `Options` gives it flags.

    Attributes:
        layout: What does not change about the signals.
        options: An instance of its `Options`, with the values of this run.
        rng: Its random generator, seeded for the episode.
    """

    Options: ClassVar[Any] = NoOptions

    def __init__(self, layout: Layout, options: Any, rng: np.random.Generator) -> None:
        """Keep the arguments as the attributes of the same names, and call `reset`."""
        self.layout, self.options, self.rng = layout, options, rng
        self.reset()

    def reset(self) -> None:
        """Set up any state for the episode. It is called once, before the first `decide`."""

    def decide(self, traffic: Traffic) -> Array | tuple[Array, Array]:
        """Choose each signal's green.

        A state machine adds yellow and keeps the minimum green, so no answer can make the lamps unsafe. If this method
        calls `traffic.best(scores)`, then `--guard` works with the rule.

        Args:
            traffic: The signals' state and their sensors. It is valid until this method returns.

        Returns:
            A phase [S] for every signal, or a pair: those phases, and their lengths [S] in seconds. Only signals that
            are `traffic.due` obey.
        """
        raise InputError(f"{type(self).__name__} has no method decide(self, traffic). Add one, or check its spelling.")

    def programs(self) -> str | None:
        """Write programs by which SUMO runs the signals itself, in place of `decide`.

        No state machine stands behind such a program.

        Returns:
            The text of a SUMO additional file, "" for the scenario's programs, or None to use `decide`.
        """
        return None
