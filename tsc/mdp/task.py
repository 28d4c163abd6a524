"""A task: what agents at a site observe, do and are rewarded for."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from tsc import plugins
from tsc.arrays import Array
from tsc.errors import InputError, RunError, unknown
from tsc.mdp import observations, rewards
from tsc.mdp.catalogue import parts_in
from tsc.mdp.features import Features
from tsc.mdp.observations.basic import lamps
from tsc.options import option
from tsc.plugins.component import Component
from tsc.schedule import Schedule
from tsc.sensing import sensors
from tsc.sensing.traffic import Traffic, TrueTraffic
from tsc.sim.layout import Layout
from tsc.sim.truth import Truth

Sense = Callable[[Traffic], Array]
OBSERVATIONS = parts_in(observations)
REWARDS = parts_in(rewards)
_BUILT_IN = {"observation": OBSERVATIONS, "reward": REWARDS}
PART_OPTIONS = {  # by the words that choose their owner
    f"--{role} {name}": part.Options
    for role, parts in _BUILT_IN.items()
    for name, part in parts.items()
    if hasattr(part, "Options")
}
_LATE = ("outlook", "person-forecast", "person-delay")  # a package of a user's may have had these names first
_LAMPS = "current green"  # ends every observation


@dataclass(frozen=True)
class TaskOptions:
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
                weigh = " To give it more weight, use --reward-weights." * (kind == "reward")
                raise InputError(f"--{kind} names '{plugins.short(twice)}' twice. Name it once.{weigh}")
        if self.reward_weights and len(self.reward_weights) != len(self.reward):
            raise InputError(f"--reward-weights needs {len(self.reward)} values: one for each name in --reward.")

    def weights(self, progress: float) -> Array:
        return np.array([weight(progress) for weight in self.reward_weights] or [1] * len(self.reward), np.float32)


class Spaces(NamedTuple):
    """All that an algorithm knows of a task."""

    inputs: int
    phases: int
    layout: Layout  # the graph of signals and the structure of their junctions
    frames: int = 1
    grid: tuple[int, int] | None = None  # approaches and cells, when each frame starts with a grid of two channels
    phase_at: int | None = None  # where the current phase, one-hot, starts in an observation
    prior: tuple[float, ...] | None = None  # when it starts with a block for each phase: the features' first weights
    features: tuple[str, ...] = ()  # the names of a signal's own inputs; neighbours and older frames repeat them
    make_module: Callable[[int, int], Any] | None = None  # from inputs and outputs, with --model file.py:Net

    def columns(self, name: str) -> slice:
        """Where a signal's own, newest block of this name is among the inputs."""
        found = [at for at, feature in enumerate(self.features) if feature.split("/")[1] == name]
        if not found or len({self.features[at].split("/")[0] for at in found}) > 1:
            raise InputError(
                f"This algorithm needs exactly one observation with a block named '{name}'. Leave out --observation."
            )
        return slice(found[0], found[-1] + 1)


class Part(Component):
    """An observation or reward: a function of `Traffic`, or a class built from its `Options` whose instances are."""

    @property
    def kind(self) -> Any:
        built_in, group = _BUILT_IN[self.role], f"tsc.{self.role}s"
        yields = self.name in _LATE and self.name in plugins.entry_points(group)
        part = (
            (not yields and built_in.get(self.name))
            or plugins.load_external(self.name, group)
            or plugins.load_brought(self.name)
        )
        if part is None:
            names = [*built_in, *plugins.entry_points(group)]
            raise unknown(f"--{self.role}", self.name, names, ", or write file.py:name")
        if not callable(part):
            raise InputError(
                f"--{self.role} {self.name} is not a function or a class. Name a function that takes the traffic."
            )
        return part

    def start(self) -> Sense:
        """A new instance, since a class may keep state over an episode."""
        kind = self.kind
        return kind if not isinstance(kind, type) else kind(self.options) if hasattr(kind, "Options") else kind()


@dataclass(frozen=True)
class TaskConfig:
    options: TaskOptions
    parts: tuple[Part, ...]  # the observations and rewards that the options name

    def renamed(self, change: Callable[[str], str]) -> "TaskConfig":
        names: dict[str, Any] = {role: tuple(map(change, getattr(self.options, role))) for role in _BUILT_IN}
        return TaskConfig(replace(self.options, **names), tuple(part.renamed(change) for part in self.parts))


