"""One run of a scenario, from one decision to the next."""

import shutil
import time
from collections.abc import Callable, Iterator, Mapping, Sequence
from contextlib import chdir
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
from tsc.sim.jams.records import Jam
from tsc.sim.jams.watch import GridlockWatch
from tsc.sim.measures.approach_time import UNMEASURED
from tsc.sim.measures.audit import audit
from tsc.sim.measures.scoring import GRIDLOCK_SECONDS, People, Trips, score
from tsc.sim.metrics import EMISSIONS, LOOK_AHEADS
from tsc.sim.reader import TruthReader
from tsc.sim.readings import Readings
from tsc.sim.signals.lamps import Cabinet, Lamps
from tsc.sim.signals.logged import LampLog
from tsc.sim.site import Site
from tsc.sim.sumo import connection, fresh
from tsc.sim.sumo.launch import Launch
from tsc.sim.truth import Reading, Truth

_LONGEST_STEP = 30.0  # seconds; each step shows that the episode is alive, and a jam can make SUMO very slow


class Observer(Protocol):
    """Something that looks at the episode every `period` seconds, without changing it."""

    period: float

    def observe(self, episode: "Episode") -> None: ...


@dataclass(frozen=True)
class Outcome:
    """What a finished episode leaves behind."""

    metrics: dict[str, float]
    messages: str  # SUMO's warnings
    files: dict[str, bytes]  # the outputs that the scenario asked for, if they were to be packed
    lamps: list[Finding]  # where they were less safe than the signals' programs
    trips: Trips | None  # if they were asked for
    shown: Sequence[tuple[str, str, str, str]]  # each change of the lamps: time, signal, program and state
    jams: Sequence[Jam] = ()  # if they were diagnosed


@dataclass(frozen=True)
class Setup:
    """How one episode differs from the scenario as it is written."""

    seed: int
    programs: str | None = None  # SUMO runs the signals itself, with these programs added ("" for none)
    log: LampLog | None = None  # what those programs will show, so that the episode can stop at their decisions
    untouched: frozenset[str] = frozenset()  # signals that those programs leave on their timetable of programs
    skip: float = 0.0  # seconds of the demand to leave out at the start
    scale: float = 1.0  # a factor on the demand
    gui: bool = False
    junction_collisions: bool = True  # looking for them changes no trajectory, but takes time
    audited: bool = True  # whether the lamps are recorded and checked
    diagnosed: bool = False  # whether the cause of each jam is found, which needs that record
    settings: Mapping[str, object] = field(default_factory=dict)  # more SUMO options


