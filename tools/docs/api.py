"""List the public interface, and write its reference from the Google-style docstrings."""

import inspect
import re
import textwrap
from typing import Any, NamedTuple

import griffe

import tsc
from tsc.commands.results import ComparisonResult, Result, RetimingResult, TrainingResult
from tsc.envs import ParallelEnv, SingleSignalEnv
from tsc.mdp.entities import Widths
from tsc.nn.trainable import Trainable
from tsc.sim.movements import Movements
from tsc.sim.signals.changes import Change
from tsc.sim.signals.ways import Ways
from tsc.sim.timing import Timing
from tsc.sim.vehicles import AllVehicles
from tsc.store.datasets import DataSet


class Public(NamedTuple):
    """A function or class that users may rely on.

    Attributes:
        title: Its heading: the name that users type, or where they meet it if they never import it.
        subject: The function or class.
        members: Its public attributes and methods, separated by spaces. `__init__` marks a class that users call.
    """

    title: str
    subject: Any
    members: str = ""


def _exported(name: str, members: str = "") -> Public:
    return Public(f"tsc.{name}", getattr(tsc, name), members)


SECTIONS = {
    "Commands": [
        *map(_exported, ("train", "evaluate", "compare", "retime", "import_scenario", "generate")),
        Public("Result", Result, "path episodes"),
        Public("TrainingResult", TrainingResult, "progress"),
        Public("ComparisonResult", ComparisonResult, "summary movements report"),
        Public("RetimingResult", RetimingResult, "plan sheets timing"),
        _exported("load_replay"),
        Public(
            "DataSet",
            DataSet,
            "arrays features rewards signals controller scenario options inputs versions seeds delays algorithm task",
        ),
        _exported("InputError"),
        _exported("RunError"),
    ],
    "Rules, observations and options": [
        _exported(
            "Controller",
            "layout options rng NO_ANSWER reset decide programs look_ahead in_look_ahead make_rule needs_look_ahead",
        ),
        _exported("Future", "time_lost signal_time_lost pedestrian_wait traffic"),
        _exported("Features", "blocks version prior"),
        _exported("metric"),
        _exported("option"),
        _exported("Schedule", "__call__"),
        _exported("compiled"),
    ],
    "The traffic": [
        _exported(
            "Traffic",
            """time layout phase elapsed ready due changing mask
            ids distance speed wait queued vehicle_class occupancy signal link approach onward_link onward_distance
            leading_link passes queue inside exit_queue room approach_wait ways raw
            only per_signal per_link per_approach per_movement beyond per_phase served pressure best next_in_cycle
            describe""",
        ),
        Public("Ways", Ways, "first setup between min_green"),
        _exported("TrueTraffic", "time_lost vehicles"),
        Public(
            "AllVehicles",
            AllVehicles,
            "ids signal speed acceleration mass co2 fuel stops hard_braking outside per_signal",
        ),
    ],
    "The signals": [
        _exported(
            "Layout",
            """count phases links approaches ids rows valid service flat_service on_red yellow all_red
            link_approach flat_approach link_speed link_crossing link_coupled foes reach fork sensor_range sensors
            timing adjacent road_distance position movements describe""",
        ),
        Public(
            "Movements",
            Movements,
            """count valid turn road lanes service foes from_signal
            of_link flat_road next_road road_lanes feed_link feed_road feed_share""",
        ),
        _exported(
            "Signal",
            """id greens durations right_of_way lanes speeds setbacks crossings inside timing min_greens skipped
            dead_lanes dead_positions change round_from""",
        ),
        Public("Timing", Timing, "min_green max_green max_wait max_hold longest_green cyclic interval step lockstep"),
        Public("Change", Change, "clearing cleared starting conflicts milliseconds lingering early needs"),
    ],
    "Algorithms": [
        _exported(
            "TorchAlgorithm",
            """Options by_entity run_defaults options spaces state_size updates progress
            build choose update descend advantages""",
        ),
        _exported(
            "Algorithm",
            """Options run_defaults offline_defaults options spaces state_size trainables updates progress
            build act update model step picks_durations warm_up_phases""",
        ),
        Public("Trainable", Trainable, "parameters frozen target follow"),
        _exported("Act", "action state log_probability scores"),
        _exported("Exploration", "rng progress rank"),
        _exported("Spaces", "inputs phases features layout columns widths row_columns"),
        _exported(
            "Entities",
            """movements phases approaches signal movement_mask phase_mask approach_mask signal_mask
            service approach_service adjacent position next_signal flat map""",
        ),
        Public("Widths", Widths, "movement phase approach signal"),
        _exported(
            "ReplayOptions",
            """batch_size n_step replay_size warmup warmup_rule update_ratio
            prioritised priority_alpha priority_beta actor_priorities""",
        ),
        _exported("TrajectoryOptions", "rollout trajectories asynchronous backlog"),
        _exported("JointReplayOptions", "batch_size n_step replay_size warmup"),
        _exported("JointTrajectoryOptions", "rollout"),
    ],
    "Environments": [
        Public(
            "tsc.envs.ParallelEnv",
            ParallelEnv,
            "possible_agents state_space graph __init__ reset step look_ahead state render",
        ),
        Public("tsc.envs.SingleSignalEnv", SingleSignalEnv, "__init__ reset step look_ahead action_masks render"),
    ],
}

