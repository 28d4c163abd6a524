"""A junction built from its counts, as plain SUMO runs it."""

import math
import re
from pathlib import Path
from xml.etree import ElementTree

import pytest
import sumolib
from counting import COLUMNS, SHEETS, driven, planned, sheet, steady
from helpers import long, plain_sumo

import tsc
from tsc.importers.counts import Options, convert
from tsc.importers.counts.compass import Movement
from tsc.importers.counts.fit import geh
from tsc.importers.counts.junction.design import Junction
from tsc.seeds import VALIDATION

BUSY = dict(zip(COLUMNS, (75, 60, 20, 70, 85, 65, 80, 230, 15, 35, 260, 90), strict=True)) | {"EBU": 6}
TEE = {"NBL": 30, "NBT": 0, "NBR": 20, "EBT": 120, "EBR": 15, "WBL": 45, "WBT": 110}
TURNED = {"NET": 80, "NEL": 10, "SWT": 70, "NWT": 50, "SER": 20}
ARMS = {"NB": "south", "SB": "north", "EB": "west", "WB": "east", "NE": "south-west", "SW": "north-east"}
ARMS |= {"NW": "south-east", "SE": "north-west"}


def build(counts, **options):
    Path("out").mkdir()
    report = convert([steady({"7": counts})], Path("out").resolve(), Options(minutes=15, **options))
    return report, sumolib.net.readNet("out/network.net.xml", withPrograms=True)


@pytest.mark.parametrize(
    ("counts", "lefthand", "arms"),
    [long(BUSY, False, 4), (TEE, True, 3), long(TEE, False, 3), long(BUSY, True, 4), long(TURNED, False, 4)],
)
def test_the_counted_vehicles_make_their_turns_and_no_two_foes_are_protected_at_once(counts, lefthand, arms):
    report, net = build(counts, lefthand=lefthand)
    centre, turns = net.getNode("centre"), driven("out", VALIDATION)
    assert len([node for node in net.getNodes() if "taper" not in node.getID()]) == arms + 1
    assert ('lefthand="true"' in Path("out/network.net.xml").read_text()) == lefthand
    links = centre.getConnections()
    names = {"l": "L", "s": "T", "r": "R", "t": "U", "T": "U"}
    direction_of = {f"{arm}-in": direction for direction, arm in ARMS.items()}
    passed = {
        direction_of[link.getFrom().getID()] + names[link.getDirection()]: turns[
            link.getFrom().getID(), link.getTo().getID()
        ]
        for link in links
    }
    assert passed.keys() == {name for name, count in counts.items() if count}
    assert all(abs(count - counts[name]) < 4 * math.sqrt(counts[name]) for name, count in passed.items())
    assert {row[1]: row[4:6] for row in report.table.rows} == {name: (counts[name],) * 2 for name in passed}
    # The report counts at the stop line, so it also has those that are inside the junction at the end.
    assert all(0 <= row[6] - passed[row[1]] <= 2 for row in report.table.rows)
    assert net.getNode("south" if "NBL" in counts else "south-west").getCoord()[1] < centre.getCoord()[1]
    for phase in net.getTLS("7").getPrograms()["0"].getPhases():
        protected = [link.getJunctionIndex() for link in links if phase.state[link.getTLLinkIndex()] == "G"]
        assert not any(centre.areFoes(one, other) for one in protected for other in protected)
    assert ElementTree.parse("statistics.xml").find("safety").get("collisions") == "0"


def designed(**flows):
    flows = {Movement(name[:2], name[2:]): flow for name, flow in flows.items()}
    return Junction(flows, flows, lefthand=False)


