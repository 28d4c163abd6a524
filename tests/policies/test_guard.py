"""The default learner's rules against gridlock."""

import shutil
from pathlib import Path

import numpy as np
import pytest
from helpers import (
    DATA,
    QUICK,
    checkpoint,
    episodes,
    long,
    policy_of,
    scenario,
    scene,
    site_of,
    sumo_tool,
    weights,
)
from hypothesis import given
from hypothesis import strategies as st

import tsc
from tsc.policies.guard import GridlockRules
from tsc.store.checkpoints import write_checkpoint


def close_crossroads(folder, *more):
    net = folder / "close.net.xml"
    shape = ("--grid.x-number", 2, "--grid.y-number", 1, "--grid.length", 40, "--grid.attach-length", 200)
    sumo_tool("netgenerate", "--grid", *shape, "--tls.set", "A0,B0", "--no-turnarounds", *more, "-o", net)
    return site_of({"scenario": net, "end": 60}).layout


@pytest.fixture(scope="module")
def layout(tmp_path_factory):
    """Two crossroads 40 m apart. Phase 0 serves the north and south, and phase 1 the road that joins them."""
    return close_crossroads(tmp_path_factory.mktemp("close"))


def link(layout, road, direction):
    return next(
        row * layout.links + number
        for row, signal in enumerate(layout.signals)
        for number, candidate in enumerate(signal.links)
        if candidate.roads[0] == road and candidate.direction == direction
    )


def turners(layout, west, east):
    """Both signals are free to change, and so many vehicles wait between them to turn left at each."""
    queues = {"B0A0": west, "A0B0": east}
    waiting = {(road, at): (link(layout, road, "l"), 1 + 6 * at, 0, 3) for road in queues for at in range(queues[road])}
    traffic = scene(layout, 0, waiting)
    traffic.ready = np.ones(2, bool)
    return traffic


def test_no_green_crosses_a_held_up_vehicle_for_half_a_minute(layout):
    def picks(direction):
        guard, inside = GridlockRules(layout), [link(layout, "top0A0", direction)]
        return [guard.choose(scene(layout, time, {}, inside=inside), np.eye(2)[[1, 1]])[0] for time in (0, 20, 30)]

    assert picks("s") == [0, 0, 1]
    assert picks("l") == [1, 1, 1]  # it only waits for a gap


@pytest.mark.parametrize(("wait", "phase"), [(170, 0), (180, 1), (400, 0)])
def test_a_long_wait_gets_a_green_while_that_may_still_help(layout, wait, phase):
    traffic = scene(layout, 0, {"a": (link(layout, "left0A0", "s"), 1, 0, wait)})
    assert GridlockRules(layout).choose(traffic, np.eye(2)[[0, 0]]).tolist() == [phase, 0]


def test_turns_never_yield_at_both_ends_of_a_short_road(layout):
    west = (link(layout, "B0A0", "l"), 5, 0, 3)

    def picks(metres, gains, ready=(True, True)):
        east = (link(layout, "left0A0", "s"), metres, 13, 0, link(layout, "A0B0", "l"), metres + 40)
        traffic = scene(layout, 0, {"west": west, "east": east})
        traffic.phase, traffic.ready = np.ones(2, int), np.array(ready)
        return GridlockRules(layout).choose(traffic, np.column_stack([(0, 0), gains])).tolist()

    assert picks(50, (1, 2)) == [0, 1] and picks(50, (2, 1)) == [1, 0]
    assert picks(50, (1, 2), ready=(False, True)) == [1, 0]
    assert picks(190, (1, 2)) == [1, 1]


def test_a_short_road_is_not_filled_with_more_turns_than_it_holds(tmp_path):
    """Each turning lane holds two. Phase 0 serves the north and south, 2 the road, and 3 the turns off it alone."""
    layout = close_crossroads(tmp_path, "--turn-lanes", 1, "--turn-lanes.length", 300)

    def picks(west, east, allowed=True):
        traffic = turners(layout, west, east)
        traffic.mask = traffic.mask & np.array(allowed)
        return GridlockRules(layout).choose(traffic, np.array([(5, 0, 0, 1), (0, 0, 5, 2)])).tolist()

    assert picks(3, 3) == [0, 3]
    assert picks(3, 3, allowed=[(True,) * 4, (True, True, True, False)]) == [3, 2]
    assert picks(2, 3) == picks(3, 2) == [0, 2]


def test_turns_without_a_green_of_their_own_still_never_both_yield_on_a_full_road(layout):
    assert GridlockRules(layout).choose(turners(layout, 4, 4), np.array([(0, 1), (0, 2)])).tolist() == [0, 1]


@given(
    st.lists(st.tuples(st.integers(0, 23), st.floats(0, 100), st.just(0), st.floats(0, 400)), max_size=8),
    st.lists(st.integers(0, 23), max_size=3),
    st.lists(st.sampled_from([(True, True), (True, False), (False, True)]), min_size=2, max_size=2),
    st.integers(0, 99),
)
def test_it_picks_only_what_the_signals_allow(layout, travellers, inside, mask, seed):
    traffic = scene(layout, 0, dict(enumerate(travellers)), inside=inside)
    traffic.mask = np.array(mask)
    assert traffic.mask[
        layout.rows, GridlockRules(layout).choose(traffic, np.random.default_rng(seed).random((2, 2)))
    ].all()


def train_never_to_change(cli, *flags):
    ground = ("--scenario", scenario("plain_cross"), "--timing", "resco", "--end", 500)
    cli("train", *ground, "--updates", 0, "--backend", "inline", "--out", "run", *flags)
    zeros = {key: np.zeros_like(value) for key, value in weights("run").items()}
    write_checkpoint(Path("run"), [("weights", zeros)], checkpoint("run").facts)


