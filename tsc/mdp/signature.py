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
    return {"approaches": [a.lane for a in signal.approaches], "greens": list(signal.plan.greens)}


def signature(task: Task, durations: bool) -> dict[str, Any]:
    options, timing = task.options, task.layout.timing
    own = [(part.label, *setting) for part in task.config.parts for setting in part.settings]
    names = [name for _, name, _ in own]
    own_options = {name if names.count(name) == 1 else f"{label}.{name}": value for label, name, value in own}
    settings = {part.name: dict(part.settings) for part in task.config.parts if part.role == "observation"}
    versions = {spec: settings.get(spec, {}).get(str(f.version), f.version) for spec, f in task.declared.items()}
    people = [f"{name}={number:g}" for name, number in task.layout.occupancy.items() if number != 1]
    weighted = "person-delay" in options.reward or "person-forecast" in options.observation
    return {
        "signals": {signal.id: signal_signature(signal) for signal in task.layout.signals},
        "action": "duration" if durations else "phase",
        "observation": [plugins.short(spec) for spec in task.observation_names],
        "versions": {plugins.short(spec): version for spec, version in versions.items()},
        "features": list(task.spaces.features),
        "frame_stack": options.frame_stack,
        "neighbours": options.neighbours,
        "sensor_range": task.layout.sensor_range,
        "inputs": task.spaces.inputs,
        "reward": [plugins.short(spec) for spec in options.reward],
        "neighbour_reward": options.neighbour_reward,
        # Weights still act sensibly when these change; stored returns and durations would be wrong.
        "experience": {
            "gamma": options.gamma,
            "timing": timing.name,
            "decision_interval": timing.interval,
            **({"occupancy": people or ["passenger=1"]} if weighted else {}),
            **({"min_green": timing.min_green, "max_green": timing.longest_green} if durations else {}),
            **own_options,
        },
    }


def _shown(value: Any) -> str:
    return ",".join(map(str, value)) if isinstance(value, list) else str(value)


def recording_flags(stored: Mapping[str, Any], wanted: Mapping[str, Any]) -> str:
    """The flags of `evaluate --save-replay` that give the `wanted` task, where the `stored` one differs."""
    old, new = ({**own, **own["experience"]} for own in (stored, wanted))
    names = [name for name in ("observation", "reward", "gamma") if old[name] != new[name]]
    return " ".join(f"{flag(name)} {_shown(new[name])}" for name in names)


def _require_signals(theirs: Mapping[str, Any], ours: Mapping[str, Any], source: str) -> None:
    fix = "Use the scenario and --signals that it was made with. Only weights from --share fit other networks."
    for signal in {**ours, **theirs}:
        if signal not in theirs:
            raise InputError(f"{source} has nothing for signal '{signal}' of this network. {fix}")
        if signal not in ours:
            raise InputError(f"{source} is for signal '{signal}', which is not controlled here. {fix}")
        for part in ("approaches", "greens"):
            if theirs[signal][part] != ours[signal][part]:
                raise InputError(
                    f"{source} does not fit signal '{signal}': its {part} were {_shown(theirs[signal][part])} "
                    f"and here are {_shown(ours[signal][part])}. {fix}"
                )


def require_versions(stored: Mapping[str, Any], wanted: Mapping[str, Any], source: str) -> None:
    for name, old in stored.get("versions", {}).items():  # early runs have none
        if (new := wanted["versions"].get(name, old)) != old:
            fix = (
                f"Make the run again, or give {old} to the option that sets it, if it has one like --forecast-version."
            )
            raise InputError(f"{source} has version {old} of the observation '{name}', and this is {new}. {fix}")


def require_match(
    stored: Mapping[str, Any], wanted: Mapping[str, Any], source: str, experience: bool, portable: bool = False
) -> None:
    """Refuse the first difference. `experience` adds what only a replay depends on. `portable` weights fit anywhere."""
    ours, skipped = (
        wanted["signals"],
        ("signals", "experience", "versions", "features", *(["inputs"] if portable else [])),
    )
    require_versions(stored, wanted, source)
    if not portable:
        _require_signals(stored["signals"], ours, source)
    settings = {name: (stored[name], wanted[name]) for name in wanted if name not in skipped}
    if experience:
        settings |= {
            name: (stored["experience"].get(name, value), value) for name, value in wanted["experience"].items()
        }
    for name, (old, new) in settings.items():
        if old != new:
            fix = (
                "Use the same kind of controller."
                if name in ("action", "inputs")
                else f"Give {flag(name)} {_shown(old)}."
            )
            if name == "sensor_range" and old < new == ScenarioOptions.sensor_range:
                fix += f" Under --sensors camera or loops it counts as at least {new:g}, so train with those instead."
            raise InputError(
                f"{source} does not fit signal '{next(iter(ours))}'{' or the others' if len(ours) > 1 else ''}: its "
                f"{name.replace('_', ' ')} was {_shown(old)} and here is {_shown(new)}. {fix}"
            )
