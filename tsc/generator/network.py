"""From a street plan to a SUMO network, with turning lanes, crossings and signal programs."""

import random
import re
from pathlib import Path
from typing import Any
from xml.etree.ElementTree import Element

from tsc.generator.streets import Profile, StreetPlan
from tsc.importers.tools import NETWORK, add, netconvert, write_xml
from tsc.scenario.signals.programs import rank

PROGRAMS = "programs.add.xml"
_POCKET = (25.0, 80.0)  # metres
_ROOM = 45.0  # metres of street that a pocket leaves before it
# The ways to serve four arms with protected turns. Each green lists its arms and their turns.
_OPPOSITES = [{0: "s", 2: "s"}, {0: "l", 2: "l"}, {1: "s", 3: "s"}, {1: "l", 3: "l"}]
_ALONE = [{arm: "sl"} for arm in range(4)]
_SCHEMES = (_OPPOSITES, _OPPOSITES + _ALONE, [*_OPPOSITES[:2], _ALONE[0], _ALONE[2], {1: "sl", 3: "sl"}])


def build_network(plan: StreetPlan, crossings: bool, rng: random.Random, folder: Path) -> bool:
    """Write NETWORK. Returns whether there is a file of PROGRAMS too, which replace some of netconvert's."""
    nodes, edges, connections = Element("nodes"), Element("edges"), Element("connections")
    on_red, split = rng.random() < 0.15, plan.district.split
    for name, junction in plan.junctions.items():
        kind = "traffic_light" + "_right_on_red" * on_red if junction.signal else "priority"
        layout = rng.choices(("opposites", "incoming"), (1 - split, split))[0] if junction.signal else None
        place = {"x": f"{junction.x:.1f}", "y": f"{junction.y:.1f}"}
        add(nodes, "node", {"id": name, **place, "type": kind, "tl": junction.signal or None, "tlLayout": layout})
    entering = {}  # for each direction of a street, the lanes that reach its end
    for (start, end), profile in plan.streets.items():
        for ends in [(start, end)] if profile.one_way else [(start, end), (end, start)]:
            entering[ends] = _add_road(plan, ends, profile, crossings, rng, edges)
    protected = plan.kind == "grid" and not crossings and rng.random() < 0.8
    signals = [name for name, junction in plan.junctions.items() if junction.signal]
    for name in signals if protected else ():
        _dedicate_lanes(plan.arms(name), name, entering, connections)
    yellow, all_red = rng.choice([3, 3, 3, 4, 5]), rng.choice(plan.district.all_reds)
    netconvert(
        {"node": nodes, "edge": edges, "connection": connections},
        *("--no-turnarounds", "--no-warnings", "--tls.yellow.time", yellow, "--tls.allred.time", all_red),
        *(
            "--tls.left-green.time",
            rng.choice([0, 6, 6, 6]),
            "--tls.minor-left.max-speed",
            rng.choice([10, 20, 20, 20]),
        ),
        *["--crossings.guess"] * crossings,
        folder=folder,
        source="a generated street plan",
    )
    for kind in ("node", "edge", "connection"):
        (folder / f"{kind}.xml").unlink()
    text = (folder / NETWORK).read_text(encoding="utf-8")  # its first comment has the time of day
    (folder / NETWORK).write_text(re.sub(r"<!--.*?-->\s*", "", text, count=1, flags=re.DOTALL), encoding="utf-8")
    if protected:
        _write_programs(plan, signals, (yellow, all_red), rng, folder)
    return protected


def _road(start: str, end: str) -> str:
    return f"{start}_{end}"


def _add_road(
    plan: StreetPlan, ends: tuple[str, str], profile: Profile, sidewalk: bool, rng: random.Random, edges: Element
) -> int:
    """Returns the lanes at its end. The part that reaches the junction has the road's name."""
    name, lanes, length = _road(*ends), profile.lanes, plan.length(*ends)
    facts = {"id": name, "from": ends[0], "to": ends[1], "numLanes": lanes, "speed": profile.speed}
    pocket = rng.uniform(*_POCKET)
    if not (plan.junctions[ends[1]].signal and length > pocket + _ROOM and rng.random() < profile.pockets):
        add(edges, "edge", facts | {"priority": lanes, "sidewalkWidth": 2 if sidewalk else None})
        return lanes
    edge = add(
        edges, "edge", facts | {"numLanes": lanes + 1, "priority": lanes, "sidewalkWidth": 2 if sidewalk else None}
    )
    numbers = [str(lane) for lane in range(lanes + 1 + sidewalk)]
    add(edge, "split", {"pos": 0, "lanes": " ".join(numbers[:-1])})
    add(edge, "split", {"pos": f"{-pocket:.0f}", "lanes": " ".join(numbers), "idBefore": name + "a", "idAfter": name})
    return lanes + 1


def _dedicate_lanes(arms: list[str], name: str, entering: dict[tuple[str, str], int], connections: Element) -> None:
    """Where all roads have three lanes, each turn gets one of them."""
    if all(entering[arm, name] == entering[name, arm] == 3 for arm in arms):
        for at, arm in enumerate(arms):
            for lane in range(3):
                target = _road(name, arms[(at + 1 + lane) % 4])
                for onto in range(3):
                    add(
                        connections,
                        "connection",
                        {"from": _road(arm, name), "to": target, "fromLane": lane, "toLane": onto},
                    )


def _write_programs(
    plan: StreetPlan, signals: list[str], clearance: tuple[int, int], rng: random.Random, folder: Path
) -> None:
    import sumolib

    net, root = sumolib.net.readNet(str(folder / NETWORK)), Element("additional")
    scheme, right_on_red = rng.choice(_SCHEMES), rng.choice("rsg")
    for name in signals:
        node = net.getNode(name)
        links = sorted(node.getConnections(), key=lambda link: link.getTLLinkIndex())
        arms = {_road(arm, name): at for at, arm in enumerate(plan.arms(name))}
        greens = [_green(node, links, arms, served, right_on_red) for served in scheme]
        logic = add(root, "tlLogic", {"id": name, "type": "static", "programID": "protected", "offset": 0})
        for green, served, following in zip(greens, scheme, [*greens[1:], greens[0]], strict=True):
            add(logic, "phase", {"duration": 10 if "l" in served.values() else 20, "state": green})
            pairs = [
                (old, new, rank(new) < rank(old) and old in "Gg") for old, new in zip(green, following, strict=True)
            ]
            yellow = "".join("y" if ends else old for old, _, ends in pairs)
            all_red = "".join(new if ends else old for old, new, ends in pairs)
            for state, seconds in zip((yellow, all_red), clearance, strict=True):
                if seconds:
                    add(logic, "phase", {"duration": seconds, "state": state})
    write_xml(folder / PROGRAMS, root)


def _green(node: Any, links: list[Any], arms: dict[str, int], served: dict[int, str], right_on_red: str) -> str:
    """A right turn goes with its arm's straight on. A link yields if another that goes has the right of way."""
    turns = [(served.get(arms[link.getFrom().getID()], ""), link.getDirection().lower()) for link in links]
    going = [link for link, (allowed, turn) in zip(links, turns, strict=True) if turn.replace("r", "s") in allowed]
    return "".join(
        ("g" if any(node.forbids(other, link) for other in going) else "G")
        if link in going
        else (right_on_red if turn == "r" else "r")
        for link, (_, turn) in zip(links, turns, strict=True)
    )
