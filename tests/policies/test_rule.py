"""A rule as a policy, alone and inside the guard."""

import numpy as np
import pytest
from helpers import scene, site_of

import tsc
from tsc.policies.guard import Guard
from tsc.policies.rule import Rule


@pytest.fixture(scope="module")
def layout():
    return site_of({"scenario": "single"}).layout


def rule_of(layout, decide):
    kind = type("Sample", (tsc.Controller,), {"decide": lambda self, traffic: decide(traffic)})
    return Rule(kind(layout, None, None))


def prefer_first(traffic):
    return traffic.best(-np.arange(traffic.layout.phases))


def overdue_at_red(layout):
    """A scene in which only a later phase than the first serves a vehicle that has stood for 200 s."""
    link = int(np.flatnonzero((layout.service[0, 0] == 0) & (layout.service[0].max(0) == 1))[0])
    return scene(layout, 0, {"late": (link, 1, 0, 200)}), link


@pytest.mark.parametrize(
    "decide",
    [
        prefer_first,
        lambda traffic: np.where(traffic.elapsed > 1, prefer_first(traffic), traffic.phase),
        lambda traffic: [int(phase) for phase in prefer_first(traffic)],
        lambda traffic: (prefer_first(traffic), np.array([20.0])),
    ],
    ids=["plain", "where", "list", "pair"],
)
def test_the_guard_has_the_scores_whatever_the_rule_makes_of_the_best_phases(layout, decide):
    traffic, link = overdue_at_red(layout)
    assert rule_of(layout, decide).decide(traffic).phases[0] == 0
    guard = Guard(rule_of(layout, decide), layout)
    assert layout.service[0, guard.decide(traffic).phases[0], link] > 0
    assert guard.warnings() == []


def test_the_guard_keeps_a_rules_lengths_of_green(layout):
    guard = Guard(rule_of(layout, lambda traffic: (prefer_first(traffic), [20.0])), layout)
    assert guard.decide(overdue_at_red(layout)[0]).durations == [20.0]


def test_scores_that_others_gave_for_the_same_traffic_are_not_the_rules(layout):
    traffic, _ = overdue_at_red(layout)
    prefer_first(traffic)
    rule_of(layout, prefer_first).decide(traffic)
    guard = Guard(rule_of(layout, lambda traffic: traffic.phase), layout)
    assert guard.decide(traffic).phases[0] == 0
    assert "Sample gave no scores" in guard.warnings()[0]


def test_what_a_rule_has_sensed_is_not_computed_again(layout):
    traffic, _ = overdue_at_red(layout)
    assert rule_of(layout, lambda traffic: traffic.link).decide(traffic).phases is traffic.link


def test_a_rules_warning_passes_through_the_guard(layout):
    guard = Guard(rule_of(layout, lambda traffic: traffic.best(np.nan)), layout)
    guard.decide(scene(layout, 0, {}))
    assert "gave NaN scores" in guard.warnings()[0]