def _declared(observation: Any) -> Features:
    return getattr(observation, "_tsc_features", Features({}))


class Task:
    def __init__(self, layout: Layout, config: TaskConfig) -> None:
        self.layout, self.config = layout, config
        self._shapes: dict[str, tuple[int, ...]] = {}  # of what the user's functions return
        options = self.options = config.options
        own = {part.name: _declared(part.kind) for part in config.parts if part.role == "observation"}
        # Models look for a grid, or else for the blocks that they score, at the start.
        self.observation_names = sorted(own, key=lambda name: (not own[name].grid(layout), not own[name].prior))
        rows = {signal: row for row, signal in enumerate(layout.ids)}
        near = [[rows[other] for other in signal.neighbours] for signal in layout.signals]
        # Row `count` of a padded array is all zeros, for a neighbour that does not exist.
        self._seen = np.array([(own + [layout.count] * options.neighbours)[: options.neighbours] for own in near], int)
        most = max(1, *map(len, near))
        self._rewarded = np.array([own + [layout.count] * (most - len(own)) for own in near])
        self._share = options.neighbour_reward / np.array([max(len(own), 1) for own in near])[:, None]

        empty, parts = Truth(layout, 0.0), self.parts("observation")
        self.rates(self.parts("reward"), TrueTraffic(empty))
        self.declared = {spec: _declared(part) for spec, part in parts.items()}
        names = tuple(name for spec, part in parts.items() for name in self._names(spec, part, sensors.ideal(empty)))
        inputs, first = len(names) * (1 + options.neighbours) * options.frame_stack, own[self.observation_names[0]]
        phase_at, grid = names.index(f"{_LAMPS}/shown/phase 0"), first.grid(layout)
        self.spaces = Spaces(inputs, layout.phases, layout, options.frame_stack, grid, phase_at, first.prior, names)

    def parts(self, role: str) -> dict[str, Sense]:
        """Those of one episode, by name."""
        own = {part.name: part for part in self.config.parts if part.role == role}
        if role == "reward":
            return {name: part.start() for name, part in own.items()}
        return {name: own[name].start() for name in self.observation_names} | {_LAMPS: lamps}

    def _names(self, spec: str, part: Sense, traffic: Traffic) -> list[str]:
        """Columns that have no declared names are numbered."""
        width, label = self._checked(spec, part(traffic), 2).shape[1], plugins.short(spec)
        names = _declared(part).names(self.layout) or list(map(str, range(width)))
        if len(names) != width:
            raise RunError(f"{label} returns {width} columns, but its tsc.Features name {len(names)}. Make them agree.")
        return [f"{label}/{name}" for name in names]

    def _checked(self, spec: str, values: Array, dimensions: int) -> Array:
        if spec in OBSERVATIONS or spec in REWARDS or spec == _LAMPS:
            return values
        array, name = np.asarray(values, float), plugins.short(spec)
        if array.ndim != dimensions or len(array) != self.layout.count:
            wanted = f"[{self.layout.count}{', features' if dimensions == 2 else ''}]"
            raise RunError(f"{name} must return an array of shape {wanted}, a row per signal. It gave {array.shape}.")
        if self._shapes.setdefault(spec, array.shape) != array.shape:
            raise RunError(f"{name} must always return one shape. It gave {self._shapes[spec]} and then {array.shape}.")
        if not np.isfinite(array).all():
            raise RunError(f"{name} returned NaN or infinity. Check that it also works when no vehicle is sensed.")
        return array

    def observe(self, parts: Mapping[str, Sense], traffic: Traffic) -> Array:
        """[S, one frame]"""
        blocks = [self._checked(spec, part(traffic), 2) for spec, part in parts.items()]
        own = np.concatenate(blocks, 1, dtype=np.float32)
        if not self.options.neighbours:
            return own
        padded = np.concatenate([own, np.zeros_like(own[:1])])
        return np.concatenate([own, padded[self._seen].reshape(len(own), -1)], 1)

    def rates(self, parts: Mapping[str, Sense], traffic: TrueTraffic) -> Array:
        """[S, rewards], per second and unweighted."""
        own = np.array([self._checked(spec, part(traffic), 1) for spec, part in parts.items()], float).T
        if not self.options.neighbour_reward:
            return own
        return own + self._share * np.concatenate([own, np.zeros_like(own[:1])])[self._rewarded].sum(1)
