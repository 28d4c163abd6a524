"""The name and the meaning of each column, from a header that may have several rows and merged cells."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from typing import NamedTuple

from tsc.importers.counts.reading.cells import Cells
from tsc.importers.counts.reading.names import Meaning, Vocabulary, typeable, words


class Column(NamedTuple):
    """A column of a table, with the index `at`."""

    at: int
    name: str  # as --columns takes it
    heading: str  # the part of the name that it shares with its neighbours
    last: str  # the part below that
    meaning: Meaning


def _letters(at: int) -> str:
    """Name a column as a spreadsheet does."""
    last = chr(ord("A") + at % 26)
    return _letters(at // 26 - 1) + last if at >= 26 else last


def _spread_headings(header: Sequence[Cells], width: int, vocabulary: Vocabulary) -> list[Cells]:
    """Repeat each heading over the columns below it, as merged cells are saved only in their first."""
    rows = [[*cells, *[""] * (width - len(cells))] for cells in header]
    left = next((at for at, cell in enumerate(rows[-1]) if vocabulary.meaning(cell).of_traffic), 1)
    for row in rows[:-1]:  # a group may begin with a column that is no turn, such as Peds
        headed = [at for at in range(max(left - 2, 1), left) if row[at] and not vocabulary.meaning(rows[-1][at]).role]
        left = next((at for at in headed if rows[-1][at] or vocabulary.meaning(row[at]).direction), left)
    starts: set[int] = set()
    for row in rows[:-1]:
        filled = [at for at in range(left, width) if row[at]]
        if len(filled) > 1 and filled[0] - left < filled[1] - filled[0]:  # each is centred over its columns
            row[left:] = row[filled[0] :] + [""] * (filled[0] - left)
        starts |= {at for at in range(left, width) if row[at]}
        for at in range(left + 1, width):
            if at not in starts:
                row[at] = row[at - 1]
    return rows


def _column_meaning(stack: Cells, mapped: str | None, vocabulary: Vocabulary) -> Meaning:
    """Combine the cells above a column, given from the top. `mapped` is the name under which --columns explains it."""
    if mapped:
        meaning = vocabulary.meaning(mapped)
    else:
        meaning = vocabulary.meaning(stack[-1] if stack else "")
        meaning = replace(meaning, mapped=meaning.mapped and (len(stack) == 1 or bool(meaning.role)))
    # 'From East' says more than the street 'I-75 NB Ramp' below it.
    for heading in sorted(map(vocabulary.meaning, reversed(stack[:-1])), key=lambda heading: bool(heading.rest)):
        if heading.rest:  # the name of a street, in which 'Truck' or 'L' means nothing
            heading = Meaning(direction=heading.direction, ignored=heading.ignored and not heading.direction)
        if not meaning.role and not (mapped and meaning.movement):
            meaning = meaning.within(heading)
    return meaning


def read_header(header: Sequence[Cells], width: int, vocabulary: Vocabulary) -> list[Column]:
    """Name and explain each of `width` columns. One whose name is empty or not unique is called by its letter."""
    rows = _spread_headings(header, width, vocabulary)
    stacks = [[cell for cell in stack if cell] for stack in zip(*rows, strict=True)]
    names = [typeable(" ".join(stack)) for stack in stacks]
    uses = Counter(map(words, names))
    columns = []
    for at, (name, stack) in enumerate(zip(names, stacks, strict=True)):
        position = f"column {_letters(at)}"
        mapped = next((text for text in (position, name) if vocabulary.maps(text)), None)
        is_unique = bool(name) and uses[words(name)] == 1
        heading, last = stack[-2:] if is_unique and len(stack) > 1 else ("", "")
        meaning = _column_meaning(stack, mapped, vocabulary)
        columns.append(Column(at, name if is_unique else position, heading, last, meaning))
    return columns
