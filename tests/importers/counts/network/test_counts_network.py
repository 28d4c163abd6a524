"""Counts on a given network."""

import math
from collections import Counter
from itertools import pairwise
from pathlib import Path
from xml.etree import ElementTree

import pytest
from cityflow_files import converted, cross, entry
from counting import COLUMNS, driven, plain_network, planned, steady
from helpers import copy_of, edit, long, plain_sumo, scenario

from tsc import InputError
from tsc.importers.counts.network.adopt import adopt_network
from tsc.importers.counts.network.geometry import Graph
from tsc.importers.counts.network.matching import match_movements, match_signals
from tsc.importers.counts.options import Options
from tsc.importers.counts.reading.sheet import read_sheet
from tsc.importers.counts.volumes.window import choose_window
from tsc.importers.report import Report
from tsc.scenario.description import ScenarioOptions, load_scenario
from tsc.scenario.roads import read_roads


def mapped(network, names, intid="S", matches=(), zeros=()):
    """The edges of each movement, and what was guessed."""
    report, graph = Report(), Graph(read_roads(network))
    sheet = read_sheet([steady({intid: dict.fromkeys(names, 5) | dict.fromkeys(zeros, 0)})], Options(), report)
    signals = match_signals(sheet, (), matches, graph, report)
    ways = match_movements(choose_window(sheet, list(signals), Options(minutes=30), report), signals, graph, report)
    return {str(movement): " ".join(way) for (_, movement), way in ways.items() if str(movement) in names}, " ".join(
        report.guessed
    )


def star(*options, **bearings):
    places = {arm: (200 * math.sin(math.radians(b)), 200 * math.cos(math.radians(b))) for arm, b in bearings.items()}
    return plain_network(places | {"c": (0, 0)}, " ".join(f"{arm}=c" for arm in places), {"c": "S"}, *options)


CROSS = {"NBL": "sc cw", "NBT": "sc cn", "NBR": "sc ce", "NBU": "sc cs", "SBL": "nc ce", "EBL": "wc cn", "WBR": "ec cn"}


@pytest.mark.parametrize("options", [(), ("--lefthand",)])
def test_left_and_right_are_the_drivers_on_either_side_of_the_road(options):
    assert mapped(star(*options, n=0, e=90, s=180, w=270), CROSS)[0] == CROSS


def test_skewed_arms_each_get_a_direction_and_the_doubtful_are_named():
    ways, guessed = mapped(star(n=50, e=100, s=200, w=275), CROSS)  # two arms are nearest to the east
    assert ways == CROSS
    assert "SB is road 'nc', which heads 230 degrees" in guessed and "for want of a count: NB" not in guessed
    assert "for want of a count: SBT, SBR" in guessed


def test_a_fifth_arm_takes_a_diagonal_direction_and_a_second_turn():
    expected = {"NBT": "sc cn", "NBR": "sc ce", "NBR2": "sc cx", "NWL2": "xc cs", "WBT": "ec cw"}
    assert mapped(star(n=0, e=90, x=135, s=180, w=270), expected)[0] == expected


def test_a_signal_of_several_junctions_is_one_intersection():
    """A road with two carriageways, 24 m apart."""
    places = {"a": (0, 12), "b": (0, -12), "n": (0, 200), "s": (0, -200)}
    places |= {"e": (200, 12), "w": (-200, 12), "x": (-200, -12), "y": (200, -12)}
    network = plain_network(places, "n=a a=b b=s e>a a>w x>b b>y", {"a": "S", "b": "S"})
    expected = {"NBL": "sb ba aw", "NBT": "sb ba an", "NBR": "sb by", "EBL": "xb ba an", "EBU": "xb ba aw"}
    expected |= {"WBT": "ea aw", "SBL": "na ab by"}
    assert mapped(network, expected)[0] == expected
    assert mapped(network, ["NBL"], "2", ["2=a"])[0] == {"NBL": "ba aw"}


def test_a_road_that_loops_back_at_the_border_does_not_join_two_arms():
    places = {"c": (0, 0), "n": (0, 70), "w": (-200, 0), "p": (-8, -35), "q": (8, -35)}
    network = plain_network(places, "n=c w=c c>p p>q q>c", {"c": "S"}, "--no-turnarounds")
    assert mapped(network, ["NBT", "SBT"])[0] == {"NBT": "qc cn", "SBT": "nc cp"}


