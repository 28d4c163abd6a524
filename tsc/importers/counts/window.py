"""The stretch of the counts that becomes the scenario: the busiest, or the one that the user names."""

import itertools
import math
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from datetime import date, datetime, time, timedelta

from tsc.errors import InputError
from tsc.importers.counts.clock import date_readings, likely_orders, time_of_day
from tsc.importers.counts.compass import MOVEMENTS, Movement
from tsc.importers.counts.sheet import Row, Sheet
from tsc.importers.report import Report, listed

ROW_MINUTES = (5, 10, 15, 20, 30, 60)
MAX_FLOW = 10_000  # vehicles per hour of one movement: five lanes with a green that never ends
MINUTE = timedelta(minutes=1)
_START = re.compile(r"(?P<day>.*?)[\s,t]*(?P<time>\d{1,2}[:h]\d\d(:00)?\s*([ap]\.?m\.?)?|(?<![\d/.-])\d{3,4})?", re.I)

Key = tuple[str, Movement]  # the first is an INTID


@dataclass(frozen=True)
class Window:
    start: datetime
    minutes: int
    step: int  # minutes of one interval
    counts: dict[Key, list[int]]  # vehicles in each interval, of the movements that were counted
    places: dict[Key, str]  # the first line at which a movement has vehicles

    def flow(self, key: Key) -> float:
        """Vehicles per hour."""
        return sum(self.counts.get(key, ())) * 60 / self.minutes


