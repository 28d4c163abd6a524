"""One signal's sensed traffic and allowed phases, in plain words."""

from collections import Counter, defaultdict
from collections.abc import Iterator, Sequence
from typing import TYPE_CHECKING

import numpy as np

from tsc.arrays import Array
from tsc.scenario.signals.programs import PROTECTED, STOP_FIRST, YIELDING, ranks
from tsc.scenario.streets import quoted
from tsc.sim.truth import CAR, PEDESTRIAN

if TYPE_CHECKING:
    from tsc.sensing.traffic import Traffic

_RIGHTS = {PROTECTED: "", YIELDING: "must yield", STOP_FIRST: "must stop, then yield"}
_SOURCES = {
    "ideal": "Sensors see up to {metres:.0f} m before each stop line.",
    "camera": "Cameras see up to {metres:.0f} m before each stop line. Turns and longer queues are estimates.",
    "loops": "All counts, turns and distances are estimates from loops in the road.",
    "connected": "{share:.0%} of vehicles report from up to {metres:.0f} m away, and the others are estimated.",
}
_FULL_METRES = 10.0  # an exit with less room takes no more than one car


def describe(traffic: "Traffic", row: int) -> str:
    """Write what `Traffic.describe` returns."""
    return "\n".join(_Description(traffic, row).lines())


