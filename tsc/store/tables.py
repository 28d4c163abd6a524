"""CSV files: written so that ids stay text in a spreadsheet, and read back after one has saved them again."""

import csv
import io
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice, zip_longest
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tsc.errors import InputError
from tsc.store.files import decode, write_atomically

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]
MAX_BYTES = 2 * 2**30
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_TEXT = frozenset({"kind", "mix", "signal", "approach", "scenario", "controller", "checkpoint", "baseline", "verdict"})
_WHOLE = frozenset(
    "episode seed train_seed vehicles arrived undeparted gridlock updates replay_size transitions actor version".split()  # noqa: SIM905
)
_KINDS = ("train", "validation", "test")
_HEADER_LINES = 20
_NUMBER = re.compile(r"[+-]?(inf|(\d*|[1-9]\d{0,2}(,\d{2,3})*,\d{3})(\.\d+)?(?<=\d)(e[+-]?\d+)?)")
_SWAP_MARKS = str.maketrans(".,", ",.")


def column_name(text: str) -> str:
    return text.strip().lower().replace(" ", "_")


def _cell(value: Any) -> Any:
    if isinstance(value, str):
        return "'" + value if value.startswith(_FORMULA_STARTS) else value
    return "" if value is None or value != value else value


def _text(columns: Sequence[str], rows: Iterable[Mapping[str, Any]], header: bool) -> bytes:
    buffer = io.StringIO()
    writer = csv.writer(buffer, lineterminator="\n")
    writer.writerows([columns] * header)
    writer.writerows([_cell(row.get(name)) for name in columns] for row in rows)
    return buffer.getvalue().encode()


def write_rows(path: Path, rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = ()) -> None:
    names = list(dict.fromkeys([*columns, *(name for row in rows for name in row)]))
    write_atomically(path, _text(names, rows, header=True))


class Table:
    """A CSV file that grows by whole rows."""

    def __init__(self, path: Path, columns: Sequence[str], keep: int = 0) -> None:
        """Start from the first `keep` rows of the existing file."""
        self.path = path
        rows = read_rows(path, columns[:2]) if keep and path.exists() else []
        if path.exists() and len(rows) < keep:
            raise InputError(
                f"{path} has only {len(rows)} of the {keep} rows that were saved. Restore it from a copy, or delete "
                "it to go on without those rows."
            )
        self.count = min(len(rows), keep)
        self._columns = list(dict.fromkeys([*columns, *(rows[0] if rows else ())]))
        write_rows(path, rows[:keep], self._columns)

    def append(self, rows: Sequence[Mapping[str, Any]]) -> None:
        columns = list(dict.fromkeys([*self._columns, *(name for row in rows for name in row)]))
        if columns != self._columns:
            write_rows(self.path, [*read_rows(self.path, self._columns[:2]), *rows], columns)
            self._columns = columns
        elif rows:
            size = self.path.stat().st_size
            try:
                with self.path.open("ab") as file:
                    file.write(_text(columns, rows, header=False))
            except OSError:
                os.truncate(self.path, size)
                raise
        self.count += len(rows)

    def sync(self) -> None:
        with self.path.open("ab") as file:
            os.fsync(file.fileno())


def read_rows(path: Path, required: Collection[str], finished: bool = False) -> list[Row]:
    """Read rows with text in the id columns and numbers, or None, in all others.

    A cut last line is left out, unless the run has `finished`: then it shows that the file is damaged.
    """
    if not path.is_file():
        raise InputError(f"{path} does not exist. Name a folder that train, evaluate or compare wrote.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 30} GiB. Remove some of its rows.")
    text = decode(path.read_bytes())
    if not finished:
        text = text.rstrip("\0")  # what a power cut leaves of the last rows
    if not text or "\0" in text:
        raise InputError(f"{path} is damaged: all or a part of it is blank. Restore it from a copy, or delete it.")
    columns, records, delimiter = split_table(path, text, required)
    if records and len(records[-1][1]) < len(columns) and not text.endswith(("\n", "\r")):
        if finished:
            raise InputError(f"{path} is cut off within its last line. Restore it from a copy, or delete that line.")
        records.pop()
    rows: dict[int, Row] = {}
    for line, cells in records:
        if any(cells[len(columns) :]):
            raise InputError(f"{path}, line {line} has more values than the header has names. Quote or remove some.")
        rows[line] = {name: cell for name, cell in zip_longest(columns, cells, fillvalue="") if name}
    _convert(path, rows, required, delimiter)
    return list(rows.values())


