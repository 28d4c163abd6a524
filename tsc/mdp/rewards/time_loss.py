"""The `time-loss` reward: the score's own measure, charged to the signals that cause it."""

import math
from dataclasses import dataclass

import numpy as np

from tsc import Array, TrueTraffic, compiled, option
from tsc.mdp._flow import Flow
from tsc.mdp._ramp import ramp
from tsc.mdp._register import Register

__all__ = ["TimeLoss", "PersonDelay"]  # noqa: RUF022  # in the order of the help

_SPEEDING_UP = 10.0  # seconds after its last sighting in which a vehicle still loses time to a signal
_CLOSE = (40.0, 120.0)  # metres between two stop lines over which they cease to share a vehicle's loss
_SPACING, _SHORTEST = 7.5, 60.0  # metres per vehicle in a queue, and the least that an approach counts as
_FILLING = (0.4, 0.8)  # shares of an approach between which it comes to count as full
_OVERDUE = (60.0, 210.0)  # seconds stood over which a signal's longest wait comes to cost its full extra
# A traveller's last sighting: when, at which signal, and the signals after and before it on its way, each followed by
# how close it is, from 0 to 1. Then the seconds that it had lost by the last call, and has lost since, and its weight.
_TIME, _SIGNAL, _AHEAD, _BEHIND, _LOST, _LOSS, _PEOPLE = 0, 1, 2, 4, 6, 7, 8
_NEVER_SEEN = (-math.inf, -1, -1, 0, -1, 0, 0, 0, 1)


@compiled
def _charge(costs: Array, sighting: Array, cooperation: float) -> None:
    """Share out a vehicle's new loss, once."""
    loss, sighting[_LOSS] = sighting[_LOSS] * sighting[_PEOPLE], 0.0
    costs[int(sighting[_SIGNAL])] += loss
    for other in (_AHEAD, _BEHIND):
        costs[int(sighting[other])] += loss * cooperation * sighting[other + 1]


@compiled
def _losses(table: Array, rows: Array, lost: Array, last_call: float, signals: int, cooperation: float) -> Array:
    """[S] the new losses of the vehicles that were in sight lately, charged where they were seen."""
    costs = np.zeros(signals)
    for at in range(len(rows)):
        sighting = table[rows[at]]
        sighting[_LOSS], sighting[_LOST] = lost[at] - sighting[_LOST], lost[at]
        if last_call - sighting[_TIME] <= _SPEEDING_UP:
            _charge(costs, sighting, cooperation)
    return costs


@compiled
def _sight(
    costs: Array,
    table: Array,
    rows: Array,
    link: Array,
    approach: Array,
    wait: Array,
    people: Array,
    onward_link: Array,
    gap: Array,
    inside: Array,
    coupled: Array,
    crossing: Array,
    weights: Array,
    approaches: int,
    times: tuple[float, float],
) -> tuple[Array, Array]:
    """Note who is in sight, and add what they cost. Returns those on each flat approach, and those who have entered."""
    (last_call, time), (cooperation, spill_weight, overdue_weight) = times, weights
    seconds, (count, links) = time - last_call, coupled.shape
    present, entered, longest = np.zeros(count * approaches), np.zeros(count * approaches), np.zeros(count)
    for at in range(len(rows)):
        sighting, signal, number, stood = table[rows[at]], link[at] // links, link[at] % links, min(wait[at], seconds)
        known = last_call - sighting[_TIME] <= _SPEEDING_UP
        present[approach[at]] += 1
        if not known or sighting[_SIGNAL] != signal:
            entered[approach[at]] += 1
            sighting[_BEHIND], sighting[_BEHIND + 1] = sighting[_SIGNAL], sighting[_AHEAD + 1] if known else 0.0
        sighting[_TIME], sighting[_SIGNAL], sighting[_AHEAD] = time, signal, onward_link[at] // links
        sighting[_AHEAD + 1] = 1 - ramp(gap[at], _CLOSE) if onward_link[at] >= 0 else 0.0
        sighting[_PEOPLE] = people[at]
        _charge(costs, sighting, cooperation)
        longest[signal] = max(longest[signal], wait[at])
        if crossing[signal, number]:  # SUMO counts no loss for pedestrians, so theirs is the time that they have stood
            costs[signal] += stood
        if coupled[signal, number]:  # for the signals at both ends of the approach
            costs[signal] += spill_weight * stood
            if sighting[_BEHIND + 1] > 0:
                costs[int(sighting[_BEHIND])] += spill_weight * stood
    for signal in range(count):
        costs[signal] += overdue_weight * ramp(longest[signal], _OVERDUE) * seconds
        for number in range(links):
            if coupled[signal, number]:  # and in the junction after it
                costs[signal] += spill_weight * inside[signal, number] * seconds / 2
    return present, entered


