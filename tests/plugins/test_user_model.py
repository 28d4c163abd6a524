"""`--model file.py:Net`, through every command."""

import shutil
import tomllib
from pathlib import Path

import isolated
import modules
import numpy as np
import pytest
from helpers import (
    COMMAND,
    QUICK,
    ROOT,
    checkpoint,
    edit,
    episodes,
    log,
    long,
    output,
    record,
    same_arrays,
    started,
    weights,
)

import tsc

SHORT = {"end": 60, "episodes": 2, "validate_every": 0, **QUICK}
TRAIN = ("train", "--scenario", "double", "--end", 60, "--backend", "inline")
SOFT_Q = f"{ROOT}/examples/own_algorithm.py:SoftQ"


@pytest.fixture(autouse=True)
def mine(in_own_folder):
    shutil.copy(modules.__file__, "mine.py")


def delay(run):
    return tsc.evaluate(controller=run, episodes=1, quiet=True).episodes["delay"][0]


@pytest.mark.parametrize(
    ("controller", "options"),
    [
        ("apex", {"update_ratio": 0.2}),
        ("ppo", {"share": True, "rollout": 8, "trajectories": 2, "epochs": 1}),
        long("dqn", {"share": True}),
        long("ddpg", {"prioritised": True, "actor_priorities": True}),
        long("a2c", {"action": "duration", "rollout": 4}),
        long(SOFT_Q, {}),
    ],
)
@pytest.mark.usefixtures("no_hosts")
def test_an_algorithm_trains_any_module_and_repeats_with_a_seed(controller, options):
    one, same = (tsc.train("double", controller, model="mine.py:Everything", **options, **SHORT) for _ in range(2))
    assert same_arrays(weights(one), weights(same))
    gains = [value for key, value in weights(one).items() if key.endswith(".gain")]
    assert gains and all(gain.shape == (1 if "share" in options else 2,) and (gain != 1).all() for gain in gains)
    assert delay(one) > 0


@pytest.mark.long
def test_a_run_keeps_its_model_and_its_options(cli, refused):
    Path("work").mkdir()
    shutil.move("mine.py", "work")
    Path("work/a.toml").write_text(
        "controller = 'dqn'\nmodel = 'mine.py:Small'\n'model.hidden' = 5\nupdate-ratio = 0.3"
    )
    assert "--model.hidden for the model's" in refused(*TRAIN, "--config", "work/a.toml", "--hidden", 5)
    cli(*TRAIN, "--config", "work/a.toml", "--width", 7, "--episodes", 2, "--out", "run")
    options, first, before = record("run")["options"], weights("run"), delay("run")
    assert options["model"] == f"{Path('work/mine.py').resolve()}:Small" and first["q.2.weight"].shape == (2, 5, 7)
    assert (options["width"], options["model.hidden"], options["controller.hidden"]) == (7, 5, [64, 64])

    again = (*TRAIN, "--config", "work/a.toml", "--load-weights", "run", "--updates", 0)
    assert "[7, 55] there and of shape [16, 55] here. It was trained with width 7." in refused(*again)
    edit("work/mine.py", "nn.LayerNorm(one)", "nn.Tanh()")
    assert "'q.1.bias' is of shape [7] there and missing here. Name the copy" in refused(*again, "--width", 7)
    shutil.rmtree("work")
    assert delay("run") == before
    same = ("--controller", "dqn", "--model", "work/mine.py:Small", "--width", 7, "--model.hidden", 5)
    cli(*TRAIN, *same, "--load-weights", "run", "--updates", 0, "--out", "next")
    assert same_arrays(weights("next"), first)
    assert "--width cannot change" in refused("train", "--resume", "run", "--width", 8)
    cli("train", "--resume", "run", *same, "--episodes", 3)
    assert len(episodes("run", "train")) == 3 and not np.array_equal(weights("run")["q.2.weight"], first["q.2.weight"])


@pytest.mark.usefixtures("no_hosts")
def test_help_lists_a_models_options(cli, capfd):
    with pytest.raises(SystemExit):
        cli("train", "--controller", "ppo", "--model", "mine.py:Small", "--help")
    shown = capfd.readouterr().out
    assert "units in the first layer" in shown and "--model.hidden" in shown


BAD = """
import torch
from torch import nn
from dataclasses import dataclass
class Wide(nn.Linear):
    def __init__(self, inputs, outputs): super().__init__(inputs, outputs + 1)
class Narrow(nn.Linear):
    def __init__(self, inputs, outputs): super().__init__(9, outputs)
class Bare(nn.Linear):
    def __init__(self): pass
class Typo(nn.Module):
    def __init__(self, inputs, outputs): nn.Liner
class Squeezed(nn.Linear):
    def forward(self, x): return super().forward(x).squeeze()
class Pair(nn.Linear):
    def forward(self, x): return super().forward(x), x
class Cut(nn.Linear):
    def forward(self, x): return super().forward(x).detach()
class Noisy(nn.Linear):
    def forward(self, x): return super().forward(nn.functional.dropout(x))
class Listed(nn.Linear):
    def __init__(self, inputs, outputs):
        super().__init__(inputs, outputs)
        self.layers = [nn.Linear(inputs, inputs)]
    def forward(self, x): return super().forward(self.layers[0](x))
class Named(nn.Linear):
    @dataclass
    class Options:
        model: int = 1
Empty, Plain = nn.Identity, max
"""


