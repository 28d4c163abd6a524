"""The counts of one intersection over time, with the classes of vehicle added up."""

import itertools
from collections import Counter, defaultdict
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from datetime import datetime
from typing import NamedTuple

from tsc.errors import InputError
from tsc.importers.counts.compass import Movement
from tsc.importers.counts.options import Options
from tsc.importers.counts.reading.cells import cell_at, is_number
from tsc.importers.counts.reading.clock import HOUR, MINUTE, spell_moment
from tsc.importers.counts.reading.header import Column
from tsc.importers.counts.reading.lines import Line
from tsc.importers.counts.reading.names import ALL, columns_flag
from tsc.importers.counts.reading.sheet import Sheet
from tsc.importers.counts.volumes.shared_lanes import Divider, Lane
from tsc.importers.counts.volumes.timing import line_starts, row_minutes, row_spacing
from tsc.importers.report import Report, listed

_CLOCK_CHANGE_HOURS = range(4)  # in which clocks go back


@dataclass
class Row:
    """The vehicles of each movement in one interval, and the lines of the sheet that they come from."""

    lines: list[Line]
    counts: Counter[Movement] = field(default_factory=Counter)
    uncounted: set[Movement] = field(default_factory=set)
    heavy: int = 0  # the trucks and buses among the counts

    @property
    def place(self) -> str:
        return self.lines[0].place


class Series(NamedTuple):
    """All counts of one intersection."""

    step: int  # minutes that each row stands for
    rows: dict[datetime, Row]  # by their start


class _Cell(NamedTuple):
    """One count, and where it stands. `vehicles` is None if they were not counted."""

    vehicles: int | None
    column: Column
    line: Line


_Classes = dict[str, _Cell]  # the counts of one lane at one time, by the class of vehicle


def read_series(sheet: Sheet, intid: str, options: Options, report: Report) -> Series:
    """Add up the lines of one intersection into one row for each interval."""
    timed = line_starts(sheet, sheet.lines[intid], options, report)
    cells = _cells_by_time(timed, intid, report)
    divider = Divider(list(dict.fromkeys(lane for lanes in cells.values() for lane in lanes)), report)
    rows = {start: Row([]) for start in sorted(cells)}
    for start, line in timed:
        if start in rows:
            rows[start].lines.append(line)
    unclassed = 0
    for start, row in rows.items():
        for lane, classes in cells[start].items():
            count = _add_classes(classes)
            if count is None:
                row.uncounted.update(divider.movements(lane))
            else:
                if ALL in classes:
                    unclassed += max((classes[ALL].vehicles or 0) - count, 0)
                row.counts.update(divider.divide(lane, count))
                row.heavy += sum(cell.vehicles or 0 for cell in classes.values() if cell.column.meaning.heavy)
    if unclassed:
        report.dropped.append(
            f"The {unclassed:,} in all rows of intersection {intid} that a total holds and no class of motor vehicles "
            "does, such as bicycles."
        )
    rows = {start: row for start, row in rows.items() if row.counts}
    if not rows:
        raise InputError(f"{sheet.name} counts no motor vehicle at intersection {intid}. Choose another.")
    lines = [line for _, line in timed]
    spacing = row_spacing({start: row.lines[0] for start, row in rows.items()})
    minutes = row_minutes(lines, spacing, max(row.counts.total() for row in rows.values()), options, report)
    _refuse_running_totals(list(rows.values()))
    if lines[0].ends_at_clock:
        rows = {start - minutes * MINUTE: row for start, row in rows.items()}
    return _without_gaps(Series(minutes, rows), spacing, options, report)


def _refuse_running_totals(rows: Sequence[Row]) -> None:
    """Refuse the readings of tally counters. The word alone is not enough: 'Cumulative' also names a forecast."""
    never_fall = all(row.counts < later.counts for row, later in itertools.pairwise(rows[:4]))
    if rows[0].lines[0].title.cumulative and len(rows) > 1 and never_fall:
        raise InputError(
            f"{rows[1].place}: the title calls the counts cumulative, and each row holds those above it. Subtract the "
            "row above from each."
        )


