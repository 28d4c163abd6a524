"""Every kind of scenario runs, scores as plain SUMO does, and keeps its signals safe."""

import itertools
import re
import subprocess
import sys
from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import (
    QUICK,
    ROOT,
    copy_of,
    edit,
    episodes,
    log,
    long,
    mean_delay,
    plain_sumo,
    progress,
    record,
    scenario,
    site_of,
    sumo_tool,
)
from lamp_check import recorded_states, spells, violations

import tsc
from tsc.scenario import catalog
from tsc.scenario.xmlfiles import open_xml

# Vehicles, those never inserted, arrivals and delay from `sumo --seed 1`; then the number of greens.
FIGURES = {
    "plain_cross": (218, 0, 218, 40.57, 2),
    "signal_id_differs": (213, 0, 213, 20.33, 2),
    "joined_signal": (213, 0, 213, 28.22, 3),
    "pedestrian_crossings": (218, 0, 218, 43.17, 2),
    "single_green": (175, 0, 175, 19.13, 2),
    "rail_crossing": (163, 0, 163, 19.82, 2),
    "several_programs": (218, 0, 218, 17.44, 3),
    "actuated": (218, 0, 218, 20.32, 4),
    "nema": (218, 0, 218, 17.18, 8),
    "grouped_indices": (218, 0, 218, 18.38, 2),
    "right_on_red": (218, 0, 218, 16.15, 2),
    "green_only_in_yellow": (218, 0, 218, 16.92, 3),
    "short_approach": (218, 0, 218, 32.64, 2),
    "bus_and_bike_lanes": (278, 0, 278, 32.18, 2),
    "half_second_step": (218, 0, 218, 15.40, 2),
    "clock_begin": (218, 0, 218, 40.57, 2),
    "gzipped": (218, 0, 218, 40.57, 2),
    "odd_ids": (163, 0, 163, 66.88, 2),
    "carrefour à côté": (218, 0, 218, 40.57, 2),
    "own_outputs": (218, 0, 218, 40.57, 2),
    "oversaturated": (1086, 754, 260, 226.15, 2),
}
EXEMPT = {"single_green": {"M", "K"}, "rail_crossing": {"X", "RS"}}
CLEARANCES = {
    "several_programs": {"yellow": 4},
    "half_second_step": {"yellow": 3.5},
    "nema": {"all_red": 2},
    "right_on_red": {"all_red": 2},
    "pedestrian_crossings": {"crossings": range(12, 16), "walk_clearance": 8},
}


def shown_together(folder, signal):
    files = [*folder.glob("*.net.xml*"), *folder.glob("*.add.xml")]
    logics = [
        logic
        for file in files
        for logic in ElementTree.parse(open_xml(file)).iter("tlLogic")
        if logic.get("id") == signal
    ]
    states = [phase.get("state") for phase in logics[-1].iter("phase")]
    if logics[-1].get("type") != "NEMA":
        return states
    pairs = [*itertools.product((0, 1), (4, 5)), *itertools.product((2, 3), (6, 7))]
    return ["".join(map(min, states[one], states[other])) for one, other in pairs]


@pytest.mark.parametrize("name", FIGURES)
def test_program_gives_the_figures_of_plain_sumo(name):
    row = tsc.evaluate(scenario(name), "program", episodes=1, seed=1, quiet=True).episodes.iloc[0]
    assert (row.vehicles, row.undeparted, row.arrived, round(row.delay, 2)) == FIGURES[name][:4]
    assert {len(signal.plan.greens) for signal in site_of({"scenario": scenario(name)}).signals} == {FIGURES[name][4]}


@pytest.mark.parametrize("name", FIGURES)
def test_random_control_is_safe(name):
    recorded = recorded_states(scenario(name), "random")
    controlled = {signal for signal, states in recorded.items() if states[-1][2] == "online"}
    assert recorded.keys() - controlled <= EXEMPT.get(name, set()) == record("recorded")["uncontrolled"].keys()
    assert all(f"'{signal}'" in log("recorded") for signal in EXEMPT.get(name, ()))
    assert controlled
    for signal in controlled:
        assert len(spells(recorded[signal], str)) > 40
        together = shown_together(scenario(name).parent, signal)
        assert violations(recorded[signal], together, **{"yellow": 3, **CLEARANCES.get(name, {})}) == []


def test_the_safety_check_can_fail():
    recorded = recorded_states(scenario("right_on_red"), "random", yellow=2, all_red=1, min_green=3)["C"]
    found = " ".join(violations(recorded, ["GGgrrrGGgrrr"], yellow=3, all_red=2))
    assert all(text in found for text in ("2.0 s of y", "green for 3.0 s", "srrGGgsrrGGg at"))
    assert "before the clearance" in " ".join(violations(recorded, ["G" * 12], yellow=2, all_red=2))


