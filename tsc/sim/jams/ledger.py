"""Keep track of an episode's jams from one look to the next, so that each gets one row."""

from collections import Counter, defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

from tsc.scenario.roads import Connection
from tsc.scenario.xmlfiles import seconds as seconds_of
from tsc.sim.jams.chains import LONG_SECONDS, Root, find_roots
from tsc.sim.jams.places import Place, Places
from tsc.sim.jams.records import FULL_EXIT, LANE_CHANGE, NO_GREEN, OTHER, RING, Jam
from tsc.sim.jams.snapshot import WALKER, Snapshot
from tsc.sim.jams.waits import MAY_GO, QUEUED, Waits, may_pass
from tsc.sim.measures.scoring import GRIDLOCK_SECONDS
from tsc.sim.sumo.connection import Simulation

STUCK_SECONDS = GRIDLOCK_SECONDS - 1e-3  # allows for rounding
Shown = Sequence[tuple[str, str, str, str]]  # each change of the lamps: time, signal, program and state
_LASTING_SECONDS = 45.0  # after which a new head of old queues is no longer taken for a sign of their clearing
_SYMPTOMS = (FULL_EXIT, LANE_CHANGE, OTHER)  # that may turn out to be the tail of a jam further on


class _Sighting(NamedTuple):
    """What held the head of a jam at one look."""

    time: float
    seconds: float  # for which it had stood
    cause: str
    link: Connection | None


@dataclass(eq=False)
class _Entry:
    """One jam, so far."""

    place: Place
    position: tuple[float, float]
    head: str  # when it was found
    ring: tuple[str, ...]  # its junctions, if it is one
    began: float
    seen: float  # the time of the last look that found it
    sightings: list[_Sighting] = field(default_factory=list)
    most: Counter[str] = field(default_factory=Counter)  # vehicles, outside and walkers

    @property
    def has_cause(self) -> bool:
        return any(sighting.cause != OTHER for sighting in self.sightings)


