"""Count the travellers in a scenario's files, and check them, as the files stream past."""

import math
from dataclasses import dataclass, field
from pathlib import Path

from tsc.errors import InputError, suggestion
from tsc.scenario.demand.departures import (
    PERSONS,
    RATES,
    TRAVELLERS,
    VEHICLES,
    Window,
    departures_of,
    is_triggered,
    milliseconds,
)
from tsc.scenario.roads import Roads
from tsc.scenario.xmlfiles import Element

MAX_TRAVELLERS = 2_000_000  # in one episode
_NEVER = 2**62


@dataclass
class Census:
    """The travellers expected between `begin` and `end`. Random flows count with their mean."""

    begin: float
    end: float
    vehicles: float = 0.0
    persons: float = 0.0
    last: float = 0.0  # the time of the last departure, or the end of the last flow
    unsorted: dict[Path, int] = field(default_factory=dict)  # the first line that SUMO would pass over in each file
    _latest: int = -_NEVER  # the latest start so far in the file that SUMO is reading
    _interval: dict[str, str] = field(default_factory=dict)  # the times of the last <interval>, for the flows in it

    def start_file(self) -> None:
        """Go on to the next file that SUMO is given. One that is included is part of the file that includes it."""
        self._latest = -_NEVER

    def add(self, element: Element, path: Path, roads: Roads) -> None:
        """Check an element of the file at `path`, and count the travellers that it sends."""
        tag, values, parent, line = element
        if tag in ("route", "trip", "flow", "walk", "personTrip"):
            _check_edges(element, path, roads)
        if tag == "interval":
            self._interval = {key: values[key] for key in ("begin", "end") if key in values}
        if tag not in TRAVELLERS or (parent == "calibrator" and values.keys().isdisjoint(RATES)):
            return
        if parent == "interval":
            values = self._interval | values
        try:
            departures = departures_of(tag, values, self.begin, self.end)
        except (ValueError, OverflowError):
            raise InputError(f"{path}, line {line}: <{tag}> has a time or rate that is not valid. Fix it.") from None
        window = Window(milliseconds(self.begin), milliseconds(self.end) if self.end < math.inf else _NEVER)
        if parent == "snapshot" and departures.first == departures.end:  # it may be under way already
            window = Window(-_NEVER, window.end)
        count = departures.expected(window)
        if parent not in ("calibrator", "snapshot") and not is_triggered(values):
            if count and departures.first < self._latest:
                self.unsorted.setdefault(path, line)
            if not values.get("line"):  # SUMO lets public transport come early in a file
                self._latest = max(departures.first, self._latest)
        if count:
            if tag in VEHICLES:
                self.vehicles += count
            elif tag in PERSONS:
                self.persons += count
            self.last = max(self.last, self.begin, min(departures.end / 1000, self.end))

    def check_size(self, scale: float, source: Path) -> None:
        """Refuse more travellers than an episode can hold."""
        if (count := (self.vehicles + self.persons) * scale) > MAX_TRAVELLERS:
            raise InputError(
                f"{source} would send {count:,.0f} travellers in one episode, and the limit is {MAX_TRAVELLERS:,}. "
                "Give an earlier --end or a lower --scale, or correct its flows."
            )


def _check_edges(element: Element, path: Path, roads: Roads) -> None:
    """Refuse an element that names an edge which the network lacks."""
    for edge in " ".join(element.attributes.get(key, "") for key in ("edges", "from", "to", "via")).split():
        if edge not in roads.edges:
            raise InputError(
                f"{path}, line {element.line}: the network has no edge '{edge}'.{suggestion(edge, roads.ends)} "
                "Correct the route, or use the network that it was made for."
            )
