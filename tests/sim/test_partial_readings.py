"""Reading only some signals changes nothing."""

import copy
from pathlib import Path

import numpy as np
import pytest
from counting import plain_network
from helpers import long, scene, site_of

import tsc
from tsc.controllers.greedy import Greedy
from tsc.policies.rule import Rule
from tsc.sensing.sensors import ideal
from tsc.sim.episode import Episode, Setup
from tsc.sim.reader import TruthReader
from tsc.sim.wiring import EVERY_SIGNAL

PLACES = [
    {"scenario": "cologne8", "end": 25500},
    {"scenario": "ingolstadt7", "end": 57900, "scale": 2},
    long({"scenario": "ingolstadt21", "end": 59400}),
    long({"scenario": "cologne8", "sensor_range": 60, "scale": 2}),
]


def plain_reader(episode):
    """A reader that asks SUMO about every vehicle in any sensor's zone."""
    wiring = copy.copy(episode.site.wiring)
    everywhere = {"leads_to": EVERY_SIGNAL, "range_from": 0.0}
    wiring.lanes = {lane: it._replace(**everywhere) if lane in wiring.zone else it for lane, it in wiring.lanes.items()}
    return TruthReader(wiring, episode.simulation)


@pytest.fixture(params=[*PLACES, *map(long, range(1, 11))])
def site(request):
    """A real city, or the generated one of this seed."""
    if isinstance(request.param, dict):
        return site_of(request.param)
    tsc.generate(out="city", count=1, seed=request.param, quiet=True)
    return site_of({"scenario": str(next(Path("city").rglob("*.sumocfg"))), "end": 900})