class Ledger:
    """The jams of one episode."""

    def __init__(self, simulation: Simulation, places: Places, begin: float) -> None:
        self._simulation, self._places, self._begin = simulation, places, begin
        self._entries: list[_Entry] = []
        self._holder: dict[str, _Entry] = {}  # of each traveller who stood in a jam at the last look
        self._head_since: dict[str, float] = {}  # the time from which each head of the last look has been one
        self._first_roads: dict[str, str] = {}  # of the vehicles that wait to enter
        self._last_look = begin
        self.awaited: list[Connection] = []  # red links, at whose green a look may find a cause that is still unknown

    def look(self, time: float, walkers: dict[str, float]) -> float:
        """Find the jams of this moment. Returns the most seconds for which anyone outside them has stood."""
        now = Snapshot(self._simulation, self._places, walkers)
        waits = Waits(now)
        members: dict[_Entry, list[str]] = defaultdict(list)
        roots = find_roots(now.seconds, waits.of)
        self._head_since = {root.head: self._head_since.get(root.head, time) for root in roots}
        for root in sorted(roots, key=lambda root: -root.seconds):
            if entry := self._entry_for(root, roots[root], now, waits, time):
                members[entry] += roots[root]
        self._holder = {name: entry for entry, names in members.items() for name in names}
        self._absorb_tails(time, now, members)

        outside = self._outside()
        for entry, names in members.items():
            vehicles = [name for name in names if not name.startswith(WALKER)]
            roads = {self._places.roads.lanes[now.lanes[name]].edge for name in vehicles}
            kept_out = sum(outside.pop(road, 0) for road in roads)
            entry.most |= Counter(vehicles=len(vehicles), outside=kept_out, walkers=len(names) - len(vehicles))
            entry.seen = time
        links = [entry.sightings[-1].link for entry in members if not entry.has_cause]
        self.awaited = [link for link in links if link and link.signal and not may_pass(self._simulation.api, link)]
        self._last_look = time
        return max((seconds for name, seconds in now.seconds.items() if name not in self._holder), default=0.0)

    def _entry_for(self, root: Root, names: list[str], now: Snapshot, waits: Waits, time: float) -> _Entry | None:
        """Find the jam of a root and of the `names` that it holds, or enter a new one. None if they are no jam yet."""
        wait = waits.of(root.head)
        place = self._places.of_lane(wait.link.source if wait.link and not root.ring else now.lanes[root.head])
        ring = tuple(dict.fromkeys(self._places.of_lane(now.lanes[name]).junction for name in root.ring))
        began = max(time - max(now.seconds[name] for name in names), self._begin)
        entry = self._known(place, ring, began)
        if entry is None:
            stuck = [name for name in names if now.seconds[name] >= STUCK_SECONDS]
            if not stuck:
                return None
            if holders := [self._holder[name] for name in stuck if name in self._holder]:
                has_lasted = root.seconds >= STUCK_SECONDS and time - self._head_since[root.head] >= _LASTING_SECONDS
                if not (ring or has_lasted):
                    return holders[0]  # what is left of a jam that is clearing
                began = max(time - root.seconds, self._begin)  # and not with the jam that held them before
            x, y, *_ = self._simulation.api.junction.getPosition(place.junction)
            entry = _Entry(place, (x, y), root.head, ring, began, time)
            self._entries.append(entry)
        cause = RING if ring else wait.cause
        entry.sightings.append(_Sighting(time, root.seconds, OTHER if cause == QUEUED else cause, wait.link))
        return entry

    def _known(self, place: Place, ring: tuple[str, ...], began: float) -> _Entry | None:
        """Find the jam at a place or on a `ring`, unless it had long been over when this one `began`."""
        for entry in self._entries:
            is_same = not set(ring).isdisjoint(entry.ring) if ring or entry.ring else entry.place == place
            if is_same and began - entry.seen < GRIDLOCK_SECONDS:
                return entry
        return None

    def _absorb_tails(self, time: float, now: Snapshot, members: dict[_Entry, list[str]]) -> None:
        """Merge each jam that turns out to be the tail of one whose head stopped a little later, or to be a ring."""
        for entry in list(self._entries):
            first, holder = entry.sightings[0], self._holder.get(entry.head)
            if holder is None or entry in members or first.cause not in _SYMPTOMS:
                continue
            has_not_moved = now.seconds[entry.head] > time - first.time
            if has_not_moved and (entry.seen - first.time < GRIDLOCK_SECONDS or holder.head == entry.head):
                holder.began = min(holder.began, entry.began)
                self._entries.remove(entry)

    def _outside(self) -> Counter[str]:
        """Count the vehicles that wait to enter the network, by their first road."""
        known, route = self._first_roads, self._simulation.api.vehicle.getRoute
        self._first_roads = {name: known.get(name) or route(name)[0] for name in self._simulation.pending()}
        return Counter(self._first_roads.values())

    def jams(self, shown: Shown) -> list[Jam]:
        """List the jams in the order in which they began. `shown` tells which heads were never given a green."""
        changes: dict[str, list[tuple[float, str]]] = defaultdict(list)
        for time, signal, _, state in shown:
            changes[signal].append((seconds_of(time), state))
        jams = [self._jam(entry, changes) for entry in self._entries]
        return sorted(jams, key=lambda jam: (jam.began, jam.junction, jam.road))

    def _jam(self, entry: _Entry, changes: dict[str, list[tuple[float, str]]]) -> Jam:
        """Make a jam's row. Its cause is the one that was seen most often."""
        causes = [
            NO_GREEN if not entry.ring and _had_no_green(sighting, changes) else sighting.cause
            for sighting in entry.sightings
        ]
        cause = max(dict.fromkeys(causes), key=lambda cause: 0 if cause == OTHER else causes.count(cause))
        link = entry.sightings[causes.index(cause)].link
        roads, signal = self._places.roads, self._places.signals.get(entry.place.junction, "")
        next_road = ""
        if link and roads.lanes[link.target].function == "normal" and self._places.of_lane(link.source) == entry.place:
            next_road = roads.lanes[link.target].edge
        return Jam(
            began=round(entry.began, 3),
            ended=None if entry.seen == self._last_look else entry.seen,
            junction=entry.place.junction,
            has_signal=int(bool(signal)),
            signal=signal,
            cause=cause,
            vehicles=entry.most["vehicles"],
            outside=entry.most["outside"],
            walkers=entry.most["walkers"],
            road=entry.place.road,
            street=roads.names.get(entry.place.road, ""),
            next_road=next_road,
            next_street=roads.names.get(next_road, ""),
            ring=" ".join(entry.ring),
            x=round(entry.position[0], 2),
            y=round(entry.position[1], 2),
        )


def _had_no_green(sighting: _Sighting, changes: dict[str, list[tuple[float, str]]]) -> bool:
    """Say whether a head's link went without a green for nearly all the time that it stood."""
    link = sighting.link
    if link is None or not link.signal:
        return False
    since = sighting.time - sighting.seconds
    longest, red_since = 0.0, None
    for time, state in [*(change for change in changes[link.signal] if change[0] < sighting.time), (sighting.time, "")]:
        if state and state[link.position] not in MAY_GO:
            red_since = max(time, since) if red_since is None else red_since
        elif red_since is not None:
            longest, red_since = max(longest, time - red_since), None
    return longest >= max(LONG_SECONDS, sighting.seconds - (GRIDLOCK_SECONDS - LONG_SECONDS))
