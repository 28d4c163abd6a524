"""What OpenStreetMap's tags allow an ordinary car: which directions and lanes of a way, which nodes and which turns.

netconvert heeds only some of these tags. So it gets none of them, and a way is described as its open lanes alone.
"""

import re
from itertools import compress
from typing import NamedTuple

from tsc.importers.osm.extract import Tags

_MODES = ("motorcar", "motor_vehicle", "vehicle", "access")  # each overrules those after it
_OPEN = {"yes", "permissive", "designated", "destination", "customers", "discouraged", "public", "unknown"}
_RESERVED_FOR = ("bus", "psv", "taxi", "hov")  # the modes whose lanes count in the tag `lanes`
_LANE_DETAILS = ("turn", "change", "width")
_BARRIERS = {  # those that stop a car unless a tag lets it through; a gate does so only if a tag closes it
    *("block", "bollard", "bus_trap", "chain", "cycle_barrier", "debris", "fence", "jersey_barrier", "kissing_gate"),
    *("log", "motorcycle_barrier", "planter", "stile", "sump_buster", "turnstile", "wall"),
}
FORWARD, BACKWARD = "forward", "backward"
_ONEWAY = {FORWARD: "yes", BACKWARD: "-1"}  # the value of the tag `oneway` for a way with only this direction
_OPPOSITE = {FORWARD: BACKWARD, BACKWARD: FORWARD}


class OpenLanes(NamedTuple):
    """The part of a way that cars may use."""

    tags: Tags  # the direction and the lanes of a way, for netconvert; empty if no lane is open
    reduced: bool  # whether it has lost a lane or a direction


def _is_open(value: str) -> bool:
    """Say whether the value of an access tag, such as `destination`, lets traffic in."""
    return any(part.strip() in _OPEN for part in value.split(";"))


def _for_cars(tags: Tags, key: str) -> str:
    """Find the most specific value of a key, such as `oneway`, that can be narrowed to a mode."""
    keys = (*(f"{key}:{mode}" for mode in _MODES), key)
    return next((tags[key] for key in keys if key in tags), "")


def blocks_cars(node: Tags) -> bool:
    """Tell whether a node is a barrier that no car may pass."""
    if "barrier" not in node:
        return False
    value = next((node[mode] for mode in _MODES if mode in node), None)
    return node["barrier"] in _BARRIERS if value is None else not _is_open(value)


def turn_restriction(relation: Tags) -> str:
    """Find the restriction that a relation puts on cars, such as `no_left_turn`, or "" for none."""
    exempt = {mode.strip() for mode in relation.get("except", "").split(";")}
    kind, _, mode = relation.get("type", "").partition(":")
    if kind != "restriction" or mode not in ("", *_MODES) or exempt.intersection(_MODES):
        return ""
    return _for_cars(relation, "restriction")


def open_lanes(tags: Tags, lefthand: bool) -> OpenLanes:
    """Describe the part of a way that cars may use."""
    way = _Way(tags, lefthand)
    lanes = {direction: way.lanes(direction) for direction in way.directions}
    kept = [direction for direction in lanes if any(lanes[direction])]
    reduced = not all(all(flags) for flags in lanes.values())
    if not kept:
        return OpenLanes({}, reduced)
    described = {"oneway": "no" if len(kept) == 2 else _ONEWAY[kept[0]]}
    if "width" in tags and not reduced:  # it is shared among the lanes
        described["width"] = tags["width"]
    for direction in kept:
        flags = lanes[direction]
        if way.count(direction) or len(flags) > 1:
            described["lanes" if len(kept) == 1 else f"lanes:{direction}"] = str(sum(flags))
        for key in _LANE_DETAILS:
            if values := way.per_lane(key, direction):
                if len(values) == len(flags):
                    values = _open_arrows(values, flags) if key == "turn" else list(compress(values, flags))
                described[f"{key}:lanes:{direction}"] = "|".join(values)
    return OpenLanes(described, reduced)


def _open_arrows(arrows: list[str], is_open: list[bool]) -> list[str]:
    """List the arrows of the open lanes. A turn that only a closed lane shows goes to the nearest open one.

    Cars turn off across a bus lane at the kerb, and netconvert would ban a turn that no lane shows.
    """
    turns = [["through"] if text in ("", "none") else text.split(";") for text in arrows]
    kept = {at: arrows[at] for at in range(len(arrows)) if is_open[at]}
    for closed in (at for at in range(len(arrows)) if at not in kept):
        _, nearest = min((abs(at - closed), at) for at in kept)
        for turn in turns[closed]:
            if not turn.startswith("merge") and not any(turn in turns[at] for at in kept):
                turns[nearest].append(turn)
                kept[nearest] = ";".join(turns[nearest])
    return list(kept.values())


