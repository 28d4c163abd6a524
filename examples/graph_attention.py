"""A method in plain torch: signals attend to their neighbours, and a second head predicts rewards.

tsc-run train --scenario grid --controller examples/graph_attention.py:GraphQ --out runs/graph
tsc-run train --resume runs/graph --episodes 40
tsc-run compare --scenario grid --controllers actuated,max-pressure,runs/graph
"""

import copy
from dataclasses import dataclass

import numpy as np
import torch
from torch import nn

import tsc


class Net(nn.Module):
    """Maps all signals' observations to each one's phase values and predicted reward."""

    def __init__(self, spaces, width):
        super().__init__()
        strangers = ~(spaces.layout.adjacent | np.eye(spaces.layout.count, dtype=bool))
        self.register_buffer("strangers", torch.tensor(strangers))
        self.embed = nn.Sequential(nn.Linear(spaces.inputs, width), nn.ReLU())
        self.attend = nn.MultiheadAttention(width, num_heads=4, batch_first=True)
        self.head = nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.ReLU())
        self.values, self.reward = nn.Linear(width, spaces.phases), nn.Linear(width, 1)

    def forward(self, observation):  # [B, S, inputs]
        embedded = self.embed(observation)
        attended, _ = self.attend(embedded, embedded, embedded, attn_mask=self.strangers, need_weights=False)
        hidden = self.head(embedded + attended)
        return self.values(hidden), self.reward(hidden)[..., 0]


class GraphQ(tsc.TorchAlgorithm):
    """Q-learning with one model for the whole network, and a target model that follows it slowly."""

    @dataclass(frozen=True)
    class Options(tsc.JointReplayOptions):  # so a batch holds steps of the whole network
        n_step: int = 3
        temperature: float = tsc.option(0.03, "how evenly similar phases are tried", above=0)
        prediction: float = tsc.option(0.5, "weight of the loss on predicted rewards", low=0)

    run_defaults = {"observation": "counts,phases,changing"}  # noqa: RUF012

    def build(self):  # tsc publishes, checkpoints and resumes what is kept in attributes
        self.net = Net(self.spaces, self.options.hidden[0])
        self.target = copy.deepcopy(self.net).requires_grad_(False)
        self.optimiser = torch.optim.Adam(self.net.parameters())

    def choose(self, observation, mask, state, explore):  # [S, ...]
        values = self.net(observation[None])[0][0]
        noise = -torch.empty_like(values).exponential_().log() * self.options.temperature if explore else 0
        return tsc.Act((values + noise).masked_fill(~mask, -1e9).argmax(1), scores=values)

    def update(self, batch):  # [B, S, ...]
        values, predicted = self.net(batch["observation"])
        taken = values.gather(-1, batch["action"].long()[..., None])[..., 0]
        onward = self.target(batch["next_observation"])[0].masked_fill(~batch["next_mask"], -1e9).amax(-1)
        errors = taken - batch["reward"] - batch["discount"] * onward
        prediction_loss = nn.functional.mse_loss(predicted, batch["reward"])
        loss = (errors**2 * batch["weight"]).mean() + self.options.prediction * prediction_loss
        norm = self.descend(self.optimiser, loss)
        with torch.no_grad():
            for old, new in zip(self.target.parameters(), self.net.parameters(), strict=True):
                old.lerp_(new, 0.02)
        return {"loss": loss, "prediction_loss": prediction_loss, "grad_norm": norm, "errors": errors}