@compiled
def _extra_entries(full: Array, room: Array, present: Array, entered: Array, usual: Array) -> Array:
    """[S] those let into approaches that were `full` [S, A], less the `usual` number. It brings `full` up to date."""
    extra = np.zeros(len(full))
    for signal in range(len(full)):
        for approach in range(full.shape[1]):
            flat = signal * full.shape[1] + approach
            extra[signal] += full[signal, approach] * (entered[flat] - usual[flat])
            full[signal, approach] = ramp(present[flat] / room[signal, approach], _FILLING)
    return extra


class TimeLoss:
    """Minus the seconds that a signal's vehicles have lost since the last call, per second.

    Left at that, a signal gains by pushing its queue onto a close neighbour, until both junctions lock. So close
    signals share the losses of the vehicles that pass both, and standing between them costs extra.

    Discounting makes it cheap to leave one vehicle waiting for ever, so a signal's longest wait costs extra too.

    A full approach hides those who wait behind it: each one served lets another in, and serving would look useless.
    So there a vehicle that enters earns a bonus, less that of the usual flow, so that staying full earns nothing.
    """

    since_last_call = True

    @dataclass(frozen=True)
    class Options:
        cooperation: float = option(1.0, "share of a vehicle's loss that a close signal on its way bears too", low=0)
        spill_weight: float = option(8.0, "extra cost of each second stood between two signals under 60 m apart", low=0)
        overdue_weight: float = option(6.0, "extra cost of each second of a very long wait, per signal", low=0)
        entry_bonus: float = option(40.0, "seconds earned for each vehicle let into a full approach", low=0)

    def __init__(self, options: Options) -> None:
        self.options = options
        self._time = math.nan
        self._register = Register(*_NEVER_SEEN)
        self._weights = np.array([options.cooperation, options.spill_weight, options.overdue_weight], float)

    def _people(self, traffic: TrueTraffic) -> Array:
        return np.ones(len(traffic.link))

    def __call__(self, traffic: TrueTraffic) -> Array:
        layout, lost, time = traffic.layout, traffic.time_lost, float(traffic.time)
        if math.isnan(self._time):
            self._room = np.maximum(layout.reach, _SHORTEST) / _SPACING
            self._full, self._flow = np.zeros(self._room.shape), Flow((self._room.size,))
            self._time = time
        on_the_road, in_sight = self._register.rows(lost), self._register.rows(traffic.ids)
        table, seconds = self._register.table, time - self._time
        so_far = np.fromiter(lost.values(), float, len(lost))
        costs = _losses(table, on_the_road, so_far, self._time, layout.count, self._weights[0])
        present, entered = _sight(
            *(costs, table, in_sight, traffic.link, traffic.approach, traffic.wait, self._people(traffic)),
            *(traffic.onward_link, traffic.onward_distance - traffic.distance, traffic.inside),
            *(layout.link_coupled, layout.link_crossing, self._weights),
            layout.approaches,
            (self._time, time),
        )
        extra = _extra_entries(self._full, self._room, present, entered, self._flow.expected(seconds))
        self._flow.add(entered, seconds)
        self._time = time
        return (self.options.entry_bonus * extra - costs) / seconds if seconds else np.zeros(layout.count)


class PersonDelay(TimeLoss):
    """The same, with each vehicle's loss counted once for each person in it."""

    def _people(self, traffic: TrueTraffic) -> Array:
        return traffic.occupancy
