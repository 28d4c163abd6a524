"""A task: what agents at a site observe, do and are rewarded for."""

import inspect
from collections.abc import Callable, Mapping
from dataclasses import dataclass
from typing import Any, cast

import numpy as np

from tsc import plugins
from tsc.arrays import Array
from tsc.errors import InputError, RunError, unknown
from tsc.mdp import observations, rewards
from tsc.mdp.catalogue import parts_in
from tsc.mdp.entities import EntityColumns, Place
from tsc.mdp.features import Features
from tsc.mdp.observations.basic import lamps
from tsc.mdp.spaces import Spaces
from tsc.options import option
from tsc.plugins.component import Component
from tsc.plugins.registry import load_algorithms_part
from tsc.schedule import Schedule
from tsc.sensing import sensors
from tsc.sensing.traffic import Traffic, TrueTraffic
from tsc.sim.layout import Layout
from tsc.sim.truth import Truth

Sense = Callable[..., Array]  # of the traffic
OBSERVATIONS = parts_in(observations)
REWARDS = parts_in(rewards)
_BUILT_IN = {"observation": OBSERVATIONS, "reward": REWARDS}
PART_OPTIONS = {  # by the words that choose their owner
    f"--{role} {name}": part.Options
    for role, parts in _BUILT_IN.items()
    for name, part in parts.items()
    if hasattr(part, "Options")
}
_LAMPS = "current green"  # ends every observation


@dataclass(frozen=True)
class TaskOptions:
    """What agents observe, and what they are rewarded for."""

    observation: tuple[str, ...] = option(
        ("counts", "phases", "waiting"), f"any of {', '.join(OBSERVATIONS)}, or file.py:name", paths=True
    )
    reward: tuple[str, ...] = option(
        ("delay",), f"any of {', '.join(REWARDS)}, or file.py:name; they are added", paths=True
    )
    reward_weights: tuple[Schedule, ...] = option((), "a weight or schedule for each reward (default: 1)")
    frame_stack: int = option(1, "decisions whose observations the agent sees at once", low=1, high=64)
    neighbours: int = option(0, "nearest signals whose observations are added", low=0, high=16)
    neighbour_reward: float = option(0.0, "share of the neighbours' mean reward that is added", low=0, high=10)
    gamma: float = option(0.97, "discount per second", above=0, high=0.9999, search=(0.93, 0.995))

    def __post_init__(self) -> None:
        if not self.observation or not self.reward:
            raise InputError("--observation and --reward each need at least one name. Give one, or leave them out.")
        for kind in _BUILT_IN:
            names = [plugins.absolute(spec) for spec in getattr(self, kind)]
            if twice := next((name for name in names if names.count(name) > 1), None):
                weigh = " To give it more weight, use --reward-weights." if kind == "reward" else ""
                raise InputError(f"--{kind} names '{plugins.short(twice)}' twice. Name it once.{weigh}")
        if self.reward_weights and len(self.reward_weights) != len(self.reward):
            raise InputError(f"--reward-weights needs {len(self.reward)} values: one for each name in --reward.")

    def weights(self, progress: float) -> Array:
        """Give each reward's weight when the share `progress` of a training is done."""
        return np.array([weight(progress) for weight in self.reward_weights] or [1] * len(self.reward), np.float32)


class Part(Component):
    """An observation or reward: a function of `Traffic`, or a class built from its `Options` whose instances are."""

    @property
    def kind(self) -> Any:
        built_in, group = _BUILT_IN[self.role], f"tsc.{self.role}s"
        part = built_in.get(self.name) or plugins.load_external(self.name, group) or load_algorithms_part(self.name)
        if part is None:
            names = [*built_in, *plugins.entry_points(group)]
            raise unknown(f"--{self.role}", self.name, names, ", or write file.py:name")
        if not callable(part):
            raise InputError(
                f"--{self.role} {self.name} is not a function or a class. Name a function that takes the traffic."
            )
        return part

    def start(self) -> Sense:
        """Give the function to call during one episode. A class gets a new instance, since it may keep state."""
        kind = self.kind
        if not isinstance(kind, type):
            return cast(Sense, kind)
        return cast(Sense, kind(self.options) if hasattr(kind, "Options") else kind())


@dataclass(frozen=True)
class TaskConfig:
    """All that is needed to build a `Task` at any site."""

    options: TaskOptions
    parts: tuple[Part, ...]  # the observations and rewards that the options name


def _declared(observation: Any) -> Features:
    """Return the `Features` that an observation was decorated with, or empty ones."""
    return getattr(observation, "_tsc_features", Features({}))


def _takes_needed(observation: Sense) -> bool:
    """Say whether an observation asks to be told which signals' rows are needed."""
    try:
        return "needed" in inspect.signature(observation).parameters
    except ValueError:  # one that is written in C has no signature
        return False


def _neighbour_rows(layout: Layout, width: int) -> Array:
    """List the rows [S, width] of each signal's nearest neighbours. Row S stands for one that does not exist."""
    rows = {signal: row for row, signal in enumerate(layout.ids)}
    table = np.full((layout.count, width), layout.count)
    for row, signal in enumerate(layout.signals):
        nearest = signal.neighbours[:width]
        table[row, : len(nearest)] = [rows[neighbour] for neighbour in nearest]
    return table


def _padded(rows: Array) -> Array:
    """Append a row of zeros, for a neighbour that does not exist."""
    return np.concatenate([rows, np.zeros_like(rows[:1])])


