"""CityFlow's files, from the JSON to what SUMO does with them."""

import copy
import gzip
import json
from contextlib import suppress
from pathlib import Path
from unicodedata import normalize
from xml.etree import ElementTree

import pytest
import sumolib
from cityflow_files import converted, cross, entry, roadnet, triangle, write
from helpers import plain_sumo, site_of
from hypothesis import given
from hypothesis import strategies as st
from lamp_check import recorded_states, spells

import tsc
from tsc.errors import InputError
from tsc.importers.cityflow.flows import read_flows, routes_xml
from tsc.importers.cityflow.inputs import read_inputs
from tsc.importers.cityflow.jsonfile import JsonFile, read_json
from tsc.importers.cityflow.roadnet import read_roadnet

pytestmark = pytest.mark.usefixtures("no_workers", "no_pictures")
FLOW = [entry("wce", 0, 200, 9), entry("nce", 3, 200, 20), entry("sce", 1, 200, 7), entry("ecs", 50)]


def network(folder):
    return sumolib.net.readNet(str(folder / "network.net.xml"), withInternal=True, withPrograms=True)


def lamps(folder, signal="c"):
    """The program's phases: their seconds, and the letter of each turn that has no red."""
    net = network(folder)
    turns = {at: f"{a.getID()[0]}{b.getID()[2]}" for a, b, at in net.getTLS(signal).getConnections()}
    phases = net.getTLS(signal).getPrograms()["0"].getPhases()
    return [(p.duration, {turns[at]: letter for at, letter in enumerate(p.state) if letter != "r"}) for p in phases]


def meaning(*names):
    """All that the scenario is made from."""
    inputs = read_inputs([*map(Path, names)])
    net = read_roadnet(inputs.roadnet)
    demand = read_flows(inputs.flows, net, inputs.step, inputs.lane_changes)
    return repr(net), ElementTree.tostring(routes_xml(demand), encoding="unicode")


def test_the_command_writes_a_scenario_that_sumo_runs_alone(cli):
    Path("flow.json.gz").write_bytes(gzip.compress(json.dumps(FLOW).encode()))
    more = write("more.json", [entry("ncs", 7)])
    out = cli("import", "flow.json.gz", write("net.json", cross()), more, "--out", "town").out
    assert "Vehicles: 64" in out and "Light phases 5, 6, 7, 8" in out and "--timing cityflow" in out
    trips = {trip["id"]: trip for trip in plain_sumo("town/town.sumocfg", 1)}
    assert len(trips) == 23 + 10 + 29 + 1 + 1 and all(float(trip["arrival"]) > 0 for trip in trips.values())
    late = trips["flow_4_0"]
    assert [late[key] for key in ("depart", "departLane", "departPos", "departSpeed")] == [
        "7.00",
        "n_c_1",
        *["0.00"] * 2,
    ]
    assert trips["flow_3_0"]["departLane"] == "e_c_2"  # a left turn, from the leftmost lane


def test_lanes_lengths_and_turns_carry_over_and_no_others_appear():
    net = triangle()
    bent = next(road for road in net["roads"] if road["id"] == "x_a")
    bent["points"] = [{"x": -120, "y": -30}, {"x": -80, "y": 0}, {"x": 0, "y": 0}]
    bent["lanes"][0] = {"width": 3, "maxSpeed": 20}
    first = net["intersections"][0]["roadLinks"][0]
    first["laneLinks"] = [{**first["laneLinks"][0], "points": [{"x": 0, "y": 0}, {"x": 21, "y": 28}]}]
    built = network(converted(net, [entry("xab")])[0])
    lanes = [(lane.getWidth(), lane.getSpeed(), lane.getLength()) for lane in built.getEdge("x_a").getLanes()]
    assert lanes == [(4, 11.111, 50 + 80 - 15)] * 2 + [(3, 20, 115)]
    links = {
        (road.getID(), link.getTo().getID(), 2 - lane.getIndex(), 2 - link.getToLane().getIndex()): link
        for road in built.getEdges(withInternal=False)
        for lane in road.getLanes()
        for link in lane.getOutgoing()
    }
    kinds = {
        (turn["startRoad"], turn["endRoad"], link["startLaneIndex"], link["endLaneIndex"]): turn["type"]
        for node in net["intersections"]
        for turn in node.get("roadLinks", ())
        for link in turn["laneLinks"]
    }
    assert links.keys() == kinds.keys()
    for key, kind in kinds.items():
        assert built.getLane(links[key].getViaLaneID()).getSpeed() == (11.111 if kind == "go_straight" else 8.333)
    assert built.getLane(links["x_a", "a_b", 1, 0].getViaLaneID()).getLength() == 35


