"""How well the vehicles that pass in SUMO match the counts."""

import math
from collections import Counter
from collections.abc import Mapping
from pathlib import Path

from tsc.importers.counts.demand import Demand, MovementFinder
from tsc.importers.counts.network.geometry import Route
from tsc.importers.counts.volumes.window import Key, Window
from tsc.importers.report import Report, Table
from tsc.importers.tools import run_tool
from tsc.scenario.sumo_options import SCORING
from tsc.scenario.xmlfiles import elements
from tsc.seeds import VALIDATION

GOOD_GEH, GOOD_SHARE, GOOD_TOTAL = 5, 0.85, 0.05  # the usual test of a traffic model


def geh(simulated: float, counted: float) -> float:
    """Compute the GEH statistic, the usual distance between two flows in vehicles per hour."""
    return math.sqrt(2 * (simulated - counted) ** 2 / (simulated + counted)) if simulated + counted else 0.0


def trial_run(config: Path, ways: Mapping[Key, Route], scratch: Path, source: str) -> Counter[Key]:
    """Count the vehicles that make each movement in a run of plain SUMO. `scratch` is in the scenario's folder."""
    output = f"{scratch.name}/driven.xml"
    record = ("--vehroute-output", output, "--vehroute-output.exit-times", "--vehroute-output.write-unfinished")
    rules = (f"--{name}={value}" for name, value in SCORING.items() if not name.startswith("tripinfo"))
    quiet = ("--no-step-log", "--no-warnings", "--vehroute-output.last-route")
    run_tool(
        "sumo", f"-c={config.name}", "--seed", VALIDATION, *record, *rules, *quiet, folder=config.parent, source=source
    )
    movements = MovementFinder(ways)
    passed = Counter[Key]()
    for tag, values, _, _ in elements(config.parent / output):
        if tag == "route":
            edges_left = sum(not time.startswith("-") for time in values.get("exitTimes", "").split())
            passed.update(key for key, _ in movements.along(tuple(values["edges"].split()[: edges_left + 1])))
    return passed


def report_fit(window: Window, ways: Mapping[Key, Route], demand: Demand, passed: Counter[Key], report: Report) -> None:
    """Add to the report how the counts compare with the `demand` and with what `passed` in the trial run."""
    movements = MovementFinder(ways)
    planned = Counter[Key]()
    for route, count in sum(demand, Counter[Route]()).items():
        for key, _ in movements.along(route):
            planned[key] += count
    # A movement without vehicles gets none, and would flatter the share.
    scores = {key: geh(passed[key] * 60 / window.minutes, window.flow(key)) for key in window.places}
    good = sum(score < GOOD_GEH for score in scores.values())
    simulated = sum(passed[key] for key in scores)
    hours = window.minutes / 60
    report.made.append(
        f"A trial run under the scenario's own program: {simulated:,} vehicles passed, {simulated / window.total:.0%} "
        f"of the sheet's {window.total:,}, and {good} of {len(scores)} movements ({good / len(scores):.0%}) have a GEH "
        f"under {GOOD_GEH}."
    )
    near = abs(simulated / window.total - 1) <= GOOD_TOTAL or geh(simulated / hours, window.total / hours) < GOOD_GEH
    if good < GOOD_SHARE * len(scores) or not near:
        report.made[-1] += (
            f" That is a poor fit: the usual aim is {GOOD_SHARE:.0%} of the movements, and a total within "
            f"{GOOD_TOTAL:.0%}. Where fewer vehicles pass than the demand holds, the lanes or the program cannot carry "
            "them."
        )
    rows = [
        (
            *map(str, key),
            ways[key][0],
            ways[key][-1],
            sum(window.counts[key]),
            planned[key],
            passed[key],
            f"{score:.1f}",
        )
        for key, score in scores.items()
    ]
    header = ("INTID", "Movement", "From", "To", "Counted", "Demand", "Simulated", "GEH")
    report.table = Table(
        f"Vehicles in {window.minutes} minutes, and the GEH of their hourly rates", header, rows, left=4
    )
