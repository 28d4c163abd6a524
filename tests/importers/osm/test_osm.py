"""OpenStreetMap to a scenario."""

import random
import re
from html import escape
from pathlib import Path
from xml.etree import ElementTree

import pytest
import sumolib
from helpers import DATA, edit, long, plain_sumo, site_of
from small_map import write_map

import tsc
from tsc.analysis.maps import draw_site
from tsc.config.settings import Settings
from tsc.config.site import parse_site
from tsc.importers import osm
from tsc.importers.osm.extract import read_extract
from tsc.importers.osm.streets import Streets
from tsc.sim.site import survey

pytestmark = pytest.mark.usefixtures("no_pictures")
MAPS = DATA / "maps"


def converted(*files, **options):
    Path("town").mkdir()
    report = osm.convert(files, Path("town"), osm.Options(**options))
    return report, sumolib.net.readNet("town/network.net.xml", withPrograms=True)


def handed_over(*files):
    """What netconvert gets of these maps."""
    Streets(read_extract([Path(file) for file in files]), lefthand=False).write(Path("handed.osm"))
    return Path("handed.osm").read_text()


def add_restriction(path, start, via, end, **tags):
    members = ("way", start, "from"), ("node", via, "via"), ("way", end, "to")
    parts = [f'<member type="{kind}" ref="{ref}" role="{role}"/>' for kind, ref, role in members]
    parts += [f'<tag k="{key}" v="{value}"/>' for key, value in {"type": "restriction", **tags}.items()]
    edit(path, "</osm>", f'<relation id="1">{"".join(parts)}</relation></osm>')


def test_the_nodes_of_a_junction_become_one_signal_and_the_report_says_what_happened():
    more = [
        ([(0, 150), (50, 150)], {"highway": "footway"}),
        ([(900, 900), (990, 900)], {"highway": "residential"}),
        ([(0, 900), (90, 900)], {"building": "yes"}),
    ]
    report, net = converted(write_map(more=more, lights=[(400, -150)]))
    signals = {signal.getID(): signal.getEdges() for signal in net.getTrafficLights()}
    junctions = {name: {edge.getToNode() for edge in edges} for name, edges in signals.items()}
    assert [(len(signals[name]), len(junctions[name])) for name in signals] == [(4, 1), (4, 1)]
    assert junctions["S2"].pop().getCoord()[0] - junctions["S1"].pop().getCoord()[0] == pytest.approx(400, abs=2)
    assert report.table.rows == [["S1", "0.00000, 9.00000", "Long Avenue"], ["S2", "0.00000, 9.00359", "Long Avenue"]]
    assert "Signals: 2, joined from 8 signal nodes of the map." in report.made
    assert "The speed limit of 2 of 4 mapped ways, from their class of road." in report.guessed
    assert {edge.getSpeed() for edge in net.getEdges()} == {13.89}
    assert [sentence.rpartition(": ")[2][:12] for sentence in report.dropped] == ["1 (footway 1", "1 (106).", "1 (24)."]


@pytest.mark.parametrize(("metres", "names"), [(900, [["S1", "S2"]]), (9000, [[], ["S1", "S2"]])])
def test_the_signals_of_a_wide_map_are_named_in_a_close_up(metres, names):
    converted(write_map(more=[([(0, 300), (0, metres)], {"highway": "tertiary"})]))
    site, roads = survey(*parse_site(Settings.of({"scenario": "town"})), {})
    panels = draw_site(roads, site).axes
    assert [[text.get_text() for text in axes.texts] for axes in panels] == names
    assert panels[-1].viewLim.height < 1500 and all(panels[-1].viewLim.contains(*s.position) for s in site.signals)


def test_one_signal_node_beside_a_junction_gives_it_no_signal():
    one_way = {"highway": "residential", "oneway": "yes"}
    more = [([(0, 300), (0, 320), (0, 400)], one_way), ([(90, 320), (15, 320), (0, 320)], one_way)]
    report, net = converted(write_map(more=more, lights=[(15, 320)]))
    assert len(net.getTrafficLights()) == 2 and "give no junction a signal" in report.dropped[-1]


def test_no_route_takes_a_turn_that_is_banned_for_all_but_buses():
    street = {"highway": "tertiary"}
    path = write_map(more=[([(0, 150), (200, 150), (400, 150)], street), ([(-200, 150), (0, 150)], street)])
    via = ElementTree.parse(path).find("way[@id='105']/nd").get("ref")
    add_restriction(path, 106, via, 105, **{"restriction": "no_straight_on", "except": "psv"})
    _, net = converted(path)
    routes = [route.get("edges").split() for route in ElementTree.parse("town/demand.rou.xml").iter("route")]
    assert net.getEdge("106").getConnections(net.getEdge("105"))
    assert {route[1] for route in routes if route[0] == "106"} == {"-103#4"}


def test_a_map_in_the_order_of_overpass_keeps_all_its_roads():
    report, net = converted(MAPS / "overpass.osm")
    assert (len(net.getEdges()), len(net.getTrafficLights())) == (48, 9)
    assert not report.dropped
    assert handed_over(MAPS / "overpass.osm") == handed_over(MAPS / "sorted.osm")
    assert handed_over(MAPS / "only_ways_first.osm").count("<node") == 5


