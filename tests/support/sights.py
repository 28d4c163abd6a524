"""Read an observation's columns by their names."""

import numpy as np
import pytest
from helpers import task_of

from tsc.kernels import Kernel


@pytest.fixture(autouse=True)
def interpreted(monkeypatch):
    monkeypatch.setattr(Kernel, "__call__", lambda kernel, *arguments: kernel.function(*arguments))


def seeing(layout, observation="outlook"):
    """A function from a scene to the columns [S] by name, less the observation's own name."""
    task = task_of(layout, {"observation": observation})
    parts, names = task.parts("observation"), [name.partition("/")[2] for name in task.spaces.features]
    return lambda traffic: dict(zip(names, task.observe(parts, traffic).T, strict=True))


def counts(columns, words, phase, signal=0):
    found = [row[signal] for name, row in columns.items() if name.startswith(f"served/phase {phase}/{words}")]
    return pytest.approx(4 * np.expm1(np.array(found) / 2), abs=1e-4)


def link_of(layout, phase, service, turn):
    turns = layout.movements.turn[0, layout.movements.of_link[0]]
    return np.flatnonzero((layout.service[0, phase] == service) & (turns == turn)).tolist()
