"""Incidents are the same under every controller, and lock no road."""

import itertools
from collections import Counter
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import DATA, log, long, scenario, site_of
from variants import trips_of, variant

import tsc
from tsc.sim.conditions.incidents import draw_incidents
from tsc.sim.episode import Episode, Setup

FLOWS = (
    '<flow id="a" from="N_C" to="C_S" begin="0" end="600" period="6"/>'
    '<flow id="b" from="E_C" to="C_W" begin="0" end="600" period="18"/>'
)


def draws(site, roads, count=1, seeds=2000):
    return [incident for seed in range(seeds) for incident in draw_incidents(site.scenario, roads, count, seed)]


def test_incidents_fall_on_roads_by_their_traffic_and_keep_clear_of_the_ends():
    site = site_of({"scenario": variant(routes=FLOWS), "incidents": 1})
    drawn = draws(site, site.busy_roads)
    roads, lengths = Counter(incident.road for incident in drawn), {road.id: road.length for road in site.busy_roads}
    assert roads.keys() == {"N_C", "C_S", "E_C", "C_W"}
    assert roads["N_C"] / roads["E_C"] == pytest.approx(3, rel=0.2)
    assert all(15 <= incident.position <= lengths[incident.road] - 10 for incident in drawn)
    assert all(0 <= incident.start <= 450 for incident in drawn)


def test_only_an_incident_with_a_way_round_lasts_long():
    site = site_of({"scenario": variant(routes=FLOWS), "incidents": 1})
    assert max(incident.end - incident.start for incident in draws(site, site.busy_roads, seeds=50)) == 241
    entry = next(road for road in site.busy_roads if road.id == "N_C")._replace(lanes=(1, 2, 3))
    partial = [incident for incident in draws(site, (entry,), seeds=4000) if not incident.closed]
    assert {incident.lanes for incident in partial} == {(1,), (3,), (1, 2), (2, 3)}
    far = [incident.end - incident.start for incident in partial if incident.position > 75]
    assert np.mean(far) == pytest.approx(34.5 * 60, rel=0.07)
    assert max(incident.end - incident.start for incident in partial if incident.position < 75) == 241
    inner = draws(site, (entry._replace(entries=frozenset()),), seeds=300)
    assert max(incident.end - incident.start for incident in inner if incident.position < 40) == 241
    assert max(incident.end - incident.start for incident in inner if 40 < incident.position < 75) > 241


def test_closures_do_not_follow_each_other():
    site = site_of({"scenario": variant(routes=FLOWS), "incidents": 1})
    for seed in range(100):
        times = sorted({incident[:2] for incident in draw_incidents(site.scenario, site.busy_roads, 4, seed)})
        assert all(start - end >= 60 for (_, end), (start, _) in itertools.pairwise(times))


@pytest.mark.parametrize("timing", ["network", long("cityflow")])
def test_an_incident_delays_traffic_and_is_no_vehicle(timing):
    config = variant(routes=FLOWS)
    clear, _ = trips_of(config, "program", timing=timing)
    score, trips = trips_of(config, "program", incidents=2, timing=timing)
    delays = [float(trip["timeLoss"]) + float(trip["departDelay"]) for trip in trips if "tsc-" not in trip["id"]]
    assert score.vehicles == clear.vehicles == len(delays)
    assert score.delay == pytest.approx(np.mean(delays), abs=1e-3)
    assert score.delay > clear.delay + 10
    assert not score.gridlock
    assert score.keys().equals(clear.keys())


@pytest.mark.parametrize(
    ("seed", "options"), [(1, {}), long(4, {}), long(2, {"sumo": "traci"}), long(3, {"sumo_args": "--step-length 0.5"})]
)
def test_in_a_jam_every_controller_meets_the_drawn_incidents_and_nobody_crashes_into_them(seed, options):
    options = {"end": "600", "scale": 3, "incidents": 2, **options}
    site = site_of({"scenario": "single", **options})
    planned = [
        (
            incident.start,
            incident.end if incident.end <= 600 else -1,
            f"{incident.road}_{lane}",
            round(incident.position, 2),
        )
        for incident in draw_incidents(site.scenario, site.busy_roads, 2, seed)
        for lane in incident.lanes
    ]
    for controller in ("program", "greedy"):
        score, trips = trips_of("single", controller, seed, **options)
        met = [
            (float(trip["depart"]), float(trip["arrival"]), trip["departLane"], float(trip["departPos"]))
            for trip in trips
            if trip["id"].startswith("tsc-")
        ]
        assert sorted(met) == sorted(planned)
        assert (score.collisions, score.emergency_brakings) == (0, 0)


