"""The `time-loss` reward and its kin: what vehicles lose, charged to the signals that cause it."""

import math
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from tsc import Array, TrueTraffic, compiled, option
from tsc.mdp._flow import Flow
from tsc.mdp._ramp import ramp
from tsc.mdp._register import Register, ones

__all__ = ["TimeLoss", "PersonDelay", "Co2"]  # noqa: RUF022  # in the order of the help

_SPEEDING_UP = 10.0  # seconds after its last sighting in which a vehicle still loses time to a signal
_CLOSE = (40.0, 120.0)  # metres between two stop lines over which they cease to share a vehicle's loss
_SPACING, _SHORTEST = 7.5, 60.0  # metres per vehicle in a queue, and the least that an approach counts as
_FILLING = (0.4, 0.8)  # shares of an approach between which it comes to count as full
_OVERDUE = (60.0, 210.0)  # seconds stood over which a signal's longest wait comes to cost its full extra
_IDLING, _CAR_MASS = 1.5, 1500.0  # of SUMO's default car: grams of CO2 per second while it stands, and kilograms
# The columns of a traveller's last sighting.
_TIME, _SIGNAL = 0, 1  # when, and at which signal
_AHEAD, _AHEAD_CLOSENESS = 2, 3  # the next signal on its way or -1, and how close the two are, from 0 to 1
_BEHIND, _BEHIND_CLOSENESS = 4, 5  # the same for the signal that it came from
_LOST, _LOSS = 6, 7  # the seconds that it had lost by the last call, and those lost since that nobody has paid for
_PEOPLE = 8  # how much it counts
_EMITTED = 9  # grams of CO2 so far, less the credit for its metres
_NEVER_SEEN = (-math.inf, -1, -1, 0, -1, 0, 0, 0, 1, 0)


class _Travellers(NamedTuple):
    """Those in sight. Each array is [n], and means what it does in `Traffic` unless it says otherwise."""

    rows: Array  # in the table of sightings
    link: Array
    approach: Array
    wait: Array
    people: Array  # how much each counts
    onward_link: Array
    gap: Array  # metres from the first stop line to the second


class _Junctions(NamedTuple):
    """The signals' links."""

    inside: Array  # [S, K] the vehicles that stand within the junction
    coupled: Array  # [S, K] whether the approach starts at a close signal
    crossing: Array  # [S, K] whether the link is for pedestrians
    approaches: int  # A


@compiled
def _charge(costs: Array, sighting: Array, cooperation: float) -> None:
    """Add a vehicle's new loss to the `costs` [S] of its signal, and of the close signals on its way."""
    loss = sighting[_LOSS] * sighting[_PEOPLE]
    sighting[_LOSS] = 0.0
    costs[int(sighting[_SIGNAL])] += loss
    costs[int(sighting[_AHEAD])] += loss * cooperation * sighting[_AHEAD_CLOSENESS]
    costs[int(sighting[_BEHIND])] += loss * cooperation * sighting[_BEHIND_CLOSENESS]


@compiled
def _losses(table: Array, rows: Array, lost: Array, last_call: float, signals: int, cooperation: float) -> Array:
    """Sum the new losses [S] of the vehicles that were in sight lately, charged where they were seen.

    `rows` are those in `table` of all vehicles on the road, and `lost` the seconds that each has lost so far.
    """
    costs = np.zeros(signals)
    for at in range(len(rows)):
        sighting = table[rows[at]]
        sighting[_LOSS] = lost[at] - sighting[_LOST]
        sighting[_LOST] = lost[at]
        if last_call - sighting[_TIME] <= _SPEEDING_UP:
            _charge(costs, sighting, cooperation)
    return costs


@compiled
def _note_sightings(
    costs: Array,
    table: Array,
    travellers: _Travellers,
    junctions: _Junctions,
    weights: Array,
    last_call: float,
    time: float,
) -> tuple[Array, Array]:
    """Note in `table` who is in sight, and add to `costs` [S] what they cost.

    `weights` are the options `cooperation`, `spill_weight` and `overdue_weight`.

    Returns:
        The number of travellers [S * A] on each approach, and of those who have entered it since the last call.
    """
    cooperation, spill_weight, overdue_weight = weights
    seconds = time - last_call
    count, links = junctions.coupled.shape
    present, entered = np.zeros(count * junctions.approaches), np.zeros(count * junctions.approaches)
    longest_wait = np.zeros(count)
    for at, link in enumerate(travellers.link):
        sighting = table[travellers.rows[at]]
        signal, number = link // links, link % links
        seen_lately = last_call - sighting[_TIME] <= _SPEEDING_UP
        present[travellers.approach[at]] += 1
        if not seen_lately or sighting[_SIGNAL] != signal:
            entered[travellers.approach[at]] += 1
            sighting[_BEHIND] = sighting[_SIGNAL]
            sighting[_BEHIND_CLOSENESS] = sighting[_AHEAD_CLOSENESS] if seen_lately else 0.0
        onward = travellers.onward_link[at]
        sighting[_TIME] = time
        sighting[_SIGNAL] = signal
        sighting[_AHEAD] = onward // links
        sighting[_AHEAD_CLOSENESS] = 1 - ramp(travellers.gap[at], _CLOSE) if onward >= 0 else 0.0
        sighting[_PEOPLE] = travellers.people[at]
        _charge(costs, sighting, cooperation)

        longest_wait[signal] = max(longest_wait[signal], travellers.wait[at])
        stood = min(travellers.wait[at], seconds)
        if junctions.crossing[signal, number]:  # SUMO counts no loss for pedestrians, so they lose what they stand
            costs[signal] += stood
        if junctions.coupled[signal, number]:  # for the signals at both ends of the approach
            costs[signal] += spill_weight * stood
            if sighting[_BEHIND_CLOSENESS] > 0:
                costs[int(sighting[_BEHIND])] += spill_weight * stood
    for signal in range(count):
        costs[signal] += overdue_weight * ramp(longest_wait[signal], _OVERDUE) * seconds
        for number in range(links):
            if junctions.coupled[signal, number]:  # and in the junction after it
                costs[signal] += spill_weight * junctions.inside[signal, number] * seconds / 2
    return present, entered


