"""Buffers and returns, each against a naive calculation."""

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from tsc.replay.buffer import PRIORITY_FLOOR, Replay, record_type
from tsc.replay.collector import Collector
from tsc.replay.returns import gae, vtrace
from tsc.replay.sumtree import SumTrees
from tsc.schedule import Schedule

RECORD = record_type(inputs=2, phases=2, rewards=1)
SEEDS = st.integers(0, 10_000)


def records(actions):
    made = np.zeros(len(actions), RECORD)
    made["action"] = actions
    return made


def sampled_actions(sample):
    return sample["bytes"].view(RECORD)[..., 0]["action"]


@given(
    capacity=st.integers(1, 9),
    additions=st.lists(st.lists(st.integers(0, 2), min_size=1, max_size=25), min_size=1, max_size=8),
)
def test_the_replay_keeps_each_signals_newest(capacity, additions):
    replay, naive, number = Replay(3, capacity, RECORD), [[], [], []], 0
    for signals in map(sorted, additions):
        replay.add(np.array(signals), records(range(number, number + len(signals))))
        for signal in signals:
            naive[signal].append(number)
            number += 1
    exported, sample = replay.export(range(3)), replay.sample(range(3), (2, 16), np.random.default_rng(0), 1)
    for signal, added in enumerate(naive):
        assert exported["action"][exported["signal"] == signal].tolist() == added[-capacity:]
        assert set(sampled_actions(sample)[:, signal][sample["weight"][:, signal] > 0]) <= set(added[-capacity:])
        assert (sample["weight"][:, signal] == bool(added)).all()


@given(seed=SEEDS, capacity=st.integers(1, 40))
def test_the_sum_tree_equals_running_sums(seed, capacity):
    rng, trees, naive = np.random.default_rng(seed), SumTrees(2, capacity), np.zeros((2, capacity))
    for _ in range(5):
        signal, slot = np.divmod(rng.permutation(2 * capacity)[: rng.integers(1, 2 * capacity + 1)], capacity)
        naive[signal, slot] = rng.random(len(slot))
        trees.set(signal, slot, naive[signal, slot])
    for signal in np.flatnonzero(naive.sum(1)):
        mass = rng.random(20) * naive[signal].sum()
        assert trees.total(signal) == pytest.approx(naive[signal].sum())
        assert (trees.find(signal, mass) == naive[signal].cumsum().searchsorted(mass, "right")).all()


def test_prioritised_sampling_has_the_right_frequencies_and_weights():
    replay, errors = Replay(2, 8, RECORD, alpha=0.6), np.array([[1, 2, 4, 8, 0.5], [5, 1, 1, 1, 1]])
    replay.add(np.repeat([0, 1], 5), records([*range(5)] * 2), -errors.ravel())
    sample = replay.sample(range(2), (400, 64), np.random.default_rng(0), beta=0.7)
    for signal in range(2):
        chances = (errors[signal] + PRIORITY_FLOOR) ** 0.6 / ((errors[signal] + PRIORITY_FLOOR) ** 0.6).sum()
        drawn, weights = sampled_actions(sample)[:, signal].astype(int), (5 * chances) ** -0.7
        assert np.bincount(drawn.ravel()) / drawn.size == pytest.approx(chances, abs=0.005)
        assert sample["weight"][:, signal] == pytest.approx(weights[drawn] / weights.max(), rel=1e-5)


def test_a_late_priority_does_not_land_on_a_newer_transition():
    replay = Replay(1, 2, RECORD, alpha=1)
    replay.add(np.zeros(2, int), records([0, 1]), np.ones(2))
    tickets = replay.sample(range(1), (1, 8), np.random.default_rng(0), 1)["ticket"]
    replay.add(np.zeros(1, int), records([2]), np.full(1, 3.0))
    replay.reprioritise(range(1), tickets, np.full(tickets.shape, 7.0))
    assert replay.export(range(1))["error"] == pytest.approx([7, 3])
    replay.add(np.zeros(1, int), records([3]))
    assert replay.export(range(1))["error"] == pytest.approx([3, 7])


def fill(log, rng, history, final=False):
    deciding = np.ones(3, bool) if final else rng.random(3) < 0.6
    row = {name: rng.random(3) for name in ("action", "discount", "log_probability")}
    row |= {name: rng.random((3, 1)) for name in ("observation", "reward", "state")} | {
        "mask": rng.random((3, 2)) < 0.5
    }
    log.add(deciding, **row)
    for signal in deciding.nonzero()[0]:
        history[signal].append({name: column[signal] for name, column in row.items()})


