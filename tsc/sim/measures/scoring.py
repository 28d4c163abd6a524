"""Score an episode from SUMO's trip records, which cover every vehicle that was due."""

from collections.abc import Collection, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.etree.ElementTree import Element
from xml.parsers.expat import errors

import numpy as np

from tsc.arrays import Array, Arrays
from tsc.errors import InputError
from tsc.scenario.xmlfiles import seconds
from tsc.sim.measures.approach_time import approach_time
from tsc.sim.sumo import vanished
from tsc.sim.sumo.launch import Launch, cut_short
from tsc.sim.sumo.obstacles import OBSTACLE
from tsc.sim.truth import CAR, PEDESTRIAN

RouteEnds = Mapping[str, tuple[str, str]]  # the first and the last road of vehicles' routes, by id
GRIDLOCK_SECONDS = 300.0
_ENDS_TOO_SOON = (errors.XML_ERROR_NO_ELEMENTS, errors.XML_ERROR_UNCLOSED_TOKEN, errors.XML_ERROR_PARTIAL_CHAR)


class Trips(NamedTuple):
    """The columns of the tables that a user's metric gets. docs/reference/measurement.md explains each."""

    vehicles: Arrays
    pedestrians: Arrays
    places: Arrays  # not for metrics: the lane and the position at which each of the vehicles entered and arrived


class People(NamedTuple):
    """What it takes to count delay by people: each vehicle's class, and how many ride in it."""

    classes: Mapping[str, str]  # by vehicle type
    occupancy: Mapping[str, float]  # by class

    def metrics(self, trips: Sequence[Element], delay: Array, pedestrians: Mapping[str, float]) -> dict[str, float]:
        """Compute `person_delay`, and each class's delay if there are several. A pedestrian's is the time stood.

        Args:
            trips: SUMO's trip records.
            delay: The seconds of delay of each.
            pedestrians: The pedestrians' metrics, or nothing.
        """
        classes = self.classes_of(trips)
        means = {str(name): delay[classes == name].mean() for name in np.unique(classes)}
        people = {name: (classes == name).sum() * self.occupancy.get(name, 1) for name in means}
        if pedestrians:
            means[PEDESTRIAN], people[PEDESTRIAN] = pedestrians["person_wait"], pedestrians["persons"]
        metrics = {"person_delay": sum(means[name] * people[name] for name in means) / sum(people.values())}
        if len(means) > 1:
            metrics |= {f"delay_{name}": mean for name, mean in means.items()}
        return metrics

    def classes_of(self, trips: Sequence[Element]) -> Array:
        """List the vehicle class of each of SUMO's trip records."""
        return np.array([self._class_of(trip.attrib["vType"]) for trip in trips])

    def _class_of(self, kind: str) -> str:
        """Find the class of a vehicle type. SUMO names the type of one that is changed on its way TYPE@VEHICLE."""
        return self.classes.get(kind) or self.classes.get(kind.partition("@")[0], CAR)


def _column(records: Sequence[Element], attribute: str) -> Array:
    """Read one attribute of each record as a number."""
    values = [record.attrib[attribute] for record in records]
    try:
        return np.array(values, float)
    except ValueError:  # with SUMO's option human-readable-time
        return np.array([seconds(value) for value in values])


def _read(path: Path) -> Element:
    """Parse one of SUMO's outputs. Raise `DiskError` if it was cut short, and `InputError` if an id has spoilt it."""
    try:
        return ElementTree.parse(path).getroot()
    except ElementTree.ParseError as error:
        if errors.messages[error.code] in _ENDS_TOO_SOON:
            raise cut_short(path) from None
        line, column = error.position
        record = path.read_text(encoding="utf-8", errors="replace").split("\n")[line - 1]
        excerpt = record[max(column - 30, 0) : column + 10]
        raise InputError(
            f"SUMO's records cannot be read, because they are not XML near '{excerpt}'. "
            "SUMO does not escape &, < or \" in the id of a road. Rename that road in the scenario's files."
        ) from None


def _has_departed(record: Element) -> bool:
    return not record.attrib["depart"].startswith("-")


def _without_obstacles(records: Sequence[Element]) -> list[Element]:
    """Leave out the standing vehicles that make an incident."""
    return [record for record in records if not record.attrib["id"].startswith(OBSTACLE)]