@pytest.mark.parametrize("seed", range(5))
def test_neither_the_order_of_elements_and_tags_nor_copies_without_tags_make_a_difference(seed):
    street = {"highway": "residential", "name": "Lane", "maxspeed": "30", "maxspeed:type": "DE:urban"}
    path = write_map(more=[([(0, 150), (200, 150), (400, 150)], street)])
    add_restriction(
        path, 105, ElementTree.parse(path).find("way[@id='105']/nd").get("ref"), 103, restriction="no_u_turn"
    )
    rng, root = random.Random(seed), ElementTree.parse(path).getroot()
    copies = []
    for element in root:
        tags, parts = element.findall("tag"), [part for part in element if part.tag != "tag"]
        for kept in (tags, *rng.choices([tags, []], k=2)):
            copies.append(ElementTree.Element(element.tag, element.attrib))
            copies[-1].extend([*parts, *rng.sample(kept, len(kept))])
    rng.shuffle(copies)
    for name, half in (("one.osm", copies[::2]), ("two.osm", copies[1::2])):
        root[:] = half
        ElementTree.ElementTree(root).write(name)
    assert "no_u_turn" in handed_over(path)
    assert handed_over("one.osm", "two.osm") == handed_over(path)


@pytest.mark.parametrize("order", [1, -1])
def test_the_newest_version_of_an_element_counts_and_a_deleted_one_does_not(order):
    copies = [
        '<node id="1" version="1" lat="5" lon="5"><tag k="highway" v="traffic_signals"/></node>',
        '<node id="1" version="2" lat="4" lon="4"/>',
        '<node id="2" lat="3" lon="3"/>',
        '<node id="2" action="delete" lat="3" lon="3"/>',
        '<way id="1"><nd ref="1"/><nd ref="3" lat="2" lon="2"/></way>',
    ]
    Path("map.osm").write_text(f"<osm>{''.join(copies[::order])}</osm>")
    extract = read_extract([Path("map.osm")])
    assert extract.nodes == {1: (4, 4), 3: (2, 2)}
    assert not extract.tags["node"]


@pytest.mark.parametrize("order", [1, -1])
def test_an_edit_in_josm_overrules_the_same_version_in_a_neighbouring_file(order):
    signal = '<tag k="highway" v="traffic_signals"/>'
    Path("exported.osm").write_text(f'<osm><node id="1" version="3" lat="5" lon="5">{signal}</node></osm>')
    Path("edited.osm").write_text('<osm><node id="1" version="3" action="modify" lat="4" lon="4"/></osm>')
    extract = read_extract([Path("exported.osm"), Path("edited.osm")][::order])
    assert extract.nodes == {1: (4, 4)}
    assert not extract.tags["node"]


def test_what_was_drawn_in_two_files_under_one_id_is_not_taken_for_the_same(refused):
    for name, latitude in (("north", 5), ("copy", 5), ("south", 4)):
        Path(f"{name}.osm").write_text(f'<osm><node id="-1" action="modify" lat="{latitude}" lon="5"/></osm>')
    assert read_extract([Path("north.osm"), Path("copy.osm")]).nodes == {-1: (5, 5)}
    assert "each have a different node -1" in refused("import", "north.osm", "south.osm")


@pytest.mark.parametrize("bus_lane", ["|designated|", "||designated"])
def test_a_bus_lane_is_no_lane_for_cars_and_costs_them_no_turn(bus_lane):
    Path("town.osm").write_text((MAPS / "bus_lanes.osm").read_text())
    tags = {"oneway": "yes", "lanes": 3, "turn:lanes": "left|through|through;right", "psv:lanes": bus_lane}
    edit("town.osm", '<tag k="name" v="North"/>', "".join(f'<tag k="{k}" v="{v}"/>' for k, v in tags.items()))
    report, net = converted(Path("town.osm"))
    assert [net.getEdge(edge).getLaneNumber() for edge in ("10", "-10")] == [1, 1]
    turns = [{link.getDirection() for link in lane.getOutgoing()} for lane in net.getEdge("12").getLanes()]
    assert turns == [{"s", "r"}, {"l"}]
    assert report.dropped[0].endswith(": 2 (10, 12).")


def test_a_closed_street_is_dropped_and_named():
    report, net = converted(MAPS / "closed.osm")
    assert {edge.getName() for edge in net.getEdges()} == {"East", "North", "South"}
    assert report.dropped == ["Streets that are closed to cars: 1 (10)."]


