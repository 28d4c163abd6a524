"""A scenario means what it means to SUMO: its options, flows, saved state and outputs."""

import gzip
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import edit, log, long, mean_delay, plain_sumo, scenario, site_of, sumo_tool
from variants import first_episode, variant

import tsc
from tsc.errors import InputError
from tsc.scenario import install
from tsc.scenario.description import ScenarioOptions, load_scenario
from tsc.sim.episode import Episode, Setup
from tsc.sim.sumo.launch import active_programs

LAMPS = '<timedEvent type="SaveTLSStates" dest="lamps.xml"/>'
WEST = 'from="W_C" to="C_E"'


def loaded(config, **options):
    return load_scenario(ScenarioOptions(scenario=str(config), **options))[0]


def assert_as_plain_sumo(config, **options):
    row, trips = first_episode(config, **options), plain_sumo(config, 1)
    assert (row.vehicles, row.delay) == (len(trips), pytest.approx(mean_delay(trips), abs=1e-4))
    return row


def written(run="run"):
    return {path.name: path for path in Path(run, "sumo", "test-1").iterdir()}


def test_options_as_text_under_synonyms_and_with_variables(monkeypatch):
    config = variant(folder="a, b")
    (config.parent / "scenario.net.xml").rename(config.parent / "my net.xml")
    monkeypatch.setenv("HOME", str(Path("home").resolve()))
    monkeypatch.setenv("FACTOR", "1.5")
    Path("home").mkdir()
    (config.parent / "scenario.rou.xml").rename("home/r.xml")
    config.write_text(
        '<configuration xmlns="urn:a"><n v="my%20net.xml"/><routes value="~/r${UNSET}.xml"/>'
        "<end>300</end><scale>${FACTOR}</scale></configuration>"
    )
    row = first_episode(config)
    assert (row.vehicles, row.arrived, row.undeparted, round(row.delay, 2)) == (166, 115, 9, 47.40)


def test_a_linked_configuration_names_files_beside_the_link():
    config, beside = variant(), variant(routes=f'<trip id="a" depart="0" {WEST}/>')
    beside.unlink()
    beside.symlink_to(config)
    assert loaded(beside).demand.vehicles == len(plain_sumo(beside, 1)) == 1


@pytest.mark.parametrize(
    ("option", "expected"),
    [
        ('<meso-ltm value="true"/>', "Remove 'meso-ltm'"),
        ("<mesosim>x</mesosim>", "Remove 'mesosim'"),
        ('<scale value="1,5"/>', "'1,5' is not a valid float"),
        ('<end value="5"/>', "defined twice"),
        ('<tripinfo value="trips.parquet"/>', "cannot write it as Parquet"),
        ('<load-state value="scenario.rou.xml"/>', "no state that SUMO saved"),
    ],
)
def test_options_that_cannot_be_followed(option, expected):
    with pytest.raises(InputError, match=expected):
        loaded(variant(option))


@pytest.mark.parametrize("place", ["routes", long("additional")])
def test_a_late_flow_lasts_to_the_end(place):
    config = variant(**{place: f'<flow id="late" begin="100" period="20" {WEST}/>'})
    assert assert_as_plain_sumo(config).vehicles == {"routes": 40, "additional": 258}[place]


@pytest.mark.parametrize(
    ("routes", "vehicles", "last"),
    [
        (
            f'<interval begin="0" end="300"><flow id="a" vehsPerHour="360" {WEST}/></interval>'
            f'<interval begin="300" end="600"><flow id="b" number="30" {WEST}/></interval>',
            60,
            600,
        ),
        (f'<flow id="a" begin="0" number="40" {WEST}/>', 40, 900),
        (f'<flow id="a" begin="100" number="40" period="5" {WEST}/>', 40, 300),
    ],
)
def test_the_demand_is_what_sumo_loads(routes, vehicles, last):
    config = variant(routes=routes)
    demand = loaded(config).demand
    assert (round(demand.vehicles), demand.last) == (vehicles, last) and len(plain_sumo(config, 1)) == vehicles


