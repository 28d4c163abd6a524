"""Which signal each INTID stands for, and which roads each of its counts."""

from collections.abc import Collection, Mapping, Sequence

from tsc.errors import InputError, unknown
from tsc.importers.counts.compass import HEADINGS, TURNS, Movement, turn_angle
from tsc.importers.counts.network.geometry import Arm, Crossroads, Graph, Route
from tsc.importers.counts.reading.names import words
from tsc.importers.counts.reading.sheet import Sheet, plain_id
from tsc.importers.counts.volumes.window import Key, Window
from tsc.importers.report import Report, listed
from tsc.scenario.streets import point

NOTED_SKEW = 35.0  # degrees from where its name points, beyond which a direction or a turn is reported as a guess

Pairs = set[tuple[str, str]]  # of edges that follow each other


def _known_spelling(name: str, known: Collection[str]) -> str | None:
    """Find the name among the `known` ones, or else the only one that is another spelling of it."""
    if name in known:
        return name
    alike = [candidate for candidate in known if plain_id(candidate) == plain_id(name)]
    return alike[0] if len(alike) == 1 else None


def known_intid(sheet: Sheet, name: str) -> str:
    """Find the intersection of this name, or the only one whose name has these words, such as a street's."""
    containing = [intid for intid in sheet.lines if f" {words(name)} " in f" {words(intid)} "]
    only = containing[0] if len(containing) == 1 and not name.isdecimal() else None
    if (intid := _known_spelling(name, sheet.lines) or only) is None:
        raise unknown(f"intersection (INTID in {sheet.name})", name, sheet.lines)
    return intid


def match_signals(
    sheet: Sheet, chosen: Sequence[str], matches: Sequence[str], graph: Graph, report: Report
) -> dict[str, Pairs]:
    """Find each INTID's signal, by --match or by its name, and return the pairs of edges that it controls.

    One junction of a signal may be named in its place. If no INTIDs are `chosen`, all of the sheet's are tried.
    """
    places = dict(graph.signals)
    for pair in set().union(*graph.signals.values()):
        if (junction := graph.roads.ends[pair[0]][1]) not in graph.signals:
            places.setdefault(junction, set()).add(pair)
    names: dict[str, str] = {}
    for match in matches:
        name, _, typed = map(str.strip, match.partition("="))
        if not (name and typed):
            raise InputError(f"--match '{match}' is not an INTID and a signal. Write it as --match 2=SIGNAL.")
        found = _known_spelling(typed, places)
        if found is None:
            raise unknown("signal in --match:", typed, sorted(graph.signals))
        if names.setdefault(known_intid(sheet, name), found) != found:
            raise InputError(f"--match gives intersection {name} two signals. Remove one.")
    matched: dict[str, Pairs] = {}
    for intid in chosen or sorted(sheet.lines):
        if signal := names.get(intid) or _known_spelling(intid, places):
            if rival := next((earlier for earlier, pairs in matched.items() if pairs & places[signal]), None):
                raise InputError(
                    f"Intersections {rival} and {intid} of {sheet.name} are both at signal '{signal}'. Correct "
                    "--match, or choose with --intersection."
                )
            matched[intid] = places[signal]
        elif chosen or not matches:
            raise InputError(
                f"{sheet.lines[intid][0].place}: the network has no signal '{intid}'."
                f" Say which it is with --match {intid}=SIGNAL, or use only others with --intersection. The signals "
                f"are {listed(sorted(graph.signals))}; tsc-run inspect draws them."
            )
    if left := sorted(sheet.lines.keys() - matched.keys()):
        why = "--intersection leaves out" if chosen else "neither --match nor their INTID places at a signal"
        report.dropped.append(f"The counts of the intersections that {why}: {listed(left)}.")
    return matched


def _missing_turn(
    movement: Movement, crossroads: Crossroads, directions: Mapping[str, Arm], turns: Mapping[str, Collection[str]]
) -> str:
    """Say why a signal has no way for a movement, and what it has instead."""
    if arm := directions.get(movement.direction):
        only = listed([movement.direction + turn for turn in turns[movement.direction]])
        return f"on road '{arm.edges[0]}', cars have only {only}"
    side = point(HEADINGS[movement.direction] + 180)
    sides = listed([point(arm.heading + 180) for arm in crossroads.approaches])
    return f"no road of its own arrives from the {side}; the approaches are from the {sides}"


def _ways_at(intid: str, crossroads: Crossroads, window: Window, report: Report) -> dict[Key, Route]:
    """Find the edges of each movement at one intersection, and report those that are skewed or have no count."""
    busy = [movement for name, movement in window.places if name == intid]
    directions = crossroads.directions({movement.direction for movement in busy})
    turns = {
        direction: crossroads.turns(arm, {movement.turn for movement in busy if movement.direction == direction})
        for direction, arm in directions.items()
    }
    for movement in busy:
        if movement.turn not in turns.get(movement.direction, ()):
            raise InputError(
                f"{window.places[intid, movement]}: {movement} counts vehicles at intersection {intid}, but the "
                f"network has no such turn: {_missing_turn(movement, crossroads, directions, turns)}. Check that it "
                "is the right signal, add the turn to the network, or write * for the count."
            )
    skewed = [
        f"{direction} is road '{arm.edges[0]}', which heads {arm.heading:.0f} degrees from north"
        for direction, arm in directions.items()
        if abs(turn_angle(HEADINGS[direction], arm.heading)) > NOTED_SKEW
    ]
    ways: dict[Key, Route] = {}
    uncounted = []
    for direction in turns:
        for turn, (way, angle) in turns[direction].items():
            movement = Movement(direction, turn)
            ways[intid, movement] = way
            if (intid, movement) not in window.counts and turn != "U":
                uncounted.append(str(movement))
            if movement in busy and abs(turn_angle(TURNS[turn], angle)) > NOTED_SKEW:
                skewed.append(f"{movement} turns by {abs(angle):.0f} degrees into road '{way[-1]}'")
    uncounted += [f"road '{arm.edges[0]}'" for arm in crossroads.approaches if arm not in directions.values()]
    if skewed:
        report.guessed.append(f"At intersection {intid}, whose arms are skewed: {'; '.join(skewed)}.")
    if uncounted:
        report.guessed.append(f"At intersection {intid}, no traffic for want of a count: {listed(uncounted)}.")
    return ways


def match_movements(window: Window, signals: Mapping[str, Pairs], graph: Graph, report: Report) -> dict[Key, Route]:
    """Find the edges of each movement that the signals have, counted or not. Refuse a count that has no such way."""
    ways: dict[Key, Route] = {}
    for intid, controlled in signals.items():
        ways |= _ways_at(intid, Crossroads(graph, controlled), window, report)
    return ways
