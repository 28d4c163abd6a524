"""The part of a map that cars use, written in one fixed form. It is all that netconvert gets to see."""

import itertools
import re
from collections import Counter
from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree

from tsc.importers.osm.access import blocks_cars, open_lanes, turn_restriction
from tsc.importers.osm.extract import Extract, Member, Place, Tags
from tsc.importers.tools import add, write_xml

_STREET = re.compile(r"(motorway|trunk|primary|secondary|tertiary)(_link)?|unclassified|residential|living_street")
_COPIED = re.compile(r"highway|junction|foot|(zone:)?maxspeed.*|sidewalk.*|change(:forward|:backward)?")
_BARRIER_GAP = 0.05  # of the way to the next node; netconvert would merge two ends at one place


class Piece(NamedTuple):
    """A street of the map, or a part of one that a barrier or the edge of the map has cut."""

    way: int
    nodes: list[int]
    tags: Tags


class Streets:
    """The streets for cars, and an account of what was left out."""

    def __init__(self, extract: Extract, lefthand: bool) -> None:
        self._extract = extract
        self._places: dict[int, Place] = {}  # of the nodes that end a street at a barrier
        self._new_ids = itertools.count(max(itertools.chain(extract.nodes, extract.ways, [0])) + 1)
        nodes = extract.tags["node"]
        self._blocking = {node for node, tags in nodes.items() if blocks_cars(tags)}
        self.signals = {node: extract.nodes[node] for node in sorted(nodes) if _is_signal(nodes[node], "highway")}
        self.pieces: dict[int, Piece] = {}  # by id; a way's first piece keeps the way's
        self.others = Counter[str]()  # the ways that are no streets, by their class
        self.closed: list[int] = []  # the streets that are closed to cars
        self.reduced: list[int] = []  # those with a closed lane or direction
        self.incomplete: list[int] = []  # those with a node that the files lack
        self.barriers: set[int] = set()  # the nodes that cut a street
        stand_ins: dict[str, str] = {}
        for way, tags in sorted(extract.tags["way"].items()):
            if not _STREET.fullmatch(tags.get("highway", "")) or tags.get("area") == "yes":
                if tags.keys() & {"highway", "railway"}:
                    self.others[tags.get("highway", "railway")] += 1
                continue
            lanes = open_lanes(tags, lefthand)
            if not lanes.tags:
                self.closed.append(way)
                continue
            if lanes.reduced:
                self.reduced.append(way)
            kept = {key: value for key, value in tags.items() if _COPIED.fullmatch(key)} | lanes.tags
            if name := tags.get("name"):
                kept["name"] = stand_ins.setdefault(name, str(len(stand_ins)))
            self._add_pieces(way, kept)
        # netconvert garbles some characters, so it gets a number in place of each name.
        self.names = {stand_in: name for name, stand_in in stand_ins.items()}

    def _add_pieces(self, way: int, tags: Tags) -> None:
        """Add a street as one piece, or as several if barriers or missing nodes cut it."""
        nodes = self._extract.ways[way]
        if not all(node in self._extract.nodes for node in nodes):
            self.incomplete.append(way)
        for stretch in self._stretches(nodes):
            if len(set(stretch)) > 1:
                self.pieces[next(self._new_ids) if way in self.pieces else way] = Piece(way, stretch, tags)

    def _stretches(self, nodes: Sequence[int]) -> Iterator[list[int]]:
        """Cut a way where a node is missing, and just before and after each barrier."""
        stretch: list[int] = []
        for start, end in itertools.pairwise(nodes):
            present = start in self._extract.nodes and end in self._extract.nodes
            if present:
                stretch = stretch or [self._short_of(start, end)]
                stretch.append(self._short_of(end, start))
            if not present or end in self._blocking:
                yield stretch
                stretch = []
        yield stretch

    def _short_of(self, node: int, neighbour: int) -> int:
        """Give the node itself or, for a barrier, a new one on the side of its `neighbour`."""
        if node not in self._blocking:
            return node
        self.barriers.add(node)
        here, there = self._extract.nodes[node], self._extract.nodes[neighbour]
        latitude, longitude = (start + (end - start) * _BARRIER_GAP for start, end in zip(here, there, strict=True))
        new = next(self._new_ids)
        self._places[new] = (latitude, longitude)
        return new

    def write(self, path: Path) -> None:
        """Write nodes, ways and turn restrictions, each in the order of their ids."""
        root = ElementTree.Element("osm", version="0.6")
        for node in sorted({node for piece in self.pieces.values() for node in piece.nodes}):
            latitude, longitude = self._places.get(node) or self._extract.nodes[node]
            element = add(root, "node", {"id": node, "lat": latitude, "lon": longitude})
            tags = self._extract.tags["node"].get(node, {})
            _add_tags(element, {key: "traffic_signals" for key in ("highway", "crossing") if _is_signal(tags, key)})
        for number, piece in sorted(self.pieces.items()):
            element = add(root, "way", {"id": number})
            for node in piece.nodes:
                add(element, "nd", {"ref": node})
            _add_tags(element, piece.tags)
        for number, members, tags in self._restrictions():
            element = add(root, "relation", {"id": number})
            for member in members:
                add(element, "member", member._asdict())
            _add_tags(element, tags)
        write_xml(path, root)

    def _restrictions(self) -> Iterator[tuple[int, list[Member], Tags]]:
        """List the turn restrictions for cars. Of a way that was cut, each names the piece at its junction."""
        at_node = {(piece.way, node): number for number, piece in self.pieces.items() for node in piece.nodes}
        for number, tags in sorted(self._extract.tags["relation"].items()):
            if not (restriction := turn_restriction(tags)):
                continue
            members = self._extract.relations[number]
            via = next((member.ref for member in members if (member.type, member.role) == ("node", "via")), 0)
            renamed = [
                member._replace(ref=at_node.get((member.ref, via), member.ref)) if member.type == "way" else member
                for member in members
            ]
            exempt = {"except": tags["except"]} if "except" in tags else {}
            yield number, renamed, {"type": "restriction", "restriction": restriction, **exempt}


def _is_signal(node: Tags, key: str) -> bool:
    """Say whether a node's tag `key`, which is `highway` or `crossing`, marks traffic signals."""
    return "traffic_signals" in node.get(key, "").split(";")


def _add_tags(element: ElementTree.Element, tags: Tags) -> None:
    for key, value in sorted(tags.items()):
        add(element, "tag", {"k": key, "v": value})
