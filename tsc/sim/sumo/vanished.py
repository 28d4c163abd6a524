"""Check an episode's trip records against SUMO's counters and its log, so that no vehicle drops out of the score."""

import re
from collections.abc import Mapping

from tsc.errors import InputError, RunError

# SUMO discards a vehicle that enters too fast to stop at a link which the running program never gives a `G`.
_AT_A_SIGNAL = re.compile(r"Vehicle '(.*)' will not be able to depart .*\(tlLogic '(.*)' link (\d+) never switches")
_DISCARDED = re.compile(
    r"(?:Invalid depart\w+ definition for vehicle|Removing vehicle(?=.* no valid route)"
    r"|Vehicle(?=.* (?:not be able|not allowed) to depart)) '([^']*)'"
)
_TELEPORT = re.compile(r"Teleporting vehicle .*")


def check(counters: Mapping[str, Mapping[str, str]], log: str, departed: int, undeparted: int, earlier: int) -> None:
    """`departed` and `undeparted` count trip records. `earlier` vehicles had left before a loaded state was saved."""
    if lost := {vehicle: rest for vehicle, *rest in _AT_A_SIGNAL.findall(log)}:
        vehicle, (signal, link) = next(iter(lost.items()))
        raise RunError(
            f"SUMO discarded {len(lost)} vehicles that were due, so the delay would leave them out. The first, "
            f"'{vehicle}', enters too fast to stop at signal '{signal}', whose program never gives link {link} a 'G'. "
            "Give these vehicles departSpeed=\"max\", or give that link a 'G' in some phase."
        )
    if teleports := int(counters["teleports"]["total"]):
        first = _TELEPORT.search(log)
        raise RunError(
            f"SUMO teleported vehicles {teleports} times although teleporting is off, so the delay would be too low. "
            f"{first[0] + ' ' if first else ''}Correct the network or the route there."
        )
    inserted, waiting = int(counters["vehicles"]["inserted"]) - earlier, int(counters["vehicles"]["waiting"])
    if missing := max(inserted - departed, 0) + max(waiting - undeparted, 0):
        raise InputError(
            f"{missing} vehicles left no trip record, so the delay would leave them out. Remove the parameters "
            "has.tripinfo.device and device.tripinfo.probability from the scenario's vehicles and types."
        )


def check_discarded(discarded: int, log: str) -> None:
    """For a scenario that does not ask SUMO to drop vehicles: the log must explain all that SUMO counts as dropped."""
    if (silent := discarded - len(set(_DISCARDED.findall(log)))) > 0:
        raise RunError(
            f"SUMO discarded {silent} vehicles that waited to enter, so the delay would leave them out. "
            "Remove what deletes them from the scenario, such as a <vaporizer>."
        )


def warning(log: str) -> str:
    """A line on the vehicles that SUMO discarded for a fault in their own definition, or nothing."""
    count = len(set(_DISCARDED.findall(log)))
    return f"Warning: {count} vehicles could not depart as they are defined, and are not in the score.\n" * bool(count)
