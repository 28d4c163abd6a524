"""Show one episode in sumo-gui, or record a part of it as an animation."""

from dataclasses import dataclass, replace
from pathlib import Path

from tsc.config.evaluation import Subject
from tsc.console import Console
from tsc.errors import InputError
from tsc.evaluation.subject import Loaded, load_subject
from tsc.options import option
from tsc.runtime.episodes import RecordingOptions, run_episode
from tsc.scenario.roads import read_roads
from tsc.seeds import MAX_SEED


@dataclass(frozen=True)
class WatchOptions:
    """The options of `watch` itself."""

    seed: int = option(1, "SUMO's seed", low=0, high=MAX_SEED)
    delay: float = option(100.0, "milliseconds that sumo-gui pauses after each step", low=0)
    gif: str | None = option(None, "record an animation to this file; needs no display", paths=True)
    gif_from: float | None = option(None, "seconds into the episode at which it starts (default: a third)", low=0)
    gif_seconds: float = option(120.0, "simulated seconds that it shows", low=1, high=1800)
    config: str | None = option(None, "a TOML file of options; flags win", paths=True)
    quiet: bool = option(False, "print nothing but errors")


def watch_episode(subject: Subject, options: WatchOptions, console: Console) -> None:
    """Show or record an episode, in a process of the policy's code."""
    loaded = load_subject(subject, console.say)
    if options.gif:
        _record(loaded, subject.label, options, Path(options.gif))
        console.say(f"Wrote {options.gif}")
        return
    loaded.policy.check_site(loaded.site, gui=True)
    window = RecordingOptions(gui=True, sumo_options={"start": "true", "quit-on-end": "true", "delay": options.delay})
    try:
        console.say(f"Delay: {run_episode(loaded.site, loaded.policy, options.seed, window).metrics['delay']:.2f} s")
    except ConnectionError:
        console.say("sumo-gui was closed before the episode ended.")


def _record(loaded: Loaded, label: str, options: WatchOptions, file: Path) -> None:
    """Run an episode up to the end of the part that is wanted, and save that part."""
    from tsc.analysis.animation import Animation

    site, scenario = loaded.site, loaded.site.scenario
    a_third = (scenario.demand.last - scenario.begin) // 3
    start = scenario.begin + (a_third if options.gif_from is None else options.gif_from)
    if start >= scenario.end:
        raise InputError(f"The episode lasts {scenario.end - scenario.begin:g} s. Lower --gif-from.")
    shortened = replace(scenario, end=min(start + options.gif_seconds, scenario.end), open_ended=False)
    animation = Animation(read_roads(scenario.inputs["net-file"][0]), site, start, label)
    run_episode(replace(site, scenario=shortened), loaded.policy, options.seed, RecordingOptions(), animation)
    animation.save(file)
