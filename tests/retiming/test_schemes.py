"""Whatever the program and the wish, a scheme gives a timing that adds up and whose lamps are safe."""

import random
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import numpy as np
import pytest
from audited import findings
from helpers import DATA, logic_of, long, scenario, with_program
from random_programs import KINDS
from retimed import TURN_STAGES, schemes_of

from tsc.retiming.scheme import DROPPED, FREE, MAX_RECALL, SignalTiming
from tsc.retiming.signals import plan_text
from tsc.scenario.signals.programs import ranks
from tsc.sim.measures.audit import audit
from tsc.sim.sumo.launch import Launch


def drawn_config(kind, seed):
    home = DATA / "lamps" / "short_walk" if "crossings" in kind else scenario("nema").parent
    logic = KINDS[kind](random.Random(seed))
    logic.set("programID", "drawn")
    if kind == "NEMA":
        ElementTree.SubElement(logic, "param", key="fixForceOff", value="true")
    Path("drawn.add.xml").write_bytes(b"<additional>%b</additional>" % ElementTree.tostring(logic))
    network, routes = (next(home.glob(pattern)) for pattern in ("*.net.xml", "*.rou.xml"))
    files = f'<net-file value="{network}"/><route-files value="{routes}"/><additional-files value="drawn.add.xml"/>'
    Path("drawn.sumocfg").write_text(f"<configuration>{files}</configuration>")
    return "drawn.sumocfg"


def random_timing(scheme, rng):
    choices = frozenset(choice for choice in scheme.open_choices if rng.random() < 0.5)
    choices = choices if scheme.blocks(choices) else frozenset()
    splits = {split.name: rng.uniform(0, 50) for split in scheme.splits(choices)}
    return scheme.fit(SignalTiming(rng.uniform(10, 120), rng.uniform(-200, 200), splits, choices))


def shown_by(site, schemes, plan):
    with closing(Launch(site.scenario, extra=plan_text(schemes, plan), lamps=True)) as launch:
        launch.run(seed=1)
        return launch.lamps_shown()


@pytest.mark.parametrize("seeds", [range(1), long(range(1, 25))], ids=["one", "many"])
@pytest.mark.parametrize("kind", KINDS)
def test_any_timing_of_any_program_adds_up_and_passes_the_audit_in_sumo(kind, seeds):
    retimed = 0
    for seed in seeds:
        site, schemes, _ = schemes_of(drawn_config(kind, seed), end="700")
        for scheme in schemes.values():
            timing = random_timing(scheme, random.Random(seed))
            blocks = scheme.blocks(timing.choices)
            for ring in range(len(blocks[0])):
                assert sum(timing.splits[split.name] for block in blocks for split in block[ring]) == timing.cycle
            assert all(
                timing.splits[split.name] >= split.min_green + split.change for split in scheme.splits(timing.choices)
            )
            shown = shown_by(site, schemes, {"C": timing})
            settled = [change for change in shown if float(change[0]) > 250] if kind == "NEMA" else shown
            assert audit(site, settled, online=False) == [], (seed, timing)
            retimed += 1
    assert retimed > len(seeds) / 2


@pytest.mark.parametrize("kind", ["turns", "NEMA"])
def test_the_greens_that_the_drafts_count_on_are_those_that_sumo_shows(kind):
    site, schemes, _ = schemes_of(drawn_config(kind, 3), end="900", sumo_args="--begin 130")
    scheme = schemes["C"]
    held = frozenset(choice for choice in scheme.open_choices if choice[1] == MAX_RECALL)
    timing = scheme.fit(SignalTiming(97, 41, {}, held))
    changes = [(float(time), state) for time, _, _, state in shown_by(site, schemes, {"C": timing})]
    start = 41 + 6 * timing.cycle
    shown = np.array([ranks([state for time, state in changes if time <= start + at][-1]) for at in range(97)])
    differing_seconds = ((shown == 3) != (scheme.rights(timing) == 3)).sum(0)
    assert differing_seconds.max() <= 3  # SUMO rounds, and its rings end together at a barrier


