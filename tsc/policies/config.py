"""The description of whatever controls the lights: a rule, an algorithm that is yet to learn, or a trained one."""

import inspect
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NoReturn, cast

from tsc import plugins
from tsc.algorithms._options import is_joint
from tsc.algorithms._torch_algorithm import TorchAlgorithm
from tsc.algorithms.base import Algorithm
from tsc.arrays import Arrays
from tsc.controllers.base import Controller
from tsc.errors import InputError, RunError, unknown
from tsc.foresight import copies
from tsc.mdp.task import Task, TaskConfig
from tsc.options import fields
from tsc.plugins.code import Code
from tsc.plugins.component import Component
from tsc.plugins.registry import ALGORITHMS, RULES
from tsc.policies.plan import check_fit
from tsc.scenario.signals.program_file import ProgramFile
from tsc.sim.layout import Layout
from tsc.sim.site import Site


def find(spec: str) -> Any:
    """Import the subclass of `Controller` or of `Algorithm` that a name stands for."""
    for package in (RULES, ALGORITHMS):
        if spec in plugins.built_in(package):
            return plugins.load_built_in(package, spec)
    for group in (RULES, ALGORITHMS):
        if (found := plugins.load_external(spec, group)) is not None:
            _require_controller(found, spec)
            return found
    names = [name for group in (RULES, ALGORITHMS) for name in (*plugins.built_in(group), *plugins.entry_points(group))]
    raise unknown("controller", spec, names, ", a trained run's folder, or file.py:Class")


def _require_controller(kind: Any, spec: str) -> None:
    """Refuse anything but a rule or an algorithm that tsc can build."""
    if not (isinstance(kind, type) and issubclass(kind, Controller | Algorithm)):
        raise InputError(
            f"{plugins.short(spec)} is not a controller. Make it a subclass of tsc.Controller or tsc.Algorithm."
        )
    arguments = ("options", "spaces") if issubclass(kind, Algorithm) else ("layout", "options", "rng")
    try:
        inspect.signature(kind).bind(*arguments)
    except TypeError:
        raise InputError(
            f"{kind.__name__}.__init__ must take ({', '.join(arguments)}) and pass them on. Or leave it out."
        ) from None


class Method(Component):
    """A rule or an algorithm."""

    @property
    def kind(self) -> Any:
        return find(self.name)


class UserModel(Component):
    """A torch module from a user's file."""

    @property
    def kind(self) -> Any:
        try:
            with plugins.user_errors():
                found: Any = plugins.load_external(self.name, "")
        except RunError as error:
            raise InputError(f"{plugins.short(self.name)} cannot be built. {error}") from error
        if hasattr(found, "Options") and "model" in fields(found.Options):
            raise InputError(f"{plugins.short(self.name)} has the option 'model', which is one of tsc's. Rename it.")
        return found

    def make(self, inputs: int, outputs: int) -> Any:
        """Build the module."""
        kind = self.kind
        return kind(inputs, outputs, self.options) if hasattr(kind, "Options") else kind(inputs, outputs)


class _NoLayout:
    """Stands in for the layout where there are several, since any one would be wrong for most of a batch."""

    def __init__(self, layout: Layout) -> None:
        self._names = {name for name in dir(layout) if not name.startswith("_")}

    def __getattr__(self, name: str) -> NoReturn:
        if name not in vars(self).get("_names", ()):
            raise AttributeError(name)
        raise InputError(
            f"With several scenarios or --mix there is no one spaces.layout, but the algorithm reads its '{name}'. "
            "Read the structure from each observation, which has it if the class sets by_entity = True."
        )


@dataclass(frozen=True)
class PolicyConfig:
    """All that is needed to build a policy, as plain values that mean the same in every process.

    What imports its classes, such as `durations`, `task_at` and `algorithm`, belongs in a process of its `code`.
    """

    controller: Method
    learns: bool
    picks_phases: bool  # and not lengths of green, or programs for SUMO to run
    task: TaskConfig | None = None  # a rule has one only if its decisions are recorded
    model: UserModel | None = None
    shared: bool = False  # whether one model serves all signals
    guard: bool | None = None  # None if nobody said
    needs_look_ahead: bool = False  # whether it is a rule that says so
    plan: ProgramFile | None = None  # what the rule `program` runs in place of the scenario's programs
    code: Code | None = field(default=None, compare=False)  # the version of the user's files that it names
    weights: Arrays | None = field(default=None, compare=False)

    @property
    def components(self) -> tuple[Component, ...]:
        """The controller, and then any model of the user's, observations and rewards."""
        return (self.controller, *([self.model] if self.model else []), *(self.task.parts if self.task else ()))

    @property
    def files(self) -> list[Path]:
        """The originals of the user's files that it names."""
        return plugins.files_named(component.name for component in self.components)

    @property
    def label(self) -> str:
        """The controller's name, without any folder."""
        return Path(self.plan.path).name if self.plan else plugins.short(self.controller.name)

    @property
    def in_plain_torch(self) -> bool:
        """Whether it is an algorithm that builds its torch modules itself."""
        return issubclass(self.controller.kind, TorchAlgorithm)

    @property
    def by_entity(self) -> bool:
        """Whether it is an algorithm that sees `Entities`."""
        return self.in_plain_torch and bool(self.controller.kind.by_entity)

    @property
    def run_by_sumo(self) -> bool:
        """Whether it is a signal program, which SUMO runs by itself."""
        return not (self.learns or self.picks_phases)

    @property
    def durations(self) -> bool:
        """Whether it is an algorithm whose actions are lengths of green."""
        return self.learns and not self.picks_phases

    @property
    def joint(self) -> bool:
        """Whether it learns from steps of the whole network."""
        return is_joint(self.controller.options)

    @property
    def central(self) -> bool:
        """Whether its signals learn as one: in one learner, and with one reward scale."""
        return self.shared or self.joint or self.in_plain_torch

    def check_site(self, site: Site, gui: bool = False) -> None:
        """Refuse a site at which it could not look ahead, if it needs to, and one that its plan does not fit."""
        if self.plan:
            check_fit(self.plan, site)
        if self.needs_look_ahead:
            copies.check_site(site, gui)

    def task_at(self, layout: Layout) -> Task:
        """Build its task for the signals of one site."""
        assert self.task is not None
        return Task(layout, self.task)

    def algorithm(self, task: Task, many_networks: bool = False) -> Algorithm:
        """Build its algorithm for a task. One in plain torch that learns from `many_networks` gets no layout."""
        spaces = task.spaces._replace(make_module=self.model.make) if self.model else task.spaces
        if many_networks and self.in_plain_torch:
            spaces = spaces._replace(layout=cast(Layout, _NoLayout(task.layout)))
        algorithm: Algorithm = self.controller.kind(self.controller.options, spaces)
        return algorithm
