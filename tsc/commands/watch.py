"""The `watch` command."""

import os
import sys
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.config.given import with_config
from tsc.config.names import checked_names
from tsc.config.policy import components_of
from tsc.console import Console
from tsc.errors import InputError
from tsc.options import build, option
from tsc.policies.config import PolicyConfig
from tsc.runtime.episodes import RecordingOptions, run_episode
from tsc.scenario.roads import read_roads
from tsc.seeds import MAX_SEED
from tsc.sim.site import Site
from tsc.studies.testing import load_for_testing, owners_for_testing


@dataclass(frozen=True)
class WatchOptions:
    seed: int = option(1, "SUMO's seed", low=0, high=MAX_SEED)
    delay: float = option(100.0, "milliseconds that sumo-gui pauses after each step", low=0)
    gif: str | None = option(None, "record an animation to this file; needs no display")
    gif_from: float | None = option(None, "seconds into the episode at which it starts (default: a third)", low=0)
    gif_seconds: float = option(120.0, "simulated seconds that it shows", low=1, high=1800)
    config: str | None = option(None, "a TOML file of options; flags win")
    quiet: bool = option(False, "print nothing but errors")


def owners(values: Mapping[str, Any]) -> list[type]:
    return [WatchOptions, *owners_for_testing(values)]


def watch(**options: Any) -> None:
    """Show one episode in sumo-gui, or record a part of it."""
    given = with_config(options)
    with plugins.user_code():
        given = checked_names(given, owners(given), components_of(given), "watch")
        chosen = build(WatchOptions, given)
        console = Console(chosen.quiet)
        if not chosen.gif and sys.platform == "linux" and not os.environ.get("DISPLAY"):
            raise InputError("There is no display for sumo-gui. Record an animation instead, with --gif FILE.gif.")
        if chosen.gif and os.path.exists(chosen.gif):
            raise InputError(f"{chosen.gif} exists and is never overwritten. Give --gif another name.")
        site, policy, _ = load_for_testing(given, "watch", console.say)
        if chosen.gif:
            _record(site, policy, plugins.short(str(given["controller"])), chosen)
            console.say(f"Wrote {chosen.gif}")
            return
        window = RecordingOptions(
            gui=True, sumo_options={"start": "true", "quit-on-end": "true", "delay": chosen.delay}
        )
        try:
            console.say(f"Delay: {run_episode(site, policy, chosen.seed, window).metrics['delay']:.2f} s")
        except ConnectionError:
            console.say("sumo-gui was closed before the episode ended.")


def _record(site: Site, policy: PolicyConfig, label: str, chosen: WatchOptions) -> None:
    from tsc.analysis.animation import Animation

    scenario = site.scenario
    start = scenario.begin + (
        (scenario.demand.last - scenario.begin) // 3 if chosen.gif_from is None else chosen.gif_from
    )
    if start >= scenario.end:
        raise InputError(f"The episode lasts {scenario.end - scenario.begin:g} s. Lower --gif-from.")
    shortened = replace(scenario, end=min(start + chosen.gif_seconds, scenario.end), open_ended=False)
    animation = Animation(read_roads(scenario.inputs["net-file"][0]), site, start, label)
    run_episode(replace(site, scenario=shortened), policy, chosen.seed, RecordingOptions(), animation)
    animation.save(Path(str(chosen.gif)))