def test_no_car_passes_a_bollard_or_a_gap_in_the_map_and_a_cut_street_keeps_its_turn_restriction():
    street = {"highway": "tertiary"}
    cut = [([(x, y) for x in (0, 100, 200, 300, 400)], street) for y in (150, -150)]
    path = write_map(more=[*cut, ([(400, 150), (500, 150)], street)])
    north, south = ([nd.get("ref") for nd in way.iter("nd")] for way in ElementTree.parse(path).findall("way")[4:6])
    text = re.sub(f'(<node id="{north[2]}"[^>]*>)', r'\1<tag k="barrier" v="bollard"/>', path.read_text())
    path.write_text(re.sub(f'<node id="{south[2]}".*', "", text))
    add_restriction(path, 105, north[-1], 107, restriction="no_straight_on")
    report, net = converted(path)
    assert max(edge.getLength() for edge in net.getEdges() if not edge.getName() and is_east_west(edge)) < 200
    stub = min(net.getNode(north[-1]).getIncoming(), key=lambda edge: edge.getFromNode().getCoord()[0])
    assert {link.getDirection() for link in stub.getLane(0).getOutgoing()} == {"l", "r"}
    assert [sentence.rpartition(": ")[2] for sentence in report.dropped] == [f"1 ({north[2]}).", "1 (106)."]


def is_east_west(edge):
    return abs(edge.getFromNode().getCoord()[1] - edge.getToNode().getCoord()[1]) < 10


@pytest.mark.parametrize("name", ["tram_signal", "tram_crossing"])
def test_a_tram_leaves_the_junction_its_signal(name):
    _, net = converted(MAPS / f"{name}.osm")
    assert [len(signal.getEdges()) for signal in net.getTrafficLights()] == [4]
    assert {node.getType() for node in net.getNodes()} == {"traffic_light", "priority"}


def test_names_come_out_as_mapped(cli):
    name = """King's "Road" & <Söhne> &amp; [bold] 路 \\1"""
    edit(write_map(), "Long Avenue", escape(name))
    assert name in cli("import", "town.osm").out
    assert {edge.getName() for edge in sumolib.net.readNet("town/network.net.xml").getEdges()} == {name, ""}


@pytest.mark.parametrize("lefthand", [False, True])
def test_lefthand_puts_the_lanes_on_the_left(cli, lefthand):
    cli("import", write_map(), *["--lefthand"] * lefthand)
    edges = sumolib.net.readNet("town/network.net.xml").getEdges()
    northbound = next(edge for edge in edges if edge.getID().startswith("103"))
    assert (northbound.getLane(0).getShape()[0][0] < northbound.getFromNode().getCoord()[0]) == lefthand
    assert ("keeps to the right" in Path("town/import.txt").read_text()) != lefthand
    assert "personFlow" not in Path("town/demand.rou.xml").read_text()


def test_pedestrians_wait_at_every_crossing_of_the_signals_and_get_across(cli):
    cli("import", write_map(), "--pedestrians")
    crossings = [a.lane for signal in site_of({"scenario": "town"}).signals for a in signal.approaches if a.crossing]
    plain_sumo("town/town.sumocfg", 1, "--end", 600, "--fcd-output", "fcd.xml", "--device.fcd.period", 3)
    trodden = {person.get("edge") for person in ElementTree.parse("fcd.xml").iter("person")}
    assert len(crossings) >= 8 and {lane.removesuffix("_0") for lane in crossings} <= trodden
    walks = [walk for walk in ElementTree.parse("plain.xml").iter("walk") if 0 <= float(walk.get("depart")) < 400]
    assert walks and all(float(walk.get("arrival")) > 0 for walk in walks)


def test_a_map_saved_another_way_or_in_two_parts_gives_the_same_demand():
    tsc.import_scenario(write_map(), out="clean", quiet=True)
    lines = Path("town.osm").read_text().replace('"', "'").replace("UTF-8", "UTF-16").splitlines()
    for name, without in (("one.osm", "<way id='103'"), ("two.osm", "<way id='104'")):
        Path(name).write_text("\r\n".join(line for line in lines if not line.startswith(without)), "utf-16")
    converted(Path("one.osm"), Path("two.osm"))
    assert Path("town/demand.rou.xml").read_text() == Path("clean/demand.rou.xml").read_text()


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ("traffic_signals", "stop", "town.osm has no traffic signal at a junction"),
        ('k="highway"', 'k="waterway"', "town.osm has no roads for cars"),
        ('<node id="2" lat="', '<node id="2" lat="north', "town.osm, line 4: a <node> has a missing or wrong value"),
        ('<node id="2" lat="', '<node id="2" lat="nan" was="', "no place on Earth has latitude nan"),
        ("</osm>", "<remark>runtime error: Query timed out</remark></osm>", "the map may lack parts"),
        ("</osm>", "", "town.osm is cut short"),
        ("<node", "<!-- --><gone", "town.osm is cut short or is not XML"),
    ],
)
def test_a_map_that_gives_no_scenario_is_refused(refused, old, new, cause):
    edit(write_map(), old, new)
    assert cause in refused("import", "town.osm") and not Path("town").exists()


@pytest.mark.parametrize("pedestrians", [long(False), long(True)])
def test_the_network_carries_its_demand_for_an_hour(pedestrians):
    town = tsc.import_scenario(write_map(), pedestrians=pedestrians, quiet=True)
    for controller in ("program", "greedy"):
        episode = tsc.evaluate(town, controller, episodes=1, quiet=True).episodes.iloc[0]
        assert episode["arrived"] > 0.9 * episode["vehicles"] > 1000 and not episode["gridlock"]