def test_lanes_on_either_side_of_an_island_are_one_approach():
    places = {"c": (0, 0), "n": (0, 200), "w": (-200, 0), "p": (0, -80), "s": (0, -200), "q": (30, -40), "e": (200, 0)}
    turns = "".join(f'<connection from="{a}" to="{b}"/>' for a, b in (("pc", "cn"), ("pc", "cw"), ("qc", "ce")))
    Path("no.con.xml").write_text(f"<connections>{turns}</connections>")
    network = plain_network(places, "n=c w=c e=c s=p p=c p>q q>c", {"c": "S"}, "-x", "no.con.xml")
    assert mapped(network, ["NBR", "NBT"])[0] == {"NBT": "pc cn", "NBR": "qc ce"}


def test_a_turn_may_take_a_slip_road_past_the_signal():
    places = {"c": (0, 0), "n": (0, 200), "w": (-200, 0), "p": (0, -50), "s": (0, -200), "q": (50, 0), "e": (200, 0)}
    Path("no.con.xml").write_text('<connections><delete from="pc" to="cq"/></connections>')
    network = plain_network(places, "n=c w=c s=p p=c c=q q=e p>q", {"c": "S"}, "-x", "no.con.xml")
    assert mapped(network, ["NBR", "NBT"])[0] == {"NBT": "pc cn", "NBR": "sp pq qe"}


@pytest.mark.parametrize(
    ("name", "cause"),
    [("NBT", "on road 'sc', cars have only NBU, NBL, NBR"), ("SBL", "no road of its own arrives from the north")],
)
def test_a_count_for_a_turn_that_does_not_exist_is_refused_unless_it_is_zero(refused, name, cause):
    network = star(e=90, s=180, w=270)
    counts = steady({"S": {"NBL": 5, name: 3}})
    message = refused("import", counts, "--network", network, "--minutes", 30, "--out", "fitted")
    assert f"counts.csv, line 4: {name} counts vehicles at intersection S" in message and cause in message
    assert not Path("fitted").exists()
    assert mapped(network, ["NBL"], zeros=[name])[0] == {"NBL": "sc cw"}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ((), "line 4: the network has no signal '1'. Say which it is with --match 1=SIGNAL"),
        (("--match", "1"), "Write it as --match 2=SIGNAL"),
        (("--match", "1=Z9"), "Unknown signal in --match: 'Z9'"),
        (("--match", "3=A1"), "'3'. Choose from: 1, 2"),
        (("--match", "1=A1,1=B1"), "two signals"),
        (("--match", "1=A1", "--match", "2=A1"), "both at signal 'A1'"),
        (("--match", "1=A1", "--intersection", "2"), "no signal '2'"),
    ],
)
def test_an_intid_must_stand_for_one_signal(refused, flags, message):
    assert message in refused("import", steady({"1": {"NBT": 5}, "2": {"NBT": 5}}), "--network", "double", *flags)


@pytest.mark.long
def test_demand_on_two_signals_meets_counts_that_do_not_balance(cli, no_pictures):
    west = dict(zip(COLUMNS, (12, 40, 20, 25, 35, 9, 14, 90, 11, 16, 60, 13), strict=True))
    east = west | {"EBT": 55, "WBT": 100, "SBL": 0, "NBR": "*"}
    counts = steady({"a1": west, "2": east, "3": west})
    out = cli("import", counts, "--network", "double", "--match", "2=B1", "--minutes", 30, "--out", "fitted").out
    assert "places at a signal: 3." in out and "for want of a count: NBR" in out and "22 of 22 movements" in out
    means, turns = Counter(), driven("fitted")
    for route, count in planned("fitted").items():
        means.update(dict.fromkeys(pairwise(route.split()), count))
    for site_counts, (centre, left, right) in ((west, ("A1", "W1", "B1")), (east, ("B1", "A1", "C1"))):
        ring = [centre[0] + "0", left, centre[0] + "2", right]  # clockwise from the south
        for name, count in site_counts.items():
            start = ["NB", "EB", "SB", "WB"].index(name[:2])
            pair = (f"{ring[start]}-{centre}", f"{centre}-{ring[(start + 1 + 'LTR'.index(name[2])) % 4]}")
            wanted = 0 if count == "*" else 2 * count
            assert means[pair] == wanted and abs(turns[pair] - wanted) <= 4 * math.sqrt(wanted)
    assert any("A1-B1" in route.split()[1:-1] for route in planned("fitted"))  # through both signals