def test_the_program_is_the_papers_fixed_time_and_the_timing_can_show_the_same_lamps():
    folder, _ = converted(cross(), FLOW)
    rights = dict.fromkeys(("ws", "nw", "en", "se"), "g")
    pairs = ("we", "ew"), ("ns", "sn"), ("wn", "es"), ("ne", "sw")
    steps = [((25, dict.fromkeys(pair, "G")), (3, dict.fromkeys(pair, "y")), (2, {})) for pair in pairs]
    assert lamps(folder) == [(time, rights | going) for three in steps for time, going in three]
    Path("mine.py").write_text(
        "import numpy as np, tsc\nclass Mine(tsc.Controller):\n    def decide(self, traffic):\n"
        "        assert traffic.time % 15 == 0\n        return np.array([(traffic.time + 15) // 30 % 4])\n"
    )
    programmed, ruled = (
        spells(recorded_states(folder, controller, out, timing="cityflow", end=200)["c"], str)
        for out, controller in (("programmed", "program"), ("ruled", "mine.py:Mine"))
    )
    assert programmed == ruled and [length for _, _, length in programmed[:7]] == [15, 3, 2, 25, 3, 2, 25]


def test_program_roadnet_keeps_every_phase_and_the_cycle(cli):
    cli("import", write("net.json", cross()), write("flow.json", FLOW), "--program", "roadnet", "--out", "town")
    assert [time for time, _ in lamps(Path("town"))] == [3, 2, 30, *[3, 27] * 3, *[3, 17] * 4]
    assert len(site_of({"scenario": "town", "timing": "cityflow"}).signals[0].plan.greens) == 8


@pytest.mark.long
def test_a_phase_that_a_link_needs_is_kept_and_a_turn_yields_to_straight_traffic():
    net = cross(lanes=1)
    turns = [link["startRoad"][0] + link["endRoad"][2] for link in net["intersections"][0]["roadLinks"]]
    greens = ["we ew wn", "ns", "sn", "ne", "ns sn", "sw es ws nw en se"]
    phases = [{"time": 9, "availableRoadLinks": [*map(turns.index, green.split())]} for green in greens]
    clearing = {"time": 3, "availableRoadLinks": [turns.index("wn")]}
    net["intersections"][0]["trafficLight"]["lightphases"] = [*phases[:1], clearing, *phases[1:]]
    folder, report = converted(net, [entry("ecw", 0, 600, 6), entry("wcn", 0, 600, 17)])
    shown = [going for time, going in lamps(folder) if time == 25]
    assert [set(going) for going in shown] == [set(green.split()) for green in greens if green != "ns sn"]
    assert shown[0] == {"we": "G", "ew": "G", "wn": "g"} and "Light phases 5," in report.dropped[0]
    row = tsc.evaluate(folder, "program", end=600, episodes=1, quiet=True).episodes.iloc[0]
    assert row.collisions == 0 and row.arrived > 20


