"""What a training prints and logs."""

import math
import time
from collections import Counter
from collections.abc import Iterator, Mapping
from itertools import groupby
from operator import itemgetter

from tsc.console import Console, clock, shares
from tsc.runtime.job import Job
from tsc.runtime.messages import EpisodeRecord, Status, TrainingState
from tsc.runtime.rotation import Rotation
from tsc.store.folder import RunFolder

_SILENT_SECONDS = 15.0


class TrainingDisplay:
    """Tells the user how a training begins, goes and ends."""

    def __init__(self, job: Job, folder: RunFolder, console: Console) -> None:
        self._job, self._folder, self._console, self.say = job, folder, console, console.say
        self._began = self._printed = time.monotonic()
        self._first: tuple[float, float] | None = None  # the time and progress when work started
        self._delay = ""  # that of the latest training episode
        self._keeps_loaded = False  # whether the loaded weights are still the best
        place, signals = job.site.scenario.name, f"signals: {len(job.site.signals)}"
        if job.rotation and len(job.rotation.training) > 1:
            place, signals = f"{len(job.rotation.training)} scenarios", f"mean signals: {job.rotation.signals:.1f}"
        self.note(
            f"Training {job.policy.label} on {place} ({signals}, actors: {job.actors}, "
            f"learners: {len(job.shares)}, backend: {job.runtime.backend}) in {folder.path}",
            *job.site.conditions_in_words(),
            *(_rotation_notes(job, job.rotation) if job.rotation else job.site.notes()),
        )

    def note(self, *lines: str) -> None:
        """Print lines, and log them."""
        for line in lines:
            self.say(line)
            self._folder.log(line)

    def show(self, status: Status) -> None:
        """Print any validation that has ended, and move the progress bar."""
        now, rows = time.monotonic(), [event.row for event in status.events if isinstance(event, EpisodeRecord)]
        validated = (row for row in rows if row["kind"] == "validation")
        for updates, checks in groupby(validated, itemgetter("updates")):
            self._show_validation(updates, [row[self._job.metric.name] for row in checks])
        for event in status.events:
            if isinstance(event, TrainingState) and event.counters["loaded"]:
                self._keeps_loaded = not (event.counters["best"] or {}).get("updates")
        trained = [row for row in rows if row["kind"] == "train"]
        if trained:
            last = trained[-1]
            self._delay = f"delay {last['delay']:.1f} s" + (f" on {last['scenario']}" if "scenario" in last else "")
        if status.started and self._first is None:
            self._first = (now, status.progress)
        budget = self._job.training.episodes
        parts = [f"episode {status.episodes}{f'/{budget}' if budget else ''}", f"{status.updates} updates"]
        if self._delay:
            parts.append(self._delay)
        if self._first and status.progress > self._first[1]:
            pace = (now - self._first[0]) / (status.progress - self._first[1])
            parts.append(f"{clock(pace * (1 - status.progress))} left")
        news = bool(trained) or now > self._printed + _SILENT_SECONDS
        self._printed = now if news else self._printed
        self._console.progress(status.progress, ", ".join(parts), news)

    def _show_validation(self, updates: int, scores: list[float]) -> None:
        """Print the score of the weights after so many `updates`."""
        metric, mean = self._job.metric, self._job.mean_score(scores)
        if math.isnan(mean):
            self.note(f"Warning: {metric.words} was not finite in a validation, so its weights cannot be the best.")
        else:
            self.say(f"Validation{'' if updates else ' of the loaded weights'}: {metric.words} {metric.amount(mean)}")

    def conclude(self, status: Status) -> None:
        """Say which budget is spent, what is amiss, and where the time went."""
        self._console.close()
        training, took = self._job.training, clock(time.monotonic() - self._began)
        reached = {
            "--episodes": status.episodes >= (training.episodes or math.inf),
            "--updates": status.updates == training.updates,
        }
        budget = next((name for name, spent in reached.items() if spent), "--minutes")
        work = f"{status.episodes} episodes and {status.updates} updates"
        self.note(f"Done in {took}: {work}. The {budget} budget is spent.")
        if not status.updates and training.updates != 0:
            result = "untrained. Raise it, or lower --warmup"
            if training.load_weights:
                result = "those that were loaded. Raise it"
            self.note(f"Warning: the budget ended before learning began, so the weights are {result}.")
        if self._keeps_loaded:
            self.note(
                "No later weights validated clearly better than the loaded ones, so tests will use those. "
                "Train for longer, or test the last ones with --checkpoint last."
            )
        if (rotation := self._job.rotation) and 0 < status.episodes < len(rotation.training):
            self.note(
                f"Warning: training met only the first {status.episodes} of the {len(rotation.training)} scenarios. "
                f"Raise {budget}."
            )
        spent = {role: Counter[str]() for role in ("actor", "learner")}
        for worker, seconds in status.seconds.items():
            spent[worker.split()[0]].update(seconds)
        rounded = {role: {work: round(total, 2) for work, total in seconds.items()} for role, seconds in spent.items()}
        self._folder.update(seconds=rounded)
        self.note(*time_report(spent, self._job))


def _rotation_notes(job: Job, rotation: Rotation) -> Iterator[str]:
    """Say how the episodes take their turns, and which scenarios are held out."""
    if len(rotation.conditions) > 1:
        yield f"Episodes take turns with the {len(rotation.conditions)} entries of --mix."
    if rotation.held_out:
        purpose = " for validation" if job.training.validate_every and job.actors else ""
        yield f"Held out{purpose}: {', '.join(member.name for member in rotation.held_out)}."
    elif len(rotation.training) > 1 and job.actors:
        yield "No scenario is held out. To validate on others than it trains on, give --validate-on."


def time_report(spent: Mapping[str, Mapping[str, float]], job: Job) -> list[str]:
    """Say how actors and learners spent their time, and which of them set the pace."""
    lines = [f"Time in {role}s: {shares(seconds)}." for role, seconds in spent.items() if seconds]
    idle = {role: seconds.get("waiting", 0) / (sum(seconds.values()) or 1) for role, seconds in spent.items()}
    uneven = all(spent.values()) and min(idle.values()) < 0.4 < max(idle.values())
    if job.runtime.backend != "inline" and job.actors and uneven:
        busy = min(idle, key=idle.__getitem__)
        if busy == "learner" and job.policy.central:
            lines.append(
                "The learner sets the pace, and signals that learn together have only one: more actors will not help."
            )
        else:
            lines.append(f"The {busy}s set the pace: with cores to spare, raise --{busy}s.")
    return lines
