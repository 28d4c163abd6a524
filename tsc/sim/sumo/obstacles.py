"""The standing vehicles that block lanes in an incident. This runs where SUMO does."""

import math
from dataclasses import dataclass
from typing import Any

OBSTACLE = "tsc-incident-"  # starts the id of such a vehicle, which counts for nothing
OBSTACLE_METRES = 5.0
_CAR_WIDTH = 1.8
_LOOK_SECONDS = 5.0  # between two looks at who waits behind
_PATIENCE = 30.0  # seconds that a driver stands behind one before being let past
_LOOK_METRES = 200.0
_ROOM_METRES = 10.0  # that must be free beyond, for anyone to be let past
_FOR_EVER = 1e9  # seconds
_LEFT, _RIGHT, _ARRIVED = 1, -1, 2  # in SUMO's interface


@dataclass
class _Obstacle:
    id: str
    road: str
    lane: int
    position: float  # metres along the road
    until: float  # the time at which it is cleared away
    closed: bool  # whether the whole road is blocked, so that nobody is let past
    passing: str = ""  # the vehicle that it has made way for

    @property
    def lane_id(self) -> str:
        return f"{self.road}_{self.lane}"


class Obstacles:
    """All standing vehicles of one simulation's incidents."""

    def __init__(self, api: Any) -> None:
        self._api = api
        self._made = 0
        self._standing: list[_Obstacle] = []

    def count(self) -> int:
        """Count the obstacles that are on the road now."""
        return len(self._standing)

    def add(self, road: str, lane: int, position: float, until: float, closed: bool) -> None:
        """Block a lane at once, whatever is there. Unless the whole road is `closed`, vehicles can get past."""
        obstacle = _Obstacle(f"{OBSTACLE}{self._made}", road, lane, round(position, 2), until, closed)
        if not self._made:
            self._add_type()
        self._made += 1
        self._standing.append(obstacle)
        if not closed:
            self._lift_bans(road)
        self._api.route.add(obstacle.id, [road])
        self._api.vehicle.add(obstacle.id, obstacle.id, OBSTACLE, departLane=str(lane), departSpeed="0")
        self._place(obstacle, obstacle.position, OBSTACLE_METRES)

    def tend(self) -> float:
        """Clear away those whose time is up, and let vehicles past. Return the seconds until that is needed again."""
        now = self._api.simulation.getTime()
        for obstacle in list(self._standing):
            if obstacle.until <= now:
                self._remove(obstacle)
            elif obstacle.passing:
                self._close_again(obstacle)
            elif not obstacle.closed:
                self._make_way(obstacle)
        return min((min(obstacle.until - now, _LOOK_SECONDS) for obstacle in self._standing), default=_FOR_EVER)

    def _add_type(self) -> None:
        """Make a car's type, whatever the scenario's default is."""
        self._api.vehicletype.copy("DEFAULT_VEHTYPE", OBSTACLE)
        self._api.vehicletype.setVehicleClass(OBSTACLE, "passenger")
        self._api.vehicletype.setWidth(OBSTACLE, _CAR_WIDTH)
        self._api.vehicletype.setMinGap(OBSTACLE, 0)

    def _place(self, obstacle: _Obstacle, position: float, length: float) -> None:
        """Stand an obstacle of this `length` on its lane, with its front at `position`."""
        vehicle = self._api.vehicle
        self._cancel_stop(obstacle)
        vehicle.setLength(obstacle.id, length)
        if vehicle.getLaneID(obstacle.id):  # within a lane, SUMO would keep the vehicles' old order
            vehicle.moveTo(obstacle.id, f"{obstacle.road}_{obstacle.lane - 1 if obstacle.lane else 1}", 0)
        vehicle.moveTo(obstacle.id, obstacle.lane_id, position)  # SUMO crashes here if a new vehicle has a stop
        vehicle.setStop(obstacle.id, obstacle.road, position, obstacle.lane, duration=_FOR_EVER)
        self._slow_down_behind(obstacle.id)

    def _cancel_stop(self, obstacle: _Obstacle) -> None:
        if self._api.vehicle.getStops(obstacle.id):
            self._api.vehicle.replaceStop(obstacle.id, 0, "")

    def _slow_down_behind(self, leader: str) -> None:
        """Give those who are too close to brake a safe speed, so that they neither crash nor brake hard."""
        vehicle = self._api.vehicle
        speed_ahead = 0.0
        follower, gap = vehicle.getFollower(leader, _LOOK_METRES)
        while follower:
            braking = vehicle.getDecel(follower)
            reaction = braking * vehicle.getTau(follower)
            safe = math.sqrt(reaction**2 + speed_ahead**2 + 2 * braking * max(gap, 0)) - reaction  # Krauss's formula
            if vehicle.getSpeed(follower) <= safe:
                return
            vehicle.setPreviousSpeed(follower, safe, 0)
            speed_ahead = safe
            follower, gap = vehicle.getFollower(follower, _LOOK_METRES)

    def _make_way(self, obstacle: _Obstacle) -> None:
        """Let the first vehicle behind an obstacle past, if it has waited long enough and there is room beyond.

        The obstacle moves behind it, since moving the vehicle would upset its records.
        """
        vehicle = self._api.vehicle
        follower, _ = vehicle.getFollower(obstacle.id, _LOOK_METRES)
        if not follower or vehicle.getLaneID(follower) != obstacle.lane_id:
            return
        _, room = vehicle.getLeader(obstacle.id, _ROOM_METRES) or ("", math.inf)
        if vehicle.getWaitingTime(follower) >= _PATIENCE and not 0 <= room < _ROOM_METRES:
            obstacle.passing = follower
            # Both of its ends must lie behind the vehicle's, or SUMO would take it to be ahead.
            self._place(obstacle, max(vehicle.getLanePosition(follower) - 0.1, 0.1), vehicle.getLength(follower) + 0.1)

    def _close_again(self, obstacle: _Obstacle) -> None:
        """Put an obstacle back in its place once the vehicle that it made way for is past."""
        vehicle = self._api.vehicle
        passing = obstacle.passing
        if (
            passing not in self._api.lane.getLastStepVehicleIDs(obstacle.lane_id)
            or vehicle.getLanePosition(passing) - vehicle.getLength(passing) > obstacle.position - OBSTACLE_METRES
        ):
            obstacle.passing = ""
            self._place(obstacle, obstacle.position, OBSTACLE_METRES)

    def _remove(self, obstacle: _Obstacle) -> None:
        self._cancel_stop(obstacle)
        self._api.vehicle.remove(obstacle.id, _ARRIVED)
        self._standing.remove(obstacle)

    def _lift_bans(self, road: str) -> None:
        """Let drivers cross a solid line to get round. It stays so, or those still in another lane could not return."""
        for number in range(self._api.edge.getLaneNumber(road)):
            for side in (_LEFT, _RIGHT):
                self._api.lane.setChangePermissions(f"{road}_{number}", ["all"], side)
