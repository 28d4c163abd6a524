"""Numbers as spreadsheets write them in any country: 1,234 or 1.234 or 1 234."""

import re

_NUMBER = re.compile(r"[+-]?(inf|(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d+)?(?<=\d)(e[+-]?\d+)?)")
_SWAP_MARKS = str.maketrans(".,", ",.")


def number_readings(cell: str) -> list[float]:
    """List the values of a cell under a decimal point and then a decimal comma, where it is a number under that.

    '1,234' gives 1234 and 1.234, '1,5' gives only 1.5, and text gives none.
    """
    text = re.sub(r"['\u2019\s]", "", cell.lower()).replace("\u2212", "-")
    text = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", text)  # how accounting formats write a negative
    spellings = (text, text.translate(_SWAP_MARKS))
    return [float(number.replace(",", "")) for number in spellings if _NUMBER.fullmatch(number)]
