"""Read dates and times of day, as counting programs and spreadsheets write them.

`pandas.to_datetime` does the reading. It would take nearly any number for a date, and a sheet of counts is full of
numbers, so the patterns here choose what it is shown. It also knows no ranges, and no times such as 715 or 24:00.
"""

import re
import warnings
from collections.abc import Mapping
from datetime import date, datetime, timedelta
from functools import cache
from typing import Any, NamedTuple

from tsc.errors import InputError

ORDERS = ("mdy", "dmy", "ymd")
MINUTE, HOUR, HALF_DAY, DAY = timedelta(minutes=1), timedelta(hours=1), timedelta(hours=12), timedelta(days=1)
UNDATED = date(1900, 1, 1)  # the day of counts that name none
_TIME_ZONE = r"(?<=:\d\d:\d\d)(\.\d+)? ?(Z|UTC|[+-]\d\d:?(\d\d)?)"
_DATE_AND_TIME = re.compile(rf"(?P<day>[^:]{{6,}}?)[\sT,]+(?P<clock>\d{{1,2}}:\d\d.*?)({_TIME_ZONE})?")
_SERIAL_DAY = re.compile(r"[3-6]\d{4}([.,]0+)?")  # a spreadsheet's number of a day, from 1982 to 2091
_SHARE_OF_DAY = re.compile(r"0[.,]([0-9]{3,}|5|25|75)")  # a spreadsheet's number of a time
_CLOCK = re.compile(r"(?i)\d\d?((:\d\d){1,2}(\.\d+)?|(?= ?[ap])) ?([ap]\.?(m\.?)?)?")  # 7:15, 7:15:00 PM or 7 pm


class Span(NamedTuple):
    """A time of day, or a range of times."""

    start: timedelta  # since midnight
    minutes: int | None  # of a range such as 17:00-17:15


def _to_datetime(value: object, **how: Any) -> datetime | None:
    """Read a value with `pandas.to_datetime`, to the nearest minute. Return None if it is no likely date."""
    import pandas as pd

    with warnings.catch_warnings(action="ignore"):  # that day and month are not in the order asked for
        moment = pd.to_datetime(value, errors="coerce", **how)
    if pd.isna(moment) or not 1900 <= moment.year < 2200:
        return None
    rounded: datetime = moment.round("min").to_pydatetime()
    return rounded


def split_moment(text: str) -> tuple[str, str]:
    """Split a cell into its date and its time, without a time zone. Either may be empty."""
    if both := _DATE_AND_TIME.fullmatch(text):
        # A workbook puts a time without a date on its day 0.
        if both["day"].startswith(("1899-", "1900-", "1904-")):
            return "", both["clock"]
        if date_readings(both["day"]):
            return both["day"], both["clock"]
    return (text, "") if date_readings(text) else ("", text)


def _is_month(word: str) -> bool:
    return _to_datetime(word[:3], format="%b") is not None


@cache
def date_readings(text: str) -> dict[str, date]:
    """Find the day that the text means in each of the `ORDERS` in which it is one. 2025-11-18 is the same in all."""
    if _SERIAL_DAY.fullmatch(text):
        serial = _to_datetime(int(text[:5]), unit="D", origin="1899-12-30")
        return dict.fromkeys(ORDERS, serial.date()) if serial else {}
    if ":" in text:
        return {}
    text = re.sub(r"[年月日]|(?<=\d)\. ?", "/", text).strip("/")
    numbers = re.findall(r"[0-9]+", text)
    names_month = len(numbers) == 2 and any(map(_is_month, re.findall("[A-Za-z]{3,}", text)))
    has_three_parts = len(numbers) == 3 or names_month or (len(text) == 8 and text.isdecimal())
    if not has_three_parts:  # pandas would make up the rest
        return {}
    if names_month or len(numbers[0]) >= 4:
        day = _to_datetime(text)
        return dict.fromkeys(ORDERS, day.date()) if day else {}
    readings = {}
    for order in ORDERS:
        if day := _to_datetime(text, dayfirst=order == "dmy", yearfirst=order == "ymd"):
            # pandas takes the order as a hint only, so see whether it kept to it.
            parts = {"d": day.day, "m": day.month, "y": day.year % 100}
            if [parts[letter] for letter in order] == [int(number[-2:]) for number in numbers]:
                readings[order] = day.date()
    return readings


