"""Carry out a `Search` in its folder.

Every call goes through the search from its first trial, and takes a trial's result from the folder if it is stored
under today's fingerprint. So a search that was interrupted ends as an undisturbed one would.
"""

from collections import Counter
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsc import disks, plugins
from tsc.backends.hosts import Hosts
from tsc.backends.pool import Pool
from tsc.backends.team import Fault
from tsc.config.sources import write_config
from tsc.config.study.search import Point, Search
from tsc.console import Console
from tsc.errors import InputError
from tsc.options import as_typed
from tsc.plugins.code import Code
from tsc.policies.config import PolicyConfig
from tsc.policies.trained import input_hashes
from tsc.sim.site import Site, load_site
from tsc.store.code import keep_version, keeping_outputs
from tsc.store.folder import RunFolder, continued_record, fresh_path
from tsc.store.results import Results
from tsc.store.tables import write_rows
from tsc.study import fingerprints
from tsc.study.closed import show_closed_search
from tsc.study.folder import writing_study
from tsc.study.jobs import Result, require_as_planned, run_trial
from tsc.study.plan import check_training
from tsc.study.sampler import Sampler

BEST = "best.toml"
_MOST_DEATHS = 3  # a trial whose worker dies this often is taken to be the cause


def run_search(search: Search, out: Path | None, hosts: Hosts, console: Console) -> Path:
    """Run a search. Returns its folder, which is `out` or a new one under runs/."""
    site, policy = load_site(*search.site), search.policy
    search.metric.check(site)
    policy.check_site(site)
    run = search.run_of(policy)
    warnings = hosts.call(policy.code, check_training, run, site) if run else ()
    path = out or fresh_path(site.scenario.name, policy.label, "tune")
    stored = continued_record(path, "tune")
    if stored and stored.get("closed"):
        show_closed_search(search, site, path, stored, console)
        return path
    if stored and (path / BEST).exists():
        _require_same_controller(path, stored["options"]["controller"], policy)

    record = {"command": "tune", "options": search.stored_options(), "inputs": input_hashes(site, policy)}
    with writing_study(path, record, stored, console) as folder:
        console.say(f"Tuning {', '.join(search.space)} of {policy.label} on {site.scenario.name} in {path}")
        for line in (*site.conditions_in_words([policy.label] if policy.run_by_sumo else []), *warnings):
            console.say(line)
        pool = search.backend.pool(search.workers, search.options.trials)
        trials = _Trials(search, site, hosts, pool, folder, record, console)
        with keeping_outputs(trials.codes, path, console.say), pool:
            trials.run()
        console.close()
        trials.conclude()
    return path


def _require_same_controller(path: Path, stored: str, policy: PolicyConfig) -> None:
    """Refuse to replace the best options of another controller, which a study may name by their file."""
    if stored.rpartition(":")[2] != policy.controller.name.rpartition(":")[2]:
        raise InputError(f"{path} holds a search of {plugins.short(stored)}. Give another --out for {policy.label}.")


@dataclass
class _Trial:
    """One setting, and what came of it."""

    point: Point
    policy: PolicyConfig | None = None  # None if the setting is refused
    fingerprint: str = ""
    place: Path | None = None  # of its result, if it is run now
    is_done: bool = False
    result: Result | None = None  # None if it failed

    @property
    def score(self) -> float | None:
        """The mean of the metric on validation seeds."""
        return self.result["score"] if self.result else None


