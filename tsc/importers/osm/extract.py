"""Read OpenStreetMap files into one map, whatever the order of their elements and however often each is repeated."""

from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any, NamedTuple

from tsc.errors import InputError
from tsc.importers.tools import read_bytes
from tsc.scenario.xmlfiles import Element, elements

Place = tuple[float, float]  # latitude and longitude
Tags = dict[str, str]

_KINDS = ("node", "way", "relation")


class Member(NamedTuple):
    """A node or a way in a relation, such as the `via` of a turn restriction."""

    type: str
    ref: int
    role: str


@dataclass
class Extract:
    """A map's elements by id. Those without tags are missing from `tags`."""

    nodes: dict[int, Place]
    ways: dict[int, tuple[int, ...]]  # to their nodes
    relations: dict[int, tuple[Member, ...]]
    tags: dict[str, dict[int, Tags]]  # by kind of element, and then by id


@dataclass
class _Copy:
    """One mention of an element in a file. Overpass may leave out its tags, its shape or its version."""

    kind: str
    id: int
    version: float = 0  # an edit that is not yet uploaded adds a half
    deleted: bool = False
    shape: list[Any] = field(default_factory=list)  # a node's place, a way's nodes or a relation's members
    tags: Tags = field(default_factory=dict)


class _BestCopies(dict[int, tuple[float, tuple[Any, ...]]]):
    """By id: the version and the values of the newest copy or, among equally new ones, of the fullest."""

    def offer(self, copy: _Copy, values: Sequence[Any]) -> None:
        """Keep a copy's `values`, unless those of a newer or a fuller one are known."""
        version, known = self.get(copy.id, (-1, ()))
        if values and (copy.version, len(values), tuple(values)) > (version, len(known), known):
            self[copy.id] = (copy.version, tuple(values))


def read_extract(files: Sequence[Path]) -> Extract:
    """Merge all copies of each element in these files."""
    shapes = {kind: _BestCopies() for kind in _KINDS}
    tags = {kind: _BestCopies() for kind in _KINDS}
    deleted = set()
    drawn: dict[tuple[str, int], tuple[Path, list[Any]]] = {}  # the file and the shape of each that an editor added
    for path in files:
        read_bytes(path)  # refuses a file that is too large
        for copy in _read_copies(path):
            if copy.id < 0 and copy.shape:
                first, shape = drawn.setdefault((copy.kind, copy.id), (path, copy.shape))
                if first != path and shape != copy.shape:
                    raise InputError(
                        f"{first} and {path} each have a different {copy.kind} {copy.id}: an editor numbers what is "
                        "drawn in each file anew. Merge the two as layers in JOSM, and import the result."
                    )
            shapes[copy.kind].offer(copy, copy.shape)
            tags[copy.kind].offer(copy, sorted(copy.tags.items()))
            if copy.deleted:
                deleted.add((copy.kind, copy.id))
    for kind, number in deleted:
        shapes[kind].pop(number, None)
    current: dict[str, dict[int, Tags]] = {kind: {} for kind in _KINDS}
    for kind in _KINDS:
        for number, (version, pairs) in tags[kind].items():
            if number in shapes[kind] and not 0 < version < shapes[kind][number][0]:  # or an edit has removed them
                current[kind][number] = dict(pairs)
    nodes, ways, relations = ({number: shape for number, (_, shape) in shapes[kind].items()} for kind in _KINDS)
    return Extract(nodes, ways, relations, current)


def _read_copies(path: Path) -> Iterator[_Copy]:
    """Yield each node, way and relation of a file, as often as the file has it."""
    copy = None
    for element in elements(path):
        tag, values, parent, line = element
        if (tag, parent) == ("remark", "osm"):  # after a timeout, the file is well formed and partial
            raise InputError(
                f"{path}, line {line}: the Overpass API has left a <remark>, as it does when it stops early, "
                "so the map may lack parts. Export a smaller area, or remove that line if it names no error."
            )
        try:
            if parent == "osm" and tag in _KINDS:
                if copy:
                    yield copy
                copy = _new_copy(element)
            elif copy is None or parent != copy.kind:
                continue
            elif tag == "tag":
                copy.tags[values["k"]] = values["v"]
            elif (tag, parent) == ("nd", "way"):
                copy.shape.append(int(values["ref"]))
                if "lat" in values:  # as Overpass writes it after `out geom`
                    yield _Copy("node", int(values["ref"]), shape=_place(values))
            elif (tag, parent) == ("member", "relation"):
                copy.shape.append(Member(values["type"], int(values["ref"]), values.get("role", "")))
        except (KeyError, ValueError) as error:
            raise InputError(
                f"{path}, line {line}: a <{tag}> has a missing or wrong value ({error}). Export the map again."
            ) from None
    if copy:
        yield copy


def _new_copy(element: Element) -> _Copy:
    """Begin a copy from the opening tag of a node, a way or a relation."""
    values = element.attributes
    deleted = values.get("action") == "delete" or values.get("visible") == "false"  # JOSM saves the first
    shape = _place(values) if element.tag == "node" and "lat" in values else []
    version: float = int(values.get("version", 0))
    if values.get("action") == "modify":
        version += 0.5
    return _Copy(element.tag, int(values["id"]), version, deleted, shape)


def _place(values: dict[str, str]) -> list[float]:
    """Read and check the latitude and longitude in an element's attributes."""
    latitude, longitude = float(values["lat"]), float(values["lon"])
    if not (abs(latitude) <= 90 and abs(longitude) <= 180):
        raise ValueError(f"no place on Earth has latitude {latitude:g} and longitude {longitude:g}")
    return [latitude, longitude]
