"""The outputs that a scenario asks for, in a folder of one episode, under the names that SUMO would give them."""

import csv
import gzip
import os
import shutil
from collections.abc import Iterator, Mapping
from datetime import UTC, datetime
from pathlib import Path, PurePath
from typing import IO, Any
from xml.etree import ElementTree

from tsc.scenario import sumo_options

_STAMP = "%Y-%m-%d-%H-%M-%S"


class Outputs:
    """A folder for the outputs of one episode. `prefix` and `suffix` are SUMO's `output-prefix` and `output-suffix`."""

    def __init__(self, folder: Path, prefix: str, suffix: str) -> None:
        self._folder = folder
        now = datetime.now()
        local, utc = now.strftime(_STAMP), now.astimezone(UTC).strftime(_STAMP)
        self._variables = {"PID": str(os.getpid()), "LOCALTIME": local, "UTC": utc}
        self._prefix, self._suffix = (self._expand(text).replace("TIME", local) for text in (prefix, suffix))

    def _expand(self, text: str) -> str:
        return sumo_options.expand(text, self._variables)

    def path(self, name: str) -> str:
        """Give the path within the folder for an output that the scenario calls `name`, and make its parents."""
        asked = PurePath(self._expand(name.strip()).replace("\\", "/"))
        stem, dot, extensions = asked.name.partition(".")
        named = asked.parent / (self._prefix + stem + self._suffix + dot + extensions)
        parts = [named.name] if named.is_absolute() else [part for part in named.parts if part != ".."]
        path = self._folder.joinpath(*(part.replace(":", "-") for part in parts))  # host:port would be a socket
        path.parent.mkdir(parents=True, exist_ok=True)
        return str(path)

    def copy(self, source: Path, name: str, settings: Mapping[str, str]) -> None:
        """Deliver a file that SUMO wrote for us, in the format that `name` asks for."""
        target = self.path(name)
        opener: Any = gzip.open if target.endswith(".gz") else open
        if source.suffix == ".xml" and target.removesuffix(".gz").endswith(".csv"):
            with opener(target, "wt", encoding="utf-8", newline="") as table:
                _write_table(source, table, settings)
        else:
            with source.open("rb") as original, opener(target, "wb") as copy:
                shutil.copyfileobj(original, copy)

    def files(self) -> dict[str, Path]:
        """List all files in the folder, by their paths within it."""
        return {path.relative_to(self._folder).as_posix(): path for path in self._folder.rglob("*") if path.is_file()}


def _rows(element: ElementTree.Element) -> Iterator[dict[tuple[str, str], str]]:
    """Yield one row for each innermost element, with the attributes of those around it, by tag and name."""
    attributes = {(element.tag, name): value for name, value in element.items()}
    if len(element) == 0:
        yield attributes
    for child in element:
        for row in _rows(child):
            yield attributes | row


def _write_table(source: Path, table: IO[str], settings: Mapping[str, str]) -> None:
    """Convert an XML output to CSV, as SUMO would write it under these `settings`."""
    rows = [row for element in ElementTree.parse(source).getroot() for row in _rows(element)]
    columns = list(dict.fromkeys(column for row in rows for column in row))
    writer = csv.writer(table, delimiter=settings.get("output.column-separator", ";")[0], lineterminator="\n")
    if (header := settings.get("output.column-header")) != "none":
        writer.writerow(name if header == "plain" else f"{tag}_{name}" for tag, name in columns)
    writer.writerows([row.get(column, "") for column in columns] for row in rows)
