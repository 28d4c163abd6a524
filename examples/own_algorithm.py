"""A custom algorithm: soft Q-learning, with a temperature.

tsc-run train --scenario double --controller examples/own_algorithm.py:SoftQ --temperature 0.02
"""

from dataclasses import dataclass

import numpy as np

import tsc


class SoftQ(tsc.Algorithm):
    """Q-learning whose targets take a soft maximum over the next phases, and which explores by a softmax."""

    @dataclass(frozen=True)
    class Options(tsc.ReplayOptions):
        temperature: float = tsc.option(0.03, "how evenly similar phases are tried", above=0)

    def build(self):
        self.q = self.model("q", outputs=self.spaces.phases)
        return [self.q]

    def act(self, weights, observation, mask, state, explore):  # NumPy, [signals, ...]
        values = self.q(weights, observation[:, None])[:, 0]
        if explore:
            values = values + self.options.temperature * explore.rng.gumbel(size=values.shape)
        return tsc.Act(np.where(mask, values, -np.inf).argmax(1))

    def update(self, batch):  # torch, [signals, batch, ...]
        q = self.trainables["q"]
        temperature = self.options.temperature
        following = self.q(q.target, batch["next_observation"]).masked_fill(~batch["next_mask"], -1e9)
        target = batch["reward"] + batch["discount"] * temperature * (following / temperature).logsumexp(-1)
        taken = self.q(q.parameters, batch["observation"]).gather(-1, batch["action"].long()[..., None])[..., 0]
        loss = ((taken - target) ** 2 * batch["weight"]).mean(1)
        norm = self.step("q", loss)
        q.follow(0.01)
        return {"loss": loss, "grad_norm": norm}
