"""The model that ships with the package."""

import json
import re
import shutil
import sys
import tomllib
from pathlib import Path

import numpy as np
import pytest
from helpers import DATA, QUICK, ROOT, checkpoint, episodes, long, python, record, same_arrays, scenario, weights

import tsc
from tsc.commands.generate import GenerateOptions
from tsc.store.shipped import FOLDER

pytestmark = pytest.mark.usefixtures("no_workers")
RECIPE = tomllib.loads((ROOT / "benchmarks" / "pretrain.toml").read_text())


def delay(controller, name="double", **options):
    return (
        tsc.evaluate(name, controller, **{"end": 900, "episodes": 1, "quiet": True} | options).episodes["delay"].mean()
    )


def test_it_is_small_safetensors_and_names_no_machine():
    files = [path for path in FOLDER.rglob("*") if path.is_file()]
    assert sorted(path.name for path in files) == ["manifest.json", "run.json", "weights.safetensors"]
    assert sum(path.stat().st_size for path in files) < 10**6
    stored = record(FOLDER)
    assert stored["options"]["scenario"] is None and "/" not in "".join(stored["inputs"])


def test_it_was_made_by_the_recipe():
    stored = record(FOLDER)
    last = RECIPE["train"] | RECIPE["stages"][-1]
    shared = last.keys() & stored["options"].keys()
    assert len(shared) > 6 and all(stored["options"][name] == last[name] for name in shared)
    assert checkpoint(FOLDER).facts["episodes"] == sum(stage["episodes"] for stage in RECIPE["stages"])
    seeds = {own["seed"] + number for own in RECIPE["generate"].values() for number in range(own["count"])}
    assert {int(name[4:8]) for name in stored["inputs"]} <= seeds
    assert RECIPE["fine_tuning"].items() <= stored["fine_tuning"].items()


@pytest.mark.long
def test_it_knows_the_networks_that_it_was_trained_on(cli):
    last = RECIPE["generate"]["ordinary"]["count"] - 1
    cities = sorted(tsc.generate(count=2, seed=last, end=60, quiet=True).glob("city*"))
    texts = [cli("evaluate", "--controller", "pretrained", "--scenario", own, "--episodes", 1).out for own in cities]
    assert ["trained on other signals" in text for text in texts] == [False, True]
    assert ["trained on this road network" in text for text in texts] == [True, False]


def test_the_default_seeds_of_generate_are_none_that_it_was_trained_or_validated_on():
    assert GenerateOptions.seed >= max(made["seed"] + made["count"] for made in RECIPE["generate"].values())


@pytest.mark.usefixtures("no_pictures")
def test_a_comparison_claims_no_transfer_on_a_network_that_it_was_trained_on(cli):
    city = tsc.generate(count=1, seed=0, end=60, quiet=True) / "city0000"
    text = cli("compare", "--scenario", city, "--controllers", "pretrained", "--episodes", 1, "--out", "c").out
    assert "pretrained was trained on this road network" in text
    assert "†" not in Path("c/table.md").read_text(encoding="utf-8")


def test_it_acts_without_torch():
    """An import of torch would fail, here and in every process that this one starts."""
    Path("torch.py").write_text("raise SystemExit('torch was imported')")
    words = "evaluate --scenario single --controller pretrained --end 100 --episodes 1 --out run"
    assert "Guard: on" in python("-m", "tsc", *words.split()) and len(episodes("run")) == 1


@pytest.mark.parametrize(
    ("options", "most"),
    [
        ({"timing": "resco", "episodes": 1}, 0.9),
        long({"timing": "cityflow"}, 0.9),
        long({}, 1.05),
        long({"sensors": "camera"}, 1.05),
    ],
)
def test_it_is_near_the_untuned_rule_or_below_on_a_network_that_it_never_saw(options, most):
    options = {"name": "corridor", "episodes": 3, **options}
    assert delay("pretrained", **options) < most * delay("greedy", **options)


def test_it_takes_any_sensor_range():
    assert delay("pretrained", sensor_range=40, end=300) != delay("pretrained", end=300)


@pytest.mark.long
@pytest.mark.parametrize("name", sorted(path.name for path in (DATA / "scenarios").iterdir()))
def test_it_runs_wherever_a_rule_does(name):
    try:
        rule = delay("greedy", scenario(name), end=None)
    except tsc.InputError:
        pytest.skip("no rule runs here")
    assert delay("pretrained", scenario(name), end=None) < 1.5 * rule


