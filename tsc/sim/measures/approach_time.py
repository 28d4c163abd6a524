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


def why_unmeasurable(scenario: Scenario, roads: Roads) -> str:
    """Say why SUMO's route records cannot give the approach time here. The text is empty if they can."""
    if any("vehroute" in name for name in (*scenario.outputs, *scenario.settings)):
        return "the scenario sets vehroute options, which tsc needs for it"
    if scenario.state:
        return "a saved state does not say when its vehicles entered their roads"
    if uneven := roads.uneven_turns():
        start, end = min(uneven)
        return f"only some lanes from '{start}' to '{end}' wait inside the junction, which upsets SUMO's route records"
    return ""


def signal_of_road(roads: Roads) -> dict[str, str]:
    """Map each road that ends at a traffic signal to that signal, whether tsc controls it or not."""
    links = (link for link in roads.connections() if link.signal and link.signal not in roads.rail_devices)
    return {lane.edge: link.signal for link in links if (lane := roads.lanes[link.source]).function == "normal"}


def approach_time(
    vehicles: Sequence[Element], entered: int, signals: Mapping[str, str], end: float, step: float
) -> dict[str, float]:
    """Compute the mean seconds that a vehicle spent on the roads that lead to signals.

    Args:
        vehicles: SUMO's route records.
        entered: The number of vehicles that entered the network.
        signals: The result of `signal_of_road`.
        end: The episode's end, in seconds.
        step: The simulation's step, in seconds.

    Returns:
        The column `approach_time`. Nothing if no vehicle came to a signal, or if the records do not match the
        vehicles and their routes.
    """

    @cache
    def first_look_after(time: str) -> float:
        """Find the first look that shows an event of this `time`, or infinity if it never happened.

        A step bears the time of its start, and shows at its end. Looks are counted back from the episode's end.
        """
        return math.inf if time.startswith("-") else end - (end - seconds(time) - step + 1e-6) // 1

    visits: dict[str, list[Visit]] = defaultdict(list)
    records = [(vehicle, route) for vehicle in vehicles for route in vehicle.findall("route[@exitTimes]")]
    for number, (vehicle, route) in enumerate(records):
        roads = route.attrib["edges"].split()
        looks = [first_look_after(vehicle.attrib["depart"]), *map(first_look_after, route.attrib["exitTimes"].split())]
        if len(roads) != len(looks) - 1 or ("arrival" in vehicle.attrib and looks[-1] == math.inf):
            return {}
        for road, came, left in zip(roads, looks, looks[1:], strict=False):
            if came < left and road in signals:
                visits[signals[road]].append((number, came, left))
    counted = {number for at_signal in visits.values() for number, _, _ in at_signal}
    if len(records) != entered or not counted:
        return {}
    return {"approach_time": sum(_seconds_at_signal(at_signal, end) for at_signal in visits.values()) / len(counted)}


def _seconds_at_signal(visits: list[Visit], end: float) -> float:
    """Add up the seconds of all vehicles at one signal, each from its first coming to its last leaving.

    The quirks are those of the papers' code.
    """
    occupied_until = -math.inf
    onto_empty: dict[float, bool] = {}  # whether those who came at each look found the signal's roads empty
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
