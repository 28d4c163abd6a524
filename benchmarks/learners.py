"""Train each learner and variant on cologne1 and test it against the city's program.

    python benchmarks/learners.py [OUT] [--minutes 3] [--at-once 1]

It prints the table in docs/algorithms.md. Given the same folder again, it does only what is missing.
"""

import argparse
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from functools import partial
from pathlib import Path

import tsc

VARIANTS = {
    "a2c": "a2c",
    "a2c-asynchronous": "a2c --asynchronous",
    "apex": "apex",
    "ppo": "ppo",
    "ppo-gru": "ppo --model gru",
    "ppo-conv": "ppo --model conv",
    "ppo-duration": "ppo --action duration",
}


def train(run: Path, minutes: float) -> None:
    fresh = ["--scenario", "cologne1", "--minutes", minutes, "--out", run, "--controller", *VARIANTS[run.name].split()]
    words = ["--resume", run] if (run / "run.json").exists() else fresh
    subprocess.run(
        [sys.executable, "-m", "tsc", "train", "--quiet", *map(str, words)], check=True, timeout=minutes * 60 + 600
    )
    print(f"Trained {run.name}", flush=True)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", nargs="?", type=Path, default=Path("runs/learners"))
    parser.add_argument("--minutes", type=float, default=3)
    parser.add_argument("--at-once", type=int, default=1, help="trainings that share the machine")
    arguments = parser.parse_args()
    runs = [arguments.out / name for name in VARIANTS]
    with ThreadPoolExecutor(arguments.at_once) as pool:
        list(pool.map(partial(train, minutes=arguments.minutes), runs))
    tsc.compare("cologne1", ["program", *runs], out=arguments.out / "comparison")
