"""Score an episode from SUMO's trip records, which cover every vehicle that was due."""

import re
from collections.abc import Mapping
from pathlib import Path
from xml.etree import ElementTree

import numpy as np

from tsc.arrays import Array
from tsc.errors import RunError
from tsc.scenario.xmlfiles import seconds
from tsc.sim.approach_time import approach_time
from tsc.sim.sumo import vanished
from tsc.sim.sumo.launch import Launch

GRIDLOCK_SECONDS = 300.0


def _column(text: str, attribute: str) -> Array:
    """An attribute's values. SUMO escapes quotes inside ids, so an id cannot pass for an attribute."""
    values = re.findall(f' {attribute}="([^"]*)"', text)
    try:
        return np.array(values, float)
    except ValueError:
        return np.array([seconds(value) for value in values])


def _finished(path: Path) -> str:
    text = path.read_text(encoding="utf-8", errors="replace")
    if not text.rstrip().endswith(("</tripinfos>", "</statistics>", "</summary>", "</routes>")):
        raise RunError(f"SUMO could not finish writing {path}. Make room on that disk, or set TMPDIR to another.")
    return text


def _due(records: list[str], waiting: int, end: float, step: float) -> list[str]:
    """Leave out vehicles that nobody triggered. SUMO records them as due at 0 s, but does not count them as waiting."""
    outside = [number for number, record in enumerate(records) if ' depart="-' in record]
    delays = _column("".join(records[number] for number in outside), "departDelay")
    untriggered = max(int((delays >= step).sum()) - waiting, 0)
    # A vehicle that really waited since 0 s has the same metrics, so it does not matter which are taken.
    dropped = set([number for number, delay in zip(outside, delays, strict=True) if delay > end - step][:untriggered])
    return [record for number, record in enumerate(records) if number not in dropped]


def _pedestrians(text: str) -> dict[str, float]:
    """Metrics for the persons who have begun a walk."""
    walks = ["".join(re.findall(r'<walk depart="[^-][^>]*>', person)) for person in text.split("<personinfo ")[1:]]
    if not (count := sum(map(bool, walks))):
        return {}
    waits = _column("".join(walks), "waitingTime").clip(0)
    return {"persons": count, "person_wait": waits.sum() / count, "person_wait_max": waits.max(initial=0)}


def score(launch: Launch, begin: float, end: float, signal_of_road: Mapping[str, str]) -> dict[str, float]:
    """Metrics for the vehicles, and for routes, pedestrians and CO2 where recorded. Empty if none was due."""
    scenario, duration, text = launch.scenario, end - begin, _finished(launch.trips)
    counters = {child.tag: child.attrib for child in ElementTree.fromstring(_finished(launch.statistics))}
    records = _due(re.findall(r"<tripinfo [^>]*>", text), int(counters["vehicles"]["waiting"]), end, scenario.step)
    vehicles = "".join(records)
    undeparted = int((_column(vehicles, "depart") < 0).sum())
    log = launch.messages()
    vanished.check(counters, log, len(records) - undeparted, undeparted, launch.earlier)
    if launch.scale >= 1 and not scenario.discards and launch.summary.exists():
        last_step = _finished(launch.summary).rpartition("<step ")[2]
        vanished.check_discarded(int(_column(last_step, "discarded").sum()), log)
    if not vehicles:
        return {}
    outside = _column(vehicles, "departDelay")
    delay = _column(vehicles, "timeLoss") + outside
    waits = _column(vehicles, "waitingTime")
    arrived = int((_column(vehicles, "arrival") >= 0).sum())
    metrics = {
        "delay": delay.mean(),
        "travel_time": (_column(vehicles, "duration") + outside).mean(),
        "vehicles": len(delay),
        "arrived": arrived,
        "undeparted": undeparted,
        "stops": _column(vehicles, "waitingCount").mean(),
        "queue": waits.sum() / duration,
        "throughput": arrived * 3600 / duration,
        "delay_p95": np.percentile(delay, 95),
        "wait_p95": np.percentile(waits, 95),
        "wait_max": waits.max(),
        "emergency_brakings": int(counters["safety"]["emergencyBraking"]),
        "collisions": int(counters["safety"]["collisions"]),
        "teleports": int(counters["teleports"]["total"]),
        **_pedestrians(text if launch.persons == launch.trips else _finished(launch.persons)),
    }
    if launch.routes:
        entered = len(delay) - undeparted
        metrics |= approach_time(_finished(launch.routes), entered, signal_of_road, end, scenario.step)
    if "<emissions " in text:
        metrics["co2_kg"] = _column(text, "CO2_abs").sum() / 1e6
    return {name: value if isinstance(value, int) else round(float(value), 4) for name, value in metrics.items()}
