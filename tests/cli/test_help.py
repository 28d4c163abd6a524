"""--help."""

import re
import subprocess
import sys

import pytest


@pytest.mark.parametrize(
    ("words", "gamma", "observation"),
    [
        ("train", "0.975", "forecast"),
        ("tune --controller phase-dqn", "0.975", "forecast"),
        ("train --controller dqn --share", "0.97", "forecast"),
        ("train --controller dqn", "0.97", "counts,phases,waiting"),
    ],
)
def test_help_shows_the_defaults_that_a_training_would_get(cli, capfd, words, gamma, observation):
    with pytest.raises(SystemExit):
        cli(*words.split(), "--help")
    shown = dict(re.findall(r"--(gamma|observation) .*?default: ([^)]*)\)", " ".join(capfd.readouterr().out.split())))
    assert shown == {"gamma": gamma, "observation": observation}


def test_help_and_actors_never_import_torch():
    script = """
import sys
from tsc.cli.main import main
main(["--help"])
assert "numpy" not in sys.modules
from dataclasses import replace
from tsc.config.run import resolve_run
from tsc.runtime.episodes import RecordingOptions, run_episode
from tsc.sim.site import load_site
import tsc.backends.processes
for name in ("apex", "ddpg", "ppo"):
    config = resolve_run({"scenario": "single", "end": 60, "controller": name})
    site, policy = load_site(*config.site_options), config.policy
    weights = policy.algorithm(policy.task_at(site.layout)).initial_weights(0, range(1))
    run_episode(site, replace(policy, weights=weights), 1, RecordingOptions())
try:
    main(["train", "--controller", "ppo", "--help"])
finally:
    assert "torch" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0 and "--gae-lambda" in done.stdout, done.stderr