@pytest.mark.parametrize(
    ("trained", "other", "gridlocks"), [("--guard", "--no-guard", [0, 1]), long("--no-guard", "--guard", [1, 0])]
)
def test_it_keeps_a_policy_that_never_changes_out_of_gridlock(cli, trained, other, gridlocks):
    train_never_to_change(cli, trained)
    for out, flags, gridlock in zip(("as_trained", "changed"), ((), (other,)), gridlocks, strict=True):
        said = cli("evaluate", "--controller", "run", "--episodes", 1, "--out", out, *flags).out
        assert f"Guard: {'off' if gridlock else 'on'}." in said
    assert [episodes(out, "test")["gridlock"].sum() for out in ("as_trained", "changed")] == gridlocks


@pytest.mark.usefixtures("no_workers", "no_pictures")
def test_a_comparison_can_test_one_run_with_and_without_it(cli):
    train_never_to_change(cli)
    Path("off.toml").write_text("guard = false\ngamma = 0.5")
    said = cli("compare", "--controllers", "run,run@off.toml", "--episodes", 1, "--workers", 1, "--out", "a").out
    assert episodes("a", "test")["gridlock"].tolist() == [0, 1] and "run@off.toml sets --gamma. That is ignored" in said


@pytest.mark.usefixtures("no_workers", "no_pictures")
def test_the_flag_of_a_comparison_reaches_every_run_whose_file_does_not_say(cli):
    train_never_to_change(cli)
    Path("on.toml").write_text("guard = true")
    cli("compare", "--controllers", "run,run@on.toml", "--no-guard", "--episodes", 1, "--workers", 1, "--out", "a")
    assert episodes("a", "test")["gridlock"].tolist() == [1, 0]


STUBBORN = """import tsc
class Scores(tsc.Controller):
    def decide(self, traffic):
        return traffic.best(traffic.mask * 0.0)
class Stays(tsc.Controller):
    def decide(self, traffic):
        return traffic.phase
"""


@pytest.mark.usefixtures("no_hosts")
def test_it_serves_any_rule_that_scores_phases_and_says_so_of_one_that_does_not(cli):
    Path("own.py").write_text(STUBBORN)
    words = ("evaluate", "--scenario", scenario("plain_cross"), "--timing", "resco", "--end", 500, "--episodes", 1)
    cli(*words, "--controller", "own.py:Scores", "--out", "off")
    assert "no effect" not in cli(*words, "--controller", "own.py:Scores", "--guard", "--out", "on").out
    assert "Stays gave no scores" in cli(*words, "--controller", "own.py:Stays", "--guard", "--out", "none").out
    assert [episodes(out)["gridlock"][0] for out in ("off", "on", "none")] == [1, 0, 1]


@pytest.mark.parametrize("name", ["dqn", "ppo"])
def test_it_serves_a_plain_algorithm(cli, name):
    train_never_to_change(cli, "--controller", name)
    runs = [tsc.evaluate(controller="run", guard=guard, episodes=1, quiet=True) for guard in (None, True)]
    assert [run.episodes["gridlock"][0] for run in runs] == [1, 0]


def test_it_keeps_a_rules_choice_among_equal_scores(layout):
    assert GridlockRules(layout).choose(scene(layout, 0, {}), np.zeros((2, 2)), np.array([1, 0])).tolist() == [1, 0]


def test_a_controller_that_picks_no_phases_cannot_have_it(refused):
    assert "does not score phases" in refused("tune", "--scenario", "single", "--controller", "actuated", "--guard")
    for words in ("evaluate --controller actuated", "train --controller ddpg", "compare --controllers program"):
        assert "phases" in refused(*words.split(), "--scenario", "single", "--guard")


def test_it_has_no_part_in_training():
    options = {"timing": "resco", "end": 900, "episodes": 2, "warmup_rule": "none", "batch_size": 8, **QUICK}
    stubborn = {"boltzmann": 1000, "decision_interval": 100}  # so that many wait long
    on, off = (tsc.train(scenario("plain_cross"), guard=guard, **options, **stubborn) for guard in (True, False))
    assert on.episodes["wait_max"].max() > 280 and on.episodes["delay"].equals(off.episodes["delay"])


def test_a_run_stored_without_the_option_acts_unguarded(cli):
    shutil.copytree(DATA / "formats" / "1" / "phase-dqn", "run")
    for _ in range(2):
        assert "Guard: on" not in cli("evaluate", "--controller", "run", "--episodes", 1).out
        tsc.train(resume="run", episodes=3, guard=False, quiet=True)


def test_a_rewards_option_of_that_name_leaves_the_default_learner_its_guard():
    Path("mine.py").write_text(
        "from dataclasses import dataclass\n"
        "class Pay:\n"
        "    @dataclass(frozen=True)\n"
        "    class Options:\n"
        "        guard: float = 7.0\n"
        "    def __init__(self, options): pass\n"
        "    def __call__(self, traffic): return -traffic.per_signal()\n"
    )
    policy = policy_of({"controller": "phase-dqn", "reward": "mine.py:Pay"})
    assert policy.task.parts[-1].options.guard == 7
    assert policy.guard is True


def test_scores_must_be_numbers_and_phases_may_be_a_column(layout):
    traffic = scene(layout, 0, {})
    with pytest.raises(TypeError):
        traffic.best(None)
    assert GridlockRules(layout).choose(traffic, np.zeros((2, 2)), np.array([[1], [0]])).tolist() == [1, 0]
