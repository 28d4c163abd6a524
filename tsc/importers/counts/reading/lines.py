"""Tell the rows of counts in a table from its totals and remarks, and fill in their merged cells."""

import re
from dataclasses import dataclass, field
from typing import NamedTuple

from tsc.errors import InputError
from tsc.importers.counts.reading.cells import Cells, cell_at, is_number, vehicles_in
from tsc.importers.counts.reading.clock import time_span
from tsc.importers.counts.reading.header import Column
from tsc.importers.counts.reading.layout import Layout
from tsc.importers.counts.reading.tables import Title
from tsc.importers.counts.reading.unknown import refuse_unknown

_TOTAL = re.compile(
    r"(?i)((grand|sub|hour|hourly|hr|daily|[ap]m|peak|approach|count|\d{1,2}(?=\W*h))\W*)*"
    r"(totals?|tot|sum|summe|gesamt|итого|[合小总]计)\W*"
)
_FACTOR = re.compile(r"(?i)\bphf\b")
_SUMMARY = re.compile(
    r"(?i)%|\b((sub)?totals?|sum|peak|factor|percent|average|avg|mean|max|hourly|hour|lanes)\b"
    r"|\b(summe|gesamt|итого)\b|[合小总]计"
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
        """The file and the row, for a message."""
        return self.layout.table.grid.place(self.number)

    @property
    def counted(self) -> list[Column]:
        """The columns of counts, with what they mean under this row's title and labels."""
        return self.layout.counted_under(self.title.section, self.labels)

    @property
    def ends_at_clock(self) -> bool:
        """Whether its time is when it ends, by the name of the column or by a title."""
        roles, span = self.layout.roles, time_span(self.clock)
        if "end" in roles:
            return "time" not in roles
        return self.title.ending and span is not None and not span.minutes

    def vehicles(self, column: Column) -> int | None:
        """Read the vehicles in a column, or None if they were not counted."""
        try:
            return vehicles_in(self.cells[column.at])
        except ValueError as error:
            raise InputError(f"{self.place}: '{self.cells[column.at]}' in column {column.name} {error}") from None


class Sum(NamedTuple):
    """A row that has to be a sum of lines above it, since it is called a total or has numbers and no time."""

    line: Line
    lines_above: int  # in its file
    called_total: bool


@dataclass
class Rows:
    """The rows of a file's tables, by what they are."""

    lines: list[Line] = field(default_factory=list)
    sums: list[Sum] = field(default_factory=list)
    skipped: list[str] = field(default_factory=list)  # where the rows with numbers are that are no lines


def read_lines(layout: Layout, title: Title, rows: Rows) -> Title:
    """Sort a table's rows into `rows`, starting under `title`. Return the title that holds at its end."""
    grid = layout.table.grid
    found: list[Line] = []
    if not layout.counted:
        refuse_unknown(layout, [cells for _, cells in layout.table.body], ())
        return title
    for column in layout.columns:
        if column.at in layout.roles.values() or column in layout.counted:
            title = title.with_interval(column.name)
    no_labels = ("",) * len(layout.labels)
    line = Line(layout, 0, [], title, title.site, title.day, dated=False, clock="", labels=no_labels)
    remarks: list[Cells] = []
    in_summary = False
    for number, cells in layout.table.body:
        day, clock = layout.moment(cells)
        position = f"{grid.unit} {number}"
        if layout.skips(position, cells):
            rows.skipped.append(position)
            continue
        kind = _kind_of_row(layout, cells, clock, in_summary)
        if kind == "remark":
            remarks.append(cells)
            continue
        in_summary = kind in ("total", "untimed", "summary")
        if not in_summary:
            if remarks:
                line = _retitled(line, remarks)
            line = _next_line(line, number, cells, day, clock)
            remarks = []
        if in_summary or line.title.section.ignored:
            rows.skipped.append(position)
            # Below a remark, or among rows that have labels, a total may be of any choice of rows.
            is_checked = kind == "untimed" or (kind == "total" and found and not remarks and not layout.labels)
            if is_checked and not line.title.section.ignored:
                stated = line._replace(number=number, cells=cells, clock=clock)
                rows.sums.append(Sum(stated, len(rows.lines) + len(found), kind == "total"))
        elif kind == "counts":
            _check_width(line)
            found.append(line)
    if found:
        kinds = dict.fromkeys((line.title.section, line.labels) for line in found)
        refuse_unknown(layout, [line.cells for line in found], kinds)
    rows.lines += found
    return line.title


def _retitled(line: Line, remarks: list[Cells]) -> Line:
    """Take in the text between two rows of counts, which may begin another place, day or class."""
    old, new = line.title, line.title.after(remarks, line.layout.vocabulary)
    site = new.site if new.site != old.site else line.site
    day = new.day if new.day != old.day else line.day
    return line._replace(title=new, site=site, day=day)


def _next_line(above: Line, number: int, cells: Cells, day: str, clock: str) -> Line:
    """Make the next line. A merged cell is saved only in its first row, so an empty one repeats what is `above`."""
    layout = above.layout
    labels = (cell_at(cells, column.at) or merged for column, merged in zip(layout.labels, above.labels, strict=True))
    site = layout.cell("site", cells) or above.site
    return Line(
        layout, number, cells, above.title, site, day or above.day, bool(day), clock or above.clock, tuple(labels)
    )


def _kind_of_row(layout: Layout, cells: Cells, clock: str, in_summary: bool) -> str:
    """Tell what a row is.

    That is 'counts', a 'blank' row of a form, a 'total', another 'summary' such as a factor, a 'remark' without
    numbers, or 'untimed' for numbers that nothing explains.
    """
    values = [cells[column.at] for column in layout.counted if column.at < len(cells)]
    label_columns = {column.at for column in layout.labels}
    before = [cell for at, cell in enumerate(cells[: layout.counted[0].at]) if cell and at not in label_columns]
    numbers = sum(map(is_number, values))
    if any(map(_TOTAL.fullmatch, before)) and (numbers or time_span(clock)):
        return "total" if numbers > len(values) / 2 else "summary"
    if numbers and any(map(_FACTOR.search, before)):
        return "summary"
    if time_span(clock):
        return "counts" if any(values) or len(values) < len(layout.counted) else "blank"
    if not numbers:
        return "remark"
    site = layout.cell("site", cells)  # which may be called Peak Road
    if layout.timed and any(cell != site and _SUMMARY.search(cell) for cell in before):
        return "summary"
    if not clock and not in_summary and (layout.labels or not layout.timed):
        return "counts"
    if not any(map(str.isdecimal, clock[:1])):
        if in_summary:
            return "summary"
        if clock and numbers == 1 < len(values):
            return "remark"
    return "untimed"


def _check_width(line: Line) -> None:
    """Refuse a line that ends before its last count, or goes on beyond the header."""
    layout, cells = line.layout, line.cells
    fewer = len(cells) <= layout.counted[-1].at
    if fewer or any(cells[max(map(len, layout.table.header)) :]):
        raise InputError(
            f"{line.place} has {'fewer' if fewer else 'more'} values than the header has names. Give it one for each, "
            "and * for a movement that was not counted."
        )
