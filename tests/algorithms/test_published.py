"""The published methods' inputs, rewards, models and losses, against calculations by hand."""

import itertools

import numpy as np
import pytest
import torch
from helpers import QUICK, episodes, job_of, progress, scenario, scene, site_of

import tsc
from tsc import plugins
from tsc.algorithms.published import _traffic, advanced_colight, ma2c, mplight, presslight
from tsc.mdp.entities import entities, structure
from tsc.mdp.observations import basic
from tsc.nn.device import to_device
from tsc.policies.config import find

METHODS = [name for name in plugins.built_in("tsc.algorithms") if ".published." in find(name).__module__]


def make(name, place="grid", **options):
    torch.manual_seed(0)
    return job_of({"scenario": place, "controller": name, **options}).algorithm()


def test_turners_behind_a_vehicle_that_goes_elsewhere_count_for_its_movement():
    """A green for them alone would move nobody, and a model that transfers would hold it for ever."""
    layout = site_of({"scenario": "cologne8"}).layout
    links = layout.signals[0].links
    first, behind = next(
        (one, other)
        for one, other in itertools.combinations(range(len(links)), 2)
        if links[one].approach == links[other].approach and links[one].direction != links[other].direction
    )
    apart = next(n for n, link in enumerate(links) if link.roads[0] != links[first].roads[0])
    travellers = {"b": (behind, 9, 0, 5), "a": (first, 2, 0, 5), "c": (behind, 16, 0, 5), "d": (apart, 1, 0, 5)}
    traffic, at = scene(layout, 0, travellers), layout.movements.of_link[0, [first, behind, apart]]
    assert traffic.per_movement()[0, at].tolist() == [1, 2, 1]
    state = advanced_colight.LaneState(advanced_colight.LaneState.Options())
    for observation in (_traffic.lane_vehicles, mplight.lane_pressures, state):
        assert observation(traffic)[0, at] * 5 == pytest.approx([3, 0, 1])
    assert (basic.movements(traffic)[0, 4 * at + 3] > 0).tolist() == [True, False, True]
    assert not scene(layout, 0, {}).per_movement(by_lane=True).any()


def test_observations_and_rewards():
    """Three vehicles approach one movement of the first signal, and six stand where it leads, at the second."""
    layout = site_of({"scenario": "double"}).layout
    second = layout.signals[1].links
    number, link = next(
        (n, candidate)
        for n, candidate in enumerate(layout.signals[0].links)
        if candidate.direction == "s" and candidate.next_stop
    )
    onward = layout.links + next(n for n, candidate in enumerate(second) if candidate.roads[0] == link.next_stop)
    travellers = {"a": (number, 10, 0, 30), "b": (number, 100, 9, 0), "c": (number, 190, 9, 0)}
    traffic = scene(layout, 0, travellers | {f"q{n}": (onward, 60 + 7 * n, 0, 10) for n in range(6)})
    movements = layout.movements
    at, count = movements.of_link[0, number], movements.count
    per_lane = 6 / len({candidate.approach for candidate in second if candidate.roads[0] == link.next_stop})
    lanes, shown = movements.lanes[0, at], movements.service[0, 0, at]

    def seen(observation):
        return observation(traffic)[0, at::count].tolist()

    assert seen(_traffic.vehicles) == pytest.approx([3 / 5, shown])
    assert seen(presslight.segments) == pytest.approx([1 / 5, 1 / 5, 1 / 5, per_lane / 5])
    assert seen(mplight.pressures) == pytest.approx([(3 - lanes * per_lane) / 5, shown])
    state = advanced_colight.TrafficState(advanced_colight.TrafficState.Options(horizon=10))
    assert seen(state) == pytest.approx([(1 - lanes * per_lane) / 5, 1 / 5, shown])
    assert ma2c.waves(traffic)[0, link.approach :: layout.approaches].tolist() == pytest.approx([1 / 5, 0.3])

    leading = {movements.of_link[0, n] for n, candidate in enumerate(layout.signals[0].links) if candidate.next_stop}
    beyond = per_lane * movements.lanes[0, list(leading)].sum()
    assert _traffic.imbalance(traffic).tolist() == pytest.approx([-abs(1 - beyond), -6])
    assert ma2c.queue_and_wait(traffic).tolist() == pytest.approx([-1 - 0.2 * 30, -6 - 0.2 * 10])


def by_entity(algorithm, flat):
    """Sort observations [..., S, inputs]."""
    parts = to_device(structure(algorithm.spaces.layout, graph=True), "cpu")
    parts = {name: part.expand(*flat.shape[:-2], *part.shape) for name, part in parts.items()}
    return entities(flat, algorithm.spaces.entity_columns, parts)