@pytest.mark.parametrize("name", [name if name in (*EXEMPT, "nema", "odd_ids") else long(name) for name in FIGURES])
def test_dqn_trains(name):
    end = "07:35:00" if name == "clock_begin" else 300
    run = tsc.train(scenario(name), "dqn", episodes=2, end=end, update_ratio=0.1, **QUICK)
    last = run.progress.groupby("signal").last()
    assert set(last.index) == set(record(run)["signature"]["signals"])
    assert (last["updates"] > 0).all() and (last["transitions"] > 20).all() and len(run.episodes) == 2


@pytest.mark.parametrize("sumo", ["libsumo", "traci"])
@pytest.mark.parametrize("name", ["double", long("cologne1")])
def test_program_repeats_plain_sumo(name, sumo):
    trips = plain_sumo(catalog.locate(name), 1)
    row = tsc.evaluate(name, "program", episodes=1, sumo=sumo, quiet=True).episodes.iloc[0]
    assert (row.vehicles, row.delay) == (len(trips), pytest.approx(mean_delay(trips), abs=1e-4))
    waits = sorted(float(trip["waitingTime"]) for trip in trips)
    assert row.wait_max == waits[-1] and waits[int(0.94 * len(waits))] <= row.wait_p95 <= waits[int(0.96 * len(waits))]
    assert row.stops == pytest.approx(sum(int(trip["waitingCount"]) for trip in trips) / len(trips), abs=1e-4)


@pytest.mark.parametrize("name", ["pedestrian_crossings", "bus_and_bike_lanes"])
def test_traci_senses_what_libsumo_does(name):
    one, other = (
        tsc.evaluate(scenario(name), "greedy", episodes=1, end=300, sumo=how, quiet=True)
        for how in ("libsumo", "traci")
    )
    assert one.episodes.equals(other.episodes)


NETGENERATE = {
    "grid with all-red": ("--grid --grid.number 2 --grid.attach-length 150 -L 2 --tls.allred.time 2", 2),
    "spider": ("--spider --spider.arm-number 5 --spider.circle-number 1 --spider.attach-length 100", 0),
    "random with turn lanes": ("--rand --rand.iterations 25 --seed 4 --turn-lanes 1 --tls.layout incoming", 0),
    "no internal lanes": ("--grid --grid.number 3 --no-internal-links --lefthand", 0),
    "with crossings": ("--grid --grid.number 2 --grid.attach-length 100 --sidewalks.guess --crossings.guess", 0),
}


@pytest.mark.parametrize("kind", NETGENERATE)
def test_generated_networks_run_safely_on_generated_demand(kind):
    arguments, all_red = NETGENERATE[kind]
    sumo_tool("netgenerate", *arguments.split(), "--tls.guess", "--tls.guess.threshold", 0, "-o", "map.net.xml")
    recorded = recorded_states("map.net.xml", "random", end=400, demand_rate=900)
    assert 70 < episodes("recorded")["vehicles"][0] < 130 and "900 vehicles per hour" in log("recorded")
    connections = list(ElementTree.parse("map.net.xml").iter("connection"))
    controlled = [signal for signal, states in recorded.items() if states[-1][2] == "online"]
    assert controlled
    for signal in controlled:
        crossings = [int(c.get("linkIndex")) for c in connections if c.get("tl") == signal and c.get("from")[0] == ":"]
        assert violations(recorded[signal], shown_together(Path(), signal), 3, all_red, crossings, 5) == []


def test_a_bare_network_takes_routes_or_seeded_demand():
    folder = scenario("plain_cross").parent
    given = tsc.evaluate(
        folder / "scenario.net.xml", "program", routes=folder / "scenario.rou.xml", episodes=1, quiet=True
    )
    assert round(given.episodes["delay"][0], 2) == FIGURES["plain_cross"][3]
    one, other = (
        tsc.evaluate(folder / "scenario.net.xml", name, episodes=2, end=600, workers=1, quiet=True)
        for name in ("program", "random")
    )
    assert (
        list(one.episodes["vehicles"]) == list(other.episodes["vehicles"]) and one.episodes["vehicles"].nunique() == 2
    )


def test_own_outputs_go_to_a_folder_per_episode_and_nothing_to_the_scenario():
    config = copy_of("own_outputs", "with, a comma")
    before = sorted(config.parent.iterdir())
    tsc.evaluate(config, "greedy", episodes=2, workers=2, out="run", quiet=True)
    assert sorted(config.parent.iterdir()) == before
    for seed in (1, 2):
        folder = Path(f"run/sumo/test-{seed}")
        assert sorted(path.name for path in folder.iterdir()) == ["run1_loop.xml", "run1_summary.xml", "run1_trips.xml"]
        trips = [trip.attrib for trip in ElementTree.parse(folder / "run1_trips.xml").iter("tripinfo")]
        assert mean_delay(trips) == pytest.approx(episodes("run")["delay"][seed - 1], abs=1e-4)


