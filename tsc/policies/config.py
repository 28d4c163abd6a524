"""The one description of whatever controls the lights: a rule, an algorithm that is yet to learn, or a trained one."""

import inspect
from collections.abc import Callable
from dataclasses import dataclass, field, replace
from typing import Any

from tsc import plugins
from tsc.algorithms._torch_algorithm import TorchAlgorithm
from tsc.algorithms.base import Algorithm, is_joint
from tsc.arrays import Arrays
from tsc.controllers.base import Controller
from tsc.errors import InputError, RunError, unknown
from tsc.mdp.task import Task, TaskConfig
from tsc.options import fields
from tsc.plugins.component import Component
from tsc.plugins.snapshot import Snapshot
from tsc.sim.layout import Layout

_PACKAGES = ("tsc.controllers", "tsc.algorithms")  # also the names of the entry point groups


def find(spec: str) -> Any:
    """A subclass of `Controller` or of `Algorithm`."""
    taken = plugins.yields_to_users(spec) and any(spec in plugins.entry_points(group) for group in _PACKAGES)
    for package in _PACKAGES:
        if spec in plugins.built_in(package) and not taken:
            return plugins.load_built_in(package, spec)
    for group in _PACKAGES:
        if (found := plugins.load_external(spec, group)) is not None:
            if not (isinstance(found, type) and issubclass(found, Controller | Algorithm)):
                raise InputError(
                    f"{plugins.short(spec)} is not a controller. Make it a subclass of tsc.Controller or tsc.Algorithm."
                )
            _check_constructor(found)
            return found
    names = [name for package in _PACKAGES for name in (*plugins.built_in(package), *plugins.entry_points(package))]
    raise unknown("controller", spec, names, ", a trained run's folder, or file.py:Class")


def _check_constructor(kind: type) -> None:
    wanted = ("options", "spaces") if issubclass(kind, Algorithm) else ("layout", "options", "rng")
    try:
        inspect.signature(kind).bind(*wanted)
    except TypeError:
        raise InputError(
            f"{kind.__name__}.__init__ must take ({', '.join(wanted)}) and pass them on. Or leave it out."
        ) from None


class Method(Component):
    """A controller or an algorithm."""

    @property
    def kind(self) -> Any:
        return find(self.name)

    @property
    def learns(self) -> bool:
        return issubclass(self.kind, Algorithm)


class UserModel(Component):
    """A torch module from a user's file."""

    @property
    def kind(self) -> Any:
        try:
            found: Any = plugins.load_external(self.name, "")
        except RunError as error:
            raise InputError(f"{plugins.short(self.name)} cannot be built. {error}") from error
        if hasattr(found, "Options") and "model" in fields(found.Options):
            raise InputError(f"{plugins.short(self.name)} has the option 'model', which is one of tsc's. Rename it.")
        return found

    def make(self, inputs: int, outputs: int) -> Any:
        kind = self.kind
        return kind(inputs, outputs, self.options) if hasattr(kind, "Options") else kind(inputs, outputs)


@dataclass(frozen=True)
class PolicyConfig:
    """It is small, and means the same in every process."""

    controller: Method
    task: TaskConfig | None = None  # a rule has one only if its decisions are recorded
    shared: bool = False  # whether one model serves all signals
    guard: bool | None = None  # None if nobody said
    weights: Arrays | None = field(default=None, compare=False)
    model: UserModel | None = None

    @property
    def learns(self) -> bool:
        return self.controller.learns

    @property
    def durations(self) -> bool:
        """Whether it is an algorithm whose actions are lengths of green."""
        return self.learns and bool(self.controller.kind.picks_durations(self.controller.options))

    @property
    def joint(self) -> bool:
        """Whether it learns from steps of the whole network."""
        return is_joint(self.controller.options)

    @property
    def central(self) -> bool:
        """Whether its signals learn as one: in one learner, and with one reward scale."""
        return self.shared or self.joint or issubclass(self.controller.kind, TorchAlgorithm)

    @property
    def portable(self) -> bool:
        """Whether its weights fit other networks."""
        return self.shared and dict(self.controller.settings)["model"] == "scorer"

    @property
    def picks_phases(self) -> bool:
        return not self.durations if self.learns else self.controller.kind.programs is Controller.programs

    @property
    def run_by_sumo(self) -> bool:
        return not (self.learns or self.picks_phases)

    @property
    def components(self) -> tuple[Component, ...]:
        return (self.controller, *filter(None, [self.model]), *(self.task.parts if self.task else ()))

    @property
    def is_light(self) -> bool:
        """Whether it acts with neither torch nor a user's code."""
        kinds = [component.kind for component in self.components]
        ours = self.code is None and all(getattr(kind, "__module__", "").startswith("tsc.") for kind in kinds)
        return ours and not self.model and not issubclass(kinds[0], TorchAlgorithm)

    @property
    def names(self) -> list[str]:
        return [component.name for component in self.components]

    @property
    def code(self) -> Snapshot | None:
        """The version of the user's code that it runs, if it has any."""
        return plugins.snapshot_of(self.names)

    def renamed(self, change: Callable[[str], str]) -> "PolicyConfig":
        task, model = self.task and self.task.renamed(change), self.model and self.model.renamed(change)
        return replace(self, controller=self.controller.renamed(change), task=task, model=model)

    def task_at(self, layout: Layout) -> Task:
        assert self.task is not None
        return Task(layout, self.task)

    def algorithm(self, task: Task) -> Algorithm:
        spaces = task.spaces._replace(make_module=self.model.make) if self.model else task.spaces
        made: Algorithm = self.controller.kind(self.controller.options, spaces)
        return made
