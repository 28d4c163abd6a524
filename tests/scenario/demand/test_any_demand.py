"""Whatever the demand, --scale and --vary-demand start from the travellers that plain SUMO sends."""

from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import long, mean_delay, plain_sumo, site_of
from random_demand import SERVICE, TRIGGERED_FLOW, RandomDemand

from tsc.sim.episode import Episode, Setup

SEEDS = [0, *map(long, range(1, 40))]


class Sent(NamedTuple):
    due: dict  # the wanted departure of each vehicle and walker, by tag and id
    riders: dict  # who rode in each vehicle that arrived
    delay: float

    def services(self):
        return {key: time for key, time in self.due.items() if key[1].startswith(SERVICE)}

    def count(self, tag):
        return sum(key[0] == tag and not key[1].startswith(SERVICE) for key in self.due)


def sent(path, demand):
    root, due = ElementTree.parse(path).getroot(), {}
    # Vehicles that nobody triggers have records too, as if due at 0 s.
    trips = [trip.attrib for trip in root.iter("tripinfo") if trip.get("departDelay") != f"{demand.end:.2f}"]
    for trip in trips:
        entered = demand.end if trip["depart"] == "-1" else float(trip["depart"])
        due["vehicle", trip["id"]] = entered - float(trip["departDelay"])
        if trip["id"].startswith(TRIGGERED_FLOW):  # when it is boarded depends on the traffic
            due["vehicle", trip["id"]] = 0
            if Path(path).name == "plain.xml":  # plain SUMO charges it for all the time before
                trip["departDelay"] = 0
    for person in root.iter("personinfo"):
        if person.get("depart") != "-1" and person.find("walk") is not None:
            due["walker", person.get("id")] = float(person.get("depart"))
    riders = {trip["id"]: [] for trip in trips if float(trip["arrival"]) >= 0}
    for record in root:
        for ride in (*record.iter("ride"), *record.iter("transport")):
            riders.get(ride.get("vehicle"), []).append(record.get("id"))
    return Sent(due, riders, mean_delay(trips))


def assert_same_riders(changed, plain):
    """Check each vehicle that arrived in both. A copy, such as car~1, has copies of the original's riders."""
    compared = 0
    for vehicle, riders in changed.riders.items():
        original, mark, number = vehicle.partition("~")
        if original in plain.riders:
            if vehicle.startswith(TRIGGERED_FLOW):  # whoever comes takes the next of these
                assert len(riders) == len(plain.riders[original])
            else:
                assert riders == [rider + mark + number for rider in plain.riders[original]]
            compared += len(riders)
    assert compared


def by_sumo(config, demand, seed):
    plain_sumo(config, seed, "--route-steps", 0, "--pedestrian.striping.jamtime", -1, "--collision.action", "warn")
    return sent("plain.xml", demand)


def by_tsc(site, demand, seed, scale=1):
    with Episode(site, Setup(seed, programs="", scale=scale, audited=False)) as episode:
        episode.advance()
        episode.finish(Path("outputs"))
    return sent("outputs/trips.xml", demand)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_demand_that_varies_by_nothing_is_the_one_that_sumo_sends(seed):
    demand = RandomDemand(seed)
    config = demand.write(demand.FIXED, 44, "demand")
    plain = by_sumo(config, demand, seed)
    for spread in (0, 1e-9):
        changed = by_tsc(site_of({"scenario": config, "vary_demand": spread}), demand, seed)
        assert changed.due == pytest.approx(plain.due, abs=0.011)
        assert_same_riders(changed, plain)


@pytest.mark.parametrize("seed", SEEDS)
def test_a_scale_multiplies_all_but_the_services_and_riders_keep_their_vehicles(seed):
    demand = RandomDemand(seed)
    config = demand.write(demand.FIXED, 44, "demand")
    plain, site = by_sumo(config, demand, seed), site_of({"scenario": config})
    for scale in (2, demand.rng.uniform(0.2, 1.8)):
        changed = by_tsc(site, demand, seed, scale)
        assert changed.count("vehicle") == pytest.approx(scale * plain.count("vehicle"), abs=0 if scale == 2 else 2)
        assert changed.count("walker") == pytest.approx(scale * plain.count("walker"), abs=0 if scale == 2 else 1)
        assert changed.services() == pytest.approx(plain.services(), abs=0.011)
        assert_same_riders(changed, plain)


def within_sampling_error(changed, reference):
    """Whether the mean of the paired differences is within four standard errors of nothing."""
    differences = np.subtract(changed, reference)
    return abs(differences.mean()) <= 4 * differences.std(ddof=1) / len(differences) ** 0.5


@pytest.mark.parametrize("draws", [6, long(120)])
def test_with_random_flows_counts_and_delay_are_sumos_on_average(draws):
    plain, varied, scaled = [], [], []
    for seed in range(draws):
        demand = RandomDemand(seed)
        config = demand.write(demand.FIXED + demand.DRAWN * 4, 23, f"demand{seed}")
        site, scale = site_of({"scenario": config, "vary_demand": 0.001}), (0.5, 1.7)[seed % 2]
        runs = by_sumo(config, demand, seed), by_tsc(site, demand, seed), by_tsc(site, demand, seed, scale)
        for rows, run, factor in zip((plain, varied, scaled), runs, (1, 1, scale), strict=True):
            rows.append((run.count("vehicle") / factor, run.count("walker") / factor, run.delay))
    (vehicles, walkers, delay), varied, scaled = np.transpose(plain), np.transpose(varied), np.transpose(scaled)
    print(
        "plain, varied, scaled:", *(np.mean(rows, 1).round(2) for rows in ([vehicles, walkers, delay], varied, scaled))
    )
    assert within_sampling_error(varied[0], vehicles)
    assert within_sampling_error(varied[1], walkers)
    assert within_sampling_error(varied[2], delay)
    assert within_sampling_error(scaled[0], vehicles)
    assert within_sampling_error(scaled[1], walkers)
