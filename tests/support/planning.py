"""Episodes in the test's process, under rules that look ahead."""

from contextlib import contextmanager

import numpy as np
import psutil
from helpers import site_of

import tsc
from tsc.options import NoOptions
from tsc.policies.rule import Rule
from tsc.runtime.episodes import ControlLoop
from tsc.sim.episode import Episode, Setup


class _Reached(Exception):
    pass


@contextmanager
def running(kind, **options):
    """An episode with seed 1, and the loop in which a rule of this class controls it."""
    site = site_of(options)
    with Episode(site, Setup(1)) as episode:
        yield episode, ControlLoop(episode, Rule(kind(site.layout, NoOptions(), np.random.default_rng(1))))


@contextmanager
def stopped_at(time, probe=lambda rule, traffic: None, base="greedy", **options):
    """Follow `base` to the first decision from `time` on. Gives the episode, and what `probe` returns there."""

    class Probing(tsc.Controller):
        def reset(self):
            self.base = self.make_rule(base)

        def decide(self, traffic):
            if traffic.time >= time:
                raise _Reached(probe(self, traffic))
            return self.base.decide(traffic)

    with running(Probing, **options) as (episode, loop):
        try:
            while loop.step():
                pass
        except _Reached as reached:
            yield episode, reached.args[0]
        else:
            raise AssertionError(f"there was no decision from {time} s on")


def probed(time, probe, **options):
    with stopped_at(time, probe, **options) as (_, answer):
        return answer


def forks():
    """The children of this process that are copies of it, zombies included."""
    this = psutil.Process()
    return [child for child in this.children() if child.status() == "zombie" or child.cmdline() == this.cmdline()]
