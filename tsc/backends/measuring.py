"""Measure test episodes by a user's metrics, in the host of their code.

That is never the process of the episode: a trained run has its own copy of the code, perhaps of the same file.
"""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass

from tsc.backends.hosts import Hosts
from tsc.plugins.code import Code
from tsc.plugins.loading import files_read
from tsc.residents.seeding import seed_global_generators
from tsc.sim.measures.scoring import Trips
from tsc.sim.measures.user_metrics import measure
from tsc.sim.metrics import Metric


@dataclass(frozen=True)
class Metrics:
    """The metrics that a command was asked for, and the version of the code of those that are a user's."""

    listed: tuple[Metric, ...] = ()
    code: Code | None = None

    @property
    def of_user(self) -> list[Metric]:
        """Those that are a user's functions, and so need each episode's trips."""
        return [metric for metric in self.listed if metric.source]

    @property
    def sumo_options(self) -> Mapping[str, object]:
        """The options without which SUMO does not record them all."""
        return {name: value for metric in self.listed for name, value in metric.sumo_options.items()}

    def measure(self, trips: Trips, seed: int, hosts: Hosts) -> tuple[dict[str, float], dict[str, str]]:
        """Compute the user's metrics of one episode. Returns them by name, and the files that their code has read."""
        return hosts.call(self.code, _measure_here, self.of_user, trips, seed)


def _measure_here(metrics: Sequence[Metric], trips: Trips, seed: int) -> tuple[dict[str, float], dict[str, str]]:
    values = {}
    for metric in metrics:
        seed_global_generators(seed)
        values[metric.name] = measure(metric, trips, seed)
    return values, files_read()
