"""TorchRL on the PettingZoo environment: PPO with one policy for all signals, and a critic that reads the state.

Needs the `envs` and `torchrl` extras, and a scenario whose signals have equally many phases.

python examples/torchrl_mappo.py [EPISODES]
"""

import sys

import torch
from tensordict.nn import TensorDictModule
from torch import nn
from torchrl.envs import ExplorationType, MarlGroupMapType, PettingZooWrapper, set_exploration_type
from torchrl.modules import MLP, MaskedCategorical, ProbabilisticActor
from torchrl.objectives import ClipPPOLoss, ValueEstimators

from tsc.envs import ParallelEnv


class Signals(ParallelEnv):
    """tsc's environment, adapted to TorchRL."""

    def step(self, actions):
        """Take a step, and move the episode's score to `self.score`: TorchRL wants the same keys in every info."""
        *results, infos = super().step(actions)
        for info in infos.values():
            self.score = info.pop("score", None)
        return *results, infos


torch.manual_seed(0)
signals = Signals("double", timing="resco", end=900)  # under this timing all signals decide in every step
# The seed is also SUMO's first, so it is kept clear of the test seeds.
env = PettingZooWrapper(signals, return_state=True, group_map=MarlGroupMapType.ALL_IN_ONE_GROUP, seed=2_000_000)
count = len(signals.possible_agents)
first = signals.possible_agents[0]
inputs = signals.observation_space(first).shape[0]
phases = int(signals.action_space(first).n)

policy = ProbabilisticActor(
    TensorDictModule(MLP(inputs, phases, num_cells=[64, 64]), [("agents", "observation")], [("agents", "logits")]),
    in_keys={"logits": ("agents", "logits"), "mask": ("agents", "action_mask")},
    out_keys=[env.action_key],
    distribution_class=MaskedCategorical,
    return_log_prob=True,
)
values = nn.Sequential(MLP(signals.state_space.shape[0], count, num_cells=[64, 64]), nn.Unflatten(-1, (count, 1)))
critic = TensorDictModule(values, ["state"], [("agents", "value")])
loss = ClipPPOLoss(policy, critic, normalize_advantage=True, normalize_advantage_exclude_dims=[-2])  # for each signal
ends = {name: ("agents", name) for name in ("done", "terminated")}
loss.set_keys(reward=env.reward_key, action=env.action_key, value=("agents", "value"), **ends)
loss.make_value_estimator(ValueEstimators.GAE, gamma=0.7, lmbda=0.7)
optimiser = torch.optim.Adam(loss.parameters(), 0.001)

for _ in range(int(sys.argv[1]) if len(sys.argv) > 1 else 40):
    with torch.no_grad():
        steps = env.rollout(10_000, policy)
        steps["next", "agents", "reward"] /= 100
        loss.value_estimator(steps)
    for _ in range(8):
        for chosen in torch.randperm(len(steps)).chunk(2):
            parts = loss(steps[chosen])
            optimiser.zero_grad()
            (parts["loss_objective"] + parts["loss_critic"] + parts["loss_entropy"]).backward()
            optimiser.step()

with torch.no_grad(), set_exploration_type(ExplorationType.MODE):
    env.rollout(10_000, policy, auto_reset=False, tensordict=env.reset(seed=1))
print(f"Delay on test seed 1: {signals.score['delay']:.1f} s")
env.close()
