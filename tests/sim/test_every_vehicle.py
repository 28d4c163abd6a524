"""Every vehicle that was due is in the score, or the run says so."""

from pathlib import Path

import pytest
from helpers import edit, log, long, mean_delay, plain_sumo, record, site_of
from variants import first_episode, variant

from tsc.errors import InputError, RunError
from tsc.sim.episode import Episode, Setup
from tsc.sim.sumo import vanished

WEST = 'from="W_C" to="C_E"'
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


def test_vehicles_that_vanish_without_a_message_fail_the_run():
    with pytest.raises(RunError, match="SUMO discarded 8 vehicles that waited to enter"):
        flow = f'<flow id="a" begin="0" end="100" period="10" {WEST}/>'
        first_episode(variant(routes=flow, additional='<vaporizer id="W_C" begin="15" end="200"/>'), end=200)


def test_waiting_vehicles_need_a_record_too():
    counters = {"teleports": {"total": "0"}, "vehicles": {"inserted": "110", "waiting": "4"}}
    vanished.check(counters, "", departed=10, undeparted=4, earlier=100)
    with pytest.raises(InputError, match="3 vehicles left no trip record"):
        vanished.check(counters, "", departed=9, undeparted=2, earlier=100)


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


@pytest.mark.parametrize(
    ("options", "trip"),
    [
        ('<ignore-route-errors value="true"/>', f'departLane="7" {WEST}'),
        ("", 'departPos="-1" departSpeed="13" from="N_C" to="C_W"'),  # too fast for its turn
    ],
)
def test_vehicles_that_can_depart_under_no_controller_get_a_warning(options, trip):
    assert first_episode(variant(options, f'<trip id="a" depart="0" {trip}/>'), out="run").vehicles == 218
    assert "1 vehicles could not depart" in log("run")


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
