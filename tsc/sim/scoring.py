"""Score an episode from SUMO's trip records, which cover every vehicle that was due."""

import re
from xml.etree import ElementTree

import numpy as np

from tsc.arrays import Array
from tsc.errors import InputError, RunError
from tsc.sim.launch import Launch
from tsc.sim.xmlfiles import seconds

GRIDLOCK_SECONDS = 300.0


def _column(text: str, attribute: str) -> Array:
    """An attribute's values. SUMO escapes quotes inside ids, so an id cannot pass for an attribute."""
    values = re.findall(f' {attribute}="([^"]*)"', text)
    try:
        return np.array(values, float)
    except ValueError:
        return np.array([seconds(value) for value in values])


def score(launch: Launch, begin: float, end: float) -> dict[str, float]:
    """Figures for the vehicles, and for pedestrians and CO2 where SUMO recorded them. Empty if none was due."""
    trips, statistics, duration = launch.trips, launch.statistics, end - begin
    from_state = "load-state" in launch.scenario.inputs
    text = trips.read_text(encoding="utf-8", errors="replace")
    if "</tripinfos>" not in text[-100:] or b"</statistics>" not in statistics.read_bytes():
        raise RunError(f"SUMO could not finish writing {trips}. Make room on that disk, or set TMPDIR to another.")
    vehicles = "".join(re.findall(r"<tripinfo [^>]*>", text))
    if not vehicles:
        return {}
    outside = _column(vehicles, "departDelay")
    delay = _column(vehicles, "timeLoss") + outside
    waits = _column(vehicles, "waitingTime")
    arrived = int((_column(vehicles, "arrival") >= 0).sum())
    summary = {child.tag: child.attrib for child in ElementTree.parse(statistics).getroot()}
    figures = {
        "delay": delay.mean(),
        "travel_time": (_column(vehicles, "duration") + outside).mean(),
        "vehicles": len(delay),
        "arrived": arrived,
        "undeparted": int((_column(vehicles, "depart") < 0).sum()),
        "stops": _column(vehicles, "waitingCount").mean(),
        "queue": waits.sum() / duration,
        "throughput": arrived * 3600 / duration,
        "delay_p95": np.percentile(delay, 95),
        "wait_p95": np.percentile(waits, 95),
        "wait_max": waits.max(),
        "emergency_brakings": int(summary["safety"]["emergencyBraking"]),
        "collisions": int(summary["safety"]["collisions"]),
        "teleports": int(summary["teleports"]["total"]),
    }
    if (missing := int(summary["vehicles"]["inserted"]) - len(delay) + figures["undeparted"]) > 0 and not from_state:
        raise InputError(
            f"{missing} vehicles left no trip record, so the delay would leave them out. Remove the parameters "
            "has.tripinfo.device and device.tripinfo.probability from the scenario's vehicles and types."
        )
    if "<personinfo " in text:
        walks = _column("".join(re.findall(r"<walk [^>]*>", text)), "waitingTime").clip(0)
        figures["persons"] = text.count("<personinfo ")
        figures["person_wait"] = walks.sum() / figures["persons"]
        figures["person_wait_max"] = walks.max(initial=0)
    if "<emissions " in text:
        figures["co2_kg"] = _column(text, "CO2_abs").sum() / 1e6
    return {name: value if isinstance(value, int) else round(float(value), 4) for name, value in figures.items()}
