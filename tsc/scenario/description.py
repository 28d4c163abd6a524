"""A scenario: the checked files and SUMO options behind `--scenario`."""

import hashlib
import math
import os
from contextlib import suppress
from dataclasses import dataclass, field, replace
from pathlib import Path

from tsc.errors import InputError
from tsc.options import option
from tsc.scenario import additional, catalog, generated, sumo_options
from tsc.scenario.demand.census import Census
from tsc.scenario.demand.departures import RATES, TRAVELLERS, is_triggered
from tsc.scenario.roads import Roads, read_roads
from tsc.scenario.saved_state import SavedState, read_state, saved_time
from tsc.scenario.xmlfiles import Element, elements, located, seconds

MAX_INCLUDE_DEPTH = 8
MAX_OPEN_DAYS = 30  # of departures, in a scenario without an end
GENERATED_SECONDS = 3600.0
DRAIN_SECONDS = 3600.0  # how long after the last departure a scenario without an end may run
_AS_SAVED = {"trip": "vehicle", "flow": "flowState"}


@dataclass(frozen=True)
class ScenarioOptions:
    """The options that choose the network, its demand, the signals to control and how SUMO runs."""

    scenario: str | None = option(None, "a bundled or RESCO name, a .sumocfg, or a .net.xml")
    routes: tuple[str, ...] = option((), "route files, in place of the scenario's own", paths=True)
    demand_rate: float | None = option(
        None,
        "vehicles per hour for a bare .net.xml, the same at each entry road (default: demand that fits its capacity)",
        above=0,
        high=1e7,
    )
    even_demand: bool = option(False, "with no demand rate, 200 vehicles per hour at each entry road", is_flag=False)
    signals: tuple[str, ...] = option((), "ids of the signals to control (default: all that can be)")
    end: str | None = option(None, "simulation time at which an episode ends, in seconds or as h:m:s")
    scale: float = option(1.0, "factor on the demand, public transport aside", above=0, high=1000)
    sensor_range: float = option(
        200.0,
        "metres that sensors see upstream of a stop line; for camera and loops, 100 if not given",
        low=10,
        high=2000,
    )
    sumo: str = option("libsumo", "how SUMO is run", choices=("libsumo", "traci"))
    sumo_args: str = option("", 'more SUMO options, as one quoted string: "--step-length 0.5"')


@dataclass(frozen=True)
class Scenario:
    """All that an episode needs to start SUMO on a scenario. Times are in seconds of simulation."""

    name: str
    inputs: dict[str, tuple[Path, ...]]  # by SUMO option
    outputs: dict[str, str]  # file names, by SUMO option
    settings: dict[str, str]  # the other SUMO options
    prefix: str  # of every output's name
    suffix: str
    files: tuple[Path, ...]  # all that SUMO or we read
    redirected: frozenset[Path]  # files of which an episode needs a changed copy
    traffic_files: frozenset[Path]  # those that hold travellers, routes or types
    begin: float
    end: float
    open_ended: bool  # stop before `end` once no vehicle is expected
    step: float
    scale: float  # of --scale; the scenario's scale is among the settings
    demand: Census
    generated: str = ""  # the text of a route file that we made
    notes: tuple[str, ...] = ()
    state: SavedState | None = None
    discards: bool = False  # whether it asks SUMO to drop vehicles
    calibrators: tuple[str, ...] = ()  # those that set a flow, and not just a speed or a type

    def hashes(self) -> dict[str, str]:
        """Compute the SHA-256 of each input file, by its path from the folder that they share."""
        digests = {}
        for path, name in self.relative_names().items():
            with path.open("rb") as file:
                digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
        return digests

    def relative_names(self) -> dict[Path, str]:
        """Give each input file its path from the folder that they share."""
        try:
            root = os.path.commonpath([path.parent for path in self.files])
        except ValueError:  # on several Windows drives
            return {path: path.as_posix().replace(":", "") for path in self.files}
        return {path: path.relative_to(root).as_posix() for path in self.files}

    def moved_to(self, folder: Path) -> "Scenario":
        """Make the same scenario with its files under `folder`, by their `relative_names`."""
        moved = {path: folder / name for path, name in self.relative_names().items()}
        return replace(
            self,
            inputs={name: tuple(moved.get(path, path) for path in paths) for name, paths in self.inputs.items()},
            files=tuple(moved.values()),
            redirected=frozenset(moved[path] for path in self.redirected),
            traffic_files=frozenset(moved[path] for path in self.traffic_files),
        )


