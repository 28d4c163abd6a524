"""Dates and times of day, as counting programs and spreadsheets write them."""

import re
from contextlib import suppress
from datetime import date, timedelta
from functools import cache

ORDERS = ("mdy", "dmy", "ymd")
_MONTHS = ("jan", "feb", "mar", "apr", "may", "jun", "jul", "aug", "sep", "oct", "nov", "dec")
_NO_PART = re.compile(r"\b(mon|tue|wed|thu|fri|sat|sun)[a-z]*|(?<=\d)(st|nd|rd|th)\b")
_MIDNIGHT = re.compile(r"[t\s]\s*(0?0:00(:00(\.0+)?)?z?|12:00(:00)?\s*am)$")
_CLOCK = re.compile(r"(\d{1,2})(?:[:.h](\d\d)(?::00(?:\.0+)?)?)?\s*(?:([ap])\.?m\.?)?")
_SPREADSHEET_DAY_0 = date(1899, 12, 30)


def date_readings(text: str) -> dict[str, date]:
    """The day that the text means in each of the `ORDERS` in which it is one. 2025-11-18 means the same in all."""
    text = _MIDNIGHT.sub("", _NO_PART.sub("", text.lower())).strip()
    if re.fullmatch(r"[3-6]\d{4}([.,]0+)?", text):
        return dict.fromkeys(ORDERS, _SPREADSHEET_DAY_0 + timedelta(int(text[:5])))
    packed = re.fullmatch(r"((?:19|20)\d\d)(\d\d)(\d\d)", text)
    parts = list(packed.groups()) if packed else re.findall(r"\d+|[^\W\d]+", text)
    if len(parts) != 3:
        return {}
    if len(parts[0]) == 4 and parts[0].isdecimal():
        orders = dict.fromkeys(ORDERS, "ymd")
    elif not all(part.isdecimal() for part in parts):
        orders = dict.fromkeys(ORDERS, "dmy" if parts[0].isdecimal() else "mdy")
    else:
        orders = {order: order for order in ORDERS}
    found = {}
    for order, own in orders.items():
        year, month, day = (parts[own.index(letter)] for letter in "ymd")
        with suppress(ValueError):
            number = int(month) if month.isdecimal() else _MONTHS.index(month[:3]) + 1
            if len(year) in (2, 4) and len(day) <= 2 and len(month if month.isdecimal() else "") <= 2:
                found[order] = date(int(year) + 2000 * (len(year) == 2), number, int(day))
    return found


def likely_orders(*texts: str) -> tuple[str, ...]:
    """Those to try unless the user names one. Only dates with hyphens put a short year first."""
    return ORDERS if all("-" in text for text in texts) else ORDERS[:2]


@cache
def time_of_day(text: str) -> timedelta | None:
    """From 0715, 715, 07:15, 7:15:00 AM or a spreadsheet's share of a day. 15 is a quarter past midnight."""
    text = text.lower().strip()
    if digits := re.fullmatch(r"(\d{1,4})([.,]0)?", text):
        hours, minutes = divmod(int(digits[1]), 100)
    elif re.fullmatch(r"0[.,](\d{3,}|5|25|75)", text):
        exact = float(text.replace(",", ".")) * 24 * 60
        if abs(exact - round(exact)) > 0.1:
            return None
        hours, minutes = divmod(round(exact), 60)
    elif clock := _CLOCK.fullmatch(text):
        hours, minutes = int(clock[1]), int(clock[2] or 0)
        if clock[3]:
            if not 1 <= hours <= 12:
                return None
            hours = hours % 12 + 12 * (clock[3] == "p")
    else:
        return None
    return timedelta(hours=hours, minutes=minutes) if minutes < 60 and hours * 60 + minutes <= 24 * 60 else None
