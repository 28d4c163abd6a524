"""Refuse the columns of a table that may hold vehicles and are not understood, and show the flag that explains them."""

import itertools
import re
from collections.abc import Collection, Mapping, Sequence

from tsc.errors import InputError
from tsc.importers.counts.reading.cells import Cells, cell_at
from tsc.importers.counts.reading.header import Column
from tsc.importers.counts.reading.layout import Layout
from tsc.importers.counts.reading.names import ALL, MEANINGS, Meaning, columns_flag, direction_of, typeable
from tsc.importers.report import listed

_MOST_NAMES = 80  # in a message


def refuse_unknown(layout: Layout, rows: Sequence[Cells], kinds: Collection[tuple[Meaning, tuple[str, ...]]]) -> None:
    """Refuse a table in which it is unclear which vehicles some column counts.

    Args:
        layout: The columns of the table.
        rows: Its rows of counts.
        kinds: The distinct pairs of a section and labels that those rows have.
    """
    unknown: dict[str, str] = {}
    for column in layout.unknown:
        if _may_hold_vehicles([cell_at(cells, column.at) for cells in rows]):
            unknown |= _unknown_parts(layout, column)
    for section, labels in kinds:
        unknown |= _unknown_under(layout, section, labels)
    if unknown:
        raise _refusal(layout, f"tsc cannot tell which vehicles are counted under {listed(list(unknown))}", unknown)
    if not (layout.counted or layout.ignored):
        raise _refusal(layout, "no column names a movement", {})
    _refuse_overlaps(layout)


def _unknown_parts(layout: Layout, column: Column) -> dict[str, str]:
    """Ask for a heading and the name below it apart, if other columns repeat that name."""
    if column.last and sum(beside.last == column.last for beside in layout.columns) > 1:
        parts = [part for part in (column.heading, column.last) if layout.vocabulary.meaning(part).rest]
        if parts:
            return dict.fromkeys(parts, "?")
    return {column.name: "?"}


def _may_hold_vehicles(cells: Sequence[str]) -> bool:
    """Tell whether these are mostly whole numbers, other than zeros and the numbers of the rows."""
    filled = [cell for cell in cells if any(map(str.isalnum, cell))]
    whole = [cell for cell in filled if re.fullmatch(r"\d+([,.' ]\d{3})*([.,]0+)?", cell)]
    numbering = len(cells) > 2 and any(cells == [*map(str, range(first, first + len(cells)))] for first in (0, 1))
    return 2 * len(whole) > len(filled) and any(cell.strip("0.,") for cell in whole) and not numbering


def _unknown_under(layout: Layout, section: Meaning, labels: tuple[str, ...]) -> dict[str, str]:
    """Find the names that leave the movement or the class of a count open, in a row that has these labels."""
    unclear: dict[str, str] = {}
    unclear_classes: dict[str, str] = {}
    is_total = False
    for column, label in zip(layout.labels, labels, strict=True):
        meaning = layout.label_meaning(column, label)
        is_total |= meaning.vehicles == ALL
        if label and (meaning.side or not (meaning.of_traffic or meaning.ignored)):
            unclear |= _proposal(label, meaning)
            if column.meaning.role in ("class", ""):
                unclear_classes |= _proposal(label, meaning)
    unknown: dict[str, str] = {}
    for column in layout.counted_under(section, labels):
        meaning = column.meaning
        if meaning.ignored or (is_total and not unclear):
            continue
        if meaning.movement:
            unknown |= unclear_classes
        elif unclear:
            unknown |= unclear
        elif meaning.vehicles != ALL or meaning.rest:
            lacks_direction = meaning.turns and column.heading
            unknown |= _proposal(column.heading if lacks_direction else column.name, meaning)
    return unknown


def _proposal(name: str, meaning: Meaning) -> dict[str, str]:
    """Propose a pair for --columns: a direction for a bare side such as 'north', or else a question mark."""
    return {meaning.side: direction_of(meaning.side, arriving=True)} if meaning.side else {name: "?"}


def _refusal(layout: Layout, cause: str, proposals: Mapping[str, str]) -> InputError:
    """Make the error that lists a table's columns and shows the --columns flag to complete."""
    names = [column.name for column in layout.columns if layout.has_cells(column)]
    proposals = proposals or dict.fromkeys(names[:_MOST_NAMES], "?")
    if "?" in proposals.values():
        advice = f"Replace each ? by {MEANINGS}."
    else:
        advice = "That takes each for the side that traffic comes from. If it heads there, write NB for north."
    if worksheet := layout.table.grid.worksheet:
        advice += f" {typeable(worksheet)}=skip leaves out the whole worksheet."
    return InputError(
        f"{layout.table.grid.name}: {cause}. Its columns are {listed(names, _MOST_NAMES)}. Say what the names mean "
        f"with {columns_flag(proposals)}. {advice}"
    )


def _refuse_overlaps(layout: Layout) -> None:
    """Refuse 'NBL trucks' or 'NBL 2019' beside 'NBL', since it may be a part of it."""
    overlaps = {}
    unmapped = [column for column in layout.counted if not column.meaning.mapped]
    for column, second in itertools.permutations(unmapped, 2):
        meaning, beside = column.meaning, second.meaning
        if (meaning.direction, meaning.turns, meaning.exit) == (beside.direction, beside.turns, beside.exit):
            twice = meaning.vehicles == beside.vehicles and second.at < column.at
            if twice or (not beside.vehicles and meaning.vehicles not in ("", ALL)):
                movement = meaning.direction + "".join(meaning.turns)
                overlaps[column.name] = f"{movement} truck".strip() if meaning.heavy else movement or "COUNT"
    if overlaps:
        raise InputError(
            f"{layout.table.grid.name} has more than one column for a movement, and {listed(list(overlaps))} may be a "
            f"part of the other. To add them up, give {columns_flag(overlaps)}. To leave one out, write skip for its "
            "meaning."
        )
