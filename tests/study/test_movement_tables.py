"""movements.csv and the corridor's figures, against what plain SUMO records of the same episode."""

import re
from itertools import groupby, pairwise
from pathlib import Path
from types import SimpleNamespace
from xml.etree import ElementTree

import numpy as np
import pytest
import sumolib
from arterial import MAIN, SIDE_STREETS, build, floating_cars, flow, program
from helpers import copy_of, edit, long, plain_sumo, scenario, sumo_tool

import tsc
from tsc.analysis.junctions.figures import level_of_service

pytestmark = pytest.mark.usefixtures("no_workers", "no_figures")
END = 1200
EASTWARDS, WESTWARDS = "WA AB BC CE", "EC CB BA AW"
FLOWS = {EASTWARDS: 700, WESTWARDS: 500, "nA As": 200, "sB BC CE": 150, "WA AB Bn": 100, "sC Cn": 480}
TURNS = sorted({turn for way in FLOWS for turn in pairwise(way.split())})


def measured(config, controller="program", **options):
    """The rows of one episode by their two edges."""
    result = tsc.compare(config, [controller], episodes=1, workers=1, quiet=True, **options)
    return result.movements.set_index(["from_edge", "to_edge"])


@pytest.fixture(scope="module")
def street(tmp_path_factory):
    """One episode, by tsc and by plain SUMO with an entry-exit detector on each movement and floating car data."""
    folder = tmp_path_factory.mktemp("street")
    short_green = program("C", (16, "G", "r"), (3, "y", "r"), (33, "r", "G"), (3, "r", "y"))
    config = build(folder, "".join(flow(*each) for each in FLOWS.items()), END, short_green)
    net = sumolib.net.readNet(str(folder / "a.net.xml"))
    records = '<timedEvent type="SaveTLSStates" dest="lamps.xml"/>'
    for before, after in TURNS:
        gates = [f'<detEntry lane="{lane.getID()}" pos="-200"/>' for lane in net.getEdge(before).getLanes()]
        gates += [f'<detExit lane="{lane.getID()}" pos="30"/>' for lane in net.getEdge(after).getLanes()]
        more = f'file="e3.xml" period="{END}" openEntry="true" expectArrival="true"'
        records += f'<entryExitDetector id="{before}-{after}" {more}>{"".join(gates)}</entryExitDetector>'
    (folder / "e3.add.xml").write_text(f"<additional>{records}</additional>")
    files = f"{folder / 'a.add.xml'},{folder / 'e3.add.xml'}"
    sumo_tool("sumo", "-c", config, "--seed", 1, "-a", files, "--fcd-output", folder / "fcd.xml", "--no-warnings")
    lamps = {}
    for state in ElementTree.parse(folder / "lamps.xml").getroot():
        lamps.setdefault(state.get("id"), []).append(state.get("state"))
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("tsc.study.report.draw_scene", lambda *_: [])
        result = tsc.compare(config, ["program"], episodes=1, workers=1, quiet=True, out=folder / "out")
    return SimpleNamespace(
        config=config,
        net=net,
        rows=result.movements.set_index(["from_edge", "to_edge"]),
        page=result.report.read_text(),
        path=result.path,
        detectors={each.get("id"): each.attrib for each in ElementTree.parse(folder / "e3.xml").getroot()},
        cars=floating_cars(folder / "fcd.xml"),
        lamps=lamps,
    )


def cars_of(street, turn):
    return [path for name, path in street.cars.items() if "-".join(turn) in name]


def colours_of(street, turn):
    """The movement's lamp in each second."""
    (link, *_) = street.net.getEdge(turn[0]).getConnections(street.net.getEdge(turn[1]))
    return "".join(state[link.getTLLinkIndex()] for state in street.lamps[link.getTLSID()]).upper()


def arrival_of(street, path, edge):
    """When a car would have reached the stop line, had it kept its top speed from 200 m before it."""
    length = street.net.getEdge(edge).getLength()
    seen = next(seen for seen in path if seen.edge == edge and seen.position > length - 200)
    return seen.time + 1 + (length - seen.position) / max(seen.speed for seen in path)


@pytest.mark.parametrize("turn", TURNS, ids="-".join)
def test_volume_and_delay_agree_with_sumos_entry_exit_detectors(street, turn):
    detector, row = street.detectors["-".join(turn)], street.rows.loc[turn]
    assert row["volume"] == pytest.approx(int(detector["vehicleSum"]) * 3600 / END, rel=0.01)
    assert row["control_delay"] == pytest.approx(float(detector["meanTimeLoss"]), rel=0.05)


@pytest.mark.parametrize("turn", TURNS, ids="-".join)
def test_the_queue_is_the_95th_percentile_of_the_standing_cars(street, turn):
    standing = np.zeros(END)
    for path in cars_of(street, turn):
        for seen in path:
            is_there = seen.edge == turn[0] or seen.edge.startswith(f":{turn[0][1]}_")
            standing[int(seen.time)] += is_there and seen.speed < 0.1
    assert street.rows.loc[turn, "queue_p95"] == pytest.approx(np.percentile(standing, 95), abs=1)


