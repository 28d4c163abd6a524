"""The default learner against our rules on the eight RESCO scenarios.

    python benchmarks/resco.py [JOB ...] [--at-once 2] [--work runs/resco] [--list]

Each job adds its rows to benchmarks/results/episodes.csv when it ends, and a job whose rows are there is skipped.
So the command goes on where it stopped, also in a fresh clone. JOB is a pattern such as 'rules/*'. At the end it
prints the tables in docs/results.md. To measure again after a change, delete the rows that it affects (and
results/greedy, if it affects that rule), and give a new --work.
"""

import argparse
import json
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import dataclass, field
from fnmatch import fnmatch
from functools import partial
from pathlib import Path
from typing import NamedTuple

import pandas as pd
from filelock import FileLock
from resco_tables import ABLATIONS, GENERAL_ABLATIONS, LEARNER, TRANSFER, TUNED, UNGUARDED, UNTRAINED, tables

from tsc.store.files import slug, write_atomically

RULES = ("program", "actuated", "max-pressure", "advanced-mp", "greedy")
KEY = ["scenario", "timing", "scale", "controller", "train_seed", "seed"]
FIGURES = ["delay", "gridlock", "vehicles", "arrived", "undeparted", "wait_max", "collisions", "emergency_brakings"]
_DEADLINE_SECONDS = 4 * 3600


class Ground(NamedTuple):
    scenario: str
    timing: str = "resco"
    minutes: float = 5  # of each training, on one core
    scales: tuple[float, ...] = (1.0,)  # of the demand in tests; training always has 1

    @property
    def name(self) -> str:
        return f"{self.scenario}-{self.timing}"

    def flags(self, scale: float = 1.0) -> list[object]:
        return ["--scenario", self.scenario, "--timing", self.timing, "--scale", scale]


GROUNDS = (
    Ground("ingolstadt21", minutes=20),
    Ground("arterial4x4", minutes=20),
    *map(Ground, ("cologne1", "cologne3", "cologne8", "ingolstadt1", "ingolstadt7", "grid4x4")),
    *(Ground(name, "network", scales=(0.8, 1.0, 1.2)) for name in ("cologne8", "ingolstadt7")),
)


class Job(NamedTuple):
    name: str
    marks: dict[str, object]  # what its last rows hold
    run: Callable[[], None]


def tsc_run(*words: object) -> None:
    subprocess.run([sys.executable, "-m", "tsc", *map(str, words), "--quiet"], check=True, timeout=_DEADLINE_SECONDS)


