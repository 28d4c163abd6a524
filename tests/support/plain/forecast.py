import numpy as np

from tsc.mdp._flow import Flow
from tsc.mdp.observations._crossing import _ACCELERATION, _CRUISE, _HEADWAY, ONWARD_SPEED
from tsc.mdp.observations._forecast_features import _BRISK, _CRAWLING, _HORIZON, _SPACING, _TICKS

_YIELDING, _NOWHERE = 0.5, (-1, -1)


def _bands(*knots):
    """[ticks, knots]: a time's share in each band. Shares fall linearly from one knot to the next."""
    seconds = np.arange(_HORIZON * _TICKS + 1) / _TICKS
    return np.stack([np.interp(seconds, knots, row) for row in np.eye(len(knots))], 1)


_FINE, _MOVING = _bands(0, 3, 6, 9, 12, 17, 35), _bands(0, 4, 9, 14, 20)[:, :-1]
_COARSE, _ARRIVING = _bands(0, 5, 11, 25)[:, :-1], _bands(4, 12, 24)[:, :-1]
_SOON = _bands(8, 16)[:, 0]


def _tick(seconds):
    return (np.minimum(seconds, _HORIZON) * _TICKS + 0.5).astype(np.intp)


def crossing_times(traffic):
    """[n] seconds until each would cross the stop line if its lane had green from now on."""
    speed, distance = traffic.speed, traffic.distance.clip(0)
    top = np.maximum(np.minimum(traffic.layout.link_speed.take(traffic.link), _CRUISE), speed)
    gaining = np.minimum(distance, (top**2 - speed**2) / (2 * _ACCELERATION))
    alone = (np.sqrt(speed**2 + 2 * _ACCELERATION * gaining) - speed) / _ACCELERATION + (distance - gaining) / top
    # Each follows the one ahead by a headway or more. The offsets make that one running maximum over all lanes.
    order = np.lexsort((distance, traffic.approach))
    offset = traffic.approach[order] * 1e6 - np.arange(len(order)) * _HEADWAY
    times = np.empty(len(order))
    times[order] = np.maximum.accumulate(alone[order] + offset) - offset
    return times


def onward_times(traffic, times):
    """[n] the same for the second signal, where there is one, from the `times` for the first."""
    return times + (traffic.onward_distance - traffic.distance) / ONWARD_SPEED


def _sums(rows, count, groups, values):
    """[count, groups, values]: for each row, the sum of its entries' `values` [n, F] under each of `groups` [n, G]."""
    order, sizes = rows.argsort(kind="stable"), np.bincount(rows, minlength=count)
    place = np.empty_like(order)
    place[order] = np.arange(len(rows)) - (sizes.cumsum() - sizes)[rows[order]]
    table = np.zeros((count, sizes.max(), groups.shape[1] + values.shape[1]), np.float32)
    table[rows, place] = np.concatenate([groups, values], 1)
    return table[..., : groups.shape[1]].swapaxes(1, 2) @ table[..., groups.shape[1] :]


def _prospects(traffic, tick, now):
    """Each [n]: how long it has stood, and what awaits it beyond the junction. `now` is whether it has green."""
    layout, onward, gap = traffic.layout, traffic.onward_link, traffic.onward_distance - traffic.distance
    soon, first, room = _SOON[tick], _FINE[tick, 0], traffic.room.take(traffic.link)
    close = soon * (onward >= 0) * np.interp(gap, (30, 150), (1, 0))
    second = onward // layout.links
    lamp = layout.flat_service[onward, traffic.phase[second]]
    queue = traffic.per_approach(traffic.speed < _CRAWLING)[second, layout.link_approach.take(onward)]
    return [
        np.minimum(traffic.wait / 60, 2),
        first * np.minimum(traffic.wait / 45, 5),
        now * np.minimum(np.minimum(traffic.wait, traffic.elapsed.clip(0)[traffic.signal]) / 10, 1),
        now * first * (traffic.speed < _CRAWLING),
        soon * np.maximum(1 - room / 30, 0),
        soon * np.maximum(1 - room / 100, 0),
        *(close * (lamp == service) for service in (0, _YIELDING, 1)),
        soon * (onward >= 0) * np.minimum(queue * _SPACING / np.maximum(gap, 10), 1),
        layout.link_coupled.take(traffic.link),
    ]


