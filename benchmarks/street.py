"""Measure "On the street" in docs/results.md: `python benchmarks/street.py [OUT] [--only NAME ...]`.

Given the same folder again, it does only what is missing. Every episode becomes a row of results/street.csv.
"""

import argparse
from pathlib import Path
from typing import Any

import pandas as pd

import tsc

CITIES = ("cologne8", "ingolstadt7")
LEARNER = "phase-dqn"
SENSING = (LEARNER, "greedy", "advanced-mp", "max-pressure", "sotl", "webster")
COMMON = {"vary_demand": 0.2, "occupancy": "bus=40", "train_seeds": 2, "train_episodes": 20, "quiet": True}
STUDIES: dict[str, dict[str, Any]] = {
    "ideal": {"controllers": (LEARNER, "greedy", "actuated", "delay-based", "program")},
    "camera": {"controllers": SENSING, "sensors": "camera"},
    "connected": {"controllers": SENSING, "sensors": "connected"},
    "faults": {"controllers": ("greedy", "actuated"), "sensor_failures": 0.1, "incidents": 2},
    "people": {"controllers": (LEARNER,), "reward": "person-delay", "scenario": "ingolstadt7"},
    "loops": {"controllers": SENSING, "sensors": "loops"},
}
KEYS = ["study", "scenario", "controller"]
COLUMNS = [*KEYS, "train_seed", "seed", "delay", "person_delay", "delay_bus", "delay_passenger", "gridlock"]
RESULTS = Path(__file__).parent / "results" / "street.csv"


def measure(name: str, out: Path) -> pd.DataFrame:
    """The faults come as a surprise to the learners that were trained without."""
    options = {"scenario": CITIES} | COMMON | STUDIES[name]
    if name != "faults":
        return tsc.compare(out=out / name, **options).episodes
    found = []
    for city in CITIES:
        runs = "+".join(map(str, sorted((out / "ideal" / "trainings" / city / LEARNER).iterdir())))
        own = {"scenario": city, "controllers": (f"{LEARNER}={runs}", *options["controllers"])}
        found.append(tsc.compare(out=out / name / city, **(options | own)).episodes)
    return pd.concat(found)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("out", nargs="?", type=Path, default=Path("runs/street"))
    parser.add_argument("--only", nargs="+", choices=STUDIES, default=list(STUDIES))
    arguments = parser.parse_args()
    for name in arguments.only:
        rows = measure(name, arguments.out).assign(study=name).reindex(columns=COLUMNS)
        others = [pd.read_csv(RESULTS).query("study != @name")] if RESULTS.exists() else []
        pd.concat([*others, rows]).astype({"train_seed": "Int64"}).to_csv(RESULTS, index=False)
        means = rows.groupby([*KEYS, "train_seed"], dropna=False, sort=False)[COLUMNS[5:]].mean()
        print(means.round(2).to_string(), flush=True)
