"""A scenario: the checked files and SUMO options behind `--scenario`."""

import hashlib
import math
import os
from dataclasses import dataclass, field, replace
from pathlib import Path

from tsc.errors import InputError
from tsc.options import option
from tsc.sim import additional, catalog, demand, sumo_options
from tsc.sim.demand import Demand
from tsc.sim.roads import Roads, read_roads
from tsc.sim.xmlfiles import Element, elements, seconds

MAX_INCLUDE_DEPTH = 8
GENERATED_SECONDS = 3600.0
DRAIN_SECONDS = 3600.0  # how long after the last departure a scenario without an end may run


@dataclass(frozen=True)
class ScenarioOptions:
    scenario: str | None = option(None, "a bundled or RESCO name, a .sumocfg, or a .net.xml")
    routes: tuple[str, ...] = option((), "route files, in place of the scenario's own", paths=True)
    demand_rate: float | None = option(
        None, "vehicles per hour generated for a bare .net.xml (default: 200 per entry road)", above=0, high=1e7
    )
    signals: tuple[str, ...] = option((), "ids of the signals to control (default: all that can be)")
    end: str | None = option(None, "simulation time at which an episode ends, in seconds or as h:m:s")
    scale: float = option(1.0, "factor on the demand", above=0, high=1000)
    sensor_range: float = option(200.0, "metres that sensors see upstream of a stop line", low=10, high=2000)
    sumo: str = option("libsumo", "how SUMO is run", choices=("libsumo", "traci"))
    sumo_args: str = option("", 'more SUMO options, as one quoted string: "--step-length 0.5"')


@dataclass(frozen=True)
class Scenario:
    name: str
    inputs: dict[str, tuple[Path, ...]]  # by SUMO option
    outputs: dict[str, str]  # file names, by SUMO option
    settings: dict[str, str]  # the other SUMO options
    prefix: str
    files: tuple[Path, ...]  # all that SUMO or we read
    redirected: frozenset[Path]  # files that an episode needs its own copy of
    begin: float
    end: float
    open_ended: bool  # stop before `end` once no vehicle is expected
    step: float
    scale: float
    demand: Demand
    generated: str = ""  # the text of a route file that we made
    notes: tuple[str, ...] = ()

    def hashes(self) -> dict[str, str]:
        """The SHA-256 of each input, by its path from the folder that they share."""
        digests = {}
        for path, name in self.relative_names().items():
            with path.open("rb") as file:
                digests[name] = hashlib.file_digest(file, "sha256").hexdigest()
        return digests

    def relative_names(self) -> dict[Path, str]:
        try:
            root = os.path.commonpath([path.parent for path in self.files])
        except ValueError:  # on several Windows drives
            return {path: path.as_posix().replace(":", "") for path in self.files}
        return {path: path.relative_to(root).as_posix() for path in self.files}

    def moved_to(self, folder: Path) -> "Scenario":
        """The same scenario, with its files under `folder` by their `relative_names`."""
        moved = {path: folder / name for path, name in self.relative_names().items()}
        return replace(
            self,
            inputs={name: tuple(moved.get(path, path) for path in paths) for name, paths in self.inputs.items()},
            files=tuple(moved.values()),
            redirected=frozenset(moved[path] for path in self.redirected),
        )


@dataclass
class _Scan:
    """One pass over the route and additional files, and all that they include."""

    roads: Roads
    demand: Demand
    files: dict[Path, None] = field(default_factory=dict)
    redirected: set[Path] = field(default_factory=set)
    calibrated: bool = False

    def read(self, path: Path, depth: int = 0) -> None:
        if depth > MAX_INCLUDE_DEPTH:
            raise InputError(f"{path} is included more than {MAX_INCLUDE_DEPTH} files deep. Look for a cycle.")
        self.files[path] = None
        for element in elements(path):
            self.demand.add(element, path, self.roads)
            self._note(element, path, depth)

    def _note(self, element: Element, path: Path, depth: int) -> None:
        tag, attributes, parent, _ = element
        if "tlLogic" in (tag, parent):
            self.roads.logic.append(element)
        self.calibrated |= tag == "calibrator"
        if tag == "wautJunction" or additional.output_attribute(tag, attributes):
            self.redirected.add(path)
        if name := additional.input_attribute(tag, attributes):
            other = (path.parent / attributes[name]).resolve()
            self.redirected.add(path)
            if tag == "include":
                self.read(other, depth + 1)
            else:
                self.files[other] = None


def _time(settings: dict[str, str], name: str, default: float) -> float:
    text = settings.pop(name, str(default))
    try:
        return seconds(text)
    except ValueError:
        raise InputError(f"The {name} '{text}' is not a time. Give --{name} as seconds or as h:m:s.") from None


