"""The graph of signals and the movements of their junctions, against sumolib's reading of the network."""

import itertools
import math

import numpy as np
import pytest
import sumolib
from helpers import ROOT, decisions_of, scenario, scene, site_of

from tsc.sim.episode import Episode, Setup

TURNS = {"l": "left", "s": "straight", "r": "right", "t": "back"}


@pytest.fixture(scope="module")
def site():
    return site_of({"scenario": "grid", "end": 200})


@pytest.fixture(scope="module")
def net():
    return sumolib.net.readNet(str(ROOT / "networks" / "grid.net.xml"))


def pairs(net, signal):
    """Each movement's connections, in the order of their first links."""
    found = {}
    for link in sorted(net.getNode(signal).getConnections(), key=lambda link: link.getTLLinkIndex()):
        found.setdefault((link.getFrom(), link.getTo()), []).append(link)
    return found


def test_the_graph(site, net):
    layout = site.layout
    for (row, one), (column, other) in itertools.product(enumerate(layout.ids), repeat=2):
        lengths = [edge.getLength() for edge in net.getNode(one).getOutgoing() if edge.getToNode().getID() == other]
        assert layout.adjacent[row, column] == bool(lengths)
        assert layout.road_distance[row, column] == pytest.approx(min(lengths, default=math.inf), abs=0.01)
        assert math.dist(layout.position[row], net.getNode(one).getCoord()) < 5


def test_movements(site, net):
    movements = site.layout.movements
    for row, signal in enumerate(site.signals):
        own, node = pairs(net, signal.id), net.getNode(signal.id)
        assert movements.turn[row].tolist() == [TURNS[links[0].getDirection()] for links in own.values()]
        for (at, links), (other, theirs) in itertools.product(enumerate(own.values()), repeat=2):
            crossing = (node.areFoes(a.getJunctionIndex(), b.getJunctionIndex()) for a in links for b in theirs)
            assert movements.foes[row, at, other] == (at != other and any(crossing))
            assert (movements.road[row, at] == movements.road[row, other]) == (
                links[0].getFrom() == theirs[0].getFrom()
            )
            for phase, green in enumerate(signal.plan.greens):
                letters = {green[link.getTLLinkIndex()] for link in links}
                assert movements.service[row, phase, at] == (1 if "G" in letters else 0.5 * ("g" in letters))
        for at, (before, _) in enumerate(own):
            lanes = movements.lanes[row, movements.road[row] == movements.road[row, at]].sum()
            assert lanes == pytest.approx(before.getLaneNumber())


def test_sums_before_and_beyond_each_movement(site, net):
    layout, rng = site.layout, np.random.default_rng(0)
    links = {
        row * layout.links + number: signal.approaches[link.approach].lane.rpartition("_")[0]
        for row, signal in enumerate(site.signals)
        for number, link in enumerate(signal.links)
    }
    chosen, values = rng.choice(list(links), 300), rng.random(300)
    traffic = scene(layout, 0, {f"v{n}": (link, 10, 0, 5) for n, link in enumerate(chosen)})
    for row, signal in enumerate(layout.ids):
        for at, ((_, after), own) in enumerate(pairs(net, signal).items()):
            before = np.isin(chosen, [row * layout.links + link.getTLLinkIndex() for link in own])
            beyond = [links[link] == after.getID() for link in chosen]
            assert traffic.per_movement(values)[row, at] == pytest.approx(values[before].sum())
            assert traffic.beyond(values)[row, at] == pytest.approx(values[beyond].sum() / after.getLaneNumber())
    assert traffic.beyond().any() and not traffic.beyond().all()


def test_a_crossing_is_a_movement_of_its_own():
    layout = site_of({"scenario": scenario("pedestrian_crossings")}).layout
    crossings = layout.movements.turn == "crossing"
    assert crossings.sum() == layout.link_crossing.sum() > 0 and (layout.movements.lanes[crossings] == 1).all()


def test_a_signal_is_changing_while_it_shows_none_of_its_greens(site):
    seen, rng = set(), np.random.default_rng(0)
    with Episode(site, Setup(1)) as episode:
        for traffic in decisions_of(episode):
            between = [
                episode.reader.lamps(own.id) != own.plan.greens[phase]
                for own, phase in zip(site.signals, traffic.phase, strict=True)
            ]
            assert traffic.changing.tolist() == between
            seen |= set(between)
            episode.request(traffic.best(rng.random(traffic.mask.shape)))
    assert seen == {True, False}