@pytest.mark.parametrize("turn", TURNS, ids="-".join)
def test_the_share_that_arrives_on_green(street, turn):
    colours = colours_of(street, turn)
    on_green = [colours[int(arrival_of(street, path, turn[0]))] == "G" for path in cars_of(street, turn)]
    assert street.rows.loc[turn, "arrival_on_green"] == pytest.approx(np.mean(on_green), abs=0.06)


def test_the_share_of_greens_that_left_a_queue(street):
    shares = {}
    for turn in TURNS:
        waits = [
            (arrival_of(street, path, turn[0]), max(seen.time for seen in path if seen.edge == turn[0]))
            for path in cars_of(street, turn)
        ]
        greens = [green.span() for green in re.finditer("G+Y+(?=R)", colours_of(street, turn))]
        shares[turn] = np.mean([any(came <= begin and left >= red for came, left in waits) for begin, red in greens])
    assert max(shares.values()) > 0.15
    assert list(street.rows.loc[TURNS, "green_left_queue"]) == pytest.approx(list(shares.values()), abs=0.06)


@pytest.mark.parametrize(("column", "way"), [(0, EASTWARDS), (1, WESTWARDS)])
def test_travel_time_and_stops_along_the_corridor(street, column, way):
    first, *_, last = way.split()
    times, stops = [], []
    for path in (path for name, path in street.cars.items() if name.startswith(way.replace(" ", "-"))):
        times.append(next(seen.time for seen in path if seen.edge == last) - arrival_of(street, path, first))
        stops.append(sum(is_standing for is_standing, _ in groupby(seen.speed < 0.1 for seen in path)))
    table = re.search(r'<table class="movements corridor">.*?</table>', street.page, re.DOTALL)[0]
    time, _, _, _, stopped = re.findall(r"<td[^>]*>([^<]*)</td>", table)[5 * column : 5 * column + 5]
    assert float(time) == pytest.approx(np.mean(times), rel=0.03)
    assert float(stopped) == pytest.approx(np.mean(stops), abs=0.15)


def test_the_diagram_shows_cars_passing_only_on_green_or_yellow(street):
    diagram = re.search(r'<svg class="diagram".*?</svg></figure>', street.page, re.DOTALL)[0]
    paths, matrix = re.search(r'class="paths" d="([^"]*)" transform="matrix\(([^)]*)\)"', diagram).groups()
    per_second, _, _, per_metre, _, top = map(float, matrix.split())
    passings = {"0": 0, "1": 0, "2": 0}  # red, yellow and green
    for colour, left, y, right in re.findall(r'class="lamp(\d)" d="M([\d.]+),([\d.]+)H([\d.]+)"', diagram):
        line = (float(y) - top) / per_metre + 3
        for path in paths.split("M")[1:]:
            seconds, metres = np.array([point.split(",") for point in path.split()], float).T
            passed = np.interp(line, metres, seconds, left=np.nan, right=np.nan)
            passings[colour] += float(left) / per_second + 1 < passed < float(right) / per_second
    assert passings["2"] > 100
    assert passings["0"] == 0


def test_a_movement_without_vehicles_has_no_figures_and_no_level(street):
    row = street.rows.loc["nB", "Bs"]
    assert (row["volume"], row["los"]) == (0, "")
    assert row[["control_delay", "queue_p95", "arrival_on_green", "green_left_queue"]].isna().all()


def test_street_names_stay_text(street):
    assert set(street.rows["from_street"]) == {MAIN, *SIDE_STREETS.values()}
    assert ",'=1+1," in (street.path / "movements.csv").read_text()
    assert "<script>" not in street.page
    assert "Along the corridor: Main &lt;b&gt;&amp; Co" in street.page


def test_the_measurement_changes_no_score(street):
    trips = plain_sumo(street.config, 1)
    delay = np.mean([float(trip["timeLoss"]) + float(trip["departDelay"]) for trip in trips])
    assert tsc.commands.results.Result(street.path).episodes["delay"][0] == pytest.approx(delay, abs=1e-3)


@pytest.mark.parametrize(
    ("delay", "level"), [(0, "A"), (10, "A"), (10.1, "B"), (35, "C"), (55, "D"), (80, "E"), (80.1, "F")]
)
def test_a_level_of_service_includes_its_limit(delay, level):
    assert level_of_service(delay) == level


