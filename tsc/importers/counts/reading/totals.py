"""Check the counts against the totals that the sheet states, at the end of a row or below the rows."""

import operator
from collections import defaultdict
from collections.abc import Iterable, Sequence

from tsc.errors import InputError
from tsc.importers.counts.reading.cells import cell_at, is_number
from tsc.importers.counts.reading.clock import time_span
from tsc.importers.counts.reading.header import Column
from tsc.importers.counts.reading.lines import Line, Sum
from tsc.importers.counts.reading.names import ALL, columns_flag
from tsc.importers.counts.reading.numbers import number_readings

_Counts = tuple[int, ...]  # one for each column


def _numbers(line: Line, columns: Iterable[Column]) -> list[int]:
    """Read the cells of a line in these columns as whole numbers, and leave out those that are none."""
    texts = [line.cells[column.at] for column in columns if is_number(cell_at(line.cells, column.at))]
    return [round(number) for text in texts for number in number_readings(text)[:1]]


def check_row_total(line: Line) -> None:
    """Refuse a line whose movements do not add up to its total or an approach's, with or without those on foot."""
    layout = line.layout
    movements = [column for column in line.counted if column.meaning.movement]
    if not movements:
        return
    parts = [column for column in movements if column.meaning.vehicles == ALL] or movements
    on_foot = sum(_numbers(line, layout.ignored))
    by_direction: dict[str, list[Column]] = defaultdict(list)
    for column in layout.totals:
        if column.meaning.vehicles == ALL and _numbers(line, [column]):
            by_direction[column.meaning.direction].append(column)
    in_row = sum(line.vehicles(column) or 0 for column in parts)
    for direction, totals in by_direction.items():
        vehicles = sum(line.vehicles(column) or 0 for column in parts if direction in ("", column.meaning.direction))
        stated = _numbers(line, totals)
        # The heading of the last approach also stands over the total of the whole row.
        if not any(0 <= total - added <= on_foot for total in stated for added in (vehicles, in_row)):
            raise InputError(
                f"{line.place}: the movements add up to {vehicles:,} vehicles, and the row's own total is "
                f"{stated[0]:,} under {totals[0].name}. Correct the row, or give "
                f"{columns_flag({totals[0].name: 'skip'})} if that is a total of something else."
            )


def check_sums(lines: Sequence[Line], sums: Sequence[Sum]) -> None:
    """Refuse a row of totals unless some consecutive lines above it add up to it in every column."""
    ledgers: dict[tuple[str, int], _Ledger] = defaultdict(_Ledger)
    entered = 0
    for total in sums:
        for line in lines[entered : total.lines_above]:
            ledgers[_table_of(line)].enter(line)
        entered = total.lines_above
        ledgers[_table_of(total.line)].check(total)


def _table_of(line: Line) -> tuple[str, int]:
    """Identify a table, which may go on below a repeated header."""
    return line.layout.table.grid.name, len(line.layout.counted)


class _Ledger:
    """The running totals of one table."""

    def __init__(self) -> None:
        self._running: list[_Counts] = []  # before each line, and after the last
        self._first_at: dict[_Counts, int] = {}
        self._minutes: int | None = None
        self._has_subtotals = False

    def enter(self, line: Line) -> None:
        """Add a line of counts to the running totals."""
        counts = tuple(line.vehicles(column) or 0 for column in line.layout.counted)
        span = time_span(line.clock)
        minutes = span.minutes if span else None
        if not self._running:
            self._minutes = minutes
            self._running.append((0,) * len(counts))
        if minutes == self._minutes:  # 17:00-18:00 below its quarters is a sum itself
            self._first_at.setdefault(self._running[-1], len(self._running) - 1)
            self._running.append(tuple(map(operator.add, self._running[-1], counts)))

    def check(self, total: Sum) -> None:
        """Refuse a row of totals that is no sum of consecutive lines among those entered so far."""
        line, columns = total.line, total.line.layout.counted
        stated = tuple(sum(_numbers(line, [column])) for column in columns)
        # A row that repeats the one above it, and is not called a total, may have lost its time.
        if not any(stated) or self._adds_up_to(stated, fewest_lines=1 if total.called_total else 2):
            self._has_subtotals = True
            return
        # A formula over a whole column takes in the subtotals too, and so has each vehicle twice.
        if self._running and self._has_subtotals and stated == tuple(2 * count for count in self._running[-1]):
            return
        skip = columns_flag({f"{line.layout.table.grid.unit} {line.number}": "skip"})
        if not total.called_total:
            cause = f"'{line.clock}' is not a time of day" if line.clock else "the counts have no time"
            raise InputError(
                f"{line.place}: {cause}, and the row is no sum of those above it. Write it as 07:15, or leave the row "
                f"out with {skip}."
            )
        raise InputError(f"{line.place}: {self._difference(columns, stated)}. Correct the sheet, or give {skip}.")

    def _adds_up_to(self, stated: _Counts, fewest_lines: int) -> bool:
        """Say whether some run of at least `fewest_lines` lines has the `stated` sum in every column."""
        for end in reversed(range(len(self._running))):
            start = self._first_at.get(tuple(map(operator.sub, self._running[end], stated)))
            if start is not None and end - start >= fewest_lines:
                return True
        return False

    def _difference(self, columns: Sequence[Column], stated: _Counts) -> str:
        """Name a column that differs, in the last lines that come nearest to the total."""
        added = (tuple(map(operator.sub, self._running[-1], before)) for before in self._running[:-1])
        nearest = min(added, key=lambda counts: abs(sum(counts) - sum(stated)))
        at = next(at for at, count in enumerate(nearest) if count != stated[at])
        return f"the total of {columns[at].name} is {stated[at]:,}, and the rows above it add up to {nearest[at]:,}"