@compiled
def _extra_entries(full: Array, room: Array, present: Array, entered: Array, usual: Array) -> Array:
    """Count those [S] let into approaches that were `full` [S, A], less the `usual` number.

    It then brings `full` up to date, from those `present` and each approach's `room` in vehicles.
    """
    extra = np.zeros(len(full))
    for signal in range(len(full)):
        for approach in range(full.shape[1]):
            flat = signal * full.shape[1] + approach
            extra[signal] += full[signal, approach] * (entered[flat] - usual[flat])
            full[signal, approach] = ramp(present[flat] / room[signal, approach], _FILLING)
    return extra


class TimeLoss:
    """Charges the seconds that a signal's vehicles have lost since the last call, per second.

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
        """Return how much each traveller [n] counts."""
        return ones(len(traffic.link))

    def _lost(self, traffic: TrueTraffic) -> tuple[Array, Array]:
        """Find the rows in the register of all vehicles on the road, and the seconds that each has lost so far."""
        lost = traffic.time_lost
        return self._register.rows(lost), np.fromiter(lost.values(), float, len(lost))

    def __call__(self, traffic: TrueTraffic) -> Array:
        layout, time = traffic.layout, float(traffic.time)
        if math.isnan(self._time):
            self._room = np.maximum(layout.reach, _SHORTEST) / _SPACING
            self._full = np.zeros(self._room.shape)
            self._flow = Flow((self._room.size,))
            self._time = time
        on_the_road, so_far = self._lost(traffic)
        in_sight = self._register.rows(traffic.ids)
        table = self._register.table
        seconds = time - self._time
        costs = _losses(table, on_the_road, so_far, self._time, layout.count, self._weights[0])
        travellers = _Travellers(
            rows=in_sight,
            link=traffic.link,
            approach=traffic.approach,
            wait=traffic.wait,
            people=self._people(traffic),
            onward_link=traffic.onward_link,
            gap=traffic.onward_distance - traffic.distance,
        )
        junctions = _Junctions(traffic.inside, layout.link_coupled, layout.link_crossing, layout.approaches)
        present, entered = _note_sightings(costs, table, travellers, junctions, self._weights, self._time, time)
        extra = _extra_entries(self._full, self._room, present, entered, self._flow.expected(seconds))
        self._flow.add(entered, seconds)
        self._time = time
        return (self.options.entry_bonus * extra - costs) / seconds if seconds else np.zeros(layout.count)


class PersonDelay(TimeLoss):
    """`time-loss`, with each vehicle's loss counted once for each person in it."""

    def _people(self, traffic: TrueTraffic) -> Array:
        return traffic.occupancy


class Co2(TimeLoss):
    """Charges the grams of CO2 that a signal's vehicles emit, per second, with the corrections of `time-loss`.

    A vehicle emits most when it is let go, so under a discount it would pay to hold it. Two credits undo that. Each
    depends only on a trip's length and on its last speed, so neither changes which control emits least.
    One is for the metres driven. The other is for kinetic energy, so a stop is paid for on braking and not on starting.
    Both grow with the vehicle's mass.

    In SUMO a vehicle that waits to enter the network emits nothing. Here it idles, or it would pay to keep it out.
    """

    since_last_call = False  # SUMO keeps no running count of emissions

    @dataclass(frozen=True)
    class Options(TimeLoss.Options):
        distance_credit: float = option(0.22, "grams of CO2 that a car needs anyway for a metre", low=0)
        energy_credit: float = option(0.27, "grams of CO2 for each J/kg of kinetic energy that a car gains", low=0)

    def __init__(self, options: Options) -> None:
        super().__init__(options)
        self._per_metre, self._per_energy = options.distance_credit, options.energy_credit

    def _lost(self, traffic: TrueTraffic) -> tuple[Array, Array]:
        """Count each vehicle's CO2 beyond its credits, in seconds of idling, which is the unit of the corrections."""
        vehicles, seconds = traffic.vehicles, traffic.time - self._time
        rows, cars = self._register.rows(vehicles.ids), vehicles.mass / _CAR_MASS
        table = self._register.table
        table[rows, _EMITTED] += (vehicles.co2 - cars * self._per_metre * vehicles.speed) * seconds
        # One that enters at speed is credited for that. Otherwise it would pay to keep its road too full for it.
        return rows, (table[rows, _EMITTED] - cars * self._per_energy * vehicles.speed**2 / 2) / _IDLING

    def __call__(self, traffic: TrueTraffic) -> Array:
        return _IDLING * (super().__call__(traffic) - traffic.vehicles.outside)
