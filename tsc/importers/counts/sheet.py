"""Read turning counts in the UTDF volume layout: DATE, TIME, INTID, and a column for each movement."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Collection, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time
from functools import cache
from pathlib import Path
from typing import NamedTuple

from tsc.errors import InputError
from tsc.importers.counts.clock import date_readings, likely_orders, time_of_day
from tsc.importers.counts.compass import Movement, movement_named
from tsc.importers.report import Report, listed
from tsc.importers.tools import read_text
from tsc.store.tables import column_name, number_readings, split_table

MAX_LINES = 1_000_000
_KEYS = ("date", "time", "intid")
_NOT_COUNTED = ("", "*", "-", "--", "na", "n/a", "#n/a")


class Row(NamedTuple):
    place: str  # the file and the line
    counts: dict[Movement, int]  # of the movements that were counted


@dataclass
class Sheet:
    name: str  # of the files
    rows: dict[str, dict[datetime, Row]] = field(default_factory=lambda: defaultdict(dict))  # by INTID and start
    spellings: dict[str, str] = field(default_factory=dict)  # the first of each INTID, by its `plain_id`
    stated_minutes: int | None = None  # of a row, where a title says "15 Minute Counts"


def plain_id(name: str) -> str:
    """Without what typing and spreadsheets change: the letter case, the form of accents, and leading zeros."""
    return unicodedata.normalize("NFKC", name).casefold().lstrip("0")


def read_sheet(files: Sequence[Path], date_order: str | None, report: Report) -> Sheet:
    sheet = Sheet(", ".join(map(str, files)))
    for path in files:
        _read(path, date_order, sheet, report)
    return sheet


def _read(path: Path, date_order: str | None, sheet: Sheet, report: Report) -> None:
    text = read_text(path)
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise InputError(
            f"{path} has more than {MAX_LINES:,} lines, the limit for counts. Keep only the days you need."
        )
    columns, records, _ = split_table(path, text, _KEYS)
    title = text[: text.lower().find("intid")]
    if stated := re.search(r"\b(\d{1,2})[\s-]*min(s?\b|ut)", title, re.IGNORECASE):
        sheet.stated_minutes = int(stated[1])
    movements = _movements(path, columns, report)
    day, clock, name = keys = [columns.index(key) for key in _KEYS]
    records = _with_counts(path, columns, records, [*keys, *movements], report)
    days = _days(path, {cells[day]: line for line, cells in reversed(records)}, date_order)
    repeated = []
    for line, cells in records:
        place = f"{path}, line {line}"
        if (since_midnight := time_of_day(cells[clock])) is None:
            raise InputError(f"{place}: '{cells[clock]}' in column TIME is not a time of day. Write it as 07:15.")
        if not (intid := re.sub(r"^(\d+)[.,]0+$", r"\1", cells[name])):
            raise InputError(f"{place} has no INTID. Fill it in on every row.")
        intid = sheet.spellings.setdefault(plain_id(intid), intid)
        row = Row(place, {})
        for at, movement in movements.items():
            try:
                if (count := _count(cells[at])) is not None:
                    row.counts[movement] = count
            except ValueError as error:
                raise InputError(f"{place}: '{cells[at]}' in column {movement} {error}") from None
        start = datetime.combine(days[cells[day]], time()) + since_midnight
        if (first := sheet.rows[intid].setdefault(start, row)).counts != row.counts:
            raise InputError(
                f"{place} counts intersection {intid} at {start:%Y-%m-%d %H:%M}, as {first.place} does with other "
                "numbers. Remove one, or add them up if they are classes of vehicle."
            )
        if first is not row:
            repeated.append(line)
    if repeated:
        report.dropped.append(f"Lines of {path} that repeat an earlier one: {listed(repeated)}.")


def _movements(path: Path, columns: Sequence[str], report: Report) -> dict[int, Movement]:
    """By the number of their column."""
    found = {at: movement for at, column in enumerate(columns) if (movement := movement_named(column))}
    if not found:
        raise InputError(f"{path} has no column for a movement. Name them NBL, NBT, NBR, SBL and so on.")
    named = list(found.values())
    if twice := [movement for movement in named if named.count(movement) > 1]:
        raise InputError(f"{path} has two columns for {twice[0]}. Remove one.")
    if others := [
        column.upper() for at, column in enumerate(columns) if at not in found and column not in ("", *_KEYS)
    ]:
        report.dropped.append(f"Columns of {path} that name no movement of vehicles: {listed(others)}.")
    return found


def _with_counts(
    path: Path, columns: list[str], records: list[tuple[int, list[str]]], used: Collection[int], report: Report
) -> list[tuple[int, list[str]]]:
    """The rows with their cells as plain text, less totals, remarks and the header of a further page."""
    kept, skipped, needed = [], [], max(used) + 1
    for line, cells in records:
        cells = [*map(_plain, cells)]
        filled = [cell for cell in cells if cell]
        remark = len(filled) < 2 and not date_readings("".join(filled))
        total = not remark and re.fullmatch(r"(grand |sub)?totals?:?|sum", filled[0], re.IGNORECASE)
        if remark or total or [*map(column_name, cells[:needed])] == columns[:needed]:
            skipped.append(line)
        elif len(cells) < needed or any(cells[len(columns) :]):
            raise InputError(
                f"{path}, line {line} has {'fewer' if len(cells) < needed else 'more'} values than the header has "
                "names. Give it one for each, and * for a movement that was not counted."
            )
        else:
            kept.append((line, cells))
    if not kept:
        raise InputError(f"{path} has a header and no counts. Export it again.")
    if skipped:
        report.dropped.append(f"Lines of {path} with a total, a remark or the header again: {listed(skipped)}.")
    return kept


def _plain(cell: str) -> str:
    """Without the marks that make a spreadsheet keep 0715 as text."""
    return cell[2:-1].strip() if cell.startswith('="') and cell.endswith('"') else cell.removeprefix("'")


def _days(path: Path, lines: dict[str, int], date_order: str | None) -> dict[str, date]:
    """The day of each date, given with its first line. One date that has a single reading settles all others."""
    readings = {text: date_readings(text) for text in sorted(lines, key=lines.__getitem__)}
    orders = [date_order] if date_order else list(likely_orders(*readings))
    for text, found in readings.items():
        if not (orders := [order for order in orders if order in found]):
            why = "" if not found else f" under --date-order {date_order}" if date_order else " like those above it"
            raise InputError(f"{path}, line {lines[text]}: '{text}' is not a date{why}. Write it as 2025-11-18.")
    for text, found in readings.items():
        if len(meanings := {found[order]: order for order in reversed(orders)}) > 1:
            fixes = [f"--date-order {order} for {day.day} {day:%B %Y}" for day, order in reversed(meanings.items())]
            raise InputError(
                f"{path}, line {lines[text]}: the date '{text}' could be read in more than one way, and no other date "
                f"in the file settles it. Give {', or '.join(fixes)}."
            )
    return {text: found[orders[0]] for text, found in readings.items()}


@cache
def _count(cell: str) -> int | None:
    if cell.lower() in _NOT_COUNTED:
        return None
    whole = {int(number) for number in map(float, number_readings(cell).values()) if number.is_integer()}
    if len(whole) > 1:
        raise ValueError("may have a decimal mark or a thousands mark. Save the counts without either.")
    if not whole or min(whole) < 0:
        raise ValueError("is not a count of vehicles. Write a whole number, or * if it was not counted.")
    return whole.pop()
