"""Where a queue begins to hold up other traffic, and where traffic goes next."""

import math
from pathlib import Path

import pytest
from helpers import sumo_tool

from tsc.scenario.downstream import next_stops
from tsc.scenario.forks import Forks
from tsc.scenario.roads import read_roads

ROADS = ("ab", "bc", "cd", "de", "bx", "yd")


@pytest.fixture
def roads():
    """a-b-c-d-e runs west to east. Traffic may turn off at b, and more joins at d."""
    places = {"a": (0, 0), "b": (100, 0), "c": (200, 0), "d": (300, 0), "e": (400, 0), "x": (100, 99), "y": (300, 99)}
    nodes = "".join(f'<node id="{name}" x="{x}" y="{y}"/>' for name, (x, y) in places.items())
    edges = "".join(f'<edge id="{road}" from="{road[0]}" to="{road[1]}" length="100"/>' for road in ROADS)
    Path("n.xml").write_text(f"<nodes>{nodes}</nodes>")
    Path("e.xml").write_text(f"<edges>{edges}</edges>")
    sumo_tool("netconvert", "-n", "n.xml", "-e", "e.xml", "-o", "net.xml")
    return read_roads(Path("net.xml"))


def test_a_queue_is_in_the_way_at_a_fork_but_not_at_a_bend_or_a_merge(roads):
    forks = Forks(roads)
    assert [forks.metres_before(road) for road in ROADS] == [math.inf, 100, 200, 300, 100, math.inf]


def test_traffic_mostly_goes_straight_on_to_the_next_signal_within_reach(roads):
    def has_signal(link):
        return link.target.startswith("de")

    assert next_stops(roads, "ab", has_signal, 500) == (("cd", 0.75),)
    assert next_stops(roads, "yd", has_signal, 500) == (("yd", 1),)
    assert next_stops(roads, "ab", has_signal, 150) == next_stops(roads, "bx", has_signal, 500) == ()
