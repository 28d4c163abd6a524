"""A single junction with the lanes and the fixed-time program that its counts call for."""

import math
from collections.abc import Mapping
from pathlib import Path
from xml.etree.ElementTree import Element

import numpy as np

from tsc.controllers.webster import START_UP, webster_greens
from tsc.errors import InputError
from tsc.importers.counts.compass import HEADINGS, MOVEMENTS, TURNS, Movement, point
from tsc.importers.report import Report
from tsc.importers.tools import NETWORK, add, netconvert, write_xml
from tsc.scenario.xmlfiles import read_tree

ARM_METRES, SPEED = 300, 13.89
RADIUS = 7  # metres at the kerb for each lane of the widest turn across traffic, so that opposing turns clear
SATURATION = 1700  # vehicles per hour of green and lane
THROUGH_LANE, KERB_LANE, CROSSING_LANE = 450, 400, 250  # vehicles per hour for which a movement gets one more lane
MOST_LANES = 4  # of one movement
SHARED_TURN = 100  # vehicles per hour up to which the turn at the kerb uses the through lane
# A turn across oncoming traffic gets a green of its own above this flow, or this product with the oncoming flow.
PROTECTED_FLOW, PROTECTED_PRODUCT = 240, 50_000
YELLOW, ALL_RED, MIN_GREEN = 3, 2, 6
CYCLE_LIMITS = (40, 150)

Green = dict[Movement, str]  # the letter of each movement that goes


def route(movement: Movement) -> tuple[str, str]:
    """The roads are named after their arm."""
    heading = HEADINGS[movement.direction]
    return f"{point(heading + 180)}-in", f"{point(heading + TURNS[movement.turn])}-out"


