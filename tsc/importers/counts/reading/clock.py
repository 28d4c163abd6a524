"""Dates and times of day, as counting programs and spreadsheets write them."""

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
_DATE_AND_TIME = re.compile(r"([^:]{6,}?)[\sT,]+(\d{1,2}:\d\d.*?)((?<=:\d\d:\d\d)(\.\d+)? ?(Z|UTC|[+-]\d\d:?(\d\d)?))?")


class Span(NamedTuple):
    start: timedelta  # since midnight
    minutes: int | None  # of a range such as 17:00-17:15


def _parsed(value: object, **how: Any) -> datetime | None:
    import pandas as pd

    with warnings.catch_warnings(action="ignore"):  # that day and month are not in the order asked for
        moment = pd.to_datetime(value, errors="coerce", **how)
    return None if pd.isna(moment) or not 1900 <= moment.year < 2200 else moment.round("min").to_pydatetime()


def split_moment(text: str) -> tuple[str, str]:
    """Split a cell into its date and its time, without a time zone. Either may be empty."""
    if both := _DATE_AND_TIME.fullmatch(text):
        # A workbook puts a time without a date on its day 0.
        if both[1].startswith(("1899-", "1900-", "1904-")):
            return "", both[2]
        if date_readings(both[1]):
            return both[1], both[2]
    return (text, "") if date_readings(text) else ("", text)


@cache
def date_readings(text: str) -> dict[str, date]:
    """Find the day that the text means in each of the `ORDERS` in which it is one. 2025-11-18 is the same in all."""
    if re.fullmatch(r"[3-6]\d{4}([.,]0+)?", text):
        serial = _parsed(int(text[:5]), unit="D", origin="1899-12-30")
        return dict.fromkeys(ORDERS, serial.date()) if serial else {}
    text = re.sub(r"[年月日]|(?<=\d)\. ?", "/", text).strip("/")
    numbers = re.findall(r"[0-9]+", text)
    named_month = len(numbers) == 2 and re.search("(?i)jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec", text)
    if ":" in text or not (len(numbers) == 3 or named_month or re.fullmatch(r"\d{8}", text)):
        return {}
    if named_month or len(numbers[0]) >= 4:
        only = _parsed(text)
        return dict.fromkeys(ORDERS, only.date()) if only else {}
    found = {}
    for order in ORDERS:
        if day := _parsed(text, dayfirst=order == "dmy", yearfirst=order == "ymd"):
            parts = {"d": day.day, "m": day.month, "y": day.year % 100}
            if [parts[letter] for letter in order] == [int(number[-2:]) for number in numbers]:
                found[order] = day.date()
    return found


def likely_orders(*texts: str) -> tuple[str, ...]:
    """List those to try unless the user names one. Only dates with hyphens put a short year first."""
    return ORDERS if all("-" in text for text in texts) else ORDERS[:2]


def settle_dates(places: Mapping[str, str], date_order: str | None) -> dict[str, date]:
    """Find the day of each date of one file, given with its first place. A date with one reading settles the others."""
    orders = [date_order] if date_order else list(likely_orders(*places))
    for text, place in places.items():
        found = date_readings(text)
        if not (orders := [order for order in orders if order in found]):
            why = "" if not found else f" under --date-order {date_order}" if date_order else " like those above it"
            raise InputError(f"{place}: '{text}' is not a date{why}. Write it as 2025-11-18.")
    for text, place in places.items():
        if len(meanings := {date_readings(text)[order]: order for order in reversed(orders)}) > 1:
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
    if re.fullmatch(r"0[.,]([0-9]{3,}|5|25|75)", text):
        minutes = float(text.replace(",", ".")) * 24 * 60
        return round(minutes) * MINUTE if abs(minutes - round(minutes)) < 0.1 else None
    if digits := re.fullmatch(r"([0-9]{1,4})([.,]0)?", text):
        text = "{}:{:02}".format(*divmod(int(digits[1]), 100))
    text = re.sub(r"^(\d\d?)[.h]?(\d\d)(?!\d)", r"\1:\2", text)
    if re.fullmatch(r"24:00(:00)?", text):
        return DAY
    if not re.fullmatch(r"(?i)\d\d?((:\d\d){1,2}(\.\d+)?|(?= ?[ap])) ?([ap]\.?(m\.?)?)?", text):
        return None
    moment = _parsed(f"2000-01-01 {text}")
    return moment - datetime(2000, 1, 1) if moment else None


@cache
def time_span(text: str) -> Span | None:
    """Read a time, or a range such as 17:00-17:15, 17:00 to 17:14, 4:45-5:00 PM or 7-8."""
    first, *others = re.split(r" ?(?:[-\u2013\u2014~]|\bto\b) ?", text)
    if not others:
        return None if (start := time_of_day(first)) is None else Span(start, None)
    last = others[0]
    if first.isdecimal() and len(first) <= 2 and not re.match(r"\d{3}", last) and last not in ("15", "30", "45"):
        first, last = f"{first}:00", f"{last}:00" if last.isdecimal() else last
    start, end = time_of_day(first), time_of_day(last)
    if start is None or end is None or len(others) > 1:
        return None
    length = (end - start) % HALF_DAY or HALF_DAY
    if half_of_day(last) and not half_of_day(first):
        start = (end - length) % DAY
    minutes = length // MINUTE
    return Span(start, minutes + 1 if minutes % 5 == 4 else minutes)


def spell_moment(moment: datetime) -> str:
    """Write a moment as --start takes it."""
    return f"{moment:%H:%M}" if moment.date() == UNDATED else f"{moment:%Y-%m-%d %H:%M}"
