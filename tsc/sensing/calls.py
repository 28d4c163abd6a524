"""What a cabinet makes of its real sensors: who may be waiting, and whether the junction is blocked."""

from collections.abc import Collection, Sequence

from tsc.sensing.junctions import Junctions
from tsc.sim.conditions.options import ROADSIDE, ConditionOptions
from tsc.sim.layout import Layout
from tsc.sim.truth import Reading

_SHORTEST_LANE = 2.0  # metres; before a shorter one, a vehicle waits in the junction upstream, perhaps out of view
_TRUSTED_SECONDS = 900.0  # of red without a call; after them a link is served in case its sensor has missed someone


class Calls:
    """A `Cabinet` for one episode. Where its sensors cannot tell whether someone waits, it assumes so."""

    def __init__(
        self, layout: Layout, junctions: Junctions, conditions: ConditionOptions, dead: Collection[int]
    ) -> None:
        self._junctions, self._conditions = junctions, conditions
        self._estimate = Reading()
        self._lane_links = junctions.coverage.links
        self._inside = {lane: spot.link for lane, spot in junctions.coverage.spots.items() if spot.link >= 0}
        blind = set(dead) | _blind_approaches(layout, junctions, conditions)
        self._recalled = [link for approach in sorted(blind) for link in self._lane_links.get(approach, ())]
        self._last_green = {link: 0.0 for links in self._lane_links.values() for link in links}
        self._locked: dict[int, float] = {}  # when each call began that is kept until its green

    def update(self, estimate: Reading) -> None:
        """Take the newest `estimate`, lock the calls that a miss could drop, and release those that have a green."""
        junctions = self._junctions
        self._estimate = estimate
        if self._conditions.sensor_miss:  # one who seems to have gone may only have been missed
            for link, wait in self._estimated_waits().items():
                if wait:
                    self._locked.setdefault(link, junctions.time - wait)
        for link in self._last_green:
            if junctions.green_since[link] is not None:
                self._last_green[link] = junctions.time
                self._locked.pop(link, None)

    def calls(self, signals: Sequence[int] = ()) -> tuple[Sequence[int], Sequence[float]]:
        """List all signals' flat links that someone may want, and the longest that anyone may have stood for each."""
        time = self._junctions.time
        waits = self._estimated_waits()
        assumed = {link: at + _TRUSTED_SECONDS for link, at in self._last_green.items() if time - at > _TRUSTED_SECONDS}
        for link, since in (assumed | self._locked | dict.fromkeys(self._recalled, 0.0)).items():
            waits[link] = max(waits.get(link, 0.0), time - since)
        return list(waits), list(waits.values())

    def _estimated_waits(self) -> dict[int, float]:
        """Find the longest wait at each flat link that someone in the estimate may want, in seconds.

        A sensor beside the road cannot tell where a vehicle will turn, so it calls every link of the lane.
        """
        estimate = self._estimate
        late = self._conditions.sensor_delay
        by_lane = self._conditions.sensors in ROADSIDE
        approach_of = self._junctions.approach_of
        waits: dict[int, float] = {}
        for guess, wait in zip(estimate.link, estimate.wait, strict=True):
            called = self._lane_links.get(approach_of[guess], ()) if by_lane else (guess,)
            for link in called:
                waits[link] = max(waits.get(link, 0.0), wait + late if wait else 0.0)
        return waits

    def blocked(self, lanes: Sequence[str]) -> bool:
        """Tell whether a slow vehicle is seen on these lanes inside a junction. Loops and reports show none."""
        inside = self._estimate.inside
        return bool(inside) and any(self._inside.get(lane) in inside for lane in lanes)


def _blind_approaches(layout: Layout, junctions: Junctions, conditions: ConditionOptions) -> set[int]:
    """Find the flat approaches at which working sensors may not show that someone waits."""
    coverage = junctions.coverage
    if conditions.sensor_miss == 1:
        return set(coverage.links)
    if conditions.sensors == "connected" and conditions.connected_share != 1:
        return set(coverage.length)
    if conditions.sensors not in ROADSIDE:
        return set()
    lanes = (approach.lane for signal in layout.signals for approach in signal.approaches)
    spots = (coverage.spots[lane] for lane in lanes if lane in coverage.spots)
    return {spot.approach for spot in spots if spot.metres < _SHORTEST_LANE}