@dataclass
class _Scan:
    """One pass over the state, route and additional files, and all that they include."""

    roads: Roads
    demand: Census
    files: dict[Path, None] = field(default_factory=dict)
    redirected: set[Path] = field(default_factory=set)
    traffic_files: set[Path] = field(default_factory=set)
    saved: set[tuple[str, str]] = field(default_factory=set)  # the state's travellers, which route files repeat
    teleporting: list[str] = field(default_factory=list)  # vehicle types
    calibrators: list[str] = field(default_factory=list)
    thinned: bool = False  # whether a vehicle type has a scale below 1
    _calibrator: str = ""  # the id of the last one

    def read(self, path: Path, depth: int = 0) -> None:
        """Count the travellers of a file and note its other elements. It is included `depth` files deep."""
        if depth > MAX_INCLUDE_DEPTH:
            raise InputError(f"{path} is included more than {MAX_INCLUDE_DEPTH} files deep. Look for a cycle.")
        self.files[path] = None
        for element in elements(path):
            traveller = (_AS_SAVED.get(element.tag, element.tag), element.attributes.get("id", ""))
            if traveller not in self.saved:
                self.demand.add(element, path, self.roads)
            if element.parent == "snapshot":
                self.saved.add(traveller)
            self._note(element, path, depth)

    def _note(self, element: Element, path: Path, depth: int) -> None:
        """Record what an element means for an episode, and follow a file that it names."""
        tag, attributes, parent, _ = element
        if "tlLogic" in (tag, parent) and parent != "snapshot":
            self.roads.logic.append(element)
        if tag in (*TRAVELLERS, "route", "routeDistribution", "vType", "vTypeDistribution"):
            self.traffic_files.add(path)
        if tag == "calibrator":
            self._calibrator = attributes.get("id", "")
        if (tag == "calibrator" and "file" in attributes) or (
            (tag, parent) == ("flow", "calibrator") and not attributes.keys().isdisjoint((*RATES, "number"))
        ):
            self.calibrators.append(self._calibrator)
        if tag == "vType":
            with suppress(ValueError):  # SUMO refuses that itself
                self.thinned |= float(attributes.get("scale", 1)) < 1
        if teleports := additional.teleport_attributes(tag, attributes):
            self.teleporting.append(attributes.get("id", ""))
        if (
            teleports
            or additional.device_chosen_by(tag, attributes)
            or (tag == "flow" and is_triggered(attributes))
            or tag in ("wautJunction", "snapshot")
            or additional.output_attribute(tag, attributes)
            or additional.is_late_flow(tag, attributes, parent, self.demand.begin)
        ):
            self.redirected.add(path)
        if name := additional.input_attribute(tag, attributes):
            named_file = located(path.parent / attributes[name])
            self.redirected.add(path)
            if tag == "include":
                self.read(named_file, depth + 1)
            else:
                self.files[named_file] = None


def _pop_time(settings: dict[str, str], name: str, default: float) -> float:
    """Take a time option out of the `settings`, in seconds."""
    text = settings.pop(name, str(default))
    try:
        return seconds(text)
    except ValueError:
        raise InputError(f"The {name} '{text}' is not a time. Give --{name} as seconds or as h:m:s.") from None


