"""The "average travel time" of the papers that use CityFlow, from the times at which vehicles left each road.

The papers look at every signal's incoming roads once a second. SUMO's route records give the same result, and cost
little while it runs.
"""

import math
from collections import defaultdict
from collections.abc import Mapping, Sequence
from functools import cache
from xml.etree.ElementTree import Element

from tsc.scenario.description import Scenario
from tsc.scenario.roads import Roads
from tsc.scenario.xmlfiles import seconds

UNMEASURED = (
    "Warning: there is no approach_time, because no vehicle came to a signal, or some did not drive the whole of the "
    "routes in SUMO's records.\n"
)
Visit = tuple[int, float, float]  # a vehicle's number, the first look that finds it, and the first that does not


def obstacle(scenario: Scenario, roads: Roads) -> str:
    """Why SUMO's route records cannot give the measure here, or nothing."""
    if any("vehroute" in name for name in (*scenario.outputs, *scenario.settings)):
        return "the scenario sets vehroute options, which tsc needs for it"
    if scenario.state:
        return "a saved state does not say when its vehicles entered their roads"
    if uneven := roads.uneven_turns():
        start, end = min(uneven)
        return f"only some lanes from '{start}' to '{end}' wait inside the junction, which upsets SUMO's route records"
    return ""


def signal_of_road(roads: Roads) -> dict[str, str]:
    """For each road that ends at a traffic signal, whether tsc controls it or not."""
    links = (link for link in roads.connections() if link.signal and link.signal not in roads.rail_devices)
    return {lane.edge: link.signal for link in links if (lane := roads.lanes[link.source]).function == "normal"}


def approach_time(
    vehicles: Sequence[Element], entered: int, signals: Mapping[str, str], end: float, step: float
) -> dict[str, float]:
    """Empty if no vehicle came to a signal, or if the records do not match the `entered` vehicles and their routes."""

    @cache
    def look(time: str) -> float:
        """A step bears the time of its start, and shows at its end. Looks are counted back from the episode's."""
        return math.inf if time.startswith("-") else end - (end - seconds(time) - step + 1e-6) // 1

    visits: dict[str, list[Visit]] = defaultdict(list)
    records = [(vehicle, route) for vehicle in vehicles for route in vehicle.findall("route[@exitTimes]")]
    for number, (vehicle, route) in enumerate(records):
        roads = route.attrib["edges"].split()
        looks = [look(vehicle.attrib["depart"]), *map(look, route.attrib["exitTimes"].split())]
        if len(roads) != len(looks) - 1 or ("arrival" in vehicle.attrib and looks[-1] == math.inf):
            return {}
        for road, came, left in zip(roads, looks, looks[1:], strict=False):
            if came < left and road in signals:
                visits[signals[road]].append((number, came, left))
    counted = {number for own in visits.values() for number, _, _ in own}
    if len(records) != entered or not counted:
        return {}
    return {"approach_time": sum(_seconds_at_signal(own, end) for own in visits.values()) / len(counted)}


def _seconds_at_signal(visits: list[Visit], end: float) -> float:
    """Each vehicle has one record, from its first coming to its last leaving. The quirks are the papers' own."""
    occupied_until, onto_empty = -math.inf, dict[float, bool]()
    for _, came, left in sorted(visits, key=lambda visit: visit[1]):
        onto_empty.setdefault(came, occupied_until < came)
        occupied_until = max(occupied_until, left)
    first: dict[int, float] = {}
    last: dict[int, float] = {}
    for number, came, left in visits:
        first.setdefault(number, came)
        if left < math.inf:
            last[number] = left
        elif onto_empty[came]:  # they note it as leaving too, and it never does
            last[number] = came
    return sum(last.get(number, end) - came for number, came in first.items())