@dataclass(frozen=True)
class Benchmark:
    work: Path
    results: Path = Path(__file__).parent / "results"
    grounds: tuple[Ground, ...] = GROUNDS
    transfer: tuple[Ground, ...] = (Ground("cologne8"), Ground("ingolstadt7"))  # from and to
    unguarded: tuple[Ground, ...] = (Ground("cologne3"), Ground("ingolstadt21", minutes=20))
    ablations: dict[Ground, tuple[str, ...]] = field(
        default_factory=lambda: {
            Ground("cologne8", minutes=2): tuple(GENERAL_ABLATIONS),
            Ground("ingolstadt21", minutes=3): ("all ingredients", "no regard for close signals"),
            Ground("ingolstadt21", minutes=20): ("no regard for close signals, full budget",),
            Ground("arterial4x4", minutes=2): ("all ingredients", "no entry bonus"),
            Ground("arterial4x4", minutes=20): ("no entry bonus, full budget",),
        }
    )
    train_seeds: int = 3
    test_seeds: int = 10
    trials: int = 30

    def jobs(self) -> Iterator[Job]:
        """One training of every scenario comes before the second of any."""

        def job(kind: str, ground: Ground, label: str, seed: int | None, run: Callable[..., None]) -> Job:
            marks = {"scenario": ground.scenario, "timing": ground.timing, "controller": label}
            if seed is None:
                return Job(f"{kind}/{ground.name}", marks, partial(run, ground))
            return Job(f"{kind}/{ground.name}/{seed}", marks | {"train_seed": seed}, partial(run, ground, seed))

        for ground in self.grounds:
            yield job("rules", ground, TUNED, None, self._rules)
            yield job("untrained", ground, UNTRAINED, None, self._untrained)
        for seed in range(self.train_seeds):
            yield from (job("learner", ground, LEARNER, seed, self._learner) for ground in self.grounds)
            yield job("transfer", self.transfer[1], TRANSFER, seed, self._transfer)
            yield from (job("unguarded", ground, UNGUARDED, seed, self._unguarded) for ground in self.unguarded)
        for ground, labels in self.ablations.items():
            for label in labels:
                yield job(f"ablation/{slug(label)}", ground, label, 0, partial(self._ablation, label))

    def rows(self) -> pd.DataFrame:
        path = self.results / "episodes.csv"
        return pd.read_csv(path, dtype={"train_seed": "Int64"}) if path.exists() else pd.DataFrame(columns=KEY)

    def missing(self, patterns: list[str]) -> list[Job]:
        rows = self.rows()
        wanted = dict.fromkeys(job.name for pattern in patterns for job in self.jobs() if fnmatch(job.name, pattern))
        jobs = {job.name: job for job in self.jobs()}
        return [
            jobs[name] for name in wanted if not rows[list(jobs[name].marks)].eq(jobs[name].marks).all(axis=1).any()
        ]

    def _rules(self, ground: Ground) -> None:
        tuned = self.results / "greedy" / f"{ground.name}.toml"
        if not tuned.exists():
            out = self.work / "tune" / ground.name
            search = ("--controller", "greedy", "--trials", self.trials, "--episodes", 2, "--workers", 1)
            tsc_run("tune", "--scenario", ground.scenario, "--timing", ground.timing, *search, "--out", out)
            tuned.parent.mkdir(parents=True, exist_ok=True)
            shutil.copyfile(out / "best.toml", tuned)
        self._test(ground, "rules", {**{name: name for name in RULES}, str(tuned): TUNED})

    def _untrained(self, ground: Ground) -> None:
        run = self._train(ground, UNTRAINED, 0, "--updates", 0)
        self._test(ground._replace(scales=(1.0,)), UNTRAINED, {str(run): UNTRAINED})

    def _learner(self, ground: Ground, seed: int, label: str = LEARNER, source: Ground | None = None) -> None:
        source = source or ground
        run = self._train(source, LEARNER, seed, "--minutes", source.minutes)
        self._test(ground, f"{label}-{seed}", {str(run): label}, run)

    def _transfer(self, ground: Ground, seed: int) -> None:
        self._learner(ground, seed, TRANSFER, self.transfer[0])

    def _unguarded(self, ground: Ground, seed: int) -> None:
        """The guard has no part in training, so the learner's own weights serve."""
        run = self._train(ground, LEARNER, seed, "--minutes", ground.minutes)
        options = Path(f"{run}-{UNGUARDED}.toml")
        write_atomically(options, b"guard = false\n")
        self._test(ground, f"{UNGUARDED}-{seed}", {f"{run}@{options}": UNGUARDED}, run)

    def _ablation(self, label: str, ground: Ground, seed: int) -> None:
        run = self._train(ground, label, seed, "--minutes", ground.minutes, *ABLATIONS[label].split())
        self._test(ground, f"{label}-{seed}", {str(run): label}, run)

    def _train(self, ground: Ground, label: str, seed: int, *flags: object) -> Path:
        """Inline, so that a minute of the budget is a minute of one core."""
        run = self.work / "trainings" / ground.name / f"{slug(label)}-{seed}"
        run.parent.mkdir(parents=True, exist_ok=True)
        with FileLock(f"{run}.lock", timeout=_DEADLINE_SECONDS):  # a transfer waits for its source
            if not (run / "run.json").exists():
                inline = ("--backend", "inline", "--save-interval", 150)
                tsc_run("train", *ground.flags(), *inline, "--seed", seed, *flags, "--out", run)
            elif json.loads((run / "run.json").read_text())["status"] != "done":
                tsc_run("train", "--resume", run)
        return run

    def _test(self, ground: Ground, name: str, labels: dict[str, str], trained: Path | None = None) -> None:
        found = []
        for scale in ground.scales:
            out = self.work / "tests" / f"{ground.name}-{scale}" / slug(name)
            sizes = ("--episodes", self.test_seeds, "--workers", 1)
            tsc_run("compare", *ground.flags(scale), "--controllers", *labels, *sizes, "--out", out)
            rows = pd.read_csv(out / "episodes.csv").assign(timing=ground.timing, scale=scale)
            found.append(rows.assign(controller=rows["controller"].map(labels))[KEY + FIGURES])
        rows = pd.concat(found)
        if trained is not None:
            episodes = pd.read_csv(trained / "episodes.csv")
            rows["train_seed"] = json.loads((trained / "run.json").read_text())["options"]["seed"]
            rows["train_episodes"] = (episodes["kind"] == "train").sum()
        with FileLock(self.work / "results.lock", timeout=60):
            rows = pd.concat([part for part in (self.rows(), rows) if len(part)])
            rows = rows.astype({name: "Int64" for name in ("train_seed", "train_episodes") if name in rows})
            rows = rows.drop_duplicates(KEY, keep="last").sort_values(KEY)
            write_atomically(self.results / "episodes.csv", rows.to_csv(index=False, lineterminator="\n").encode())

    def run(self, patterns: list[str], at_once: int) -> None:
        def work(job: Job) -> None:
            job.run()
            print(f"Done: {job.name}", flush=True)

        with ThreadPoolExecutor(at_once) as pool:
            list(pool.map(work, self.missing(patterns)))


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("jobs", nargs="*", default=["*"], metavar="JOB")
    parser.add_argument("--at-once", type=int, default=1, help="jobs at a time; give each a core of its own")
    parser.add_argument("--work", type=Path, default=Path("runs/resco"), help="the folder for runs and reports")
    parser.add_argument("--list", action="store_true", help="name the jobs that are missing, and run none")
    arguments = parser.parse_args()
    benchmark = Benchmark(arguments.work.resolve())
    if arguments.list:
        print("\n".join(job.name for job in benchmark.missing(arguments.jobs)), end="\n\n")
    else:
        benchmark.run(arguments.jobs, arguments.at_once)
    print(tables(benchmark.rows()))