def transitions(algorithm, joint):
    spaces = algorithm.spaces
    shape = (4, spaces.layout.count) if joint else (spaces.layout.count, 4)
    batch = {name: torch.rand(shape) for name in ("reward", "discount", "weight")}
    batch |= {name: torch.rand(*shape, spaces.inputs) for name in ("observation", "next_observation")}
    batch |= {
        "action": torch.randint(2, shape).float(),
        "next_mask": torch.randint(spaces.phases, (*shape, 1)) != torch.arange(spaces.phases),
    }
    batch |= {f"{when}global_state": batch[f"{when}observation"].flatten(1) for when in ("", "next_")}
    if algorithm.by_entity:
        batch |= {name: by_entity(algorithm, batch[name]) for name in ("observation", "next_observation")}
    return batch


@pytest.mark.parametrize("name", ["presslight", "colight"])
def test_q_learning_bootstraps_from_the_allowed_phases_of_a_target_that_follows_the_update_count(name):
    algorithm = make(name, target_freq=2, lr=0.05)
    batch = transitions(algorithm, name == "colight")
    for algorithm.updates in range(3):
        now, judged = algorithm.q(batch["observation"]).detach(), algorithm.target(batch["next_observation"])
        assert torch.equal(judged, algorithm.q(batch["next_observation"])) == (algorithm.updates != 1)
        metrics = algorithm.update(batch)
        for at in np.ndindex(batch["reward"].shape):
            target = batch["reward"][at] + batch["discount"][at] * max(judged[at][batch["next_mask"][at]])
            assert torch.isclose(metrics["errors"][at], now[at][int(batch["action"][at])] - target, atol=1e-5)
        sizes = metrics["errors"].detach().abs()
        losses = torch.where(sizes < 1, sizes**2 / 2, sizes - 0.5) * batch["weight"]
        assert metrics["loss"].item() == pytest.approx(losses.mean().item(), rel=1e-5)


def test_qmix_is_monotonic_and_learns_the_teams_reward_from_double_targets():
    algorithm = make("qmix", lr=0.002)
    batch = transitions(algorithm, joint=True)
    algorithm.update(batch)
    q, target = algorithm.q, algorithm.target
    values = torch.randn(4, algorithm.spaces.layout.count, requires_grad=True)
    assert (torch.autograd.grad(q.mix(values, batch["global_state"]).sum(), values)[0] >= 0).all()
    errors = algorithm.td_errors(batch)
    for row in range(4):
        step = {name: tensor[row] for name, tensor in batch.items()}
        ahead = zip(q(step["next_observation"]), target(step["next_observation"]), step["next_mask"], strict=True)
        onward = torch.stack([judged[mask][values[mask].argmax()] for values, judged, mask in ahead])
        taken = torch.stack(
            [values[int(action)] for values, action in zip(q(step["observation"]), step["action"], strict=True)]
        )
        goal = step["reward"].mean() + step["discount"][0] * target.mix(onward[None], step["next_global_state"][None])
        assert errors[row, 0].item() == pytest.approx(
            (q.mix(taken[None], step["global_state"][None]) - goal).item(), abs=1e-4
        )


def heard(outputs, observation):
    """[S, S] whether a signal's outputs depend on another's observation."""
    return np.array(
        [
            torch.autograd.grad(output.square().sum(), observation, retain_graph=True)[0].any(-1).flatten()
            for output in outputs
        ]
    )


@pytest.mark.parametrize("slots", [False, True])
def test_a_signal_of_colight_hears_its_nearest(slots):
    colight = make("colight", neighbourhood=3, slots=slots)
    layout = colight.spaces.layout
    seen = torch.rand(layout.count, colight.spaces.inputs, requires_grad=True)
    hears = heard(colight.q(by_entity(colight, seen)), seen)
    metres = np.linalg.norm(layout.position[:, None] - layout.position, axis=-1)
    assert (hears.sum(1) == 3).all() and all(
        far[heard].max() <= far[~heard].min() + 0.01 for far, heard in zip(metres, hears, strict=True)
    )


def test_each_signal_hears_those_that_its_paper_says():
    local = make("ma2c")
    layout = local.spaces.layout
    seen = torch.rand(1, 1, layout.count, local.spaces.inputs, requires_grad=True)
    logits = local._unroll(seen, torch.zeros(1, 1, layout.count, local.state_size))[0]
    assert (heard(logits[0, 0], seen) == layout.adjacent | np.eye(layout.count, dtype=bool)).all()

    central = make("mappo")
    seen = torch.rand(layout.count, central.spaces.inputs, requires_grad=True)
    assert (heard(central.actor(seen), seen) == np.eye(layout.count)).all()
    assert heard(central.critic(seen, seen.flatten()), seen).all()


