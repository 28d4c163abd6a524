"""Random demand for a network that has none: Poisson flows between its borders.

The flows are the same in every episode; SUMO's seed draws the arrivals.
"""

import math
import random
from collections import defaultdict
from html import escape
from itertools import pairwise

import numpy as np

from tsc.errors import InputError
from tsc.scenario.roads import Connection, Roads
from tsc.scenario.signals.programs import PROTECTED, rank, read_programs
from tsc.scenario.xmlfiles import seconds

Route = tuple[str, ...]
Turns = dict[tuple[str, str], list[Connection]]  # by the road before and the road after

RATE_PER_ENTRY = 200.0  # this and the next three are vehicles per hour
SATURATION_FLOW = 1800.0  # of a lane on a constant green
_LANE_CAPACITY = 1200.0  # of a town street, among its junctions
_CONFLICT_CAPACITY = 1000.0  # of a turn without a signal, together with all that cross it or merge with it
LOAD = 0.5  # the share of a capacity that is used
_YIELDING_SHARE = 0.25  # what a second of yielding green is worth
_WORTH_OF_RANK = {0: 0.0, PROTECTED: 1.0}
_DESTINATIONS = 8  # per entry
_ENTRIES_PER_SIGNAL = 20
_MOST_ENTRIES = 500
_TRIP_SECONDS = 120.0  # of free driving, which make a trip e times less likely
_TURN_SECONDS = 5.0
_TOWN_SPEED = 13.89
_NO_ROUTE = "The network has no route for cars, so no demand can be generated. Give --routes."


def _car_turns(roads: Roads, bans: bool = True) -> Turns:
    """Find the turns that cars can take, but for U-turns. With `bans`, those for buses and the like are left out."""
    turns = defaultdict(list)
    for connection in roads.car_connections(bans):
        source, target = roads.lanes[connection.source], roads.lanes[connection.target]
        if roads.ends[source.edge][0] != roads.ends[target.edge][1]:
            turns[source.edge, target.edge].append(connection)
    return dict(turns)


def _borders(turns: Turns) -> tuple[list[str], set[str]]:
    """Find the roads by which traffic enters and leaves. In a closed network, trips start and end on any road."""
    left, reached = {source for source, _ in turns}, {target for _, target in turns}
    return sorted(left - reached or left), reached - left or reached


def _open_flow_tag(name: object, rate: float, begin: float, end: float) -> str:
    """Write the start of a Poisson <flow> of `rate` vehicles per hour, for the caller to add its way and close it."""
    return (
        f'<flow id="{name}" begin="{begin}" end="{end}" period="exp({rate / 3600:.9f})" '
        'departLane="best" departSpeed="max"'
    )


def evenly(roads: Roads, rate: float | None, begin: float, end: float) -> tuple[list[str], float]:
    """Make flows that give each entry the same share of `rate`. Also returns their vehicles per hour."""
    # SUMO routes these flows, and takes them round a banned turn.
    turns = _car_turns(roads, bans=False)
    onward = defaultdict(set)
    for source, target in turns:
        onward[source].add(target)
    entries, exits = _borders(turns)
    chooser = random.Random(0)
    pairs = {}
    for entry in entries:
        if ends := sorted(_reachable(onward, entry) & exits - {entry}):
            pairs[entry] = chooser.sample(ends, min(len(ends), _DESTINATIONS))
    if not pairs:
        raise InputError(_NO_ROUTE)
    if rate is None:
        closed = set(onward) <= {target for _, target in turns}
        rate = RATE_PER_ENTRY * (math.sqrt(len(pairs)) * 2 if closed else len(pairs))
    flows = []
    for number, (entry, ends) in enumerate(pairs.items()):
        for place, last in enumerate(ends):
            start = _open_flow_tag(f"{number}_{place}", rate / len(pairs) / len(ends), begin, end)
            flows.append(f'{start} from="{escape(entry)}" to="{escape(last)}"/>')
    return flows, rate


def _reachable(onward: dict[str, set[str]], start: str) -> set[str]:
    """Find the roads that can be reached from `start`, itself included."""
    seen, frontier = {start}, [start]
    while frontier:
        fresh = onward.get(frontier.pop(), set()) - seen
        seen |= fresh
        frontier += fresh
    return seen


def to_capacity(roads: Roads, begin: float, end: float) -> tuple[list[str], float]:
    """Make flows on fixed routes that use at most `LOAD` of any capacity. Also returns their vehicles per hour."""
    if not (weights := weighted_routes(roads)):
        raise InputError(_NO_ROUTE)
    rates = fitted_rates(roads, weights)
    return [
        f'{_open_flow_tag(number, rate, begin, end)}><route edges="{escape(" ".join(route))}"/></flow>'
        for number, (route, rate) in enumerate(rates.items())
    ], sum(rates.values())


def route_file(flows: list[str]) -> str:
    """Join <flow> elements into the text of a route file."""
    return "\n".join(["<routes>", *(f"    {flow}" for flow in flows), "</routes>", ""])


