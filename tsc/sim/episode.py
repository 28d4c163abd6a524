"""One run of a scenario, from one decision to the next."""

import shutil
import time
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Protocol

import numpy as np

from tsc import disks, lifetime
from tsc.arrays import Array
from tsc.audit.findings import Finding, totals
from tsc.errors import InputError, RunError
from tsc.scenario import install, sumo_options
from tsc.scenario.demand.change import changed_demand
from tsc.scenario.description import calibrators_refusal
from tsc.sim.conditions.incidents import draw_incidents
from tsc.sim.measures.approach_time import UNMEASURED
from tsc.sim.measures.audit import audit
from tsc.sim.measures.scoring import GRIDLOCK_SECONDS, People, score
from tsc.sim.metrics import EMISSIONS
from tsc.sim.reader import TruthReader
from tsc.sim.signals.lamps import Cabinet, Lamps
from tsc.sim.site import Site
from tsc.sim.sumo import connection, fresh, remote
from tsc.sim.sumo.launch import Launch
from tsc.sim.truth import Reading, Truth

_LONGEST_STEP = 30.0  # seconds; each step shows that the episode is alive, and a jam can make SUMO very slow


class Observer(Protocol):
    """Looks at the episode every `period` seconds, without changing it."""

    period: float

    def observe(self, episode: "Episode") -> None: ...


@dataclass(frozen=True)
class Outcome:
    metrics: dict[str, float]
    messages: str  # SUMO's warnings
    files: dict[str, bytes]  # the scenario's own outputs, if they were to be packed
    lamps: list[Finding]  # where they were less safe than the signals' programs


@dataclass(frozen=True)
class Setup:
    """How one episode differs from the scenario as it is written."""

    seed: int
    programs: str | None = None  # SUMO runs the signals itself, with these programs added ("" for none)
    skip: float = 0.0  # seconds of the demand to leave out at the start
    scale: float = 1.0
    gui: bool = False
    exact: bool = True  # whether the seed must repeat exactly, for which SUMO gets a process of its own
    junction_collisions: bool = True  # looking for them changes no trajectory, but takes time
    audited: bool = True  # whether the lamps are recorded and checked
    settings: Mapping[str, object] = field(default_factory=dict)  # more SUMO options


class _IdealCabinet:
    """Its sensors see the truth."""

    def __init__(self, reading: Callable[[], Reading], reader: TruthReader) -> None:
        self._reading, self._reader = reading, reader

    def calls(self) -> tuple[Sequence[int], Sequence[float]]:
        reading = self._reading()
        return reading.link, reading.wait

    def blocked(self, lanes: Sequence[str]) -> bool:
        return self._reader.blocked(lanes)


