"""Read files of turning counts into the lines that count each intersection."""

import re
import unicodedata
from collections import defaultdict
from collections.abc import Sequence
from dataclasses import dataclass, replace
from datetime import date
from pathlib import Path
from typing import NamedTuple

from tsc.errors import InputError
from tsc.importers.counts.cells import Cells, Grid, is_number, read_grids
from tsc.importers.counts.clock import UNDATED, date_readings, likely_orders, settle_dates, time_span
from tsc.importers.counts.columns import Column, Layout
from tsc.importers.counts.names import Meaning, Vocabulary
from tsc.importers.counts.options import Options
from tsc.importers.counts.synchro import volumes
from tsc.importers.counts.tables import Title, find_tables, guess_table, transposed
from tsc.importers.report import Report, listed

_COVER_ROWS = 50
_TOTAL = re.compile(r"(?i)((grand|sub|hour|hourly|hr|daily|[ap]m|peak|approach)\W*)*(totals?|sum|phf)\W*")
_SUMMARY = re.compile(
    r"(?i)%|\b(sub)?totals?\b|\b(sum|summe|gesamt|phf|peak|factor|percent|average|avg|mean|max|hourly|hour)\b|[合小总]计|итого"
)


class Line(NamedTuple):
    """A row of counts, with what it takes from the rows above it."""

    layout: Layout
    number: int
    cells: Cells
    title: Title
    site: str
    day: str
    dated: bool  # whether the row itself has the day
    clock: str
    labels: tuple[str, ...]

    @property
    def place(self) -> str:
        return self.layout.table.grid.place(self.number)

    @property
    def counted(self) -> list[Column]:
        return self.layout.counted_under(self.title.section, self.labels)


@dataclass(frozen=True)
class Sheet:
    name: str  # of the files
    lines: dict[str, list[Line]]  # by INTID
    days: dict[Path, dict[str, date]]  # what the dates of each file mean

    def day(self, line: Line) -> date:
        return self.days[line.layout.table.grid.path].get(line.day, UNDATED)


def plain_id(name: str) -> str:
    """Remove what typing and spreadsheets change: the letter case, the form of accents, and leading zeros."""
    return unicodedata.normalize("NFKC", name).casefold().lstrip("0")


def read_sheet(files: Sequence[Path], options: Options, report: Report) -> Sheet:
    vocabulary, name = Vocabulary(options.columns), ", ".join(map(str, files))
    by_file = {path: _read_file(path, vocabulary, report) for path in files}
    if unused := list(vocabulary.unused()):
        raise InputError(f"--columns names {listed(unused)}, which {name} does not have. Correct or remove that.")
    dates = {line.day for lines in by_file.values() for line in lines}
    sheet, spellings = Sheet(name, defaultdict(list), {}), dict[str, str]()
    for path, lines in by_file.items():
        first_lines = {line.day: line for line in reversed(lines) if line.day}
        places = {day: first_lines[day].place for day in dict.fromkeys(line.day for line in lines if line.day)}
        # The traffic does not depend on how a title's only date is read, so that is no reason to refuse the counts.
        if dates == {lines[0].title.day} and not options.date_order and _is_ambiguous(lines[0].day):
            places = {}
        sheet.days[path] = settle_dates(places, options.date_order)
        by_worksheet = _worksheets_overlap(lines)
        for line in lines:
            unnamed = line.layout.table.grid.worksheet if by_worksheet else path.stem if len(files) > 1 else "1"
            site = re.sub(r"^(\d+)[.,]0+$", r"\1", line.site) or unnamed
            sheet.lines[spellings.setdefault(plain_id(site), site)].append(line)
    return sheet


def _is_ambiguous(day: str) -> bool:
    return len({found for order, found in date_readings(day).items() if order in likely_orders(day)}) > 1


def _worksheets_overlap(lines: Sequence[Line]) -> bool:
    """Tell whether worksheets that name no intersection count the same times, and so must be different ones."""
    first: dict[tuple[str, str, Meaning], str] = {}
    for line in lines:
        worksheet = line.layout.table.grid.worksheet
        if not line.site and first.setdefault((line.day, line.clock, line.title.section), worksheet) != worksheet:
            return True
    return False


def _read_file(path: Path, vocabulary: Vocabulary, report: Report) -> list[Line]:
    grids = read_grids(path, report)
    wanted = [grid for grid in grids if not _worksheet_meaning(grid, vocabulary).ignored]
    wanted = [volumes(grid, report) or transposed(grid) or grid for grid in wanted]
    tables = [table for grid in wanted for table in find_tables(grid, vocabulary)]
    tables = tables or [table for grid in wanted for table in guess_table(grid, vocabulary)]
    if not tables:
        raise InputError(
            f"{path} has no table of counts. It needs a header such as DATE,TIME,INTID,NBL,NBT,NBR, and rows below it."
        )
    layouts = [Layout(table, vocabulary) for table in tables]
    timed = any(layout.timed for layout in layouts)
    lines: list[Line] = []
    skipped: list[str] = []
    title = Title()
    for grid in wanted:
        on_grid = [layout for layout in layouts if layout.table.grid is grid]
        title = Title(site=title.site, day=title.day, section=_worksheet_meaning(grid, vocabulary))
        if not on_grid:  # a cover sheet may name the place and the day
            title = title.after([cells for _, cells in grid.rows[:_COVER_ROWS]], vocabulary)
        for layout in on_grid:
            title = title.after(layout.table.above, vocabulary)
            if layout.timed or not timed:
                title = _read_table(layout, title, lines, skipped)
            elif layout.table.body:
                skipped.append(f"the table from {grid.unit} {layout.table.body[0][0]}")
    if not lines:
        raise InputError(f"{path} has a header and no counts of motor vehicles. Export it again.")
    _report_left_out(path, grids, lines, skipped, report)
    return lines


