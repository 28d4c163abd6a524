"""The scenarios and conditions that the episodes of one training take in turn."""

import math
from collections.abc import Mapping
from dataclasses import dataclass, replace
from pathlib import Path
from typing import NamedTuple

from tsc.scenario.description import ScenarioOptions
from tsc.sim.conditions.options import ConditionOptions
from tsc.sim.layout import NO_PADDING, Sizes
from tsc.sim.site import Site, load_site
from tsc.sim.timing import TimingOptions


class SiteOptions(NamedTuple):
    """All the options that `load_site` takes."""

    scenario: ScenarioOptions
    timing: TimingOptions
    conditions: ConditionOptions


def site_with(scenario: str, options: SiteOptions, padding: Sizes = NO_PADDING) -> Site:
    """Load the site that `options` describe, with another scenario."""
    return load_site(replace(options.scenario, scenario=scenario), options.timing, options.conditions, padding=padding)


class Member(NamedTuple):
    """One scenario. Only its names are kept, so memory does not grow with the number of scenarios."""

    name: str
    scenario: str  # as --scenario takes it
    files: dict[Path, str]  # by their paths from the folder that they share; none for a scenario that has a name
    network: str  # the SHA-256 of its road network

    def moved_to(self, folder: Path) -> "Member":
        """Give the same scenario with its files in another folder."""
        return self._replace(scenario=str(folder / self.files[Path(self.scenario)])) if self.files else self


@dataclass(frozen=True)
class Rotation:
    """The scenarios of a training that has several, or several conditions."""

    training: tuple[Member, ...]
    held_out: tuple[Member, ...]
    conditions: tuple[tuple[str, SiteOptions], ...]  # each with its words in --mix
    sizes: Sizes  # of the largest signals; all are padded to these
    most_signals: int  # in any training scenario
    signals: float  # the mean number in a training scenario
    hashes: Mapping[str, str]  # of all files; those held out are marked, so that none passes for trained on

    def turn(self, number: int, validating: bool) -> tuple[Member, int]:
        """Choose an episode's scenario, and the number of its conditions. In time each scenario meets all of those."""
        members = self.held_out if validating and self.held_out else self.training
        passes = number // math.lcm(len(members), len(self.conditions))
        return members[number % len(members)], (number + passes) % len(self.conditions)

    def site(self, member: Member, conditions: int) -> Site:
        """Load one scenario under the conditions with that number."""
        return site_with(member.scenario, self.conditions[conditions][1], self.sizes)
