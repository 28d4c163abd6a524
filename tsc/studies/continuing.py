"""Go on in the folder of a comparison or a search, which an earlier release may have begun."""

import json
import shutil
from collections.abc import Collection, Iterable, Mapping
from pathlib import Path
from typing import Any

from tsc.errors import InputError
from tsc.options import plain
from tsc.sim.conditions.options import ConditionOptions
from tsc.sim.site import Site
from tsc.store.folder import read_record

EARLIER = "earlier-release"
# Formats 2 and 3 each came with other lamps, so episodes from before cannot stand beside new ones.
_COMPARABLE_FROM = 3
_FORMAT_1_DEFAULTS = {
    "actuated": {"max_gap": 3.0, "detector_gap": 2.0},
    "delay-based": {"detector_range": 100.0, "min_time_loss": 1.0},
    "phase-dqn": {"update_ratio": 0.35},
}
# Options that a record may lack, with what that means.
_ADDED = {owner + name: 0.0 for owner in ("", "controller.") for name in ("action_gap", "calm_weight", "greedy_weight")}
_FIXES = {"options": "Use the same", "entries": "Use the same or rename the entry", "inputs": "Restore those files"}
_RESULTS = ("episodes", "episodes.csv", "summary.csv", "summary.md", "summary.tex", "report.html", "figures")


def is_earlier(record: Mapping[str, Any]) -> bool:
    return bool(record["format"] < _COMPARABLE_FROM)


def has_other_defaults(record: Mapping[str, Any]) -> bool:
    return bool(record["format"] == 1)


def _differences(old: Mapping[str, Any], new: Mapping[str, Any], given: Collection[str]) -> list[str]:
    """Between options of format 1 and today's. What the user left to a default may differ."""
    defaults = _FORMAT_1_DEFAULTS.get(old.get("controller", ""), {})
    chosen = [name for name in old if name not in defaults or old[name] != defaults[name]]
    return [name for name in new if name in (*given, *chosen) and {"guard": False, **old}.get(name) != new[name]]


def _changes(old: Mapping[str, Any], new: Mapping[str, Any]) -> list[str]:
    return [name for name in {**old, **new} if (_ADDED | {**old}).get(name) != (_ADDED | {**new}).get(name)]


def _scenario_of(file: str) -> str:
    return file.rpartition(": ")[0]


def require_same(
    path: Path,
    record: Mapping[str, Any],
    sites: Iterable[Site],
    given: Collection[str],
    by_entry: Mapping[str, Collection[str]],
    free: Collection[str] = (),
) -> dict[str, Any]:
    """The stored record, if its results fit this one. The user has `given` some options, and some `by_entry`.

    Entries and scenarios may come and go, and the `free` options may change.
    """
    skipped = {"options": ("demand_version", *free), "entries": (), "inputs": ()}
    stored, record = read_record(path), json.loads(json.dumps(record))
    stored["options"] = plain(ConditionOptions()) | stored["options"]
    if stored["command"] != record["command"]:
        raise InputError(f"{path} already holds results, which are never overwritten. Give another --out.")
    for key in (key for key in ("options", "entries", "inputs") if key in record):
        old, new = ({name: v for name, v in own[key].items() if name not in skipped[key]} for own in (stored, record))
        changed = _changes(old, new)
        if key == "entries":
            found = {
                name: _differences(old[name], own, by_entry[name])
                if has_other_defaults(stored)
                else _changes(old[name], own)
                for name, own in new.items()
                if name in old
            }
            changed = [f"{name}: {', '.join(options)}" for name, options in found.items() if options]
        elif has_other_defaults(stored):
            changed = (
                _differences(old, new, given) if key == "options" else [n for n in changed if n in old and n in new]
            )
        elif key == "inputs" and record["command"] == "compare":
            both = {_scenario_of(name) for name in old} & {_scenario_of(name) for name in new}
            changed = [name for name in changed if _scenario_of(name) in both]
        if changed:
            raise InputError(
                f"{path} holds a {record['command']} with other {key} ({'; '.join(changed)}). "
                f"{_FIXES[key]} to continue it, or give another --out."
            )
    # The version matters only to a bare network's default demand, and was 1 before it was stored.
    version = stored["options"].get("demand_version", 1)
    by_default = any(site.scenario.generated and site.options.demand_rate is None for site in sites)
    if by_default and version != record["options"]["demand_version"]:
        raise InputError(
            f"{path} holds a {record['command']} with another generated demand. "
            f"Give --demand-version {version} to continue it, or another --out."
        )
    return stored


def set_aside(path: Path, record: Mapping[str, Any]) -> None:
    """Move a comparison's test results out of the way of new ones. Its trainings stay."""
    place = path / EARLIER
    if (place / "run.json").exists() and read_record(place)["format"] != record["format"]:
        place /= f"format-{record['format']}"
    place.mkdir(exist_ok=True)
    shutil.copy(path / "run.json", place)
    tables = [file.name for file in path.iterdir() if file.name in record.get("outputs", ())]
    for name in dict.fromkeys([*_RESULTS, *tables]):
        if (path / name).exists():
            (path / name).rename(place / name)