def _worksheet_meaning(grid: Grid, vocabulary: Vocabulary) -> Meaning:
    """Read the name of a worksheet if it is only a class or a direction, such as 'Heavy Vehicles'."""
    meaning = vocabulary.meaning(grid.worksheet)
    return Meaning() if meaning.rest or not (meaning.of_traffic or meaning.ignored) else meaning


def _read_table(layout: Layout, title: Title, lines: list[Line], skipped: list[str]) -> Title:
    """Add the table's rows of counts to `lines`, and name its others in `skipped`. Returns the title at its end."""
    table, found = layout.table, list[Line]()
    if not layout.counted:
        layout.refuse_unknown([cells for _, cells in table.body], ())
    for cells in table.header:
        for at in layout.roles.values():
            title = title.with_interval("".join(cells[at : at + 1]))
    above = Line(layout, 0, [], title, title.site, title.day, False, "", ("",) * len(layout.labels))
    remarks: list[Cells] = []
    in_summary = False
    for number, cells in table.body:
        day, clock = layout.moment(cells)
        kind = _kind_of_row(layout, cells, clock, in_summary, table.grid.place(number))
        if kind == "remark":
            remarks.append(cells)
            continue
        if in_summary := kind == "summary":
            skipped.append(f"{table.grid.unit} {number}")
            continue
        if remarks:
            title = above.title.after(remarks, layout.vocabulary)
            above = above._replace(
                title=title,
                site=title.site if title.site != above.title.site else above.site,
                day=title.day if title.day != above.title.day else above.day,
            )
            remarks = []
        # A merged cell is saved only in its first row.
        labels = ("".join(cells[column.at : column.at + 1]) for column in layout.labels)
        labels_above = zip(labels, above.labels, strict=True)
        above = above._replace(
            number=number,
            cells=cells,
            site=layout.cell("site", cells) or above.site,
            day=day or above.day,
            dated=bool(day),
            clock=clock or above.clock,
            labels=tuple(label or merged for label, merged in labels_above),
        )
        if kind == "counts" and not above.title.section.ignored:
            _check_width(above)
            found.append(above)
    if found:
        layout.refuse_unknown(
            [line.cells for line in found], dict.fromkeys((line.title.section, line.labels) for line in found)
        )
    lines += found
    return replace(title.after(remarks, layout.vocabulary), section=title.section)


def _kind_of_row(layout: Layout, cells: Cells, clock: str, in_summary: bool, place: str) -> str:
    """Tell 'counts' from a 'blank' row of a form, a 'summary' such as a total, and a 'remark' without numbers."""
    values = [cells[column.at] for column in layout.counted if column.at < len(cells)]
    is_label = {column.at for column in layout.labels}
    before = [cell for at, cell in enumerate(cells[: layout.counted[0].at]) if cell and at not in is_label]
    if time_span(clock):
        if any(map(_TOTAL.fullmatch, before)):
            return "summary"
        return "counts" if any(values) or len(values) < len(layout.counted) else "blank"
    numbers = sum(map(is_number, values))
    if not numbers:
        return "remark"
    if any(map(_SUMMARY.search if layout.timed else _TOTAL.fullmatch, before)):
        return "summary"
    if not clock and not in_summary and (layout.labels or not layout.timed):
        return "counts"
    if not any(map(str.isdecimal, clock[:1])):
        if in_summary:
            return "summary"
        if clock and numbers == 1 < len(values):
            return "remark"
    cause = f"'{clock}' is not a time of day" if clock else "the counts have no time"
    raise InputError(f"{place}: {cause}. Write it as 07:15, or write Total there if the row is a sum.")


def _check_width(line: Line) -> None:
    layout, cells = line.layout, line.cells
    fewer = len(cells) <= layout.counted[-1].at
    if fewer or any(cells[max(map(len, layout.table.header)) :]):
        raise InputError(
            f"{line.place} has {'fewer' if fewer else 'more'} values than the header has names. Give it one for each, "
            "and * for a movement that was not counted."
        )


def _report_left_out(
    path: Path, grids: Sequence[Grid], lines: Sequence[Line], skipped: list[str], report: Report
) -> None:
    layouts = dict.fromkeys(line.layout for line in lines)
    read = {layout.table.grid.worksheet for layout in layouts}
    if worksheets := [grid.worksheet for grid in grids if grid.rows and grid.worksheet not in read]:
        report.dropped.append(f"Worksheets of {path} without a table of motor vehicles: {listed(worksheets)}.")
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
        report.dropped.append(f"The totals and factors in {path}: {listed(list(dict.fromkeys(skipped)))}.")