class _Way:
    """The lanes of one way. A list has those of one direction, from the driver's left to the right."""

    def __init__(self, tags: Tags, lefthand: bool) -> None:
        self._tags, self._lefthand = tags, lefthand
        implied = tags["highway"].startswith("motorway") or tags.get("junction") in ("roundabout", "circular")
        oneway = _for_cars(tags, "oneway") or ("yes" if implied else "no")
        if oneway in ("yes", "true", "1"):
            self.directions = [FORWARD]
        elif oneway in ("-1", "reverse"):
            self.directions = [BACKWARD]
        else:
            self.directions = [FORWARD, BACKWARD]

    def lanes(self, direction: str) -> list[bool]:
        """Tell for each lane whether cars may use it. Where the map has no number of lanes, one stands for all."""
        lists = {mode: self.per_lane(mode, direction) for mode in (*_MODES, *_RESERVED_FOR, "bicycle")}
        count = self.count(direction)
        size = max(count, 1, *map(len, lists.values()))  # unlike a count, a list includes cycle lanes
        lists = {mode: values + [""] * (size - len(values)) for mode, values in lists.items()}
        reserving = (*_RESERVED_FOR, "bicycle") if size > max(count, 1) else _RESERVED_FOR
        flags = []
        for at in range(size):
            lane = {mode: values[at] for mode, values in lists.items()}
            reserved = any(lane[mode] == "designated" for mode in reserving)
            shared = next((lane[mode] for mode in _MODES if lane[mode]), "") == "yes"
            flags.append(self._allows(direction, lane) and (shared or not reserved))
        if count and (counted := self._counted_reserved(direction, count)):
            for at in self._likeliest_reserved(lists):
                if sum(flags) > count - counted:
                    flags[at] = False
        return flags

    def _likeliest_reserved(self, lists: dict[str, list[str]]) -> list[int]:
        """Order the lanes for tags that only count reserved ones: first those marked for buses, then from the kerb."""
        size = len(lists["bus"])
        from_left = self._lefthand
        if len(self.directions) == 1 and "lane" in (self._tags.get("busway:left"), self._tags.get("busway:right")):
            from_left = self._tags.get("busway:left") == "lane"
        from_kerb = range(size) if from_left else reversed(range(size))
        return sorted(from_kerb, key=lambda at: not any(_is_open(lists[mode][at]) for mode in _RESERVED_FOR))

    def _allows(self, direction: str, lane: Tags) -> bool:
        """Say whether cars may use a lane, by the most specific mode with a tag for it, its direction or the way."""
        for mode in _MODES:
            if value := lane[mode] or self._tags.get(f"{mode}:{direction}") or self._tags.get(mode):
                return _is_open(value)
        return True

    def per_lane(self, key: str, direction: str) -> list[str]:
        """List the values that a key has for each lane, if any."""
        if text := self._tags.get(f"{key}:lanes:{direction}"):
            return [value.strip() for value in text.split("|")]
        text = self._tags.get(f"{key}:lanes")
        values = [value.strip() for value in text.split("|")] if text else []
        if len(self.directions) == 1:
            return values
        if key in _LANE_DETAILS or len(values) != self._number("lanes"):
            return values if direction == FORWARD else []
        # The list runs across both directions, as one sees them who looks along the way.
        count = self.count(direction)
        across = values if direction == FORWARD else values[::-1]
        return across[:count] if self._lefthand else across[-count:]

    def count(self, direction: str) -> int:
        """Count a direction's lanes for motor vehicles, reserved ones included. It is 0 if the map does not say."""
        total, opposite = self._number("lanes"), _OPPOSITE[direction]
        if (given := self._number(f"lanes:{direction}")) or not total:
            return given
        total -= self._number("lanes:both_ways")
        if against := self._number(f"lanes:{opposite}"):
            return max(total - against, 1)
        if opposite not in self.directions:
            return max(total - self._reserved_in(opposite), 1)
        # The lanes for all are split evenly.
        here, there = self._reserved_in(direction), self._reserved_in(opposite)
        if here or there:  # the rest of a number for both directions is the other's
            rest = max(self._reserved_by_number("") - here - there, 0)
            here, there = here or rest, there or rest
        for_all = total - here - there
        if direction == FORWARD:  # it gets the odd one
            for_all += 1
        return max(for_all // 2 + here, 1)

    def _reserved_in(self, direction: str) -> int:
        """Count the reserved lanes that tags give to this very direction."""
        keys = [f"{mode}:lanes:{direction}" for mode in _RESERVED_FOR]
        listed = max(self._tags.get(key, "").count("designated") for key in keys)
        return max(listed, self._reserved_by_number(f":{direction}"), self._has_busway(direction))

    def _counted_reserved(self, direction: str, count: int) -> int:
        """Count those of a direction's `count` lanes that `lanes:bus`, `busway` and the like reserve."""
        opposite = _OPPOSITE[direction]
        both = self._reserved_by_number("")
        if opposite not in self.directions:
            share = both - self._reserved_in(opposite)
        elif self._reserved_in(direction):
            share = 0  # other tags say which are this direction's
        elif self._reserved_in(opposite):
            share = both - self._reserved_in(opposite)
        else:  # an odd one goes to the wider side, and no direction is closed on a guess
            half = (both + 1) // 2 if count > self.count(opposite) else both // 2
            share = min(half, count - 1)
        busway = self._has_busway(direction) and count > 1  # mappers often leave such a lane out of the count
        return max(self._reserved_by_number(f":{direction}") or share, busway)

    def _has_busway(self, direction: str) -> bool:
        """Say whether a `busway` tag gives this direction a bus lane."""
        sides = {side: self._tags.get(f"busway{side}", "") for side in ("", ":both", ":left", ":right")}
        if direction not in self.directions:
            return "opposite_lane" in sides.values()
        if len(self.directions) == 2:
            del sides[":left" if (direction == FORWARD) != self._lefthand else ":right"]
        return "lane" in sides.values()

    def _reserved_by_number(self, suffix: str) -> int:
        """Read the number of reserved lanes from `lanes:bus` and the like, with a suffix such as ':forward'."""
        return max(self._number(f"lanes:{mode}{suffix}") for mode in _RESERVED_FOR)

    def _number(self, key: str) -> int:
        """Read a number of lanes: the least of several, and 0 if there is none."""
        parts = (part.strip() for part in self._tags.get(key, "").split(";"))
        return min((int(part) for part in parts if re.fullmatch("[0-9]{1,2}", part)), default=0)