def _without_gaps(series: Series, spacing: int | None, options: Options, report: Report) -> Series:
    """Let a row that is a sample stand for the time up to the next one, and a lone row for the whole window."""
    minutes = series.step
    step = spacing or options.minutes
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
            lane = meaning.movement
            if meaning.ignored or not lane:
                continue
            cell = _Cell(line.vehicles(column), column, line)
            name = f"{meaning.vehicles} in {column.at}" if meaning.mapped else meaning.vehicles
            first = cells[start][lane].setdefault(name, cell)
            if first.vehicles != cell.vehicles:
                clashes.setdefault(start, (first.line, line))
            elif first is not cell:
                repeated[line.number] = start
    for start, (first_line, line) in clashes.items():
        that_day = [moment for moment in clashes if moment.date() == start.date()]
        clocks_went_back = start.hour in _CLOCK_CHANGE_HOURS and max(that_day) - min(that_day) < HOUR
        if not clocks_went_back or len(clashes) == len(cells):
            raise _clash_error(first_line, line, f"intersection {intid}", start)
    for start in clashes:
        del cells[start]
    if clashes:
        times = listed([spell_moment(start) for start in clashes])
        report.dropped.append(f"The counts of intersection {intid} that come twice, as when clocks go back: {times}.")
    if numbers := [number for number, start in repeated.items() if start not in clashes]:
        report.dropped.append(f"Lines that repeat earlier counts of intersection {intid}: {listed(numbers)}.")
    return cells


def _clash_error(first: Line, second: Line, subject: str, start: datetime) -> InputError:
    """Make the error for two lines that count the same time differently, with the likeliest fix."""
    when = f" at {spell_moment(start)}" if second.layout.timed else ""
    cause = f"{second.place} counts {subject}{when}, as {first.place} does with other numbers."
    grid = second.layout.table.grid
    unread = second.layout.unread() if first.layout is second.layout else []
    differing = [column for column in unread if cell_at(first.cells, column.at) != cell_at(second.cells, column.at)]
    if differing:
        column = min(differing, key=lambda column: is_number(cell_at(second.cells, column.at)))
        fix = (
            f"They differ in {listed([column.name for column in differing])}. If that tells places apart, give "
            f"{columns_flag({column.name: 'INTID'})}. Write DATE or TIME there if it is one, and CLASS for vehicles or "
            "lanes that add up."
        )
        if (text := cell_at(first.cells, column.at)) and not is_number(text):
            fix += f" To leave out the rows of the first kind, give {columns_flag({text: 'skip'})}."
    elif grid is not first.layout.table.grid and grid.worksheet:
        fix = f"Remove one, or leave out its worksheet with {columns_flag({grid.worksheet: 'skip'})}."
    elif second.title.caption != first.title.caption:
        fix = (
            f"To leave out the rows below '{second.title.caption}', give "
            f"{columns_flag({second.title.caption: 'skip'})}. Write car or truck there if they are more vehicles."
        )
    else:
        fix = "Remove one, or name their classes of vehicle in a column CLASS."
    return InputError(f"{cause} {fix}")


def _add_classes(classes: Mapping[str, _Cell]) -> int | None:
    """Add up the classes of one lane, unless one of them is their sum. Returns None if it was not counted."""
    wholes = [cell for cell in classes.values() if cell.column.meaning.vehicles == ALL]
    parts = [cell for name, cell in classes.items() if name not in ("", ALL) and not cell.column.meaning.mapped]
    if not wholes:
        if "" in classes and parts:
            raise _overlap_error(classes[""], parts[0])
        return _add_cells(classes.values())
    total, added = _add_cells(wholes), _add_cells(parts)
    listed_classes = set(wholes[0].column.meaning.mixed.split())
    meanings = [cell.column.meaning for cell in parts if cell.vehicles is not None]
    has_every_class = any(meaning.cars for meaning in meanings) and any(meaning.heavy for meaning in meanings)
    if has_every_class and len(parts) + len(wholes) == len(classes):
        # 'Cars & Trucks' may lack the buses, and 'Total' may hold bicycles.
        return added if listed_classes or total is None else min(total, added or 0)
    for part in parts:
        if listed_classes and listed_classes.isdisjoint(part.column.meaning.vehicles.split()):
            raise _overlap_error(wholes[0], part)
    return total


def _overlap_error(whole: _Cell, part: _Cell) -> InputError:
    """Make the error for a count that may or may not include the class of vehicle of another."""
    worksheet = whole.line.layout.table.grid.worksheet
    fix = "Write Cars or Total above the first, or as its class."
    if worksheet != part.line.layout.table.grid.worksheet:
        fix = (
            f"If so, give {columns_flag({worksheet: 'total'})}. Write car there if it counts other motor vehicles, "
            "and skip if it counts none."
        )
    return InputError(f"{whole.line.place} may include the {part.column.meaning.vehicles} of {part.line.place}. {fix}")


def _add_cells(cells: Iterable[_Cell]) -> int | None:
    """Add up the cells that were counted. Return None if none was."""
    counts = [cell.vehicles for cell in cells if cell.vehicles is not None]
    return sum(counts) if counts else None
