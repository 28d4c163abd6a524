"""The `demo` command."""

from collections.abc import Mapping
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsc.commands.evaluate import evaluate
from tsc.commands.plot import plot
from tsc.commands.train import train
from tsc.config.given import CommonOptions, with_config
from tsc.console import Console
from tsc.options import build, option, plain, refuse_unknown
from tsc.store.folder import fresh_path


@dataclass(frozen=True)
class DemoOptions:
    scenario: str = option("double", "the scenario")
    controller: str = option("dqn", "the algorithm")
    episodes: int = option(20, "training episodes", low=1)
    seed: int = option(0, "the training seed", low=0)


def owners(values: Mapping[str, Any]) -> list[type]:
    return [CommonOptions, DemoOptions]


def demo(**options: Any) -> Path:
    """Train, score the result against the scenario's program on the same test seeds, and plot."""
    given = with_config(options)
    refuse_unknown(given, owners(given), "demo")
    common, chosen = build(CommonOptions, given), build(DemoOptions, given)
    console = Console(common.quiet)
    run = train(**plain(chosen), out=common.out or fresh_path("demo"), quiet=common.quiet)
    console.say("Testing on 5 seeds that training never saw ...")
    tests = {
        "program": evaluate(chosen.scenario, "program", episodes=5, out=run.path / "program", quiet=True),
        chosen.controller: evaluate(controller=run, episodes=5, out=run.path / "learned", quiet=True),
    }
    means = {name: test.episodes[["delay", "travel_time", "stops"]].mean() for name, test in tests.items()}
    console.table(
        ["controller", "delay s", "travel s", "stops"],
        [[name, *(f"{v:.2f}" for v in row)] for name, row in means.items()],
    )
    change = means[chosen.controller]["delay"] / means["program"]["delay"] - 1
    console.say(
        f"The learned controller has {abs(change):.0%} {'less' if change < 0 else 'more'} delay than the program."
    )
    plot(runs=[run.path, *(test.path for test in tests.values())], out=run.path / "plots", quiet=True)
    console.say(f"Plots are in {run.path / 'plots'}")
    return run.path
