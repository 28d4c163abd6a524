"""CSV files: written so that ids stay text in a spreadsheet, and read back after one has saved them again."""

import csv
import io
import os
import re
from collections.abc import Collection, Iterable, Mapping, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from tsc.errors import InputError
from tsc.store.files import decode, write_atomically

if TYPE_CHECKING:
    import pandas as pd

Row = dict[str, Any]
MAX_BYTES = 2 * 2**30
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_TEXT = frozenset({"kind", "signal", "approach", "scenario", "controller", "checkpoint", "baseline", "verdict"})
_WHOLE = frozenset(
    "episode seed train_seed vehicles arrived undeparted gridlock updates replay_size transitions actor version".split()  # noqa: SIM905
)
_KINDS = ("train", "validation", "test")
_HEADER_LINES = 20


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
        self.count = min(len(rows), keep)
        self._columns = list(dict.fromkeys([*columns, *(rows[0] if rows else ())]))
        write_rows(path, rows[:keep], self._columns)

    def append(self, rows: Sequence[Mapping[str, Any]]) -> None:
        columns = list(dict.fromkeys([*self._columns, *(name for row in rows for name in row)]))
        if columns != self._columns:
            write_rows(self.path, [*read_rows(self.path, self._columns[:2]), *rows], columns)
            self._columns = columns
        elif rows:
            with self.path.open("ab") as file:
                file.write(_text(columns, rows, header=False))
        self.count += len(rows)

    def sync(self) -> None:
        with self.path.open("ab") as file:
            os.fsync(file.fileno())


def read_rows(path: Path, required: Collection[str]) -> list[Row]:
    """Rows with text in the id columns and numbers, or None, in all others. A cut last line is left out."""
    if not path.is_file():
        raise InputError(f"{path} does not exist. Name a folder that train, evaluate or compare wrote.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 30} GiB. Remove some of its rows.")
    text = decode(path.read_bytes())
    lines = list(io.StringIO(text, newline=""))
    try:
        start, delimiter, columns = _header(path, lines, required)
        reader = csv.reader(lines[start + 1 :], delimiter=delimiter, skipinitialspace=True)
        records = [(start + 1 + reader.line_num, cells) for cells in reader if any(cell.strip() for cell in cells)]
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file ({error}). Save it as CSV.") from None
    if records and len(records[-1][1]) < len(columns) and not text.endswith(("\n", "\r")):
        records.pop()
    numbers = _Numbers(path, delimiter, columns, records)
    rows = []
    for line, cells in records:
        if any(cell.strip() for cell in cells[len(columns) :]):
            raise InputError(f"{path}, line {line} has more values than the header has names. Quote or remove some.")
        if [cell.strip().lower() for cell in cells[: len(columns)]] == columns:
            continue
        row: Row = {}
        for name, cell in zip(columns, [*cells, *[""] * len(columns)], strict=False):
            cell = cell.strip()
            if name in _TEXT:
                row[name] = cell[1:] if cell[:1] == "'" and cell[1:].startswith(_FORMULA_STARTS) else cell
            elif name:
                row[name] = numbers.read(cell, name, line, name in required)
        if "kind" in row:
            row["kind"] = row["kind"].lower()
            if row["kind"] not in _KINDS:
                raise InputError(
                    f"{path}, line {line}: '{row['kind']}' is not one of {', '.join(_KINDS)}. Remove the line."
                )
        rows.append(row)
    return rows


def _header(path: Path, lines: list[str], required: Collection[str]) -> tuple[int, str, list[str]]:
    for number, line in enumerate(lines[:_HEADER_LINES]):
        for delimiter in ",;\t|":
            cells = next(csv.reader([line], delimiter=delimiter, skipinitialspace=True), [])
            names = list(map(column_name, cells))
            if set(required) <= set(names):
                if repeated := [name for name in names if name and names.count(name) > 1]:
                    raise InputError(f"{path} has two columns named '{repeated[0]}'. Remove one.")
                return number, delimiter, names
    raise InputError(f"{path} has no header line with the columns {', '.join(required)}. Restore that line.")


class _Numbers:
    """Reads numbers with a decimal point or comma and with thousands marks, whichever the file shows it has."""

    _GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}([.,])\d{3}")

    def __init__(self, path: Path, delimiter: str, columns: list[str], records: list[tuple[int, list[str]]]) -> None:
        self.path, self._untouched = path, delimiter == ","
        self._marks: set[str] = set()  # decimal marks that can be nothing else
        for _, cells in records:
            for name, cell in zip(columns, cells, strict=False):
                found = name not in _TEXT and re.fullmatch(
                    r"[+-]?[\d.,' \xa0\u202f]*([.,])\d+([eE][+-]?\d+)?", cell.strip()
                )
                if found and cell.count(found[1]) == 1 and not self._GROUPED.fullmatch(cell.strip()):
                    self._marks.add(found[1])

    def read(self, cell: str, column: str, line: int, required: bool) -> float | str | None:
        if not cell or cell.lower() in ("nan", "na", "n/a", "#n/a", "null"):
            return None
        where = f"{self.path}, line {line}: '{cell}' in column '{column}'"
        text = re.sub(r"['\u2019 \xa0\u202f]", "", cell).replace("\u2212", "-")
        text = re.sub(r"^\((.+)\)$|^(.+)-$", r"-\1\2", text)  # how accounting formats write a negative
        text = {"true": "1", "false": "0"}.get(text.lower(), text)
        if grouped := self._GROUPED.fullmatch(text):
            if len(self._marks) == 1:
                decimal = grouped[1] in self._marks
            elif column in _WHOLE or (self._untouched and grouped[1] == "."):
                decimal = column not in _WHOLE
            else:
                raise InputError(
                    f"{where} may have a decimal mark or a thousands mark, and the other numbers do not tell which. "
                    "Save the file with decimal points and without thousands marks."
                )
            text = text.replace(grouped[1], "." if decimal else "")
        elif marks := re.findall(r"[.,]", text):
            whole, _, rest = text.rpartition(marks[-1]) if marks.count(marks[-1]) == 1 else (text, "", "")
            text = re.sub(r"[.,]", "", whole) + ("." + rest if rest else "")
        try:
            value = float(text)
        except ValueError:
            if required or column in _WHOLE:
                raise InputError(f"{where} is not a number. Correct it, or remove the line.") from None
            return cell  # a column that the user added
        return int(value) if value.is_integer() and (column in _WHOLE or "." not in text) else value


def read_frame(path: Path, required: Collection[str]) -> "pd.DataFrame":
    import pandas as pd

    rows = read_rows(path, required)
    frame = pd.DataFrame(rows, columns=list(rows[0] if rows else required))
    blank = [name for name in frame if name not in _TEXT and frame[name].isna().all()]
    return frame.astype(dict.fromkeys(blank, float))
