"""Built-in rules, observations, rewards and published methods are written as a user would write them."""

import ast
import inspect
import shutil
import tomllib
from pathlib import Path

import numpy as np
import pytest
from helpers import ROOT, scene, site_of, task_of

import tsc
from tools.docs.api import public_members
from tsc import plugins
from tsc.controllers import greedy
from tsc.controllers.sumo import _actuated_detectors
from tsc.kernels import Kernel
from tsc.mdp.task import OBSERVATIONS, REWARDS
from tsc.options import build
from tsc.policies.config import find
from tsc.scenario.topology import COUPLED_METRES, EXIT_METRES
from tsc.sim.layout import YIELDING_SERVICE
from tsc.sim.reader import CLEARING_SPEED

RULES = {name: find(name) for name in plugins.built_in("tsc.controllers")}
FILES = {Path(inspect.getfile(kind)) for table in (RULES, OBSERVATIONS, REWARDS) for kind in table.values()}
FILES |= {helper for package in ("controllers", "mdp") for helper in (ROOT / "tsc" / package).rglob("_[a-z]*.py")}
FILES |= {*(ROOT / "tsc" / "algorithms" / "published").glob("*.py")}
LAYERS = tomllib.loads((ROOT / "pyproject.toml").read_text())["tool"]["importlinter"]["contracts"][0]["layers"]


@pytest.fixture(scope="module")
def layout():
    return site_of({"scenario": "corridor"}).layout


def layer(package):
    return next(at for at, names in enumerate(LAYERS) if f"tsc.{package}" in names.split(" | "))


@pytest.fixture(scope="module")
def objects(layout):
    """An instance of each class that a built-in reads, by what its code calls it."""
    signal = layout.describe(0)
    return {
        "traffic": scene(layout, 0, {}),
        "layout": layout,
        "signal": signal,
        "timing": signal.timing,
        "change": signal.change(0, 1),
        "movements": layout.movements,
    }


def documented(instance):
    """Collect the names that the reference lists for an object."""
    if isinstance(instance, tsc.Traffic):
        return {*public_members(tsc.Traffic), *public_members(tsc.TrueTraffic)}
    return set(public_members(type(instance)))


def private_uses(source, folder, objects):
    """Yield each import and attribute in `source` that is not public.

    An object is known by what it is called. Under any other name it may have no attribute that is hidden in one.
    """
    hidden = {name: set(dir(instance)) - set(dir(())) - documented(instance) for name, instance in objects.items()}
    anywhere = set().union(*hidden.values()) - set().union(*map(documented, objects.values()))
    hidden["spaces"] = set(tsc.Spaces._fields) - set(public_members(tsc.Spaces))
    package = folder.split(".")[0]
    helpers = (f"tsc.{package}._",)
    if folder == "algorithms.published":
        helpers = (f"tsc.{folder}.",)
    elif folder != package:
        helpers += (f"tsc.{folder}.",)
    allowed = {f"tsc.{name}" for name, home in tsc._HOMES.items() if layer(home.split(".")[0]) >= layer(package)}
    for node in ast.walk(ast.parse(source)):
        names = []
        if isinstance(node, ast.Import | ast.ImportFrom):
            start = f"{'tsc.' * node.level}{node.module}." if isinstance(node, ast.ImportFrom) else ""
            names = [start + alias.name for alias in node.names]
        elif isinstance(node, ast.Attribute):
            owner = ast.unparse(node.value).rpartition(".")[2]
            if owner == "tsc":
                names = [f"tsc.{node.attr}"]
            if owner not in ("self", "options", "np") and node.attr in hidden.get(owner, anywhere):
                yield f"{owner}.{node.attr}"
        yield from (n for n in names if n.startswith("tsc.") and n not in allowed and not n.startswith(helpers))


@pytest.mark.parametrize("file", sorted(FILES), ids=lambda file: file.stem)
def test_a_built_in_uses_only_what_the_docs_list(file, objects):
    folder = ".".join(file.parent.relative_to(ROOT / "tsc").parts)
    assert list(private_uses(file.read_text(encoding="utf-8"), folder, objects)) == []


@pytest.mark.parametrize(
    "line",
    [
        "from tsc.sim.layout import Layout",
        "import tsc.options",
        "from . import base",
        "from tsc import plugins",
        "from tsc import train",
        "tsc.sim",
        "from tsc.mdp._flow import Flow",
        "traffic.choose_by",
        "self.layout.signals[0]",
        "signal.timing.clearances",
        "renamed.exit_offset",
        "layout.movements.flat_movement",
        "self.spaces.phase_at",
    ],
)
def test_a_private_use_is_found(line, objects):
    assert len(list(private_uses(line, "controllers", objects))) == 1


def test_every_attribute_that_the_docs_list_exists(objects):
    missing = {name: documented(instance) - set(dir(instance)) for name, instance in objects.items()}
    assert missing == {name: set() for name in objects}


def test_the_numbers_that_built_ins_repeat_are_the_simulations():
    assert (_actuated_detectors._CLEARING_SPEED, greedy._CLOSE) == (CLEARING_SPEED, COUPLED_METRES)
    assert (YIELDING_SERVICE, EXIT_METRES) == (0.5, 100)


@pytest.fixture(autouse=True)
def interpreted(monkeypatch):
    """Each copy's loops would be compiled anew."""
    monkeypatch.setattr(Kernel, "__call__", lambda kernel, *arguments: kernel.function(*arguments))


def copied(kind):
    return f"{Path(shutil.copy(inspect.getfile(kind), 'mine.py')).resolve()}:{kind.__name__}"


def scenes(layout):
    rng, links = np.random.default_rng(0), layout.flat_service.any(1).nonzero()[0]
    for time in range(0, 100, 20):
        travellers = {
            f"v{time + at}": (rng.choice(links), *rng.uniform(0, (150, 13)), at % 3 * 9, rng.choice(links), 170)
            for at in range(60)
        }
        yield scene(layout, time, travellers, dict.fromkeys(travellers, time / 2))


@pytest.mark.parametrize("name", [name for name, kind in RULES.items() if not kind.needs_look_ahead])
def test_a_copy_of_a_rule_decides_the_same(name, layout):
    def answers(kind):
        rule = kind(layout, build(kind.Options, {}), np.random.default_rng(0))
        programs = rule.programs()
        return [np.array(rule.decide(traffic)).tolist() for traffic in scenes(layout)] if programs is None else programs

    copy = find(copied(RULES[name]))
    assert copy is not RULES[name] and answers(copy) == answers(RULES[name])


@pytest.mark.parametrize(
    ("role", "name"), [*(("observation", name) for name in OBSERVATIONS), *(("reward", name) for name in REWARDS)]
)
def test_a_copy_of_an_observation_or_reward_gives_the_same_to_the_same_models(role, name, layout):
    def results(spec):
        task = task_of(layout, {role: spec})
        parts, sense = task.parts(role), task.observe if role == "observation" else task.rates
        names = [feature.partition("/")[2] for feature in task.spaces.features]
        rows = [columns.tolist() for columns in task.spaces.entity_columns]
        spaces = task.spaces._replace(features=names, entity_columns=rows)
        return spaces, [sense(parts, traffic).tolist() for traffic in scenes(layout)]

    assert results(copied((OBSERVATIONS if role == "observation" else REWARDS)[name])) == results(name)