def test_fine_tuning_starts_from_it_with_its_own_defaults(cli):
    words = ("train", "--scenario", "double", "--load-weights", "pretrained", "--end", 200, "--backend", "inline")
    cli(*words, "--updates", 0, "--out", "copy")
    cli(*words, "--episodes", 2, "--clip", 0.1, "--validate-every", 0, "--out", "run")
    shipped, tuned, options = weights(FOLDER), weights("run"), record("run")["options"]
    assert same_arrays(weights("copy"), shipped)
    assert 0 < max(np.abs(tuned[name] - shipped[name]).max() for name in shipped) < 0.05
    assert (options["load_weights"], options["lr"], options["clip"]) == (
        "pretrained",
        RECIPE["fine_tuning"]["lr"],
        0.1,
    )
    assert delay("run", end=200) > 0


@pytest.mark.usefixtures("no_pictures")
def test_in_a_comparison_it_faces_the_scenario_and_sensors_of_a_trained_run():
    run = tsc.train("single", sensors="camera", end=100, updates=0, out="run", **QUICK)
    result = tsc.compare(controllers=["pretrained", run], episodes=1, quiet=True)
    assert record(result)["options"]["sensors"] == "camera"
    assert record(result)["entries"]["pretrained"]["controller"] == "pretrained"
    assert result.episodes["delay"].iloc[0] == delay("pretrained", "single", sensors="camera", end=100)


@pytest.mark.long
@pytest.mark.usefixtures("no_pictures")
def test_a_comparison_warns_only_of_a_timing_that_a_model_never_met(cli):
    mixes = {"mixed": ["", "timing='resco'"], "other": ["", "timing=cityflow"], "replaced": ["timing=cityflow"]}
    for name, mix in mixes.items():
        tsc.train(
            "single", mix=mix, timing="resco" if name == "replaced" else "network", end=60, updates=0, out=name, **QUICK
        )
    text = cli("compare", "--controllers", ",".join(["pretrained", *mixes]), "--timing", "resco", "--episodes", 1).out
    warned = re.findall(r"Warning: (\S+) was trained under (.+) timing", text)
    assert warned == [("other", "cityflow and network"), ("replaced", "cityflow")]


def test_a_users_run_of_that_name_keeps_it(trained):
    shutil.copytree(trained, "pretrained")
    assert delay("pretrained", end=100) == delay(trained, end=100)


@pytest.mark.parametrize(
    ("words", "message"),
    [
        ("evaluate --controller pretrained", "Give --scenario"),
        ("compare --controllers pretrained", "compare needs --scenario"),
        ("plot pretrained", "Run evaluate with it"),
        ("train --resume pretrained", "--load-weights pretrained"),
        ("train --scenario single --controller pretrained", "--load-weights pretrained"),
        ("train --scenario single --controller dqn --load-weights pretrained", "--controller phase-ppo"),
        ("train --scenario single --load-weights pretrained --hidden 8", "It was trained with hidden"),
        ("train --scenario single --load-replay pretrained", "holds no replay"),
    ],
)
def test_what_cannot_be_done_with_it(refused, words, message):
    assert message in refused(*words.split())


@pytest.mark.long
def test_the_recipe_makes_a_model_that_can_ship(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "benchmarks")
    import pretrain

    small = {name: own | {"count": 2, "end": 120} for name, own in RECIPE["generate"].items()}
    stages = [stage | {"episodes": 4, "warmup": 1, "batch_size": 100} for stage in RECIPE["stages"]]
    runs = pretrain.pretrain(RECIPE | {"generate": small, "stages": stages}, Path("work"))
    pretrain.ship(runs, RECIPE["fine_tuning"], Path("model"))
    assert same_arrays(weights("model"), weights(runs[-1])) and str(Path.cwd()) not in json.dumps(record("model"))
    assert record(runs[1])["options"]["load_weights"] == str(runs[0].resolve())
    assert "city0000: network.net.xml" in record("model")["inputs"]
    assert record("model").keys() >= record(FOLDER).keys()
    assert delay("model", end=100) > 0
    del sys.modules["pretrain"]
