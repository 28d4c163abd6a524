"""The `train` command."""

from collections.abc import Sequence
from pathlib import Path
from typing import Any

from tsc.backends.hosts import Hosts
from tsc.commands.results import TrainingResult
from tsc.config import run as config
from tsc.config.policy import ParsedPolicy, parse_trained_policy
from tsc.config.settings import Settings
from tsc.config.sources import CommonOptions, gather
from tsc.config.workers import hosts_for
from tsc.console import Console
from tsc.training import lifecycle

OPTIONS = config.OPTIONS
EVERYDAY = ("scenario", "controller", "minutes", "episodes", "seed", "out", "resume", "load_weights", "config")


def train(
    scenario: str | Path | Sequence[str | Path] | None = None, controller: str | None = None, **options: Any
) -> TrainingResult:
    """Train an algorithm on a scenario, or resume a training.

    Args:
        scenario: A bundled name, a `.sumocfg` or `.net.xml` file, a folder of scenarios, or a list of those.
        controller: An algorithm's name, or `file.py:Class`. Without one, the default learner is trained.
        **options: The flags of `train`, with underscores, as in `episodes=30, min_green=7` or `resume="runs/a"`.

    Returns:
        The run's folder, with the tables `episodes` and `progress`.

    Raises:
        InputError: A file, name or option is wrong.
        RunError: The training failed.
    """
    settings = gather({"scenario": scenario, "controller": controller, **options})
    common = settings.build(CommonOptions)
    console = Console(common.quiet)
    with hosts_for(settings) as hosts:
        run = config.parse_run(settings, hosts)
        for note in run.notes:
            console.say(note)
        if run.resumed:
            return TrainingResult(hosts.call(run.policy.code, lifecycle.resume, run, console))
        return TrainingResult(hosts.call(run.policy.code, lifecycle.start, run, common.folder, console))


def policies(settings: Settings, hosts: Hosts) -> list[ParsedPolicy]:
    """Parse the policy whose options `--help` shows."""
    if settings.get("resume"):
        return [parse_trained_policy(config.open_resumed(settings), Settings(), config.FLAGS, hosts)]
    return [config.parse_learner(settings, hosts)]
