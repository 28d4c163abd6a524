"""Every kind of scenario loads and trains."""

import subprocess
import sys

import pytest
from figures import EXEMPT, FIGURES
from helpers import (
    QUICK,
    ROOT,
    long,
    record,
    scenario,
    site_of,
)

import tsc
from tsc.scenario import catalog


@pytest.mark.parametrize("name", [name if name in (*EXEMPT, "nema", "odd_ids") else long(name) for name in FIGURES])
def test_dqn_trains(name):
    end = "07:35:00" if name == "clock_begin" else 300
    run = tsc.train(scenario(name), "dqn", episodes=2, end=end, update_ratio=0.1, **QUICK)
    last = run.progress.groupby("signal").last()
    assert set(last.index) == set(record(run)["signature"]["signals"])
    assert (last["updates"] > 0).all() and (last["transitions"] > 20).all() and len(run.episodes) == 2


def test_a_bare_network_takes_routes_or_seeded_demand():
    folder = scenario("plain_cross").parent
    given = tsc.evaluate(
        folder / "scenario.net.xml", "program", routes=folder / "scenario.rou.xml", episodes=1, quiet=True
    )
    assert round(given.episodes["delay"][0], 2) == FIGURES["plain_cross"][3]
    one, other = (
        tsc.evaluate(folder / "scenario.net.xml", name, episodes=2, end=600, workers=1, quiet=True)
        for name in ("program", "random")
    )
    assert (
        list(one.episodes["vehicles"]) == list(other.episodes["vehicles"]) and one.episodes["vehicles"].nunique() == 2
    )


def test_topology_comes_from_connections():
    def signals(name):
        return {signal.id: signal for signal in site_of({"scenario": scenario(name)}).signals}

    assert signals("joined_signal")["joinedS_A_B"].neighbours == ()
    named = signals("signal_id_differs")
    assert named["A"].neighbours == ("GS_A",) and all(a.lane.endswith("_B_0") for a in named["A"].approaches)
    assert len(signals("grouped_indices")["C"].links) == 16
    assert max(approach.reach for approach in signals("short_approach")["C"].approaches) > 100
    grid = {signal.id: signal for signal in site_of({"scenario": "grid"}).signals}
    assert set(grid["B2"].neighbours) == {"A2", "C2", "B1", "B3"} and len(grid["A1"].neighbours) == 2


@pytest.mark.parametrize(("name", "signals"), list(zip(catalog.RESCO, (1, 3, 8, 1, 7, 21, 16, 16), strict=True)))
def test_resco_scenarios_load_by_name(name, signals):
    site = site_of({"scenario": name, "timing": "resco"})
    assert len(site.signals) == signals
    assert (site.timing.interval, site.timing.yellow) == ((5, 2) if name == "arterial4x4" else (10, 3))


def test_the_script_builds_the_bundled_networks(tmp_path):
    subprocess.run([sys.executable, ROOT / "networks" / "build.py", tmp_path], check=True, timeout=120)
    built = sorted(tmp_path.iterdir())
    assert len(built) == 12 and all(path.read_text() == (ROOT / "networks" / path.name).read_text() for path in built)
    assert [len(site_of({"scenario": name}).signals) for name in ("single", "double", "corridor", "grid")] == [
        1,
        2,
        5,
        16,
    ]
