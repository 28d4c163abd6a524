"""An inline actor's algorithm lasts over its episodes, although each has a process."""

import gc
import pickle
import threading
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
import torch
from helpers import QUICK, long, same_arrays, weights

import tsc
from tsc.runtime.carrying import Carried

COUNTING = """
import tsc
from tsc.algorithms.dqn import DQN

class Counting(DQN):
    steps = 0

    def act(self, *arguments):
        if not self.steps:
            self.log = open("steps.txt", "w")
        self.steps += 1
        print(self.steps, file=self.log)
        return super().act(*arguments)

class Stuck(Counting):
    def __init__(self, *arguments):
        super().__init__(*arguments)
        self.numbers = (number for number in range(9))

class StuckLater(Counting):
    def act(self, *arguments):
        self.numbers = (number for number in range(9))
        return super().act(*arguments)
"""


def train(name):
    Path("mine.py").write_text(COUNTING)
    return tsc.train("single", name, end=100, episodes=3, warmup=10, validate_every=0, **QUICK)


@pytest.mark.parametrize("name", ["Counting", long("Stuck")])
def test_an_algorithm_counts_on_from_episode_to_episode(name, no_hosts):
    run = train(f"mine.py:{name}")
    gc.collect()  # closes the log of an algorithm that has stayed in this process
    steps = list(map(int, Path("steps.txt").read_text().split()))
    assert len(steps) > 20
    assert steps == list(range(1, len(steps) + 1))
    assert same_arrays(weights(run), weights(train("dqn")))


def test_what_cannot_be_taken_along_is_named(no_hosts):
    with pytest.raises(tsc.InputError, match=r"self\.numbers of StuckLater .* --backend processes"):
        train("mine.py:StuckLater")


def test_parts_that_share_their_memory_still_do():
    array, tensor = np.zeros((3, 4)), torch.zeros(5)
    held = SimpleNamespace(array=array, column=array[::-1, 1], tensor=tensor, end=tensor[3:], lock=threading.Lock())
    copy = pickle.loads(pickle.dumps(Carried(held))).value
    copy.array[2, 1] = copy.tensor[3] = 7
    assert copy.column.tolist() == [7, 0, 0]
    assert copy.end.tolist() == [7, 0]