def _without_untriggered(
    trips: list[Element], waiting: int, pending: Collection[str], end: float, step: float
) -> list[Element]:
    """Leave out vehicles that nobody triggered. SUMO records them as due at 0 s, but does not count them as waiting."""
    outside = [trip for trip in trips if not _has_departed(trip)]
    delays = _column(outside, "departDelay")
    untriggered = max(int((delays >= step).sum()) - waiting, 0)
    since_0 = [trip for trip, delay in zip(outside, delays, strict=True) if delay > end - step]
    dropped = set([trip for trip in since_0 if trip.attrib["id"] not in pending][:untriggered])
    return [trip for trip in trips if trip not in dropped]


def _check_complete(
    launch: Launch, trips: Sequence[Element], counters: Mapping[str, Mapping[str, str]], begin: float
) -> None:
    """Fail unless every vehicle that was due has one of these records."""
    log = launch.messages()
    recorded = {trip.attrib["id"] for trip in trips}
    vanished.check_log(counters, log, recorded)
    if not launch.scenario.calibrators:
        vanished.check_arrivals(trips)
    departed = sum(map(_has_departed, trips))
    missing = max(int(counters["vehicles"]["inserted"]) - launch.ended_before_begin - departed, 0)
    missing += max(int(counters["vehicles"]["waiting"]) - (len(trips) - departed), 0)
    if not launch.scenario.discards and launch.summary.exists():
        missing += int(_column(_read(launch.summary)[-1:], "discarded").sum())
    vanished.check_count(missing, launch.as_run, begin, log, recorded)


def _walks(records: Element) -> dict[str, list[Element]]:
    """List the walks that each person has begun, by id. Those who have begun none are left out."""
    persons = records.iter("personinfo")
    walks = {person.attrib["id"]: list(filter(_has_departed, person.iter("walk"))) for person in persons}
    return {person: begun for person, begun in walks.items() if begun}


def _pedestrians(walks: Mapping[str, Sequence[Element]]) -> dict[str, float]:
    """Score the waits of the persons who have begun a walk."""
    if not walks:
        return {}
    waits = _column([walk for of_person in walks.values() for walk in of_person], "waitingTime").clip(0)
    return {"persons": len(walks), "person_wait": waits.sum() / len(walks), "person_wait_max": waits.max(initial=0)}


def _pedestrians_table(walks: Mapping[str, Sequence[Element]]) -> Arrays:
    """Make a row of each person who has begun a walk."""
    return {
        "id": np.array(list(walks), str),
        "depart": _column([begun[0] for begun in walks.values()], "depart"),
        "wait": np.array([_column(begun, "waitingTime").clip(0).sum() for begun in walks.values()], float),
    }


def _vehicles_table(trips: Sequence[Element], end: float, people: People, route_ends: RouteEnds) -> Arrays:
    """Make a row of each vehicle that was due. `route_ends` fill in the roads that a record lacks."""
    entered = np.array([_has_departed(trip) for trip in trips])
    depart, arrival = _column(trips, "depart"), _column(trips, "arrival")
    wait_to_enter, classes = _column(trips, "departDelay"), people.classes_of(trips)
    origins, destinations = [], []
    for trip in trips:
        first, last = route_ends.get(trip.attrib["id"], ("", ""))
        origins.append(trip.attrib["departLane"].rpartition("_")[0] or first)
        destinations.append(trip.attrib["arrivalLane"].rpartition("_")[0] or last)
    table = {
        "id": np.array([trip.attrib["id"] for trip in trips]),
        "vehicle_class": classes,
        "people": np.array([people.occupancy.get(name, 1) for name in classes], float),
        "origin": np.array(origins),
        "destination": np.array(destinations),
        "due": np.where(entered, depart, end) - wait_to_enter,
        "depart": np.where(entered, depart, np.nan),
        "arrival": np.where(arrival >= 0, arrival, np.nan),
        "entered": entered,
        "arrived": arrival >= 0,
        "delay": _column(trips, "timeLoss") + wait_to_enter,
        "wait_to_enter": wait_to_enter,
        "travel_time": _column(trips, "duration") + wait_to_enter,
        "wait": _column(trips, "waitingTime"),
        "stops": _column(trips, "waitingCount").astype(int),
        "distance": np.where(entered, _column(trips, "routeLength"), 0.0),
    }
    if _emissions(trips):
        emitted = [list(trip.iter("emissions")) if _has_departed(trip) else [] for trip in trips]
        table["co2_kg"] = np.array([_column(records, "CO2_abs").sum() / 1e6 for records in emitted])
    return table


