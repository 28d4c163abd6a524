"""What the columns of an observation mean."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from tsc.errors import InputError, unknown
from tsc.mdp.entities import KINDS, Place
from tsc.sim.layout import Layout

Axis = str | int | Sequence[str]  # "phase", "approach", "link" or "movement"; a length; or a name for each place


@dataclass(frozen=True)
class Features:
    """A decorator for an observation, which names its columns.

    Example:
        `@tsc.Features({"count": ["approach", ("all", "standing")]})` names `count/approach 0/all` and so on.

    Attributes:
        blocks: The groups of columns in their order, each flattened from its axes. An axis is `"phase"`, `"approach"`,
            `"link"`, `"movement"`, a length, or a list of names. `--model conv` can read a first block named `grid`
            whose axes are `"approach"`, a multiple of 8 cells, and two channels.
        version: Raise it when a column changes its meaning, so that weights and replays of another version are
            refused. It may also be the name of an option that holds the version.
        prior: For `--model scorer`, which reads a first block with the axes `"phase"` and F features: their F weights
            before any learning. The last feature must be above 0, except for a phase that is padding.
    """

    blocks: Mapping[str, Sequence[Axis]]
    version: int | str = 1
    prior: tuple[float, ...] | None = None

    def __post_init__(self) -> None:
        if not isinstance(self.blocks, Mapping) or not all(isinstance(a, list | tuple) for a in self.blocks.values()):
            raise InputError('tsc.Features needs a list of axes for each block, as in {"queue": ["approach"]}.')

    def __call__(self, observation: Any) -> Any:
        """Mark an observation, a function or a class, as having these columns, and return it."""
        observation._tsc_features = self
        return observation

    def grid(self, layout: Layout) -> tuple[int, int] | None:
        """Find the shape of the grid that the observation starts with.

        Args:
            layout: The signals that are observed.

        Returns:
            Approaches and cells, or None if the first block is no grid that the convolutions can read.
        """
        match next(iter(self.blocks.items()), None):
            case ("grid", ["approach", int(cells), 2 | [_, _]]) if cells % 8 == 0:
                return layout.approaches, cells
        return None

    def names(self, layout: Layout) -> list[str]:
        """Name the columns.

        Args:
            layout: The signals that are observed, which set the lengths of the axes.

        Returns:
            For each column in order, its block and its place on each axis, joined by slashes.
        """
        if self.prior:
            axes = next(iter(self.blocks.values()), ())
            if len(axes) != 2 or axes[0] != "phase" or len(_labels(axes[1], layout)) != len(self.prior):
                raise InputError(
                    f"This prior of tsc.Features needs a first block with the axes phase, {len(self.prior)}."
                )
        names = []
        for block, axes in self.blocks.items():
            for place in itertools.product([block], *(_labels(axis, layout) for axis in axes)):
                names.append("/".join(map(str, place)))
        return names

    def places(self, layout: Layout) -> list[Place]:
        """Say for each column which entity it describes. A block needs exactly one axis of entities to have any."""
        places: list[Place] = []
        for axes in self.blocks.values():
            named = [(at, axis) for at, axis in enumerate(axes) if isinstance(axis, str)]
            has_rows = len(named) == 1 and named[0][1] in KINDS
            for index in np.ndindex(*(len(_labels(axis, layout)) for axis in axes)):
                places.append((named[0][1], index[named[0][0]]) if has_rows else None)
        return places


def _labels(axis: Axis, layout: Layout) -> Sequence[object]:
    """Name each place on an axis."""
    if isinstance(axis, int):
        return range(axis)
    if not isinstance(axis, str):
        return axis
    sizes = {
        "phase": layout.phases,
        "approach": layout.approaches,
        "link": layout.links,
        "movement": layout.movements.count,
    }
    if axis not in sizes:
        raise unknown("axis in tsc.Features:", axis, sizes, ", a length, or a list of names")
    return [f"{axis} {at}" for at in range(sizes[axis])]