def test_odd_ids_lights_and_routes_are_reported():
    places = {"a": (0, 0), "b": (200, 0), "x": (-200, 0), "y": (400, 0), "z": (0, 200), "ü ;": (200, 200)}
    net = roadnet(places, {"a": "xzb", "b": ["a", "ü ;", "y"]}, lanes=1)
    net["intersections"][1]["trafficLight"]["lightphases"] = [{"time": 30, "availableRoadLinks": [*range(6)]}]
    del net["intersections"][0]["trafficLight"]["lightphases"][2]
    flow = [entry(["x_a", "x_a", "b_ü ;"]), entry("xa"), entry(["a_x", "a_b"]), entry("xaz", 9, 5), entry("xaz", 5000)]
    folder, report = converted(net, flow)
    said = " ".join([*report.made, *report.guessed, *report.dropped])
    for words in (
        *("lights never change: b.", "a roadLinks[3]", "'b_ü ;' is b_ü__", "as in CityFlow: 1.", "lasts 7200 s"),
        *("two roads: flow.json[1]", "of the route: flow.json[2]", "before startTime: flow.json[3]"),
    ):
        assert words in said
    assert [trip["arrivalLane"] for trip in plain_sumo(folder / "town.sumocfg", 1)] == ["b_ü___0", "a_z_0"]


def test_departures_are_cityflows():
    flow = [entry("sce", 10, 20, 5), entry("wcs", 3, 12, 4.5), entry("ncw", 2, 2, 0.1), entry("ecn", 3560, -1, 15)]
    folder, report = converted(cross(), flow)
    departs = sorted(float(trip["depart"]) for trip in plain_sumo(folder / "town.sumocfg", 1))
    assert departs == [2, 3, 8, 10, 12, 15, 20, 3560, 3575, 3590] and "Vehicles: 10," in " ".join(report.made)


def test_a_vehicle_that_is_due_as_the_hour_ends_is_reported():
    _, report = converted(cross(), [entry("wce", 0, 3600, 600)])
    assert "Vehicles: 6," in " ".join(report.made) and "need a later --end: 1." in report.dropped[-1]


def test_a_saturated_green_lets_as_many_go_as_in_cityflow():
    """CityFlow averages 9.2 straight on and 9.3 to the left in 25 s."""
    folder, _ = converted(cross(), [entry("wce", 0, 400, 2), entry("ecs", 0, 400, 2)])
    trips = plain_sumo(folder / "town.sumocfg", 1, "--end", 490)
    for flow in ("flow_0", "flow_1"):
        arrived = [trip for trip in trips if trip["id"].startswith(flow) and float(trip["arrival"]) > 115]
        assert len(arrived) / 3 == pytest.approx(9.25, rel=0.04)


def test_the_lanes_of_one_turn_stay_apart_and_each_can_still_reach_every_next_turn():
    places = {"a": (0, 0), "b": (200, 0), "x": (-200, 0), "y": (400, 0), "z": (0, 200), "u": (200, 200)}
    net = roadnet(places, {"a": "xzb", "b": "auy"})
    for node in net["intersections"][:2]:
        for turn in (turn for turn in node["roadLinks"] if turn["type"] == "go_straight"):
            turn["laneLinks"] += [{**link, "startLaneIndex": 2} for link in turn["laneLinks"]]
    folder, report = converted(net, [entry("xaby", 0, 60), entry("xabu", 0, 60, 20)])
    built = network(folder)

    def lanes(start, end):
        links = built.getEdge(start).getConnections(built.getEdge(end))
        return {(2 - link.getFromLane().getIndex(), 2 - link.getToLane().getIndex()) for link in links}

    assert lanes("x_a", "a_b") == {(1, 0), (1, 1), (2, 0), (2, 2)} and lanes("a_b", "b_y") == {(1, 1), (2, 2)}
    assert "never takes" in report.dropped[0]
    trips = plain_sumo(folder / "town.sumocfg", 1, "--end", 900)
    assert {trip["arrivalLane"] for trip in trips} == {"b_y_0", "b_y_1", "b_u_0"}
    assert all(float(trip["arrival"]) > 0 for trip in trips)


@pytest.mark.long
def test_vehicles_change_lanes_where_no_link_leads_to_the_right_one_and_added_traffic_does_anywhere():
    net = triangle()
    for turn in net["intersections"][0]["roadLinks"]:
        del turn["laneLinks"][:2]
    folder, _ = converted(net, [entry("xabc"), entry("ybca")])
    Path("added.xml").write_text(
        '<additional><trip id="t" depart="0" departLane="0" from="y_b" to="b_a"/></additional>'
    )
    trips = plain_sumo(folder / "town.sumocfg", 1, "--end", 400, "-a", "added.xml")
    assert len(trips) == 3 and all(float(trip["arrival"]) > 0 for trip in trips)


