"""The script behind docs/results.md."""

import importlib
import sys
from pathlib import Path

import pandas as pd
import pytest
from helpers import ROOT, record


@pytest.fixture
def resco(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    monkeypatch.delitem(sys.modules, "resco", raising=False)
    return importlib.import_module("resco")


@pytest.mark.parametrize(
    ("by_training", "by_seed", "verdict"),
    [
        ((-1, -1.1, -0.9), (0.1, 0, -0.1), "better"),
        ((-1, -1.1, -0.9), (3, 0, -3), "within noise"),
        ((-1, -4, 2), (0.1, 0, -0.1), "within noise"),
        ((1, 4, -2), (0.1, 0, -0.1), "worse"),
    ],
)
def test_a_win_must_hold_across_trainings_and_across_test_seeds(resco, by_training, by_seed, verdict):
    rule = [{"controller": "greedy", "seed": seed, "delay": 20 + seed} for seed in range(3)]
    learner = [
        {"controller": resco.LEARNER, "train_seed": training, "seed": seed, "delay": 20 + seed + own + luck}
        for training, own in enumerate(by_training)
        for seed, luck in enumerate(by_seed)
    ]
    same = {"scenario": "a", "timing": "resco", "scale": 1, "gridlock": 0, "wait_max": 0, "train_episodes": 1}
    assert f"| {verdict} |" in resco.tables(pd.DataFrame(rule + learner).assign(**same))


@pytest.mark.long
def test_the_benchmark_resumes_from_its_rows(resco):
    ground = resco.Ground("single", minutes=0.1)
    sizes = {"train_seeds": 1, "test_seeds": 2, "trials": 2}
    benchmark = resco.Benchmark(Path("work"), Path("results"), (ground,), (ground, ground), (ground,), {}, **sizes)
    benchmark.run(["rules/*"], 1)
    first = benchmark.rows()
    kinds = [job.name.split("/")[0] for job in benchmark.missing(["*"])]
    assert kinds == ["untrained", "learner", "transfer", "unguarded"]
    benchmark.run(["*"], 1)
    rows = benchmark.rows()
    assert (
        not benchmark.missing(["*"]) and len(rows) == 2 * 10 and len(rows.merge(first[resco.KEY + resco.FIGURES])) == 12
    )
    (entry,) = record(f"work/tests/single-resco-1.0/{resco.UNGUARDED}-0")["entries"].values()
    assert entry["guard"] is False and Path(entry["controller"]).name == f"{resco.LEARNER}-0"
    learner = rows[rows["controller"] == resco.LEARNER]
    assert f"{learner['collisions'].mean():.1f} / {learner['emergency_brakings'].mean():.1f} |" in resco.tables(rows)
    assert f"{learner['delay'].mean():.1f} ±" in resco.tables(rows)
