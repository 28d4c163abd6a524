"""One policy for any city: phases attend to movements, and signals to their neighbours.

tsc-run generate --count 60 --end 900 --out cities
tsc-run train --scenario cities --timing resco --controller examples/any_network.py:Anywhere --minutes 5 --out any
tsc-run compare --scenario cologne8 ingolstadt7 --timing resco --controllers program,actuated,any
"""

import copy
from dataclasses import dataclass

import torch
from torch import nn

import tsc


def attend(query, key, value, allowed):
    """Average the values [..., N, width] that each query [..., Q, width] is `allowed` [..., Q, N] to see."""
    return (query @ key.mT / key.shape[-1] ** 0.5).masked_fill(~allowed, -1e9).softmax(-1) @ value


class Net(nn.Module):
    """Values each phase. Its layers are sized by the widths of rows, never by how many rows there are."""

    def __init__(self, spaces, width):
        super().__init__()
        widths, self.arriving = spaces.widths, spaces.row_columns("arriving")
        self.movement = nn.Sequential(nn.Linear(widths.movement, width), nn.ReLU())
        self.phase = nn.Sequential(nn.Linear(width + widths.phase + widths.signal, width), nn.ReLU())
        self.to_movements, self.to_neighbours = nn.Linear(width, width), nn.Linear(width, width)
        self.value = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, 1))
        self.advantage = nn.Sequential(nn.Linear(2 * width, width), nn.ReLU(), nn.Linear(width, 1))

    def forward(self, seen):  # tsc.Entities, [..., S]
        busy = seen.movement_mask & (seen.movements[..., self.arriving].sum(-1) > 0)  # neither padding nor empty
        movements = self.movement(seen.movements) * busy[..., None] / 4  # [..., S, M, width]
        signal = seen.signal[..., None, :].expand(*seen.phase_mask.shape, -1)
        phases = self.phase(torch.cat([seen.service @ movements, seen.phases, signal], -1))  # [..., S, P, width]
        rivals = attend(self.to_movements(phases), movements, movements, busy[..., None, :])
        junction = movements.sum(-2)  # [..., S, width]
        near = seen.adjacent | torch.eye(junction.shape[-2], dtype=torch.bool, device=junction.device)
        around = attend(self.to_neighbours(junction), junction, junction, near)
        return self.value(torch.cat([junction, around], -1)) + self.advantage(torch.cat([phases, rivals], -1))[..., 0]


class Anywhere(tsc.TorchAlgorithm):
    """Q-learning on steps of whole networks, which one batch may take from many."""

    @dataclass(frozen=True)
    class Options(tsc.JointReplayOptions):
        temperature: float = tsc.option(0.02, "how evenly similar phases are tried", above=0)

    by_entity = True
    run_defaults = {"observation": "movements,changing", "reward": "queue", "lr": "linear:0.002:0.0001"}  # noqa: RUF012

    def build(self):
        self.net = Net(self.spaces, width=32)
        self.target = copy.deepcopy(self.net).requires_grad_(False)
        self.optimiser = torch.optim.Adam(self.net.parameters(), fused=True)

    def choose(self, observation, mask, state, explore):  # [S, ...]
        values = self.net(observation)
        noise = -torch.empty_like(values).exponential_().log() * self.options.temperature if explore else 0
        return tsc.Act((values + noise).masked_fill(~mask, -1e9).argmax(1), scores=values)

    def update(self, batch):  # [B, S, ...]; a signal that is padding has the weight 0
        taken = self.net(batch["observation"]).gather(-1, batch["action"].long()[..., None])[..., 0]
        onward = self.target(batch["next_observation"]).masked_fill(~batch["next_mask"], -1e9).amax(-1)
        losses = nn.functional.huber_loss(taken, batch["reward"] + batch["discount"] * onward, reduction="none")
        loss = (losses * batch["weight"]).sum() / batch["weight"].sum()
        if self.updates % 25 == 0:
            self.target.load_state_dict(self.net.state_dict())
        return {"loss": loss, "grad_norm": self.descend(self.optimiser, loss)}