def _read_options(path: Path, options: ScenarioOptions) -> tuple[dict[str, tuple[Path, ...]], dict[str, str]]:
    """Read SUMO's input files and its other options: the scenario's, and then the user's on top."""
    bare = next(elements(path)).tag == "net"
    inputs: dict[str, tuple[Path, ...]] = {"net-file": (path,)} if bare else {}
    settings = {}
    configured = {} if bare else sumo_options.read_config(path)
    typed = sumo_options.read_arguments(options.sumo_args)
    for source, folder in ((configured, path.parent), (typed, Path.cwd())):
        for name, value in source.items():
            if name in sumo_options.INPUTS:
                kept = inputs.get(name, ()) if name == "additional-files" else ()
                inputs[name] = kept + sumo_options.files_in(value, folder)
            elif name not in sumo_options.IGNORED:
                settings[name] = sumo_options.expand(value)
    if options.routes:
        inputs["route-files"] = tuple(located(Path(name).expanduser()) for name in options.routes)
    if options.end is not None:
        settings["end"] = options.end
    if len(inputs.get("net-file", ())) != 1:
        raise InputError(f'{path} must name one network. Add <net-file value="my.net.xml"/>.')
    for name in ("mesosim", "meso-ltm"):
        if sumo_options.is_on(settings.get(name, "false")):
            raise InputError(f"{path} asks for SUMO's mesoscopic model, which has no lanes to sense. Remove '{name}'.")
    for name in sumo_options.SCORED_OUTPUTS:
        if settings.get(name, "").endswith(".parquet"):
            raise InputError(f"tsc reads the {name} itself, and cannot write it as Parquet. Name a .xml or .csv file.")
    return {name: paths for name, paths in inputs.items() if paths}, settings


def _pop_begin(inputs: dict[str, tuple[Path, ...]], settings: dict[str, str]) -> float:
    """Take the begin out of the `settings`. As in SUMO, a saved state sets it, unless an offset is given too."""
    forced = "begin" in settings and "load-state.offset" in settings
    begin = _pop_time(settings, "begin", 0)
    return saved_time(inputs["load-state"][0]) if "load-state" in inputs and not forced else begin


def _notes(scan: _Scan, settings: dict[str, str], state: SavedState | None) -> list[str]:
    """Say where the run differs from plain SUMO's."""
    notes = [
        f"The scenario's option {name}={settings[name]} is replaced by {value}, so that all runs are scored alike."
        for name, value in sumo_options.SCORING.items()
        if settings.get(name, value) != value
    ]
    if scan.teleporting:
        names = ", ".join(f"'{name}'" for name in list(dict.fromkeys(scan.teleporting))[:5])
        notes.append(f"timeToTeleport is removed from vehicle types ({names}), so that all runs are scored alike.")
    if settings.get("output.format", "xml") != "xml":
        notes.append("The option output.format is ignored. To get another format, name a file .csv or .parquet.")
    if state and state.seeded:
        notes.append("The random generators in the saved state are dropped, so that each seed gives its own episode.")
    if state and state.lost:
        notes.append(
            "The state was saved under signal programs that the scenario lacks, such as those of a tsc "
            "controller. It does not hold their lamps, so these signals start on their own programs."
        )
    notes += [
        f"{file.name} is not sorted by departure (line {line}). It is read whole, where plain SUMO would skip some."
        for file, line in scan.demand.unsorted.items()
    ]
    return notes


def calibrators_refusal(scenario: Scenario) -> str:
    """Say why a scenario with calibrators runs only as it is written."""
    return (
        f"{scenario.files[0]} has calibrators, such as '{scenario.calibrators[0]}'. They add and remove vehicles as "
        "traffic goes, so each controller would face other demand. Only program runs, with unchanged demand. "
        'To fix the demand, evaluate program with --sumo-args "--vehroute-output routes.xml --vehroute-output.sorted", '
        "remove the calibrators, and give that file as --routes."
    )


def _scan_inputs(inputs: dict[str, tuple[Path, ...]], roads: Roads, begin: float, end: float) -> _Scan:
    """Read the state, additional and route files in the order that SUMO does. A negative `end` stands for none."""
    scan = _Scan(roads, Census(begin, end if end >= 0 else math.inf))
    if any(additional.output_attribute(tag, attributes) for tag, attributes, _, _ in roads.logic):
        scan.redirected.add(inputs["net-file"][0])
    for name in ("load-state", "additional-files", "route-files"):
        for file in inputs.get(name, ()):
            scan.demand.start_file()
            scan.read(file)
        if name != "route-files":  # SUMO reads the others whole
            scan.demand.unsorted.clear()
    return scan


def _settle_tripinfo_device(settings: dict[str, str], state: SavedState | None) -> list[str]:
    """Remove a probability with which vehicles would go unrecorded, and return a note if that changes anything."""
    # Every vehicle has this device anyway. A probability of 1 draws random numbers, as it does in plain SUMO.
    probability = settings.pop("device.tripinfo.probability", "-1")
    if probability.rstrip(".0") == "1" and not state:
        settings["device.tripinfo.probability"] = "1"
    elif probability != "-1":
        return ["The option device.tripinfo.probability is ignored, so that every vehicle counts."]
    return []


