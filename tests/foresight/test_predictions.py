"""A look-ahead shows what then happens."""

import copy
import random
from xml.etree import ElementTree

import numpy as np
import pytest
from helpers import copy_of, long, scenario
from planning import probed, running, stopped_at

import tsc
from tsc.scenario.xmlfiles import seconds

ARRAYS = ("time", "phase", "elapsed", "mask", "due", "changing", "ids", "link", "distance", "speed", "wait", "room")
RESCO = {"timing": "resco"}  # with a decision at every multiple of 10 s


def seen(traffic):
    return {name: np.array(getattr(traffic, name)).tolist() for name in ARRAYS}


def ahead(window):
    """Make a probe for the future under the base rule."""

    def probe(rule, traffic):
        answer = rule.base.decide(traffic)
        phases, durations = answer if isinstance(answer, tuple) else (answer, None)
        return rule.look_ahead(phases, window, rule.base, durations)

    return probe


def records_at(time, **options):
    """SUMO's trip records of an episode that is closed at `time`, in which nothing has looked ahead."""
    with stopped_at(time, **options) as (episode, _):
        assert episode.time == time
        episode.simulation.close()
        return ElementTree.parse(episode.launch.trips).getroot()


def delays(records):
    trips = (trip for trip in records.iter("tripinfo") if "incident" not in trip.get("id"))
    return [seconds(trip.get("timeLoss")) + seconds(trip.get("departDelay")) for trip in trips]


@pytest.mark.parametrize(
    "options",
    [
        {"scenario": "corridor", "end": 400, "incidents": 4},
        long({"scenario": "double", "base": "random"}),
        {"scenario": "single", "base": "uniform"},
        long({"scenario": scenario("pedestrian_crossings"), "phase_order": "cyclic"}),
        long({"scenario": scenario("half_second_step")}),
    ],
)
def test_the_predicted_traffic_is_what_the_rule_then_sees(options):
    begin = probed(150, lambda _, traffic: traffic.time, **options)
    happened = probed(200, lambda _, traffic: seen(traffic), **options)
    assert happened["ids"]
    assert seen(probed(begin, ahead(happened["time"] - begin), **options).traffic) == happened


@pytest.mark.parametrize(
    "options",
    [
        {"scenario": scenario("oversaturated")},
        long({"scenario": "corridor", "end": 400, "incidents": 4}),
        long({"scenario": "single", "sumo_args": "--human-readable-time --precision 4"}),
        long({"scenario": scenario("half_second_step")}),
        long({"scenario": scenario("odd_ids")}),
        long({"scenario": scenario("bus_and_bike_lanes")}),
    ],
)
def test_the_time_lost_is_what_the_window_adds_to_sumos_trip_records(options):
    future = probed(150, ahead(60), **options, **RESCO)
    before, after = (delays(records_at(time, **options, **RESCO)) for time in (150, 210))
    assert len(after) > len(before)
    assert future.time_lost == pytest.approx(sum(after) - sum(before), abs=0.005 * len(after))


def test_a_vehicle_that_is_due_between_two_steps_counts_as_in_the_score():
    config = copy_of("plain_cross")
    trips = (f'<trip id="{at}" depart="{at}" from="N_C" to="C_S"/>' for at in (2, 19.2, 40, 79.7))
    (config.parent / "scenario.rou.xml").write_text(f"<routes>{''.join(trips)}</routes>")
    options = {"scenario": config, "end": 200, **RESCO}
    before, after = (sum(delays(records_at(time, **options))) for time in (20, 80))
    assert probed(20, ahead(60), **options).time_lost == pytest.approx(after - before, abs=0.03)


@pytest.mark.parametrize("window", [(100, 150), (10, 100), long((100, 110))])
@pytest.mark.parametrize("stop", ['duration="2" jump="70"', long('duration="72" parking="true"')])
def test_a_vehicle_that_is_off_the_road_counts_as_in_the_score(stop, window):
    """It waits at a red, and is then away from before 100 s until after 110 s."""
    config = copy_of("plain_cross")
    (config.parent / "scenario.rou.xml").write_text(
        f'<routes><vehicle id="away" depart="15"><route edges="E_C C_W{" C_S" * ("jump" in stop)}"/>'
        f'<stop edge="C_W" endPos="30" {stop}/></vehicle></routes>'
    )
    options, (begin, end) = {"scenario": config, "end": 200, "base": "uniform", **RESCO}, window
    before, after = (sum(delays(records_at(time, **options))) for time in window)
    assert after > 2
    assert probed(begin, ahead(end - begin), **options).time_lost == pytest.approx(after - before, abs=0.02)