def test_an_included_file_keeps_its_outputs_out_of_the_scenario_too():
    config = copy_of("own_outputs")
    (config.parent / "outer.add.xml").write_text('<additional><include href="detectors.add.xml"/></additional>')
    edit(config, "detectors.add.xml", "outer.add.xml")
    tsc.train(config, "dqn", episodes=1, end=100, out="run", **QUICK)
    assert not list(config.parent.glob("*loop.xml")) and len(list(Path("run/sumo").glob("train-*/run1_loop.xml"))) == 1


def test_options_that_would_flatter_the_score_are_overridden():
    config = copy_of("oversaturated")
    edit(config, "</configuration>", '<max-depart-delay value="30"/><time-to-teleport value="30"/></configuration>')
    run = tsc.evaluate(config, "program", episodes=1, quiet=True)
    assert round(run.episodes["delay"][0], 2) == FIGURES["oversaturated"][
        3
    ] and "max-depart-delay=30 is replaced" in log(run)


@pytest.mark.parametrize("controller", ["random", "actuated"])
def test_a_timetable_picks_the_program_and_then_leaves_the_signal_to_us(controller):
    config = copy_of("several_programs")
    timetable = (
        '<WAUT id="w" refTime="0" startProg="weekend"><wautSwitch time="100" to="peak"/></WAUT><wautJunction '
        'wautID="w" junctionID="C"/>'
    )
    edit(config.parent / "programs.add.xml", "</additional>", timetable + "</additional>")
    assert site_of({"scenario": config}).signals[0].plan.durations == (10, 10)
    assert {entry[2] for entry in recorded_states(config, controller)["C"]}.isdisjoint({"weekend", "peak"})
    assert {entry[2] for entry in recorded_states(config, "program", out="own")["C"]} == {"weekend", "peak"}


def test_red_yellow_follows_the_program():
    config = copy_of("plain_cross")
    for green, before in (("GGgrrrGGgrrr", "uuurrruuurrr"), ("rrrGGgrrrGGg", "rrruuurrruuu")):
        phase = f'<phase duration="42" state="{green}"/>'
        edit(config.parent / "scenario.net.xml", phase, f'<phase duration="2" state="{before}"/>{phase}')
    runs = spells(recorded_states(config, "random")["C"], lambda state: state[3])
    assert {(one[0], one[2]) for one, other in itertools.pairwise(runs) if other[0] == "G"} == {("u", 2)}


def test_signals_controls_only_those_named():
    recorded = recorded_states(scenario("odd_ids"), "greedy", signals="main,a/b")
    assert {signal for signal, states in recorded.items() if states[-1][2] == "online"} == {"main", "a/b"}


def test_pedestrians_are_served_when_no_vehicle_asks_for_their_green():
    config = copy_of("pedestrian_crossings")
    routes = config.parent / "scenario.rou.xml"
    kept = [line for line in routes.read_text().splitlines() if "<flow" not in line or 'id="NS"' in line]
    routes.write_text("\n".join(kept))
    row = tsc.evaluate(config, "greedy", episodes=1, max_green=800, max_wait=900, quiet=True).episodes.iloc[0]
    assert row.persons == 80 and 0 < row.person_wait < 15 and row.person_wait_max < 60


def test_topology_comes_from_connections():
    def signals(name):
        return {signal.id: signal for signal in site_of({"scenario": scenario(name)}).signals}

    assert signals("joined_signal")["joinedS_A_B"].neighbours == ()
    named = signals("signal_id_differs")
    assert named["A"].neighbours == ("GS_A",) and all(a.lane.endswith("_B_0") for a in named["A"].approaches)
    assert len(signals("grouped_indices")["C"].links) == 16
    assert max(approach.reach for approach in signals("short_approach")["C"].approaches) > 100
    grid = {signal.id: signal for signal in site_of({"scenario": "grid"}).signals}
    assert set(grid["B2"].neighbours) == {"A2", "C2", "B1", "B3"} and len(grid["A1"].neighbours) == 2


