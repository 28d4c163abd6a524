"""A run's options, checked and resolved once. Whatever lies below gets the part that it needs."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

from tsc.config.policy import ControllerOption, plain_policy, resolve_policy
from tsc.options import build, not_taken, option, plain
from tsc.plugins.component import Component
from tsc.policies.config import PolicyConfig
from tsc.runtime.job import RuntimeOptions, TrainOptions
from tsc.scenario import catalog, sumo_options
from tsc.scenario.description import ScenarioOptions
from tsc.sim.conditions.options import ROADSIDE, ROADSIDE_RANGE, ConditionOptions
from tsc.sim.metrics import Metric
from tsc.sim.timing import TimingOptions
from tsc.store.shipped import absolute_run


@dataclass(frozen=True)
class ScenariosOption:
    scenario: tuple[str, ...] = option(
        (), "bundled or RESCO names, .sumocfg or .net.xml files, or folders of scenarios", paths=True
    )


SITE_OPTIONS = (ScenarioOptions, TimingOptions, ConditionOptions)
RUN_OPTIONS = (ControllerOption, *SITE_OPTIONS, TrainOptions, RuntimeOptions)


@dataclass(frozen=True)
class RunConfig:
    """Its paths mean the same from any working directory."""

    scenario: ScenarioOptions
    timing: TimingOptions
    conditions: ConditionOptions
    policy: PolicyConfig
    training: TrainOptions
    runtime: RuntimeOptions
    scenarios: tuple[str, ...] = ()  # if there are several; `scenario` then has the first

    @property
    def site_options(self) -> tuple[ScenarioOptions, TimingOptions, ConditionOptions]:
        return self.scenario, self.timing, self.conditions

    def plain(self) -> dict[str, Any]:
        """As run.json stores it."""
        values = plain_options(self.policy, *self.site_options, self.training, self.runtime)
        return values | {"scenario": list(self.scenarios)} if self.scenarios else values


def plain_options(policy: PolicyConfig, *others: Any) -> dict[str, Any]:
    """The policy's come first, and keep a name that a late option of ours has too."""
    own = plain_policy(policy)
    return own | {name: value for name, value in plain(*others).items() if name not in own}


def _absolute(name: str) -> str:
    return str(Path(name).resolve())


def resolve_site(
    values: Mapping[str, Any], components: Iterable[Component] = ()
) -> tuple[ScenarioOptions, TimingOptions, ConditionOptions]:
    """An option of the user's own `components` keeps its meaning, even if a condition has the same name."""
    conditions = build(ConditionOptions, not_taken(values, (component.owner for component in components)))
    own = build(
        ScenarioOptions, {"sensor_range": ROADSIDE_RANGE, **values} if conditions.sensors in ROADSIDE else values
    )
    if own.scenario and not catalog.is_named(own.scenario):
        own = replace(own, scenario=str(catalog.locate(own.scenario)))
    arguments = own.sumo_args and sumo_options.absolute_arguments(own.sumo_args)
    own = replace(own, routes=tuple(map(_absolute, own.routes)), sumo_args=arguments)
    return own, build(TimingOptions, values), conditions


def resolve_training(values: Mapping[str, Any], components: Iterable[Component]) -> TrainOptions:
    own = build(TrainOptions, not_taken(values, (component.owner for component in components)))
    weights, replays = own.load_weights and absolute_run(own.load_weights), tuple(map(absolute_run, own.load_replay))
    own = replace(own, load_weights=weights, load_replay=replays, validate_on=catalog.scenarios_in(own.validate_on))
    return replace(own, metric=Metric.named(own.metric).name)


def resolve_run(values: Mapping[str, Any]) -> RunConfig:
    policy = resolve_policy(values)
    scenarios = catalog.scenarios_in(build(ScenariosOption, {"scenario": values.get("scenario") or ()}).scenario)
    site = resolve_site({**values, "scenario": next(iter(scenarios), None)}, policy.components)
    training, runtime = resolve_training(values, policy.components), build(RuntimeOptions, values)
    return RunConfig(*site, policy, training, runtime, scenarios * (len(scenarios) > 1))