def row_minutes(sheet: Sheet, intid: str) -> int | None:
    """From how closely the rows follow each other, unless they never do."""
    rows = sheet.rows[intid]
    gap, later = min((((b - a) // MINUTE, b) for a, b in itertools.pairwise(sorted(rows))), default=(math.inf, None))
    if later is None or gap > ROW_MINUTES[-1]:
        return None
    if gap not in ROW_MINUTES:
        raise InputError(
            f"{rows[later].place}: the time {later:%H:%M} is {gap} min after the one before it, and a row must cover "
            f"{', '.join(map(str, ROW_MINUTES))} min. Correct it, and write times as 07:15."
        )
    return int(gap)


def _steps(sheet: Sheet, intids: Sequence[str], report: Report) -> dict[str, int]:
    found = {intid: row_minutes(sheet, intid) for intid in intids}
    stated = sheet.stated_minutes if sheet.stated_minutes in ROW_MINUTES else None
    if not stated and None in found.values():
        report.guessed.append("A row with none next to it covers 60 minutes. If not, add the title '15 Minute Counts'.")
    if stated and (others := sorted({step for step in found.values() if step and step != stated})):
        report.guessed.append(
            f"A row covers {others[0]} minutes, as the times say, and not {stated}, as the title does."
        )
    return {intid: step or stated or 60 for intid, step in found.items()}


def _parse_start(text: str, date_order: str | None) -> tuple[date | None, timedelta | None]:
    """Either may be left out."""
    parts = _START.fullmatch(text.strip())
    day, clock = (text, None) if date_readings(text) or not parts else (parts["day"], parts["time"])
    orders = [date_order] if date_order else likely_orders(day)
    days = {found for order, found in date_readings(day).items() if order in orders}
    since_midnight = time_of_day(clock) if clock else None
    if len(days) != bool(day) or (since_midnight is None and (clock or not day)):
        cause = "could be read in more than one way" if len(days) > 1 else "is not a date and a time"
        raise InputError(f"--start '{text}' {cause}. Write the year first, as in \"2025-11-18 17:00\".")
    return next(iter(days), None), since_midnight


def choose_window(
    sheet: Sheet, intids: Sequence[str], start: str | None, minutes: int, date_order: str | None, report: Report
) -> Window:
    steps = _steps(sheet, intids, report)
    step = math.lcm(*steps.values())
    if minutes % step:
        raise InputError(
            f"--minutes {minutes} would cut the {step}-minute rows of {sheet.name}. Give a multiple of {step}."
        )
    day, clock = (None, None) if start is None else _parse_start(start, date_order)
    totals = {intid: {at: sum(row.counts.values()) for at, row in sheet.rows[intid].items()} for intid in intids}
    offsets = {intid: [offset * MINUTE for offset in range(0, minutes, steps[intid])] for intid in intids}
    whole = [
        at
        for at in sorted(totals[intids[0]])
        if all(at + offset in totals[intid] for intid in intids for offset in offsets[intid])
    ]
    if not whole:
        raise InputError(
            f"{sheet.name} has no {minutes} minutes in a row with counts of intersection {listed(intids)}. Give fewer "
            f"--minutes{', or choose with --intersection those that were counted together' * (len(intids) > 1)}."
        )
    allowed = [at for at in whole if day in (None, at.date()) and clock in (None, at - datetime.combine(at, time()))]
    if not allowed:
        wanted = datetime.combine(day or whole[0], time()) + (clock or timedelta())
        gaps = ((intid, wanted + offset) for intid in intids for offset in offsets[intid])
        intid, gap = next((intid, at) for intid, at in gaps if at not in totals[intid])
        raise InputError(
            f"{sheet.name} has no row for intersection {intid} at {gap:%Y-%m-%d %H:%M}, which --start '{start}' needs. "
            f'The nearest {minutes} minutes that it has are at --start "'
            f'{min(whole, key=lambda at: abs(at - wanted)):%Y-%m-%d %H:%M}".'
        )
    first = max(
        allowed, key=lambda at: sum(totals[intid][at + offset] for intid in intids for offset in offsets[intid])
    )
    if len(allowed) > 1:
        which = "the peak hour" if minutes == 60 else f"the busiest {minutes} minutes"
        among = f"of those that match --start '{start}'" if start else "of the counts. --start chooses another"
        report.guessed.append(f"The start: {first:%A %Y-%m-%d %H:%M} begins {which} {among}.")

    window = Window(first, minutes, step, {}, {})
    for intid in intids:
        _add(window, intid, [sheet.rows[intid][first + offset] for offset in offsets[intid]], report)
    if not window.places:
        raise InputError(f"{sheet.name} counts no vehicle from {first:%Y-%m-%d %H:%M} on. Give another --start.")
    return window


def _add(window: Window, intid: str, rows: Sequence[Row], report: Report) -> None:
    each, patched = len(rows) * window.step // window.minutes, []
    for movement in MOVEMENTS:
        if not (known := [row.counts[movement] for row in rows if movement in row.counts]):
            continue
        if len(known) < len(rows):
            patched.append(movement)
        counts = [row.counts.get(movement, round(sum(known) / len(known))) for row in rows]
        window.counts[intid, movement] = [sum(counts[at : at + each]) for at in range(0, len(rows), each)]
        for row in rows:
            if (count := row.counts.get(movement, 0)) * len(rows) * 60 / window.minutes > MAX_FLOW:
                raise InputError(
                    f"{row.place}: {count} vehicles in column {movement} are more than {MAX_FLOW:,} an hour, the limit "
                    "for one movement. Correct the count."
                )
            if count:
                window.places.setdefault((intid, movement), row.place)
    if patched:
        report.guessed.append(
            f"Where a row of intersection {intid} lacks {listed(patched)}, the mean of the window's other rows holds."
        )


def peak_flows(rows: Mapping[datetime, Row], step: int) -> dict[Movement, float]:
    """Vehicles per hour in each movement's own busiest hour, for those that ever have one."""
    hours = [[row for offset in range(0, 60, step) if (row := rows.get(first + offset * MINUTE))] for first in rows]
    covered = max(map(len, hours)) * step  # a short count has no whole hour
    peaks: dict[Movement, float] = {}
    for hour in hours:
        for movement in hour[0].counts:
            if vehicles := sum(row.counts.get(movement, 0) for row in hour):
                peaks[movement] = max(vehicles * 60 / covered, peaks.get(movement, 0))
    return peaks
