"""Every vehicle that was due is in the score, or the run says so."""

from pathlib import Path

import pytest
from helpers import DATA, edit, log, long, mean_delay, plain_sumo, policy_of, record, site_of
from variants import first_episode, variant

from tsc.errors import InputError, RunError
from tsc.sim.episode import Episode, Setup
from tsc.study.jobs import sample_trips

WEST = 'from="W_C" to="C_E"'
FILES = DATA / "demand"
HOLD = """
import tsc

class Hold(tsc.Controller):
    def decide(self, traffic):
        return 0 * traffic.phase
"""
NEVER_GREEN = """
import tsc

class NeverGreen(tsc.Controller):
    def programs(self):
        phase = '<phase duration="99" state="GGgrrrGGgrrr"/>'
        return f'<additional><tlLogic id="C" type="static" programID="stuck">{phase}</tlLogic></additional>'
"""


def test_vehicles_that_a_controller_makes_sumo_discard_fail_the_run(cli):
    fast = f'<flow id="fast" begin="0" end="100" number="5" departPos="-10" departSpeed="13" {WEST}/>'
    fast = '<vType id="DEFAULT_VEHTYPE" speedDev="0"/>' + fast
    config = variant('<aggregate-warnings value="2"/><language value="de"/>', routes=fast)
    Path("mine.py").write_text(NEVER_GREEN)
    assert first_episode(config, end=200).vehicles == 5
    words = ("--scenario", config, "--controller", "mine.py:NeverGreen", "--episodes", 1, "--end", 200, "--out", "run")
    message = cli("evaluate", *words, status=1).err
    assert "SUMO discarded 5 vehicles" in message and 'departSpeed="max"' in message and "Traceback" not in message
    assert record("run")["status"] == "failed"


@pytest.mark.parametrize(
    ("traffic", "options", "expected"),
    [
        (f'<flow id="a" begin="0" end="100" period="10" {WEST}/>', {}, "8 vehicles that were due, such as 'a.2'"),
        (f'<trip id="a" depart="0" {WEST}/><trip id="b" depart="20" {WEST}/>', {"scale": 2}, "such as 'b'"),
        long(f'<flow id="a" begin="0" end="200" period="exp(0.2)" {WEST}/>', {}, r"such as 'a.\d+'"),
    ],
)
def test_vehicles_that_vanish_without_a_message_fail_the_run(traffic, options, expected):
    config = variant(
        before='<vType id="unused" scale="1"/>', routes=traffic, additional='<vaporizer id="W_C" begin="15" end="150"/>'
    )
    with pytest.raises(InputError, match=f"{expected}.*<vaporizer>"):
        first_episode(config, end=200, **options)


@pytest.mark.parametrize(
    "key", ['"has.tripinfo.device" value="false"', long('"device.tripinfo.probability" value="0.5"')]
)
def test_no_type_hides_its_vehicles_from_the_score(key):
    row = first_episode(variant(before=f'<vType id="DEFAULT_VEHTYPE"><param key={key}/></vType>'))
    assert (row.vehicles, round(row.delay, 2)) == (218, 40.57)


def test_an_unsorted_route_file_loses_nobody():
    row = first_episode("single", routes=FILES / "unsorted.rou.xml", end=600, out="run")
    assert row.vehicles == 120
    assert "unsorted.rou.xml is not sorted by departure" in log("run")


def test_a_teleport_fails_the_run():
    setup = Setup(1, programs="", settings={"time_to_teleport": 20})
    with Episode(site_of({"scenario": variant(), "end": "200"}), setup) as episode:
        episode.advance()
        with pytest.raises(RunError, match=r"teleported vehicles \d+ times.* Teleporting vehicle '"):
            episode.finish()


@pytest.mark.parametrize("place", ["routes", long("included")])
def test_no_type_or_option_turns_teleporting_on(place):
    kind = '<vType id="DEFAULT_VEHTYPE" timeToTeleport="20" timeToTeleportBidi="20"/>'
    options = '<time-to-teleport.bidi value="5"/><time-to-teleport.remove value="true"/>'
    config = variant(options, kind if place == "routes" else '<include href="types.xml"/>')
    (config.parent / "types.xml").write_text(f"<routes>{kind}</routes>")
    row = first_episode(config, out="run")
    assert (row.vehicles, row.teleports, round(row.delay, 2)) == (218, 0, 40.57)
    assert "timeToTeleport is removed" in log("run") and "time-to-teleport.bidi=5 is replaced" in log("run")


def test_vehicles_that_nobody_triggers_were_never_due():
    """Others wait outside from 0 s on, and have the same records."""
    parked = f'<trip id="parked" depart="triggered" {WEST}/><flow id="parked2" begin="triggered" number="2" {WEST}/>'
    config = variant(routes=parked + f'<flow id="crowd" begin="0" end="0" number="60" {WEST}/>')
    trips = plain_sumo(config, 1, "--end", 60)
    due = [trip for trip in trips if not trip["id"].startswith("parked")]
    row = first_episode(config, end=60)
    assert (len(trips), row.vehicles, row.delay) == (63, 60, pytest.approx(mean_delay(due), abs=1e-4))
    assert row.undeparted == sum(trip["depart"] == "-1" for trip in due) > 0