def test_a_turn_that_only_buses_may_take_has_no_count():
    turns = ("from='sc' to='cn' allow='bus'", "from='sc' to='ce'")
    links = "".join(f"<connection {turn} fromLane='0' toLane='0'/>" for turn in turns)
    Path("bus.con.xml").write_text(f"<connections>{links}</connections>")
    with pytest.raises(InputError, match="on road 'sc', cars have only NBR"):
        mapped(star("-x", "bus.con.xml", n=0, e=90, s=180, w=270), ["NBT"])


@pytest.mark.long
def test_counts_on_a_cityflow_import_keep_its_drivers(cli, no_pictures):
    town, _ = converted(cross(), [entry("wce")])
    counts = steady({"c": {"EBT": 15, "NBL": 10}}, ("0700", "0705"))
    assert "own vehicle type" in cli("import", counts, "--network", town, "--minutes", 10, "--out", "fitted").out
    original, kept = (ElementTree.parse(f"{folder}/demand.rou.xml").find("vType").attrib for folder in (town, "fitted"))
    assert kept == original and {trip["vType"] for trip in plain_sumo("fitted/fitted.sumocfg", 1)} == {original["id"]}


@pytest.mark.parametrize(
    ("attributes", "users", "kept"),
    [('scale="2"', "aa", True), ("", "ab", False), ("", "a ", False), ('vClass="bus"', "aa", False)],
)
def test_a_vehicle_type_is_kept_only_if_it_is_everyones_car(attributes, users, kept):
    network = star(n=0, e=90, s=180, w=270)
    types = f'<vType id="a" tau="2" {attributes}><param key="k" value="v"/></vType><vType id="b"/>'
    trips = "".join(f'<trip id="{n}" depart="0" from="sc" to="cn" type="{user}"/>' for n, user in enumerate(users))
    Path("typed.rou.xml").write_text(f"<routes>{types}{trips}</routes>".replace('type=" "', ""))
    Path("typed.sumocfg").write_text(f'<configuration><n value="{network}"/><r value="typed.rou.xml"/></configuration>')
    car = adopt_network("typed.sumocfg", False, Path(), Report())[2]
    assert [car.attrib, car[0].attrib] == [{"id": "a", "tau": "2"}, {"key": "k", "value": "v"}] if kept else car is None


def test_lefthand_must_agree_with_the_network(refused):
    assert "keeps to the right" in refused("import", steady({"A1": {"NBT": 5}}), "--network", "double", "--lefthand")
    assert "S" in adopt_network(str(star("--lefthand", n=0, e=90, s=180)), True, Path(), Report())[0].signals


def test_a_scenarios_programs_and_options_carry_over():
    config, report = copy_of("several_programs"), Report()
    edit(config, "</configuration>", '<step-length value="0.5"/><lateral-resolution value="1"/></configuration>')
    Path("out").mkdir()
    _, settings, _ = adopt_network(str(config.parent), False, Path("out"), report)
    assert settings == {"step-length": "0.5", "lateral-resolution": "1", "additional-files": "programs.add.xml"}
    copy = ScenarioOptions("out/network.net.xml", sumo_args="-a out/programs.add.xml")
    logics = [
        [element[:3] for element in load_scenario(options)[1].logic] for options in (copy, ScenarioOptions(str(config)))
    ]
    assert logics[0] == logics[1] and "scenario.rou.xml" in report.dropped[0]
    with pytest.raises(InputError, match="has no signal for cars"):
        adopt_network(str(scenario("no_signals")), False, Path("out"), report)


@pytest.mark.parametrize(
    "name", [long(name) for name in ("odd_ids", "gzipped", "clock_begin", "pedestrian_crossings", "joined_signal")]
)
def test_awkward_networks_take_counts(cli, no_pictures, name):
    signal = min(Graph(load_scenario(ScenarioOptions(str(scenario(name))))[1]).signals)
    flags = ("--network", scenario(name), "--match", f"1={signal}", "--minutes", 30, "--out", "fitted")
    assert "2 of 2 movements" in cli("import", steady({"1": {"EBT": 40, "WBT": 20}}), *flags).out
    assert planned("fitted").total() == 120