@pytest.mark.parametrize(("first", "vehicles"), [('line="1"', 2), ("", 1)])
def test_public_transport_may_come_early_in_a_route_file(first, vehicles):
    config = variant(routes=f'<trip id="a" depart="400" {first} {WEST}/><trip id="b" depart="9" line="2" {WEST}/>')
    assert len(plain_sumo(config, 1)) == vehicles
    assert any("not sorted" in note for note in loaded(config).notes) == (vehicles == 1)
    assert first_episode(config).vehicles == 2


def test_our_devices_do_not_change_who_gets_the_scenarios():
    config = variant('<device.glosa.probability value="0.5"/><device.glosa.range value="140"/>')
    assert round(assert_as_plain_sumo(config, co2=True).delay, 2) == 40.50


@pytest.mark.parametrize("encoding", ["GBK", long("Shift_JIS"), long("UTF-16")])
def test_files_are_read_in_the_encoding_that_they_declare(encoding):
    config = variant()
    text = f'<routes><vType id="中" timeToTeleport="9"/><trip id="北" type="中" depart="0" {WEST}/></routes>'
    (config.parent / "scenario.rou.xml").write_text(f'<?xml version="1.0" encoding="{encoding}"?>{text}', encoding)
    assert first_episode(config, end=50).vehicles == 1


def test_a_signal_with_an_ampersand_in_its_id():
    config = variant()
    edit(config.parent / "scenario.net.xml", '<tlLogic id="C"', '<tlLogic id="Main&amp;5th"')
    edit(config.parent / "scenario.net.xml", 'tl="C"', 'tl="Main&amp;5th"')
    assert active_programs(loaded(config)) == {"Main&5th": "0"}


def test_only_those_who_walk_are_pedestrians_wherever_their_records_go():
    bus = f'<vType id="bus" vClass="bus"/><trip id="bus" type="bus" depart="0" {WEST}>'
    bus += '<stop edge="W_C" endPos="30" duration="40"/></trip>'
    riders = f'<personFlow id="r" begin="0" end="9" number="9" departPos="25"><ride {WEST} lines="bus"/></personFlow>'
    config = variant('<personinfo-output value="persons.xml"/>', bus + riders, base="pedestrian_crossings")
    row = first_episode(config, out="run")
    records = ElementTree.parse(written()["persons.xml"])
    waits = [float(walk.get("waitingTime")) for walk in records.iter("walk")]
    assert len(records.findall("personinfo")) == 89
    assert (row.persons, row.person_wait, row.person_wait_max) == (80, pytest.approx(sum(waits) / 80), max(waits))


def test_outputs_have_the_names_and_formats_that_sumo_gives_them():
    config = variant(
        '<tripinfo value="trips.csv"/><summary value="s_${PID}.csv.gz"/><statistic-output value="t_${PID}.xml"/>'
        '<queue-output value="NUL"/><output-suffix value="-a"/><device.emissions.probability value="0.5"/>'
    )
    first_episode(config, out="run")
    sumo_tool("sumo", "-c", config, "--seed", 1)
    assert re.fullmatch(r"s_(\d+)-a.csv.gz t_\1-a.xml trips-a.csv", " ".join(sorted(written())))
    assert written()["trips-a.csv"].read_text() == (config.parent / "trips-a.csv").read_text()
    assert gzip.decompress(written()[min(written())].read_bytes()).startswith(b"step_time;step_loaded;")


@pytest.mark.usefixtures("no_pictures")
def test_outputs_of_the_network_and_of_devices_stay_in_the_run(cli):
    config = variant('<device.ssm.explicit value="NS.0,WE.0"/>', base="actuated")
    edit(config.parent / "scenario.net.xml", "</tlLogic>", '<param key="file" value="detectors.xml"/></tlLogic>')
    before = sorted(config.parent.iterdir())
    cli("inspect", "--scenario", config, "--out", "seen")
    assert sorted(config.parent.iterdir()) == before and not list(Path().glob("*.xml"))
    first_episode(config, end=100, out="run")
    assert sorted(written()) == ["detectors.xml", "ssm_NS.0.xml", "ssm_WE.0.xml"]
    assert sorted(config.parent.iterdir()) == before and not list(Path().glob("*.xml"))


