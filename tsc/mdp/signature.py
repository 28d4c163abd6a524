"""What saved weights and replays mean, so that they are never used for something else."""

from collections.abc import Mapping
from typing import Any

from tsc import plugins
from tsc.errors import InputError
from tsc.mdp.task import Task
from tsc.options import flag
from tsc.scenario.description import ScenarioOptions
from tsc.scenario.topology import Intersection


def signal_signature(signal: Intersection) -> dict[str, list[str]]:
    """Describe a signal by what a model's inputs and outputs stand for."""
    return {"approaches": [approach.lane for approach in signal.approaches], "greens": list(signal.plan.greens)}


def signature(task: Task, durations: bool) -> dict[str, Any]:
    """Describe what weights and replays of a task mean. With `durations`, actions are lengths of green."""
    options = task.options
    settings = {part.name: dict(part.settings) for part in task.config.parts if part.role == "observation"}
    versions = {
        plugins.short(spec): settings.get(spec, {}).get(str(features.version), features.version)
        for spec, features in task.declared.items()
    }
    return {
        "signals": {signal.id: signal_signature(signal) for signal in task.layout.signals},
        "action": "duration" if durations else "phase",
        "observation": [plugins.short(spec) for spec in task.observation_names],
        "versions": versions,
        "features": list(task.spaces.features),
        "frame_stack": options.frame_stack,
        "neighbours": options.neighbours,
        "sensor_range": task.layout.sensor_range,
        "inputs": task.spaces.inputs,
        "reward": [plugins.short(spec) for spec in options.reward],
        "neighbour_reward": options.neighbour_reward,
        "experience": _experience_signature(task, durations),
    }


def _experience_signature(task: Task, durations: bool) -> dict[str, Any]:
    """List what only a replay depends on. Weights still act sensibly when these change, but returns would be wrong."""
    options, timing = task.options, task.layout.timing
    found: dict[str, Any] = {"gamma": options.gamma, "timing": timing.name, "decision_interval": timing.interval}
    if "person-delay" in options.reward or "person-forecast" in options.observation:
        people = [f"{name}={number:g}" for name, number in task.layout.occupancy.items() if number != 1]
        found["occupancy"] = people or ["passenger=1"]
    if durations:
        found |= {"min_green": timing.min_green, "max_green": timing.longest_green}
    names = [name for part in task.config.parts for name, _ in part.settings]
    for part in task.config.parts:
        for name, value in part.settings:
            found[name if names.count(name) == 1 else f"{part.label}.{name}"] = value
    return found


def _shown(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def require_signals(stored: Mapping[str, Any], wanted: Mapping[str, Any], source: str) -> None:
    """Refuse the first signal that is missing on one side, or has other approaches or greens."""
    fix = "Use the scenario and --signals that it was made with."
    for signal in {**wanted, **stored}:
        if signal not in stored:
            raise InputError(f"{source} has nothing for signal '{signal}' of this network. {fix}")
        if signal not in wanted:
            raise InputError(f"{source} is for signal '{signal}', which is not controlled here. {fix}")
        for part in ("approaches", "greens"):
            if stored[signal][part] != wanted[signal][part]:
                raise InputError(
                    f"{source} does not fit signal '{signal}': its {part} were {_shown(stored[signal][part])} "
                    f"and here are {_shown(wanted[signal][part])}. {fix}"
                )


def require_versions(stored: Mapping[str, Any], wanted: Mapping[str, Any], source: str) -> None:
    """Refuse the run `source` if one of its observations has changed its meaning since."""
    for name, old in stored["versions"].items():
        if (new := wanted["versions"].get(name, old)) != old:
            fix = f"Make the run again, or give {old} to the option that sets it, if it has one."
            raise InputError(f"{source} has version {old} of the observation '{name}', and this is {new}. {fix}")


def require_match(
    stored: Mapping[str, Any], wanted: Mapping[str, Any], source: str, experience: bool, portable: bool = False
) -> None:
    """Refuse the first difference between two signatures.

    Args:
        stored: That of a run.
        wanted: That of the task which is to use the run.
        source: The run's name, for the message.
        experience: Whether its replay is wanted, which depends on more than its weights do.
        portable: Whether its weights fit any network.
    """
    require_versions(stored, wanted, source)
    skipped = ["signals", "experience", "versions", "features"]
    if portable:
        skipped.append("inputs")
    else:
        require_signals(stored["signals"], wanted["signals"], source)
    pairs = {name: (stored[name], wanted[name]) for name in wanted if name not in skipped}
    if experience:
        pairs |= {name: (stored["experience"].get(name, new), new) for name, new in wanted["experience"].items()}
    for name, (old, new) in pairs.items():
        if old == new:
            continue
        fix = (
            "Use the same kind of controller." if name in ("action", "inputs") else f"Give {flag(name)} {_shown(old)}."
        )
        if name == "sensor_range" and old < new == ScenarioOptions.sensor_range:
            fix += f" Under --sensors camera or loops it counts as at least {new:g}, so train with those instead."
        first, *others = wanted["signals"]
        raise InputError(
            f"{source} does not fit signal '{first}'{' or the others' if others else ''}: its "
            f"{name.replace('_', ' ')} was {_shown(old)} and here is {_shown(new)}. {fix}"
        )
