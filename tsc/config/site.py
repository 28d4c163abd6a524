"""From settings to the options of a site: its scenario, its timing and its conditions."""

import shlex
from collections.abc import Sequence
from dataclasses import replace
from pathlib import Path

from tsc.config.settings import STORED, Origin, Settings
from tsc.config.sources import option_name
from tsc.errors import InputError, unknown
from tsc.options import fields, flag, flags_of
from tsc.runtime.rotation import SiteOptions
from tsc.scenario import catalog, sumo_options
from tsc.scenario.description import ScenarioOptions
from tsc.sim.conditions.options import ROADSIDE, ROADSIDE_RANGE, ConditionOptions
from tsc.sim.timing import TimingOptions
from tsc.store.runs import SavedRun

SITE_OPTIONS = (ScenarioOptions, TimingOptions, ConditionOptions)
SITE_NAMES = [name for options_class in SITE_OPTIONS for name in fields(options_class)]
_NOT_MIXED = ("scenario", "routes", "signals", "sumo")
_OF_ONE_SCENARIO = ("routes", "demand_rate", "even_demand", "end")


def scenario_place(name: str, origin: Origin) -> str:
    """Give the name of a bundled scenario, or else the path that `name` stands for.

    A folder of the user's that holds scenarios wins over a bundled one of its name.
    """
    if not catalog.is_named(name):
        return origin.locate(name)
    folder = origin.folder / name
    if origin.is_stored or (folder / "run.json").exists():
        return name
    return str(folder.absolute()) if any(folder.glob("*.sumocfg")) or any(folder.glob("*/*.sumocfg")) else name


def locate_scenario(name: str, origin: Origin) -> str:
    """Give the name of a bundled scenario, or the full path of the one file that `name` stands for."""
    place = scenario_place(name, origin)
    with origin.blamed():
        return place if catalog.is_named(place) else str(catalog.locate(place))


def parse_site(settings: Settings) -> SiteOptions:
    """Check the options of a site, and make its paths mean the same from any working directory."""
    conditions = settings.build(ConditionOptions)
    if conditions.sensors in ROADSIDE:
        settings = Settings.of({"sensor_range": ROADSIDE_RANGE}, STORED) | settings
    scenario = settings.build(ScenarioOptions)
    if scenario.scenario:
        scenario = replace(scenario, scenario=locate_scenario(scenario.scenario, settings.origin("scenario")))
    if scenario.sumo_args:
        origin = settings.origin("sumo_args")
        with origin.blamed():
            scenario = replace(scenario, sumo_args=sumo_options.absolute_arguments(scenario.sumo_args, origin.locate))
    routes = tuple(str(Path(settings.origin("routes").locate(name)).resolve()) for name in scenario.routes)
    return SiteOptions(replace(scenario, routes=routes), settings.build(TimingOptions), conditions)


def trained_site(run: SavedRun, given: Settings) -> Settings:
    """Give a run's site options as defaults, less those that belong to a scenario, timing or sensors now replaced."""
    stored = Settings.of(run.record["options"], STORED).only(SITE_NAMES)
    if isinstance(stored.get("scenario"), list):  # of several, none is the default
        stored = stored.without("scenario")
    dropped: list[str] = []
    if given.get("timing", stored.get("timing")) != stored.get("timing"):
        dropped += fields(TimingOptions)
    if "scenario" in given and parse_site(given.only(["scenario"])).scenario.scenario != stored.get("scenario"):
        dropped += _OF_ONE_SCENARIO
        if run.is_portable:
            dropped.append("signals")
    before = stored.get("sensors", ConditionOptions.sensors)
    if (sensors := given.get("sensors", before)) != before:
        dropped.append("connected_share")
        if (sensors in ROADSIDE) != (before in ROADSIDE):
            dropped.append("sensor_range")
        if sensors == "connected":
            dropped.append("sensor_failures")
    return stored.without(*dropped)


def site_of_replays(runs: Sequence[SavedRun], given: Settings) -> Settings:
    """Give the first run's site options as defaults. Runs with different signals bring all their scenarios."""
    defaults = trained_site(runs[0], given)
    signals = [run.record["signature"]["signals"] for run in runs]
    scenarios = list(dict.fromkeys(run.option("scenario") for run in runs))
    if len(scenarios) == 1 or all(each == signals[0] for each in signals):
        return defaults
    kept = defaults.without(*_OF_ONE_SCENARIO, "signals", "sumo_args")
    return kept | Settings.of({"scenario": scenarios}, STORED)


def trained_timings(run: SavedRun) -> list[str]:
    """List the timings that a run was trained under."""
    mixed = [_read_mix(words, STORED) for words in run.option("mix") or [""]]
    return sorted({settings.get("timing", run.option("timing")) for settings in mixed})


def parse_mixed_site(words: str, origin: Origin, usual: Settings) -> SiteOptions:
    """Parse the `usual` site options, with those that one value of `--mix` changes."""
    with origin.blamed():
        changes = _read_mix(words, Origin())
        known = [name for name in flags_of(*SITE_OPTIONS) if name not in _NOT_MIXED]
        for name in changes.typed():
            if name not in known:
                raise unknown("option in --mix:", flag(name)[2:], [flag(other)[2:] for other in known])
        # What only followed from the run's sensors does not hold for others.
        sensors_alone = parse_site(usual.only(["sensors"])).scenario
        if parse_site(usual).scenario.sensor_range == sensors_alone.sensor_range:
            usual = usual.without("sensor_range")
        if changes.get("sensors", "connected") != "connected":
            usual = usual.without("connected_share")
        try:
            return parse_site(usual | changes)
        except InputError as error:
            raise InputError(f"--mix '{words}': {error}") from None


def with_absolute_inputs(words: str, origin: Origin) -> str:
    """Rewrite one value of `--mix`, so that the files in its `sumo-args` are the same from any working directory."""
    with origin.blamed():
        values = {name: setting.value for name, setting in _read_mix(words, origin).items()}
        arguments = values.get("sumo_args", "")
        absolute = sumo_options.absolute_arguments(arguments, origin.locate)
    if absolute == arguments:
        return words
    return shlex.join(f"{flag(name)[2:]}={value}" for name, value in (values | {"sumo_args": absolute}).items())


def _read_mix(words: str, origin: Origin) -> Settings:
    """Split one value of `--mix` into the options that it sets."""
    try:
        pairs = [word.split("=", 1) for word in shlex.split(words)]
        return Settings.of({option_name(name): value for name, value in pairs}, origin)
    except ValueError:
        raise InputError(
            f"--mix '{words}' needs options with their values, as in 'timing=resco sensors=camera'."
        ) from None