def test_queues_are_sensed_upstream_and_a_bus_at_its_stop_is_none():
    run = tsc.evaluate(scenario("short_approach"), "program", episodes=1, time_series=True, quiet=True)
    assert max(int(line.split(",")[-2]) for line in (run.path / "series.csv").read_text().splitlines()[1:]) >= 5
    config = copy_of("bus_and_bike_lanes")
    (config.parent / "scenario.rou.xml").write_text(
        '<routes><vType id="bus" vClass="bus"/><trip id="b" type="bus" depart="0" from="W_C" to="C_E">'
        '<stop busStop="stop" duration="400"/></trip></routes>'
    )
    run = tsc.evaluate(config, "greedy", episodes=1, end=400, time_series=True, quiet=True)
    assert {line.split(",")[-2] for line in (run.path / "series.csv").read_text().splitlines()[1:]} == {"0"}
    assert run.episodes["gridlock"][0] == 0


def test_gridlock_is_300_seconds_of_standing():
    config = copy_of("plain_cross")
    edit(config.parent / "scenario.net.xml", 'duration="42" state="GGg', 'duration="900" state="GGg')
    stood = max(float(trip["waitingTime"]) for trip in plain_sumo(config, 1, "--end", 400))
    for seconds, gridlock in ((299, 0), (300, 1)):
        row = tsc.evaluate(config, "program", episodes=1, end=400 - stood + seconds, quiet=True).episodes.iloc[0]
        assert (row.wait_max, row.gridlock) == (seconds, gridlock)


def test_scale_end_sumo_args_and_co2_take_effect():
    def row(**options):
        return tsc.evaluate(scenario("plain_cross"), "program", episodes=1, quiet=True, **options).episodes.iloc[0]

    assert row(scale=2).vehicles == pytest.approx(2 * 218, rel=0.03) and row(end=300).vehicles == pytest.approx(
        109, abs=6
    )
    slow = plain_sumo(scenario("plain_cross"), 1, "--step-length", 0.5, "--device.emissions.probability", 1)
    grams = sum(float(entry.get("CO2_abs")) for entry in ElementTree.parse("plain.xml").iter("emissions")) / 1000
    ours = row(sumo_args="--step-length 0.5", co2=True)
    assert (ours.delay, ours.co2_kg) == pytest.approx((mean_delay(slow), grams / 1000), abs=1e-3)


@pytest.mark.parametrize(("name", "signals"), list(zip(catalog.RESCO, (1, 3, 8, 1, 7, 21, 16, 16), strict=True)))
def test_resco_scenarios_load_by_name(name, signals):
    site = site_of({"scenario": name, "timing": "resco"})
    assert len(site.signals) == signals
    assert (site.timing.interval, site.timing.yellow) == ((5, 2) if name == "arterial4x4" else (10, 3))


def test_the_script_builds_the_bundled_networks(tmp_path):
    subprocess.run([sys.executable, ROOT / "networks" / "build.py", tmp_path], check=True, timeout=120)
    built = sorted(tmp_path.iterdir())
    assert len(built) == 12 and all(path.read_text() == (ROOT / "networks" / path.name).read_text() for path in built)
    assert [len(site_of({"scenario": name}).signals) for name in ("single", "double", "corridor", "grid")] == [
        1,
        2,
        5,
        16,
    ]


def test_inspect_prints_and_draws(cli):
    text = cli("inspect", "--scenario", scenario("single_green"), "--out", "seen").out
    assert all(
        part in text
        for part in ("Signal 'C'", "GGgrrrGGgrrr", "yellow 3 s", "approach", "neighbours", "only one green")
    )
    assert re.search(r"about 17\d vehicles", text) and Path("seen/network.png").read_bytes().startswith(b"\x89PNG")
    assert "cross or merge" in cli("inspect", "--scenario", "ingolstadt7").out


def test_ids_stay_text_in_a_run(cli):
    cli(
        "train",
        "--scenario",
        scenario("odd_ids"),
        "--controller",
        "dqn",
        "--episodes",
        1,
        "--end",
        100,
        "--backend",
        "inline",
        "--out",
        "run",
    )
    cli("plot", "run")
    assert set(progress("run")["signal"]) == {"a/b", "../up", "n#1", "x:y", "Straße_é", "Main", "main"}
    assert [path.name for path in Path().iterdir()] == ["run"]


def test_a_run_warns_when_sumo_drops_unsorted_vehicles():
    config = copy_of("plain_cross")
    trips = "".join(f'<trip id="{time}" depart="{time}" from="N_C" to="C_S"/>\n' for time in (50, 10, 60))
    (config.parent / "scenario.rou.xml").write_text(f"<routes>\n{trips}</routes>")
    for arguments, vehicles in (("", 2), ("--route-steps 0", 3)):
        run = tsc.evaluate(config, "program", episodes=1, end=100, sumo_args=arguments, quiet=True)
        assert run.episodes["vehicles"][0] == vehicles and ("not sorted by departure (line 3)" in log(run)) == (
            vehicles == 2
        )
