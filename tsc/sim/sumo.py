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
from pathlib import Path
from typing import Any, NamedTuple

from tsc.lifetime import kill_with_parent
from tsc.sim import heap, install
from tsc.sim.launch import Launch

_CLOSE_SECONDS = 60
_REPLY_SECONDS = 600
# Linux ties a child's life to the thread that started it, so that must not be a user's short-lived one.
_starter = ThreadPoolExecutor(1)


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
    """`api` has the domains that libsumo and traci share: `vehicle`, `lane`, `trafficlight` and so on."""

    api: Any
    _errors: tuple[type[BaseException], ...]

    def __init__(self, launch: Launch) -> None:
        self.launch = launch

    def step(self, until: float) -> None:
        try:
            self.api.simulationStep(until)
        except self._errors as error:
            raise self._explain(error) from None

    def _explain(self, error: BaseException) -> Exception:
        raise NotImplementedError

    def vehicles(self) -> Vehicles:
        raise NotImplementedError

    def losses(self) -> dict[str, float]:
        """Each vehicle's time loss so far."""
        raise NotImplementedError

    def close(self) -> None:
        raise NotImplementedError


class InProcess(Simulation):
    current: "weakref.ref[InProcess] | None" = None

    def __init__(self, launch: Launch, arguments: list[str], exact: bool) -> None:
        super().__init__(launch)
        try:
            with contextlib.redirect_stdout(io.StringIO()):  # it comments on the version of pyarrow
                import libsumo
        except ImportError as error:
            raise install.missing_library(str(error)) from None
        self.api, self._errors = libsumo, (libsumo.TraCIException, libsumo.FatalTraCIError)
        # The compiled functions cost less than half of what their Python wrappers do.
        raw = self._raw = libsumo._libsumo
        self._getters = (
            raw.vehicle_getLaneID,
            raw.vehicle_getLanePosition,
            raw.vehicle_getSpeed,
            raw.vehicle_getWaitingTime,
            raw.vehicle_getStopState,
            raw.vehicle_getNextTLS,
        )
        try:
            with heap.without_gaps() if exact else contextlib.nullcontext():
                libsumo.start(["sumo", *arguments])
        except self._errors as error:
            raise self._explain(error) from None
        InProcess.current = weakref.ref(self)

    def _explain(self, error: BaseException) -> Exception:
        return self.launch.refusal(install.errors_in(self.launch.messages()) or " ".join(str(error).split()))

    def vehicles(self) -> Vehicles:
        return Vehicles(self._raw.vehicle_getIDList(), *self._getters)

    def losses(self) -> dict[str, float]:
        ids = self._raw.vehicle_getIDList()
        return dict(zip(ids, map(self._raw.vehicle_getTimeLoss, ids), strict=True))

    def close(self) -> None:
        if InProcess.current is not None and InProcess.current() is self:
            InProcess.current = None
            self.api.close()


class OverSocket(Simulation):
    def __init__(self, launch: Launch, arguments: list[str], program: str) -> None:
        super().__init__(launch)
        import traci
        from filelock import FileLock
        from sumolib.miscutils import getFreeSocketPort

        self._constants = traci.constants
        self._errors = (traci.TraCIException, traci.FatalTraCIError, OSError)
        # Between choosing a port and SUMO binding it, another start could take it and get our simulation.
        with FileLock(Path(tempfile.gettempdir()) / f"tsc-traci-{_user()}.lock", timeout=install.LOAD_SECONDS):
            port = getFreeSocketPort()
            self._process = _starter.submit(
                subprocess.Popen,
                [install.binary(program), *arguments, "--remote-port", str(port)],
                stdout=subprocess.DEVNULL,
                stderr=subprocess.DEVNULL,
                env=install.environment(),
                start_new_session=True,  # Ctrl-C is ours to handle
                preexec_fn=kill_with_parent if os.name == "posix" else None,
            ).result(install.LOAD_SECONDS)
            self._kill = weakref.finalize(self, self._process.kill)
            deadline = time.monotonic() + install.LOAD_SECONDS
            while not hasattr(self, "api"):
                try:
                    self.api = traci.connection.Connection("127.0.0.1", port, None, None, False)
                except OSError as error:
                    if self._process.poll() is not None or time.monotonic() > deadline:
                        raise self._explain(error) from None
                    time.sleep(0.02)
        if program == "sumo":  # a person may pause sumo-gui for as long as they like
            self.api._socket.settimeout(_REPLY_SECONDS)
        try:
            self.api.getVersion()
        except self._errors as error:
            raise self._explain(error) from None

    def _explain(self, error: BaseException) -> Exception:
        with contextlib.suppress(subprocess.TimeoutExpired):
            self._process.wait(2)
        self._kill()
        if reason := install.errors_in(self.launch.messages()):
            return self.launch.refusal(reason)
        return ConnectionError(f"SUMO stopped answering ({error}); its exit status is {self._process.poll()}.")

    def _columns(self, *wanted: int) -> list[dict[str, Any]]:
        """One round trip for all vehicles, through a subscription that expires at once."""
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

    def losses(self) -> dict[str, float]:
        return self._columns(self._constants.VAR_TIMELOSS)[0]

    def close(self) -> None:
        if self._process.poll() is None:
            with contextlib.suppress(*self._errors, subprocess.TimeoutExpired):
                self.api.close(wait=False)
                self._process.wait(_CLOSE_SECONDS)
            self._kill()
            self._process.wait(_CLOSE_SECONDS)


def _user() -> str:
    return str(os.getuid()) if hasattr(os, "getuid") else getpass.getuser()


def start(launch: Launch, arguments: list[str], how: str, exact: bool) -> Simulation:
    """`how` is libsumo, traci or gui. `exact` makes libsumo repeat what a fresh process would do.

    libsumo holds one simulation and a second start would silently replace it, so any further one goes over traci.
    """
    if how == "libsumo" and (InProcess.current is None or InProcess.current() is None):
        return InProcess(launch, arguments, exact)
    return OverSocket(launch, arguments, "sumo-gui" if how == "gui" else "sumo")
