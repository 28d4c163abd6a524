"""The observations that keep no state. Each maps `Traffic` to one row per signal, with values of about 0 to 1."""

import math

import numpy as np

from tsc import Array, Features, Traffic, compiled

__all__ = ["cells", "changing", "counts", "movements", "phases", "pressure", "waiting"]

CELLS, CELL_METRES = 16, 7.5
_BAND_EDGES = np.array([30.0, 80.0])  # metres
_KINDS = ("near", "middle", "far", "queued")
_TURNS = ("left", "straight", "right", "crossing")


def _squash(values: Array) -> Array:
    """Put counts on a logarithmic scale, which keeps none and one apart, and a jam within bounds."""
    return np.log1p(values) * 0.5


def _kinds(traffic: Traffic) -> Array:
    """Find each traveller's place [n] in `_KINDS`."""
    return np.where(traffic.queued, 3, _BAND_EDGES.searchsorted(traffic.distance))


@Features({"count": ["approach", _KINDS]})
def counts(traffic: Traffic) -> Array:
    """Count on each approach the moving vehicles in three bands of distance, and the queue."""
    layout = traffic.layout
    found = np.bincount(traffic.approach * 4 + _kinds(traffic), minlength=layout.count * layout.approaches * 4)
    return _squash(found.reshape(layout.count, -1))


@Features(
    {
        "arriving": ["movement", _KINDS],
        "queued beyond": ["movement"],
        "green": ["movement"],
        "lanes": ["movement"],
        "turn": ["movement", _TURNS],
    }
)
def movements(traffic: Traffic) -> Array:
    """Give for each movement the four kinds of `counts`, the queue per lane beyond, its light, lanes and turn.

    All in a lane count for the movement of its first, since a green for any other would move nobody.
    """
    layout, described = traffic.layout, traffic.layout.movements
    movement = traffic.signal * described.count + described.of_link.take(traffic.leading_link)
    found = np.bincount(movement * 4 + _kinds(traffic), minlength=described.valid.size * 4).reshape(layout.count, -1)
    green = described.service[layout.rows, traffic.phase]
    turn = np.where(described.turn == "back", "left", described.turn)  # or cities with no U-turn would not teach it
    turns = (turn[..., None] == np.array(_TURNS)).reshape(layout.count, -1)
    return np.hstack([_squash(found), _squash(traffic.beyond(traffic.queued)), green, described.lanes / 2, turns])


@Features({"served": ["phase", _KINDS], "served now": [_KINDS]})
def phases(traffic: Traffic) -> Array:
    """Count the same four kinds as `counts` over the links that each phase serves, and again for the current phase."""
    layout = traffic.layout
    found = np.bincount(traffic.link * 4 + _kinds(traffic), minlength=layout.count * layout.links * 4)
    served = _squash(layout.service @ found.reshape(layout.count, -1, 4))
    return np.concatenate([served.reshape(layout.count, -1), served[layout.rows, traffic.phase]], 1)


@Features({"net": ["phase"], "full": ["phase"]})
def pressure(traffic: Traffic) -> Array:
    """Give for each phase its vehicles less the queues on their exits, and how full those exits are."""
    net = traffic.per_phase(traffic.per_link() - traffic.exit_queue)
    full = traffic.per_phase(1 - traffic.room / 100) / traffic.layout.service.sum(2).clip(1)
    return np.concatenate([np.sign(net) * _squash(np.abs(net)), full], 1)


@Features({"longest": ["approach"]})
def waiting(traffic: Traffic) -> Array:
    """Give for each approach the longest time that anyone has stood."""
    return _squash(traffic.approach_wait / 10)


@Features({"grid": ["approach", CELLS, ("occupied", "speed")]})
def cells(traffic: Traffic) -> Array:
    """Draw a grid [approach, cell, 2] over the first 120 m: whether a vehicle's front is in a cell, and its speed."""
    layout = traffic.layout
    cell = (traffic.distance // CELL_METRES).astype(np.intp)
    near = cell < CELLS
    places = (traffic.approach * CELLS + cell)[near]
    grid = np.zeros((layout.count * layout.approaches * CELLS, 2))
    grid[places, 0] = 1
    np.maximum.at(grid[:, 1], places, (traffic.speed / layout.link_speed.ravel()[traffic.link])[near])
    return grid.reshape(layout.count, -1)


@Features({"changing": []})
def changing(traffic: Traffic) -> Array:
    """Say whether the signal is between two greens. Only steps of the whole network show a signal at such a moment."""
    return traffic.changing[:, None]


@Features({"shown": ["phase"], "age": []})
def lamps(traffic: Traffic) -> Array:
    """Give the current phase, one-hot, and how long it has been green. This ends every observation."""
    return _lamp_rows(traffic.phase, traffic.elapsed, traffic.layout.phases)


@compiled
def _lamp_rows(current: Array, elapsed: Array, phases: int) -> Array:
    """Compute the rows [S, P + 1] of `lamps`."""
    rows = np.zeros((len(current), phases + 1))
    for signal in range(len(current)):
        rows[signal, current[signal]] = 1
        rows[signal, phases] = math.log1p(elapsed[signal] / 10) * 0.5
    return rows
