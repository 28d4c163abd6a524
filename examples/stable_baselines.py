"""Stable-Baselines3 on the Gymnasium environment. Needs the `envs` extra and `pip install stable-baselines3`.

python examples/stable_baselines.py [STEPS]
"""

import sys

from stable_baselines3 import PPO

from tsc.envs import SingleSignalEnv

env = SingleSignalEnv("single")
# The model's seed is also SUMO's first, so it is kept clear of the test seeds.
model = PPO("MlpPolicy", env, gamma=0.9, n_steps=512, seed=2_000_000, device="cpu")
model.learn(int(sys.argv[1]) if len(sys.argv) > 1 else 30_000)

observation, info = env.reset(seed=1)
while "score" not in info:
    action, _ = model.predict(observation, deterministic=True)
    observation, reward, terminated, truncated, info = env.step(action)
print(f"Delay on test seed 1: {info['score']['delay']:.1f} s")
