"""Random demand for a network that has none."""

from collections import Counter
from itertools import pairwise
from xml.etree import ElementTree

import pytest
import sumolib
from helpers import scenario, sumo_tool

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


def test_a_rate_and_the_even_demand_load_each_entry_alike():
    for options, each in (({"demand_rate": 1000}, 250), ({"even_demand": True}, 200)):
        entries = Counter()
        for flow, rate in flows(CROSS, **options).items():
            entries[flow.get("from")] += rate
        assert list(entries.values()) == pytest.approx([each] * 4)


@pytest.mark.long
def test_a_town_of_many_entries_carries_the_default_demand():
    town = "--grid --grid.x-number 16 --grid.y-number 2 --grid.length 60 --grid.attach-length 60 --tls.set H0,H1"
    sumo_tool("netgenerate", *town.split(), "-o", "map.net.xml")
    episode = tsc.evaluate("map.net.xml", "program", episodes=1, quiet=True).episodes.iloc[0]
    assert episode["arrived"] > 0.85 * episode["vehicles"]
