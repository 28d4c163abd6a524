"""When each line of counts begins, and how many minutes it counts."""

import itertools
import statistics
from collections import defaultdict
from collections.abc import Mapping, Sequence
from datetime import datetime, time, timedelta

from tsc.errors import InputError
from tsc.importers.counts.options import Options
from tsc.importers.counts.reading.clock import DAY, HALF_DAY, HOUR, MINUTE, Span, half_of_day, time_span
from tsc.importers.counts.reading.lines import Line
from tsc.importers.counts.reading.sheet import Sheet
from tsc.importers.report import Report

ROW_MINUTES = (1, 5, 10, 15, 20, 30, 60)
BUSIEST_JUNCTION = 10_000  # vehicles per hour
_DAWN = 6 * HOUR  # counts are seldom taken before it, so 4:00 may well be in the afternoon


def _span(line: Line, bare_hours: bool = False) -> Span:
    """Read the time of a line, which is midnight if it has none. With `bare_hours`, 7 means 7:00."""
    return time_span(f"{line.clock}:00" if bare_hours else line.clock) or Span(timedelta(), None)


def line_starts(sheet: Sheet, lines: Sequence[Line], options: Options, report: Report) -> list[tuple[datetime, Line]]:
    """Find the time of each line. Lines that only sum up shorter ones are left out."""
    clocks = {line.clock for line in lines}
    # 7, 8, 9 are hours, and 0, 15, 30 are the first minutes of a day.
    bare_hours = all(text.isdecimal() and int(text) <= 24 for text in clocks) and any(int(text) % 5 for text in clocks)
    runs: dict[object, list[Line]] = defaultdict(list)  # the lines that count the same thing through one day
    for line in lines:
        runs[line.layout, line.title.section, line.labels, line.day].append(line)
    timed = []
    for run in runs.values():
        midnight = datetime.combine(sheet.day(run[0]), time())
        previous = timedelta()
        written = [_span(line, bare_hours).start for line in run]
        for line, clock in zip(run, _on_24_hours(run, written, options.clock, report), strict=True):
            if not line.dated and previous - clock >= DAY - HOUR:
                midnight += DAY
            timed.append((midnight + clock, line))
            previous = clock
    return _shortest_only(timed, [_span(line, bare_hours).minutes for _, line in timed])


def _shortest_only(timed: list[tuple[datetime, Line]], lengths: list[int | None]) -> list[tuple[datetime, Line]]:
    """Leave out the lines whose range of minutes is longer than the shortest. Refuse one that is no sum of those."""
    shortest = min(filter(None, lengths), default=None)
    short_starts = {start for (start, _), minutes in zip(timed, lengths, strict=True) if minutes == shortest}
    kept = []
    for (start, line), minutes in zip(timed, lengths, strict=True):
        if minutes in (None, shortest):
            kept.append((start, line))
        elif start not in short_starts:
            raise InputError(
                f"{line.place}: {line.clock} is {minutes} minutes, and other rows have {shortest}. Give all rows of an "
                "intersection the same length."
            )
    return kept


def _on_24_hours(run: Sequence[Line], written: list[timedelta], clock: str | None, report: Report) -> list[timedelta]:
    """Move the times of one day that mean the afternoon, and lack their PM, by 12 hours."""
    marked = [bool(half_of_day(line.clock)) for line in run]
    plain = [start for start, mark in zip(written, marked, strict=True) if not mark]
    if clock == "24" or not plain or not all(HOUR <= start < HALF_DAY + HOUR for start in plain):
        return written
    onward: list[timedelta] = []  # as they are if the rows are in order
    for start, mark in zip(written, marked, strict=True):
        if not mark:
            start %= HALF_DAY
            while onward and start < onward[-1]:
                start += HALF_DAY
        onward.append(start)
    if not marked[0] and onward[0] < _DAWN and onward[-1] < HALF_DAY:
        onward = [start + HALF_DAY for start in onward]
    early = [line for line, start in zip(run, written, strict=True) if start < _DAWN]
    in_order = onward[-1] < DAY
    if in_order and (clock == "12" or any(marked)):
        return onward
    if in_order and early and written[0] >= _DAWN and len(set(written)) > 2:
        moved = next(line for line, start, later in zip(run, written, onward, strict=True) if start != later)
        sentence = f"{moved.clock} and the times after it are on a 12-hour clock. If not, give --clock 24."
        if sentence not in report.guessed:
            report.guessed.append(sentence)
        return onward
    doubtful = [line for line in early if line.clock[1:2] in (":", ".")]  # 04:00 and 400 are on a 24-hour clock
    if clock is None and not doubtful:
        return written
    line = (doubtful or run)[0]
    fix = (
        "Give --clock 12 for the afternoon, or --clock 24 for the morning"
        if in_order
        else "Add AM or PM, or give --clock 24"
    )
    raise InputError(f"{line.place}: {line.clock} could be in the morning or in the afternoon. {fix}.")


def row_spacing(places: Mapping[datetime, Line]) -> int | None:
    """Find how many minutes apart the rows are, unless none follows another within an hour."""
    neighbours = itertools.pairwise(sorted(places))
    gaps = [((later - earlier) // MINUTE, later) for earlier, later in neighbours if later - earlier <= HOUR]
    if not gaps:
        return None
    gap, later = min(gaps)
    if gap not in ROW_MINUTES or (gap == 1 and statistics.mode(gap for gap, _ in gaps) != 1):
        raise InputError(
            f"{places[later].place}: the time {later:%H:%M} is {gap} min after the one before it, and rows must be "
            f"{', '.join(map(str, ROW_MINUTES))} min apart. Correct it, and write times as 07:15."
        )
    return gap


def row_minutes(lines: Sequence[Line], spacing: int | None, most: int, options: Options, report: Report) -> int:
    """Find how many minutes a row counts. `most` is the number of vehicles in the busiest."""
    if options.interval:
        return options.interval
    stated = {_span(line).minutes or line.title.minutes: line for line in lines}
    known = sorted(filter(None, stated))
    if len(known) > 1:
        raise InputError(
            f"{stated[known[0]].place} counts {known[0]} minutes, and {stated[known[1]].place} counts {known[1]}. "
            "Import them apart, or give the true length as --interval."
        )
    if known:
        return known[0]
    if spacing:
        return spacing
    if all(line.title.hourly for line in lines):
        return 60
    if 4 * most > BUSIEST_JUNCTION:
        report.guessed.append(f"A row counts an hour, since no junction carries {most:,} vehicles in 15 minutes.")
        return 60
    raise InputError(
        f"{lines[0].place}: nothing says how many minutes this row counts. Give --interval 60 if it is an hour, or "
        "--interval 15 if it is a quarter."
    )