@given(seed=SEEDS, steps=st.integers(1, 4), ticks=st.integers(1, 30))
def test_n_step_transitions_equal_a_naive_sum_whenever_they_are_taken(seed, steps, ticks):
    rng, log, history, parts = np.random.default_rng(seed), Collector(3), [[], [], []], []
    for tick in range(ticks + 1):
        fill(log, rng, history, final=tick == ticks)
        if tick == ticks or rng.random() < 0.3:
            parts.append(log.transitions(steps, final=tick == ticks))
    made = {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}
    for signal, rows in enumerate(history):
        columns = {name: column[made["signal"] == signal] for name, column in made.items()}
        assert columns["action"].tolist() == [row["action"] for row in rows[:-1]]
        for first in range(len(rows) - 1):
            reward, discount = 0, 1
            for row in rows[first + 1 : first + 1 + steps]:
                reward, discount = reward + discount * row["reward"][0], discount * row["discount"]
            assert (columns["reward"][first, 0], columns["discount"][first]) == pytest.approx((reward, discount))
            assert (
                columns["next_observation"][first] == row["observation"]
                and (columns["next_mask"][first] == row["mask"]).all()
            )


@given(seed=SEEDS, steps=st.integers(1, 5), ticks=st.integers(1, 30))
def test_trajectories_hold_each_decision_once_with_its_state(seed, steps, ticks):
    rng, log, history, parts = np.random.default_rng(seed), Collector(3), [[], [], []], []
    for tick in range(ticks + 1):
        fill(log, rng, history, final=tick == ticks)
        if tick == ticks or log.counts.max() > steps:
            parts.append(log.trajectories(steps, final=tick == ticks))
    for signal, rows in enumerate(history):
        at = 0
        for part in parts:
            length = part["valid"][signal].sum()
            if length:
                stretch = rows[at : at + length + 1]
                assert part["state"][signal] == pytest.approx(stretch[0]["state"])
                assert part["observation"][signal, : length + 1, 0] == pytest.approx(
                    [row["observation"][0] for row in stretch]
                )
                assert part["action"][signal, :length] == pytest.approx([row["action"] for row in stretch[:-1]])
                assert part["reward"][signal, :length, 0] == pytest.approx([row["reward"][0] for row in stretch[1:]])
            at += length
        assert at == len(rows) - 1


@given(seed=SEEDS, length=st.integers(1, 7), lam=st.floats(0, 1))
def test_gae_and_vtrace_equal_their_definitions(seed, length, lam):
    rng = np.random.default_rng(seed)
    r, g, v, ratio = rng.normal(size=7), rng.random(7), rng.normal(size=8), rng.random(7) * 2
    valid, rho = np.arange(7) < length, np.minimum(ratio, 1)
    delta = r + g * v[1:] - v[:-1]
    advantages = [sum(np.prod(g[t:k] * lam) * delta[k] for k in range(t, length)) for t in range(length)]
    vs = [
        v[t] + sum(np.prod(g[t:k] * lam * rho[t:k]) * rho[k] * delta[k] for k in range(t, length))
        for t in range(length + 1)
    ]
    returns = [
        sum(np.prod(g[t:k]) * r[k] for k in range(t, length)) + np.prod(g[t:length]) * v[length] for t in range(length)
    ]
    assert gae(r, g, v, valid, lam)[1][:length] == pytest.approx(advantages)
    assert gae(r, g, v, valid, 1)[0][:length] == pytest.approx(returns)
    targets, corrected = vtrace(r, g, v, valid, lam, ratio)
    assert targets[:length] == pytest.approx(vs[:-1])
    assert corrected[:length] == pytest.approx(
        [r[t] + g[t] * (lam * vs[t + 1] + (1 - lam) * v[t + 1]) - v[t] for t in range(length)]
    )


@pytest.mark.parametrize(
    ("text", "values"),
    [("0.3", [0.3] * 3), ("linear:1:3", [1, 2, 3]), ("exp:1:0.01", [1, 0.1, 0.01]), ("linear:1:0:0.5", [1, 0, 0])],
)
def test_schedules(text, values):
    assert [Schedule(text)(progress) for progress in (0, 0.5, 1)] == pytest.approx(values)