class Task:
    """The observations and rewards of a `TaskConfig`, fitted to the signals of one layout.

    Attributes:
        observation_names: The observations, in the order of their columns.
        declared: The `Features` of each.
        spaces: What an algorithm is told.
    """

    def __init__(self, layout: Layout, config: TaskConfig) -> None:
        """Try each observation and reward on an empty network, to learn its shape and to refuse a faulty one early."""
        self.layout, self.config = layout, config
        self.options = config.options
        self._shapes: dict[str, tuple[int, ...]] = {}  # of what the user's functions return
        features = {part.name: _declared(part.kind) for part in config.parts if part.role == "observation"}
        # Models look for a grid, or else for the blocks that they score, at the start.
        self.observation_names = sorted(
            features, key=lambda name: (not features[name].grid(layout), not features[name].prior)
        )
        self._observed_neighbours = _neighbour_rows(layout, self.options.neighbours)
        counts = np.array([max(len(signal.neighbours), 1) for signal in layout.signals])
        self._rewarded_neighbours = _neighbour_rows(layout, counts.max())
        self._neighbour_share = self.options.neighbour_reward / counts[:, None]

        self._all_signals = np.ones(layout.count, bool)

        empty = Truth(layout, 0.0)
        parts = self.parts("observation")
        self.rates(self.parts("reward"), TrueTraffic(empty))
        self._selective = {spec for spec, part in parts.items() if _takes_needed(part)}
        self.declared = {spec: _declared(part) for spec, part in parts.items()}
        named = {spec: self._names(spec, part, sensors.ideal(empty)) for spec, part in parts.items()}
        names = tuple(name for of_part in named.values() for name in of_part)
        places: list[Place] = []
        for spec, of_part in named.items():
            places += self.declared[spec].places(layout) or [None] * len(of_part)
        places += [None] * len(names) * self.options.neighbours
        first = features[self.observation_names[0]]
        phase_at = names.index(f"{_LAMPS}/shown/phase 0")
        self.spaces = Spaces(
            inputs=len(places) * self.options.frame_stack,
            phases=layout.phases,
            layout=layout,
            frames=self.options.frame_stack,
            grid=first.grid(layout),
            phase_at=phase_at,
            prior=first.prior,
            features=names,
            entity_columns=EntityColumns.of(places * self.options.frame_stack, layout, range(phase_at, len(names))),
        )

    def parts(self, role: str) -> dict[str, Sense]:
        """Start the parts whose role is "observation" or "reward" for a new episode. Returns them by name, in order."""
        parts = {part.name: part for part in self.config.parts if part.role == role}
        if role == "reward":
            return {name: part.start() for name, part in parts.items()}
        return {name: parts[name].start() for name in self.observation_names} | {_LAMPS: lamps}

    def _names(self, spec: str, part: Sense, traffic: Traffic) -> list[str]:
        """Name an observation's columns. Those that have no declared names are numbered."""
        width = self._observed(spec, part, traffic, self._all_signals).shape[1]
        label = plugins.short(spec)
        names = _declared(part).names(self.layout) or list(map(str, range(width)))
        if len(names) != width:
            raise RunError(f"{label} returns {width} columns, but its tsc.Features name {len(names)}. Make them agree.")
        return [f"{label}/{name}" for name in names]

    def _checked(self, spec: str, values: Array, dimensions: int) -> Array:
        """Return what a user's observation or reward gave as an array. A wrong shape, or NaN, fails the run."""
        if spec in OBSERVATIONS or spec in REWARDS or spec == _LAMPS:
            return values
        array = np.asarray(values, float)
        name = plugins.short(spec)
        if array.ndim != dimensions or len(array) != self.layout.count:
            wanted = f"[{self.layout.count}{', features' if dimensions == 2 else ''}]"
            raise RunError(f"{name} must return an array of shape {wanted}, a row per signal. It gave {array.shape}.")
        if self._shapes.setdefault(spec, array.shape) != array.shape:
            raise RunError(f"{name} must always return one shape. It gave {self._shapes[spec]} and then {array.shape}.")
        if not np.isfinite(array).all():
            raise RunError(f"{name} returned NaN or infinity. Check that it also works when no vehicle is sensed.")
        return array

    def _observed(self, spec: str, part: Sense, traffic: Traffic, needed: Array) -> Array:
        """Call one observation, and tell it which rows [S] are `needed` if it asks."""
        return self._checked(spec, part(traffic, needed=needed) if spec in self._selective else part(traffic), 2)

    def observe(self, parts: Mapping[str, Sense], traffic: Traffic, needed: Array | None = None) -> Array:
        """Compute one frame: a row for each signal with its observations, followed by those of its neighbours.

        Rows that are not `needed` [S] may hold anything.
        """
        if needed is None:
            needed = self._all_signals
        elif self.options.neighbours:
            with_neighbours = _padded(needed)
            with_neighbours[self._observed_neighbours[needed]] = True
            needed = with_neighbours[:-1]
        blocks = [self._observed(spec, part, traffic, needed) for spec, part in parts.items()]
        rows = np.concatenate(blocks, 1, dtype=np.float32)
        if not self.options.neighbours:
            return rows
        return np.concatenate([rows, _padded(rows)[self._observed_neighbours].reshape(len(rows), -1)], 1)

    def rates(self, parts: Mapping[str, Sense], traffic: TrueTraffic) -> Array:
        """Compute the unweighted rewards per second [S, rewards], each with its share of the neighbours' mean."""
        rates = np.array([self._checked(spec, part(traffic), 1) for spec, part in parts.items()], float).T
        if not self.options.neighbour_reward:
            return rates
        return rates + self._neighbour_share * _padded(rates)[self._rewarded_neighbours].sum(1)
