"""Build the policy that a `PolicyConfig` describes."""

import numpy as np

from tsc.policies.agent import Agent
from tsc.policies.base import Policy
from tsc.policies.blend import Blend
from tsc.policies.config import PolicyConfig
from tsc.policies.guard import Guard
from tsc.policies.plan import FixedPrograms
from tsc.policies.rule import Rule
from tsc.sim.layout import Layout
from tsc.sim.site import Site


def build_policy(config: PolicyConfig, site: Site, seed: int, rewards: bool = False) -> Policy:
    """Build the policy for one test episode: the plan, the rule or the trained agent, inside its wrappers.

    Args:
        config: The policy's description. An algorithm's must have weights.
        site: Where the episode runs.
        seed: The episode's seed, which fixes a rule's random numbers and which of its sensors are dead.
        rewards: Whether an agent computes its rewards, as a recording needs.
    """
    policy: Policy
    if config.plan:
        policy = FixedPrograms(config.plan, site)
    elif config.weights is None:
        rule = config.controller
        policy = Rule(rule.kind(site.layout_for(seed), rule.options, np.random.default_rng(seed)))
    else:
        task = config.task_at(site.layout)
        policy = Agent(task, config.algorithm(task), config.weights, rewards, training=False)
    return add_wrappers(policy, config, site.layout)


def add_wrappers(policy: Policy, config: PolicyConfig, layout: Layout) -> Policy:
    """Wrap a policy in all that changes its choices in validation and tests. The guard has the last word."""
    if config.learns:
        weight = config.controller.kind.greedy_weight(config.controller.options)
        if weight:
            policy = Blend(policy, layout, weight)
    if config.guard:
        policy = Guard(policy, layout)
    return policy
