"""Toy tasks, run through the same collector, replay and update code as real ones."""

import numpy as np

from tsc.algorithms._options import ReplayOptions, TaughtOptions
from tsc.algorithms.base import Exploration
from tsc.mdp.spaces import Spaces
from tsc.nn.device import to_device
from tsc.options import build
from tsc.policies.config import find
from tsc.replay.buffer import Replay, pack, record_type, unpack
from tsc.replay.collector import Collector

SIGNALS, PHASES, STEPS = 2, 3, 4
SPACES = Spaces(inputs=35, phases=PHASES, layout=None, grid=(1, 16))
SCORED = SPACES._replace(phase_at=31, prior=(0,) * 6)  # for a scorer: three blocks, totals, and the current phase
RECORD = record_type(SPACES.inputs, PHASES, 1)


def make(name, options, signals=range(SIGNALS), seed=0):
    kind = find(name)
    small = {"hidden": "16,16", "lr": 0.01, "batch_size": 32, "target_freq": 10, "boltzmann": 0}
    algorithm = kind(
        build(kind.Options, small | options), SCORED if build(kind.Options, options).model == "scorer" else SPACES
    )
    algorithm.start(algorithm.initial_weights(seed, signals))
    return algorithm


def episode(algorithm, weights, rng, explore, remember=False):
    """A cue in the grid says which action pays, and each signal reads it differently. One wrong phase is masked.

    With `remember` the cue is shown at the first step only, and only the last action pays.
    """
    durations = algorithm.picks_durations(algorithm.options)
    log, state, reward, hits = (
        Collector(SIGNALS),
        np.zeros((SIGNALS, algorithm.state_size), np.float32),
        np.zeros(SIGNALS),
        [],
    )
    for step in range(STEPS + 1):
        if step == 0 or not remember:
            cue = rng.integers(2, size=SIGNALS)
        right, observation = (cue + np.arange(SIGNALS)) % 2, np.zeros((SIGNALS, SPACES.inputs), np.float32)
        observation[:, :16] = (cue[:, None] * 2 - 1) * (step == 0 or not remember)
        if algorithm.spaces is SCORED:
            observation[:, 18:31], observation[:, 31] = observation[:, :1], 1
            observation[:, :18] = np.column_stack([np.eye(PHASES, 5), np.ones(PHASES)]).ravel()
        mask = np.ones((SIGNALS, PHASES), bool)
        mask[:, 2] = rng.random(SIGNALS) < 0.5
        act = algorithm.act(weights, observation, mask, state, Exploration(rng, 0.0, 0.0) if explore else None)
        assert durations or mask[np.arange(SIGNALS), act.action].all()
        chance = np.zeros(SIGNALS) if act.log_probability is None else act.log_probability
        seen = {"observation": observation, "mask": mask, "reward": reward[:, None], "discount": np.full(SIGNALS, 0.3)}
        if isinstance(algorithm.options, TaughtOptions):
            seen["taught"] = np.zeros(SIGNALS, bool)
        log.add(np.ones(SIGNALS, bool), **seen, action=act.action, state=state, log_probability=chance)
        state = state if act.state is None else act.state.astype(np.float32)
        miss = np.abs(act.action - (right - 0.5)) if durations else act.action != right
        pays = step == STEPS - 1 or (step < STEPS and not remember)
        reward = (1.0 - miss) * pays
        hits += [miss < 0.4] * pays
    return log, np.mean(hits, 0)


def batches(algorithm, rng, count, remember=False):
    """Fresh batches from the algorithm's current weights, as NumPy arrays."""
    replay = Replay(SIGNALS, 500, RECORD, 0.6 * getattr(algorithm.options, "prioritised", 0))
    for _ in range(count):
        weights = algorithm.weights()
        if isinstance(algorithm.options, ReplayOptions):
            rows = episode(algorithm, weights, rng, True)[0].transitions(1, final=True)
            replay.add(rows["signal"], pack(RECORD, {**rows, "source": np.array(0)}))
            sample = replay.sample(range(SIGNALS), (1, 32), rng, 0.5)
            batch = {**unpack(sample["bytes"].view(RECORD)[0, ..., 0]), "weight": sample["weight"][0]}
        else:
            parts = [
                episode(algorithm, weights, rng, True, remember)[0].trajectories(STEPS, final=True) for _ in range(4)
            ]
            batch = {name: np.stack([part[name] for part in parts], 1) for name in parts[0]}
        yield batch | {"reward": batch["reward"][..., 0]}


def update(algorithm, batch):
    figures = algorithm.update(to_device(batch, "cpu"))
    algorithm.updates += 1
    return figures


def learn(algorithm, count, seed=0, remember=False):
    for batch in batches(algorithm, np.random.default_rng(seed), count, remember):
        update(algorithm, batch)
    return algorithm


def accuracy(algorithm, weights, remember=False):
    rng = np.random.default_rng(99)
    return np.mean([episode(algorithm, weights, rng, False, remember)[1] for _ in range(60)], 0)
