"""The `tune` command."""

from contextlib import closing
from pathlib import Path
from typing import Any

from tsc.backends.hosts import Hosts
from tsc.config.policy import ParsedPolicy, parse_policy
from tsc.config.settings import Settings
from tsc.config.sources import CommonOptions, gather
from tsc.config.study import search as config
from tsc.config.workers import hosts_for
from tsc.console import Console
from tsc.study.search import BEST, run_search

OPTIONS = config.OPTIONS
EVERYDAY = ("scenario", "controller", "trials", "search", "episodes", "out", "config")


def tune(**options: Any) -> Path:
    """Search a controller's options on validation seeds.

    Called again with the same `out`, it runs only the trials that are missing or have changed.

    Args:
        **options: The flags of `tune`, with underscores, as in `scenario="double", controller="sotl", trials=40`.

    Returns:
        The path of best.toml, which holds the best setting. `train` and `evaluate` take it as `config`.

    Raises:
        InputError: A file, name or option is wrong.
        RunError: The first trial, which has the defaults, failed.
    """
    settings = gather(options)
    common = settings.build(CommonOptions)
    with hosts_for(settings) as hosts, closing(Console(common.quiet)) as console:
        return run_search(config.parse_search(settings, hosts), common.folder, hosts, console) / BEST


def policies(settings: Settings, hosts: Hosts) -> list[ParsedPolicy]:
    """Parse the policy whose options `--help` shows."""
    return [parse_policy(settings, config.FLAGS, hosts)] if "controller" in settings else []