def weighted_routes(roads: Roads) -> dict[Route, float]:
    """Choose fastest routes, and weigh them by a gravity model: wide, fast roads and short trips count most.

    Trips that meet no signal would only dilute the delay, so there are none, unless no trip meets one.
    """
    from scipy.sparse import csr_matrix
    from scipy.sparse.csgraph import dijkstra

    if not (turns := _car_turns(roads)):
        return {}
    rng = np.random.RandomState(0)  # unlike NumPy's newer generators, it is the same in every release
    edges = sorted({edge for turn in turns for edge in turn})
    number = {edge: at for at, edge in enumerate(edges)}
    lanes = [[roads.lanes[lane] for lane in roads.edges[edge] if roads.lanes[lane].cars] for edge in edges]
    speed = np.array([max(road[0].speed, 0.1) for road in lanes])
    size = np.log([len(road) for road in lanes]) + 2 * np.log(np.minimum(speed / _TOWN_SPEED, 1))
    sources, targets = np.array([[number[edge] for edge in turn] for turn in turns]).T
    time = (np.array([road[0].length for road in lanes]) / speed)[targets]
    time += [0.0 if links[0].direction == "s" else _TURN_SECONDS for links in turns.values()]
    time += rng.uniform(0.1, 0.2, len(time))  # which leaves no ties
    signals = np.array([links[0].signal for links in turns.values()])
    entries, exits = _borders(turns)
    is_entry, is_exit = np.isin(edges, entries), np.isin(edges, list(exits))

    def graph(kept: np.ndarray | slice) -> csr_matrix:
        """Make the graph of the `kept` turns, with the seconds that each takes."""
        return csr_matrix((time[kept], (sources[kept], targets[kept])), (len(edges),) * 2)

    def draw(logs: np.ndarray, count: int) -> list[int]:
        """Draw up to `count` indices without replacement, given the logarithms of their weights."""
        order = np.argsort(-(logs + rng.gumbel(size=len(logs))))[:count]
        return sorted(order[np.isfinite(logs[order])].tolist())

    whole = graph(slice(None))
    weights: dict[Route, float] = {}
    for wanted in (signals != "", np.ones(len(turns), bool)):
        if weights or not wanted.any():
            continue
        avoiding = graph(~wanted)
        away = dijkstra(whole.T, indices=np.unique(sources[wanted]), min_only=True)
        count = min(_ENTRIES_PER_SIGNAL * len(set(signals)), _MOST_ENTRIES)
        for entry in draw(np.where(is_entry, size - away / _TRIP_SECONDS, -np.inf), count):
            trip, before = dijkstra(whole, indices=entry, return_predecessors=True)
            meets = is_exit & (trip < dijkstra(avoiding, indices=entry))
            logs = np.where(meets, size[entry] + size - trip / _TRIP_SECONDS, -np.inf)
            for last in draw(logs, _DESTINATIONS):
                route = [last]
                while route[-1] != entry:
                    route.append(before[route[-1]])
                weights[tuple(edges[at] for at in reversed(route))] = math.exp(max(logs[last], -20))
    return weights


def _green_shares(roads: Roads) -> dict[tuple[str, int], float]:
    """Find the share of the cycle in which each position of each signal is served."""
    shares: dict[tuple[str, int], float] = {}
    for (signal, _), program in read_programs(roads.logic).items():
        served: dict[int, float] = defaultdict(float)
        try:
            times = [seconds(phase["duration"]) for phase in program.phases]
            for phase, time in zip(program.phases, times, strict=True):
                for at, letter in enumerate(phase["state"]):
                    worth = _WORTH_OF_RANK.get(rank(letter), _YIELDING_SHARE)
                    served[at] += worth * time / sum(times)
        except (KeyError, ValueError, ZeroDivisionError):
            continue  # SUMO says what is wrong with it
        shares |= {(signal, at): share for at, share in served.items()}
    return shares


def _usage(roads: Roads, turns: Turns) -> dict[tuple[str, str], dict[object, float]]:
    """Find for each turn the share of each capacity, of lanes and conflicts, that one vehicle per hour takes."""
    green = _green_shares(roads)
    usage = {turn: defaultdict[object, float](float) for turn in turns}
    crossing = {lane: turn for turn, links in turns.items() for link in links for lane in roads.inside(link)}
    for turn, links in turns.items():
        for link in links:
            for lane in (link.source, link.target):
                capacity = _LANE_CAPACITY * min(max(roads.lanes[lane].speed, 0.1) / _TOWN_SPEED, 1)
                usage[turn][lane, lane == link.source] += 1 / len(links) / capacity
            if (share := green.get((link.signal, link.position))) is not None:
                usage[turn]["green", link.source] += 1 / len(links) / (SATURATION_FLOW * max(share, 1e-9))
                continue
            foes = {foe for lane in roads.inside(link) for foe in roads.foes.get(lane, ()) if foe in crossing}
            if foes:
                for rival in {turn, *(crossing[foe] for foe in foes)}:
                    usage[rival]["conflict", turn] = 1 / _CONFLICT_CAPACITY
    return dict(usage)


def fitted_rates(roads: Roads, weights: dict[Route, float]) -> dict[Route, float]:
    """Find the vehicles per hour of each route.

    All flows grow in proportion to their weights, and each stops once a capacity on its way is used to `LOAD`.
    """
    from scipy.sparse import csr_matrix

    usage = _usage(roads, _car_turns(roads))
    rows: dict[object, int] = {}
    entries = []
    for column, route in enumerate(weights):
        for turn in pairwise(route):
            for capacity, share in usage[turn].items():
                entries.append((share, rows.setdefault(capacity, len(rows)), column))
    shares, row_numbers, column_numbers = zip(*entries, strict=True)
    use = csr_matrix((shares, (row_numbers, column_numbers)))  # [capacities, routes]
    growth = np.array(list(weights.values()))
    rates = np.zeros(len(weights))
    while growth.any():
        rise = use @ growth
        steps = np.divide(LOAD - use @ rates, rise, out=np.full(len(rise), np.inf), where=rise > 0)
        rates += max(steps.min(), 0) * growth
        growth[use[steps.argmin()].indices] = 0
    return {route: rate for route, rate in zip(weights, rates.round(1).tolist(), strict=True) if rate}
