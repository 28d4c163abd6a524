"""Random demand for a network that has none."""

import json
from collections import Counter
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
import sumolib
from helpers import QUICK, episodes, long, record, scenario, sumo_tool
from tsc.config.stored import with_demand_version

import tsc
from tsc.scenario.description import ScenarioOptions, load_scenario

CROSS = scenario("plain_cross").parent / "scenario.net.xml"
GRID = "--grid --grid.number 4 --grid.length 120 --tls.set B1,B2,C1,C2"
NETWORKS = {"open": f"{GRID} --grid.attach-length 100", "closed": GRID, "two lanes": f"{GRID} -L 2"}


def flows(network, **options):
    """Each as its element, with its vehicles per hour."""
    routes = ElementTree.fromstring(load_scenario(ScenarioOptions(str(network), **options))[0].generated)
    return {flow: float(flow.get("period")[4:-1]) * 3600 for flow in routes}


@pytest.mark.parametrize("kind", NETWORKS)
def test_every_trip_meets_a_signal_and_no_approach_gets_over_half_of_what_its_green_serves(kind):
    sumo_tool("netgenerate", *NETWORKS[kind].split(), "-o", "map.net.xml")
    net, loads = sumolib.net.readNet("map.net.xml", withPrograms=True), Counter()
    for flow, rate in flows("map.net.xml").items():
        edges = [net.getEdge(edge) for edge in flow[0].get("edges").split()]
        assert all(after in before.getOutgoing() for before, after in pairwise(edges))
        assert any(edge.getTLS() for edge in edges[:-1])
        loads.update(dict.fromkeys(edges[:-1], rate))
    shares = []
    for edge in (edge for edge in net.getEdges() if edge.getTLS()):
        phases = edge.getTLS().getPrograms()["0"].getPhases()
        links = [link.getTLLinkIndex() for turn in edge.getOutgoing().values() for link in turn]
        green = sum(phase.duration for phase in phases if any(phase.state[at] in "Gg" for at in links))
        shares.append(loads[edge] / (1800 * edge.getLaneNumber() * green / sum(phase.duration for phase in phases)))
    assert len(shares) == 16 and 0.25 < max(shares) <= 0.5 and min(shares) > 0


def test_a_rate_and_the_earlier_default_load_each_entry_alike():
    for options, each in (({"demand_rate": 1000}, 250), ({"demand_version": 1}, 200)):
        entries = Counter()
        for flow, rate in flows(CROSS, **options).items():
            entries[flow.get("from")] += rate
        assert list(entries.values()) == pytest.approx([each] * 4)


@pytest.mark.parametrize(
    ("options", "version"),
    [
        ({"scenario": "/maps/town.net.xml.gz"}, 1),
        ({"scenario": ["grid", "town.net.xml"]}, 1),
        ({"scenario": "/maps/town.net.xml", "demand_version": 2}, 2),
        ({"scenario": "/maps/town.net.xml", "demand_rate": 900}, 2),
        ({"scenario": "/maps/town.net.xml", "routes": ["town.rou.xml"]}, 2),
        ({"scenario": ["grid", "town.sumocfg"]}, 2),
    ],
)
def test_stored_options_get_the_earlier_default_only_where_it_counted(options, version):
    assert with_demand_version(options)["demand_version"] == version


def stored_earlier(run):
    for file in Path(run).rglob("run.json"):
        stored = json.loads(file.read_text())
        del stored["options"]["demand_version"]
        file.write_text(json.dumps(stored))


@pytest.mark.long
def test_an_earlier_run_keeps_its_demand(no_workers):
    run = tsc.train(CROSS, "dqn", end=100, episodes=1, demand_version=1, **QUICK).path
    stored_earlier(run)
    tests = [tsc.evaluate(controller=run, episodes=1, quiet=True, **more) for more in ({}, {"demand_version": 2})]
    assert "generated: 800 vehicles" in (tests[0].path / "log.txt").read_text()
    assert tests[0].episodes["vehicles"][0] < tests[1].episodes["vehicles"][0]
    tsc.train(resume=run, episodes=2, quiet=True)
    assert record(run)["options"]["demand_version"] == 1


def test_an_earlier_comparison_never_mixes_two_demands(cli, refused, no_workers, no_pictures):
    words = ("compare", "--scenario", CROSS, "--controllers", "program", "--end", 50, "--episodes", 2, "--out", "old")
    cli(*words, "--demand-version", 1)
    stored_earlier("old")
    assert "Give --demand-version 1 to continue" in refused(*words)
    cli(*words, "--demand-version", 1)
    assert len(episodes("old")) == 2


def test_an_earlier_comparison_of_a_folder_goes_on(cli, no_workers, no_pictures):
    words = ("compare", "--scenario", CROSS.parent, "--controllers", "program", "--end", 50, "--episodes", 1)
    cli(*words, "--out", "old")
    stored_earlier("old")
    cli(*words, "--out", "old")
    assert len(episodes("old")) == 1


@pytest.mark.parametrize("version", [long(1), long(2)])
def test_a_town_of_many_entries_carries_the_default_and_not_the_earlier_one(version):
    town = "--grid --grid.x-number 16 --grid.y-number 2 --grid.length 60 --grid.attach-length 60 --tls.set H0,H1"
    sumo_tool("netgenerate", *town.split(), "-o", "map.net.xml")
    episode = tsc.evaluate("map.net.xml", "program", episodes=1, demand_version=version, quiet=True).episodes.iloc[0]
    assert (episode["arrived"] > 0.85 * episode["vehicles"]) == (version == 2)
