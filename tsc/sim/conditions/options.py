"""The conditions that every controller of a run faces."""

import math
from dataclasses import dataclass

from tsc.errors import InputError, unknown
from tsc.options import option

ROADSIDE = ("camera", "loops")
ROADSIDE_RANGE = 100.0
_CONNECTED_SHARE = 0.2


@dataclass(frozen=True)
class ConditionOptions:
    """The flags for sensors, incidents, varied demand, the order of greens and the people in vehicles."""

    sensors: str = option("ideal", "what controllers see through", choices=("ideal", *ROADSIDE, "connected"))
    connected_share: float | None = option(
        None, f"share of vehicles that report, with --sensors connected (default: {_CONNECTED_SHARE})", above=0, high=1
    )
    sensor_miss: float = option(0.0, "chance that a detection is missed", low=0, high=1)
    sensor_delay: float = option(0.0, "seconds by which readings come late", low=0, high=600)
    sensor_failures: float = option(0.0, "chance that an approach's sensor is dead for the episode", low=0, high=1)
    incidents: int = option(0, "times per episode that lanes are blocked at a random place", low=0, high=1000)
    vary_demand: float = option(
        0.0, "each seed draws its own departures, and scales flows between places by up to this share", low=0, high=1
    )
    phase_order: str = option(
        "free", "cyclic keeps greens in the program's order, but for empty ones", choices=("free", "cyclic")
    )
    occupancy: tuple[str, ...] = option((), "people in each vehicle of a class, as in bus=40 (default: 1)")

    def __post_init__(self) -> None:
        if self.connected_share is not None and self.sensors != "connected":
            raise InputError(f"--connected-share does not fit --sensors {self.sensors}. Give --sensors connected.")
        if self.sensor_failures and self.sensors == "connected":
            raise InputError(
                "--sensor-failures does not fit --sensors connected, which has no sensor on an approach. "
                "Use --sensor-miss for lost reports."
            )
        if self.sensors == "connected":
            object.__setattr__(self, "connected_share", self.connected_share or _CONNECTED_SHARE)
        object.__setattr__(self, "occupancy", tuple(f"{name}={n:g}" for name, n in sorted(self.people().items())))

    @property
    def is_ideal(self) -> bool:
        """Whether controllers see the truth."""
        return self.sensors == "ideal" and not (self.sensor_miss or self.sensor_delay or self.sensor_failures)

    def people(self) -> dict[str, float]:
        """Give the people per vehicle, for each class that `--occupancy` names."""
        found: dict[str, float] = {}
        for item in self.occupancy:
            name, number = _parse_occupancy(item)
            if found.setdefault(name, number) != number:
                raise InputError(f"--occupancy gives '{name}' two values. Keep one.")
        return found

    def describe_sensors(self, sensor_range: float) -> list[str]:
        """List the ways in which the sensors are not ideal, in words."""
        parts = []
        if self.sensors == "camera":
            parts.append(f"cameras that see {sensor_range:g} m")
        elif self.sensors == "loops":
            parts.append(f"loops at the stop lines and up to {sensor_range:g} m before them")
        elif self.sensors == "connected":
            parts.append(f"only {(self.connected_share or 1) * 100:g}% of vehicles report")
        if self.sensor_miss:
            parts.append(f"{self.sensor_miss * 100:g}% of detections missed")
        if self.sensor_delay:
            parts.append(f"readings {self.sensor_delay:g} s late")
        if self.sensor_failures:
            parts.append(f"{self.sensor_failures * 100:g}% of sensors dead")
        return parts

    def describe(self, sensor_range: float) -> str:
        """Put the conditions that differ from the defaults into words. The text is empty if none does."""
        parts = self.describe_sensors(sensor_range)
        if self.incidents:
            parts.append("1 incident" if self.incidents == 1 else f"{self.incidents} incidents")
        if self.vary_demand:
            parts.append(f"demand varied by up to {self.vary_demand * 100:g}%")
        if self.phase_order == "cyclic":
            parts.append("greens in cyclic order")
        if self.occupancy:
            parts.append(f"occupancy {', '.join(self.occupancy)}")
        return "; ".join(parts)


def _parse_occupancy(item: str) -> tuple[str, float]:
    """Split an item such as "bus=40" into a vehicle class and its number of people."""
    from sumolib.net.lane import SUMO_VEHICLE_CLASSES

    name, _, text = (part.strip() for part in item.lower().partition("="))
    try:
        number = float(text)
    except ValueError:
        number = math.nan
    if not 0 < number <= 10_000:
        raise InputError(f"--occupancy needs a class and a number above 0, at most 10000, as in bus=40, not {item!r}.")
    if name not in (classes := sorted(SUMO_VEHICLE_CLASSES - {"pedestrian"})):
        raise unknown("vehicle class in --occupancy:", name, classes)
    return name, number
