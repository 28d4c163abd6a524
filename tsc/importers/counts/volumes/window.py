"""The stretch of the counts that becomes the scenario: the busiest, or the one that the user names."""

import math
import re
from collections import Counter
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field
from datetime import date, datetime, time, timedelta

from tsc.errors import InputError
from tsc.importers.counts.compass import MOVEMENTS, Movement
from tsc.importers.counts.options import Options
from tsc.importers.counts.reading.clock import MINUTE, date_readings, likely_orders, spell_moment, time_of_day
from tsc.importers.counts.reading.sheet import Sheet
from tsc.importers.counts.reading.totals import check_row_total
from tsc.importers.counts.volumes.series import Row, Series, read_series
from tsc.importers.report import Report, listed

MAX_FLOW = 10_000  # vehicles per hour of one movement: five lanes with a green that never ends
_START = re.compile(r"(?P<day>.*?)[\s,t]*(?P<time>\d{1,2}[:h]\d\d(:00)?\s*([ap]\.?m\.?)?|(?<![\d/.-])\d{3,4})?", re.I)

Key = tuple[str, Movement]  # the first is an INTID


@dataclass
class Window:
    """The counts that become the scenario: `minutes` from `start`, in intervals of `step` minutes."""

    start: datetime
    minutes: int
    step: int  # minutes of one interval
    series: dict[str, Series]  # all the counts of each intersection
    counts: dict[Key, list[int]] = field(default_factory=dict)  # in each interval, of the movements that were counted
    places: dict[Key, str] = field(default_factory=dict)  # the first line at which a movement has vehicles
    heavy: int = 0  # the trucks and buses among the counts

    @property
    def total(self) -> int:
        """The vehicles of all movements."""
        return sum(map(sum, self.counts.values()))

    def flow(self, key: Key) -> float:
        """Find a movement's vehicles per hour."""
        return sum(self.counts.get(key, ())) * 60 / self.minutes


def _parse_start(text: str, date_order: str | None) -> tuple[date | None, timedelta | None]:
    """Read the day and the time of --start. Either may be left out."""
    parts = _START.fullmatch(text.strip())
    if parts and not date_readings(text):
        day, clock = parts["day"], parts["time"]
    else:
        day, clock = text, None
    orders = [date_order] if date_order else likely_orders(day)
    days = {found for order, found in date_readings(day).items() if order in orders}
    since_midnight = time_of_day(clock) if clock else None
    bad_day = bool(day) and len(days) != 1
    bad_clock = bool(clock) and since_midnight is None
    if bad_day or bad_clock or not (day or clock):
        cause = "could be read in more than one way" if len(days) > 1 else "is not a date and a time"
        raise InputError(f"--start '{text}' {cause}. Write the year first, as in \"2025-11-18 17:00\".")
    return next(iter(days), None), since_midnight


def choose_window(sheet: Sheet, intids: Sequence[str], options: Options, report: Report) -> Window:
    """Choose the busiest window that --start allows and that all these intersections have counts for."""
    series = {intid: read_series(sheet, intid, options, report) for intid in intids}
    minutes = options.minutes
    step = math.lcm(*(counts.step for counts in series.values()))
    if minutes % step:
        raise InputError(
            f"--minutes {minutes} would cut the {step}-minute rows of {sheet.name}. Give a multiple of {step}."
        )
    allowed = _allowed_starts(sheet, series, options)
    shares = {intid: _usual_shares(counts) for intid, counts in series.items()}

    def rows(intid: str, start: datetime) -> list[Row]:
        return [series[intid].rows[at] for at in _row_starts(series[intid], start, minutes)]

    def unknown(intid: str, start: datetime) -> list[Movement]:
        """List the movements that usually have traffic, and no count in any row of this window."""
        return sorted(set(shares[intid]).intersection(*(row.uncounted for row in rows(intid, start))))

    def vehicles(start: datetime) -> float:
        """Estimate a window's vehicles with the gaps filled, so that a failed detector does not move the peak."""
        counted = {intid: sum(map(sum, _filled_counts(rows(intid, start)).values())) for intid in intids}
        lacking = {intid: sum(shares[intid][movement] for movement in unknown(intid, start)) for intid in intids}
        return sum(counted[intid] / max(1 - lacking[intid], 0.01) for intid in intids)

    first = max(allowed, key=vehicles)
    for intid in intids:
        if movements := unknown(intid, first):
            complete = [start for start in allowed if not any(unknown(site, start) for site in intids)]
            fix = f'--start "{spell_moment(max(complete, key=vehicles))}"' if complete else "another --start"
            raise InputError(
                f"{rows(intid, first)[0].place}: the {minutes} minutes from here have no count of {listed(movements)}, "
                f"which other rows do count. Give {fix}, or write 0 if nobody made that turn."
            )
    if len(allowed) > 1:
        which = "the peak hour" if minutes == 60 else f"the busiest {minutes} minutes"
        among = f"of those that match --start '{options.start}'" if options.start else "of the counts"
        report.guessed.append(f"The start: {spell_moment(first)} begins {which} {among}. --start chooses another.")

    window = Window(first, minutes, step, series)
    for intid in intids:
        _add_counts(window, intid, rows(intid, first), report)
    if not window.places:
        raise InputError(f"{sheet.name} counts no vehicle from {spell_moment(first)} on. Give another --start.")
    return window