def likely_orders(*texts: str) -> tuple[str, ...]:
    """List the `ORDERS` that these dates may have. Only dates with hyphens put a short year first."""
    return ORDERS if all("-" in text for text in texts) else ORDERS[:2]


def settle_dates(places: Mapping[str, str], date_order: str | None) -> dict[str, date]:
    """Find the day that each date of one file means. A date with only one reading settles the order of the others.

    Args:
        places: For the text of each date, where it first stands.
        date_order: The user's --date-order, if any.
    """
    orders = [date_order] if date_order else list(likely_orders(*places))
    for text, place in places.items():
        readings = date_readings(text)
        orders = [order for order in orders if order in readings]
        if not orders:
            why = ""
            if readings:
                why = f" under --date-order {date_order}" if date_order else " like those above it"
            raise InputError(f"{place}: '{text}' is not a date{why}. Write it as 2025-11-18.")
    for text, place in places.items():
        meanings = {date_readings(text)[order]: order for order in reversed(orders)}
        if len(meanings) > 1:
            fixes = [f"--date-order {order} for {day.day} {day:%B %Y}" for day, order in reversed(meanings.items())]
            raise InputError(
                f"{place}: the date '{text}' could be read in more than one way, and no other date in the file "
                f"settles it. Give {', or '.join(fixes)}."
            )
    return {text: date_readings(text)[orders[0]] for text in places}


def half_of_day(text: str) -> str:
    """Find the AM or PM that a time ends in, if any."""
    found = re.search(r"(?i)(?<![a-z])([ap])\.? ?m?\.?$", text)
    return f"{found[1].upper()}M" if found else ""


@cache
def time_of_day(text: str) -> timedelta | None:
    """Read 0715, 715, 07:15, 7:15:00 AM or a spreadsheet's share of a day. 15 is a quarter past midnight."""
    if _SHARE_OF_DAY.fullmatch(text):
        minutes = float(text.replace(",", ".")) * 24 * 60
        return round(minutes) * MINUTE if abs(minutes - round(minutes)) < 0.1 else None
    if digits := re.fullmatch(r"([0-9]{1,4})([.,]0)?", text):
        text = "{}:{:02}".format(*divmod(int(digits[1]), 100))
    text = re.sub(r"^(\d\d?)[.h]?(\d\d)(?!\d)", r"\1:\2", text)  # 7.15, 7h15 and 715 PM
    if text in ("24:00", "24:00:00"):
        return DAY
    if not _CLOCK.fullmatch(text):
        return None
    moment = _to_datetime(f"2000-01-01 {text}")
    return moment - datetime(2000, 1, 1) if moment else None


@cache
def time_span(text: str) -> Span | None:
    """Read a time, or a range such as 17:00-17:15, 17:00 to 17:14, 4:45-5:00 PM or 7-8."""
    parts = re.split(r" ?(?:[-\u2013\u2014~]|\bto\b) ?", text)
    if len(parts) == 1:
        start = time_of_day(text)
        return None if start is None else Span(start, None)
    if len(parts) > 2:
        return None
    first, last = parts
    ends_in_minutes = re.match(r"\d{3}", last) or last in ("15", "30", "45")
    if first.isdecimal() and len(first) <= 2 and not ends_in_minutes:  # whole hours
        first += ":00"
        if last.isdecimal():
            last += ":00"
    start, end = time_of_day(first), time_of_day(last)
    if start is None or end is None:
        return None
    length = (end - start) % HALF_DAY or HALF_DAY
    if half_of_day(last) and not half_of_day(first):
        start = (end - length) % DAY
    minutes = length // MINUTE
    if minutes % 5 == 4:  # the range names its last minute
        minutes += 1
    return Span(start, minutes)


def spell_moment(moment: datetime) -> str:
    """Write a moment as --start takes it."""
    return f"{moment:%H:%M}" if moment.date() == UNDATED else f"{moment:%Y-%m-%d %H:%M}"