@pytest.mark.parametrize(
    ("place", "folder", "suffix"),
    [("config.json", "data/", ""), ("data/config.json", "data\\", ".gz"), ("data/config.json", "/gone/", "")],
)
def test_a_config_names_the_files_the_step_and_lane_changing(place, folder, suffix):
    clean = meaning(write("data/net.json", cross()), write("data/flow.json", FLOW))
    if suffix:
        Path("data/flow.json.gz").write_bytes(gzip.compress(Path("data/flow.json").read_bytes()))
        Path("data/flow.json").unlink()
    config = {"dir": folder, "roadnetFile": "net.json", "flowFile": "flow.json", "interval": 1.0, "laneChange": True}
    assert meaning(write(place, config)) == clean
    assert "flow_1" not in meaning(place, write("other.json", FLOW[:1]))[1]
    routes = meaning(write(place, config | {"interval": 2, "laneChange": False}))[1]
    assert 'tau="2.15"' in routes and 'lcSpeedGain="0"' in routes


def recased(value, case):
    if isinstance(value, dict):
        return {case(key): recased(member, case) for key, member in value.items()}
    if isinstance(value, list):
        return [recased(member, case) for member in value]
    return case(value) if isinstance(value, str) else value


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "cp1252"])
def test_files_saved_again_mean_the_same(encoding):
    net, flow = json.loads(json.dumps([cross(), FLOW]).replace("w_c", "münster"))
    clean = meaning(write("net.json", net), write("flow.json", flow))
    text = json.dumps(net, ensure_ascii=False, indent="\t").replace("turn_left", "Turn_Left")
    Path("net.json").write_text(text.replace("roadLinks", "ROADLINKS"), encoding=encoding, newline="\r\n")
    Path("flow.json").write_text(json.dumps(recased(flow, str.title), ensure_ascii=False), encoding=encoding)
    assert meaning("net.json", "flow.json") == clean
    assert meaning("net.json", write("flow.json", recased(flow, lambda text: normalize("NFD", text)))) == clean


def test_whole_numbers_may_have_a_decimal_point():
    clean = meaning(write("net.json", cross()), write("flow.json", FLOW))
    net, flow = json.loads(json.dumps([cross(), FLOW]), parse_int=float)
    assert meaning(write("net.json", net), write("flow.json", flow)) == clean


def changed(files, place, value):
    files = copy.deepcopy(files)
    parent = files
    for key in place[:-1]:
        parent = parent[key]
    if value is ...:
        del parent[place[-1]]
    else:
        parent[place[-1]] = value
    return files


LINK = (0, "intersections", 0, "roadLinks", 1)