def test_a_reading_of_some_signals_is_that_part_of_a_plain_reading(site):
    rng, seen = np.random.default_rng(0), 0
    layout = site.layout
    rule = Greedy(layout, Greedy.Options(), None)
    with Episode(site, Setup(1)) as episode:
        plain = plain_reader(episode)
        for truth in iter(episode.advance, None):
            whole, signals = plain.read(), np.flatnonzero(rng.random(layout.count) < 0.4).tolist()
            part = episode.reader.read(signals)
            assert episode.reader.read() == whole
            assert part == whole.at(layout, signals)
            assert part.travellers() == [row for row in whole.travellers() if row[1] // layout.links in signals]
            seen += len(part.ids)
            episode.request(rule.decide(ideal(truth)))
    assert seen > 100


def test_one_who_overtakes_on_the_oncoming_road_is_read_for_the_signal_ahead():
    places = {"w": (-200, 0), "a": (0, 0), "b": (500, 0), "e": (700, 0), "m": (0, 100), "n": (500, 100)}
    net = plain_network(places, "w=a a=b b=e m=a n=b", {"a": "a", "b": "b"}, "--opposites.guess", lanes=1)
    Path("town.rou.xml").write_text(
        '<routes><vType id="slow" maxSpeed="4"/>'
        '<flow id="slow" type="slow" from="ab" to="be" begin="0" end="200" period="35"/>'
        '<flow id="fast" from="ab" to="be" begin="0" end="200" period="9"/></routes>'
    )
    Path("town.sumocfg").write_text(
        f'<configuration><net-file value="{net}"/><route-files value="town.rou.xml"/></configuration>'
    )
    site, overtaking = site_of({"scenario": "town.sumocfg", "end": 200}), 0
    ahead = [site.layout.ids.index("b")]
    with Episode(site, Setup(1)) as episode:
        plain, vehicles = plain_reader(episode), episode.simulation.api.vehicle
        for truth in iter(episode.advance, None):
            part = episode.reader.read(ahead)
            assert part == plain.read().at(site.layout, ahead)
            overtaking += any(vehicles.getRoadID(name) == "ba" for name in part.ids)
            episode.request(truth.signals.phase)
    assert overtaking > 0


def test_a_subclass_of_greedy_scores_the_traffic_at_all_signals():
    class Neighbourly(Greedy):
        def scores(self, traffic):
            return np.eye(layout.phases)[traffic.per_signal()[::-1]]

    layout = site_of({"scenario": "double"}).layout
    traffic = scene(layout, 0, {"car": (0, 5, 10, 0)})
    traffic.ready = np.array([False, True])
    assert Neighbourly(layout, Greedy.Options(), None).decide(traffic)[1] == 1


def test_greedy_sees_what_another_rule_has_changed_in_the_traffic():
    layout = site_of({"scenario": "double"}).layout
    at_red = int(np.flatnonzero((layout.service[0, 0] == 0) & (layout.service[0].max(0) == 1))[0])
    traffic = scene(layout, 0, {"car": (at_red, 150, 10, 0)})
    traffic.ready = np.array([True, False])
    rule = Greedy(layout, Greedy.Options(), None)
    assert rule.decide(traffic)[0] == 0
    traffic.distance[:] = 5
    assert layout.service[0, rule.decide(traffic)[0], at_red] == 1


def test_greedy_chooses_as_if_it_had_sensed_all_signals(site):
    rule = Greedy(site.layout, Greedy.Options(), None)
    with Episode(site, Setup(1)) as episode:
        for truth in iter(episode.advance, None):
            phases, traffic = rule.decide(ideal(truth)), ideal(truth)
            assert (phases == traffic.best(rule.scores(traffic)))[traffic.ready].all()
            episode.request(phases)


def test_sumo_is_asked_once_at_a_moment_and_only_for_the_signals_that_decide(monkeypatch):
    site, asked, were_all_ready = site_of(PLACES[0]), [], False
    rule, read = Greedy(site.layout, Greedy.Options(), None), TruthReader.read
    monkeypatch.setattr(TruthReader, "read", lambda reader, rows=None: asked.append(rows) or read(reader, rows))
    with Episode(site, Setup(1)) as episode:
        for truth in iter(episode.advance, None):
            episode.request(rule.decide(ideal(truth)))
            ready = np.flatnonzero(truth.signals.ready).tolist()
            assert asked == [ready] or (asked == [None] and (truth.signals.ready.all() or were_all_ready))
            were_all_ready = truth.signals.ready.all()
            asked.clear()


def test_the_signals_states_are_those_of_their_state_machines():
    site, rng = site_of(PLACES[0]), np.random.default_rng(0)
    with Episode(site, Setup(1)) as episode:
        for truth in iter(episode.advance, None):
            states, now = truth.signals, round(truth.time * 1000)
            expected = [(it.phase, it.changing, (now - it.green_since) / 1000) for it in episode._lamps.signals]
            assert list(zip(states.phase, states.changing, states.elapsed, strict=True)) == expected
            episode.request(rng.integers(site.layout.phase_count))


def test_greedy_senses_the_close_neighbours_of_a_signal_that_decides():
    layout = copy.copy(site_of({"scenario": "double"}).layout)
    layout.link_coupled, layout.road_distance = ~layout.link_coupled, np.array([[np.inf, 40], [40, np.inf]])
    released = int(np.flatnonzero(layout.service[0, 0] == 1)[0])
    at_red = layout.links + int(np.flatnonzero((layout.service[1, 0] == 0) & (layout.service[1].max(0) == 1))[0])
    traffic = scene(layout, 0, {"car": (released, 5, 10, 0, at_red, 45)})
    traffic.ready = np.array([False, True])
    assert layout.flat_service[at_red, Greedy(layout, Greedy.Options(), None).decide(traffic)[1]] == 1


def test_scores_given_to_the_traffic_of_some_signals_reach_the_guard():
    class Narrow(tsc.Controller):
        def decide(self, traffic):
            return traffic.only(np.array([True, False])).best(np.ones(traffic.mask.shape))

    layout = site_of({"scenario": "double"}).layout
    assert Rule(Narrow(layout, None, None)).decide(scene(layout, 0, {})).scores.max() == 1


@pytest.mark.parametrize("signals", [[1, 0], [True], 1])
def test_only_refuses_anything_but_a_truth_value_for_each_signal(signals):
    with pytest.raises(tsc.InputError, match="True or False for each of the 2 signals"):
        scene(site_of({"scenario": "double"}).layout, 0, {}).only(signals)
