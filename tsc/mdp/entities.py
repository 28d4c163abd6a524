"""An observation by entity: rows for movements, phases and approaches, beside the structure of their junction."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.errors import RunError
from tsc.sim.layout import Layout

Tensor = Any  # torch's. Rules never import it, though they may import this file.
Place = tuple[str, int] | None  # the kind of entity that a column describes and its row, or None for the whole signal
KINDS = ("movement", "phase", "approach")
GRAPH = ("adjacent", "position", "next_signal")  # the parts of the structure that relate a signal to others
STRUCTURE = ("movement_mask", "phase_mask", "approach_mask", "signal_mask", "service", "approach_service", *GRAPH)


class Widths(NamedTuple):
    """How many features each row of `Entities` has.

    Attributes:
        movement: Those of a movement.
        phase: Those of a phase.
        approach: Those of an approach.
        signal: Those of the signal as a whole.
    """

    movement: int
    phase: int
    approach: int
    signal: int


class EntityColumns(NamedTuple):
    """For each entity, the columns [rows, features] of a flat observation that describe it."""

    movement: Array
    phase: Array
    approach: Array
    signal: Array  # [features]

    @staticmethod
    def of(places: Sequence[Place], layout: Layout, last: range) -> "EntityColumns":
        """Sort columns by their `places`. They keep their order in a row, but the columns `last` end it."""
        counts = (layout.movements.count, layout.phases, layout.approaches)
        rows: dict[Place, list[int]] = {None: []}
        for kind, count in zip(KINDS, counts, strict=True):
            rows |= {(kind, row): [] for row in range(count)}
        for column in sorted(range(len(places)), key=lambda column: column in last):
            rows[places[column]].append(column)
        tables = [[rows[kind, row] for row in range(count)] for kind, count in zip(KINDS, counts, strict=True)]
        return EntityColumns(*(np.array(table, np.intp) for table in (*tables, rows[None])))


def structure(layout: Layout, graph: bool) -> Arrays:
    """Describe each signal's junction, and with `graph` its place among the others. Arrays have a row per signal."""
    movements = layout.movements
    approaches = np.array([len(signal.approaches) for signal in layout.signals])
    on_approach = layout.link_approach[..., None] == np.arange(layout.approaches)  # [S, K, A]
    parts = {
        "movement_mask": movements.valid,
        "phase_mask": layout.valid,
        "approach_mask": np.arange(layout.approaches) < approaches[:, None],
        "signal_mask": np.ones(layout.count, bool),
        "service": movements.service.astype(np.float16),
        "approach_service": (layout.service[..., None] * on_approach[:, None]).max(2).astype(np.float16),
    }
    if not graph:
        return parts
    signal_of_road = np.full(len(movements.road_lanes), -1)
    signal_of_road[movements.flat_road] = layout.rows.repeat(layout.links)
    signal_of_road[0] = -1  # it stands for no road
    return parts | {
        "adjacent": layout.adjacent,
        "position": (layout.position - layout.position.mean(0)).astype(np.float32),
        "next_signal": signal_of_road[movements.next_road],
    }


class Entities:
    """What signals see, by entity. An algorithm with `by_entity` gets it wherever it would get an observation.

    Every tensor starts with the axes that the flat observation has before its last: [S] in `choose`, and such as
    [B, S] in a batch. Those are the `...` below. M counts movements, P phases and A approaches. Rows that a mask
    marks as padding may hold anything. `self.spaces.widths` has the numbers of features.

    Attributes:
        movements: [..., M, features] the blocks of the observation that have the axis `"movement"`.
        phases: [..., P, features] those with the axis `"phase"`, and last whether the phase is shown.
        approaches: [..., A, features] those with the axis `"approach"`.
        signal: [..., features] all other blocks, and last the age of the green.
        movement_mask: [..., M] True for a movement that exists, and False for padding.
        phase_mask: [..., P] the same for phases, whether or not they are allowed now.
        approach_mask: [..., A] the same for approaches.
        signal_mask: [...] the same for signals. Only steps of several networks have padding.
        service: [..., P, M] 1 where a phase gives a movement a protected green, 0.5 for one that must yield, else 0.
        approach_service: [..., P, A] the same for the best of an approach's links.
        flat: [..., inputs] the observation as one row, whose width depends on the network.
    """

    movements: Tensor
    phases: Tensor
    approaches: Tensor
    signal: Tensor
    movement_mask: Tensor
    phase_mask: Tensor
    approach_mask: Tensor
    signal_mask: Tensor
    service: Tensor
    approach_service: Tensor
    flat: Tensor

    def __init__(self, parts: Mapping[str, Tensor]) -> None:
        self._graph = {name: part for name, part in parts.items() if name in GRAPH}
        vars(self).update({name: part for name, part in parts.items() if name not in GRAPH})

    @property
    def adjacent(self) -> Tensor:
        """[..., S, S] whether a road with no other signal on it joins two signals, as in `Layout.adjacent`."""
        return self._of_graph("adjacent")

    @property
    def position(self) -> Tensor:
        """[..., S, 2] each signal's x and y, in metres from the middle of its network's signals."""
        return self._of_graph("position")

    @property
    def next_signal(self) -> Tensor:
        """[..., S, M] the row of the signal that a movement leads to by the straightest way on, or -1 for none."""
        return self._of_graph("next_signal")

    def map(self, change: Callable[[Tensor], Tensor]) -> "Entities":
        """Change the leading axes of all tensors alike. `observation[index]` does that for an index.

        Args:
            change: A function of one tensor, such as `lambda x: x.flatten(0, 1)`.

        Returns:
            The changed entities.
        """
        parts = {name: part for name, part in vars(self).items() if name != "_graph"} | self._graph
        return Entities({name: change(part) for name, part in parts.items()})

    def __getitem__(self, index: Any) -> "Entities":
        if any(part is Ellipsis for part in (index if isinstance(index, tuple) else [index])):
            raise RunError("An observation by entity takes indices of its first axes only. Index one of its tensors.")
        return self.map(lambda part: part[index])

    def __len__(self) -> int:
        return len(self.flat)

    def _of_graph(self, name: str) -> Tensor:
        if name not in self._graph:
            raise RunError(
                f"A batch of each signal's experience holds no other signals, so it has no '{name}'. Derive your "
                "Options from tsc.JointReplayOptions or tsc.JointTrajectoryOptions."
            )
        return self._graph[name]


def entities(flat: Tensor, columns: EntityColumns, junctions: Mapping[str, Tensor]) -> Entities:
    """Sort an observation [..., inputs] into rows. `junctions` is its `structure`, with the same leading axes."""
    movements, phases, approaches, signal = (flat[..., places] for places in columns)
    rows = {"movements": movements, "phases": phases, "approaches": approaches, "signal": signal}
    return Entities({**rows, **junctions, "flat": flat})
