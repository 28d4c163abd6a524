"""The only file that imports SUMO: a running simulation, in this process (libsumo) or beside it (traci)."""

import contextlib
import getpass
import io
import os
import subprocess
import tempfile
import time
import weakref
from collections.abc import Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from functools import cache, cached_property
from pathlib import Path
from typing import Any, NamedTuple

from tsc.lifetime import kill_with_parent
from tsc.scenario import install
from tsc.sim.sumo.obstacles import Obstacles

_CLOSE_SECONDS = 60
REPLY_SECONDS = 600
_FOR_EVER = 1e9  # seconds
ONLINE = "online"  # SUMO's name for the program that is set from outside
_WALKING = 2  # a stage of a person's plan
_OF_EACH = {  # what can be read of all vehicles at once: libsumo's function, and traci's variable
    "lane": ("getLaneID", "VAR_LANE_ID"),
    "position": ("getLanePosition", "VAR_LANEPOSITION"),
    "route": ("getRouteID", "VAR_ROUTE_ID"),
    "route_index": ("getRouteIndex", "VAR_ROUTE_INDEX"),
    "speed": ("getSpeed", "VAR_SPEED"),
    "acceleration": ("getAcceleration", "VAR_ACCELERATION"),
    "mass": ("getMass", "VAR_MASS"),
    "wait": ("getWaitingTime", "VAR_WAITING_TIME"),
    "co2": ("getCO2Emission", "VAR_CO2EMISSION"),
    "fuel": ("getFuelConsumption", "VAR_FUELCONSUMPTION"),
}


class Vehicles(NamedTuple):
    """The vehicles on the road now, and functions from a vehicle's id to its values."""

    ids: Sequence[str]
    lane: Callable[[str], str]
    position: Callable[[str], float]
    speed: Callable[[str], float]
    wait: Callable[[str], float]
    stop_state: Callable[[str], int]
    next_signals: Callable[[str], Sequence[tuple[str, int, float, str]]]


class Simulation:
    """A running SUMO, however it is reached.

    `api` has the domains that libsumo and traci share: `vehicle`, `lane`, `trafficlight` and so on. SUMO runs in a
    private folder, where it puts the files that it names itself.
    """

    api: Any
    _step: Callable[[float], Any]
    _errors: tuple[type[BaseException], ...]

    def __init__(self, explain: Callable[[str], Exception]) -> None:
        """Keep `explain`, which turns what SUMO said of its input into the error to raise."""
        self._explain = explain
        self.seconds = 0.0  # spent in steps

    def step(self, until: float) -> None:
        """Simulate up to the time `until`, in seconds."""
        started = time.perf_counter()
        try:
            self._step(until)
        except self._errors as error:
            raise self._failure(error) from None
        self.seconds += time.perf_counter() - started

    def take_over(self, signal: str, state: str, protected: str) -> None:
        """Stop the signal's program at `state`. `protected` has a G wherever that program ever has one.

        SUMO discards a vehicle that enters too fast to stop, unless some phase gives its link a protected green. So
        the new program has a second phase that says so, and never comes. `show` rewrites the first.
        """
        lights = self.api.trafficlight
        phases = [lights.Phase(_FOR_EVER, state), lights.Phase(_FOR_EVER, protected)]
        lights.setProgramLogic(signal, lights.Logic(ONLINE, 0, 0, phases))
        lights.setProgram(signal, ONLINE)
        lights.setPhaseDuration(signal, _FOR_EVER)

    def show(self, signal: str, state: str) -> None:
        """Set a signal's lamps to a `state`."""
        self.api.trafficlight.setRedYellowGreenState(signal, state)

    @cached_property
    def _obstacles(self) -> Obstacles:
        return Obstacles(self.api)

    def block(self, road: str, lane: int, position: float, until: float, closed: bool) -> None:
        """Block a lane as `Obstacles.add` does. Call `tend_obstacles` next, and again when that says."""
        self._obstacles.add(road, lane, position, until, closed)

    def tend_obstacles(self) -> float:
        """Look after the blocked lanes, and return the seconds until that is needed again."""
        return self._obstacles.tend()

    def has_obstacles(self) -> bool:
        """Say whether some vehicles on the road are the obstacles of incidents."""
        return self._obstacles.count() > 0

    def vehicle_classes(self) -> dict[str, str]:
        """Map each vehicle type to its class."""
        return {kind: self.api.vehicletype.getVehicleClass(kind) for kind in self.api.vehicletype.getIDList()}

    def route_ends(self) -> dict[str, tuple[str, str]]:
        """Map each vehicle that is on its way, or waits to enter, to the first and the last road of its route."""
        routes = {name: self.api.vehicle.getRoute(name) for name in self.api.vehicle.getLoadedIDList()}
        return {name: (route[0], route[-1]) for name, route in routes.items() if route}

    def expected(self) -> int:
        """Count the vehicles and persons that are on their way or still to come."""
        return int(self.api.simulation.getMinExpectedNumber()) - self._obstacles.count()

    def stands_on_foot(self) -> dict[str, float]:
        """Map each walker who stands to the seconds for which they have now stood on end."""
        person = self.api.person
        waits = ((person.getWaitingTime(name), name) for name in person.getIDList())
        return {name: wait for wait, name in waits if wait and person.getStage(name).type == _WALKING}

    def stranded(self, seconds: float) -> str:
        """Name a vehicle that has stood so long and whose route leads nowhere, if there is one."""
        vehicles = self.vehicles()
        is_valid = self.api.vehicle.isRouteValid
        return next((name for name in vehicles.ids if vehicles.wait(name) >= seconds and not is_valid(name)), "")

    def _failure(self, error: BaseException) -> Exception:
        """Make the error to raise for one of SUMO's."""
        return self._explain(" ".join(str(error).split()))

    def vehicles(self) -> Vehicles:
        """Give access to the vehicles on the road, until the next step."""
        raise NotImplementedError

    def of_each(self, name: str) -> Sequence[Any]:
        """List the `ids` of the vehicles on the road, or in the same order their values that `_OF_EACH` names."""
        raise NotImplementedError

    def pending(self) -> Sequence[str]:
        """List the vehicles that wait to enter the network."""
        return tuple(self.api.simulation.getPendingVehicles())

    def losses(self) -> dict[str, float]:
        """Read the seconds that each vehicle on the road has lost so far."""
        raise NotImplementedError

    def close(self) -> None:
        """End the simulation, and let SUMO finish its files."""
        raise NotImplementedError


