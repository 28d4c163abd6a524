"""Custom metrics: how evenly delay is spread over the places where trips begin, and the delay of the worst one.

tsc-run compare --scenario double --controllers program,greedy --metric examples/own_metric.py:fairness
"""

import tsc


@tsc.metric(higher_is_better=True)
def fairness(trips):
    """Compute Jain's index of the origins' mean delays: 1 if all are equal, and 1 / n if one of n has all delay."""
    delays = trips.groupby("origin")["delay"].mean()
    return delays.mean() ** 2 / (delays**2).mean() if delays.any() else 1.0


@tsc.metric(unit="s")
def worst_origin(trips):
    """Find the mean delay of the origin that has the most."""
    return trips.groupby("origin")["delay"].mean().max()


if __name__ == "__main__":
    result = tsc.compare("single", ["program", "greedy"], metric=[fairness, worst_origin], episodes=3)
    print(result.summary[["controller", "fairness", "worst_origin", "delay"]])
