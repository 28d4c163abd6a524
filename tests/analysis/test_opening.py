"""The sentence that opens a report."""

import html
import shlex
from pathlib import Path

import pandas as pd
import pytest
from scipy import stats

from tsc.analysis.opening import Terms, opening
from tsc.sim.conditions.options import ConditionOptions
from tsc.sim.metrics import DELAY, Metric

PLAN, MINE = [40, 42, 38, 40], [36, 39, 33, 36]


def sentence(scores, metric=DELAY, changes=(), **conditions):
    rows = [
        {"controller": label, "train_seed": None, "seed": seed, metric.name: value, "lamp_faults": 0, "lamp_cuts": 0}
        | dict(changes).get(label, {})
        for label, values in scores.items()
        for seed, value in enumerate(values)
    ]
    terms = Terms({"program", "plan", "actuated"}, {"program", "plan"}, ConditionOptions(**conditions), 100)
    return opening(pd.DataFrame(rows), metric, terms)


def test_the_gain_is_over_the_best_conventional_entry_with_an_interval_for_all_pairs():
    low, high = stats.ttest_rel(PLAN, MINE).confidence_interval(1 - 0.05 / 2)
    assert sentence({"program": [80, 81, 82, 83], "plan": PLAN, "mine": MINE}) == (
        f"mine is 10.0% better (95% interval {low / 40:.1%} to {high / 40:.1%}) than plan, the best conventional "
        "entry, with a mean delay of 36.0 s against 40.0 s; it ran with a free phase order and ideal sensors, which "
        "see every vehicle, and the audit of the lamps found no fault."
    )


@pytest.mark.parametrize(
    ("scores", "words"),
    [
        (
            {"program": [80] * 4, "plan": MINE, "mine": PLAN},
            "mine is 11.1% worse (95% interval 6.4% to 15.8%) than plan",
        ),
        ({"plan": PLAN, "mine": [30, 50, 30, 46]}, ", so within noise) than plan"),
        ({"plan": PLAN, "mine": PLAN}, "mine is no different from plan"),
        ({"plan": [40], "mine": [30]}, "25.0% better (too few runs for an interval) than plan"),
        ({"mine": MINE, "other": PLAN}, "mine has a mean delay of 36.0 s, the best here, but no conventional entry"),
        ({"program": PLAN, "plan": MINE}, "than program, the next best of these conventional entries"),
        ({"program": PLAN, "plan": MINE}, "it ran with its programs' phase order"),
        ({"plan": [40, 40], "mine": [20, 40]}, "mine is 10.0 s better (95% interval -117.1 s to 137.1 s"),
        ({"program": PLAN}, "program has a mean delay of 40.0 s; it ran"),
    ],
)
def test_it_is_as_plain_about_a_loss_a_tie_and_a_missing_opponent(scores, words):
    assert words in sentence(scores)


def test_more_is_better_for_throughput():
    assert "mine is 11.1% better" in sentence(
        {"program": [9] * 4, "plan": MINE, "mine": PLAN}, Metric.named("throughput")
    )


def test_it_names_real_sensors_and_a_kept_order():
    text = sentence({"plan": PLAN, "mine": MINE}, sensors="loops", phase_order="cyclic")
    assert "with the phase order kept and real sensors (loops at the stop lines and up to 100 m before them)" in text


def test_it_gives_the_audits_verdict_on_both():
    text = sentence({"plan": PLAN, "mine": MINE}, changes={"plan": {"lamp_faults": 2}, "mine": {"lamp_cuts": 1}})
    assert text.endswith("found faults: 8 under plan, though the chosen timing let mine cut the programs' own limits.")


def test_a_plan_with_lamp_faults_is_no_opponent_while_there_is_a_safe_one():
    text = sentence({"program": [80, 81, 82, 83], "plan": PLAN, "mine": MINE}, changes={"plan": {"lamp_faults": 2}})
    assert "than program, the best conventional entry without lamp faults" in text


def test_an_entry_that_looked_ahead_is_left_out():
    text = sentence({"plan": PLAN, "mine": MINE, "seer": [1] * 4}, changes={"seer": {"look_aheads": 5}})
    assert text.startswith("mine is 10.0% better")


def test_a_report_without_a_retimed_plan_says_so_with_a_command_that_works(cli, no_workers, no_figures):
    words = ("compare", "--scenario", "single", "--end", 100, "--scale", 0.5, "--episodes", 2, "--controllers")
    cli(*words, "program,greedy", "--out", "study")
    first, second = (part.partition("</p>")[0] for part in Path("study/report.html").read_text().split("<p ")[1:3])
    assert "than program, the best conventional entry" in first
    assert "No retimed plan was tested" in second
    command = shlex.split(html.unescape(second).partition("after running: ")[2])
    assert command == ["tsc-run", "retime", "--scenario", "single", "--end", "100", "--scale", "0.5", "--out", "plan"]
    cli(*command[1:], "--episodes", 20)
    assert "No retimed plan" not in cli(*words, "program,greedy,plan/plan.add.xml", "--out", "study").out
