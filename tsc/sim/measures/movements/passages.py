"""Cut the vehicles' tracks into passages: the stretch around each stop line whose lost time is that signal's."""

from typing import NamedTuple

import numpy as np

from tsc.arrays import Array
from tsc.scenario.road_graph import RoadGraph
from tsc.sim.measures.movements.tracks import BETWEEN_LOOKS, Tracks

APPROACH_METRES = 200.0  # before the stop line, unless the queue is longer
EXIT_METRES = 30.0  # after the junction, in which a vehicle regains its speed
_BRAKING_METRES = 50.0  # before the back of a queue
_FIRST_IN_LINE_METRES = 10.0  # before a stop line are always its own, even within the junction before
_CELL_METRES = 25.0  # of an approach, by which a queue is followed upstream
_HELD = 0.5  # the share of its time that a vehicle in a queue loses
_STOPPED = 0.85  # the share of the time between two looks that a vehicle loses if it stops just briefly


class Passages(NamedTuple):
    """Each time that a vehicle passed a signal, or was held by it at the episode's end, in the order of the tracks."""

    vehicle: Array
    movement: Array
    is_passed: Array
    delay: Array  # seconds
    arrival: Array  # the time at which it would have reached the stop line without that delay
    last_before: Array  # the time at which it was last seen before the stop line
    stops_before: Array  # a running count of stops, at the passage's start
    stops_after: Array  # and at its end


class Queued(NamedTuple):
    """Spans of time in which a vehicle stood in a movement's queue. Both ends belong to a span."""

    movement: Array
    since: Array
    until: Array


def find_passages(tracks: Tracks, graph: RoadGraph) -> tuple[Passages, Queued]:
    """Find all passages, and who stood in them when."""
    points, lines = tracks.points, tracks.stop_lines
    metres = tracks.metres + 1e-7 * np.arange(len(tracks.metres))  # so that a wait has a start and an end on the axis
    vehicle = points.vehicle[lines.last_before]
    first = np.searchsorted(points.vehicle, vehicle)
    last = np.searchsorted(points.vehicle, vehicle, "right") - 1
    line_metres = np.maximum(lines.metres, metres[lines.last_before])
    is_standing = points.stood > 0
    elapsed = np.diff(points.time, prepend=0)
    share_lost = np.diff(points.lost, prepend=0) / np.where(elapsed > 0, elapsed, np.inf)
    share_lost[np.diff(points.vehicle, prepend=-1) != 0] = 0

    ends = _ends(graph, lines.movement, line_metres, metres[is_standing])
    passage = np.minimum(np.searchsorted(ends, metres), len(ends) - 1)  # that each point lies in or before
    is_bound = (vehicle[passage] == points.vehicle) & (metres <= ends[passage])
    is_held = is_bound & (points.look != BETWEEN_LOOKS) & (is_standing | (share_lost > _HELD))
    held = np.flatnonzero(is_held)
    approaches = np.unique([movement.roads[0] for movement in graph.movements], return_inverse=True)[1]
    to_go = line_metres[passage[held]] - metres[held]
    queued = held[_is_in_queue(approaches[lines.movement[passage[held]]], points.look[held], to_go)]

    starts = line_metres - APPROACH_METRES
    np.minimum.at(starts, passage[queued], metres[queued] - _BRAKING_METRES)
    starts[1:] = np.maximum(starts[1:], ends[:-1])
    is_inside = is_bound & (metres >= starts[passage])
    starts, ends = starts.clip(metres[first], metres[last]), ends.clip(metres[first], metres[last])

    lost_before, lost_after = (np.interp(places, metres, points.lost) for places in (starts, ends))
    speed = np.array([graph.speed.get(movement.roads[0], 1.0) for movement in graph.movements])[lines.movement]
    unhindered = np.interp(np.minimum(line_metres, metres[last]), metres, points.time - points.lost)
    arrival = unhindered + lost_before + (line_metres - metres[last]).clip(0) / speed
    is_entering = np.append((np.diff(tracks.metres) == 0) & (points.look[:-1] == BETWEEN_LOOKS), False)
    stops = _count_stops(points.stood, share_lost * ~np.roll(is_entering, 1), elapsed)
    passages = Passages(
        vehicle,
        lines.movement,
        lines.is_passed,
        (lost_after - lost_before).clip(0),
        arrival,
        points.time[lines.last_before],
        stops[np.searchsorted(metres, starts, "right") - 1],
        stops[np.searchsorted(metres, ends, "right") - 1],
    )
    counts = lines.is_passed.copy()
    counts[passage[queued]] = True

    standing = np.flatnonzero(is_inside & is_standing)
    entering = np.flatnonzero(is_inside & is_entering & (np.roll(share_lost, -1) > _HELD))
    spans = Queued(
        lines.movement[passage[np.concatenate([standing, entering])]],
        points.time[np.concatenate([standing, entering])],
        np.concatenate([points.time[standing], points.time[entering + 1] - 1e-6]),
    )
    return Passages(*(column[counts] for column in passages)), spans


def _ends(graph: RoadGraph, movement: Array, line_metres: Array, standing: Array) -> Array:
    """Find where each passage ends. A vehicle that is `standing` just past a junction waits for something else."""
    widths = [graph.onward.get(each.roads[0], {}).get(each.roads[1], 0.0) for each in graph.movements]
    exits = line_metres + np.array(widths)[movement]
    next_line = np.append(line_metres[1:], np.inf)
    ends = np.minimum(exits + EXIT_METRES, (exits + next_line) / 2)
    is_blocked = np.searchsorted(standing, exits) < np.searchsorted(standing, ends + EXIT_METRES)
    ends = np.minimum(np.where(is_blocked, exits, ends), next_line - _FIRST_IN_LINE_METRES)
    return np.maximum(ends, line_metres + 1e-8)


def _is_in_queue(approach: Array, look: Array, to_go: Array) -> Array:
    """Say which held vehicles are in their signal's queue, given their metres `to_go` to its stop line.

    Those beyond `APPROACH_METRES` are if the queue is just ahead of them, or was at the last two looks: the back of a
    long queue still stands when its front has left. One who gives way at another junction far upstream is not.
    """
    cells = (to_go.clip(0) // _CELL_METRES).astype(int)
    nearest = round(APPROACH_METRES / _CELL_METRES)
    is_queued = cells < nearest
    far = np.flatnonzero(cells >= nearest - 2)
    keys = list(zip(look[far].tolist(), approach[far].tolist(), cells[far].tolist(), strict=True))
    queue: set[tuple[int, int, int]] = set()
    for when, road, cell in sorted(set(keys)):
        ahead = ((when - ago, road, cell - gap) for ago in (0, 1, 2) for gap in (1, 2))
        if cell < nearest or not queue.isdisjoint(ahead):
            queue.add((when, road, cell))
    is_queued[far] = [key in queue for key in keys]
    return is_queued


def _count_stops(stood: Array, share_lost: Array, elapsed: Array) -> Array:
    """Count the stops up to each point: those that a look saw, and those that show only in the time lost."""
    is_seen = stood > 0
    is_slow = is_seen | (share_lost > _STOPPED)
    slows_down = is_slow & ~np.roll(is_slow, 1)
    spell = slows_down.cumsum()  # of slow points in a row
    is_brief = np.bincount(spell, is_seen)[spell] == 0
    is_new = is_seen & ((stood < elapsed) | ~np.roll(is_seen, 1))
    return np.cumsum(is_new | (slows_down & is_brief))
