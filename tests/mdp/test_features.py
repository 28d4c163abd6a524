"""Observations name their columns and carry a version."""

import json
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from helpers import QUICK, edit, record, scene, site_of, task_of

import tsc
from tsc.mdp.signature import require_match, signature
from tsc.mdp.task import OBSERVATIONS
from tsc.sim.layout import Layout


@pytest.fixture(scope="module")
def layout():
    return site_of({"scenario": "double"}).layout


def task_with(layout, decorator):
    Path("mine.py").write_text(f"import tsc\n{decorator}\ndef see(traffic):\n    return traffic.mask\n")
    return task_of(layout, {"observation": "mine.py:see"})


@pytest.mark.usefixtures("no_hosts")
def test_a_name_leads_to_its_value(layout):
    task = task_of(layout, {"observation": list(OBSERVATIONS)})
    row = task.observe(task.parts("observation"), scene(layout, 0, {"a": (4, 10, 0, 30), "b": (1, 50, 13.89, 0)}))[0]
    named = dict(zip(task.spaces.features, row, strict=True))
    ones = {
        "counts/count/approach 2/queued",
        "counts/count/approach 0/middle",
        "movements/arriving/movement 4/queued",
        "movements/arriving/movement 1/middle",
        "phases/served/phase 1/queued",
        "phases/served/phase 0/middle",
        "phases/served now/middle",
        "pressure/net/phase 0",
        "pressure/net/phase 1",
    }
    assert {name for name, value in named.items() if np.isclose(value, np.log(2) / 2)} == ones
    assert named["waiting/longest/approach 2"] == pytest.approx(np.log(4) / 2)
    assert named["cells/grid/approach 2/1/occupied"] == named["cells/grid/approach 0/6/speed"] == 1
    assert named["current green/shown/phase 0"] == row[task.spaces.phase_at] == 1
    assert named["forecast/total/phases"] == pytest.approx(2 * np.log1p(2 / 16))
    assert len(named) == len(row) and not any(name.split("/")[1].isdigit() for name in named)


def test_a_plain_function_gets_numbers_for_names(layout):
    assert task_with(layout, "").spaces.features[:3] == (
        "mine.py:see/0",
        "mine.py:see/1",
        "current green/shown/phase 0",
    )


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        ("{'a': ['phase', 3]}", "returns 2 columns, but its tsc.Features name 6"),
        ("{'a': ['phases']}", "Unknown axis"),
        ("{'a': 'phase'}", "list of axes"),
        ("['a', 'b']", "list of axes"),
        ("", "list of axes"),
        ("{'a': ['phase', 1]}, prior=(1, 2)", "axes phase, 2"),
    ],
)
def test_names_that_do_not_fit_are_refused(layout, arguments, message):
    with pytest.raises((tsc.InputError, tsc.RunError), match=message):
        task_with(layout, f"@tsc.Features({arguments})" if arguments else "@tsc.Features")


def test_the_stored_names_do_not_grow_with_the_signals(layout):
    many = Layout(layout.signals * 200, layout.timing, layout.sensor_range)
    small, large = (signature(task_of(network, {"observation": "forecast"}), False) for network in (layout, many))
    assert small["features"] == large["features"] and large["versions"] == {"forecast": 2, "current green": 1}


@pytest.mark.parametrize("experience", [False, True])
def test_another_version_is_refused(layout, experience):
    new = signature(task_of(layout, {"observation": "forecast"}), False)
    old = new | {"versions": {"forecast": 1}}
    require_match(new, new, "run", experience)
    with pytest.raises(tsc.InputError, match="run has version 1 of the observation 'forecast', and this is 2"):
        require_match(old, new, "run", experience)


def test_a_run_keeps_its_names_and_version():
    Path("mine.py").write_text(
        "import numpy, tsc\n@tsc.Features({'time': []}, version=3)\n"
        "def clock(traffic):\n    return numpy.full((1, 1), traffic.time)\n"
    )
    options = {"observation": "counts,mine.py:clock", "end": 60, "episodes": 1}
    run = tsc.evaluate("single", "greedy", trace=True, save_replay=True, quiet=True, **options).path
    names = json.loads((run / "run.json").read_text())["signature"]["features"]
    trace = pd.read_csv(run / "trace.csv").rename(columns={f"obs_{n}": name for n, name in enumerate(names)})
    assert trace["mine.py:clock/time"].tolist() == trace["time"].tolist()
    assert record(run)["signature"]["versions"]["mine.py:clock"] == 3
    edit("mine.py", "version=3", "version=4")
    with pytest.raises(tsc.InputError, match=r"version 3 of the observation 'mine\.py:clock', and this is 4"):
        tsc.train("single", "dqn", load_replay=str(run), **options, **QUICK)