def import_libsumo() -> Any:
    """Import libsumo quietly, and explain a system library that is missing."""
    try:
        with contextlib.redirect_stdout(io.StringIO()):  # it comments on the version of pyarrow
            import libsumo
    except ImportError as error:
        raise install.missing_library(str(error)) from None
    return libsumo


class InProcess(Simulation):
    """A simulation in this process, through libsumo.

    libsumo holds one simulation, and a second start would silently replace it: ask `is_taken` first.
    """

    current: "weakref.ref[InProcess] | None" = None
    never_started = True  # in this process

    @staticmethod
    def is_taken() -> bool:
        """Say whether this process already runs a simulation."""
        return InProcess.current is not None and InProcess.current() is not None

    def __init__(
        self,
        arguments: list[str],
        surroundings: contextlib.AbstractContextManager[None],
        explain: Callable[[str], Exception],
    ) -> None:
        """Start SUMO. Each call that lets it work is made within `surroundings`, which enter its folder."""
        super().__init__(explain)
        InProcess.never_started = False
        self._surroundings = surroundings
        libsumo = import_libsumo()
        self.api = libsumo
        self._errors = (libsumo.TraCIException, libsumo.FatalTraCIError)
        # The compiled functions cost less than half of what their Python wrappers do.
        raw = self._raw = libsumo._libsumo
        self._step = raw.simulation_step
        self._ids: Sequence[str] | None = None  # since the last step
        self._getters = (
            raw.vehicle_getLaneID,
            raw.vehicle_getLanePosition,
            raw.vehicle_getSpeed,
            raw.vehicle_getWaitingTime,
            raw.vehicle_getStopState,
            raw.vehicle_getNextTLS,
        )
        try:
            with self._surroundings:
                libsumo.start(["sumo", *arguments])
        except self._errors as error:
            raise self._failure(error) from None
        InProcess.current = weakref.ref(self)

    def step(self, until: float) -> None:
        self._ids = None
        with self._surroundings:
            super().step(until)

    def vehicles(self) -> Vehicles:
        if self._ids is None:
            self._ids = self._raw.vehicle_getIDList()
        return Vehicles(self._ids, *self._getters)

    def of_each(self, name: str) -> Sequence[Any]:
        ids = self.vehicles().ids
        return ids if name == "ids" else list(map(getattr(self._raw, f"vehicle_{_OF_EACH[name][0]}"), ids))

    def tend_obstacles(self) -> float:
        self._ids = None
        return super().tend_obstacles()

    def pending(self) -> Sequence[str]:
        pending: Sequence[str] = self._raw.simulation_getPendingVehicles()
        return pending

    def losses(self) -> dict[str, float]:
        ids = self.vehicles().ids
        return dict(zip(ids, map(self._raw.vehicle_getTimeLoss, ids), strict=True))

    def close(self) -> None:
        if InProcess.current is not None and InProcess.current() is self:
            InProcess.current = None
            with self._surroundings:
                self.api.close()


