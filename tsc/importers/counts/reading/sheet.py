"""Read files of turning counts into the lines that count each intersection."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path

from tsc.errors import InputError
from tsc.importers.counts.options import Options
from tsc.importers.counts.reading.cells import Grid, read_grids
from tsc.importers.counts.reading.clock import UNDATED, date_readings, likely_orders, settle_dates
from tsc.importers.counts.reading.layout import Layout
from tsc.importers.counts.reading.lines import Line, Rows, read_lines
from tsc.importers.counts.reading.names import Meaning, Vocabulary, typeable, words
from tsc.importers.counts.reading.synchro import synchro_volumes
from tsc.importers.counts.reading.tables import Title, find_tables, guess_table, transposed
from tsc.importers.counts.reading.totals import check_sums
from tsc.importers.report import Report, listed

_MOST_WORKSHEETS = 40  # in a message
_COVER_ROWS = 50  # of a worksheet without a table, in which titles are looked for


@dataclass(frozen=True)
class Sheet:
    """The lines of counts in all files of an import."""

    name: str  # of the files
    lines: dict[str, list[Line]]  # by INTID
    days: dict[Path, dict[str, date]]  # what the dates of each file mean

    def day(self, line: Line) -> date:
        """Find the day of a line, which is UNDATED if nothing names one."""
        return self.days[line.layout.table.grid.path].get(line.day, UNDATED)


def plain_id(name: str) -> str:
    """Remove what typing and spreadsheets change: the letter case, the form of accents, and leading zeros."""
    return unicodedata.normalize("NFKC", name).casefold().lstrip("0")


def read_sheet(files: Sequence[Path], options: Options, report: Report) -> Sheet:
    """Read the files, settle their dates, and group their lines by intersection.

    Lines that name no intersection are given the name of their worksheet or of their file, or else "1".
    """
    vocabulary = Vocabulary(options.columns)
    name = ", ".join(map(str, files))
    by_file = {path: _read_file(path, options.worksheets, vocabulary, report) for path in files}
    if unused := list(vocabulary.unused()):
        raise InputError(f"--columns names {listed(unused)}, which {name} does not have. Correct or remove that.")
    dates = {line.day for lines in by_file.values() for line in lines}
    sheet = Sheet(name, defaultdict(list), {})
    spellings: dict[str, str] = {}  # the first of each INTID
    for path, lines in by_file.items():
        first_lines = {line.day: line for line in reversed(lines) if line.day}
        places = {day: first_lines[day].place for day in dict.fromkeys(line.day for line in lines if line.day)}
        # The traffic does not depend on how a title's only date is read, so that is no reason to refuse the counts.
        if dates == {lines[0].title.day} and not options.date_order and _is_ambiguous(lines[0].day):
            places = {}
        sheet.days[path] = settle_dates(places, options.date_order)
        by_worksheet = _worksheets_overlap(lines)
        file_site = path.stem if len(files) > 1 else "1"
        for line in lines:
            unnamed = line.layout.table.grid.worksheet if by_worksheet else file_site
            site = re.sub(r"^(\d+)[.,]0+$", r"\1", line.site) or unnamed
            sheet.lines[spellings.setdefault(plain_id(site), site)].append(line)
    return sheet


def _is_ambiguous(day: str) -> bool:
    """Say whether a date, such as 03/04/2025, could mean more than one day."""
    return len({found for order, found in date_readings(day).items() if order in likely_orders(day)}) > 1


def _worksheets_overlap(lines: Sequence[Line]) -> bool:
    """Tell whether worksheets that name no intersection count the same times, and so must be different ones."""
    first: dict[tuple[str, str, Meaning], str] = {}
    for line in lines:
        worksheet = line.layout.table.grid.worksheet
        if not line.site and first.setdefault((line.day, line.clock, line.title.section), worksheet) != worksheet:
            return True
    return False


def _read_file(path: Path, worksheets: Sequence[str], vocabulary: Vocabulary, report: Report) -> list[Line]:
    """Read the lines of counts in one file: in the named `worksheets`, or in all if none is named."""
    grids = read_grids(path, report)
    names = [typeable(grid.worksheet) for grid in grids if grid.worksheet and grid.rows]
    if absent := [name for name in worksheets if words(name) not in map(words, names)]:
        found = f"Its worksheets are {listed(names, _MOST_WORKSHEETS)}" if names else "It is no workbook"
        raise InputError(f"--worksheets names {listed(absent)}, which {path} does not have. {found}.")
    chosen = [grid for grid in grids if not worksheets or words(grid.worksheet) in map(words, worksheets)]
    try:
        rows = _read_grids(path, chosen, vocabulary, report)
    except InputError as error:
        if worksheets or len(names) < 2:
            raise
        raise InputError(
            f"{error} To read only some worksheets, give --worksheets with their names: "
            f"{listed(names, _MOST_WORKSHEETS)}."
        ) from None
    _report_left_out(path, grids, rows, report)
    return rows.lines


def _read_grids(path: Path, grids: Sequence[Grid], vocabulary: Vocabulary, report: Report) -> Rows:
    """Find the tables in the grids of one file, sort their rows, and check them against their totals."""
    wanted = [grid for grid in grids if not _worksheet_meaning(grid, vocabulary).ignored]
    wanted = [synchro_volumes(grid, report) or transposed(grid) or grid for grid in wanted]
    tables = [table for grid in wanted for table in find_tables(grid, vocabulary)]
    tables = tables or [table for grid in wanted for table in guess_table(grid, vocabulary)]
    if not tables:
        raise InputError(
            f"{path} has no table of counts. It needs a header such as DATE,TIME,INTID,NBL,NBT,NBR, and rows below it."
        )
    layouts = [Layout(table, vocabulary) for table in tables]
    timed = any(layout.timed for layout in layouts)
    rows = Rows()
    title = Title()
    for grid in wanted:
        on_grid = [layout for layout in layouts if layout.table.grid is grid]
        section = _worksheet_meaning(grid, vocabulary)
        title = Title(site=title.site, day=title.day, section=section)
        if not on_grid:  # a cover sheet may name the place and the day
            title = title.after([cells for _, cells in grid.rows[:_COVER_ROWS]], vocabulary)
        for layout in on_grid:
            if layout.table.above:
                title = replace(title, section=section).after(layout.table.above, vocabulary)
            if layout.timed or not timed:
                title = read_lines(layout, title, rows)
            elif layout.table.body:
                rows.skipped.append(f"the table from {grid.unit} {layout.table.body[0][0]}")
    if not rows.lines:
        raise InputError(f"{path} has a header and no counts of motor vehicles. Export it again.")
    check_sums(rows.lines, rows.sums)
    return rows


def _worksheet_meaning(grid: Grid, vocabulary: Vocabulary) -> Meaning:
    """Read the name of a worksheet if it is only a class or a direction, such as 'Heavy Vehicles'."""
    meaning = vocabulary.meaning(grid.worksheet)
    return Meaning() if meaning.rest or not (meaning.of_traffic or meaning.ignored) else meaning


def _report_left_out(path: Path, grids: Sequence[Grid], found: Rows, report: Report) -> None:
    """Add to the report the worksheets, columns and rows of a file that gave no counts."""
    lines, skipped = found.lines, found.skipped
    layouts = dict.fromkeys(line.layout for line in lines)
    read = {layout.table.grid.worksheet for layout in layouts}
    if worksheets := [grid.worksheet for grid in grids if grid.rows and grid.worksheet not in read]:
        report.dropped.append(
            f"Worksheets of {path} without a table of motor vehicles, or not chosen: {listed(worksheets)}."
        )
    columns = [column for layout in layouts for column in layout.unread()]
    if names := list(dict.fromkeys(column.name for column in columns)):
        report.dropped.append(
            f"Columns of {path} that count no motor vehicles, or that --columns skips: {listed(names)}."
        )
    rows = dict.fromkeys(" ".join(line.labels) for line in lines if line.labels and line.counted[0].meaning.ignored)
    if rows:
        report.dropped.append(
            f"Rows of {path} that count no motor vehicles, or that --columns skips: {listed(list(rows))}."
        )
    if skipped:
        report.dropped.append(
            f"The totals, factors and other figures in {path}: {listed(list(dict.fromkeys(skipped)))}."
        )