_INTRODUCTION = """\
# Python API

<!-- `make docs` writes this page from the docstrings. tools/docs/api.py lists the names. -->

The names on this page, and [the flags](flags.md), are the public interface: they keep working in later releases.
Everything else in the package may change. For examples, read [My method](../guides/method.md),
[My algorithm](../guides/algorithm.md) and [From Python](../guides/python.md).

Shapes stand in square brackets, with [these letters](../guides/method.md#the-traffic-as-arrays). In type hints, any
NumPy array is a `tsc.Array`. A class whose heading does not begin with `tsc.` is one that you get from tsc, and never
import."""


def public_members(subject: Any) -> list[str]:
    """List the attributes and methods of a class that belong to the public interface."""
    entries = [entry for section in SECTIONS.values() for entry in section]
    return next(entry.members.split() for entry in entries if entry.subject is subject)


def api_page() -> str:
    """Write the reference of the whole public interface."""
    blocks = [_INTRODUCTION]
    for heading, entries in SECTIONS.items():
        blocks.append(f"## {heading}")
        for entry in entries:
            blocks.append(f"### `{entry.title}`")
            if inspect.isclass(entry.subject):
                blocks += _class_blocks(entry)
            else:
                blocks += _function_blocks(entry.title, entry.subject)
    return "\n\n".join(blocks) + "\n"


def member_text(owner: type, name: str) -> str:
    """Find what documents a member: a line under `Attributes:`, or its docstring. It is empty if nothing does."""
    for base in owner.__mro__:
        for section in _sections(base.__doc__):
            if isinstance(section, griffe.DocstringSectionAttributes):
                for attribute in section.value:
                    if attribute.name == name:
                        return attribute.description
    member = inspect.getattr_static(owner, name, None)
    if member.__doc__ == type(member).__doc__:  # a plain value has the docstring of its type
        return ""
    return inspect.getdoc(member) or ""


def _class_blocks(entry: Public) -> list[str]:
    """Write a class's description, a list of its attributes, and a section for each method."""
    owner, names = entry.subject, entry.members.split()
    methods = [name for name in names if inspect.isfunction(getattr(owner, name, None))]
    attributes = {name: member_text(owner, name) for name in names if name not in methods}
    blocks = _docstring_blocks(owner.__doc__)
    if attributes:
        blocks += ["Attributes:", _bullets(attributes)]
    for name in methods:
        call = {"__init__": owner.__name__, "__call__": owner.__name__.lower()}.get(name, name)
        blocks += [f"#### `{owner.__name__}.{name}`", *_function_blocks(call, getattr(owner, name))]
    return blocks


def _function_blocks(name: str, function: Any) -> list[str]:
    """Write how a function is called under `name`, without its type hints, and then its docstring."""
    parameters = [
        parameter.replace(annotation=inspect.Parameter.empty)
        for parameter in inspect.signature(function).parameters.values()
        if parameter.name != "self"
    ]
    return [f"```python\n{name}{inspect.Signature(parameters)}\n```", *_docstring_blocks(inspect.getdoc(function))]


def _docstring_blocks(docstring: str | None) -> list[str]:
    """Turn a docstring into blocks of Markdown. Its `Attributes:` are left out, since not all of them are public."""
    blocks = []
    for section in _sections(docstring):
        match section:
            case griffe.DocstringSectionText():
                blocks.append(section.value)
            case griffe.DocstringSectionParameters():
                blocks += ["Arguments:", _bullets({item.name: item.description for item in section.value})]
            case griffe.DocstringSectionReturns():
                blocks += [f"Returns: {_one_line(item.description)}" for item in section.value]
            case griffe.DocstringSectionRaises():
                blocks += [f"Raises `{item.annotation}`: {_one_line(item.description)}" for item in section.value]
            case griffe.DocstringSectionAdmonition():
                blocks.append(f"{section.title}: {section.value.description}")
            case griffe.DocstringSectionAttributes():
                pass
            case _:
                raise ValueError(f"The reference cannot show a section of {section.kind.value}:\n{docstring}")
    return blocks


def _sections(docstring: str | None) -> list[griffe.DocstringSection]:
    return griffe.parse_google(griffe.Docstring(docstring or ""), returns_multiple_items=False, warnings=False)


def _bullets(descriptions: dict[str, str]) -> str:
    """Write a list of names with their descriptions. Further paragraphs of a description are indented below it."""
    items = []
    for name, text in descriptions.items():
        summary, _, details = text.partition("\n\n")
        items.append(f"- `{name}`: {_one_line(summary)}")
        if details:
            items.append(f"\n{textwrap.indent(details, '    ')}\n")
    return "\n".join(items).rstrip()


def _one_line(text: str) -> str:
    return re.sub(r"\s+", " ", text)
