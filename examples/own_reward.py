"""A custom reward: queues cost more than in proportion, so that none grows long.

tsc-run train --scenario double --controller dqn --reward examples/own_reward.py:PowerQueue --power 2
"""

from dataclasses import dataclass

import tsc


class PowerQueue:
    """Minus the sum of each approach's queue to a power. A reward without options can be a plain function."""

    @dataclass(frozen=True)
    class Options:
        power: float = tsc.option(1.5, "exponent on each approach's queue", above=0)

    def __init__(self, options):
        self.power = options.power

    def __call__(self, traffic):
        queues = traffic.per_approach(traffic.queued)  # [signals, approaches]
        return -(queues**self.power).sum(1)  # per second, for each signal


if __name__ == "__main__":
    run = tsc.train("single", "dqn", reward=f"{__file__}:PowerQueue", episodes=4)
    print(tsc.evaluate(controller=run, episodes=2).episodes[["seed", "delay"]])
