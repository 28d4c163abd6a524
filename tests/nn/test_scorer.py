"""The model that scores each phase, and what a transfer keeps of it."""

import numpy as np
import pytest
import torch
from helpers import same_arrays

from tsc.nn.scorer import Scorer
from tsc.nn.trainable import Trainable
from tsc.nn.transfer import without_faint_inputs


def scores(blocks, current, totals, seed=0):
    """The signal's own output and then each phase's, from NumPy after checking that torch agrees."""
    phases, x = len(blocks), np.concatenate([blocks.ravel(), totals, np.eye(len(blocks))[current], [0.3]])
    model = Scorer(
        "m", len(x), phases + 1, (8, 6), phases=phases, prior=(1, 0, 0), phase_at=len(x) - phases - 1, per_phase=True
    )
    rng, x = np.random.default_rng(seed), x.astype(np.float32)[None, None]
    drawn = {key: rng.normal(0, 0.5, (1, *value.shape)).astype(np.float32) for key, value in model.initial(rng).items()}
    answer = model(drawn, x)[0, 0]
    in_torch = model({key: torch.tensor(value) for key, value in drawn.items()}, torch.tensor(x))[0, 0].numpy()
    assert in_torch * [1, *(blocks[:, -1] > 0)] == pytest.approx(answer, abs=1e-4)
    return answer


@pytest.mark.parametrize("seed", range(5))
def test_a_score_depends_neither_on_the_order_of_phases_nor_on_padding(seed):
    rng = np.random.default_rng(seed)
    blocks, totals, order = rng.uniform(0.1, 2, (4, 3)), rng.random(2), rng.permutation(4)
    plain = scores(blocks, 1, totals, seed)
    assert scores(blocks[order], order.tolist().index(1), totals, seed) == pytest.approx(
        plain[[0, *order + 1]], abs=1e-4
    )
    assert scores(np.vstack([blocks, np.zeros((2, 3))]), 1, totals, seed)[:5] == pytest.approx(plain, abs=1e-4)
    assert scores(blocks, 2, totals, seed)[4] != pytest.approx(plain[4], abs=1e-4)


def test_a_transfer_keeps_what_was_learned_of_an_input_by_how_strong_it_was():
    sizes, rng = np.array([0, 0.003, 0.03, 1], np.float32), np.random.default_rng(0)
    model = Scorer("m", 10, 2, (8,), phases=2, prior=(0.5, 0, 0, 0), phase_at=8, per_phase=True)
    drawn = {key: rng.normal(0, 0.5, (1, *value.shape)).astype(np.float32) for key, value in model.initial(rng).items()}
    part = Trainable("m", drawn, "cpu", False)
    assert same_arrays(without_faint_inputs(model, drawn, part.get_state()), drawn)
    for _ in range(20):
        x = np.append(np.tile(sizes, 2), [1, 0]).astype(np.float32)
        part.step(model(part.parameters, torch.tensor(x)[None, None]).sum((1, 2)), 0, 1e9)
    moved, kept = without_faint_inputs(model, drawn, part.get_state()), np.array([0, 1 / 101, 1 / 2, 1 / 1.0009])
    for key in ("m.phase0.weight", "m.context0.weight"):
        assert moved[key][0, :4] == pytest.approx(drawn[key][0, :4] * kept[:, None], rel=1e-3)
    direct = drawn["m.direct.weight"][0, :4, 0] * kept + [0.5, 0, 0, 0]
    assert moved["m.direct.weight"][0, :4, 0] == pytest.approx(direct, rel=1e-3)


@pytest.mark.parametrize(
    ("rows", "outputs", "per_phase", "extra"), [(1, 5, True, 0), (3, 4, True, 0), (3, 2, False, 1)]
)
def test_the_compiled_scorer_equals_the_batched_one(rows, outputs, per_phase, extra):
    shape = {"phases": 4, "prior": (1, 0, 0), "phase_at": 14, "per_phase": per_phase, "extra_inputs": extra}
    model, rng = Scorer("m", 21, outputs, (19, 8, 33), **shape), np.random.default_rng(rows)
    drawn = {
        key: rng.normal(0, 0.4, (rows, *weight.shape)).astype(np.float32) for key, weight in model.initial(rng).items()
    }
    for _ in range(30):
        x = rng.normal(size=(3, 1, 21 + extra)).clip(0).astype(np.float32)
        x[:, 0, 14:18] = np.eye(4)[rng.integers(4, size=3)]
        expected = model.batched(drawn, x)
        if per_phase:
            expected[..., -4:] *= x[..., 2:12:3] > 0  # padding scores 0
        assert model(drawn, x) == pytest.approx(expected, abs=1e-4)
    with pytest.raises(ValueError, match="do not fit"):
        model(drawn | {"m.phase1.weight": drawn["m.phase0.weight"]}, x)


def test_leaving_out_the_padding_changes_no_score_and_no_gradient(monkeypatch):
    model, rng = (
        Scorer("m", 27, 7, (9, 8), phases=6, prior=(1, 0, 0), phase_at=20, per_phase=True),
        np.random.default_rng(0),
    )
    drawn = {key: torch.tensor(rng.normal(0, 0.4, (1, *weight.shape))) for key, weight in model.initial(rng).items()}
    real, x = np.arange(6) < rng.integers(4, size=(1, 5, 3, 1)), rng.uniform(0.1, 1, (1, 5, 3, 27))
    x[..., :18] *= real.repeat(3, -1)
    counted = torch.tensor(np.concatenate([np.ones((1, 5, 3, 1)), real], -1))

    def results():
        outputs = model({key: weight.requires_grad_() for key, weight in drawn.items()}, torch.tensor(x))
        return outputs, [outputs * counted, *torch.autograd.grad((outputs * counted).square().sum(), [*drawn.values()])]

    packed, fast = results()
    monkeypatch.setattr("tsc.nn.scorer._SPARSE", 0)
    padded, slow = results()
    assert all(map(torch.allclose, fast, slow)) and not torch.allclose(packed, padded)