def test_lanes_and_greens_follow_the_flows():
    quiet = designed(NBT=300, NBR=40, SBT=200, SBL=50, EBT=600, WBT=510)
    assert {str(movement): list(lanes) for movement, lanes in quiet.lanes.items()} == {
        **{"NBR": [0], "NBT": [0], "SBT": [0], "SBL": [1]},
        **{"EBT": [0, 1], "WBT": [0, 1]},
    }
    # Flow ratios of 340/1700 and 300/1700, and 18 s lost: Webster's cycle is 32 / (1 - 0.376) = 51.3 s.
    assert quiet.durations([3, 3]) == [round(33.3 * 340 / 640 + 2), round(33.3 * 300 / 640 + 2)]
    assert quiet.greens[0][Movement("SB", "L")] == "g"
    turning = designed(NBT=300, SBT=200, SBL=400, EBT=600)
    assert [sorted(map(str, green)) for green in turning.greens] == [["NBT", "SBT"], ["SBL", "SBT"], ["EBT"]]


@pytest.mark.parametrize("lefthand", [False, long(True)])
def test_turns_get_pockets_and_each_all_red_clears_the_longest_way(lefthand):
    report = convert([SHEETS / "wide.csv"], Path.cwd(), Options(minutes=5, interval=60, lefthand=lefthand))
    net = sumolib.net.readNet("network.net.xml", withPrograms=True, withInternal=True)
    for arm in ("north", "east", "south", "west"):
        links = [link for links in net.getEdge(f"{arm}-in").getOutgoing().values() for link in links]
        assert net.getEdge(f"{arm}-far").getLaneNumber() == sum(link.getDirection() == "s" for link in links)
        assert 70 < net.getEdge(f"{arm}-in").getLength() < 150
    metres = {}
    for link in net.getNode("centre").getConnections():
        via = link.getViaLaneID()
        while via and link.getTLLinkIndex() >= 0:
            metres[link.getTLLinkIndex()] = metres.get(link.getTLLinkIndex(), 0) + net.getLane(via).getLength()
            via = net.getLane(via).getOutgoing()[0].getViaLaneID()
    phases = net.getTLS("1").getPrograms()["0"].getPhases()
    for yellow, red in zip(phases[1::3], phases[2::3], strict=True):
        longest = max(metres[link] for link, letter in enumerate(yellow.state) if letter == "y")
        assert (longest + 6) / 13.89 <= red.duration <= (longest + 6) / 6
    guessed = " ".join(report.guessed)
    assert all(words in guessed for words in ("pockets", "4 s of yellow", "all-reds of", "turn on red"))


@pytest.mark.long
@pytest.mark.parametrize("controller", ["program", "actuated", "greedy"])
def test_a_wide_junction_carries_its_counts_under_safe_lamps(controller, no_pictures):
    folder = tsc.import_scenario(SHEETS / "wide.csv", out="wide", quiet=True)
    episode = tsc.evaluate(folder, controller, episodes=1, quiet=True).episodes.iloc[0]
    assert episode["lamp_faults"] == 0
    assert episode["arrived"] > 0.9 * 4690


def test_counted_trucks_drive_as_trucks():
    Path("counts.csv").write_text("Time,NBT cars,NBT trucks,EBT cars\n07:00-07:15,50,50,100")
    convert([Path("counts.csv")], Path.cwd(), Options(minutes=15))
    types = [trip["vType"] for trip in plain_sumo(next(Path().glob("*.sumocfg")), 1)]
    assert types.count("counted_heavy") / len(types) == pytest.approx(0.25, abs=0.1)


@pytest.mark.long
def test_every_window_of_a_sheet_gets_the_same_lanes_and_greens():
    rows = [
        ("11/18/2025", "0700", "7", BUSY),
        ("11/18/2025", "0715", "7", dict.fromkeys(BUSY, 0) | {"NBT": 2, "EBT": 9}),
    ]
    nets = []
    for start in ("0700", "0715"):
        Path(start).mkdir()
        convert([sheet(rows)], Path(start).resolve(), Options(start=start, minutes=15))
        nets.append(ElementTree.parse(f"{start}/network.net.xml"))
    for tag, name, same in (("lane", "id", True), ("phase", "state", True), ("phase", "duration", False)):
        first, second = ([element.get(name) for element in net.iter(tag)] for net in nets)
        assert (first == second) == same