def test_a_starved_movement_has_all_its_delay_and_the_next_signal_none_of_anothers():
    """The side street at A never gets a green, and fills beyond its start. B is nearly always green for the street."""
    never = program("A", (40, "r", "G"), (3, "r", "y"), (40, "r", "r"))
    always = program("B", (900, "r", "G"), (3, "r", "y"), (10, "G", "r"), (3, "y", "r"))
    cars = '<vType id="DEFAULT_VEHTYPE" sigma="0"/>'
    config = build(".", cars + flow("nA As", 900, 500) + flow("WA AB Bs", 300, 400), 500, never + always)
    rows = measured(config)
    starved = [trip for trip in plain_sumo(config, 1) if trip["id"].startswith("nA")]
    assert sum(trip["depart"].startswith("-") for trip in starved) > 30
    row = rows.loc["nA", "As"]
    assert (row["volume"], row["los"], row["arrival_on_green"]) == (0, "F", 0)
    assert row["unserved"] == len(starved)
    delays = [float(trip["timeLoss"]) + float(trip["departDelay"]) for trip in starved]
    assert row["control_delay"] == pytest.approx(np.mean(delays), rel=0.02)
    assert row["queue_p95"] == pytest.approx(0.95 * len(starved), rel=0.06)
    assert rows.loc[("WA", "AB"), "control_delay"] > 8
    assert rows.loc[("AB", "Bs"), "control_delay"] < 2.5


def test_a_stand_far_upstream_is_not_the_signals_delay():
    """A bus stops 350 m before the signal, and the car behind it cannot pass."""
    bus = '<vehicle id="bus" depart="0"><route edges="nA As"/><stop lane="nA_0" endPos="50" duration="100"/></vehicle>'
    car = '<vehicle id="car" depart="5"><route edges="nA As"/></vehicle>'
    config = build(".", bus + car, 200, program("A", (900, "G", "r"), (3, "y", "r"), (10, "r", "G"), (3, "r", "y")))
    assert measured(config).loc[("nA", "As"), "los"] == "A"


def test_crossings_have_their_walkers_and_their_wait():
    config = scenario("pedestrian_crossings")
    crossings = measured(config, end=900).query("turn == 'crossing' and volume > 0")
    plain_sumo(config, 1, "--end", 900, "--fcd-output", "fcd.xml", "--pedestrian.striping.jamtime", -1)
    walkers = {}
    for person in ElementTree.parse("fcd.xml").getroot().iter("person"):
        walkers.setdefault(person.get("edge"), set()).add(person.get("id"))
    waits = sum(float(walk.get("waitingTime")) for walk in ElementTree.parse("plain.xml").getroot().iter("walk"))
    counts = crossings["volume"] / 4
    assert counts.to_dict() == {(edge, edge): len(names) for edge, names in walkers.items() if edge.startswith(":C_c")}
    assert (counts * crossings["control_delay"]).sum() == pytest.approx(waits, rel=0.1)
    assert set(crossings["los"]) == {""}


def assert_accounts_for_the_trips(rows, trips, seconds):
    """At a lone signal, the movements have every arrival, and nearly all of the delay."""
    passed = rows["volume"] * seconds / 3600
    assert sum(float(trip["arrival"]) >= 0 for trip in trips) <= round(passed.sum()) <= len(trips)
    lost = sum(float(trip["timeLoss"]) + float(trip["departDelay"]) for trip in trips)
    assert 0.85 * lost < ((passed + rows["unserved"]) * rows["control_delay"]).sum() < 1.01 * lost


@pytest.mark.parametrize(
    "name", ["short_approach", "half_second_step", *map(long, ("nema", "oversaturated", "right_on_red"))]
)
def test_the_movements_of_a_lone_signal_account_for_its_trips(name):
    assert_accounts_for_the_trips(measured(scenario(name), end=400), plain_sumo(scenario(name), 1, "--end", 400), 400)


def test_vehicles_count_where_they_drive_after_rerouting():
    rerouter = '<rerouter id="r" edges="WA"><interval end="999"><destProbReroute id="Bn"/></interval></rerouter>'
    config = build(".", flow(EASTWARDS, 400, 100), 400, rerouter)
    volumes = measured(config)["volume"] * 400 / 3600
    assert volumes[volumes > 0].to_dict() == dict.fromkeys([("WA", "AB"), ("AB", "Bn")], len(plain_sumo(config, 1)))


@pytest.mark.long
def test_the_figures_are_the_same_over_traci_and_beside_the_scenarios_own_outputs():
    config = copy_of("plain_cross")
    usual = measured(config, "greedy", end=200)
    assert usual["volume"].sum() > 500
    assert measured(config, "greedy", end=200, sumo="traci").equals(usual)
    outputs = '<vehroute-output value="r.xml"/><tripinfo-output value="t.csv"/><human-readable-time value="true"/>'
    edit(config, "</configuration>", f"{outputs}</configuration>")
    assert measured(config, "greedy", end=200).equals(usual)


@pytest.mark.long
def test_the_vehicles_of_a_saved_state_count_from_its_time_on():
    config = copy_of("plain_cross")
    state = Path("state.xml").resolve()
    sumo_tool("sumo", "-c", config, "--end", 201, "--save-state.times", 200, "--save-state.files", state)
    edit(config, "</configuration>", f'<load-state value="{state}"/></configuration>')
    rows = measured(config, end=800)
    plain_sumo(config, 1, "--begin", 200, "--end", 800, "--fcd-output", "fcd.xml")
    came = sum(path[0].edge.endswith("_C") for path in floating_cars("fcd.xml").values())
    assert rows["volume"].sum() / 6 == pytest.approx(came, abs=2)
