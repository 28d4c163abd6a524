"""What a plan's episode is worth, as a whole and at each signal."""

from collections import defaultdict
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple, Protocol

from tsc.retiming.flows import Approach, Flows
from tsc.retiming.scheme import TimingPlan

STARVED_SECONDS = 120.0  # of mean delay on one approach
NEARLY_STARVED_SECONDS = 0.8 * STARVED_SECONDS  # from which the search steers away
_FAULT_SHARE = 0.5  # by which a fault of its lamps raises a signal's cost
START_UP_SECONDS = 300.0  # a fault so early is left to `with_safe_start`


class Score(NamedTuple):
    """One episode of a plan."""

    delay: float  # per vehicle, as in every other table
    gridlock: bool
    lamp_faults: int
    waits: Mapping[Approach, float]  # the mean delay on each approach
    costs: Mapping[str, float]  # the seconds lost at each signal, with penalties for starving and for faults


class Simulator(Protocol):
    """Runs plans in SUMO within a budget.

    Attributes:
        batch: The even number of episodes that keeps its workers busy.
    """

    batch: int

    def run(self, trials: Sequence[tuple[TimingPlan, int]], activity: str) -> list[Score]:
        """Score each plan on its seed. The `activity` is for the progress line."""

    def faulty_at_start(self, plans: Sequence[TimingPlan]) -> list[list[str]]:
        """Run only the start of each plan, and list the signals at which the audit finds a fault."""

    def affordable(self) -> tuple[float, float]:
        """Estimate how many episodes the budget has left, and how many it has in all."""


class Scorer:
    """Turns the results of `try_plan` into scores.

    Attributes:
        shares: What `try_plan` needs to know of the roads.
    """

    def __init__(self, flows: Flows) -> None:
        self._approaches = sorted({approach for shares in flows.bound_for.values() for approach in shares})
        numbers = {approach: number for number, approach in enumerate(self._approaches)}
        self.shares = {
            road: {numbers[approach]: share for approach, share in shares.items()}
            for road, shares in flows.bound_for.items()
        }
        self._vehicles = {approach: flow * flows.seconds for approach, flow in flows.approaches().items()}
        self._usual = sum(self._vehicles.values()) / len(self._vehicles)

    def score(self, result: Mapping[str, Any]) -> Score:
        """Score one episode. In the penalty a quiet side street weighs as much as an average approach."""
        waits, costs = {}, defaultdict[str, float](float)
        for approach, lost in zip(self._approaches, result["lost"], strict=True):
            costs[approach.signal] += lost
            if vehicles := self._vehicles.get(approach):
                waits[approach] = lost / vehicles
                excess = max(waits[approach] - NEARLY_STARVED_SECONDS, 0)
                costs[approach.signal] += excess * self._usual
        faults = result["faults"]
        for signal in {signal for signal, times, first in faults if times > 1 or first > START_UP_SECONDS}:
            costs[signal] += _FAULT_SHARE * costs[signal] + 1
        return Score(result["delay"], bool(result["gridlock"]), sum(times for _, times, _ in faults), waits, costs)
