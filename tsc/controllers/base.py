"""The interface of a controller."""

import copy
from collections.abc import Mapping
from typing import Any, ClassVar

import numpy as np

from tsc import plugins
from tsc.arrays import Array
from tsc.errors import InputError, unknown
from tsc.foresight import copies
from tsc.foresight.future import as_futures
from tsc.options import NoOptions, build, fields
from tsc.plugins.registry import RULES
from tsc.sensing.traffic import Traffic
from tsc.sim.layout import Layout


class Controller:
    """The base class of a rule: it sees what the sensors saw, and asks for phases.

    A subclass defines `decide`, or `programs` to have SUMO run the signals. Each episode gets a new instance, so set
    up any state in `reset`. A nested frozen dataclass named `Options` gives it flags.

    Attributes:
        layout: What does not change about the signals.
        options: An instance of its `Options`, with the values of this run.
        rng: Its random generator, seeded for the episode.
        needs_look_ahead: A class that uses `look_ahead` may set this, so that a run where that is not possible is
            refused before it starts. Tables mark what an episode did, whatever this says.
        NO_ANSWER: What `decide` gives a signal for which it has no phase, as after a reply that cannot be read. That
            counts in `refused`, and the signal keeps its green unless a limit ends it.
    """

    Options: ClassVar[Any] = NoOptions
    needs_look_ahead: ClassVar[bool] = False
    NO_ANSWER: ClassVar[int] = -1

    def __init__(self, layout: Layout, options: Any, rng: np.random.Generator) -> None:
        """Keep the arguments as the attributes of the same names, and call `reset`."""
        self.layout, self.options, self.rng = layout, options, rng
        self.reset()

    def reset(self) -> None:
        """Set up any state for the episode. It is called once, before the first `decide`."""

    def decide(self, traffic: Traffic) -> Array | tuple[Array, Array]:
        """Choose each signal's green.

        A state machine adds yellow and keeps the minimum green, so no answer can make the lamps unsafe. If this method
        calls `traffic.best(scores)`, then `--guard` works with the rule.

        Args:
            traffic: The signals' state and their sensors. It is valid until this method returns.

        Returns:
            A phase [S] for every signal, or a pair: those phases, and their lengths [S] in seconds. Only signals that
            are `traffic.due` obey.
        """
        raise InputError(f"{type(self).__name__} has no method decide(self, traffic). Add one, or check its spelling.")

    def programs(self) -> str | None:
        """Write programs by which SUMO runs the signals itself, in place of `decide`.

        No state machine stands behind such a program.

        Returns:
            The text of a SUMO additional file, "" for the scenario's programs, or None to use `decide`.
        """
        return None

    def look_ahead(self, phases: Any, seconds: float = 60, then: Any = None, durations: Any = None) -> Any:
        """Simulate what would happen if `decide` returned `phases` now, in an exact copy of the simulation.

        Call it from `decide`. The episode, its files and its random numbers stay as they are. It needs Linux, libsumo
        and ideal sensors. Tables mark an entry that calls it in a test, and do not rank that with the others.

        Args:
            phases: [S] a phase for every signal, or [C, S] several candidates, which run side by side on free cores.
                As always, only the signals that are due obey, and only within their limits.
            seconds: The length of the window, which ends with the episode at the latest.
            then: The rule that makes all later decisions in the copy: an instance, which may be `self`, or what
                `make_rule` takes. What it changes there, prints or writes is dropped. With None, every later decision
                asks for `phases` again: a signal takes its phase as soon as it may, and returns to it after a limit.
            durations: [S] or [C, S] lengths in seconds, as `decide` may return them with the phases.

        Returns:
            A `Future`, or a list of one for each candidate.
        """
        decide = decider(then, self.layout, self.rng)
        return as_futures(copies.simulate(copies.deciding.get(), phases, seconds, decide, durations), self.layout)

    @property
    def in_look_ahead(self) -> bool:
        """Whether this is a copy that decides within a look-ahead, as its `then`. It cannot look ahead there."""
        return copies.in_copy

    def make_rule(self, rule: "str | type[Controller]", **options: Any) -> "Controller":
        """Make another rule for this episode, to ask for its choice or to give to `look_ahead`. It shares `rng`.

        Args:
            rule: The name of a built-in rule, such as `greedy`, or a subclass of `Controller`.
            **options: Those of its options that are not to have their defaults.

        Returns:
            The new instance.
        """
        return _make_rule(rule, self.layout, self.rng, options)


def _built_in_rule(name: str) -> Any:
    """Find the class of a built-in rule. For any other name, the error offers those that choose phases."""
    names = plugins.built_in(RULES)
    if name in names:
        return plugins.load_built_in(RULES, name)
    if parts := plugins.in_file(name):
        raise InputError(f"'{name}' is no built-in rule. Import {parts[1]} from that file, and give the class itself.")
    deciding = [known for known in names if plugins.load_built_in(RULES, known).decide is not Controller.decide]
    raise unknown("rule", name, deciding, also=", or a subclass of tsc.Controller")


def _make_rule(rule: Any, layout: Layout, rng: np.random.Generator, options: Mapping[str, Any]) -> Controller:
    """Make an instance of a rule that is given by its class or its built-in name."""
    if isinstance(rule, str):
        rule = _built_in_rule(rule)
    if not (isinstance(rule, type) and issubclass(rule, Controller)):
        raise InputError(f"{rule!r} is no rule. Give a tsc.Controller, or the name of a built-in rule.")
    if rule.decide is Controller.decide:
        raise InputError(f"{rule.__name__} has no method decide, so it cannot choose phases. Give another rule.")
    for name in options:
        if name not in fields(rule.Options):
            raise unknown(f"option of {rule.__name__}:", name, fields(rule.Options))
    return rule(layout, build(rule.Options, options), rng)


def decider(then: Any, layout: Layout, rng: np.random.Generator) -> copies.Decide | None:
    """Give the `decide` that a look-ahead's `then` stands for. A new rule gets a copy of `rng`, and so leaves it be."""
    if then is None:
        return None
    return (then if isinstance(then, Controller) else _make_rule(then, layout, copy.deepcopy(rng), {})).decide
