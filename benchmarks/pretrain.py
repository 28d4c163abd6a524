"""Make the shipped model again: generate scenarios, train on them in stages, and write the result into the package.

    python benchmarks/pretrain.py [FOLDER]

FOLDER (default: runs/pretraining) keeps the scenarios and the runs. The same command continues where it was cut off.
"""

import random
import shutil
import sys
import tomllib
from pathlib import Path

import pandas as pd

import tsc
from tsc.commands.generate import INDEX
from tsc.config.settings import Settings
from tsc.config.site import parse_site
from tsc.options import fields, plain
from tsc.runtime.job import RuntimeOptions, TrainOptions
from tsc.store.checkpoints import write_checkpoint
from tsc.store.files import json_bytes, write_atomically
from tsc.store.folder import read_record
from tsc.store.runs import SavedRun
from tsc.store.shipped import FOLDER

RECIPE = Path(__file__).with_name("pretrain.toml")


def generate(recipe: dict, folder: Path) -> list[Path]:
    """Generate the recipe's scenarios in `folder`, unless they are there. Returns those that are small enough."""
    scenarios = []
    for name, options in recipe["generate"].items():
        if not (folder / name).exists():
            tsc.generate(**options, out=folder / name)
        index = pd.read_csv(folder / name / INDEX)
        small = index[index["vehicles_per_hour"] <= recipe["most_vehicles_per_hour"]]
        scenarios += [folder / name / scenario for scenario in small["scenario"]]
    return scenarios


def pretrain(recipe: dict, folder: Path) -> list[Path]:
    """Run the recipe's stages in `folder`, or go on with them. Returns their runs."""
    scenarios, runs = generate(recipe, folder), []
    for number, stage in enumerate(recipe["stages"], 1):
        run = folder / f"stage-{number}"
        random.Random(number).shuffle(scenarios)  # a training takes them in order
        if not run.exists():
            start = {"load_weights": runs[-1]} if runs else {}
            tsc.train(scenarios, **recipe["train"] | stage, **start, seed=number, validate_every=0, out=run)
        elif read_record(run)["status"] != "done":
            tsc.train(resume=run)
        runs.append(run)
    return runs


def ship(runs: list[Path], fine_tuning: dict, target: Path) -> None:
    """Write a run folder with the last weights and what they mean, and nothing of this machine or of the training."""
    stages = [SavedRun.open(run) for run in runs]
    record = stages[-1].record
    of_training = {*fields(TrainOptions), *fields(RuntimeOptions)} - {"mix"}
    options = {name: value for name, value in record["options"].items() if name not in of_training}
    networks = sorted(f"{name}: network.net.xml" for name in record["rotation"]["training"])
    kept = {name: record[name] for name in ("format", "versions", "command", "created", "status", "shared", "portable")}
    kept |= {
        "options": options | plain(*parse_site(Settings())),
        "signature": record["signature"] | {"signals": {}},
        "inputs": {name: record["inputs"][name] for name in networks},  # no transfer is claimed there
        "uncontrolled": {},
        "rotation": {name: len(scenarios) for name, scenarios in record["rotation"].items()},
        "fine_tuning": {name: options[name] for name in ("observation", "hidden", "gamma")} | fine_tuning,
    }
    facts = [stage.checkpoint.facts for stage in stages]
    counters = {name: sum(each[name] for each in facts) for name in ("episodes", "updates", "seconds")}
    counters["transitions"] = [sum(sum(each["transitions"]) for each in facts)]
    shutil.rmtree(target / "checkpoints", ignore_errors=True)
    write_checkpoint(target, [("weights", stages[-1].checkpoint.load("weights"))], counters)
    write_atomically(target / "run.json", json_bytes(kept))


if __name__ == "__main__":
    chosen = tomllib.loads(RECIPE.read_text(encoding="utf-8"))
    ship(pretrain(chosen, Path(sys.argv[1] if sys.argv[1:] else "runs/pretraining")), chosen["fine_tuning"], FOLDER)
    print(f"Wrote {FOLDER}")