def _pop_outputs(settings: dict[str, str]) -> dict[str, str]:
    """Take the options that name files for SUMO to write out of the `settings`."""
    if "save-state.times" in settings or "save-state.period" in settings:
        settings.setdefault("save-state.prefix", "state")
    settings.pop("output.format", None)
    written = [name for name in settings if sumo_options.is_output(name)]
    return {name: settings.pop(name) for name in written if settings[name] not in sumo_options.NOWHERE}


def load_scenario(options: ScenarioOptions) -> tuple[Scenario, Roads]:
    """Read and check the scenario that the options name, and return it with its roads.

    A bare network gets generated demand. Whatever cannot be run raises an InputError.
    """
    if not options.scenario:
        raise InputError(f"Give --scenario: a .sumocfg, a .net.xml, or a name such as {catalog.bundled()[0]}.")
    path = catalog.locate(options.scenario)
    inputs, settings = _read_options(path, options)
    begin = _pop_begin(inputs, settings)
    end = _pop_time(settings, "end", -1)
    step = _pop_time(settings, "step-length", 1)
    if 0 <= end <= begin or (options.end is not None and end < 0):
        raise InputError(f"The end ({end:g} s) is not after the begin ({begin:g} s) of {path}. Give a later --end.")
    roads = read_roads(inputs["net-file"][0])
    scan = _scan_inputs(inputs, roads, begin, end)
    state = read_state(inputs["load-state"][0], roads.logic) if "load-state" in inputs else None

    notes = _notes(scan, settings, state)
    if scan.demand.unsorted:
        settings["route-steps"] = "0"
    routes = ""
    if inputs["net-file"] == (path,) and "route-files" not in inputs:
        end = end if end >= 0 else begin + GENERATED_SECONDS
        if options.demand_rate is None and not options.even_demand:
            flows, rate = generated.to_capacity(roads, begin, end)
        else:
            flows, rate = generated.evenly(roads, options.demand_rate, begin, end)
        routes = generated.route_file(flows)
        scan.demand.vehicles += rate * (end - begin) / 3600
        scan.demand.last = end
        notes.append(f"The demand is generated: {rate:.0f} vehicles per hour. Set --scale, or give --routes.")
    elif options.demand_rate is not None:
        raise InputError("--demand-rate is for a bare .net.xml without --routes. Use --scale on existing demand.")

    notes += _settle_tripinfo_device(settings, state)
    outputs = _pop_outputs(settings)
    try:
        scale = float(settings.get("scale", 1))
    except ValueError:
        raise InputError(f"The scale in {path} is not a number. Correct it.") from None
    scan.demand.check_size(scale * options.scale, path)
    if end < 0 and scan.demand.last - begin > MAX_OPEN_DAYS * 86400:
        raise InputError(
            f"{path} has no end, and its last departure is at {scan.demand.last:.0f} s, past the limit of "
            f"{MAX_OPEN_DAYS} days. Give --end."
        )
    others = [file for files in inputs.values() for file in files if file.is_file()]
    scenario = Scenario(
        name=options.scenario if catalog.is_named(options.scenario) else path.name.split(".")[0],
        inputs=inputs,
        prefix=settings.pop("output-prefix", ""),
        suffix=settings.pop("output-suffix", ""),
        outputs=outputs,
        settings=settings,
        files=tuple(dict.fromkeys([path, *others, *(file for file in scan.files if file.is_file())])),
        redirected=frozenset(scan.redirected),
        traffic_files=frozenset(scan.traffic_files),
        begin=begin,
        end=end if end >= 0 else max(scan.demand.last, begin) + DRAIN_SECONDS,
        open_ended=end < 0,
        step=step,
        scale=options.scale,
        demand=scan.demand,
        generated=routes,
        notes=tuple(notes),
        state=state,
        discards=bool(scan.calibrators) or scan.thinned or scale < 1,
        calibrators=tuple(scan.calibrators),
    )
    return scenario, roads