def test_nobody_brakes_hard_for_an_obstacle_that_appears_in_a_fast_platoon():
    flow = '<flow id="a" from="N_C" to="C_S" begin="0" end="40" period="2" departSpeed="max"/>'
    site = site_of({"scenario": variant(routes=flow), "end": "60"})
    for position in range(60, 90, 4):
        with Episode(site, Setup(1, programs="", audited=False)) as episode:
            episode.simulation.step(15)
            episode.simulation.block("N_C", 0, position, 1000, True)
            episode.advance()
            outcome = episode.finish()
        assert (outcome.metrics["collisions"], outcome.metrics["emergency_brakings"]) == (0, 0)
        assert outcome.metrics["arrived"] <= 6
        assert not outcome.messages


@pytest.mark.parametrize("seeds", [(2, 2), long((1, 8))])
def test_an_incident_locks_no_road_of_a_cityflow_import(seeds, no_pictures):
    files = [DATA / "demand" / name for name in ("roadnet.json", "flow.json")]
    town, (seed, count) = tsc.import_scenario(*files, out="town", quiet=True), seeds
    run = tsc.evaluate(town, "program", incidents=1, end=1800, seed=seed, episodes=count, workers=1, quiet=True)
    assert not run.episodes.gridlock.any()
    assert run.episodes.delay.mean() == pytest.approx({2: 29.0, 8: 30.8}[count], abs=0.5)
    assert "collision" not in log(run)


def test_those_who_cannot_get_round_are_let_past_one_by_one():
    """The buses must call where the obstacle stands."""
    stop = '<stop lane="W1-A1_0" endPos="153" duration="5"/>'
    buses = f'<flow id="bus" type="bus" begin="0" number="5" period="20" from="W1-A1" to="A1-B1">{stop}</flow>'
    with open("buses.rou.xml", "w") as file:
        file.write(f'<routes><vType id="bus" vClass="bus"/>{buses}</routes>')
    site = site_of({"scenario": "single", "routes": "buses.rou.xml", "end": "600"})

    class Incident:
        period = 5

        def observe(self, episode):
            if not episode.time:
                episode.simulation.block("W1-A1", 0, 150, 1000, False)
            episode.simulation.tend_obstacles()

    with Episode(site, Setup(1, programs=""), Incident()) as episode:
        episode.advance()
        metrics = episode.finish().metrics
    assert (metrics["arrived"], metrics["gridlock"], metrics["collisions"]) == (5, 0, 0)
    assert metrics["delay"] > 60


def test_an_obstacle_does_not_keep_an_open_ended_episode_going():
    config = variant(
        routes='<trip id="a" depart="0" from="N_C" to="C_S"/><trip id="b" depart="4" from="N_C" to="C_S"/>'
    )
    site = site_of({"scenario": config.parent / "scenario.net.xml", "routes": config.parent / "scenario.rou.xml"})
    with Episode(site, Setup(1, programs="")) as episode:
        episode.simulation.block("W_C", 0, 50, 3000, True)
        episode.advance()
        assert episode.time < 200
        assert episode.finish().metrics["vehicles"] == 2


def test_an_obstacles_emissions_are_not_in_the_score():
    run = tsc.evaluate(
        scenario("plain_cross"),
        "program",
        incidents=3,
        co2=True,
        sumo_args="--tripinfo trips.xml",
        episodes=1,
        quiet=True,
    )
    trips = ElementTree.parse(next(run.path.rglob("trips.xml"))).iter("tripinfo")
    milligrams = [float(trip[0].get("CO2_abs")) for trip in trips if not trip.get("id").startswith("tsc-")]
    assert run.episodes.co2_kg[0] == pytest.approx(sum(milligrams) / 1e6, abs=1e-3)


def test_the_search_for_busy_roads_ends_though_a_vehicle_never_arrives(monkeypatch):
    monkeypatch.setattr("tsc.scenario.install.LOAD_SECONDS", 20)
    stop = '<stop lane="N_C_0" endPos="50" duration="1e9"/>'
    routes = variant(routes=f'<trip id="a" depart="0" from="N_C" to="C_S">{stop}</trip>').parent / "scenario.rou.xml"
    site = site_of({"scenario": routes.with_name("scenario.net.xml"), "routes": routes, "incidents": 1})
    assert [road.id for road in site.busy_roads] == ["N_C"]


def test_an_obstacle_is_a_car_whatever_the_default_type_is():
    routes = '<vType id="DEFAULT_VEHTYPE" vClass="pedestrian"/><vType id="car"/>' + FLOWS.replace(
        "<flow", '<flow type="car"'
    )
    score, trips = trips_of(variant(routes=routes, base="pedestrian_crossings"), "program", incidents=1, end=200)
    assert len(trips) == score.vehicles + 1
