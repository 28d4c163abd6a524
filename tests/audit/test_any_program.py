"""Whatever the program and the controller, the audit finds nothing."""

import functools
import itertools
import random
from dataclasses import replace
from pathlib import Path
from xml.etree import ElementTree

import pytest
from audited import findings, program_of
from helpers import DATA, episodes, long, scenario, site_of
from lamp_check import recorded_states, spells
from random_programs import KINDS

from tsc.scenario.signals.plan import make_plan
from tsc.sim.signals.rules import Rules
from tsc.sim.signals.state_machine import Signal


def home_of(kind):
    return DATA / "lamps" / "short_walk" if "crossings" in kind else scenario("nema").parent


@functools.cache
def junction_of(home):
    site = site_of({"scenario": home})
    return site.signals[0], site.timing


def drawn(kind, seed):
    return KINDS[kind](random.Random(seed))


def in_sumo(kind, logic, controller, **options):
    logic.set("programID", "drawn")
    Path("drawn.add.xml").write_bytes(b"<additional>%b</additional>" % ElementTree.tostring(logic))
    network, routes = (next(home_of(kind).glob(pattern)) for pattern in ("*.net.xml", "*.rou.xml"))
    files = f'<net-file value="{network}"/><route-files value="{routes}"/><additional-files value="drawn.add.xml"/>'
    Path("drawn.sumocfg").write_text(f"<configuration>{files}</configuration>")
    return recorded_states("drawn.sumocfg", controller, end=400, **options)["C"]


@pytest.mark.parametrize("seeds", [range(12), long(range(12, 300))], ids=["few", "many"])
@pytest.mark.parametrize("kind", KINDS)
def test_random_requests_break_no_limit_and_leave_nobody_waiting(kind, seeds):
    junction, timing = junction_of(home_of(kind))
    for seed in seeds:
        logic, rng, cyclic = drawn(kind, seed), random.Random(seed), bool(seed % 2)
        plan = make_plan(program_of(logic), junction.plan.links)
        rules = Rules(replace(junction, plan=plan), replace(timing, cyclic=cyclic))
        limit = rules.shortest_round + 10
        rules = Rules(rules.signal, replace(rules.timing, max_wait=limit))
        lamps, shown, waiting = [plan.greens[0]], [], {}
        signal = Signal(rules, 0, lamps.append, lambda lanes, rng=rng: rng.random() < 0.3)
        for now in range(0, 900_000, 1000):
            if now >= signal.wake_at and signal.wake(now):
                allowed = signal.allowed(now, waiting)
                signal.request(now, rng.choice([phase for phase, free in enumerate(allowed) if free]))
            shown.append((now / 1000, lamps[-1]))
            for number, link in enumerate(junction.links):
                if lamps[-1][link.position] not in "ry":
                    waiting.pop(number, None)
                elif number not in rules.serves[signal.phase] and rng.random() < 0.03:
                    waiting.setdefault(number, now)
            assert now - min(waiting.values(), default=now) <= limit * 1000, seed
        assert len(spells(shown, str)) > 30, seed
        assert findings(logic, shown, plan.links, cyclic=cyclic) == [], seed


QUICK = [*((kind, 0, "random") for kind in KINDS), ("NEMA", 1, "actuated"), ("actuated crossings", 0, "delay-based")]
QUICK += [("actuated turns", 0, "actuated"), ("NEMA", 2, "delay-based")]
EVERY = itertools.product(KINDS, range(8), ("random", "actuated", "delay-based"))


@pytest.mark.parametrize(("kind", "seed", "controller"), [*QUICK, *(long(*c) for c in EVERY if c not in QUICK)])
def test_no_controller_has_a_fault_in_sumo(kind, seed, controller):
    shown = in_sumo(kind, drawn(kind, seed), controller, phase_order="cyclic" if seed % 2 else "free")
    if controller != "random":  # these serve every link, called or not
        limit = (
            site_of({"scenario": "drawn.sumocfg", "phase_order": "cyclic" if seed % 2 else "free"}).rules[0].max_wait
        )
        reds = (spells(shown, lambda state, link=link: state[link] in "ru") for link in range(len(shown[0][1])))
        assert max(length for runs in reds for red, _, length in runs if red) <= limit / 1000
    assert len(spells(shown, str)) > 10
    assert episodes("recorded")[["lamp_faults", "lamp_cuts"]].to_numpy().tolist() == [[0, 0]]


@pytest.mark.parametrize(
    ("kind", "seed"),
    [("NEMA", 0), ("actuated turns", 0), *itertools.starmap(long, itertools.product(KINDS, range(1, 9)))],
)
def test_the_monitor_accepts_what_sumo_shows_under_the_program_itself(kind, seed):
    logic = drawn(kind, seed)
    shown = in_sumo(kind, logic, "program")
    assert len(spells(shown, str)) > 10
    assert findings(logic, shown, junction_of(home_of(kind))[0].plan.links) == []
