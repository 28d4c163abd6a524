"""Run the episodes of a retiming within its budget. Each is stored, with the time that had been spent by its end.

A search goes by those times and not by the clock. So a second call makes the same moves, finds their episodes stored,
and goes on where the first one stopped.
"""

import math
import time
from collections.abc import Callable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

from tsc import interrupts
from tsc.backends.pool import Pool
from tsc.backends.team import Fault
from tsc.config.retiming import RetimeOptions
from tsc.console import Console, clock
from tsc.retiming.flows import Flows
from tsc.retiming.optimise import SURVEY_SEED
from tsc.retiming.scheme import TimingPlan
from tsc.retiming.scores import START_UP_SECONDS, Score, Scorer
from tsc.retiming.signals import Schemes, plan_text
from tsc.retiming.start_up import STARTS_PER_EPISODE
from tsc.retiming.trial import try_plan, try_starts
from tsc.sim.site import Site
from tsc.store.results import Results, fingerprint

_NEWS_SHARE = 0.1  # of the budget between two lines, where there is no progress bar
_MOST_DEATHS = 3


class Job(NamedTuple):
    """One episode: a function of the site, and its other arguments."""

    function: Callable[..., dict[str, Any]]
    arguments: tuple[Any, ...]
    key: str  # the fingerprint of those


class Episodes:
    """Runs jobs on a pool or finds them stored, and keeps count of the budget.

    Attributes:
        count: The episodes so far.
        seconds: The wall time that they have taken, in all calls together.
    """

    def __init__(
        self, site: Site, context: str, budget: RetimeOptions, pool: Pool, folder: Path, console: Console
    ) -> None:
        """`context` is the fingerprint of the site and the software."""
        self._site, self._context, self._budget, self._pool, self._console = site, context, budget, pool, console
        self._stored = Results(folder.resolve() / "trials", "*.json")
        self._began = time.monotonic()  # is moved back by the time of stored episodes
        self._seen: set[str] = set()
        self._told = ("", 0)  # the activity and the step of the budget in the last line
        self.seconds = 0.0
        self._first_seconds = 0.0  # to the end of the first episode, for which the workers had to start

    @property
    def count(self) -> int:
        return len(self._seen)

    def run(self, jobs: Sequence[Job], activity: str) -> list[dict[str, Any]]:
        """Give the result of each job."""
        keys = [fingerprint(self._context, job.key) for job in jobs]
        results, missing = {}, {}
        for key, job in zip(keys, jobs, strict=True):
            if stored := self._stored.find(key, None):
                results[key] = stored.content
                self._note(key, stored.content)
            else:
                missing[key] = job
        self._began = min(self._began, time.monotonic() - self.seconds)
        deaths = 0
        for key, job in missing.items():
            self._pool.add(key, job.function, self._site, *job.arguments)
        for key, result in self._pool:
            if isinstance(result, Fault):
                deaths += 1
                if not result.died or deaths == _MOST_DEATHS:
                    raise result.as_error()
                self._pool.add(key, missing[key].function, self._site, *missing[key].arguments)
                continue
            results[key] = result | {"seconds": round(time.monotonic() - self._began, 3), "reads": {}}
            self._stored.keep(self._stored.new_place(Path("episode"), key, ".json"), key, results[key])
            self._note(key, results[key])
            self._show(activity)
        interrupts.check()
        return [results[key] for key in keys]

    def _note(self, key: str, result: dict[str, Any]) -> None:
        self._seen.add(key)
        self.seconds = max(self.seconds, result["seconds"])
        self._first_seconds = self._first_seconds or self.seconds

    def affordable(self) -> tuple[float, float]:
        """Estimate how many episodes the budget has left, and how many it has in all."""
        left = (self._budget.episodes or math.inf) - self.count
        if self._budget.minutes:
            later = (self.seconds - self._first_seconds) / (self.count - 1) if self.count > 1 else 0
            left = min(left, (self._budget.minutes * 60 - self.seconds) / (later or self.seconds / self._pool.size))
        return left, left + self.count

    def _show(self, activity: str) -> None:
        budget = self._budget
        share = min(
            max(self.count / (budget.episodes or math.inf), self.seconds / 60 / (budget.minutes or math.inf)), 1
        )
        told, self._told = self._told, (activity.partition(",")[0], int(share / _NEWS_SHARE))
        text = f"{clock(self.seconds)}, {self.count} episodes: {activity}"
        self._console.progress(share, text, news=told != self._told)


class PlanTrials:
    """The simulator that a search tries its plans in."""

    def __init__(self, episodes: Episodes, schemes: Schemes, flows: Flows, batch: int) -> None:
        self._episodes, self._schemes, self._scorer = episodes, schemes, Scorer(flows)
        self.batch = batch
        self.affordable = episodes.affordable
        self._lately = ""

    def run(self, trials: Sequence[tuple[TimingPlan, int]], activity: str) -> list[Score]:
        """Score each plan on its seed."""
        jobs = []
        for plan, seed in trials:
            text = plan_text(self._schemes, plan)
            jobs.append(Job(try_plan, (text, seed, self._scorer.shares), fingerprint(text, seed)))
        scores = [self._scorer.score(result) for result in self._episodes.run(jobs, activity + self._lately)]
        self._lately = f", delay lately {sum(score.delay for score in scores) / len(scores):.1f} s"
        return scores

    def faulty_at_start(self, plans: Sequence[TimingPlan]) -> list[list[str]]:
        """Run only the start of each plan, and list the signals at which the audit finds a fault."""
        texts = [plan_text(self._schemes, plan) for plan in plans]
        jobs = []
        for first in range(0, len(texts), STARTS_PER_EPISODE):
            arguments = (texts[first : first + STARTS_PER_EPISODE], START_UP_SECONDS, SURVEY_SEED + first)
            jobs.append(Job(try_starts, arguments, fingerprint(*arguments)))
        return [signals for result in self._episodes.run(jobs, "checking") for signals in result["faulty"]]
