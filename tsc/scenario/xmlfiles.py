"""Stream XML files, plain or gzipped, within limits that no real scenario reaches."""

import codecs
import contextlib
import gzip
import math
import zlib
from collections.abc import Iterator
from io import BufferedIOBase
from pathlib import Path
from typing import NamedTuple
from xml.etree import ElementTree
from xml.parsers import expat

from tsc.errors import InputError

MAX_BYTES = 2 * 2**30
MAX_EXPANSION = 200  # real networks and routes compress by 5 to 40
MAX_DEPTH = 64
MAX_ELEMENT_BYTES = 16 * 2**20
_CHUNK = 2**20
_DECLARATION_BYTES = 200


class Element(NamedTuple):
    """An element's start tag, with the tag of its parent ("" for the root) and its line in the file."""

    tag: str
    attributes: dict[str, str]
    parent: str
    line: int


def located(path: Path) -> Path:
    """Make a path absolute. A link to a file stays one, since SUMO looks for the files that it names beside it."""
    return path.parent.resolve() / path.name


def open_xml(path: Path) -> BufferedIOBase:
    """Open a file for reading bytes, and unpack it if it is gzipped."""
    with path.open("rb") as file:
        packed = file.read(2) == b"\x1f\x8b"
    return gzip.open(path) if packed else path.open("rb")


def _chunks(path: Path) -> Iterator[bytes | str]:
    """Read a file in pieces for expat. Encodings other than UTF-8 and UTF-16 are decoded here, as it lacks many."""
    with open_xml(path) as file:
        declared: list[str] = []
        parser = expat.ParserCreate("latin-1")
        parser.XmlDeclHandler = lambda _, encoding, __: declared.append(encoding or "utf-8")
        with contextlib.suppress(expat.ExpatError):
            parser.Parse(file.read(_DECLARATION_BYTES))
        file.seek(0)
        chunks = iter(lambda: file.read(_CHUNK), b"")
        native = not declared or declared[0].lower().startswith("utf")
        yield from chunks if native else codecs.iterdecode(chunks, declared[0])


def read_tree(path: Path) -> ElementTree.Element:
    """Read the whole of a file that `elements` has accepted. As there, namespaces are left alone."""
    builder, parser = ElementTree.TreeBuilder(), expat.ParserCreate()
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    for chunk in _chunks(path):
        parser.Parse(chunk, False)
    parser.Parse(b"", True)
    return builder.close()


@contextlib.contextmanager
def reading(path: Path) -> Iterator[None]:
    """Turn whatever keeps a plain or gzipped file from being read into an InputError."""
    try:
        if not path.is_file():
            state = "is not a file" if path.exists() else "does not exist"
            raise InputError(f"{path} {state}. Check the path.")
        if path.stat().st_size == 0:
            raise InputError(f"{path} is empty. Export or copy it again.")
        yield
    except (EOFError, zlib.error, gzip.BadGzipFile):
        raise InputError(f"{path} is a damaged or cut gzip file. Compress or copy it again.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be read ({error.strerror}). Check its permissions.") from None


def _check_size(path: Path) -> None:
    """Refuse a file that is too large, as it is stored or once unpacked."""
    stored = path.stat().st_size
    if stored > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 30} GiB. Use a part of the scenario.")
    with open_xml(path) as file:
        if isinstance(file, gzip.GzipFile):
            left = limit = min(MAX_BYTES, max(stored * MAX_EXPANSION, 32 * _CHUNK))
            while chunk := file.read(_CHUNK):
                left -= len(chunk)
                if left < 0:
                    raise InputError(
                        f"{path} unpacks to more than {limit >> 20} MiB, the limit for a compressed file of its "
                        "size. Check that it is the right file."
                    )


def elements(path: Path) -> Iterator[Element]:
    """Yield every element of a file in order, the root first."""
    parser = expat.ParserCreate()
    stack = [""]  # the open tags
    found: list[Element] = []

    def start(tag: str, attributes: dict[str, str]) -> None:
        if len(stack) > MAX_DEPTH:
            raise InputError(f"{path} nests elements more than {MAX_DEPTH} deep. Check that it is a SUMO file.")
        found.append(Element(tag, attributes, stack[-1], parser.CurrentLineNumber))
        stack.append(tag)

    def refuse_entity(*_: object) -> None:
        raise InputError(f"{path} declares XML entities, which are not supported. Write their values out.")

    parser.StartElementHandler = start
    parser.EndElementHandler = lambda _: stack.pop()
    parser.EntityDeclHandler = refuse_entity
    try:
        with reading(path):
            _check_size(path)
            silent = 0  # bytes since the last element
            for chunk in _chunks(path):
                parser.Parse(chunk, False)
                silent = 0 if found else silent + len(chunk)
                if silent > MAX_ELEMENT_BYTES:
                    raise InputError(
                        f"{path} has an element or text of over {MAX_ELEMENT_BYTES >> 20} MiB, which is the limit. "
                        "Check that it is a SUMO file."
                    )
                yield from found
                found.clear()
            parser.Parse(b"", True)
            yield from found
    except (expat.ExpatError, LookupError, ValueError) as error:
        raise InputError(f"{path} is cut short or is not XML ({error}). Repair it or export it again.") from None


def seconds(text: str) -> float:
    """Read a SUMO time: seconds, h:m:s or d:h:m:s. Raises ValueError for anything else."""
    parts = text.lstrip("-").split(":")
    if len(parts) not in (1, 3, 4):
        raise ValueError(text)
    value = sum(float(part) * unit for part, unit in zip(reversed(parts), (1, 60, 3600, 86400), strict=False))
    if not math.isfinite(value):
        raise ValueError(text)
    return -value if text.startswith("-") else value