def test_the_wait_of_pedestrians_is_that_in_sumos_records():
    options = {"scenario": scenario("pedestrian_crossings"), **RESCO}
    begin, end = (probed(time, lambda _, traffic: traffic.time, **options) for time in (150, 210))
    walks = (records_at(time, **options).iter("walk") for time in (begin, end))
    before, after = (sum(max(float(walk.get("waitingTime")), 0) for walk in found) for found in walks)
    assert after > before
    assert probed(begin, ahead(end - begin), **options).pedestrian_wait == after - before


def test_the_loss_per_signal_is_where_the_red_is_held():
    def probe(rule, traffic):
        busiest = traffic.per_phase(traffic.per_link()).argmax(1)
        starved = np.where(rule.layout.rows == 1, (busiest + 1) % rule.layout.phase_count, busiest)
        return rule.look_ahead([busiest, starved], 30)

    served, starved = probed(300, probe, scenario="double", **RESCO)
    extra = starved.signal_time_lost - served.signal_time_lost
    assert extra[1] > 5 * abs(extra[0])
    assert 0.8 * starved.time_lost < starved.signal_time_lost.sum() <= starved.time_lost


def test_the_wait_to_enter_counts_for_the_signal_ahead():
    future = probed(300, ahead(30), scenario=scenario("oversaturated"), sensor_range=500)
    assert future.signal_time_lost[0] == pytest.approx(future.time_lost, rel=0.02)


def test_held_phases_are_asked_for_at_every_decision():
    """The second signal is not due at first. Later the maximum green ends each held phase, which then returns."""
    futures, happened, greens = [], {}, []

    class Holding(tsc.Controller):
        def decide(self, traffic):
            happened[traffic.time] = seen(traffic)
            if traffic.time < 100:
                return np.zeros(2)
            if not futures and traffic.due.all():
                return np.array([traffic.phase[0], traffic.next_in_cycle()[1]])
            if not futures and not traffic.due[1]:
                futures.extend(self.look_ahead([1, 1], window) for window in range(100, 106))
            greens.append(traffic.phase[1])
            return np.ones(2)

    with running(Holding, scenario="double", max_green=20) as (episode, loop):
        while episode.time < 260:
            loop.step()
    checked = [seen(future.traffic) for future in futures if future.traffic.time in happened]
    assert checked
    assert checked == [happened[traffic["time"]] for traffic in checked]
    assert (np.diff(np.equal(greens, 1).astype(int)) == 1).sum() > 1


def test_a_window_ends_with_the_episode():
    assert probed(50, ahead(np.inf), scenario="single", end=80).traffic.time == 80


def test_the_futures_do_not_depend_on_how_many_run_at_once(monkeypatch):
    def probe(rule, traffic):
        candidates = [[0, 0], [0, 1], [1, 0], [1, 1]]
        found = [[rule.look_ahead(phases, 30, "random") for phases in candidates]]
        for cores in (1, 3):
            monkeypatch.setattr("tsc.foresight.forks.free_cores", lambda cores=cores: cores)
            found.append(rule.look_ahead(candidates, 30, "random"))
        return [[(future.time_lost, seen(future.traffic)) for future in futures] for futures in found]

    singly, in_turn, together = probed(200, probe, scenario="double", **RESCO)
    assert len({lost for lost, _ in singly}) == 4
    assert singly == in_turn == together


def test_a_rule_can_follow_itself_and_keeps_its_state():
    states = []

    class Counting(tsc.Controller):
        calls = 0

        def decide(self, traffic):
            self.calls += 1
            phases = self.rng.integers(self.layout.phase_count)
            if not self.in_look_ahead and self.calls == 3:
                states.append((self.calls, copy.deepcopy(self.rng.bit_generator.state)))
                self.look_ahead(phases, then=self)
                states.append((self.calls, self.rng.bit_generator.state))
            return phases

    with running(Counting, scenario="single", end=60) as (_, loop):
        while loop.step():
            pass
    assert states[0] == states[1]


def test_a_copy_draws_the_global_random_numbers_that_the_episode_will():
    class Drawing(tsc.Controller):
        def decide(self, traffic):
            raise tsc.InputError(random.random(), np.random.random())

    def probe(rule, traffic):
        with pytest.raises(tsc.InputError) as in_copy:
            rule.look_ahead([0], then=Drawing)
        return str(in_copy.value), str((random.random(), np.random.random()))

    drawn_in_copy, drawn_afterwards = probed(0, probe, scenario="single")
    assert drawn_in_copy == drawn_afterwards
