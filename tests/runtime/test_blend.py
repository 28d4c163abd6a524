"""`--greedy-weight`."""

import numpy as np
import pytest
from helpers import QUICK, episodes, scene, site_of

import tsc
from tsc.runtime.blend import Blend


@pytest.mark.parametrize(("per_lane", "share"), [(0.25, 0), (0.5, 0), (1.25, 0.5), (2, 1), (3, 1)])
def test_the_rule_counts_more_as_queues_grow(per_lane, share):
    layout = site_of({"scenario": "single"}).layout
    link = int(np.flatnonzero((layout.service[0, 0] == 0) & (layout.service[0].max(0) == 1))[0])
    count = round(per_lane * len(layout.signals[0].approaches))
    traffic = scene(layout, 0, {str(at): (link, 1 + 7 * at, 0, 30) for at in range(count)})
    values = np.eye(layout.phases)[:1]
    act = Blend(layout, 0.2).act(traffic, values)
    rule = count * 1.5 * layout.service[0, :, link]  # half a minute of waiting adds half to a vehicle's weight
    assert act.scores[0] == pytest.approx(values[0] + 0.2 * share * rule)
    assert act.action[0] == act.scores[0].argmax()


def test_it_changes_tests_and_not_the_training():
    options = {"end": 200, "scale": 3, "episodes": 1, "warmup_rule": "none", "seed": 1, **QUICK}
    runs = [tsc.train("single", greedy_weight=weight, out=f"run{weight}", **options) for weight in (0, 5)]
    assert len({episodes(run)["delay"].iloc[0] for run in runs}) == 1
    assert len({tsc.evaluate(controller=run, episodes=1, quiet=True).episodes["delay"][0] for run in runs}) == 2
