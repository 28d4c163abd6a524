"""The `evaluate` command."""

from pathlib import Path
from typing import Any

from tsc.backends.hosts import Hosts
from tsc.commands.results import Result
from tsc.config import evaluation as config
from tsc.config.policy import ParsedPolicy
from tsc.config.recording import parse_learners
from tsc.config.settings import Settings
from tsc.config.sources import CommonOptions, gather
from tsc.config.workers import hosts_for
from tsc.console import Console
from tsc.evaluation.scores import run_evaluation

OPTIONS = config.OPTIONS
EVERYDAY = ("scenario", "controller", "episodes", "seed", "out", "config")


def evaluate(
    scenario: str | Path | None = None, controller: str | Path | Result | None = None, **options: Any
) -> Result:
    """Score a rule or a trained run on test seeds.

    Args:
        scenario: A bundled name, or a `.sumocfg` or `.net.xml` file. A trained run brings its own as the default.
        controller: A rule's name, `file.py:Class`, `"pretrained"`, a trained run's folder, or a file of signal
            programs.
        **options: The flags of `evaluate`, with underscores, as in `episodes=10, trace=True`.

    Returns:
        The evaluation's folder, with the table `episodes`.

    Raises:
        InputError: A file, name or option is wrong.
        RunError: An episode failed.
    """
    settings = gather({"scenario": scenario, "controller": controller, **options})
    common = settings.build(CommonOptions)
    with hosts_for(settings) as hosts:
        evaluation = config.parse_evaluation(settings, hosts)
        code = evaluation.subject.policy.code
        return Result(hosts.call(code, run_evaluation, evaluation, common.folder, Console(common.quiet)))


def policies(settings: Settings, hosts: Hosts) -> list[ParsedPolicy]:
    """Parse the policies whose options `--help` shows."""
    if "controller" not in settings:
        return []
    options = settings.build(config.EvaluateOptions)
    parsed, run = config.parse_tested_policy(settings, config.FLAGS, hosts, options.trace)
    if options.learners is None:
        return [parsed]
    return [parsed, *parse_learners(options.learners, settings, config.FLAGS, hosts, parsed, run)[0].values()]
