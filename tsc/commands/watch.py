"""The `watch` command."""

import os
import sys
from pathlib import Path
from typing import Any

from tsc.backends.hosts import Hosts
from tsc.config.evaluation import SUBJECT_OPTIONS, parse_subject, parse_tested_policy
from tsc.config.policy import ParsedPolicy
from tsc.config.settings import Settings
from tsc.config.sources import gather
from tsc.config.workers import WorkerOptions
from tsc.console import Console
from tsc.errors import InputError
from tsc.evaluation.watching import WatchOptions, watch_episode
from tsc.options import flags_of
from tsc.store.code import keeping_outputs

OPTIONS = (WatchOptions, *SUBJECT_OPTIONS)
EVERYDAY = ("scenario", "controller", "gif", "seed")


def watch(**options: Any) -> None:
    """Show one episode in sumo-gui, or record a part of it as an animation."""
    settings = gather(options)
    chosen = settings.build(WatchOptions)
    with Hosts(WorkerOptions.stall_timeout) as hosts:
        subject = parse_subject(settings, flags_of(*OPTIONS), "watch", hosts)
        if not chosen.gif and sys.platform == "linux" and not os.environ.get("DISPLAY"):
            raise InputError("There is no display for sumo-gui. Record an animation instead, with --gif FILE.gif.")
        if chosen.gif and os.path.exists(chosen.gif):
            raise InputError(f"{chosen.gif} exists and is never overwritten. Give --gif another name.")
        console = Console(chosen.quiet)
        with keeping_outputs([subject.policy.code], Path("runs"), console.say):
            hosts.call(subject.policy.code, watch_episode, subject, chosen, console)


def policies(settings: Settings, hosts: Hosts) -> list[ParsedPolicy]:
    """Parse the policy whose options `--help` shows."""
    return [parse_tested_policy(settings, flags_of(*OPTIONS), hosts)[0]] if "controller" in settings else []