def _usual_shares(series: Series) -> dict[Movement, float]:
    """Find each movement's share of all vehicles, for those that have some and are counted in half the rows."""
    vehicles, gaps = Counter[Movement](), Counter[Movement]()
    for row in series.rows.values():
        vehicles.update(row.counts)
        gaps.update(row.uncounted)
    usual = [movement for movement in +vehicles if 2 * gaps[movement] <= len(series.rows)]
    return {movement: vehicles[movement] / vehicles.total() for movement in usual}


def _row_starts(series: Series, start: datetime, minutes: int) -> list[datetime]:
    """List the times at which the rows of a window have to start."""
    return [start + offset * MINUTE for offset in range(0, minutes, series.step)]


def _allowed_starts(sheet: Sheet, series: Mapping[str, Series], options: Options) -> list[datetime]:
    """List the starts that match --start, and from which every intersection has rows for the whole window."""
    minutes = options.minutes
    intids = list(series)

    def first_gap(start: datetime) -> tuple[str, datetime] | None:
        """Find the first intersection and time at which a window lacks a row, if any."""
        needed = ((intid, at) for intid in intids for at in _row_starts(series[intid], start, minutes))
        return next(((intid, at) for intid, at in needed if at not in series[intid].rows), None)

    day, clock = (None, None) if options.start is None else _parse_start(options.start, options.date_order)
    whole = [start for start in series[intids[0]].rows if not first_gap(start)]
    if not whole:
        others = ", or choose with --intersection those that were counted together" if len(intids) > 1 else ""
        raise InputError(
            f"{sheet.name} has no {minutes} minutes in a row with counts of intersection {listed(intids)}. Give fewer "
            f"--minutes{others}."
        )
    allowed = [at for at in whole if day in (None, at.date()) and clock in (None, at - datetime.combine(at, time()))]
    if not allowed:
        wanted = datetime.combine(day or whole[0], time()) + (clock or timedelta())
        intid, missing = first_gap(wanted) or (intids[0], wanted)
        nearest = min(whole, key=lambda at: abs(at - wanted))
        raise InputError(
            f"{sheet.name} has no row for intersection {intid} at {spell_moment(missing)}, which --start "
            f"'{options.start}' needs. The nearest {minutes} minutes that it has are at --start "
            f'"{spell_moment(nearest)}".'
        )
    return allowed


def _filled_counts(rows: Sequence[Row]) -> dict[Movement, list[int]]:
    """List each movement's counts. A row in which it was not counted gets the mean of the others."""
    filled = {}
    for movement in {movement for row in rows for movement in row.counts}:
        known = [row.counts[movement] for row in rows if movement not in row.uncounted] or [0]
        mean = round(sum(known) / len(known))
        filled[movement] = [mean if movement in row.uncounted else row.counts[movement] for row in rows]
    return filled


def _add_counts(window: Window, intid: str, rows: Sequence[Row], report: Report) -> None:
    """Check the `rows` of one intersection, and add them up into the window's intervals."""
    per_interval = len(rows) * window.step // window.minutes
    filled = _filled_counts(rows)
    for row in rows:
        window.heavy += row.heavy
        for line in row.lines:
            check_row_total(line)
    for movement in sorted(filled, key=MOVEMENTS.index):
        counts = filled[movement]
        window.counts[intid, movement] = [
            sum(counts[at : at + per_interval]) for at in range(0, len(rows), per_interval)
        ]
        for row, count in zip(rows, counts, strict=True):
            if count * len(rows) * 60 / window.minutes > MAX_FLOW:
                raise InputError(
                    f"{row.place}: {count} vehicles in column {movement} are more than {MAX_FLOW:,} an hour, the limit "
                    "for one movement. Correct the count."
                )
            if count:
                window.places.setdefault((intid, movement), row.place)
    uncounted = {movement for row in rows for movement in row.uncounted}
    if patched := [movement for movement in MOVEMENTS if movement in filled and movement in uncounted]:
        report.guessed.append(
            f"Where a row of intersection {intid} lacks {listed(patched)}, the mean of the window's other rows holds."
        )


def peak_flows(series: Series) -> dict[Movement, float]:
    """Find the vehicles per hour in each movement's busiest hour, for those that ever have one."""
    rows = series.rows
    hours = [[rows[at] for at in _row_starts(series, start, 60) if at in rows] for start in rows]
    covered = max(map(len, hours)) * series.step  # a short count has no whole hour
    peaks: dict[Movement, float] = {}
    for hour in hours:
        for movement, counts in _filled_counts(hour).items():
            if any(counts):
                peaks[movement] = max(sum(counts) * 60 / covered, peaks.get(movement, 0))
    return peaks
