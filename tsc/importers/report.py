"""What an importer tells its user."""

from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Any, NamedTuple


class Table(NamedTuple):
    """A table that is printed below the sentences of a report."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[Any]]
    left: int = 1  # how many columns are aligned to the left


@dataclass
class Report:
    """What an import made, guessed and dropped. Each list holds whole sentences."""

    made: list[str] = field(default_factory=list)
    guessed: list[str] = field(default_factory=list)  # what the files do not say
    dropped: list[str] = field(default_factory=list)  # what they say and the scenario lacks
    table: Table | None = None
    flags: str = ""  # for the suggested comparison, such as "--timing cityflow"


def listed(names: Sequence[object], most: int = 12) -> str:
    """Join the first `most` names for a sentence, and say how many more there are."""
    shown = ", ".join(map(str, names[:most]))
    return f"{shown} and {len(names) - most} more" if len(names) > most else shown
