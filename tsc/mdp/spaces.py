"""What an algorithm is told of its task."""

from collections.abc import Callable
from typing import Any, NamedTuple

import numpy as np

from tsc.errors import InputError
from tsc.mdp.entities import EntityColumns, Widths
from tsc.sim.layout import Layout


class Spaces(NamedTuple):
    """All that an algorithm knows of its task.

    Attributes:
        inputs: The width of a signal's observation, with its neighbours and older frames.
        phases: P, the most phases that any signal has.
        layout: The graph of signals and the structure of their junctions.
        frames: The number of decisions whose observations are stacked, the newest first.
        grid: Approaches and cells, if each frame starts with a grid of two channels.
        phase_at: The column at which the current phase, one-hot, starts.
        prior: If the observation starts with a block for each phase, its features' weights before any learning.
        features: The names of the first columns, which describe the signal itself. Neighbours and older frames
            repeat them.
        make_module: With `--model file.py:Net`, builds that module from its numbers of inputs and outputs.
        entity_columns: The columns that make up each row of `Entities`.
    """

    inputs: int
    phases: int
    layout: Layout
    frames: int = 1
    grid: tuple[int, int] | None = None
    phase_at: int | None = None
    prior: tuple[float, ...] | None = None
    features: tuple[str, ...] = ()
    make_module: Callable[[int, int], Any] | None = None
    entity_columns: EntityColumns | None = None

    @property
    def widths(self) -> Widths:
        """The numbers of features in the rows of `Entities`. Layers that are sized by these alone fit any network."""
        assert self.entity_columns is not None
        return Widths(*(columns.shape[-1] for columns in self.entity_columns))

    def columns(self, name: str) -> slice:
        """Find a block of the observation among the inputs.

        Args:
            name: The block's name in `tsc.Features`.

        Returns:
            Its columns for the signal itself, in the newest frame.

        Raises:
            InputError: If not exactly one observation has a block of that name.
        """
        found = [at for at, feature in enumerate(self.features) if feature.split("/")[1] == name]
        if not found or len({self.features[at].split("/")[0] for at in found}) > 1:
            raise InputError(
                f"This algorithm needs exactly one observation with a block named '{name}'. Leave out --observation."
            )
        return slice(found[0], found[-1] + 1)

    def row_columns(self, name: str) -> slice:
        """Find a block of the observation among the features of its rows in `Entities`.

        Args:
            name: The block's name in `tsc.Features`.

        Returns:
            Its features in the newest frame, as in `observation.movements[..., self.spaces.row_columns("queue")]`.

        Raises:
            InputError: If not exactly one observation has a block of that name.
        """
        assert self.entity_columns is not None
        block = self.columns(name)
        rows = [np.atleast_2d(columns)[0] for columns in self.entity_columns]
        row = next(row for row in rows if block.start in row)
        found = np.flatnonzero((block.start <= row) & (row < block.stop)).tolist()
        return slice(found[0], found[-1] + 1)