def _places_table(trips: Sequence[Element]) -> Arrays:
    """Make a row of each vehicle's first and last lane, with its metres along each. A lane not yet known is empty."""
    return {
        "depart_lane": np.array([trip.attrib["departLane"] for trip in trips]),
        "depart_position": _column(trips, "departPos"),
        "arrival_lane": np.array([trip.attrib["arrivalLane"] for trip in trips]),
        "arrival_position": _column(trips, "arrivalPos"),
    }


def _emissions(trips: Sequence[Element]) -> dict[str, float]:
    """Add up the CO2, but only if every vehicle that entered has a record of it."""
    found = [record for trip in trips if _has_departed(trip) for record in trip.iter("emissions")]
    if not found or len(found) < sum(map(_has_departed, trips)):
        return {}
    return {"co2_kg": _column(found, "CO2_abs").sum() / 1e6}


def score(
    launch: Launch,
    begin: float,
    end: float,
    signal_of_road: Mapping[str, str],
    people: People,
    pending: Collection[str],
    route_ends: RouteEnds | None = None,
) -> tuple[dict[str, float], Trips | None]:
    """Score an episode after SUMO has closed.

    Args:
        launch: The episode's files.
        begin: Its begin, in seconds.
        end: Its end, in seconds.
        signal_of_road: The signal at the end of each road, for `approach_time`.
        people: The classes and occupancy of its vehicles.
        pending: The vehicles that waited to enter at its end.
        route_ends: Those of its unfinished trips and of a saved state's, if the trips are wanted too.

    Returns:
        The metrics by name, or nothing if no vehicle was due. Those of routes, pedestrians and CO2 are there only if
        all were recorded. Then the trips, if they are wanted.
    """
    scenario = launch.scenario
    duration = end - begin
    records = _read(launch.trips)
    counters = {child.tag: child.attrib for child in _read(launch.statistics)}
    waiting = int(counters["vehicles"]["waiting"])
    trips = _without_untriggered(records.findall("tripinfo"), waiting, pending, end, scenario.step)
    _check_complete(launch, trips, counters, begin)
    if not (trips := _without_obstacles(trips)):
        return {}, None
    entered = sum(map(_has_departed, trips))
    wait_to_enter = _column(trips, "departDelay")
    delay = _column(trips, "timeLoss") + wait_to_enter
    waits = _column(trips, "waitingTime")
    arrived = int((_column(trips, "arrival") >= 0).sum())
    walks = {}
    if scenario.settings.get("pedestrian.model") != "nonInteracting":  # there nobody stops at a red
        walks = _walks(records if launch.persons == launch.trips else _read(launch.persons))
    pedestrians = _pedestrians(walks)
    metrics = {
        "delay": delay.mean(),
        "travel_time": (_column(trips, "duration") + wait_to_enter).mean(),
        "vehicles": len(delay),
        "arrived": arrived,
        "undeparted": len(trips) - entered,
        "stops": _column(trips, "waitingCount").mean(),
        "queue": waits.sum() / duration,
        "throughput": arrived * 3600 / duration,
        "delay_p95": np.percentile(delay, 95),
        "wait_p95": np.percentile(waits, 95),
        "wait_max": waits.max(),
        "emergency_brakings": int(counters["safety"]["emergencyBraking"]),
        "collisions": int(counters["safety"]["collisions"]) - launch.obstacle_collisions(),
        "teleports": int(counters["teleports"]["total"]),
        **pedestrians,
        **people.metrics(trips, delay, pedestrians),
        **_emissions(trips),
    }
    if launch.routes:
        routes = _without_obstacles(_read(launch.routes).findall("vehicle"))
        metrics |= approach_time(routes, entered, signal_of_road, end, scenario.step)
    rounded = {name: value if isinstance(value, int) else round(float(value), 4) for name, value in metrics.items()}
    if route_ends is None:
        return rounded, None
    vehicles = _vehicles_table(trips, end, people, route_ends)
    return rounded, Trips(vehicles, _pedestrians_table(walks), _places_table(trips))