def _upstream(traffic, times, now):
    """[S, P, 4]: those still before another signal whom a phase would serve, by arrival and by their green there."""
    layout, known = traffic.layout, (traffic.onward_link >= 0).nonzero()[0]
    onward, released = traffic.onward_link[known], now[known, None]
    bands = _ARRIVING[_tick(onward_times(traffic, times)[known])]
    values = np.concatenate([bands * released, bands * ~released], 1)
    return _sums(onward // layout.links, layout.count, layout.flat_service[onward] > 0, values)


class Forecast:
    def __init__(self, options):
        self._version = options.forecast_version
        self._time = None
        self._seen = {}  # each traveller's signal, and its link at the next or -1

    def _start(self, layout):
        self._green = (layout.service > 0).astype(float)
        # The links at red that cross one of a phase's greens.
        self._blocked_by = ((layout.service > 0) @ layout.foes.swapaxes(1, 2)) * (1 - self._green)
        # The share of sensor range that the road lacks.
        self._unseen = 1 - np.take_along_axis(layout.reach, layout.link_approach, 1) / layout.sensor_range
        self._free = layout.on_red.any(1)
        lanes = self._green @ np.eye(layout.approaches)[layout.link_approach]
        shape = [(lanes > 0).sum(2), (layout.service == _YIELDING).sum(2), self._green.sum(2)]
        self._shape = np.stack(shape, 2) / 4
        self._clearance = (layout.yellow + layout.all_red) / 4
        self._flow = Flow(self._unseen.shape)

    def _arrivals(self, traffic):
        """[S, K] those who have come to each signal since the last call."""
        before, links = self._seen, traffic.layout.links
        places = zip(traffic.signal.tolist(), traffic.onward_link.tolist(), strict=True)
        now = self._seen = dict(zip(traffic.ids, places, strict=True))
        if self._version == 1:
            return traffic.per_link(np.array([name not in before for name in now]))
        count = traffic.per_link(np.array([before.get(name, _NOWHERE)[0] != at for name, (at, _) in now.items()]))
        for name, (signal, onward) in before.items():  # a short approach may be crossed between two calls
            if onward >= 0 and len({signal, onward // links, now.get(name, _NOWHERE)[0]}) == 3:
                count.flat[onward] += 1
        return count

    def _flows(self, traffic):
        """[S, K] vehicles per 10 s, from those that have come lately."""
        self._flow.add(self._arrivals(traffic), 0.0 if self._time is None else traffic.time - self._time)
        self._time = traffic.time
        return self._flow.expected(10)

    def __call__(self, traffic):
        layout = traffic.layout
        if self._time is None:
            self._start(layout)
        count, phases, flows = layout.count, layout.phases, self._flows(traffic)
        times, service = crossing_times(traffic), layout.flat_service.take(traffic.link, 0)
        tick, go = _tick(times), traffic.passes
        now = go[np.arange(len(times)), traffic.phase[traffic.signal]]
        free, soon = self._free.take(traffic.link)[:, None], _SOON[tick]
        pace = np.minimum(traffic.speed / _BRISK, 1)
        rough = np.column_stack([_COARSE[tick], soon * pace, 1 - soon])
        timed = np.column_stack([_FINE[tick], _MOVING[tick] * pace[:, None]]) * ~free
        own, coarse = np.column_stack([timed, rough[:, :-1] * free, *_prospects(traffic, tick, now)]), rough * ~free
        others = go * service * coarse[:, :3].sum(1, keepdims=True)

        # Whom a phase lets cross; who of those must yield; who has green already; who has it behind someone's red.
        groups = [go, go & (service == _YIELDING), go & now[:, None], (service > 0) & ~go]
        everyone = np.ones((len(times), 1))
        sums = _sums(
            traffic.signal, count, np.column_stack([*groups, everyone]), np.column_stack([own, coarse, others])
        )
        crossing, yielding, keeping, behind = (sums[:, at * phases : (at + 1) * phases] for at in range(4))
        total, first, last = sums[:, -1], own.shape[1], own.shape[1] + coarse.shape[1]
        left = (total[:, None, last:] - crossing[..., last:]).max(2, keepdims=True)  # for the best phase after it
        inside = 2 * traffic.inside[..., None]
        blocks = [
            crossing[..., :first],
            yielding[..., first : last - 1],
            keeping[..., first:last],
            behind[..., first : first + 2],
            left.clip(0),
            _upstream(traffic, times, now),
            self._blocked_by @ inside,
            self._green @ np.dstack([inside, flows, flows * self._unseen]),
            (layout.service == _YIELDING) @ flows[..., None],
            np.maximum(self._green - self._green[layout.rows, traffic.phase][:, None], 0) @ flows[..., None],
            self._shape,
        ]
        totals = [total[:, :first], flows.sum(1), inside.sum(1), self._clearance, layout.valid.sum(1) / 4]
        rows = np.column_stack([np.concatenate(blocks, 2).reshape(count, -1), *totals])
        return 2 * np.log1p(rows / 4)