class _Description:
    """One signal at one moment."""

    def __init__(self, traffic: "Traffic", row: int) -> None:
        layout = traffic.layout
        self._traffic, self._row, self._signal = traffic, row, layout.signals[row]
        self._link = traffic.link - row * layout.links  # [n] within this signal, for those who are at it
        dead = traffic.raw.get("dead", layout.dead)  # [S, A]
        self._dead = dead[row, layout.link_approach[row]]  # [K]
        # [n] Whoever is at a dead sensor is assumed, and not seen.
        self._seen = (traffic.signal == row) & ~dead.take(traffic.approach)
        self._roads: dict[str, dict[str, list[int]]] = defaultdict(dict)  # each movement's links, by road and turn
        for link, name in enumerate(self._signal.link_names):
            self._roads[name.road].setdefault(name.turn, []).append(link)

    def lines(self) -> Iterator[str]:
        """Write the whole description."""
        traffic, row, signal = self._traffic, self._row, self._signal
        sensors, phase = traffic.layout.sensors, int(traffic.phase[row])
        north = "" if signal.has_true_north else " North is the top of the map."
        yield f"Signal {quoted(signal.id)}. Traffic keeps to the {'left' if signal.lefthand else 'right'}.{north}"
        yield _SOURCES[sensors.kind].format(**sensors._asdict())
        if traffic.changing[row]:
            yield f"The lamps are changing to phase {phase}."
        else:
            yield f"Phase {phase} has been green for {traffic.elapsed[row]:.0f} s."
        yield "\nTraffic:"
        for road, turns in self._roads.items():
            yield from self._road(road, turns)
        yield "\nPhases that may be chosen:" if traffic.due[row] else "\nThe signal takes no request now. Its phases:"
        changes = traffic.layout.describe(row)
        first_with: dict[tuple[str, ...], int] = {}
        for number in np.flatnonzero(traffic.mask[row]).tolist():
            greens = tuple(self._greens(number))
            when = "the current one"
            if number != phase:
                when = f"after a change of {changes.change(phase, number).milliseconds / 1000:.3g} s"
            yield f"Phase {number}, {when}, would serve {self._served(number)}. It lets go:"
            if (twin := first_with.setdefault(greens, number)) == number:
                yield from greens
            else:
                yield f"- the same traffic as phase {twin} (variant {number})"

    def _road(self, road: str, turns: dict[str, list[int]]) -> Iterator[str]:
        """Tell what the sensors show on one road or crossing."""
        links = [link for of_turn in turns.values() for link in of_turn]
        heading = f"- {road[0].upper()}{road[1:]}"
        if self._dead[links].all():
            yield f"{heading}: unknown, since its sensor is dead"
        elif "" in turns:
            yield f"{heading}: {self._pedestrians(self._at(links))}"
        else:
            lanes = len({self._signal.links[link].approach for link in links})
            facts = {turn: self._movement(of_turn) for turn, of_turn in turns.items()}
            yield f"{heading}, {_counted(lanes, 'lane')}:{'' if any(facts.values()) else ' nobody seen'}"
            yield from (f"  - {turn}: {fact}" for turn, fact in facts.items() if fact)

    def _at(self, links: Sequence[int]) -> Array:
        """Mark [n] the travellers who are seen at these links."""
        return self._seen & np.isin(self._link, links)

    def _pedestrians(self, here: Array) -> str:
        """Tell who is at a crossing. Real sensors have only its button."""
        traffic = self._traffic
        if not here.any():
            return "nobody seen"
        if traffic.layout.sensors.kind != "ideal":
            return f"its button was pressed {traffic.wait[here].max():.0f} s ago"
        return self._travellers(here)

    def _travellers(self, here: Array) -> str:
        """Count those of the marked travellers [n] who stand, and those who move."""
        traffic, facts = self._traffic, []
        if (waiting := here & traffic.queued).any():
            facts.append(f"{waiting.sum()} waiting (longest {traffic.wait[waiting].max():.0f} s)")
        if (moving := here & ~traffic.queued).any():
            facts.append(f"{moving.sum()} approaching (nearest {max(traffic.distance[moving].min(), 0):.0f} m away)")
        return ", ".join(facts)

    def _movement(self, links: Sequence[int]) -> str:
        """Tell what is seen before, within and after one movement of vehicles. It is empty if nothing is."""
        traffic, row, here = self._traffic, self._row, self._at(links)
        facts = [self._travellers(here)]
        others = Counter(name for name in traffic.vehicle_class[here].tolist() if name != CAR)
        if others:
            facts.append("among them " + ", ".join(f"{count} {name}" for name, count in sorted(others.items())))
        if self._dead[links].any():
            facts.append("more may be unseen, since a sensor is dead")
        if inside := traffic.inside[row, links].sum():
            facts.append(f"{inside} held up inside the junction")
        if (traffic.exit_queue[row, links] > 0).all() and (traffic.room[row, links] < _FULL_METRES).all():
            facts.append("a queue blocks the exit")
        return "; ".join(filter(None, facts))

    def _served(self, phase: int) -> str:
        """Count those who could cross under a phase. Whoever is behind someone with a red cannot."""
        traffic = self._traffic
        served, on_foot = self._seen & traffic.passes[:, phase], traffic.vehicle_class == PEDESTRIAN
        waiting, moving = ((served & ~on_foot & which).sum() for which in (traffic.queued, ~traffic.queued))
        walkers = ", and pedestrians" if (served & on_foot).any() else ""
        return f"{waiting} waiting and {moving} approaching vehicles{walkers}"

    def _greens(self, phase: int) -> Iterator[str]:
        """List what may go under a phase, with a line for each road."""
        signal = self._signal
        rights = ranks(signal.plan.greens[phase])[[link.position for link in signal.links]].tolist()
        for road, turns in self._roads.items():
            going = []
            for turn, links in turns.items():
                for right, caution in _RIGHTS.items():
                    given = [link for link in links if rights[link] == right]
                    lanes = dict.fromkeys(signal.link_names[link].lane for link in given)
                    part = f"only {' and '.join(lanes)}" if len(given) < len(links) else ""
                    notes = "; ".join(filter(None, (part, caution)))
                    if given:
                        going.append(f"{turn or 'pedestrians'} ({notes})" if notes else turn or "pedestrians")
            if going:
                yield f"- {road}: {', '.join(going)}"


def _counted(count: int, thing: str) -> str:
    return f"{count} {thing}{'' if count == 1 else 's'}"
