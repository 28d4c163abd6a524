"""Check an episode's trip records against SUMO's counters and its log, so that no vehicle drops out of the score."""

import re
from collections import Counter
from collections.abc import Collection, Iterable, Iterator, Mapping
from xml.etree.ElementTree import Element

from tsc.errors import InputError, RunError
from tsc.scenario.demand.departures import VEHICLES, Regular, Window, milliseconds
from tsc.scenario.demand.sources import read_sources
from tsc.scenario.description import Scenario

# SUMO discards a vehicle that enters too fast to stop at a link which the running program never gives a `G`.
_AT_A_SIGNAL = re.compile(r"Vehicle '(.*)' will not be able to depart .*\(tlLogic '(.*)' link (\d+) never switches")
_DISCARDED = re.compile(
    r"(?:Invalid depart\w+ definition for vehicle|Removing vehicle(?=.* no valid route)"
    r"|Departure speed for vehicle(?=.* too high)|Vehicle(?=.* (?:not be able|not allowed) to depart)) '([^']*)'"
)
_TELEPORT = re.compile(r"Teleporting vehicle .*")


def check_log(counters: Mapping[str, Mapping[str, str]], log: str, recorded: Collection[str]) -> None:
    """Fail if SUMO says that it moved or dropped a vehicle. `recorded` holds the ids that have a trip record."""
    if lost := {vehicle: rest for vehicle, *rest in _AT_A_SIGNAL.findall(log)}:
        vehicle, (signal, link) = next(iter(lost.items()))
        raise RunError(
            f"SUMO discarded {len(lost)} vehicles that were due, so the delay would leave them out. The first, "
            f"'{vehicle}', enters too fast to stop at signal '{signal}', whose program never gives link {link} a 'G'. "
            "Give these vehicles departSpeed=\"max\", or give that link a 'G' in some phase."
        )
    if teleports := int(counters["teleports"]["total"]):
        first = _TELEPORT.search(log)
        example = f"{first[0]} " if first else ""
        raise RunError(
            f"SUMO teleported vehicles {teleports} times although teleporting is off, so the delay would be too low. "
            f"{example}Correct the network or the route there."
        )
    if dropped := list(dict.fromkeys(name for name in _DISCARDED.findall(log) if name not in recorded)):
        raise _discarded_error(len(dropped), dropped[0], log)


def check_arrivals(trips: Iterable[Element]) -> None:
    """Fail if vehicles were deleted on their way, which SUMO records as arrivals."""
    if cut := [trip.attrib for trip in trips if trip.get("vaporized") in ("vaporizer", "calibrator")]:
        cause = cut[0]["vaporized"]
        fix = 'Give it jamThreshold="0".' if cause == "calibrator" else "Remove it, and end the routes there instead."
        raise InputError(
            f"A <{cause}> deleted {len(cut)} vehicles on their way, such as '{cut[0]['id']}', so the delay would be "
            f"too low. {fix}"
        )


def check_count(missing: int, scenario: Scenario, begin: float, log: str, recorded: Collection[str]) -> None:
    """Fail if SUMO's counters show vehicles that are `missing` from the records, in an episode from `begin`."""
    if missing > 0:
        example = next((name for name in _due(scenario, begin, recorded) if name not in recorded), "")
        raise _discarded_error(missing, example, log)


def _discarded_error(count: int, vehicle: str, log: str) -> InputError:
    """Make the error for `count` discarded vehicles, with what the `log` says of one `vehicle` among them."""
    said = next((line.partition(": ")[2] for line in log.splitlines() if f"'{vehicle}'" in line), "")
    if not said:
        cause = "Remove what deletes them from the scenario, such as a <vaporizer>."
    elif "speed" in said or "velocity" in said:
        cause = f'SUMO says: {said} Give those vehicles departSpeed="max", or more room.'
    else:
        cause = f"SUMO says: {said} Correct or remove those vehicles in the route files."
    example = f", such as '{vehicle}'" if vehicle else ""
    return InputError(
        f"SUMO discarded {count} vehicles that were due{example}, so the delay would leave them out. {cause}"
    )


def _due(scenario: Scenario, begin: float, recorded: Collection[str]) -> Iterator[str]:
    """Yield the ids of vehicles that were surely due. A random flow sent at least as many as it has records."""
    window = Window(milliseconds(begin), milliseconds(scenario.end - scenario.step) + 1)
    sent = Counter(name.rpartition(".")[0] for name in recorded)
    for source in read_sources(scenario):
        if source.element.tag in VEHICLES and not source.is_triggered:
            name, departures = source.element.get("id", ""), source.departures
            count = int(departures.expected(window)) if isinstance(departures, Regular) else sent[name]
            yield from (f"{name}.{number}" if source.is_flow else name for number in range(count))