class Episode:
    """One running simulation. Call `advance` and `request` in turn until `advance` returns None, and then `finish`."""

    def __init__(self, site: Site, setup: Setup, *observers: Observer) -> None:
        """Start SUMO, and take the signals over unless `setup.programs` leaves them to it."""
        self._started = time.perf_counter()
        self.site, self.setup = site, setup
        scenario = site.scenario
        # Times that are kept here are in milliseconds.
        self._now = self._begin = round(scenario.begin * 1000) + site.timing.ticks(setup.skip)
        self._end = self._begin + site.timing.ticks(scenario.end - self.time)
        self.launch = self._prepare_files()
        arguments = self.launch.arguments(setup.seed, setup.junction_collisions, begin=self.time, **setup.settings)
        try:
            self.simulation, self.reader = self._start(arguments)
        except BaseException:
            self.launch.close()
            raise
        self._overhead = time.perf_counter() - self._started  # seconds of starting and closing SUMO
        self._saved_routes = self.simulation.route_ends() if scenario.state else {}  # SUMO's records lack their origins
        self._readings = Readings(site.layout, self.reader)
        self._lamps = None
        if setup.programs is None or setup.log:
            self._lamps = Lamps(
                site.layout,
                site.rules,
                self._now,
                self.simulation,
                self.reader,
                self._readings,
                scenario.state,
                setup.log,
            )
        self.look_aheads = 0  # the copies in which the future has been simulated
        self._watch = GridlockWatch(scenario, self.reader, self.time, setup.diagnosed and setup.audited)
        # Each alarm is a time and a function that returns the seconds until its next call.
        self._alarms: list[tuple[int, Callable[[], float]]] = [(self._now, lambda: self._watch.check(self.time))]
        self._observing: list[Callable[[], float]] = []  # the alarms of observers
        self._next_alarm = self._now
        self._incidents = draw_incidents(scenario, site.busy_roads, site.conditions.incidents, setup.seed)
        if self._incidents:
            self._alarms.append((self._now, self._block_lanes))
        for observer in observers:
            self.add(observer)
        if scenario.open_ended:
            self._alarms.append((self._now, self._watch_for_the_end))

    def _prepare_files(self) -> Launch:
        """Write the demand and the programs of this episode into a folder for SUMO."""
        site, setup, scenario = self.site, self.setup, self.site.scenario
        as_written = setup.programs == ""  # the signals keep the scenario's programs
        if scenario.calibrators and not as_written:
            raise InputError(calibrators_refusal(scenario))
        scale = scenario.scale * setup.scale
        skip = site.timing.ticks(setup.skip) / 1000
        return Launch(
            scenario,
            extra=setup.programs or "",
            released=() if as_written else set(site.layout.ids) - setup.untouched,
            routes=bool(site.signal_of_road),
            travellers=changed_demand(scenario, scale, site.conditions.vary_demand, setup.seed, skip),
            lamps=setup.audited,
            emissions=EMISSIONS.keys() <= setup.settings.keys(),
        )

    def _start(self, arguments: list[str]) -> tuple[connection.Simulation, TruthReader]:
        """Start SUMO in this process, or else over a socket. In a used process, libsumo may not repeat a seed."""
        site, setup, launch = self.site, self.setup, self.launch

        def explain(said: str) -> Exception:
            return launch.refusal(install.errors_in(launch.messages()) or said)

        embedded = site.options.sumo == "libsumo" and not setup.gui
        folder = launch.working_folder
        simulation: connection.Simulation
        if embedded and fresh.unused:
            simulation = fresh.start_here(arguments, folder, explain)
        elif embedded and not connection.InProcess.is_taken():
            simulation = connection.InProcess(arguments, chdir(str(folder)), explain)
        else:
            simulation = connection.OverSocket(arguments, folder, explain, "sumo-gui" if setup.gui else "sumo")
        return simulation, TruthReader(site.wiring, simulation)

    @property
    def sumo_seconds(self) -> float:
        """The wall time that SUMO has taken so far."""
        return self._overhead + self.simulation.seconds

    @property
    def time(self) -> float:
        """The simulation's time, in seconds."""
        return self._now / 1000

    def advance(self) -> Truth | None:
        """Simulate until some signal is ready for a decision, and return the truth then. None at the episode's end."""
        lamps = self._lamps
        while self._now < self._end:
            wake = lamps.next_wake() if lamps else self._now + self.site.timing.ticks(_LONGEST_STEP)
            target = min(self._end, self._next_alarm, wake)
            if target > self._now:
                self.simulation.step(target / 1000)
                self._now = target
                self._readings.forget()
                lifetime.beat()
            if self._next_alarm <= self._now:
                self._ring_alarms()
            if lamps and self._now < self._end and lamps.wake(self._now):
                return self.look()
        return None

    def _ring_alarms(self) -> None:
        """Call the alarms that are due, and set each again."""
        for number, (at, alarm) in enumerate(self._alarms):
            if at <= self._now:
                self._alarms[number] = (self._now + self.site.timing.ticks(alarm()), alarm)
        self._next_alarm = min([at for at, _ in self._alarms])

    def window(self, seconds: float, *observers: Observer) -> Iterator[Truth]:
        """End a copy of the episode after `seconds` at most, and yield the truth at each decision before then.

        The `observers` replace all others. Afterwards, `look` gives what the episode itself would show at that time.
        """
        assert self._lamps is not None
        self._end = min(self._end, self._now + self.site.timing.ticks(seconds))
        self._watch.diagnoses = False
        self._alarms = [(at, alarm) for at, alarm in self._alarms if alarm not in self._observing]
        for observer in observers:
            self.add(observer)
        yield from iter(self.advance, None)
        self._lamps.wake(self._now)

    def add(self, observer: Observer) -> None:
        """Have an `observer` look at the episode now, and then once in each of its periods."""

        def alarm() -> float:
            observer.observe(self)
            return observer.period

        self._observing.append(alarm)
        self._alarms.append((self._now, alarm))
        self._next_alarm = self._now

    def rely_on(self, cabinet: Cabinet) -> None:
        """Let the state machines know only what this `cabinet` does."""
        assert self._lamps is not None
        self._lamps.cabinet = cabinet

    def reading(self) -> Reading:
        """Read the travellers near the signals. SUMO is asked at most once for each moment."""
        return self._readings.whole()

    def look(self) -> Truth:
        """Give the truth at this moment. Its traffic must be read before the episode advances."""
        now = self._now

        def unless_moved_on() -> Episode:
            if self._now != now:
                raise RunError("Sensors were read after the simulation had moved on. Keep the arrays, not the Traffic.")
            return self

        truth = Truth(
            self.site.layout,
            now / 1000,
            lambda: unless_moved_on().reading(),
            lambda: unless_moved_on().reader.losses(),
            lambda signals: unless_moved_on()._readings.at(signals),
            lambda name: unless_moved_on().reader.of_each(name),
        )
        if self._lamps:
            truth.signals = self._lamps.states(now)
        return truth

    def request(self, phases: Array, durations: Array | None = None) -> None:
        """Ask each signal that is due for its entry of `phases` [S], and of `durations` [S] in seconds."""
        assert self._lamps is not None
        self._lamps.request(
            self._now, self._per_signal(phases), None if durations is None else self._per_signal(durations)
        )

    def phases(self) -> Array:
        """List the green [S] that each signal shows, or that its change leads to."""
        assert self._lamps is not None
        return self._lamps.phases()

    def greens(self) -> list[tuple[int, bool]]:
        """List each signal's green as in `phases`, paired with whether the change to it is still under way."""
        assert self._lamps is not None
        return [(signal.phase, signal.changing) for signal in self._lamps.signals]

    def seconds(self) -> dict[str, float]:
        """Split the wall time since the start into that of SUMO, of sensing and of acting."""
        spent = {"SUMO": self.sumo_seconds, "sensing": self.reader.seconds}
        return {**spent, "acting": time.perf_counter() - self._started - sum(spent.values())}

    def _per_signal(self, values: Array) -> Array:
        """Make an array of what a controller returned, and fail unless it has one number for each signal."""
        array = np.asarray(values)
        if array.shape != (len(self.site.signals),) or array.dtype.kind not in "biuf":
            given = "None" if values is None else f"{array.dtype} values of shape {array.shape}"
            raise RunError(
                f"A controller must return one number for each of the {len(self.site.signals)} signals, not {given}."
            )
        return array

    def _block_lanes(self) -> float:
        """Begin the incidents that are due, and tend the others. Return the seconds until that is needed again."""
        while self._incidents and self._incidents[0].start <= self.time:
            _, end, road, lanes, position, closed = self._incidents.pop(0)
            if end > self.time:
                for lane in lanes:
                    self.simulation.block(road, lane, position, end, closed)
        seconds = self.simulation.tend_obstacles()
        if self._incidents:
            seconds = min(seconds, self._incidents[0].start - self.time)
        return seconds

    def _watch_for_the_end(self) -> float:
        """End an open-ended episode once everyone has arrived. Return the seconds until the next look."""
        if self._now > self._begin and not self.simulation.expected():
            self._end = self._now
        return 1.0

    def _check_routes(self) -> None:
        """Fail if a route that SUMO was told to accept has blocked a road. With teleports on, that would not show."""
        lenient = sumo_options.is_on(self.site.scenario.settings.get("ignore-route-errors", "false"))
        if lenient and self._watch.gridlock and (vehicle := self.simulation.stranded(GRIDLOCK_SECONDS)):
            raise InputError(
                f"Vehicle '{vehicle}' has no route to its destination, and blocks its road for good. Correct its "
                "route, or remove all such vehicles with SUMO's duarouter --ignore-errors."
            )

    def finish(self, outputs: Path | None = None, pack: bool = False, with_trips: bool = False) -> Outcome:
        """Close SUMO, score the episode and audit its lamps.

        Args:
            outputs: The folder to which the outputs that the scenario asked for are moved. None drops them.
            pack: Whether to return those outputs in the outcome instead.
            with_trips: Whether to return the tables of trips.
        """
        try:
            started = time.perf_counter()
            self._check_routes()
            self._watch.end(self.time)
            classes, pending = self.simulation.vehicle_classes(), set(self.simulation.pending())
            route_ends = self.simulation.route_ends() | self._saved_routes if with_trips else None
            self.simulation.close()
            self._overhead += time.perf_counter() - started
            disks.require_room(self.launch.folder)
            people = People(classes, self.site.layout.occupancy)
            begin = self._begin / 1000
            metrics, trips = score(self.launch, begin, self.time, self.site.signal_of_road, people, pending, route_ends)
            if not metrics:
                raise InputError(
                    f"No vehicles were due in {self.site.scenario.files[0]} with seed {self.setup.seed}, so there is "
                    "no delay to report. Raise --scale or --end."
                )
            files = self._deliver_outputs(outputs, pack)
            refused = sum(signal.refused for signal in self._lamps.signals) if self._lamps else 0
            messages = self.launch.messages()
            if self.launch.routes and "approach_time" not in metrics:
                messages += UNMEASURED
            metrics |= {"gridlock": int(self._watch.gridlock), "refused": refused}
            if self.look_aheads:
                metrics[LOOK_AHEADS] = self.look_aheads
            findings, shown = [], self.launch.lamps_shown()
            if self.setup.audited:
                findings = audit(self.site, shown, online=self.setup.programs is None)
                metrics |= totals(findings)
            return Outcome(metrics, messages, files, findings, trips, shown, self._watch.jams(shown))
        finally:
            self.close()

    def _deliver_outputs(self, folder: Path | None, pack: bool) -> dict[str, bytes]:
        """Return the outputs that the scenario asked for by name if `pack` is set, or else move them to `folder`."""
        finished = self.launch.finished_outputs()
        if pack:
            return {name: path.read_bytes() for name, path in finished.items()}
        if folder is not None:
            for name, path in finished.items():
                (folder / name).parent.mkdir(parents=True, exist_ok=True)
                shutil.move(path, folder / name)
        return {}

    def close(self) -> None:
        """End SUMO and remove its files, without a score. It is safe to call this again."""
        self.simulation.close()
        self.launch.close()

    def __enter__(self) -> "Episode":
        return self

    def __exit__(self, *_: object) -> None:
        self.close()