class Junction:
    """Its lanes and greens suit `peaks`, and only their timing `flows`, so a policy fits every window of the counts.

    Both are vehicles per hour. A movement without a peak does not exist.
    """

    def __init__(self, peaks: Mapping[Movement, float], flows: Mapping[Movement, float], lefthand: bool) -> None:
        self.peaks, self.flows, self.lefthand = peaks, flows, lefthand
        self.kerb, self.across = "LR" if lefthand else "RL"
        self.movements = [movement for movement in MOVEMENTS if movement in peaks]
        self.lanes: dict[Movement, range] = {}  # counted from the kerb
        for direction in dict.fromkeys(movement.direction for movement in self.movements):
            self._lay_lanes(direction, {turn: peaks.get(Movement(direction, turn), 0) for turn in "LTRU"})
        self.greens = [green for axis in sorted(set(map(_axis, self.movements))) for green in self._greens(axis)]

    def _lay_lanes(self, direction: str, peaks: Mapping[str, float]) -> None:
        def needed(flow: float, per_lane: int) -> int:
            return min(math.ceil(flow / per_lane), MOST_LANES)

        shared = bool(peaks["T"]) and peaks[self.kerb] <= SHARED_TURN
        kerb = range(needed(peaks[self.kerb], KERB_LANE))
        first = 0 if shared else kerb.stop
        through = range(first, first + needed(peaks["T"] + shared * peaks[self.kerb], THROUGH_LANE))
        across = range(through.stop, through.stop + needed(peaks[self.across] + peaks["U"], CROSSING_LANE))
        for turn, lanes in ((self.kerb, kerb), ("T", through), (self.across, across), ("U", across[-1:])):
            if peaks[turn]:
                self.lanes[Movement(direction, turn)] = lanes

    def _crosses(self, movement: Movement) -> bool:
        return movement.turn in (self.across, "U")

    def _oncoming(self, movement: Movement) -> list[Movement]:
        heading = (HEADINGS[movement.direction] + 180) % 360
        return [other for other in self.movements if HEADINGS[other.direction] == heading]

    def _yields_to(self, movement: Movement) -> list[Movement]:
        return [other for other in self._oncoming(movement) if self._crosses(movement) and not self._crosses(other)]

    def _needs_protection(self, movement: Movement) -> bool:
        flow, foes = self.peaks[movement], self._yields_to(movement)
        product = flow * sum(self.peaks[other] for other in foes)
        return bool(foes) and (flow > PROTECTED_FLOW or product > PROTECTED_PRODUCT or len(self.lanes[movement]) > 1)

    def _greens(self, axis: int) -> list[Green]:
        """The main green of a road, after one for its turns across traffic if they need it."""
        own = [movement for movement in self.movements if _axis(movement) == axis]
        main = {movement: "g" if self._yields_to(movement) else "G" for movement in own}
        if not any(map(self._needs_protection, own)):
            return [main]
        turns = {m: "G" for m in own if self._crosses(m) or not any(map(self._crosses, self._oncoming(m)))}
        # Two lanes abreast cannot see the gaps in oncoming traffic.
        barred = {m.direction for m, letter in main.items() if letter == "g" and len(self.lanes[m]) > 1}
        return [turns, {m: letter for m, letter in main.items() if letter == "G" or m.direction not in barred}]

    def ratios(self) -> list[float]:
        """For each green, the flow of its busiest lane as a share of the saturation flow."""
        ratios = [0.0] * len(self.greens)
        for movement, lanes in self.lanes.items():
            group = [
                other
                for other, theirs in self.lanes.items()
                if other.direction == movement.direction and set(theirs) & set(lanes)
            ]
            width = len({lane for other in group for lane in self.lanes[other]})
            ratio = sum(self.flows.get(other, 0) for other in group) / width / SATURATION
            serving = [at for at, green in enumerate(self.greens) if movement in green]
            at = [at for at in serving if self.greens[at][movement] == "G"] or serving
            ratios[at[-1]] = max(ratios[at[-1]], ratio)
        return ratios

    def durations(self) -> list[int]:
        lost = len(self.greens) * (YELLOW + ALL_RED + START_UP)
        greens = webster_greens(np.array(self.ratios()), lost, *CYCLE_LIMITS) + START_UP
        return [max(round(green), MIN_GREEN) for green in greens.tolist()]

    def phases(self) -> list[tuple[int, Green]]:
        found = []
        for at, (green, seconds) in enumerate(zip(self.greens, self.durations(), strict=True)):
            following = self.greens[(at + 1) % len(self.greens)]
            kept = {movement: "G" for movement, letter in green.items() if letter == following.get(movement) == "G"}
            found += [(seconds, green), (YELLOW, dict.fromkeys(green, "y") | kept), (ALL_RED, kept)]
        return found

    def write(self, folder: Path, signal: str, source: str) -> None:
        nodes, edges, connections, logics = (Element(tag) for tag in ("nodes", "edges", "connections", "tlLogics"))
        abreast = max((len(lanes) for movement, lanes in self.lanes.items() if self._crosses(movement)), default=1)
        centre = {"id": "centre", "x": 0, "y": 0, "type": "traffic_light", "tl": signal, "radius": RADIUS * abreast}
        add(nodes, "node", centre)
        widths: dict[str, int] = {}
        for movement, lanes in self.lanes.items():
            for edge, width in zip(route(movement), (lanes.stop, len(lanes)), strict=True):
                widths[edge] = max(width, widths.get(edge, 0))
        for heading in sorted(HEADINGS.values()):
            arm, angle = point(heading), math.radians(heading)
            roads = {f"{arm}-in": (arm, "centre"), f"{arm}-out": ("centre", arm)}
            if roads.keys() & widths:
                x, y = round(ARM_METRES * math.sin(angle)), round(ARM_METRES * math.cos(angle))
                add(nodes, "node", {"id": arm, "x": x, "y": y})
            for edge, (start, end) in roads.items():
                if edge in widths:
                    add(edges, "edge", {"id": edge, "from": start, "to": end, "numLanes": widths[edge], "speed": SPEED})
        links = [(movement, lane) for movement, lanes in self.lanes.items() for lane in lanes]
        logic = add(logics, "tlLogic", {"id": signal, "type": "static", "programID": 0, "offset": 0})
        for seconds, lamps in self.phases():
            state = "".join(lamps.get(movement, "r") for movement, _ in links)
            add(logic, "phase", {"duration": seconds, "state": state})
        for position, (movement, lane) in enumerate(links):
            (start, end), lanes = route(movement), self.lanes[movement]
            # A turn across traffic keeps to the middle of the road, and a U-turn needs the full width.
            target = lanes.index(lane) + (widths[end] - len(lanes)) * (movement.turn == self.across)
            link = {"from": start, "to": end, "fromLane": lane, "toLane": target}
            add(connections, "connection", link)
            add(logics, "connection", {**link, "tl": signal, "linkIndex": position})

        plain = {"node": nodes, "edge": edges, "connection": connections, "tllogic": logics}
        netconvert(plain, "--no-turnarounds", "--lefthand", self.lefthand, folder=folder, source=source)
        write_xml(folder / NETWORK, read_tree(folder / NETWORK))  # without the comment, which holds the time

    def describe(self, report: Report) -> None:
        arms = {edge.rpartition("-")[0] for movement in self.movements for edge in route(movement)}
        approaches: dict[str, dict[int, str]] = {}
        for movement in self.movements:
            for lane in self.lanes[movement]:
                own = approaches.setdefault(movement.direction, {})
                own[lane] = own.get(lane, "") + movement.turn
        lanes = "; ".join(
            f"{direction} {' '.join(own[lane] for lane in sorted(own, reverse=not self.lefthand))}"
            for direction, own in approaches.items()
        )
        durations = self.durations()
        cycle = sum(durations) + len(durations) * (YELLOW + ALL_RED)
        greens = "; ".join(
            f"{s} s {' '.join(map(str, green))}" for s, green in zip(durations, self.greens, strict=True)
        )
        report.made.append(f"A junction with {len(arms)} arms and a fixed-time program of {len(durations)} greens.")
        report.guessed += [
            f"The roads: {ARM_METRES} m long, at right angles, for {SPEED * 3.6:.0f} km/h, with traffic on the "
            f"{'left' if self.lefthand else 'right'}. For the real ones, import a map and give it as --network.",
            f"The lanes, from left to right, for each movement's busiest hour: {lanes}.",
            f"The program, by Webster's method, with a cycle of {cycle} s: {greens}.",
        ]


def _axis(movement: Movement) -> int:
    return HEADINGS[movement.direction] % 180


def design(peaks: Mapping[Movement, float], flows: Mapping[Movement, float], lefthand: bool, subject: str) -> Junction:
    """`subject` names the counts in a message."""
    fix = "Import a map of it, and give that as --network."
    if len({_axis(movement) % 90 for movement in peaks}) > 1 or any(movement.turn not in "LTRU" for movement in peaks):
        raise InputError(f"{subject} has more than four arms, or arms that are not at right angles. {fix}")
    junction = Junction(peaks, flows, lefthand)
    if len(junction.greens) < 2:
        raise InputError(f"{subject} has traffic from one road only, which leaves a signal nothing to do. {fix}")
    return junction