@pytest.mark.parametrize(
    ("place", "value", "message"),
    [
        ((1, 2, "route", 1), "c_ee", "flow.json, [2].route[1]: the roadnet has no road 'c_ee'. Did you mean 'c_e'?"),
        ((1, 0, "vehicle", "minGap"), ..., "flow.json, [0].vehicle: object missing required field `minGap`. Add it."),
        ((1, 0, "interval"), 1e-7, "[0].interval: this must be at least 1"),
        ((1, 0, "vehicle", "length"), 0, "[0].vehicle.length: expected `float` > 0.0. Correct it."),
        ((1, 0, "startTime"), "7", "[0].startTime: expected `float`, got `str`"),
        ((1, 0, "interval"), ..., "flow.json, [0]: object missing required field `interval`"),
        ((0, "intersections", 0, "width"), ..., "intersections[0]: object missing required field `width`"),
        ((*LINK, "laneLinks", 0, "endLaneIndex"), 0.5, "laneLinks[0].endLaneIndex: expected `float` that's a multiple"),
        ((1, 0, "endTime"), float("nan"), "[0].endTime: expected `float` >= -1"),
        ((1,), [entry("wc")], "No entry of flow.json gives a vehicle. In 1, the route has fewer"),
        ((1,), {"cars": []}, "flow.json: this is not a CityFlow roadnet"),
        ((1,), cross(), "are both roadnets"),
        ((0,), FLOW, "needs a roadnet file too"),
        ((0,), {"roadnetFile": "gone.json"}, "net.json, roadnetFile: there is no gone.json"),
        ((0, "roads", 1, "id"), "w_c", "net.json, roads[1]: the id 'w_c' is already that of roads[0]"),
        ((0, "roads", 0, "endIntersection"), "q", "roads[0].endIntersection: the roadnet has no intersection 'q'"),
        ((0, "roads", 0, "endIntersection"), "w", "ends where it starts"),
        ((0, "roads", 0, "lanes"), [], "roads[0].lanes: expected `array` of length >= 1"),
        ((*LINK, "type"), "u_turn", "'u_turn' is not a kind of turn"),
        ((*LINK, "startRoad"), "c_w", "roadLinks[1].startRoad: 'c_w' does not end at 'c'"),
        (LINK, cross()["intersections"][0]["roadLinks"][0], "roadLinks[0] already joins these two lanes"),
        ((*LINK, "laneLinks", 0, "endLaneIndex"), 3, "must be one of the 3 lanes of 'c_e'"),
        ((*LINK[:3], "trafficLight", "lightphases", 2, "availableRoadLinks"), [12], "one of the 12 roadLinks"),
    ],
)
def test_bad_input_is_named_by_file_place_and_cause(refused, place, value, message):
    net, flow = changed([cross(), FLOW], place, value)
    assert message in refused("import", write("net.json", net), write("flow.json", flow), "--out", "town")
    assert sorted(path.name for path in Path().iterdir()) == ["flow.json", "net.json"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('[\n{"route": ["w_c",]}]', "flow.json, line 2, column 18"),
        ('[{"route": [], "Route": ["w_c"]}]', "two values for 'Route'"),
        ("[" * 100_000, "nests too deep"),
    ],
    ids=["comma", "repeat", "deep"],
)
def test_broken_json_is_named(text, message):
    Path("flow.json").write_text(text)
    with pytest.raises(InputError, match=message):
        read_json(Path("flow.json"))


def places(value, above=()):
    members = value.items() if isinstance(value, dict) else enumerate(value[:2]) if isinstance(value, list) else ()
    return [place for key, member in members for place in ((*above, key), *places(member, (*above, key)))]


SMALL = [cross(lanes=1), FLOW]


@given(
    st.sampled_from(places(SMALL)[1:]), st.sampled_from([..., None, True, -1, 0, 0.5, 10**400, "", "c", [], {}, [[]]])
)
def test_no_change_to_one_value_gives_a_traceback(place, value):
    net, flow = [*changed(SMALL, place, value), []][:2]
    with suppress(InputError):
        demand = read_flows([JsonFile(Path("flow"), flow)], read_roadnet(JsonFile(Path("net"), net)), 1, True)
        assert len(routes_xml(demand).findall("*/route")) + sum(map(len, demand.dropped.values())) == len(flow)


@pytest.mark.parametrize(
    ("flow", "expected"),
    [
        ([entry("wce", 0, 999_999_999, 20)], r"\[0\]\.endTime: 999,999,999 s is beyond .* endTime of -1"),
        ([entry("wce", 604_801, -1)], r"\[0\]\.startTime: 604,801 s is beyond"),
        ([entry("wce", 0, 500_000), entry("nce", 1, 500_000)], "1,000,001 vehicles"),
        ([entry("wce", 0, -1), entry("nce", 0, -1), entry("sce", 600_000)], "1,202,401 vehicles"),
    ],
)
def test_flows_beyond_the_limits_are_refused_before_anything_is_built(flow, expected):
    with pytest.raises(InputError, match=expected):
        converted(cross(), flow)
    assert not list(Path("town").iterdir())