def test_counts_saved_another_way_give_the_same_files():
    clean = steady({"7": {"NBT": 9, "EBT": 7}})
    text = clean.read_text().replace(",", ";").replace("11/18/2025", "18.11.25")
    Path("other.csv").write_text(text.lower(), encoding="utf-16")
    folders = []
    for path in (clean, Path("other.csv")):
        (folder := Path(path.stem, "out").resolve()).mkdir(parents=True)
        convert([path], folder, Options(minutes=30))
        folders.append({file.name: file.read_bytes() for file in folder.iterdir()})
    assert folders[0] == folders[1] and len(folders[0]) == 3


def test_geh_is_that_of_the_textbooks():
    assert (geh(1000, 1000), geh(0, 0), geh(0, 50)) == (0, 0, 10)
    assert geh(700, 500) == pytest.approx(8.165, abs=1e-3)


def test_counts_that_no_junction_carries_are_called_a_poor_fit():
    counts = steady({"7": {"NBL": 800, "EBL": 800}}, ("0700", "0705"))
    report = convert([counts], Path.cwd(), Options(minutes=5, start="07:00"))
    assert re.search(r"of the sheet's 1,600, and 0 of 2 movements.* poor fit", report.made[-1])


def two_sites():
    return sheet(
        (day, clock, intid, {"NBT": number * size, "EBT": 10})
        for intid, size in (("1", 1), ("2", 10))
        for day in ("03/04/2025",)
        for number, clock in enumerate(("0700", "0715", "0730"), 1)
    )


def test_the_command_builds_the_chosen_intersection_and_window(cli, no_pictures, no_workers):
    flags = ("--intersection", 2, "--start", "2025-04-03 07:15", "--minutes", 15, "--date-order", "dmy")
    out = cli("import", two_sites(), *flags, "--out", "junction").out
    assert planned("junction") == {"south-in north-out": 20, "west-in east-out": 10}
    assert re.search(r"2 +NBT +south-in +north-out +20 +20 +\d+", out) and "other intersections: 1." in out
    files = ["demand.rou.xml", "import.txt", "junction.sumocfg", "network.net.xml", "network.png"]
    assert sorted(path.name for path in Path("junction").iterdir()) == files
    episodes = tsc.evaluate("junction", "greedy", episodes=2, quiet=True).episodes
    assert episodes["vehicles"].between(12, 55).all() and episodes["delay"].nunique() == 2


def test_the_command_maps_columns_and_one_street_chooses_the_intersection(cli, no_pictures):
    Path("counts.csv").write_text("Ort,Zeit,A,B\nElm / Oak,17:00,9,7\nAsh / Oak,17:00,1,1\n")
    flags = ("--columns", "Ort=INTID,A=NBT,B=EBT", "--interval", 5, "--intersection", "elm", "--minutes", 5)
    cli("import", "counts.csv", *flags, "--out", "junction")
    assert planned("junction") == {"south-in north-out": 9, "west-in east-out": 7}


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        ((), "counts intersections 1, 2. Choose one, as in --intersection 1"),
        (("--intersection", 9), "'9'. Choose from: 1, 2"),
        (("--match", "1=A"), "Give --network too"),
    ],
)
def test_a_wrong_choice_leaves_no_folder(refused, flags, message):
    assert message in refused("import", two_sites(), "--date-order", "mdy", *flags, "--out", "junction")
    assert [path.name for path in Path().iterdir()] == ["counts.csv"]


@pytest.mark.parametrize(
    ("counts", "message"), [({"NBT": 5, "SBT": 5}, "one road only"), ({"NBT": 5, "NET": 5}, "not at right angles")]
)
def test_counts_that_make_no_plain_junction_ask_for_a_network(refused, counts, message):
    assert message in refused("import", steady({"7": counts}), "--minutes", 30)