@pytest.mark.parametrize(
    ("model", "message"),
    [
        ("bad.py:Wide", "inputs=55 and outputs=2, must map shape [5, 55] to [5, 2], but returned [5, 3]"),
        ("bad.py:Narrow", "[5, 55] to [5, 2], with gradients, but fails (RuntimeError: mat1 and mat2"),
        ("bad.py:Bare", "cannot be built (TypeError: Bare.__init__() takes 1 positional argument"),
        ("bad.py:Squeezed", "[1, 55] to [1, 2], but returned [2]"),
        ("bad.py:Pair", "but returned a tuple"),
        ("bad.py:Cut", "does not require grad"),
        ("bad.py:Noisy", "draws random numbers when it acts"),
        ("bad.py:Listed", "neither parameters nor buffers"),
        ("bad.py:Named", "has the option 'model'"),
        ("bad.py:Empty", "has no parameters to train"),
        ("bad.py:Plain", "Make it a subclass of torch.nn.Module"),
        ("bad.py:Wider", "Did you mean 'Wide'?"),
        ("gone.py:Net", "gone.py does not exist"),
        ("bad.py", "or write file.py:Name"),
    ],
)
@pytest.mark.usefixtures("no_hosts")
def test_a_bad_model_is_refused_before_the_run_starts(refused, model, message):
    Path("bad.py").write_text(BAD)
    assert message in refused("train", "--scenario", "double", "--controller", "dqn", "--model", model)
    assert not Path("runs").exists()


def test_a_model_that_cannot_be_built_is_refused_with_its_line(refused):
    Path("bad.py").write_text(BAD)
    assert "cannot be built at bad.py, line 12 (AttributeError" in refused(*TRAIN, "--model", "bad.py:Typo")


def test_a_model_whose_file_fails_is_refused_with_the_traceback(cli):
    Path("bad.py").write_text("import no_such_library")
    message = cli(*TRAIN, "--model", "bad.py:Net", status=2).err
    assert "bad.py:Net cannot be built" in message and "line 1" in message and "no_such_library" in message


def test_a_comparison_refuses_a_bad_model_before_it_starts(refused):
    Path("bad.py").write_text(BAD)
    assert "[5, 3]" in refused("compare", "--scenario", "double", "--controllers", "ppo", "--model", "bad.py:Wide")
    assert not Path("runs").exists()


@pytest.mark.long
def test_a_comparison_trains_a_model_again_once_it_has_changed():
    Path("own.toml").write_text("model = 'mine.py:Small'\nwidth = 3")
    short = {"end": 60, "episodes": 1, "train_episodes": 2, "train_seeds": 1, "quiet": True, "out": "out"}
    for _ in range(2):
        assert len(tsc.compare("double", ["greedy", "dqn", "dqn@own.toml"], **short).episodes) == 3
        edit("mine.py", "nn.Linear(two, outputs)", "nn.Sequential(nn.Linear(two, outputs))")
    runs = [weights(path.parent) for path in Path("out/trainings").rglob("run.json")]
    assert [own["q.0.bias"].shape for own in runs if "q.0.bias" in own] == [(2, 3)] * 2 and len(runs) == 3


@pytest.mark.long
def test_tune_searches_a_models_options(cli):
    words = ("--scenario", "double", "--end", 60, "--controller", "dqn", "--model", "mine.py:Small", "--episodes", 1)
    cli("tune", *words, "--search", "width", "model.hidden=2:4", "--trials", 3, "--train-episodes", 2, "--out", "out")
    tried = record(next(Path("out/trainings").glob("trial-1-*")))["options"]
    assert 4 <= tried["width"] <= 32
    assert 2 <= tried["model.hidden"] <= 4
    assert list(Path("out/code").glob("*/mine.py"))
    cli("train", "--config", "out/best.toml", "--updates", 0, "--backend", "inline", "--out", "run")
    assert weights("run")["q.0.bias"].shape == (2, tomllib.loads(Path("out/best.toml").read_text()).get("width", 16))


@pytest.mark.long
@pytest.mark.parametrize("backend", ["processes", "ray"])
def test_a_module_trains_and_resumes_on_each_backend(backend):
    if backend == "ray" and isolated.prefix() is None:
        pytest.skip("Ray needs a network namespace, and none can be made here")
    prefix = [*isolated.prefix(), *COMMAND] if backend == "ray" else COMMAND
    first = (*TRAIN[:-1], backend, "--controller", "apex", "--model", "mine.py:Everything", "--out", "run")
    for words in ((*first, "--episodes", 2, "--learners", 2), ("train", "--resume", "run", "--episodes", 3)):
        with started(*words, "--actors", 1, prefix=prefix) as process:
            assert process.wait(250) == 0, output() + log("run")
        Path("mine.py").unlink(missing_ok=True)
    updates = weights("run")["q.batch_norm.num_batches_tracked"]
    assert updates.tolist() == [checkpoint("run").facts["updates"]] * 2 and updates.all() and delay("run") > 0
