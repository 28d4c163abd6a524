"""Keep a policy's random numbers apart from those that a recording draws."""

import random
import sys

import numpy as np

from tsc.policies.base import Choice, Policy, Wrapper
from tsc.sensing.traffic import Traffic


class Undisturbed(Wrapper):
    """Has a policy find the global generators as it left them, whatever a user's observation or reward has drawn."""

    def __init__(self, inner: Policy) -> None:
        super().__init__(inner)
        self._note_generators()

    def decide(self, traffic: Traffic) -> Choice:
        random.setstate(self._of_python)
        np.random.set_state(self._of_numpy)
        if self._of_torch is not None:
            sys.modules["torch"].set_rng_state(self._of_torch)
        choice = self.inner.decide(traffic)
        self._note_generators()
        return choice

    def _note_generators(self) -> None:
        """Keep the states of the generators of Python, NumPy and, if it is imported, torch."""
        self._of_python, self._of_numpy = random.getstate(), np.random.get_state()
        self._of_torch = sys.modules["torch"].get_rng_state() if "torch" in sys.modules else None
