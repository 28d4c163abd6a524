"""The hub and all workers take turns in this process, in a fixed order, so that a seed repeats exactly."""

import os
from typing import Any

from tsc.backends.team import Fault, Team, make_worker
from tsc.errors import ProcessLost
from tsc.runtime.hub.hub import Hub
from tsc.runtime.job import Job
from tsc.runtime.messages import Step, TrainingState

_ROUNDS_PER_TURN = 10


class InlineTeam(Team):
    """A team whose members take turns in this process."""

    def __init__(self) -> None:
        self._workers: dict[str, Any] = {}
        self._learning = True

    def start_hub(self, job: Job, start: TrainingState) -> str:
        self._job = job
        self._hub = Hub(job, start)
        return f"process {os.getpid()}"

    def start_worker(self, name: str) -> str:
        if name in self._workers:
            self._workers[name].close()
        self._workers[name] = make_worker(name, self._job, self._hub)
        self._workers[name].setup()
        return f"process {os.getpid()}"

    def call(self, method: str, *arguments: Any) -> Any:
        return getattr(self._hub, method)(*arguments)

    def wait(self) -> list[Fault]:
        """Give the workers a turn. Actors step only when the learners are idle, wherever checkpoints fall."""
        name = ""
        try:
            for _ in range(_ROUNDS_PER_TURN):
                steps = []
                for name, worker in self._workers.items():
                    if name.startswith("learner"):
                        steps.append(worker.step())
                was_learning = self._learning
                self._learning = Step.WORKED in steps
                if not (was_learning or self._learning):
                    for name, worker in self._workers.items():
                        if name.startswith("actor"):
                            worker.step()
                    break
        except (Exception, SystemExit) as error:  # a hang ends the run: the same turns would lead to it again
            if isinstance(error, ProcessLost) and not error.died:
                raise
            return [Fault.of(name, error)]
        return []

    def close(self) -> None:
        for worker in reversed(self._workers.values()):
            worker.close()
