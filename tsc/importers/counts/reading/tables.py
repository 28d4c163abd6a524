"""Find the tables in a sheet, each with its header of one or more rows, and read the titles around them."""

import itertools
import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import NamedTuple

from tsc.importers.counts.reading.cells import Cells, Grid, is_number
from tsc.importers.counts.reading.clock import date_readings, split_moment, time_span
from tsc.importers.counts.reading.names import Meaning, Vocabulary

_HEADINGS = 3  # rows that may stand above the names of the turns
_SITE_KEY = re.compile(r"(?i)(intersection|junction|location|site|study)( name| id)?|intid")
_DATE_KEY = re.compile(r"(?i)((start|count|survey|study) )?date( of (count|survey))?|start time")
_MINUTES = re.compile(
    r"(?i)\b(\d{1,2})[\s-]*min(?:ute)?s?\.?[\s-]*(?:count|interval|bin|volume|period|data|turning)"
    r"|\binterval(?: length)?\W*(\d{1,2})[\s-]*min"
)
_HOURLY_RATES = re.compile(r"(?i)hourly (vol|count|flow)|per hour|\bvph\b|veh/h")
_ENDING = re.compile(r"(?i)\b(period|interval|time|min|minute|hour)s? ending\b(?!\W*(at )?\d)")


class Table(NamedTuple):
    """A header and the rows below it. A grid may hold several."""

    grid: Grid
    above: list[Cells]  # the rows between the table before and this one's header
    header: list[Cells]
    body: list[tuple[int, Cells]]  # up to the next header


@dataclass(frozen=True)
class Title:
    """What the text above a row says about it."""

    site: str = ""
    day: str = ""
    minutes: int | None = None  # from "15 Minute Counts"
    hourly: bool = False  # from "Peak hour volumes"
    ending: bool = False  # from "15 minutes ending"
    cumulative: bool = False
    caption: str = ""  # the last row of text that has one cell
    section: Meaning = Meaning()  # from a row that says only "Trucks" or "Northbound"

    def after(self, rows: Sequence[Cells], vocabulary: Vocabulary) -> "Title":
        """Take in further rows of text. Of two that name a site or a day, the upper one holds."""
        title = self._with_site_and_day(rows)
        for cells in rows:
            filled = [cell for cell in cells if cell]
            title = title.with_interval(" ".join(filled))
            if len(filled) != 1:
                continue
            title = replace(title, caption=filled[0])
            section = vocabulary.meaning(filled[0])
            if (section.of_traffic or section.ignored) and not section.rest:
                title = replace(title, section=section)
        return title

    def _with_site_and_day(self, rows: Sequence[Cells]) -> "Title":
        """Take in pairs such as 'Location: Elm St' or 'Date, 11/18/2025', and a date that stands alone."""
        title = self
        for cells in reversed(rows):
            filled = [cell for cell in cells if cell]
            pieces = [piece.strip() for cell in filled for piece in re.split(r"(?<!\d):", cell, maxsplit=1)]
            for key, value in itertools.pairwise(filter(None, pieces)):
                if _SITE_KEY.fullmatch(key):
                    title = replace(title, site=value)
                elif _DATE_KEY.fullmatch(key) and (day := split_moment(value)[0]):
                    title = replace(title, day=day)
            if len(filled) == 1 and not is_number(filled[0].replace(".", "/")) and (day := split_moment(filled[0])[0]):
                title = replace(title, day=day)
        return title

    def with_interval(self, text: str) -> "Title":
        """Take in what the text says of the time that a row counts. A figure of the peak says nothing of that."""
        if "peak" in text.lower():
            return replace(self, hourly=True) if re.search(r"(?i)peak.h(ou)?r", text) else self
        minutes = self.minutes
        if _HOURLY_RATES.search(text):
            minutes = 60
        elif stated := _MINUTES.search(text):
            minutes = int(stated[1] or stated[2])
        ending = self.ending or bool(_ENDING.search(text))
        return replace(self, minutes=minutes, ending=ending, cumulative=self.cumulative or "cumulative" in text.lower())


def is_moment(cell: str) -> bool:
    """Tell a time such as 7:15 from a count, which 715 could be too."""
    clock = split_moment(cell)[1]
    return not is_number(clock) and time_span(clock) is not None


def _names_counts(cells: Cells, vocabulary: Vocabulary) -> bool:
    """Say whether a row is the part of a header that names the turns, or the columns that hold them."""
    if any(map(is_number, cells)):
        return False
    meanings = [vocabulary.meaning(cell) for cell in cells if cell]
    roles = {meaning.role for meaning in meanings} - {""}
    turns = [meaning for meaning in meanings if meaning.turns or meaning.movement]
    if "turn" in roles or {"from", "to"} <= roles:
        return any(meaning.amount or meaning.vehicles for meaning in meanings) or len(turns) > 1
    return len(turns) > 1 or bool(roles and any(meaning.movement and not meaning.rest for meaning in turns))


