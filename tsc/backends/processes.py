"""The hub in a `multiprocessing` Manager, and a spawned process for each worker."""

import os
import pickle
import secrets
import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from multiprocessing.connection import Connection, wait
from multiprocessing.managers import BaseManager
from pathlib import Path
from typing import Any

from tsc.backends.spawning import Child, end
from tsc.backends.team import HUB, START_SECONDS, Fault, RemoteHub, Team, TeamLost, within, work
from tsc.plugins.loading import enter
from tsc.runtime.hub.hub import Hub
from tsc.runtime.job import Job
from tsc.runtime.messages import Step, TrainingState

_TICK = 0.1
_LONGEST_HOLD = 0.25  # seconds; a learner's calls are also its sign of life


class _LockedHub(Hub):
    """A hub that takes one call at a time, since a Manager serves each client from another thread."""

    _turn = threading.Condition()

    def call(self, method: str, *arguments: Any) -> Any:
        """Call a method of the hub, by its name.

        The answer to a learner that must wait is held back until the next round opens, or for `_LONGEST_HOLD`.
        """
        with self._turn:
            rounds = self._rounds
            answer = getattr(self, method)(*arguments)
            if self._rounds != rounds:
                self._turn.notify_all()
            if answer is Step.WAITING:  # this costs less than asking again and again
                self._turn.wait(_LONGEST_HOLD)
            return answer


class HubManager(BaseManager):
    """The Manager that serves the hub."""


HubManager.register("hub")


def _connect(address: Any, key: bytes) -> Any:
    """Get a proxy of the hub."""
    manager: Any = HubManager(address, key)
    manager.connect()
    return manager.hub()


def _load_job(job_file: Path) -> Job:
    """Read the job, and give this process over to its version of the user's code."""
    job: Job = pickle.loads(job_file.read_bytes())
    enter(job.policy.code)
    return job


def _serve(pipe: Connection, job_file: Path, key: bytes) -> None:
    """Run the hub's Manager, after sending its address."""
    hub = _LockedHub(_load_job(job_file), pipe.recv())
    HubManager.register("hub", callable=lambda: hub, exposed=["call"])
    # A Unix socket or a named pipe, never a network port. Linux's abstract kind leaves no file behind.
    server = HubManager(f"\0tsc-{secrets.token_hex(12)}" if sys.platform == "linux" else None, key).get_server()
    pipe.send(server.address)
    server.serve_forever()


def _work(pipe: Connection, job_file: Path, name: str, address: Any, key: bytes) -> None:
    """Live as one worker, and send the fault that ends that."""
    hub = RemoteHub(_connect(address, key).call)
    pipe.send(work(name, _load_job(job_file), hub))


class ProcessTeam(Team):
    """A team of processes on this machine."""

    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="tsc-", ignore_cleanup_errors=True)
        # Passed as an argument, a large job would block us until the child reads it, with no deadline.
        self._job_file = Path(self._scratch.name) / "job"
        self._key = os.urandom(32)
        self._children: dict[str, Child] = {}
        self._caller = ThreadPoolExecutor(1)

    def _with_deadline(self, function: Callable[[], Any], seconds: float) -> Any:
        """Call the hub from another thread while this one watches the clock, since a proxy has no timeout."""
        try:
            return within(seconds, self._caller.submit(function).result)
        except TimeoutError:
            raise TeamLost(Fault(HUB, f"it did not answer for {seconds:g} s.")) from None
        except (EOFError, OSError):
            raise TeamLost(Fault(HUB, self._children[HUB].how_it_died())) from None

    def start_hub(self, job: Job, start: TrainingState) -> str:
        self._patience = job.runtime.stall_timeout
        self._job_file.write_bytes(pickle.dumps(job))
        child = self._children[HUB] = Child(HUB, self._scratch.name, _serve, self._job_file, self._key)

        def greet() -> None:
            child.pipe.send(start)
            self._address = child.pipe.recv()
            self._hub = _connect(self._address, self._key)

        self._with_deadline(greet, max(START_SECONDS, self._patience))
        return f"process {child.process.pid}"

    def start_worker(self, name: str) -> str:
        if name in self._children:
            end([self._children.pop(name)])
        child = self._children[name] = Child(
            name, self._scratch.name, _work, self._job_file, name, self._address, self._key
        )
        return f"process {child.process.pid}"

    def call(self, method: str, *arguments: Any) -> Any:
        return self._with_deadline(lambda: self._hub.call(method, *arguments), self._patience)

    def wait(self) -> list[Fault]:
        ready = wait([child.pipe for child in self._children.values()], _TICK)
        faults = []
        for name, child in self._children.items():
            if child.pipe in ready:
                try:
                    faults.append(child.pipe.recv())
                except (EOFError, OSError):
                    faults.append(Fault(name, child.how_it_died()))
        return faults

    def whereabouts(self, name: str) -> str:
        return self._children[name].whereabouts()

    def close(self) -> None:
        """Kill every process. All that matters has been saved, so nothing is gained by asking them to stop."""
        end(reversed(self._children.values()))
        self._caller.shutdown(wait=False)  # a call that hung has ended with the hub
        self._scratch.cleanup()
