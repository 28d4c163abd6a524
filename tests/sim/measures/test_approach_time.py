"""`approach_time` against the papers' own procedure, run on every vehicle's lane at every second."""

import re
from collections import Counter, defaultdict
from pathlib import Path
from xml.etree import ElementTree

import pytest
import sumolib
from cityflow_files import converted, entry, triangle
from helpers import DATA, QUICK, episodes, log, long, record, scenario

import tsc
from tsc.scenario import catalog
from tsc.sim.measures.approach_time import approach_time
from tsc.store.tables import read_frame

pytestmark = pytest.mark.usefixtures("no_workers")


def as_the_papers(net, positions, begin, end, step):
    """The mean, and how often each of its quirks came up."""
    lights = sumolib.net.readNet(str(net)).getTrafficLights()
    signal = {lane.getID(): tls.getID() for tls in lights for road in tls.getEdges() for lane in road.getLanes()}
    records, before, quirks = {}, defaultdict(set), Counter()
    for moment in ElementTree.parse(positions).getroot():
        if (time := float(moment.get("time")) + step - begin) % 1:
            continue
        now = defaultdict(set)
        for vehicle in moment.iter("vehicle"):
            now[signal.get(vehicle.get("lane"))].add(vehicle.get("id"))
        for name in set(signal.values()):
            for vehicle in now[name] - before[name]:
                quirks["twice"] += (name, vehicle) in records
                records.setdefault((name, vehicle), [time, None])
            for vehicle in before[name] - now[name] if before[name] else now[name]:
                records[name, vehicle][1] = time
        before = now
    totals = Counter()
    for (name, vehicle), (came, left) in records.items():
        totals[vehicle] += (end - begin if left is None else left) - came
        if vehicle in before[name]:
            quirks["unfinished" if left is None else "onto empty roads" if left == came else "second unfinished"] += 1
    return sum(totals.values()) / len(totals), quirks


def measured(config, controller, begin, end, step=1, more=""):
    words = f"--fcd-output positions.xml --fcd-output.attributes lane --step-length {step} {more}"
    options = {"timing": "cityflow", "episodes": 1, "end": end, "sumo_args": words, "out": f"run-{end}"}
    run = tsc.evaluate(config, controller, quiet=True, **options)
    net, positions = next(Path(config).parent.glob("*.net.xml")), next(run.path.rglob("positions.xml"))
    expected, quirks = as_the_papers(net, positions, begin, end, step)
    assert run.episodes["approach_time"][0] == pytest.approx(expected, abs=1e-4)
    return run.episodes.iloc[0], quirks


@pytest.mark.parametrize("step", [1, long(0.5)])
def test_it_is_the_papers_measure_with_all_its_quirks(step):
    loops = entry("xabcab", 0, 300, 20), entry("xabcax", 5, 300, 30)  # the first ends inside the network
    folder, _ = converted(triangle(), [*loops, entry("xaby", 100, 400, 2), entry("yb", 9)])
    row, quirks = measured(folder / "town.sumocfg", "max-pressure", 0, 400, step)
    assert row.undeparted and quirks["twice"] and quirks["unfinished"] and quirks["second unfinished"]
    assert measured(folder / "town.sumocfg", "program", 0, 9, step)[1]["onto empty roads"]


@pytest.mark.parametrize(
    ("name", "begin", "more"),
    [
        ("joined_signal", 0, ""),
        long("odd_ids", 0, ""),
        long("pedestrian_crossings", 0, ""),
        long("cologne8", 25200, "--device.rerouting.probability 1 --device.rerouting.period 20"),
        long("ingolstadt7", 57600, ""),
    ],
)
def test_it_holds_on_networks_from_elsewhere(name, begin, more):
    measured(catalog.locate(name) if name in catalog.RESCO else scenario(name), "random", begin, begin + 400, 1, more)


def test_only_this_timing_has_it_and_it_changes_no_other_figure():
    plain, ours = (
        tsc.evaluate("single", "program", timing=timing, end=200, episodes=1, quiet=True).episodes
        for timing in ("resco", "cityflow")
    )
    assert ours.drop(columns="approach_time").equals(plain)


@pytest.mark.parametrize(
    ("config", "words", "reason"),
    [
        (scenario("plain_cross"), "--vehroute-output mine.xml", "sets vehroute options"),
        long(DATA / "awkward" / "saved_state", "", "a saved state"),
        long(scenario("bus_and_bike_lanes"), "", "wait inside the junction"),
    ],
)
def test_it_is_left_out_with_the_reason_where_it_would_be_wrong(config, words, reason):
    run = tsc.evaluate(config, "program", timing="cityflow", episodes=1, sumo_args=words, quiet=True)
    assert "approach_time" not in run.episodes and re.search(f"no approach_time, because .*{reason}", log(run))


def test_records_that_do_not_match_give_no_figure():
    def record(exits):
        route = f'<route edges="in :c_0 out" exitTimes="{exits}"/>'
        return [ElementTree.fromstring(f'<vehicle id="v" depart="3" arrival="20">{route}</vehicle>')]

    assert approach_time(record("10 12 20"), 1, {"in": "c"}, 60, 1) == {"approach_time": 7}
    assert approach_time(record("10 12 20"), 2, {"in": "c"}, 60, 1) == {}
    assert approach_time(record("10 12 20"), 1, {"elsewhere": "c"}, 60, 1) == {}
    assert approach_time(record("10 11 12 20"), 1, {"in": "c"}, 60, 1) == {}
    assert approach_time(record("20 -1 -1"), 1, {"in": "c"}, 60, 1) == {}


@pytest.mark.long
def test_a_training_has_it():
    run = tsc.train("single", "dqn", timing="cityflow", end=150, episodes=1, out="run", **QUICK)
    assert (episodes(run)["approach_time"] > 0).all()
    assert record(run.path)["signature"]["experience"]["timing"] == "cityflow"  # so no resco run takes its replay


@pytest.mark.usefixtures("no_pictures")
def test_summaries_have_it(cli):
    short = ("--scenario", "single", "--timing", "cityflow", "--end", 150, "--episodes", 2)
    assert "approach s" in cli("evaluate", *short, "--controller", "greedy").out
    assert "approach time (s)" in cli("compare", *short, "--controllers", "program", "--out", "table").out
    mean = read_frame(Path("table/episodes.csv"), ["seed"])["approach_time"].mean()
    assert f"| {mean:.1f} ± " in Path("table/summary.md").read_text(encoding="utf-8")
