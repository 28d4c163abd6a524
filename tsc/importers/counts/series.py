"""The counts of one intersection over time, with the classes of vehicle added up."""

from collections import Counter, defaultdict
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from functools import cache
from typing import NamedTuple

from tsc.errors import InputError
from tsc.importers.counts.cells import cell_at, is_number
from tsc.importers.counts.clock import HOUR, MINUTE, spell_moment
from tsc.importers.counts.compass import Movement
from tsc.importers.counts.header import Column
from tsc.importers.counts.lines import Line
from tsc.importers.counts.names import ALL, columns_flag
from tsc.importers.counts.options import Options
from tsc.importers.counts.shared import Divider, Lane
from tsc.importers.counts.sheet import Sheet
from tsc.importers.counts.timing import line_starts, row_minutes, row_spacing
from tsc.importers.report import Report, listed
from tsc.store.tables import number_readings

_ZERO = ("", "-", "--", "\u2013", "\u2014", "\u2212", ".")
_NOT_COUNTED = ("*", "x", "na", "n/a", "#n/a", "nan", "null")
_CLOCK_CHANGE_HOURS = range(4)  # in which clocks go back


@dataclass
class Row:
    lines: list[Line]
    counts: Counter[Movement] = field(default_factory=Counter)
    uncounted: set[Movement] = field(default_factory=set)
    heavy: int = 0  # the trucks and buses among the counts

    @property
    def place(self) -> str:
        return self.lines[0].place


class Series(NamedTuple):
    step: int  # minutes that each row stands for
    rows: dict[datetime, Row]  # by their start


class _Cell(NamedTuple):
    vehicles: int | None
    column: Column
    line: Line


_Classes = dict[str, _Cell]


def read_series(sheet: Sheet, intid: str, options: Options, report: Report) -> Series:
    timed = line_starts(sheet, sheet.lines[intid], options, report)
    cells = _cells_by_time(timed, intid, report)
    divider = Divider(list(dict.fromkeys(lane for lanes in cells.values() for lane in lanes)), report)
    rows = {start: Row([]) for start in sorted(cells)}
    for start, line in timed:
        if start in rows:
            rows[start].lines.append(line)
    for start, row in rows.items():
        for lane, classes in cells[start].items():
            if (count := _add_classes(classes)) is None:
                row.uncounted.update(divider.movements(lane))
            else:
                row.counts.update(divider.divide(lane, count))
                row.heavy += sum(cell.vehicles or 0 for cell in classes.values() if cell.column.meaning.heavy)
    if not (rows := {start: row for start, row in rows.items() if row.counts}):
        raise InputError(f"{sheet.name} counts no motor vehicle at intersection {intid}. Choose another.")
    lines = [line for _, line in timed]
    spacing = row_spacing({start: row.lines[0] for start, row in rows.items()})
    minutes = row_minutes(lines, spacing, max(row.counts.total() for row in rows.values()), options, report)
    if "end" in lines[0].layout.roles and "time" not in lines[0].layout.roles:
        rows = {start - minutes * MINUTE: row for start, row in rows.items()}
    return _without_gaps(Series(minutes, rows), spacing, options, report)


def _without_gaps(series: Series, spacing: int | None, options: Options, report: Report) -> Series:
    """Let a row that is a sample stand for the time up to the next one, and a lone row for the whole window."""
    minutes, step = series.step, spacing or options.minutes
    if spacing and spacing < minutes:
        sentence = f"Rows of {minutes} minutes begin every {spacing}, so they overlap and are not added up."
    elif step > minutes or (not spacing and options.minutes % minutes):
        sentence = f"A row counts {minutes} minutes, and its rate holds for {step}."
        for row in series.rows.values():
            row.counts = Counter({movement: round(count * step / minutes) for movement, count in row.counts.items()})
            row.heavy = round(row.heavy * step / minutes)
        series = Series(step, series.rows)
    else:
        return series
    if spacing:
        sentence += f" If a row counts {spacing} minutes, give --interval {spacing}."
    if sentence not in report.guessed:
        report.guessed.append(sentence)
    return series


