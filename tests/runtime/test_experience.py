"""What an actor's writer makes of its decisions."""

import numpy as np
from helpers import job_of

from tsc.algorithms.base import Exploration
from tsc.nn.device import to_device
from tsc.policies.agent import Agent
from tsc.runtime.episodes import ControlLoop
from tsc.runtime.experience import experience_of
from tsc.runtime.messages import Weights
from tsc.sim.episode import Episode, Setup


def test_memory_is_stored_with_each_trajectory_and_starts_empty_in_each_episode():
    job = job_of({"scenario": "double", "end": 300, "controller": "a2c", "model": "lstm", "rollout": 8})
    algorithm = job.algorithm()
    algorithm.start(weights := algorithm.initial_weights(0, range(2)))
    for seed in (1, 2):
        agent, writer = (
            Agent(job.task, algorithm, weights, rewards=True, training=True),
            experience_of(job).writer(algorithm, 0),
        )
        agent.explore, agent.log = Exploration(np.random.default_rng(0), 0, 0), writer.add
        with Episode(job.site, Setup(seed)) as episode:
            loop = ControlLoop(episode, agent)
            while loop.step():  # the writer cuts its trajectories whether or not it is asked if it is full
                pass
        arrays = writer.take(True, Weights(0, 0, 0.0, weights)).arrays
        assert not arrays["state"][:, 0].any() and arrays["state"][:, 1].any()
    batch = to_device(arrays, "cpu")
    again = algorithm.forward(algorithm.parameters, batch)[0].detach()
    assert np.allclose(again[batch["valid"]], batch["log_probability"][batch["valid"]], atol=1e-6)
