"""The cells of a CSV file, or of each worksheet of a workbook, as text."""

import csv
import io
import re
from collections.abc import Iterable
from datetime import timedelta
from functools import cache
from pathlib import Path
from typing import NamedTuple

from python_calamine import CalamineError, CalamineWorkbook, CellError

from tsc.errors import InputError
from tsc.importers.counts.reading.numbers import number_readings
from tsc.importers.report import Report
from tsc.importers.tools import read_bytes
from tsc.scenario.foreign import WORKBOOK
from tsc.store.files import decode

MAX_LINES = 1_000_000
_SAMPLE_CHARACTERS = 2**16  # by which the separator is chosen
_NUMBER = re.compile(r"[-+]?\d[\d.,' ]*%?")
_ZERO = ("", "-", "--", "\u2013", "\u2014", "\u2212", ".")
_NOT_COUNTED = ("*", "x", "na", "n/a", "#n/a", "nan", "null")

Cells = list[str]


class Grid(NamedTuple):
    """The cells of a CSV file or of one worksheet."""

    path: Path
    worksheet: str  # empty for a CSV file
    rows: list[tuple[int, Cells]]  # those that are not empty, each with its number
    unit: str = "line"  # what those numbers count

    @property
    def name(self) -> str:
        """The file and the worksheet, for a message."""
        return f"{self.path}, worksheet '{self.worksheet}'" if self.worksheet else str(self.path)

    def place(self, number: int) -> str:
        """Name a row for a message."""
        return f"{self.name}, {self.unit} {number}"


def cell_at(cells: Cells, at: int) -> str:
    """Get a cell of a row that may end before it."""
    return cells[at] if at < len(cells) else ""


def is_number(cell: str) -> bool:
    """Say whether a cell looks like a number in any country's spelling, or like a percentage."""
    return _NUMBER.fullmatch(cell) is not None


@cache
def vehicles_in(cell: str) -> int | None:
    """Read a count, or None if it was not counted. A ValueError ends a sentence about the cell."""
    if cell in _ZERO:
        return 0
    if cell.lower() in _NOT_COUNTED:
        return None
    whole = {int(number) for number in number_readings(cell) if number.is_integer()}
    if len(whole) > 1:
        raise ValueError("may have a decimal mark or a thousands mark. Save the counts without either.")
    if not whole or min(whole) < 0:
        raise ValueError("is not a count of vehicles. Write a whole number, or * if it was not counted.")
    return whole.pop()


def read_grids(path: Path, report: Report) -> list[Grid]:
    """Read a workbook into a grid for each worksheet, or a CSV file into one."""
    content = read_bytes(path)
    return _read_workbook(path, content) if content.startswith(WORKBOOK) else [_read_csv(path, content, report)]


def _read_workbook(path: Path, content: bytes) -> list[Grid]:
    """Read a workbook. pandas.read_excel would give #REF! as an empty cell, which is a count of zero."""
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(content))
        values = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python(
                skip_empty_area=False, preserve_errors=True
            )
            for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(
            f"{path} cannot be read as a workbook ({error}). Unpack it if it is a zip file. Otherwise save it again "
            "as .xlsx or CSV, without a password."
        ) from None
    return [Grid(path, name, _filled_rows(enumerate(rows, 1)), "row") for name, rows in values.items()]


def _read_csv(path: Path, content: bytes, report: Report) -> Grid:
    """Read a CSV file in any encoding. Its separator is the commonest one outside quotes."""
    text = decode(content)
    if max(text.count("\n"), text.count("\r")) > MAX_LINES:
        raise InputError(
            f"{path} has more than {MAX_LINES:,} lines, the limit for counts. Keep only the days you need."
        )
    if not text.isascii() and b"\0" not in content and not content.endswith(text.encode()):
        report.guessed.append(f"The encoding of {path}. If a name looks wrong, save the file as UTF-8.")
    unquoted = re.sub(r'"[^"\n]*"', "", text[:_SAMPLE_CHARACTERS])
    separator = max("\t;|,", key=unquoted.count)
    reader = csv.reader(io.StringIO(text.rstrip("\x1a"), newline=""), delimiter=separator, skipinitialspace=True)
    try:
        return Grid(path, "", _filled_rows((reader.line_num, cells) for cells in reader))
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file ({error}). Save it as CSV.") from None


def _filled_rows(rows: Iterable[tuple[int, Iterable[object]]]) -> list[tuple[int, Cells]]:
    """Turn the values of numbered rows into text, and leave out the rows that are empty."""
    texts = ((number, [_cell_text(value) for value in values]) for number, values in rows)
    return [(number, cells) for number, cells in texts if any(cells)]


def _cell_text(value: object) -> str:
    """Spell a cell, without the marks that make a spreadsheet keep 0715 as text."""
    if isinstance(value, timedelta):  # a time of day in the format [h]:mm
        return "{:02}:{:02}".format(*divmod(round(value.total_seconds() / 60), 60))
    if isinstance(value, CellError):
        return value.value
    if isinstance(value, float) and value.is_integer():
        return str(int(value))
    text = " ".join(str(value).split())
    return text[2:-1].strip() if text.startswith('="') and text.endswith('"') else text.removeprefix("'")
