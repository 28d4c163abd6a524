"""What every backend gives the supervisor, and what the backends share."""

import time
import traceback
from collections.abc import Callable
from contextlib import suppress
from functools import partial
from typing import Any, NamedTuple, Protocol

from tsc import disks, plugins
from tsc.errors import InputError, ProcessLost, RunError
from tsc.plugins.failures import FileChanged
from tsc.residents.watchdog import watchdog
from tsc.runtime.actor import Actor
from tsc.runtime.job import Job
from tsc.runtime.learner import Learner
from tsc.runtime.messages import Step, TrainingState

HUB = "hub"
START_SECONDS = 180.0  # for a process to start and import its libraries
_SHORTEST_PAUSE, _LONGEST_PAUSE = 0.001, 0.025
_LONGEST_TICK = 1.0


class Fault(NamedTuple):
    """A worker's failure, in words that can be sent to another process."""

    worker: str  # "actor 0", "learner 1" or "hub"
    cause: str
    fatal: type[Exception] | None = None  # the error to end the run with, if a restart cannot help
    died: bool = False  # whether its process ended without a word

    @staticmethod
    def of(worker: str, error: BaseException) -> "Fault":
        """Describe an exception. One of ours ends the run, and any other may be cured by a restart."""
        if isinstance(error, ProcessLost):
            return Fault(worker, error.cause, died=error.died)
        if not plugins.user_failure(error):
            error = disks.full_disk_behind(error) or error
        if isinstance(error, InputError | RunError):
            return Fault(worker, str(error), type(error))
        if text := plugins.user_failure(error):
            if isinstance(error, SystemExit | FileChanged):
                return Fault(worker, f"Your code {text}", RunError)
            return Fault(worker, f"your code {text}")
        return Fault(worker, "it raised an error.\n" + "".join(traceback.format_exception(error)).rstrip())

    def as_error(self) -> Exception:
        """Make the exception that ends a command with this fault."""
        return self.fatal(self.cause) if self.fatal else RunError(f"{self.worker} failed: {self.cause}")


class TeamLost(Exception):
    """The hub or a learner is gone, and with it state that only a checkpoint has."""

    def __init__(self, fault: Fault) -> None:
        self.fault = fault


class Team(Protocol):
    """One launch of a run's hub and workers."""

    def start_hub(self, job: Job, start: TrainingState) -> str:
        """Start the hub from the state `start`. Returns where it runs, for the log."""

    def start_worker(self, name: str) -> str:
        """Start a worker, after ending any predecessor. Returns where it runs."""

    def call(self, method: str, *arguments: Any) -> Any:
        """Call a method of the hub, with a deadline. Raises `TeamLost`."""

    def wait(self) -> list[Fault]:
        """Let the workers work for a moment. Returns the faults of those that have failed."""

    def whereabouts(self, name: str) -> str:
        """Say where a silent worker is in the user's code, if that can be told."""
        return ""

    def close(self) -> None:
        """End every process of the team."""


class RemoteHub:
    """A stand-in for a hub in another process. It turns each use of a method into `call(method, *arguments)`."""

    def __init__(self, call: Callable[..., Any]) -> None:
        self._call = call

    def __getattr__(self, method: str) -> Any:
        return partial(self._call, method)


def worker_names(job: Job) -> list[str]:
    """Name a job's learners and then its actors, as in 'learner 0'."""
    return [*(f"learner {n}" for n in range(len(job.shares))), *(f"actor {n}" for n in range(job.actors))]


def make_worker(name: str, job: Job, hub: Any) -> Actor | Learner:
    """Make the actor or learner that a name from `worker_names` stands for."""
    role, number = name.split()
    return Actor(job, hub, int(number)) if role == "actor" else Learner(job, hub, int(number))


def work(name: str, job: Job, hub: Any) -> Fault:
    """Live as one worker until a fault ends that. At a barrier it asks again after a pause that grows."""
    worker = make_worker(name, job, hub)
    try:
        with watchdog(job.runtime.stall_timeout):
            worker.setup()
            pause = _SHORTEST_PAUSE
            while (step := worker.step()) is not Step.DONE:
                if step is Step.WAITING:
                    started = time.perf_counter()
                    time.sleep(pause)
                    worker.seconds["waiting"] += time.perf_counter() - started
                    pause = min(2 * pause, _LONGEST_PAUSE)
                else:
                    pause = _SHORTEST_PAUSE
    except plugins.FAILURES as error:
        return Fault.of(name, error)
    finally:
        worker.close()
    return Fault(name, "it stopped without a reason.")


class AwakeClock:
    """A clock of the seconds for which this process was seen to run. Time in which the machine slept does not count."""

    def __init__(self) -> None:
        self._last = time.monotonic()
        self._total = 0.0

    def __call__(self) -> float:
        now = time.monotonic()
        self._total += min(now - self._last, _LONGEST_TICK)
        self._last = now
        return self._total


def within(seconds: float, answer: Callable[..., Any]) -> Any:
    """Ask `answer(timeout=...)` until it stops raising `TimeoutError`, for `seconds` of waking time."""
    clock = AwakeClock()
    while clock() < seconds:
        with suppress(TimeoutError):
            return answer(timeout=_LONGEST_TICK / 4)
    raise TimeoutError(f"no answer for {seconds:g} s")
