"""What the columns of an observation mean."""

import itertools
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

from tsc.errors import InputError, unknown
from tsc.sim.layout import Layout

Axis = str | int | Sequence[str]  # "phase", "approach", "link" or "movement"; a length; or a name for each place


@dataclass(frozen=True)
class Features:
    """A decorator for an observation. Its columns are the `blocks` in order, each flattened from its axes."""

    blocks: Mapping[str, Sequence[Axis]]
    version: int | str = 1  # or the name of the option that holds it
    prior: tuple[float, ...] | None = None  # for the scorer, if the first block is [phase, F]: F first weights

    def __post_init__(self) -> None:
        if not isinstance(self.blocks, Mapping) or not all(isinstance(a, list | tuple) for a in self.blocks.values()):
            raise InputError('tsc.Features needs a list of axes for each block, as in {"queue": ["approach"]}.')

    def __call__(self, observation: Any) -> Any:
        observation._tsc_features = self
        return observation

    def grid(self, layout: Layout) -> tuple[int, int] | None:
        """Approaches and cells, if the first block is a grid that the convolutions can read."""
        match next(iter(self.blocks.items()), None):
            case ("grid", ["approach", int(cells), 2 | [_, _]]) if cells % 8 == 0:
                return layout.approaches, cells
        return None

    def names(self, layout: Layout) -> list[str]:
        sizes = {"phase": layout.phases, "approach": layout.approaches, "link": layout.links}
        sizes["movement"] = layout.movements.count

        def labels(axis: Axis) -> Sequence[object]:
            if not isinstance(axis, str):
                return range(axis) if isinstance(axis, int) else axis
            if axis not in sizes:
                raise unknown("axis in tsc.Features:", axis, sizes, ", a length, or a list of names")
            return [f"{axis} {at}" for at in range(sizes[axis])]

        first = next(iter(self.blocks.values()), ())
        if self.prior and [*first[:1], *(len(labels(axis)) for axis in first[1:])] != ["phase", len(self.prior)]:
            raise InputError(f"This prior of tsc.Features needs a first block with the axes phase, {len(self.prior)}.")
        blocks = (itertools.product([block], *map(labels, axes)) for block, axes in self.blocks.items())
        return ["/".join(map(str, place)) for block in blocks for place in block]
