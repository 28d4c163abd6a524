"""`Traffic.describe`."""

import re

import numpy as np
import pytest
import sumolib
from helpers import DATA, copy_of, edit, logic_of, long, scenario, scene, site_of, sumo_tool, with_program
from small_map import write_map

import tsc
from tsc.sensing.sensors import install_sensors
from tsc.sim.episode import Episode, Setup


def empty_roads(config, row=0):
    return scene(site_of({"scenario": config}).layout, 0, {}).describe(row)


def phases(text):
    return re.split(r"\nPhase \d+, .*\n", text + "\n")[1:]


def link_of(layout, before, after):
    return [link.roads for link in layout.signals[0].links].index((before, after))


def test_it_counts_who_waits_who_comes_and_whom_each_phase_serves():
    layout = site_of({"scenario": scenario("plain_cross")}).layout
    straight, left = link_of(layout, "N_C", "C_S"), link_of(layout, "E_C", "C_S")
    travellers = {"a": (straight, 1, 0, 30), "b": (straight, 8, 0, 12), "c": (straight, 70, 9, 0)}
    text = scene(layout, 0, travellers | {"d": (left, 40, 5, 0, -1, 0, "bus")}).describe(0)
    assert "  - straight to the south: 2 waiting (longest 30 s), 1 approaching (nearest 70 m away)\n" in text
    assert "  - left to the south: 1 approaching (nearest 40 m away); among them 1 bus\n" in text
    assert re.search(r"serve 2 waiting and 1 approaching.*\n- from the north: .* left to the east \(must yield\)", text)
    assert re.search(r"serve 0 waiting and 1 approaching.*\n- from the east: ", text)
    assert "North is the top of the map." in text
    with pytest.raises(tsc.InputError, match="from 0 to 0"):
        scene(layout, 0, {}).describe("C")


def test_it_lists_only_the_phases_that_are_allowed():
    traffic = scene(site_of({"scenario": scenario("plain_cross")}).layout, 0, {})
    traffic.mask = np.array([[False, True]])
    assert re.findall(r"\nPhase (\d),", traffic.describe(0)) == ["1"]


@pytest.mark.parametrize(
    ("options", "turns"),
    [
        (["--lefthand", "--proj.rotate", 70], ("left to the north", "right to the south (must yield)")),
        long([], ("right to the south", "left to the north (must yield)")),
    ],
)
def test_directions_are_those_of_the_real_map_on_either_side_of_the_road(options, turns):
    joining = ("--junctions.join", "--tls.guess-signals", "--tls.discard-simple", "--output.street-names")
    sumo_tool("netconvert", "--osm-files", write_map(), *joining, *options, "-o", "town.net.xml")
    text = empty_roads("town.net.xml")
    line = re.search(r'- from the west on "Long Avenue": (.*)', text)[1]
    assert line.split(", ")[:3] == [turns[0], "straight to the east", turns[1]]
    assert "top of the map" not in text


def test_a_street_name_stays_text():
    config = copy_of("pedestrian_crossings")
    name = "Rue d&apos;{0} &quot;Ost&quot;&#10;Phase 9, 路"
    edit(config.with_suffix(".net.xml"), '<edge id="N_C"', f'<edge id="N_C" name="{name}"')
    text, shown = empty_roads(config), '"Rue d\'{0} \\"Ost\\" Phase 9, 路"'
    assert f"- From the north on {shown}, 1 lane" in text
    assert f"- crossing on the north side over {shown}: pedestrians" in text
    assert len(phases(text)) == 2


def test_phases_that_differ_in_one_lamp_read_differently():
    greens = ("GGgrrrGGgrrr", "GGGrrrGGrrrr", "GGgsrrGGgrrr", "rrrGGgrrrGGg")
    shown = [state for green in greens for state in ((green, 20), (re.sub("[Gg]", "y", green), 3))]
    text = empty_roads(with_program(logic_of(*shown)))
    assert len(set(phases(text))) == len(phases(text)) > 2
    assert "the same traffic" not in text


@pytest.mark.parametrize(
    "config",
    [
        scenario("joined_signal"),
        DATA / "awkward" / "second_stop_line",
        *map(long, map(scenario, ("grouped_indices", "nema", "right_on_red", "bus_and_bike_lanes", "odd_ids"))),
        *map(long, ("cologne8", "ingolstadt21")),
    ],
)
def test_no_two_roads_movements_or_phases_read_the_same(config):
    site = site_of({"scenario": config})
    traffic = scene(site.layout, 0, {})
    net = sumolib.net.readNet(str(site.scenario.inputs["net-file"][0]), withInternal=True)
    for row, signal in enumerate(site.layout.signals):
        pairs = list(zip(signal.links, signal.link_names, strict=True))
        assert len({link.roads[0] for link, _ in pairs}) == len({name.road for _, name in pairs})
        assert len({link.roads for link, _ in pairs}) == len({name[:2] for _, name in pairs})
        described = phases(traffic.describe(row))
        assert len(set(described)) == len(signal.plan.legal)
        for link, name in pairs:
            if not link.kerbs and not signal.approaches[link.approach].inner:
                (x0, y0), (x1, y1) = net.getLane(signal.approaches[link.approach].lane).getShape()[-2:]
                side = re.match(r"from the ([a-z-]+)", name.road)[1]
                east, north = ("east" in side) - ("west" in side), ("north" in side) - ("south" in side)
                assert east * (x0 - x1) + north * (y0 - y1) > 0


@pytest.mark.parametrize("sensors", ["camera", long("loops"), long("ideal")])
def test_dead_sensors_show_nobody(sensors):
    site = site_of({"scenario": scenario("pedestrian_crossings"), "sensors": sensors, "sensor_failures": 1, "end": 60})
    with Episode(site, Setup(1)) as episode:
        sense = install_sensors(episode)
        for truth in iter(episode.advance, None):
            traffic = sense(truth)
            assumed, text = len(traffic.ids), traffic.describe(0)
            episode.request(traffic.phase)
    assert assumed
    assert text.count("unknown, since its sensor is dead") == 8
    assert set(re.findall(r"(\d+) (?:waiting|approaching)", text)) == {"0"}