def test_the_trips_keep_those_who_wait_outside_and_not_those_whom_nobody_triggers():
    crowd = "".join(f'<trip id="crowd.{number}" depart="0" {WEST}/>' for number in range(60))
    config = variant(routes=f'{crowd}<trip id="parked" depart="triggered" {WEST}/>')
    trips = sample_trips(site_of({"scenario": config, "end": 60}), policy_of({"controller": "program"}), {})
    assert set(trips.vehicles["id"]) == {f"crowd.{number}" for number in range(60)}


def test_vehicles_that_cannot_depart_as_they_are_defined_fail_the_run(refused):
    words = ("--scenario", "single", "--routes", FILES / "baddepart.rou.xml", "--end", 300, "--episodes", 1)
    message = refused("evaluate", *words, "--controller", "program")
    assert "50 vehicles that were due, such as 'v1'" in message
    assert "junction 'A1' too close" in message


@pytest.mark.parametrize(
    ("trip", "options", "cause"),
    [
        (f'departLane="7" {WEST}', "", "Invalid departLane"),
        long(f'departSpeed="90" {WEST}', "", "speed for vehicle 'a' is too high"),
        long(f'departSpeed="90" {WEST}', '<scale value="0.99"/>', "speed for vehicle 'a' is too high"),
        ('from="C_S" to="N_C"', "", "no route to its destination"),
    ],
)
def test_ignoring_route_errors_excuses_no_vehicle(trip, options, cause):
    config = variant(f'<ignore-route-errors value="true"/>{options}', f'<trip id="a" depart="0" {trip}/>')
    with pytest.raises(InputError, match=f"'a'.*{cause}"):
        first_episode(config)


def test_a_walker_waits_at_a_red_for_as_long_as_it_lasts():
    Path("hold.py").write_text(HOLD)
    options = {"routes": FILES / "walk.rou.xml", "end": 1200, "timing": "resco"}
    row = first_episode(FILES / "walk.net.xml", "hold.py:Hold", **options)
    assert (row.person_wait, round(row.person_delay, 1), row.gridlock) == (1187, 21.3, 1)


def test_one_who_waits_for_a_bus_is_not_in_gridlock():
    rider = f'<person id="p" depart="0"><ride {WEST} lines="7"/></person>'
    assert first_episode(variant(before=rider), end=400).gridlock == 0


def test_walkers_who_heed_no_light_are_not_scored():
    config = variant('<pedestrian.model value="nonInteracting"/>', base="pedestrian_crossings")
    assert "person_wait" not in first_episode(config, end=100)


def test_co2_is_of_all_vehicles_or_absent():
    config = variant('<device.emissions.probability value="0.25"/>')
    assert "co2_kg" not in first_episode(config)
    assert round(first_episode(config, co2=True).co2_kg, 2) == 27.07


def test_co2_that_was_asked_for_covers_a_type_that_has_turned_it_off():
    kind = '<vType id="DEFAULT_VEHTYPE"><param key="has.emissions.device" value="false"/></vType>'
    assert round(first_episode(variant(before=kind), co2=True).co2_kg, 2) == 27.07


TRIPS = "".join(f'<trip id="{n}" depart="{n * 2}" {WEST}/>' for n in range(600))
CALIBRATOR = (
    '<route id="r" edges="W_C C_E"/><calibrator id="c" edge="W_C" pos="20">'
    '<flow begin="0" end="600" route="r" vehsPerHour="50" speed="10"/></calibrator>'
)


@pytest.mark.parametrize(
    "changes",
    [
        {"options": '<scale value="0.7"/>'},
        long({"options": '<scale value="1.5"/>'}),
        long({"options": '<max-num-vehicles value="5"/><random-depart-offset value="30"/>'}),
        long({"before": '<vType id="DEFAULT_VEHTYPE" scale="0.5"/>'}),
        long({"additional": CALIBRATOR}),
    ],
)
def test_no_false_alarm_with_trips_read_ahead_and_a_later_begin(changes):
    config = variant(routes=TRIPS, **changes)
    edit(config, '<begin value="0"/>', '<begin value="500"/>')
    row, trips = first_episode(config), plain_sumo(config, 1)
    assert (row.vehicles, row.delay) == (len(trips), pytest.approx(mean_delay(trips), abs=1e-4))


@pytest.mark.parametrize("words", [("--controller", "greedy"), ("--controller", "program", "--scale", 2)])
def test_calibrators_run_only_as_they_are_written(refused, words):
    config = variant(additional=CALIBRATOR)
    assert "has calibrators, such as 'c'" in refused("evaluate", "--scenario", config, "--episodes", 1, *words)


def test_a_calibrator_that_sets_only_a_speed_runs_under_any_controller():
    calibrator = '<calibrator id="c" edge="C_E" pos="50"><flow begin="0" end="600" speed="8"/></calibrator>'
    assert first_episode(variant(additional=calibrator), "greedy", end=100).arrived > 0


def test_a_vehicle_that_is_deleted_on_its_way_fails_the_run():
    config = variant(routes=f'<trip id="a" depart="0" {WEST}/>', additional='<vaporizer id="C_E" begin="0" end="900"/>')
    with pytest.raises(InputError, match="<vaporizer> deleted 1 vehicles on their way, such as 'a'"):
        first_episode(config)