class _Trials:
    """Keeps a pool busy with trials, and the folder's tables up to date.

    The sampler learns the results in the order of the trials, whichever ends first. The record's `results_seen` says
    how many it had learned when it proposed each trial, so that a later call with other workers proposes the same.

    Attributes:
        codes: The version of the user's code of each trial so far. A searched option may name other files.
    """

    def __init__(
        self,
        search: Search,
        site: Site,
        hosts: Hosts,
        pool: Pool,
        folder: RunFolder,
        record: dict[str, Any],
        console: Console,
    ) -> None:
        """`record` describes this search, and goes into run.json with its first tables."""
        self._search, self._site, self._hosts, self._pool = search, site, hosts, pool
        self._folder, self._record, self._console = folder, record, console
        self._site_fingerprint = fingerprints.of_site(site)
        self._sampler = Sampler(search.space, search.defaults, search.options.seed)
        self._stored = Results(folder.path.resolve() / "trials", "*.json")
        self._seen: list[int] = list(folder.record.get("results_seen", ()))
        self._trials: list[_Trial] = []
        self._told = 0  # the number of results that the sampler has
        self._is_exhausted = False
        self.codes: list[Code | None] = []

    def run(self) -> None:
        """Run trials until there are enough, or no setting is left."""
        deaths = Counter[int]()
        self._advance()
        for number, result in self._pool:
            if isinstance(result, Fault) and result.died and deaths[number] + 1 < _MOST_DEATHS:
                deaths[number] += 1
                self._console.say(f"Trial {number} runs again, since its worker died: {result.cause}")
                self._submit(number)
                continue
            if isinstance(result, Fault):
                self._fail(number, result.as_error())
            else:
                self._keep(number, result)
            self._advance()
            self._show(number, self._write_tables())

    def _show(self, number: int, best: _Trial | None) -> None:
        """Show the progress after a trial has ended."""
        score = self._trials[number].score
        text = "failed" if score is None else f"{self._search.metric.words} {self._amount(score)}"
        if best:
            text += f", best {self._amount(best.score)}"
        done = sum(trial.is_done for trial in self._trials)
        self._console.progress(done / self._search.options.trials, f"trial {number}: {text}")

    def _advance(self) -> None:
        """Tell the sampler results and ask it for settings, in their fixed order, until it must wait for a trial."""
        while True:
            number = len(self._trials)
            wants_more = number < self._search.options.trials and not self._is_exhausted
            if wants_more and self._told == self._results_needed(number):
                self._propose(number)
            elif self._told < number and self._trials[self._told].is_done:
                score = self._trials[self._told].score
                self._sampler.tell(self._told, None if score is None else self._search.metric.sign * score)
                self._told += 1
            else:
                self._folder.update(results_seen=self._seen)
                return

    def _results_needed(self, number: int) -> int:
        """Count the results that a trial's setting is chosen from: all but those that other workers still run."""
        return self._seen[number] if number < len(self._seen) else max(number + 1 - self._pool.size, self._told)

    def _propose(self, number: int) -> None:
        """Add a trial, and start it unless its result is stored."""
        point = self._sampler.ask()
        if point is None:
            self._is_exhausted = True
            return
        if number == len(self._seen):
            self._seen.append(self._told)
        trial = _Trial(point)
        self._trials.append(trial)
        try:
            trial.policy = self._search.policy_at(point, self._hosts)
        except InputError as error:  # such as two values that do not go together
            self._fail(number, error)
            return
        self.codes.append(trial.policy.code)
        trial.fingerprint = fingerprints.of_trial(self._search, trial.policy, self._site_fingerprint)
        damaged_before = set(self._stored.damaged)
        if stored := self._stored.find(trial.fingerprint, trial.policy.code):
            trial.is_done, trial.result = True, stored.content
            return
        for file in sorted(self._stored.damaged - damaged_before):
            self._console.say(f"{file} is damaged, so that trial runs again.")
        trial.place = self._stored.new_place(Path(f"trial-{number}"), trial.fingerprint, ".json")
        self._submit(number)

    def _submit(self, number: int) -> None:
        """Hand a trial to the pool."""
        search, policy, place = self._search, self._trials[number].policy, self._trials[number].place
        assert policy is not None
        assert place is not None
        training_folder = self._folder.path.resolve() / "trainings" / place.stem
        arguments = (policy, search.run_of(policy), self._site, search.metric, search.options.episodes, training_folder)
        self._pool.add(number, run_trial, *arguments, code=policy.code)

    def _keep(self, number: int, result: Result) -> None:
        """Store a trial's result, with the version of the user's code that it ran."""
        trial = self._trials[number]
        assert trial.policy is not None
        assert trial.place is not None
        require_as_planned(result, self._site, self._site_fingerprint)
        keep_version(trial.policy.code, result["reads"], self._folder.path, trial.policy.label)
        self._stored.keep(trial.place, trial.fingerprint, {"setting": trial.point, **result})
        trial.is_done, trial.result = True, result

    def _fail(self, number: int, error: Exception) -> None:
        """Tell why a trial has failed, and end the search if that says nothing about its setting."""
        if full := disks.full_disk_behind(error, self._folder.path):
            raise full
        if number == 0:  # a fault of the controller itself
            raise error
        self._trials[number].is_done = True
        self._folder.log(f"Trial {number} failed: {error}")
        self._console.say(f"Trial {number} failed: {str(error).splitlines()[0]}")

    def _amount(self, score: float | None) -> str:
        return self._search.metric.amount(score or 0.0, 2)

    def _write_tables(self) -> _Trial | None:
        """Write trials.csv and best.toml once a trial has a score. Returns the best so far."""
        search, metric, path = self._search, self._search.metric, self._folder.path
        scored = [trial for trial in self._trials if trial.result]
        if not scored:
            return None
        defaults = {name: _shown(value) for name, value in search.defaults.items()}
        rows = [
            {"trial": number, metric.name: trial.score, **(trial.point or defaults)}
            for number, trial in enumerate(self._trials)
            if trial.is_done
        ]
        best = min(scored, key=lambda trial: metric.sign * (trial.score or 0.0))
        heading = f"The best of {len(rows)} trials: {metric.words} {self._amount(best.score)} on validation seeds."
        self._folder.update(**self._record, outputs=["trials.csv", BEST])
        write_rows(path / "trials.csv", rows, ("trial", metric.name))
        write_config(path / BEST, search.options_at(best.point), heading)
        return best

    def conclude(self) -> None:
        """Write the final tables, and print the best score with any warnings."""
        say, best = self._console.say, self._write_tables()
        assert best is not None  # the first trial has a score, or the search has failed
        warnings = [line for trial in self._trials if trial.result for line in trial.result["warnings"]]
        for warning in dict.fromkeys(warnings):
            say(warning)
        if self._is_exhausted:
            say(f"The search ends after {len(self._trials)} trials: it found no setting that it had not tried.")
        score = f"{self._amount(best.score)} (the defaults: {self._amount(self._trials[0].score)})"
        say(f"Best validation {self._search.metric.words}: {score}. Use it with: --config {self._folder.path / BEST}")


def _shown(value: Any) -> Any:
    """Write a default for trials.csv. None stands for one that tsc works out for each run."""
    if value is None:
        return "automatic"
    return as_typed(value) if isinstance(value, list) else value
