"""Observations, rewards and actions, against values read from SUMO directly or worked out here."""

from collections import Counter
from itertools import repeat

import numpy as np
import pytest
from helpers import decisions_of, scenario, site_of, task_of, truth_of

from tsc.mdp.actions import ChooseDuration
from tsc.mdp.decisions import Decisions
from tsc.mdp.observations import basic as observations
from tsc.mdp.task import REWARDS
from tsc.sensing.traffic import TrueTraffic
from tsc.sim.episode import Episode, Setup


@pytest.fixture(scope="module")
def site():
    return site_of({"scenario": "double", "end": 300})


def truth_at(site, time, travellers, ready=True):
    return truth_of(site.layout, time, dict(enumerate(travellers)), ready=ready)


def traffic_at(*arguments):
    return TrueTraffic(truth_at(*arguments))


@pytest.mark.parametrize("name", ["ingolstadt7", "grouped_indices"])
def test_the_sensors_equal_a_plain_reading_of_every_vehicle(name):
    """The plain reading has no zones to skip vehicles by, and uses libsumo's public functions."""
    place = site_of({"scenario": name, "end": 58200} if name == "ingolstadt7" else {"scenario": scenario(name)})
    links, seen = (
        [
            link
            for signal in place.signals
            for link in [*signal.links, *[None] * place.layout.links][: place.layout.links]
        ],
        0,
    )
    with Episode(place, Setup(1)) as episode:
        api = episode.simulation.api.vehicle
        for traffic in decisions_of(episode):
            plain = {
                vehicle: (*ahead[0][:3], api.getSpeed(vehicle), api.getWaitingTime(vehicle))
                for vehicle in api.getIDList()
                if (ahead := api.getNextTLS(vehicle)) and ahead[0][2] <= 200
            }
            rows = zip(
                traffic.ids, traffic.signal, traffic.link, traffic.distance, traffic.speed, traffic.wait, strict=True
            )
            sensed = {id_: (place.layout.ids[s], links[link].position, *rest) for id_, s, link, *rest in rows}
            outside = set(episode.simulation.api.simulation.getPendingVehicles())
            assert {id_: row for id_, row in sensed.items() if id_ not in outside} == plain
            assert all(sensed[id_][3:] == (0, api.getDepartDelay(id_)) for id_ in outside & sensed.keys())
            for id_, link, metres in zip(traffic.ids, traffic.onward_link, traffic.onward_distance, strict=True):
                first, *rest = api.getNextTLS(id_) if id_ in plain else [None]
                onward = [ahead[:3] for ahead in rest[:1] if ahead[2] <= first[2] + 200]
                found = (
                    [(place.layout.ids[link // place.layout.links], links[link].position, metres)] if link >= 0 else []
                )
                assert found == onward
            crawling = Counter(api.getLaneID(vehicle) for vehicle in api.getIDList() if api.getSpeed(vehicle) < 2)
            assert traffic.inside.ravel().tolist() == [
                sum(map(crawling.get, k.inside, repeat(0))) if k else 0 for k in links
            ]
            seen += len(plain)
            episode.request(traffic.best(traffic.per_phase(traffic.per_link())))
    assert seen > 500


def test_each_observation_and_reward_on_a_small_scene(site):
    traffic = traffic_at(site, 0, [(1, 2, 0, 30), (1, 9, 0, 6), (1, 50, 13.89 / 2, 0), (12 + 4, 100, 13.89, 0)])

    def counted(values):
        return np.expm1(values * 2).round(3)

    assert counted(observations.counts(traffic))[0, :4].tolist() == [0, 1, 0, 2]
    assert counted(observations.phases(traffic)).tolist() == [
        [0, 1, 0, 2, 0, 0, 0, 0, 0, 1, 0, 2],
        [0] * 6 + [1] + [0] * 5,
    ]
    assert counted(observations.waiting(traffic))[0, 0] == 3 and counted(observations.pressure(traffic))[
        :, :2
    ].tolist() == [[3, 0], [0, 1]]
    grid = observations.cells(traffic).reshape(2, 8, 16, 2)
    assert grid[0, 0, :, 0].nonzero()[0].tolist() == [0, 1, 6] and grid[0, 0, 6, 1] == 0.5 and grid[..., 0].sum() == 4
    expected = {"queue": [-2, 0], "delay": [-2.5, 0], "pressure": [-3, -1], "waiting": [-0.6, 0]}
    assert {name: REWARDS[name](traffic).tolist() for name in expected} == expected


def test_neighbours_add_their_observation_and_a_share_of_their_reward(site):
    traffic = traffic_at(site, 0, [(1, 2, 0, 9), (1, 9, 0, 9)])
    alone, task = task_of(site.layout, {}), task_of(site.layout, {"neighbours": 2, "neighbour_reward": 0.25})
    rows = alone.observe(alone.parts("observation"), traffic)
    assert np.array_equal(task.observe(task.parts("observation"), traffic), np.hstack([rows, rows[::-1], 0 * rows]))
    assert task.rates(task.parts("reward"), traffic)[:, 0].tolist() == [-2, -0.5]


def test_frames_are_the_signals_own_last_decisions(site):
    decisions = Decisions(task_of(site.layout, {"frame_stack": 3, "observation": "waiting"}), durations=False)
    for wait, ready in ((10, (True, True)), (20, (True, False)), (30, (True, True))):
        frames = decisions.at(traffic_at(site, wait, [(1, 2, 0, wait), (13, 2, 0, wait)], ready)).observation
    assert np.expm1(frames.reshape(2, 3, -1)[:, :, 0] * 2).round().tolist() == [[3, 2, 1], [3, 1, 0]]


@pytest.mark.parametrize(("action", "seconds"), [(-1, 5), (0, 18), (1, 60), (7, 60)])
def test_a_duration_action_sets_the_length_of_the_green(action, seconds):
    place, lengths = site_of({"scenario": scenario("oversaturated")}), set()
    actions = ChooseDuration(place.layout)
    with Episode(place, Setup(1)) as episode:
        for traffic in decisions_of(episode):
            episode.request(*actions.requests(traffic, actions.deciding(traffic), np.full(1, float(action))))
            if episode.phases() != traffic.phase and traffic.time > 60:
                lengths.add(traffic.elapsed[0])
    assert lengths == {seconds}
