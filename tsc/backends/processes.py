"""The hub in a `multiprocessing` Manager, and a spawned process for each worker."""

import os
import pickle
import queue
import secrets
import sys
import tempfile
import threading
from collections.abc import Callable
from concurrent.futures import Future
from multiprocessing.connection import Connection, wait
from multiprocessing.managers import BaseManager
from pathlib import Path
from typing import Any

from tsc.backends.spawning import Child, end
from tsc.backends.team import HUB, START_SECONDS, AwakeClock, Fault, Team, TeamLost, work
from tsc.runtime.hub.hub import Hub
from tsc.runtime.job import Job
from tsc.runtime.messages import Snapshot

_TICK = 0.1


class HubManager(BaseManager):
    pass


HubManager.register("hub")


def _connect(address: Any, key: bytes) -> Any:
    manager: Any = HubManager(address, key)
    manager.connect()
    return manager.hub()


def _serve(pipe: Connection, job_file: Path, key: bytes) -> None:
    hub = Hub(pickle.loads(job_file.read_bytes()), pipe.recv())
    HubManager.register("hub", callable=lambda: hub)
    # A Unix socket or a named pipe, never a network port. Linux's abstract kind leaves no file behind.
    server = HubManager(f"\0tsc-{secrets.token_hex(12)}" if sys.platform == "linux" else None, key).get_server()
    pipe.send(server.address)
    server.serve_forever()


def _work(pipe: Connection, job_file: Path, name: str, address: Any, key: bytes) -> None:
    hub = _connect(address, key)
    pipe.send(work(name, pickle.loads(job_file.read_bytes()), hub))


class ProcessTeam(Team):
    def __init__(self) -> None:
        self._scratch = tempfile.TemporaryDirectory(prefix="tsc-", ignore_cleanup_errors=True)
        # Passed as an argument, a large job would block us until the child reads it, with no deadline.
        self._job_file = Path(self._scratch.name) / "job"
        self._key = os.urandom(32)
        self._children: dict[str, Child] = {}
        self._requests: queue.SimpleQueue[tuple[Callable[[], Any], Future[Any]] | None] = queue.SimpleQueue()
        threading.Thread(target=self._run_requests, daemon=True).start()

    def _run_requests(self) -> None:
        """A proxy call has no timeout, so it is made here while the supervisor watches the clock."""
        while request := self._requests.get():
            try:
                request[1].set_result(request[0]())
            except Exception as error:
                request[1].set_exception(error)
            del request

    def _with_deadline(self, function: Callable[[], Any], seconds: float) -> Any:
        future: Future[Any] = Future()
        self._requests.put((function, future))
        clock = AwakeClock()
        while clock() < seconds:
            try:
                return future.result(0.2)
            except TimeoutError:
                continue
            except (EOFError, OSError):
                raise TeamLost(Fault(HUB, self._children[HUB].how_it_died())) from None
        raise TeamLost(Fault(HUB, f"it did not answer for {seconds:g} s."))

    def start_hub(self, job: Job, start: Snapshot) -> None:
        self._patience = job.runtime.stall_timeout
        self._job_file.write_bytes(pickle.dumps(job))
        child = self._children[HUB] = Child(HUB, self._scratch.name, _serve, self._job_file, self._key)
        self.hub_place = f"process {child.process.pid}"

        def greet() -> None:
            child.pipe.send(start)
            self._address = child.pipe.recv()
            self._hub = _connect(self._address, self._key)

        self._with_deadline(greet, max(START_SECONDS, self._patience))

    def start_worker(self, name: str) -> str:
        end([self._children.pop(name)] if name in self._children else [])
        child = self._children[name] = Child(
            name, self._scratch.name, _work, self._job_file, name, self._address, self._key
        )
        return f"process {child.process.pid}"

    def call(self, method: str, *arguments: Any) -> Any:
        return self._with_deadline(lambda: getattr(self._hub, method)(*arguments), self._patience)

    def wait(self) -> list[Fault]:
        ready = wait([child.pipe for child in self._children.values()], _TICK)
        faults = []
        for name, child in self._children.items():
            if child.pipe in ready:
                try:
                    faults.append(child.pipe.recv() or Fault(name, "it stopped without a reason."))
                except (EOFError, OSError):
                    faults.append(Fault(name, child.how_it_died()))
        return faults

    def whereabouts(self, name: str) -> str:
        return self._children[name].whereabouts()

    def close(self) -> None:
        """All that matters has been saved, so nothing is gained by asking the workers to stop."""
        end(reversed(self._children.values()))
        self._requests.put(None)
        self._scratch.cleanup()
