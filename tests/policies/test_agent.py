"""An agent observes only the signals that have something to decide, and acts as if it had observed all."""

from dataclasses import replace

import numpy as np
import pytest
from helpers import policy_of, site_of, task_of

from tsc.policies.build import build_policy
from tsc.sensing.sensors import ideal
from tsc.sim.episode import Episode, Setup
from tsc.sim.truth import Truth

PLACE = {"scenario": "cologne8", "end": 25450, "scale": 2, "max_green": 15, "phase_order": "cyclic"}


@pytest.mark.parametrize("options", [{}, {"observation": "outlook", "neighbours": 2}, {"frame_stack": 2}])
def test_it_chooses_as_one_that_observes_every_signal(options):
    site, config, rng = site_of(PLACE), policy_of({"controller": "phase-dqn", **options}), np.random.default_rng(0)
    first = config.algorithm(config.task_at(site.layout)).initial_weights(0, range(1))
    weights = {name: (value + rng.normal(0, 0.05, value.shape)).astype(np.float32) for name, value in first.items()}
    fast, plain = (build_policy(replace(config, weights=weights), site, 1) for _ in range(2))
    plain.decisions._separate = False
    unobserved = settled = 0
    with Episode(site, Setup(1)) as episode:
        for truth in iter(episode.advance, None):
            found, expected, ready = fast.decide(ideal(truth)), plain.decide(ideal(truth)), truth.signals.ready
            assert (found.phases == expected.phases)[ready].all()
            unobserved += (found.moment.observation[:, :20] != expected.moment.observation[:, :20]).any()
            settled += (ready & (truth.signals.mask.sum(1) == 1)).any()
            episode.request(found.phases)
    assert unobserved > 10
    assert settled > 0


def test_a_users_observation_is_told_which_rows_are_needed(tmp_path):
    (tmp_path / "told.py").write_text("def told(traffic, needed):\n    return needed[:, None]\n")
    layout = site_of({"scenario": "double"}).layout
    task = task_of(layout, {"observation": f"{tmp_path / 'told.py'}:told"})
    parts, traffic = task.parts("observation"), ideal(Truth(layout, 0.0))
    assert task.observe(parts, traffic, np.array([False, True]))[:, 0].tolist() == [0, 1]
    assert task.observe(parts, traffic)[:, 0].tolist() == [1, 1]
