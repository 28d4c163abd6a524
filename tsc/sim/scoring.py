"""Score an episode from SUMO's trip records, which cover every vehicle that was due."""

import re
from collections.abc import Mapping
from html import unescape
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

import numpy as np

from tsc.arrays import Array
from tsc.errors import RunError
from tsc.scenario.xmlfiles import seconds
from tsc.sim.approach_time import approach_time
from tsc.sim.sumo import vanished
from tsc.sim.sumo.connection import OBSTACLE
from tsc.sim.sumo.launch import Launch
from tsc.sim.truth import CAR, PEDESTRIAN

GRIDLOCK_SECONDS = 300.0
_OBSTACLES = re.compile(f'<(tripinfo|vehicle) id="{OBSTACLE}[^>]*?(?:/>|>.*?</\\1>)', re.DOTALL)


class People(NamedTuple):
    classes: Mapping[str, str]  # by vehicle type
    occupancy: Mapping[str, float]  # by class

    def metrics(self, vehicles: str, delay: Array, pedestrians: Mapping[str, float]) -> dict[str, float]:
        """`vehicles` are trip records, each with its `delay`. A pedestrian's delay is the time stood."""
        types = re.findall(' vType="([^"]*)"', vehicles)
        own = {name: self._class_of(unescape(name)) for name in set(types)}
        classes = np.array([own[name] for name in types])
        means = {name: delay[classes == name].mean() for name in sorted(set(own.values()))}
        people = {name: (classes == name).sum() * self.occupancy.get(name, 1) for name in means}
        if pedestrians:
            means[PEDESTRIAN], people[PEDESTRIAN] = pedestrians["person_wait"], pedestrians["persons"]
        by_class = {f"delay_{name}": mean for name, mean in means.items() if len(means) > 1}
        return {"person_delay": sum(means[name] * people[name] for name in means) / sum(people.values()), **by_class}

    def _class_of(self, kind: str) -> str:
        """SUMO gives a vehicle that is changed on its way a type of its own, named TYPE@VEHICLE."""
        return self.classes.get(kind) or self.classes.get(kind.partition("@")[0], CAR)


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


def score(
    launch: Launch, begin: float, end: float, signal_of_road: Mapping[str, str], people: People
) -> dict[str, float]:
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
    if OBSTACLE in vehicles:
        text, vehicles = _OBSTACLES.sub("", text), "".join(own for own in records if f' id="{OBSTACLE}' not in own)
        undeparted = int((_column(vehicles, "depart") < 0).sum())
    if not vehicles:
        return {}
    outside = _column(vehicles, "departDelay")
    delay = _column(vehicles, "timeLoss") + outside
    waits = _column(vehicles, "waitingTime")
    arrived = int((_column(vehicles, "arrival") >= 0).sum())
    pedestrians = _pedestrians(text if launch.persons == launch.trips else _finished(launch.persons))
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
        **pedestrians,
        **people.metrics(vehicles, delay, pedestrians),
    }
    if launch.routes:
        entered = len(delay) - undeparted
        metrics |= approach_time(
            _OBSTACLES.sub("", _finished(launch.routes)), entered, signal_of_road, end, scenario.step
        )
    if "<emissions " in text:
        metrics["co2_kg"] = _column(text, "CO2_abs").sum() / 1e6
    return {name: value if isinstance(value, int) else round(float(value), 4) for name, value in metrics.items()}
