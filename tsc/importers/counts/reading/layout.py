"""What each column of a table holds: the time, the place, a label of the row, or counts."""

import re
from collections.abc import Callable, Iterable
from dataclasses import replace

from tsc.importers.counts.reading.cells import Cells, cell_at, is_number
from tsc.importers.counts.reading.clock import split_moment, time_of_day
from tsc.importers.counts.reading.header import Column, read_header
from tsc.importers.counts.reading.names import ALL, Meaning, Vocabulary, words
from tsc.importers.counts.reading.tables import Table, is_moment

_LABELS = ("from", "to", "approach", "turn", "class")  # the roles of columns that say what a row counts
_YES, _NO = ("true", "yes"), ("false", "no")
_SAMPLE_ROWS = 50  # whose cells show what a column holds


def _has_date(cell: str) -> bool:
    """Say whether a cell holds a date that cannot be a count."""
    return not cell.isdecimal() and bool(split_moment(cell)[0])


class Layout:
    """The columns of one table, by what they hold."""

    def __init__(self, table: Table, vocabulary: Vocabulary) -> None:
        self.table, self.vocabulary = table, vocabulary
        sample = [cells for _, cells in table.body[:_SAMPLE_ROWS] if any(map(is_number, cells))]
        self.columns = read_header(table.header, max(map(len, (*table.header, *sample))), vocabulary)
        self._sample = [[cell for cells in sample if (cell := cell_at(cells, column.at))] for column in self.columns]
        self._counted_by_labels: dict[tuple[Meaning, tuple[str, ...]], list[Column]] = {}
        self.roles: dict[str, int] = {}  # the column of the time, the date and so on
        self._find_roles()
        free = [column for column in self.columns if column.at not in self.roles.values()]
        self.labels = [column for column in free if self._is_label(column)]
        self.counted: list[Column] = []
        self.totals: list[Column] = []
        self.ignored: list[Column] = []  # known to count no motor vehicles
        self.unused: list[Column] = []  # ids, coordinates, a second time
        self.unknown: list[Column] = []  # not understood
        for column in free:
            if column not in self.labels:
                self._group_for(column).append(column)

    def _group_for(self, column: Column) -> list[Column]:
        """Choose the list to which a column belongs that has no role and is no label."""
        meaning = column.meaning
        if meaning.role:
            # An 'Exit' or a 'Dead End' that is no label and no time may be a road.
            doubtful = meaning.role in _LABELS or (
                meaning.role == "end" and not re.search("time|^end$", words(column.name))
            )
            return self.unknown if doubtful else self.unused
        if meaning.ignored:
            return self.ignored
        if self._is_counted(column):
            return self.counted
        is_total = meaning.vehicles == ALL or (meaning.amount and meaning.vehicles and not meaning.direction)
        return self.totals if is_total else self.unknown

    def _find_roles(self) -> None:
        """Choose a column for each role: the user's, or else by its cells and then by its name."""

        def mostly(column: Column, test: Callable[[str], object]) -> bool:
            """Say whether most cells in the first rows of a column pass the test."""
            cells = self._sample[column.at]
            return 2 * sum(bool(test(cell)) for cell in cells) > len(cells)

        def choose(role: str, candidates: Iterable[Column]) -> None:
            """Give a role to the first free column: one that --columns names, a candidate, or one of that name."""
            named = [column for column in self.columns if column.meaning.role == role]
            mapped = [column for column in named if column.meaning.mapped]
            by_cells = sorted(candidates, key=lambda column: column not in named)
            for column in (*mapped, *by_cells, *(column for column in named if self._may_have_role(role, column))):
                if column.at not in self.roles.values():
                    self.roles.setdefault(role, column.at)

        usable = [column for column in self.columns if not column.meaning.ignored]
        timed = [column for column in usable if mostly(column, is_moment) and not self._holds_only_dates(column)]
        choose("end", (column for column in timed if column.meaning.role in ("end", "to")))
        choose("time", timed)
        if "time" not in self.roles:
            choose("end", (column for column in usable if column.meaning.role == "end"))
        dated = (column for column in usable if mostly(column, _has_date))
        choose("date", (column for column in dated if not column.meaning.of_traffic))
        sites = (column for column in usable if column.meaning.role == "site")
        choose("site", (column for column in sites if "id" in words(column.name)))
        for role in ("year", "month", "day", "hour", "minute"):
            choose(role, ())

    def _holds_only_dates(self, column: Column) -> bool:
        """Tell whether a column has only dates, which a workbook gives with the time 00:00."""
        clocks = [clock for day, clock in map(split_moment, self._sample[column.at]) if day]
        return bool(clocks) and not any(map(time_of_day, clocks))

    def _may_have_role(self, role: str, column: Column) -> bool:
        """Say whether a column's cells suit the role that its name gives it.

        A 'Period' that holds 'AM', or an 'Interval' that is always 15, is not the time.
        """
        cells = self._sample[column.at]
        if role != "time" or "time" in words(column.name):
            return role != "end"
        return len(set(cells)) > 1 and all(cell[0].isdecimal() for cell in cells[:2])

    def _is_label(self, column: Column) -> bool:
        """Say whether a column's cells tell which approach, turn or class each row counts."""
        if column.meaning.role in _LABELS:
            has_numbers = all(map(is_number, self._sample[column.at])) and not column.meaning.mapped
            return not (has_numbers and any(beside.meaning.movement for beside in self.columns))
        if self._says_yes_or_no(column):
            return True
        meanings = [self.vocabulary.meaning(cell) for cell in set(self._sample[column.at]) if not is_number(cell)]
        known = [meaning for meaning in meanings if not meaning.rest and meaning.of_traffic and meaning.vehicles != ALL]
        return not (column.meaning.of_traffic or column.meaning.mapped) and 2 * len(known) > len(meanings)

    def _says_yes_or_no(self, column: Column) -> bool:
        """Tell whether a column such as 'Heavy Vehicle' marks the rows of that class."""
        answers = {cell.lower() for cell in self._sample[column.at]}
        return column.meaning.heavy and bool(answers) and answers <= {*_YES, *_NO}

    def _is_counted(self, column: Column) -> bool:
        """Say whether a column holds the vehicles of a movement, which its name or the row's labels give."""
        meaning = column.meaning
        if meaning.turns or meaning.movement:
            return True
        if any(beside.meaning.turns or beside.meaning.movement for beside in self.columns):
            return False
        return bool(self.labels) and (meaning.amount or meaning.of_traffic)

    @property
    def timed(self) -> bool:
        """Whether the table has a column for the time."""
        return bool(self.roles.keys() & {"time", "end", "hour"})

    def has_cells(self, column: Column) -> bool:
        """Say whether a column has anything in the first rows of numbers."""
        return bool(self._sample[column.at])

    def unread(self) -> list[Column]:
        """List the columns that have cells and are of no use."""
        return [column for column in sorted([*self.ignored, *self.unused, *self.unknown]) if self.has_cells(column)]

    def skips(self, position: str, cells: Cells) -> bool:
        """Tell whether --columns leaves out a row of numbers, by its position or by a text in it that is no label."""
        if not (self.vocabulary.skips_any and any(map(is_number, cells))):
            return False
        labels = {column.at for column in self.labels}
        texts = (cell for at, cell in enumerate(cells) if cell and at not in labels and not is_number(cell))
        return any(map(self.vocabulary.skips, (position, *texts)))

    def cell(self, role: str, cells: Cells) -> str:
        """Get a row's cell in the column of a role such as 'site', or "" if no column has that role."""
        return cell_at(cells, self.roles[role]) if role in self.roles else ""

    def moment(self, cells: Cells) -> tuple[str, str]:
        """Find the date and the time of a row, as text. The time is a range if the row has an end too."""
        day, clock = split_moment(self.cell("time", cells))
        end_day, end = split_moment(self.cell("end", cells))
        if "time" not in self.roles:
            day, clock, end = end_day, end, ""
            hour = self.cell("hour", cells)
            if hour and not clock:
                clock = f"{hour}:{self.cell('minute', cells):0>2}" if hour.isdecimal() and len(hour) < 3 else hour
        if stated := self.cell("date", cells):
            day = day or split_moment(stated)[0] or stated
        elif not day:
            parts = [self.cell(role, cells) for role in ("year", "month", "day")]
            if all(parts):
                day = "-".join(parts)
        return day, f"{clock}-{end}" if clock and end else clock

    def counted_under(self, section: Meaning, labels: tuple[str, ...]) -> list[Column]:
        """List the columns of counts, with what they mean in a row that has these labels."""
        if (section, labels) not in self._counted_by_labels:
            outer = section
            for column, label in zip(self.labels, labels, strict=True):
                outer = self.label_meaning(column, label).within(outer)
            columns = [column._replace(meaning=column.meaning.within(outer)) for column in self.counted]
            self._counted_by_labels[section, labels] = columns
        return self._counted_by_labels[section, labels]

    def label_meaning(self, column: Column, label: str) -> Meaning:
        """Read a cell that says what its row counts."""
        role = column.meaning.role
        if self._says_yes_or_no(column):
            return self.vocabulary.meaning("heavy" if label.lower() in _YES else "cars")
        if role not in ("from", "to"):
            meaning = self.vocabulary.meaning(label)
            # Two classes that the user calls 'car' are still two.
            is_class = meaning.mapped and meaning.vehicles not in ("", ALL)
            return replace(meaning, vehicles=words(label)) if is_class else meaning
        meaning = self.vocabulary.meaning(label, role)
        if meaning.rest:  # the name of a street, such as North Avenue
            return Meaning()
        return Meaning(exit=meaning.exit) if role == "to" else meaning
