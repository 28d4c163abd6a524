"""What the sensors see in SUMO."""

import pytest
from helpers import (
    copy_of,
    scenario,
)

import tsc


@pytest.mark.parametrize("name", ["pedestrian_crossings", "bus_and_bike_lanes"])
def test_traci_senses_what_libsumo_does(name):
    one, other = (
        tsc.evaluate(scenario(name), "greedy", episodes=1, end=300, sumo=how, quiet=True)
        for how in ("libsumo", "traci")
    )
    assert one.episodes.equals(other.episodes)


def test_queues_are_sensed_upstream_and_a_bus_at_its_stop_is_none():
    run = tsc.evaluate(scenario("short_approach"), "program", episodes=1, time_series=True, quiet=True)
    assert max(int(line.split(",")[-2]) for line in (run.path / "series.csv").read_text().splitlines()[1:]) >= 5
    config = copy_of("bus_and_bike_lanes")
    (config.parent / "scenario.rou.xml").write_text(
        '<routes><vType id="bus" vClass="bus"/><trip id="b" type="bus" depart="0" from="W_C" to="C_E">'
        '<stop busStop="stop" duration="400"/></trip></routes>'
    )
    run = tsc.evaluate(config, "greedy", episodes=1, end=400, time_series=True, quiet=True)
    assert {line.split(",")[-2] for line in (run.path / "series.csv").read_text().splitlines()[1:]} == {"0"}
    assert run.episodes["gridlock"][0] == 0
