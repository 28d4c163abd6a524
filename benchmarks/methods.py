"""The published methods and the default learner, each trained twice on one core and tested on ten seeds.

    python benchmarks/methods.py SCENARIO --timing resco [--methods NAME ...] [--work runs/methods]

Each training adds its rows to benchmarks/results/methods.csv, under the name of the scenario or its folder, and one
whose rows are there is skipped. At the end it prints the table in docs/results.md.
"""

import os

from tsc.lifetime import ONE_THREAD

os.environ.update(ONE_THREAD)

import argparse
import shutil
from pathlib import Path

import pandas as pd
from filelock import FileLock
from references import cpu_of

import tsc
from tsc.store.files import write_atomically

RESULTS = Path(__file__).parent / "results" / "methods.csv"
# Episodes, not minutes, so that a seed repeats. Policy gradients need more of them.
EPISODES = dict.fromkeys(("presslight", "frap", "mplight", "colight", "advanced-colight", "qmix", "phase-dqn"), 12)
EPISODES |= {"ma2c": 40, "mappo": 30}
KEY = ["scenario", "timing", "controller", "train_seed"]
TRAININGS, TESTS = 2, 10


def stored() -> pd.DataFrame:
    return pd.read_csv(RESULTS) if RESULTS.exists() else pd.DataFrame(columns=KEY)


def measure(scenario: str, timing: str, method: str, seed: int, episodes: int, work: Path) -> None:
    key = (Path(scenario).name, timing, method, seed)
    if key in stored()[KEY].itertuples(index=False, name=None):
        return
    folder = work / "-".join(map(str, key))
    shutil.rmtree(folder, ignore_errors=True)
    options = {"timing": timing, "seed": seed, "episodes": episodes, "backend": "inline", "quiet": True}
    seconds = cpu_of(lambda: tsc.train(scenario, method, out=folder / "run", **options))
    rows = tsc.evaluate(controller=folder / "run", episodes=TESTS, workers=1, out=folder / "test", quiet=True).episodes
    facts = dict(zip(KEY, key, strict=True)) | {"train_episodes": episodes, "train_cpu_seconds": round(seconds)}
    rows = rows.filter(["seed", "delay", "approach_time", "gridlock"]).assign(**facts)
    with FileLock(work / ".lock", timeout=60):
        everything = (pd.concat([stored(), rows]) if RESULTS.exists() else rows).sort_values([*KEY, "seed"])
        write_atomically(RESULTS, everything.to_csv(index=False).encode())


def table() -> pd.DataFrame:
    return stored().drop(columns="seed").groupby(KEY).mean().round(1)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("scenario")
    parser.add_argument("--timing", required=True)
    parser.add_argument("--methods", nargs="+", default=list(EPISODES), choices=list(EPISODES))
    parser.add_argument("--episodes", type=int, help="of each training, in place of the method's own number")
    parser.add_argument("--work", type=Path, default=Path("runs/methods"))
    given = parser.parse_args()
    for method in given.methods:
        for seed in range(TRAININGS):
            measure(given.scenario, given.timing, method, seed, given.episodes or EPISODES[method], given.work)
    print(table().to_string())
