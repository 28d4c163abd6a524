"""A run's options, checked and resolved once. Whatever lies below gets the part that it needs."""

from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tsc.config.policy import ControllerOption, plain_policy, resolve_policy
from tsc.options import build, plain
from tsc.runtime.job import RuntimeOptions, TrainOptions
from tsc.runtime.policy import Policy
from tsc.scenario import catalog, sumo_options
from tsc.scenario.description import ScenarioOptions
from tsc.sim.timing import TimingOptions

SITE_OPTIONS = (ScenarioOptions, TimingOptions)
RUN_OPTIONS = (ControllerOption, *SITE_OPTIONS, TrainOptions, RuntimeOptions)


@dataclass(frozen=True)
class RunConfig:
    """Its paths mean the same from any working directory."""

    scenario: ScenarioOptions
    timing: TimingOptions
    policy: Policy
    training: TrainOptions
    runtime: RuntimeOptions

    def plain(self) -> dict[str, Any]:
        """As run.json stores it."""
        return plain_policy(self.policy) | plain(self.scenario, self.timing, self.training, self.runtime)


def _absolute(name: str) -> str:
    return str(Path(name).resolve())


def resolve_site(values: Mapping[str, Any]) -> tuple[ScenarioOptions, TimingOptions]:
    own = build(ScenarioOptions, values)
    if own.scenario and not catalog.is_named(own.scenario):
        own = replace(own, scenario=str(catalog.locate(own.scenario)))
    arguments = own.sumo_args and sumo_options.absolute_arguments(own.sumo_args)
    return replace(own, routes=tuple(map(_absolute, own.routes)), sumo_args=arguments), build(TimingOptions, values)


def resolve_training(values: Mapping[str, Any]) -> TrainOptions:
    own = build(TrainOptions, values)
    weights, replays = own.load_weights and _absolute(own.load_weights), tuple(map(_absolute, own.load_replay))
    return replace(own, load_weights=weights, load_replay=replays)


def resolve_run(values: Mapping[str, Any]) -> RunConfig:
    policy = resolve_policy(values)
    return RunConfig(*resolve_site(values), policy, resolve_training(values), build(RuntimeOptions, values))
