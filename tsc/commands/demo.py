"""The `demo` command."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.algorithms import DEFAULT_LEARNER
from tsc.commands.compare import compare
from tsc.commands.plot import plot
from tsc.commands.train import train
from tsc.commands.watch import watch
from tsc.config.files import with_absolute_files
from tsc.config.settings import TSC
from tsc.config.site import locate_scenario
from tsc.config.sources import CommonOptions, gather_for
from tsc.console import Console
from tsc.options import option
from tsc.store.folder import fresh_path
from tsc.store.shipped import PRETRAINED

_TESTS = 3


@dataclass(frozen=True)
class DemoOptions:
    """The options of `demo` itself."""

    scenario: str = option("double", "the scenario")
    controller: str = option(DEFAULT_LEARNER, "the algorithm")
    episodes: int = option(10, "training episodes", low=1)
    seed: int = option(0, "the training seed", low=0)


OPTIONS = (DemoOptions, CommonOptions)
EVERYDAY = ("scenario", "episodes", "out")


def demo(**options: Any) -> Path:
    """Train, compare the result with three other controllers, and animate it. Returns the run's folder."""
    settings = gather_for("demo", OPTIONS, options)
    common, chosen = settings.build(CommonOptions), settings.build(DemoOptions)
    console, label = Console(common.quiet), Path(plugins.short(chosen.controller)).name
    scenario = locate_scenario(chosen.scenario, settings.origin("scenario"))  # train would take several
    controller = with_absolute_files(settings).get("controller", chosen.controller)
    general = {"episodes": chosen.episodes, "seed": chosen.seed, "out": common.out or fresh_path("demo")}
    run = train(scenario, controller, quiet=common.quiet, **{TSC + name: value for name, value in general.items()})
    console.say(f"Testing on {_TESTS} seeds that training never saw ...")
    entries = {name: {"controller": name} for name in ("program", "actuated", PRETRAINED)}
    entries[label] = {"controller": str(run)}
    comparison = compare(entries=entries, episodes=_TESTS, out=run.path / "comparison", quiet=True)
    means = comparison.episodes.groupby("controller", sort=False)[["delay", "travel_time", "stops"]].mean()
    rows = [[name, *(f"{value:.2f}" for value in row)] for name, row in means.iterrows()]
    console.table(["controller", "delay s", "travel s", "stops"], rows)
    for name, words in ((label, "The learned controller"), (PRETRAINED, f"The shipped model, {PRETRAINED},")):
        change = means["delay"][name] / means["delay"]["program"] - 1
        console.say(f"{words} has {abs(change):.0%} {'less' if change < 0 else 'more'} delay than the program.")
    plot(runs=[run.path], quiet=True)
    watch(controller=str(run), gif=(animation := run.path / "animation.gif"), gif_seconds=60, quiet=True)
    console.say(f"Report: {comparison.report}\nAnimation: {animation}\nTraining curves: {run.path / 'plots'}")
    return run.path
