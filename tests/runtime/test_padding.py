"""A site that is padded to the size of others shows its signals the same traffic, and pays them the same."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import job_of, long, task_of

from tsc.mdp.decisions import Decisions
from tsc.mdp.task import OBSERVATIONS, REWARDS
from tsc.policies.base import Choice, Policy
from tsc.runtime.episodes import ControlLoop
from tsc.sim.episode import Episode, Setup
from tsc.sim.layout import NO_PADDING, Sizes


class Watcher(Policy):
    """Steps through the phases, and keeps each observation by the names of its columns."""

    def __init__(self, task):
        self.decisions, self.seen = Decisions(task, durations=False), []

    def decide(self, traffic):
        rows = self.decisions.at(traffic).observation
        self.seen.append(dict(zip(self.decisions.task.spaces.features, rows.T, strict=True)))
        return Choice(traffic.next_in_cycle())


def watch(rotation, parts):
    site = rotation.site(rotation.training[0], 0)
    watcher = Watcher(task_of(site.layout, parts))
    with Episode(site, Setup(1)) as episode:
        loop = ControlLoop(episode, watcher)
        while loop.step():
            pass
    return watcher


EVERYTHING = {"observation": ",".join(OBSERVATIONS), "reward": ",".join(REWARDS)}


@pytest.mark.parametrize(
    ("conditions", "parts"),
    [
        ({"sensors": "camera"}, {"observation": "counts", "reward": "queue"}),
        long({}, EVERYTHING),
        long({"sensors": "camera", "sensor_miss": 0.1, "sensor_failures": 0.2}, EVERYTHING),
        long({"sensors": "loops"}, EVERYTHING),
        long({"sensors": "connected"}, EVERYTHING),
    ],
)
def test_padding_changes_no_observation_and_no_reward(conditions, parts):
    rotation = job_of({"scenario": ["double", "single"], "end": 90, "timing": "resco", **conditions}).rotation
    plain, padded = (watch(replace(rotation, sizes=sizes), parts) for sizes in (NO_PADDING, Sizes(5, 30, 11, 20)))
    assert plain.decisions.total.any()
    assert padded.decisions.total == pytest.approx(plain.decisions.total)
    for narrow, wide in zip(plain.seen, padded.seen, strict=True):
        assert [name for name, column in narrow.items() if not np.allclose(column, wide[name], atol=1e-5)] == []