class OverSocket(Simulation):
    """A simulation in a SUMO process beside this one, through traci."""

    def __init__(self, arguments: list[str], folder: Path, explain: Callable[[str], Exception], program: str) -> None:
        """Start the `program`, which is sumo or sumo-gui, and connect to it."""
        super().__init__(explain)
        import traci
        from filelock import FileLock
        from sumolib.miscutils import getFreeSocketPort

        self._constants = traci.constants
        self._errors = (traci.TraCIException, traci.FatalTraCIError, OSError)
        # Between choosing a port and SUMO binding it, another start could take it and get our simulation.
        with FileLock(Path(tempfile.gettempdir()) / f"tsc-traci-{_user()}.lock", timeout=install.LOAD_SECONDS):
            port = getFreeSocketPort()
            self._process = _spawn([install.binary(program), *arguments, "--remote-port", str(port)], folder)
            self._kill = weakref.finalize(self, self._process.kill)
            self.api = self._connect(port)
        self._step = self.api.simulationStep
        if program == "sumo":  # a person may pause sumo-gui for as long as they like
            self.api._socket.settimeout(REPLY_SECONDS)
        try:
            self.api.getVersion()
        except self._errors as error:
            raise self._failure(error) from None

    def _connect(self, port: int) -> Any:
        """Try to connect until SUMO listens on the `port`, has ended, or has taken too long to load."""
        import traci

        deadline = time.monotonic() + install.LOAD_SECONDS
        while True:
            try:
                return traci.connection.Connection("127.0.0.1", port, None, None, False)
            except OSError as error:
                if self._process.poll() is not None or time.monotonic() > deadline:
                    raise self._failure(error) from None
                time.sleep(0.02)

    def _failure(self, error: BaseException) -> Exception:
        """End SUMO, and make the error to raise: one about its input, or one about the connection."""
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        self._kill()
        if self._process.poll() == 1:  # how it ends after an error in its input
            return self._explain(str(error))
        return ConnectionError(f"SUMO stopped answering ({error}); its exit status is {self._process.poll()}.")

    def _columns(self, *wanted: int) -> list[dict[str, Any]]:
        """Fetch each `wanted` variable of all vehicles in one round trip, by a subscription that expires at once."""
        simulation = self.api.simulation
        now = simulation.getTime()
        simulation.subscribeContext("", self._constants.CMD_GET_VEHICLE_VARIABLE, 0, wanted, now, now)
        found = sorted((simulation.getContextSubscriptionResults("") or {}).items())
        return [{vehicle: values[key] for vehicle, values in found} for key in wanted]

    def vehicles(self) -> Vehicles:
        tc = self._constants
        columns = self._columns(
            tc.VAR_LANE_ID, tc.VAR_LANEPOSITION, tc.VAR_SPEED, tc.VAR_WAITING_TIME, tc.VAR_STOPSTATE, tc.VAR_NEXT_TLS
        )
        return Vehicles(list(columns[0]), *(column.__getitem__ for column in columns))

    def of_each(self, name: str) -> Sequence[Any]:
        if name == "ids":
            return list(self._columns(self._constants.VAR_SPEED)[0])
        return list(self._columns(getattr(self._constants, _OF_EACH[name][1]))[0].values())

    def losses(self) -> dict[str, float]:
        return self._columns(self._constants.VAR_TIMELOSS)[0]

    def close(self) -> None:
        if self._process.poll() is None:
            with contextlib.suppress(*self._errors, subprocess.TimeoutExpired):
                self.api.close(wait=False)
                self._process.wait(_CLOSE_SECONDS)
            self._kill()
            self._process.wait(_CLOSE_SECONDS)


def _spawn(command: list[str], folder: Path) -> "subprocess.Popen[bytes]":
    """Start a silent process in `folder` that ends when this one does."""
    starting = _starter(os.getpid()).submit(
        subprocess.Popen,
        command,
        stdout=subprocess.DEVNULL,
        stderr=subprocess.DEVNULL,
        cwd=folder,
        env=install.environment(),
        start_new_session=True,  # Ctrl-C is for tsc to handle
        preexec_fn=kill_with_parent if os.name == "posix" else None,
    )
    return starting.result(install.LOAD_SECONDS)


def _user() -> str:
    return str(os.getuid()) if hasattr(os, "getuid") else getpass.getuser()


@cache
def _starter(process: int) -> ThreadPoolExecutor:
    """Give the thread that starts SUMO for the `process` of this id. A fork leaves threads behind, so it needs another.

    Linux ties a child's life to the thread that started it, so that must not be a user's short-lived one.
    """
    return ThreadPoolExecutor(1)
