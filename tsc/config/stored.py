"""The options that a run has stored, and how new ones combine with them."""

from collections.abc import Mapping
from functools import partial
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.config.code import ROLES, map_specs, pinned_to, specs_in
from tsc.config.run import SITE_OPTIONS, RunConfig, resolve_run, resolve_site
from tsc.errors import InputError
from tsc.options import build, fields, flag, pick
from tsc.plugins.snapshot import Snapshot
from tsc.runtime.job import RuntimeOptions, TrainOptions
from tsc.scenario import catalog
from tsc.scenario.description import ScenarioOptions
from tsc.sim.conditions.options import ROADSIDE
from tsc.sim.timing import TimingOptions
from tsc.store.code import CODE, stored_code, stored_copy
from tsc.store.folder import read_record
from tsc.store.shipped import run_folder

BUDGETS = ("episodes", "updates", "minutes")
# A scenario may have moved; its files are checked by their contents.
_MAY_CHANGE = (*BUDGETS, "sumo", "scenario", "validate_on", "routes", *fields(RuntimeOptions))


def with_demand_version(options: Mapping[str, Any]) -> dict[str, Any]:
    """Stored options, with the default demand of a bare network as it was when they were stored."""
    names = own if isinstance(own := options.get("scenario"), list) else [own]
    bare = any(name and not catalog.is_named(name) and not name.endswith(".sumocfg") for name in names)
    earlier = bare and not options.get("routes") and options.get("demand_rate") is None
    return {"demand_version": 1 if earlier else 2, **options}


def read_run(path: Path, code: Snapshot | None = None) -> dict[str, Any]:
    """A run's record, with options that point to its own copy of the user's code, or to the same `code`."""
    record = read_record(run_folder(path))
    if record["format"] == 1 and "forecast" in record["options"].get("observation", ()):
        record["options"].setdefault("forecast_version", 1)
    return record | {"options": pinned_to(code or stored_code(path / CODE), with_demand_version(record["options"]))}


def with_runs_code(given: Mapping[str, Any]) -> dict[str, Any]:
    """A resumed run keeps its code. A new one takes a file that is gone from the run that it starts from."""
    if given.get("resume"):
        stored = read_run(Path(str(given["resume"])))["options"]
        own = {plugins.short(spec): spec for role in ROLES for spec in specs_in(stored, role)}
        return map_specs(given, lambda spec: own.get(plugins.short(spec), spec))
    sources = build(TrainOptions, {name: given[name] for name in ("load_weights", "load_replay") if name in given})
    for run in filter(None, (sources.load_weights, *sources.load_replay)):
        given = map_specs(given, partial(plugins.relocated, change=partial(stored_copy, Path(run) / CODE)))
    return dict(given)


def resolve_resumed(stored: Mapping[str, Any], given: Mapping[str, Any]) -> RunConfig:
    if given.get("backend", stored["backend"]) != stored["backend"]:
        stored = {**stored, "ray_address": None, "actors": None if stored["actors"] else 0, "learners": None}
    config = resolve_run({**stored, **given})
    # The scenario's old place may be gone, and need not be found.
    before, now = {"guard": False} | resolve_run({**stored, "scenario": None}).plain(), config.plain()
    for name in sorted(given.keys() & now.keys() - {*_MAY_CHANGE}):
        if before.get(name) != now[name]:
            raise InputError(
                f"{flag(name)} cannot change when a run is resumed; it is {before.get(name)}. "
                "Leave it out, or start a new run with --load-weights."
            )
    return config


def site_defaults(stored: Mapping[str, Any], given: Mapping[str, Any], portable: bool) -> dict[str, Any]:
    """A run's site options, less those that only made sense with a scenario, timing or sensors now replaced."""
    if isinstance(stored.get("scenario"), list):  # of a run that had several, none is the default
        stored = {**stored, "scenario": None}
    dropped = [*fields(TimingOptions)] if given.get("timing", stored["timing"]) != stored["timing"] else []
    if given.get("scenario") and resolve_site(pick(given, ScenarioOptions))[0].scenario != stored["scenario"]:
        dropped += ["routes", "demand_rate", "demand_version", "end", *["signals"] * portable]
    if (sensors := given.get("sensors")) and sensors != (old := stored.get("sensors", "ideal")):
        dropped += ["connected_share", *["sensor_range"] * ((sensors in ROADSIDE) != (old in ROADSIDE))]
        dropped += ["sensor_failures"] * (sensors == "connected")
    return {name: value for name, value in pick(stored, *SITE_OPTIONS).items() if name not in dropped}
