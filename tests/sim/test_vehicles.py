"""Which signal answers for each vehicle."""

import pytest
from helpers import decisions_of, site_of

from tsc.errors import RunError
from tsc.sim.episode import Episode, Setup


def test_a_vehicle_stays_with_a_signal_until_it_has_pulled_away():
    site, places = site_of({"scenario": "double", "end": 200}), set()
    with Episode(site, Setup(1)) as episode:
        api = episode.simulation.api
        for traffic in decisions_of(episode):
            vehicles = episode.look().vehicles
            for name, row in zip(vehicles.ids, vehicles.signal, strict=True):
                road = api.vehicle.getRoadID(name)
                if road.startswith(":"):
                    place, signal = "inside", road[1:3]
                else:
                    start, end = road.split("-")
                    if end not in site.layout.ids:
                        place, signal = "leaving the network", start
                    elif start in site.layout.ids and api.vehicle.getLanePosition(name) < 100:
                        place, signal = "pulling away", start
                    else:
                        place, signal = "coming", end
                places.add(place)
                assert site.layout.ids[row] == signal, place
            episode.request(traffic.best(traffic.per_phase(traffic.queue)))
    assert len(places) == 4


def test_no_signal_answers_for_a_vehicle_that_passes_none():
    with Episode(site_of({"scenario": "double", "signals": "A1", "end": 100}), Setup(1, programs="")) as episode:
        episode.advance()
        vehicles = episode.look().vehicles
        routes = [" ".join(episode.simulation.api.vehicle.getRoute(name)) for name in vehicles.ids]
        passing = sum("A1" in route for route in routes)
        assert 0 < passing < len(routes)
        assert vehicles.per_signal().tolist() == [passing]


def test_vehicles_that_were_kept_are_not_read_at_a_later_moment():
    with Episode(site_of({"scenario": "single", "end": 100}), Setup(1)) as episode:
        truth = episode.advance()
        episode.request(truth.signals.phase)
        episode.advance()
        with pytest.raises(RunError, match="had moved on"):
            _ = truth.vehicles.co2