def _gather(path: Path, options: ScenarioOptions) -> tuple[dict[str, tuple[Path, ...]], dict[str, str]]:
    """SUMO's input files and its other options: the scenario's, then the user's on top."""
    bare = next(elements(path)).tag == "net"
    inputs: dict[str, tuple[Path, ...]] = {"net-file": (path,)} if bare else {}
    settings = {}
    own = {} if bare else sumo_options.read_config(path)
    for source, folder in ((own, path.parent), (sumo_options.read_arguments(options.sumo_args), Path.cwd())):
        for name, value in source.items():
            if name in sumo_options.INPUTS:
                kept = inputs.get(name, ()) if name == "additional-files" else ()
                inputs[name] = kept + sumo_options.files_in(value, folder)
            elif name not in sumo_options.IGNORED:
                settings[name] = value
    if options.routes:
        inputs["route-files"] = tuple(Path(name).resolve() for name in options.routes)
    if options.end is not None:
        settings["end"] = options.end
    if len(inputs.get("net-file", ())) != 1:
        raise InputError(f'{path} must name one network. Add <net-file value="my.net.xml"/>.')
    if settings.get("mesosim", "false").lower() not in ("false", "0", "off", "no"):
        raise InputError(f"{path} asks for SUMO's mesoscopic model, which has no lanes to sense. Remove 'mesosim'.")
    return inputs, settings


def load_scenario(options: ScenarioOptions) -> tuple[Scenario, Roads]:
    if not options.scenario:
        raise InputError(f"Give --scenario: a .sumocfg, a .net.xml, or a name such as {catalog.bundled()[0]}.")
    path = catalog.locate(options.scenario)
    inputs, settings = _gather(path, options)
    begin, end, step = _time(settings, "begin", 0), _time(settings, "end", -1), _time(settings, "step-length", 1)
    if 0 <= end <= begin or (options.end is not None and end < 0):
        raise InputError(f"The end ({end:g} s) is not after the begin ({begin:g} s) of {path}. Give a later --end.")
    roads = read_roads(inputs["net-file"][0])
    scan = _Scan(roads, Demand(begin, end if end >= 0 else math.inf))
    for file in (*inputs.get("additional-files", ()), *inputs.get("route-files", ())):
        scan.read(file)

    notes = [
        f"The scenario's option {name}={settings[name]} is replaced by {value}, so that all runs are scored alike."
        for name, value in sumo_options.SCORING.items()
        if settings.get(name, value) != value
    ]
    notes += [
        f"Warning: {file.name} is not sorted by departure (line {line}), so SUMO leaves vehicles out. Sort it, or give "
        '--sumo-args "--route-steps 0".'
        for file, line in scan.demand.unsorted.items()
        if file in inputs.get("route-files", ()) and settings.get("route-steps") != "0"
    ]
    if scan.calibrated:
        notes.append(
            "Warning: calibrators add and remove vehicles as traffic goes, so controllers may face different demand."
        )
    generated = ""
    if inputs["net-file"] == (path,) and "route-files" not in inputs:
        end = end if end >= 0 else begin + GENERATED_SECONDS
        generated, rate = demand.generate(roads, options.demand_rate, begin, end)
        scan.demand.vehicles += rate * (end - begin) / 3600
        scan.demand.last = end
        notes.append(f"The demand is generated: {rate:.0f} vehicles per hour. Set --demand-rate or give --routes.")
    elif options.demand_rate is not None:
        raise InputError("--demand-rate is for a bare .net.xml without --routes. Use --scale on existing demand.")

    if "save-state.times" in settings or "save-state.period" in settings:
        settings.setdefault("save-state.prefix", "state")
    try:
        scale = float(settings.pop("scale", 1)) * options.scale
    except ValueError:
        raise InputError(f"The scale in {path} is not a number. Correct it.") from None
    others = [file for files in inputs.values() for file in files if file.is_file()]
    scenario = Scenario(
        name=options.scenario if catalog.is_named(options.scenario) else path.name.split(".")[0],
        inputs=inputs,
        prefix=settings.pop("output-prefix", ""),
        outputs={name: settings.pop(name) for name in list(settings) if sumo_options.is_output(name)},
        settings=settings,
        files=tuple(dict.fromkeys([path, *others, *(file for file in scan.files if file.is_file())])),
        redirected=frozenset(scan.redirected),
        begin=begin,
        end=end if end >= 0 else max(scan.demand.last, begin) + DRAIN_SECONDS,
        open_ended=end < 0,
        step=step,
        scale=scale,
        demand=scan.demand,
        generated=generated,
        notes=tuple(notes),
    )
    return scenario, roads