def _cells_by_time(
    timed: Sequence[tuple[datetime, Line]], intid: str, report: Report
) -> dict[datetime, dict[Lane, _Classes]]:
    """Gather the cells, each once. A time that has two different counts is refused, unless clocks went back then."""
    cells: dict[datetime, dict[Lane, _Classes]] = defaultdict(lambda: defaultdict(dict))
    clashes: dict[datetime, tuple[Line, Line]] = {}
    repeated = {}
    for start, line in timed:
        for column in line.counted:
            meaning = column.meaning
            if meaning.ignored or not (lane := meaning.movement):
                continue
            cell = _Cell(_count(line, column), column, line)
            name = f"{meaning.vehicles} in {column.at}" if meaning.mapped else meaning.vehicles
            first = cells[start][lane].setdefault(name, cell)
            if first.vehicles != cell.vehicles:
                clashes.setdefault(start, (first.line, line))
            elif first is not cell:
                repeated[line.number] = start
    for start, (first_line, line) in clashes.items():
        that_day = [other for other in clashes if other.date() == start.date()]
        if start.hour not in _CLOCK_CHANGE_HOURS or max(that_day) - min(that_day) >= HOUR or len(clashes) == len(cells):
            raise _clash(first_line, line, f"intersection {intid}", start)
    for start in clashes:
        del cells[start]
    if clashes:
        times = listed([spell_moment(start) for start in clashes])
        report.dropped.append(f"The counts of intersection {intid} that come twice, as when clocks go back: {times}.")
    if numbers := [number for number, start in repeated.items() if start not in clashes]:
        report.dropped.append(f"Lines that repeat earlier counts of intersection {intid}: {listed(numbers)}.")
    return cells


def _clash(first: Line, second: Line, subject: str, start: datetime) -> InputError:
    when = f" at {spell_moment(start)}" if second.layout.timed else ""
    cause = f"{second.place} counts {subject}{when}, as {first.place} does with other numbers."
    if first.layout is second.layout:
        unread = second.layout.unread()
        differing = [column for column in unread if cell_at(first.cells, column.at) != cell_at(second.cells, column.at)]
        if differing:
            likeliest = min(differing, key=lambda column: is_number(cell_at(second.cells, column.at)))
            flag = columns_flag({likeliest.name: "CLASS" if second.site else "INTID"})
            return InputError(
                f"{cause} They differ in {listed([column.name for column in differing])}. Say whether that is the "
                f"INTID, the DATE, the TIME or the CLASS of vehicle, as in {flag}."
            )
    elif worksheet := second.layout.table.grid.worksheet:
        return InputError(f"{cause} Remove one, or leave out its worksheet with {columns_flag({worksheet: 'skip'})}.")
    return InputError(f"{cause} Remove one, or name their classes of vehicle in a column CLASS.")


def _add_classes(classes: Mapping[str, _Cell]) -> int | None:
    """Add up the classes of one lane, unless one of them is their sum. Returns None if it was not counted."""
    if ALL in classes:
        return classes[ALL].vehicles
    parts = [cell for name, cell in classes.items() if name and not cell.column.meaning.mapped]
    if "" in classes and parts:
        whole, part = classes[""].line, parts[0]
        worksheet = whole.layout.table.grid.worksheet
        fix = "Write Cars or Total above the first, or as its class."
        if worksheet != part.line.layout.table.grid.worksheet:
            fix = f"If so, give {columns_flag({worksheet: 'total'})}. If not, give {columns_flag({worksheet: 'car'})}."
        raise InputError(f"{whole.place} may include the {part.column.meaning.vehicles} of {part.line.place}. {fix}")
    counts = [cell.vehicles for cell in classes.values() if cell.vehicles is not None]
    return sum(counts) if counts else None


def check_total(line: Line) -> None:
    """Refuse a line whose movements do not add up to the total that it states, with or without those on foot."""
    layout, cells = line.layout, line.cells

    def numbers(columns: Sequence[Column]) -> list[int]:
        texts = [cells[column.at] for column in columns if is_number(cell_at(cells, column.at))]
        return [round(float(number)) for text in texts for number in list(number_readings(text).values())[:1]]

    totals = [column for column in layout.totals if column.meaning.vehicles == ALL and not column.meaning.direction]
    parts = [column for column in layout.counted if column.meaning.vehicles != ALL]
    if not (stated := numbers(totals)) or not parts:
        return
    vehicles, others = sum(_count(line, column) or 0 for column in parts), sum(numbers(layout.ignored))
    if not any(vehicles <= total <= vehicles + others for total in stated):
        raise InputError(
            f"{line.place}: the movements add up to {vehicles:,} vehicles, and the row's own total is {stated[0]:,}. "
            f"Correct the row, or give {columns_flag({totals[0].name: 'skip'})} if that is a total of something else."
        )


def _count(line: Line, column: Column) -> int | None:
    try:
        return _vehicles(line.cells[column.at])
    except ValueError as error:
        raise InputError(f"{line.place}: '{line.cells[column.at]}' in column {column.name} {error}") from None


@cache
def _vehicles(cell: str) -> int | None:
    if cell in _ZERO:
        return 0
    if cell.lower() in _NOT_COUNTED:
        return None
    whole = {int(number) for number in map(float, number_readings(cell).values()) if number.is_integer()}
    if len(whole) > 1:
        raise ValueError("may have a decimal mark or a thousands mark. Save the counts without either.")
    if not whole or min(whole) < 0:
        raise ValueError("is not a count of vehicles. Write a whole number, or * if it was not counted.")
    return whole.pop()