def test_frap_values_a_phase_by_its_movements_whatever_its_number():
    algorithm = make("mplight")
    spaces, model = algorithm.spaces, algorithm.q
    seen = by_entity(algorithm, torch.rand(spaces.layout.count, spaces.inputs))
    values, order = model(seen), list(reversed(range(spaces.phases)))
    seen.service = seen.service[:, order]
    assert torch.allclose(model(seen)[:, order], values, atol=1e-6) and not torch.allclose(values[:, order], values)
    assert len(make("frap").q.own.weight) == spaces.layout.count > len(model.own.weight)


def trajectories(algorithm):
    spaces, shape = algorithm.spaces, (2, 5, algorithm.spaces.layout.count)
    steps = {name: torch.rand(shape)[:, 1:] for name in ("reward", "discount")}
    steps |= {"action": torch.randint(2, shape)[:, 1:].float(), "log_probability": -2 * torch.rand(shape)[:, 1:]}
    seen = {"observation": torch.rand(*shape, spaces.inputs), "states": torch.rand(*shape, algorithm.state_size)}
    seen |= {"due": torch.rand(shape) < 0.7, "mask": torch.ones(*shape, spaces.phases, dtype=torch.bool)}
    return steps | seen | {"valid": steps["reward"] < 2, "global_state": seen["observation"].flatten(2)}


@pytest.mark.parametrize("name", ["ma2c", "mappo"])
def test_the_policy_gradients_losses(name):
    algorithm = make(name, gae_lambda=0, stay_seconds=2, **({"epochs": 1, "minibatches": 1} if name == "mappo" else {}))
    batch, adjacent = trajectories(algorithm), torch.tensor(algorithm.spaces.layout.adjacent).float()
    with torch.no_grad():
        if name == "ma2c":
            logits, values, _ = algorithm._unroll(batch["observation"], batch["states"])
            rewards = (batch["reward"] + 0.9 * batch["reward"] @ adjacent) / (1 + 0.9 * adjacent.sum(0))
        else:
            logits, values = (
                algorithm.actor(batch["observation"]),
                algorithm.critic(batch["observation"], batch["global_state"])[..., 0],
            )
            rewards = (batch["reward"] + batch["reward"].mean(-1, keepdim=True)) / 2
    errors, gains = rewards + batch["discount"] * values[:, 1:] - values[:, :-1], []
    taken = torch.distributions.Categorical(logits=logits[:, :-1]).log_prob(batch["action"])
    for signal in range(len(adjacent)):
        due = batch["due"][:, :-1, signal]
        advantage, now, before = (x[..., signal][due] for x in (errors, taken, batch["log_probability"]))
        advantage, ratio = (advantage - advantage.mean()) / (advantage.std(correction=0) + 1e-6), (now - before).exp()
        gains += (
            advantage * now if name == "ma2c" else torch.minimum(ratio * advantage, ratio.clamp(0.8, 1.2) * advantage)
        )
    metrics = algorithm.update(batch)
    assert metrics["policy_loss"].item() == pytest.approx(-np.mean(gains), abs=1e-5)
    assert metrics["value_loss"].item() == pytest.approx(
        errors.square().mean().item() / (1 + (name == "mappo")), rel=1e-4
    )


def test_an_ma2c_signal_that_has_no_choice_keeps_its_fingerprint():
    algorithm = make("ma2c", "double")
    phases, state = algorithm.spaces.phases, np.full((2, algorithm.state_size), 0.25, np.float32)
    mask = np.array([[True] * phases, np.arange(phases) == 0])
    act = algorithm.act(algorithm.weights(), np.zeros((2, algorithm.spaces.inputs), np.float32), mask, state, None)
    assert act.state[:, -phases:] == pytest.approx(np.array([np.exp(act.scores[0]), [0.25] * phases]))


ODD = ("pedestrian_crossings", "joined_signal", "nema", "right_on_red", "grouped_indices", "short_approach")


@pytest.mark.parametrize(
    ("name", "place"),
    [
        pytest.param(
            name, place, marks=[] if (METHODS.index(name) - ODD.index(place)) % len(ODD) == 0 else pytest.mark.long
        )
        for name, place in itertools.product(METHODS, ODD)
    ],
)
def test_it_trains_in_sumo_on_any_junction_and_asks_only_for_allowed_phases(name, place):
    few = {} if name in ("ma2c", "mappo") else {"warmup": 5, "update_ratio": 0.3}
    run = tsc.train(scenario(place), name, end=80, episodes=1, **few, **QUICK).path
    assert progress(run)["grad_norm"].iloc[-1] > 0 and episodes(run)["refused"][0] == 0