def split_table(path: Path, text: str, required: Collection[str]) -> tuple[list[str], list[tuple[int, list[str]]], str]:
    """The names of the columns, the line number and cells of each row that is not empty, and the delimiter."""
    lines = io.StringIO(text, newline="")
    start, delimiter, columns = _header(path, lines, required)
    reader = csv.reader(lines, delimiter=delimiter, skipinitialspace=True)
    try:
        records = [(start + reader.line_num, [*map(str.strip, cells)]) for cells in reader if "".join(cells).strip()]
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file ({error}). Save it as CSV.") from None
    return columns, records, delimiter


def _header(path: Path, lines: Iterable[str], required: Collection[str]) -> tuple[int, str, list[str]]:
    """Its line number, delimiter and names. A title may stand above it."""
    for number, line in enumerate(islice(lines, _HEADER_LINES), 1):
        with suppress(csv.Error):
            delimiter = csv.Sniffer().sniff(line[:100], ",;\t|").delimiter
            names = [*map(column_name, next(csv.reader([line], delimiter=delimiter, skipinitialspace=True)))]
            if set(required) <= set(names):
                if repeated := [name for name in names if name and names.count(name) > 1]:
                    raise InputError(f"{path} has two columns named '{repeated[0]}'. Remove one.")
                return number, delimiter, names
    raise InputError(f"{path} has no header line with the columns {', '.join(required)}. Restore that line.")


def number_readings(cell: str) -> dict[str, str]:
    """The number as Python spells it, for each decimal mark with which the cell is one. '1,234' has two."""
    text = re.sub(r"['\u2019\s]", "", cell.lower()).replace("\u2212", "-")
    text = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", text)  # how accounting formats write a negative
    spellings = {".": text, ",": text.translate(_SWAP_MARKS)}
    return {mark: number.replace(",", "") for mark, number in spellings.items() if _NUMBER.fullmatch(number)}


def _convert(path: Path, rows: dict[int, Row], required: Collection[str], delimiter: str) -> None:
    """Replace the text of each cell by its value."""
    numeric = {cell for row in rows.values() for name, cell in row.items() if name not in _TEXT}
    readings = {cell: number_readings(cell) for cell in numeric}
    marks = "".join({mark for found in readings.values() if len(found) == 1 for mark in found})

    def value(name: str, cell: str) -> float | str | None:
        if name == "kind" and (cell := cell.lower()) not in _KINDS:
            raise ValueError(f"is not one of {', '.join(_KINDS)}. Remove the line.")
        if name in _TEXT:
            return cell[1:] if cell[:1] == "'" and cell[1:].startswith(_FORMULA_STARTS) else cell
        if cell.lower() in ("", "nan", "na", "n/a", "#n/a", "null"):
            return None
        if not (found := readings[cell]):
            if name in required or name in _WHOLE:
                raise ValueError("is not a number. Correct it, or remove the line.")
            return cell  # a column that the user added
        as_we_write = delimiter == "," and "," not in cell and name not in _WHOLE
        if len(set(found.values())) > 1 and marks not in found and not as_we_write:
            raise ValueError("may have a decimal mark or a thousands mark. Save the numbers with four decimals.")
        number = float(text := found.get(marks) or next(iter(found.values())))
        return int(number) if number.is_integer() and (name in _WHOLE or "." not in text) else number

    for line, row in rows.items():
        for name, cell in row.items():
            try:
                row[name] = value(name, cell)
            except ValueError as error:
                raise InputError(f"{path}, line {line}: '{cell}' in column '{name}' {error}") from None


def read_frame(path: Path, required: Collection[str], finished: bool = False) -> "pd.DataFrame":
    import pandas as pd

    rows = read_rows(path, required, finished)
    frame = pd.DataFrame(rows, columns=list(rows[0] if rows else required))
    blank = [name for name in frame if name not in _TEXT and frame[name].isna().all()]
    return frame.astype(dict.fromkeys(blank, float))
