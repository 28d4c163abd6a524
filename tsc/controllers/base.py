"""The interface of a controller."""

from typing import Any, ClassVar

import numpy as np

from tsc.arrays import Array
from tsc.errors import InputError
from tsc.options import NoOptions
from tsc.sensing.traffic import Traffic
from tsc.sim.layout import Layout


class Controller:
    """Sees sensor arrays and asks for phases. A new one is made for each episode.

    A nested frozen dataclass named `Options` gives it flags; its values arrive as `self.options`.
    """

    Options: ClassVar[Any] = NoOptions

    def __init__(self, layout: Layout, options: Any, rng: np.random.Generator) -> None:
        self.layout, self.options, self.rng = layout, options, rng
        self.reset()

    def reset(self) -> None:
        """Set up any state for the episode."""

    def decide(self, traffic: Traffic) -> Array | tuple[Array, Array]:
        """A phase for every signal, or phases and their durations in seconds. Only `traffic.due` signals obey."""
        raise InputError(f"{type(self).__name__} has no method decide(self, traffic). Add one, or check its spelling.")

    def programs(self) -> str | None:
        """To have SUMO run the signals itself: the text of an additional file with programs, or "" for its own."""
        return None
