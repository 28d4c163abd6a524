"""A planner: every ten seconds, it tries each phase in a copy of the simulation, and holds the best.

tsc-run evaluate --scenario single --controller examples/own_planner.py:Planner --episodes 1
"""

import numpy as np

import tsc


class Planner(tsc.Controller):
    """Gives each signal the phase under which the traffic there loses the least time in the next 20 s."""

    def reset(self):
        self.next_plan = -np.inf
        self.scores = np.zeros((self.layout.count, self.layout.phases))

    def decide(self, traffic):
        if traffic.time >= self.next_plan:
            self.next_plan = traffic.time + 10
            # Candidate p asks every signal for its phase p, or for its last if it has fewer.
            candidates = np.minimum(np.arange(self.layout.phases)[:, None], self.layout.phase_count - 1)
            futures = self.look_ahead(candidates, seconds=20)
            self.scores = -np.array([future.signal_time_lost for future in futures]).T  # [signals, phases]
        return traffic.best(self.scores)


if __name__ == "__main__":
    result = tsc.compare("single", ["program", f"{__file__}:Planner"], episodes=2, end=600)
    print(result.summary[["controller", "delay", "verdict"]])