def _header_top(grid: Grid, at: int, first: int, vocabulary: Vocabulary) -> int:
    """Find the top row of the header whose turns are named in row `at`. It is no higher than row `first`."""
    named = [vocabulary.meaning(cell) for cell in grid.rows[at][1]]
    left = next((column for column, meaning in enumerate(named) if meaning.of_traffic or meaning.ignored), 1)
    has_bare_turns = any(meaning.turns and not meaning.direction for meaning in named)
    lacks_direction = has_bare_turns and not any(meaning.role in ("approach", "from") for meaning in named)
    top = at
    for above in reversed(range(max(first, at - _HEADINGS), at)):
        _, cells = grid.rows[above]
        if any(map(is_number, cells)):
            if lacks_direction and above == at - 1:  # the number of lanes, between the approaches and their turns
                continue
            break
        key, *values = filter(None, cells)
        if len(values) == 1 and _SITE_KEY.fullmatch(key.rstrip(":")):  # a name such as 'Elm St & I-75 SB'
            break
        headings = [vocabulary.meaning(cell) for cell in cells[left:] if cell]
        understood = any((heading.of_traffic or heading.ignored) and not heading.rest for heading in headings)
        has_direction = any(heading.direction for heading in headings)
        names_streets = above == at - 1 and len(headings) > 1 and not any(meaning.movement for meaning in named)
        if understood or names_streets or (lacks_direction and has_direction):
            top = above
        if has_direction:
            lacks_direction = False
    return top


def _table_at(grid: Grid, at: int, first: int, end: int, vocabulary: Vocabulary) -> Table:
    """Make the table whose turns are named in row `at`, from the rows between `first` and `end`."""
    rows = grid.rows
    top = _header_top(grid, at, first, vocabulary)
    below = rows[at + 1][1] if at + 1 < end else []
    has_classes = not any(map(is_number, below)) and sum(bool(vocabulary.meaning(cell).vehicles) for cell in below) > 1
    bottom = at + 2 if has_classes else at + 1
    header = [cells for _, cells in rows[top:at] if not any(map(is_number, cells))]
    header += [cells for _, cells in rows[at:bottom]]
    return Table(grid, [cells for _, cells in rows[first:top]], header, rows[bottom:end])


def find_tables(grid: Grid, vocabulary: Vocabulary) -> list[Table]:
    """Find the tables whose header names turns in known words, or else one that has rows of times and numbers."""
    rows = grid.rows
    headers = [at for at, (_, cells) in enumerate(rows) if _names_counts(cells, vocabulary)]
    if not headers:
        is_table = sum(_has_counts(cells) and sum(map(is_number, cells)) > 2 for _, cells in rows[:200]) > 3
        return guess_table(grid, vocabulary) if is_table else []
    starts = [0]  # a later table's titles start below the last row of counts above its header
    for previous, at in itertools.pairwise(headers):
        counted = (row for row in range(at - 1, previous, -1) if sum(map(is_number, rows[row][1])) > 1)
        timed = (row for row in range(at - 1, previous, -1) if _has_counts(rows[row][1]))
        starts.append(max(next(counted, previous), next(timed, previous)) + 1)
    ends = [*starts[1:], len(rows)]
    return [_table_at(grid, at, first, end, vocabulary) for at, first, end in zip(headers, starts, ends, strict=False)]


def _has_counts(cells: Cells) -> bool:
    """Tell whether a row has a time or a date, and numbers."""
    return any(map(is_number, cells)) and any(is_moment(cell) or date_readings(cell) for cell in cells[:12])


def guess_table(grid: Grid, vocabulary: Vocabulary) -> list[Table]:
    """Take the row above the first numbers for a header, where no name is known."""
    dense = [at for at, (_, cells) in enumerate(grid.rows[:200]) if at and any(map(is_number, cells))]
    timed = [at for at in dense if _has_counts(grid.rows[at][1]) and sum(map(bool, grid.rows[at][1])) > 2]
    first = timed or [at for at in dense if sum(map(is_number, grid.rows[at][1])) > 2]
    return [_table_at(grid, first[0] - 1, 0, len(grid.rows), vocabulary)] if first else []


def transposed(grid: Grid) -> Grid | None:
    """Swap the rows and columns of a sheet that has a column for each time. Return None for any other sheet."""
    for at, (_, cells) in enumerate(grid.rows[:50]):
        if sum(map(is_moment, cells)) > 3 and not any(map(is_number, cells)):
            columns = itertools.zip_longest(*(row for _, row in grid.rows[at:]), fillvalue="")
            turned = [(number, list(column)) for number, column in enumerate(columns, 1) if any(column)]
            return grid._replace(rows=[*((0, cells) for _, cells in grid.rows[:at]), *turned], unit="column")
    return None