def from_state(*more, **changes):
    """A scenario that starts from 330 s, 15 s into its second green."""
    config = variant(**changes)
    state = ("--save-state.times", 330, "--save-state.files", config.parent / "state.xml.gz")
    sumo_tool("sumo", "-c", config, "--time-to-teleport", -1, *state, *more)
    edit(config, "</configuration>", '<load-state value="state.xml.gz"/></configuration>')
    return config


def test_a_saved_state_gives_the_time_the_vehicles_and_the_lamps():
    config = from_state()
    row = assert_as_plain_sumo(config)
    assert (row.vehicles, round(row.throughput)) == (118, round(118 * 3600 / 570))
    assert loaded(config).begin == 330 and loaded(config).demand.vehicles == pytest.approx(118, abs=4)
    assert loaded(config).state.signals == {"C": ("rrrGGgrrrGGg", "yyyrrryyyrrr", "rrryyyrrryyy", 15)}


@pytest.mark.parametrize("controller", ["actuated", long("delay-based")])
def test_an_added_program_goes_on_from_the_saved_lamps(controller):
    first_episode(from_state(additional=LAMPS), controller, end=400, out="run")
    shown = list(ElementTree.parse(written()["lamps.xml"]).iter("tlsState"))
    assert (shown[0].get("time"), len({entry.get("programID") for entry in shown} - {"0"})) == ("330.00", 1)
    assert shown[0].get("programID") != "0" and shown[0].get("state") in ("rrrGGgrrrGGg", "rrryyyrrryyy")


def test_seeds_count_although_the_state_holds_the_generators():
    config = from_state("--save-state.rng")
    state = config.parent / "state.xml.gz"
    whole = " ".join(map(str, [2_000_000, *range(1, 625), 624]))  # as SUMO saves one after a million draws
    text = re.sub(r'(<rngLane index="\d+" state=")\d+', rf"\g<1>{whole}", gzip.decompress(state.read_bytes()).decode())
    state.write_bytes(gzip.compress(text.encode()))
    run = tsc.evaluate(config, "program", episodes=2, end=335, workers=1, quiet=True)
    assert run.episodes["delay"].nunique() == 2 and "generators in the saved state are dropped" in log(run)
    assert mean_delay(plain_sumo(config, 1, "--end", 335)) == mean_delay(plain_sumo(config, 2, "--end", 335))


@pytest.mark.parametrize("controller", ["greedy", long("actuated")])
def test_a_state_that_a_run_of_ours_saved(controller):
    first_episode(scenario("plain_cross"), controller, end=201, sumo_args="--save-state.times 200", out="saver")
    (state,) = written("saver").values()
    row = first_episode(variant(f'<load-state value="{state.resolve()}"/>'), out="run")
    assert row.arrived == row.vehicles > 140 and "start on their own programs" in log("run")


@pytest.mark.parametrize("routes", [True, long(False)])
def test_a_staggered_episode_starts_later_than_the_saved_state(routes):
    config = from_state()
    if not routes:
        edit(config, '<route-files value="scenario.rou.xml"/>', "")
    with Episode(site_of({"scenario": config}), Setup(1, programs="", skip=135)) as episode:
        episode.advance()
        figures = episode.finish().metrics
    assert figures["throughput"] == pytest.approx(figures["arrived"] * 3600 / (900 - 465))
    assert figures["vehicles"] == (pytest.approx(218 * 135 / 600, abs=6) if routes else 118)


@pytest.mark.parametrize("more", [long(("--scale", 0.5)), long(("--max-depart-delay", 1))])
def test_a_state_of_a_run_that_discarded_vehicles(more):
    trips = "".join(f'<trip id="{n}" depart="{n * 2}" {WEST}/>' for n in range(300))
    assert_as_plain_sumo(from_state(*more, routes=trips))


@pytest.mark.parametrize("controller", ["program", long("greedy")])
def test_sumos_own_game_corridor(controller):
    config = install.home() / "tools" / "game" / "corridor.sumocfg"
    row = first_episode(config, controller, end=60, out="run")
    assert sorted(written()) == ["netstate.xml", "tlsstate.xml"] and row.vehicles > 30
