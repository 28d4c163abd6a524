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
    """Search a controller's options on validation seeds. Returns the TOML file with the best that it found."""
    settings = gather(options)
    common = settings.build(CommonOptions)
    with hosts_for(settings) as hosts, closing(Console(common.quiet)) as console:
        return run_search(config.parse_search(settings, hosts), common.folder, hosts, console) / BEST


def policies(settings: Settings, hosts: Hosts) -> list[ParsedPolicy]:
    """Parse the policy whose options `--help` shows."""
    return [parse_policy(settings, config.FLAGS, hosts)] if "controller" in settings else []
