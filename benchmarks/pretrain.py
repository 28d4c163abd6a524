"""Make the shipped model again: generate scenarios, train on them, and write the result into the package.

    python benchmarks/pretrain.py [FOLDER]

FOLDER (default: runs/pretraining) keeps the scenarios and the run. The same command continues one that was cut off.
"""

import shutil
import sys
import tomllib
from pathlib import Path

import tsc
from tsc.config.settings import Settings
from tsc.config.site import parse_site
from tsc.options import fields, plain
from tsc.runtime.job import RuntimeOptions, TrainOptions
from tsc.store.checkpoints import write_checkpoint
from tsc.store.files import json_bytes, write_atomically
from tsc.store.runs import SavedRun
from tsc.store.shipped import FOLDER

RECIPE = Path(__file__).with_name("pretrain.toml")


def pretrain(recipe: dict, folder: Path) -> Path:
    """Generate the recipe's scenarios in `folder`, and train on them or go on with that. Returns the run's folder."""
    for name, options in recipe["generate"].items():
        if not (folder / name).exists():
            tsc.generate(**options, out=folder / name)
    run = folder / "run"
    if run.exists():
        tsc.train(resume=run)
    else:
        tsc.train(folder / "training", **recipe["train"], validate_on=folder / "validation", out=run)
    return run


def ship(run: Path, fine_tuning: dict, target: Path) -> None:
    """Write a run folder with the last weights and what they mean, and nothing of this machine or of the training."""
    saved = SavedRun.open(run)
    record, facts = saved.record, saved.checkpoint.facts
    of_training = {*fields(TrainOptions), *fields(RuntimeOptions)} - {"mix"}
    options = {name: value for name, value in record["options"].items() if name not in of_training}
    networks = {f"{name}: network.net.xml" for name in record["rotation"]["training"]}  # no transfer is claimed there
    kept = {name: record[name] for name in ("format", "versions", "command", "created", "status", "shared", "portable")}
    kept |= {
        "options": options | plain(*parse_site(Settings())),
        "signature": record["signature"] | {"signals": {}},
        "inputs": {name: digest for name, digest in record["inputs"].items() if name in networks},
        "uncontrolled": {},
        "rotation": {name: len(scenarios) for name, scenarios in record["rotation"].items()},
        "fine_tuning": {name: options[name] for name in ("observation", "hidden", "gamma")} | fine_tuning,
    }
    shutil.rmtree(target / "checkpoints", ignore_errors=True)
    counters = {name: facts[name] for name in ("episodes", "updates", "transitions", "seconds", "validated")}
    write_checkpoint(target, [("weights", saved.checkpoint.load("weights"))], counters)
    write_atomically(target / "run.json", json_bytes(kept))


if __name__ == "__main__":
    chosen = tomllib.loads(RECIPE.read_text(encoding="utf-8"))
    ship(pretrain(chosen, Path(sys.argv[1] if sys.argv[1:] else "runs/pretraining")), chosen["fine_tuning"], FOLDER)
    print(f"Wrote {FOLDER}")
