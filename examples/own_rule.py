"""A custom rule: serve the longest queue, with a bonus for staying.

tsc-run evaluate --scenario double --controller examples/own_rule.py:LongestQueue --bonus 3
"""

from dataclasses import dataclass

import tsc


class LongestQueue(tsc.Controller):
    """Picks the phase that serves the most vehicles within 60 m of the stop line."""

    @dataclass(frozen=True)
    class Options:
        bonus: float = tsc.option(2.0, "vehicles added to the current phase", low=0, search=(0, 10))

    def decide(self, traffic):
        scores = traffic.per_phase(traffic.per_link(traffic.distance < 60))  # [signals, phases]
        scores[self.layout.rows, traffic.phase] += self.options.bonus
        return traffic.best(scores)


if __name__ == "__main__":
    result = tsc.compare("single", ["program", f"{__file__}:LongestQueue"], episodes=3)
    print(result.summary[["controller", "delay", "verdict"]])