class Episode:
    """Call `advance` and `request` in turn until `advance` returns None, and then `finish`."""

    def __init__(self, site: Site, setup: Setup, *observers: Observer) -> None:
        self._started = time.perf_counter()
        self.site, self.setup = site, setup
        scenario, ticks = site.scenario, site.timing.ticks
        self._now = self._begin = round(scenario.begin * 1000) + ticks(setup.skip)
        self._end = self._begin + ticks(scenario.end - self.time)
        released = site.layout.ids if setup.programs != "" else ()
        if setup.programs != "" and scenario.calibrators:
            raise InputError(calibrators_refusal(scenario))
        scale, skip = scenario.scale * setup.scale, ticks(setup.skip) / 1000
        travellers = changed_demand(scenario, scale, site.conditions.vary_demand, setup.seed, skip)
        routes, emissions = bool(site.signal_of_road), EMISSIONS.keys() <= setup.settings.keys()
        self.launch = Launch(scenario, setup.programs or "", released, routes, travellers, setup.audited, emissions)
        arguments = self.launch.arguments(setup.seed, setup.junction_collisions, begin=self.time, **setup.settings)
        try:
            self.simulation, self.reader = self._start(arguments)
        except BaseException:
            self.launch.close()
            raise
        self._overhead = time.perf_counter() - self._started  # of starting and closing SUMO
        self._lamps = None
        if setup.programs is None:
            cabinet, simulation = _IdealCabinet(self.reading, self.reader), self.simulation
            self._lamps = Lamps(site.layout, site.rules, self._now, simulation, self.reader, cabinet, scenario.state)
        self._gridlock = False
        self._read_at, self._reading = -1, Reading()
        # Each alarm is a time and a function that returns the seconds until its next call.
        self._alarms: list[tuple[int, Callable[[], float]]] = [(self._now, self._watch_for_gridlock)]
        self._incidents = draw_incidents(scenario, site.busy_roads, site.conditions.incidents, setup.seed)
        if self._incidents:
            self._alarms.append((self._now, self._block_lanes))
        for observer in observers:
            self.add(observer)
        if scenario.open_ended:
            self._alarms.append((self._now, self._watch_for_the_end))

    def _start(self, arguments: list[str]) -> tuple[connection.Simulation, TruthReader]:
        site, setup, launch = self.site, self.setup, self.launch

        def explain(said: str) -> Exception:
            return launch.refusal(install.errors_in(launch.messages()) or said)

        embedded = site.options.sumo == "libsumo" and not setup.gui
        folder = launch.working_folder
        simulation: connection.Simulation
        if embedded and fresh.unused:
            simulation = fresh.start_here(arguments, folder, explain)
        elif embedded and setup.exact and fresh.AVAILABLE:
            return remote.start(arguments, folder, site.wiring, explain)
        elif embedded and not connection.InProcess.is_taken():
            simulation = connection.InProcess(arguments, folder, explain)
        else:
            simulation = connection.OverSocket(arguments, folder, explain, "sumo-gui" if setup.gui else "sumo")
        return simulation, TruthReader(site.wiring, simulation)

    @property
    def sumo_seconds(self) -> float:
        return self._overhead + self.simulation.seconds

    @property
    def time(self) -> float:
        return self._now / 1000

    def advance(self) -> Truth | None:
        """Simulate until some signal is ready for a decision. None when the episode is over."""
        lamps, alarms = self._lamps, self._alarms
        while self._now < self._end:
            wake = lamps.next_wake() if lamps else self._now + self.site.timing.ticks(_LONGEST_STEP)
            target = min(self._end, min([at for at, _ in alarms]), wake)
            if target > self._now:
                self.simulation.step(target / 1000)
                self._now = target
                lifetime.beat()
            for number, (at, ring) in enumerate(alarms):
                if at <= self._now:
                    alarms[number] = (self._now + self.site.timing.ticks(ring()), ring)
            if lamps and self._now < self._end and lamps.wake(self._now):
                return self.look()
        return None

    def add(self, observer: Observer) -> None:
        def ring() -> float:
            observer.observe(self)
            return observer.period

        self._alarms.append((self._now, ring))

    def rely_on(self, cabinet: Cabinet) -> None:
        """Let the state machines know only what this `cabinet` does."""
        assert self._lamps is not None
        self._lamps.cabinet = cabinet

    def reading(self) -> Reading:
        if self._read_at != self._now:
            self._read_at, self._reading = self._now, self.reader.read()
        return self._reading

    def look(self) -> Truth:
        now = self._now

        def unmoved() -> Episode:
            if self._now != now:
                raise RunError("Sensors were read after the simulation had moved on. Keep the arrays, not the Traffic.")
            return self

        truth = Truth(self.site.layout, self.time, lambda: unmoved().reading(), lambda: unmoved().reader.losses())
        if self._lamps:
            truth.signals = self._lamps.states(now)
        return truth

    def request(self, phases: Array, durations: Array | None = None) -> None:
        """Ask for a green at each signal that is due, and perhaps for its seconds."""
        assert self._lamps is not None
        self._lamps.request(
            self._now, self._per_signal(phases), None if durations is None else self._per_signal(durations)
        )

    def phases(self) -> Array:
        """The greens that are shown or on their way."""
        assert self._lamps is not None
        return self._lamps.phases()

    def greens(self) -> list[tuple[int, bool]]:
        """For each signal: that green, and whether it is still on its way."""
        assert self._lamps is not None
        return [(signal.phase, signal.changing) for signal in self._lamps.signals]

    def seconds(self) -> dict[str, float]:
        """Where the time since the start went."""
        spent = {"SUMO": self.sumo_seconds, "sensing": self.reader.seconds}
        return {**spent, "acting": time.perf_counter() - self._started - sum(spent.values())}

    def _per_signal(self, values: Array) -> Array:
        array = np.asarray(values)
        if array.shape != (len(self.site.signals),) or array.dtype.kind not in "biuf":
            raise RunError(
                f"A controller must return one number for each of the {len(self.site.signals)} signals, "
                f"not {array.dtype} values of shape {array.shape}."
            )
        return array

    def _block_lanes(self) -> float:
        while self._incidents and self._incidents[0].start <= self.time:
            _, end, road, lanes, position, closed = self._incidents.pop(0)
            for lane in lanes if end > self.time else ():
                self.simulation.block(road, lane, position, end, closed)
        return min(
            [self.simulation.tend_obstacles(), *(incident.start - self.time for incident in self._incidents[:1])]
        )

    def _watch_for_gridlock(self) -> float:
        """Nobody can reach the limit sooner than the one who has stood longest, so this misses nothing."""
        on_foot = self.simulation.longest_stand_on_foot() if self.site.scenario.demand.persons else 0
        left = GRIDLOCK_SECONDS - max(self.reader.longest_stand(), on_foot)
        self._gridlock |= left < 1e-3
        return 1e9 if self._gridlock else left

    def _watch_for_the_end(self) -> float:
        if self._now > self._begin and not self.simulation.expected():
            self._end = self._now
        return 1.0

    def _check_routes(self) -> None:
        """Fail if a route that SUMO was told to accept has blocked a road. With teleports on, that would not show."""
        lenient = sumo_options.is_on(self.site.scenario.settings.get("ignore-route-errors", "false"))
        if lenient and self._gridlock and (vehicle := self.simulation.stranded(GRIDLOCK_SECONDS)):
            raise InputError(
                f"Vehicle '{vehicle}' has no route to its destination, and blocks its road for good. Correct its "
                "route, or remove all such vehicles with SUMO's duarouter --ignore-errors."
            )

    def finish(self, outputs: Path | None = None, pack: bool = False) -> Outcome:
        """Close SUMO and score the episode. The scenario's own outputs move to the folder `outputs`."""
        try:
            started = time.perf_counter() - self.simulation.seconds  # steps may still be due
            self._check_routes()
            classes = self.simulation.vehicle_classes()
            self.simulation.close()
            self._overhead += time.perf_counter() - self.simulation.seconds - started
            disks.require_room(self.launch.folder)
            people = People(classes, self.site.layout.occupancy)
            metrics = score(self.launch, self._begin / 1000, self.time, self.site.signal_of_road, people)
            if not metrics:
                raise InputError(
                    f"No vehicles were due in {self.site.scenario.files[0]} with seed {self.setup.seed}, so there is "
                    "no delay to report. Raise --scale or --end."
                )
            files = {}
            for name, path in self.launch.finished_outputs().items():
                if pack:
                    files[name] = path.read_bytes()
                elif outputs is not None:
                    (outputs / name).parent.mkdir(parents=True, exist_ok=True)
                    shutil.move(path, outputs / name)
            refused = sum(signal.refused for signal in self._lamps.signals) if self._lamps else 0
            messages = self.launch.messages() + UNMEASURED * bool(self.launch.routes and "approach_time" not in metrics)
            metrics |= {"gridlock": int(self._gridlock), "refused": refused}
            findings = []
            if self.setup.audited:
                findings = audit(self.site, self.launch.lamps_shown(), online=self._lamps is not None)
                metrics |= totals(findings)
            return Outcome(metrics, messages, files, findings)
        finally:
            self.close()

    def close(self) -> None:
        self.simulation.abandon()
        self.launch.close()

    def __enter__(self) -> "Episode":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
