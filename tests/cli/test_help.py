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
from tsc.backends.hosts import Hosts
from tsc.config.run import parse_run
from tsc.config.settings import Settings
from tsc.runtime.episodes import RecordingOptions, run_episode
from tsc.sim.site import load_site
import tsc.backends.processes
for name in ("apex", "ddpg", "ppo"):
    run = parse_run(Settings.of({"scenario": "single", "end": 60, "controller": name}), Hosts(60))
    site, policy = load_site(*run.site), run.policy
    weights = policy.algorithm(policy.task_at(site.layout)).initial_weights(0, range(1))
    run_episode(site, replace(policy, weights=weights), 1, RecordingOptions())
from contextlib import suppress
from tsc.cli.main import COMMANDS
chosen = ["train --controller ppo", "evaluate --controller pretrained", "compare --controllers greedy,dqn"]
for words in [*COMMANDS, *chosen, "tune --controller sotl", "watch --controller greedy"]:
    with suppress(SystemExit):
        assert main([*words.split(), "--help"]) == 0
assert "torch" not in sys.modules
"""
    done = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True, timeout=60)
    assert done.returncode == 0 and "--gae-lambda" in done.stdout, done.stderr