def test_a_protected_turn_that_also_yields_may_go_and_the_turn_then_gets_its_yellow():
    _, schemes, _ = schemes_of(with_program(logic_of(*TURN_STAGES)))
    scheme = schemes["C"]
    assert scheme.open_choices == [("2", DROPPED)]
    logic = scheme.logic(scheme.fit(SignalTiming(50, 0, {"1": 25, "3": 25}, frozenset(scheme.open_choices))))
    phases = [(phase.get("state"), float(phase.get("duration"))) for phase in logic.iter("phase")]
    assert phases == [
        *(("GGgrrrGGgrrr", 20), ("yyyrrryyyrrr", 3), ("r" * 12, 2)),
        *(("rrrGGgrrrGGg", 20), ("rrryyyrrryyy", 4), ("r" * 12, 1)),
    ]
    assert (
        findings(
            logic_of(*TURN_STAGES),
            list(zip(np.cumsum([0, *(t for _, t in phases * 2)]), [s for s, _ in phases * 2], strict=False)),
        )
        == []
    )


def test_a_turn_that_has_no_other_green_stays():
    stages = [(state.replace("g", "r", 2) if at < 2 else state, time) for at, (state, time) in enumerate(TURN_STAGES)]
    assert schemes_of(with_program(logic_of(*stages)))[1]["C"].open_choices == []


def test_the_shortest_walk_leaves_time_to_cross():
    site, schemes, _ = schemes_of(DATA / "lamps" / "short_walk", end="300")
    scheme = schemes["C"]
    tightest = scheme.fit(SignalTiming(1, 0, {}))
    assert audit(site, shown_by(site, schemes, {"C": tightest}), online=False) == []
    walk = max(scheme.splits(frozenset()), key=lambda split: split.min_green)
    hurried = replace(tightest, splits={**tightest.splits, walk.name: tightest.splits[walk.name] - 1})
    assert [finding.kind for finding in audit(site, shown_by(site, schemes, {"C": hurried}), online=False)] == [
        "too little time to cross"
    ]


@pytest.mark.parametrize("name", ["plain_cross", "nema", "actuated"])
def test_the_users_minimum_green_holds(name):
    scheme = schemes_of(scenario(name), min_green=21)[1]["C"]
    assert {split.min_green for split in scheme.splits(frozenset())} == {21}


def test_a_scenario_that_has_adopted_a_plan_can_be_retimed_again():
    logic = logic_of(*TURN_STAGES)
    logic.set("programID", "retimed")
    site, schemes, _ = schemes_of(with_program(logic), end="10")
    plan = {"C": schemes["C"].fit(schemes["C"].current)}
    assert {program for _, _, program, _ in shown_by(site, schemes, plan)} == {"retimed-2"}


def test_nema_stays_nema_with_its_main_street_coordinated_and_on_recall():
    scheme = schemes_of(scenario("nema"))[1]["C"]
    logic = scheme.logic(scheme.fit(SignalTiming(80, 5, {})))
    parameters = {parameter.get("key"): parameter.get("value") for parameter in logic.iter("param")}
    assert (logic.get("type"), parameters["coordinate-mode"], parameters["total-cycle-length"]) == (
        "NEMA",
        "true",
        "80",
    )
    assert FREE in scheme.current.choices
    assert scheme.logic(scheme.fit(scheme.current)).find("param[@key='coordinate-mode']").get("value") == "false"
    assert {"2", "6"} <= set(parameters["minRecall"].split(","))


def actuated_with(**limits):
    stages = [(state, time, limits if time > 5 else {}) for state, time in TURN_STAGES]
    logic = logic_of(*stages, kind="actuated")
    logic.set("offset", "17")
    return schemes_of(with_program(logic))


def test_an_actuated_program_changes_only_its_maximum_greens():
    scheme = actuated_with(minDur="6", maxDur="50")[1]["C"]
    logic = scheme.logic(scheme.fit(SignalTiming(120, 3, {})))
    assert (logic.get("type"), logic.get("offset")) == ("actuated", "17")
    assert [phase.get("state") for phase in logic] == [state for state, _ in TURN_STAGES]
    assert {phase.get("minDur") for phase in logic} == {"6", None}
    assert sum(float(phase.get("maxDur", phase.get("duration"))) for phase in logic) == 120


def test_a_green_without_a_maximum_is_left_alone():
    assert "no maximum green" in actuated_with(minDur="6")[2]["C"]
