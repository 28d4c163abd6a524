"""Write and read tsc's CSV files: UTF-8, a header in the first line, commas between cells and decimal points."""

import csv
import io
import os
from collections.abc import Collection, Iterable, Mapping, Sequence
from contextlib import suppress
from itertools import islice
from pathlib import Path
from types import SimpleNamespace
from typing import TYPE_CHECKING, Any

from tsc.errors import InputError
from tsc.store.files import write_atomically

if TYPE_CHECKING:
    import pandas as pd

MAX_BYTES = 2 * 2**30
_FORMULA_STARTS = ("=", "+", "-", "@", "\t", "\r", "'")
_KINDS = ("train", "validation", "test")
# These columns hold text, even where it looks like a number.
_TEXT = frozenset({"kind", "mix", "signal", "approach", "scenario", "controller", "checkpoint", "baseline", "verdict"})
# These must hold numbers wherever a table has them, as must the others that a reader requires.
_NUMBERS = frozenset({"episode", "seed", "delay", "travel_time", "vehicles", "warm_up", "updates", "loss"})
_SAVE_AS = "Save it as CSV in UTF-8, with commas between cells, decimal points and no thousands marks."


def column_name(text: str) -> str:
    """Spell a name as columns are spelled: in lower case, with underscores for spaces."""
    return text.strip().lower().replace(" ", "_")


def _escape(value: Any) -> Any:
    """Turn a value into a cell. Text that a spreadsheet would run as a formula gets a leading apostrophe."""
    if isinstance(value, str):
        return "'" + value if value.startswith(_FORMULA_STARTS) else value
    is_missing = value is None or value != value
    return "" if is_missing else value


def _unescape(cell: str) -> str:
    """Remove the apostrophe that `_escape` added."""
    return cell[1:] if cell.startswith("'") and cell[1:].startswith(_FORMULA_STARTS) else cell


def _cells(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> list[list[Any]]:
    """List the cells of each row in the order of the `columns`."""
    return [[_escape(row.get(name)) for name in columns] for row in rows]


def _encode(lines: Iterable[Sequence[Any]]) -> bytes:
    """Join lines of cells into the bytes of a CSV file."""
    written: list[str] = []
    # The writer must end lines in \r\n, or it would leave a \r in a cell unquoted, and that would start a row.
    csv.writer(SimpleNamespace(write=written.append)).writerows(lines)
    return "".join(line.removesuffix("\r\n") + "\n" for line in written).encode()


def _write(path: Path, columns: Sequence[str], lines: Iterable[Sequence[Any]]) -> None:
    """Replace a file by a header and these lines of cells. Short lines are filled with empty cells."""
    padded = ([*cells, *[""] * (len(columns) - len(cells))] for cells in lines)
    write_atomically(path, _encode([[_escape(name) for name in columns], *padded]))


def _all_columns(columns: Sequence[str], rows: Iterable[Mapping[str, Any]]) -> list[str]:
    """List the `columns`, and then the other names that the rows have."""
    return list(dict.fromkeys([*columns, *(name for row in rows for name in row)]))


def write_rows(path: Path, rows: Sequence[Mapping[str, Any]], columns: Sequence[str] = ()) -> None:
    """Write a whole CSV file. The `columns` come first, and the rows' other names follow."""
    names = _all_columns(columns, rows)
    _write(path, names, _cells(names, rows))


class Table:
    """A CSV file that grows by whole rows. Cells that it holds are never parsed, so rewriting changes none."""

    def __init__(self, path: Path, columns: Sequence[str], keep: int = 0) -> None:
        """Start a file with at least these `columns`, and with the first `keep` rows of the file that is there."""
        self.path = path
        self._columns = list(columns)
        lines: list[list[str]] = []
        if keep and path.exists():
            header, lines = _read_cells(path, columns[:2], keep)
            self._columns = list(dict.fromkeys([*header, *columns]))
        self.count = len(lines)
        _write(path, self._columns, lines)

    def append(self, rows: Sequence[Mapping[str, Any]]) -> None:
        """Add all the rows or, if the disk is full, none. A new name adds a column."""
        columns = _all_columns(self._columns, rows)
        if columns != self._columns:
            _, lines = _read_cells(self.path, self._columns[:2], self.count)
            _write(self.path, columns, [*lines, *_cells(columns, rows)])
            self._columns = columns
        elif rows:
            size = self.path.stat().st_size
            try:
                with self.path.open("ab") as file:
                    file.write(_encode(_cells(columns, rows)))
            except OSError:
                os.truncate(self.path, size)
                raise
        self.count += len(rows)

    def sync(self) -> None:
        """Wait until the rows are on the disk."""
        with self.path.open("ab") as file:
            os.fsync(file.fileno())


def _read_lines(path: Path, finished: bool) -> tuple[str, str]:
    """Read the text of a file's whole lines, and what follows the last line break."""
    if not path.is_file():
        raise InputError(f"{path} does not exist. Name a folder that train, evaluate or compare wrote.")
    if path.stat().st_size > MAX_BYTES:
        raise InputError(f"{path} is larger than the limit of {MAX_BYTES >> 30} GiB. Remove some of its rows.")
    content = path.read_bytes()
    if not finished:
        content = content.rstrip(b"\0")  # what a power cut leaves of the last rows
    end = max(content.rfind(b"\n"), content.rfind(b"\r")) + 1
    try:
        text = content[:end].decode("utf-8-sig")
    except UnicodeDecodeError:
        raise InputError(f"{path} is not in UTF-8. {_SAVE_AS}") from None
    if not content or b"\0" in content:
        raise InputError(f"{path} is damaged: all or a part of it is blank. Restore it from a copy, or delete it.")
    if not text:
        raise InputError(f"{path} is cut off within its header. Restore it from a copy, or delete it.")
    return text, content[end:].decode(errors="replace")


def _check_header(path: Path, header: Sequence[str], required: Collection[str]) -> None:
    """Refuse a header that lacks a `required` column, spells a known one in another way, or has a name twice."""
    if missing := [name for name in required if name not in header]:
        raise InputError(
            f"{path} has no column '{missing[0]}' in its first line, which begins '{','.join(header)[:40]}'. That line "
            f"must be the header as tsc wrote it. {_SAVE_AS}"
        )
    for name in header:
        if column_name(name) in _NUMBERS.difference(header):
            raise InputError(f"{path} has a column '{name}', where tsc wrote '{column_name(name)}'. Change it back.")
    if repeated := [name for name in header if name and header.count(name) > 1]:
        raise InputError(f"{path} has two columns named '{repeated[0]}'. Remove one.")


def _read_cells(path: Path, required: Collection[str], count: int) -> tuple[list[str], list[list[str]]]:
    """Read a file's header, and the cells of its first `count` rows as they stand."""
    text, _ = _read_lines(path, finished=False)
    reader = csv.reader(io.StringIO(text, newline=""))
    try:
        header = [_unescape(name) for name in next(reader)]
        lines = list(islice(filter(any, reader), count))
    except csv.Error as error:
        raise InputError(f"{path} is not a CSV file ({error}). {_SAVE_AS}") from None
    _check_header(path, header, required)
    if any(len(cells) > len(header) for cells in lines):
        raise InputError(f"{path} has a line with more values than the header has names. {_SAVE_AS}")
    if len(lines) < count:
        raise InputError(
            f"{path} has only {len(lines)} of the {count} rows that were saved. Restore it from a copy, or delete "
            "it to go on without those rows."
        )
    return header, lines


def read_frame(
    path: Path, required: Collection[str], finished: bool = False, text: Collection[str] = ()
) -> "pd.DataFrame":
    """Read a table that tsc wrote. Ids are text, and an empty cell among numbers is NaN.

    Args:
        path: The CSV file.
        required: The columns that it must have.
        finished: Whether its run has ended. A cut last line then shows damage. Until then, it is left out.
        text: More columns that hold text, even where it looks like a number.
    """
    import pandas as pd

    lines, unended = _read_lines(path, finished)

    def parse(count: int | None) -> "pd.DataFrame":
        """Split so many lines into text cells, header included. pandas would make an index of a surplus cell."""
        try:
            return pd.read_csv(
                io.StringIO(lines),
                header=None,
                nrows=count,
                dtype=object,
                na_filter=False,
                skip_blank_lines=False,
                low_memory=False,
            )
        except (pd.errors.ParserError, pd.errors.EmptyDataError) as error:
            cause = str(error).rpartition("error: ")[2].strip()
            raise InputError(f"{path} is not a table with its header in line 1 ({cause}). {_SAVE_AS}") from None

    header = [_unescape(name) for name in parse(1).iloc[0]]
    _check_header(path, header, required)
    looks_whole = unended.count(",") + 1 >= len(header)
    if unended and (finished or looks_whole):
        raise InputError(
            f"{path} may be cut off: its last line has no line break. If that line is whole, add one. Otherwise "
            "restore the file from a copy, or delete that line."
        )
    cells = parse(None).iloc[1:]
    cells = cells[(cells != "").any(axis=1)]
    columns = {
        name: cells[at].map(_unescape) if name in text else _column(path, name, cells[at], name in required)
        for at, name in enumerate(header)
        if name
    }
    return pd.DataFrame(columns).reset_index(drop=True)


def _column(path: Path, name: str, cells: "pd.Series", required: bool) -> "pd.Series":
    """Turn a column's cells, indexed by their lines from 0, into whole numbers, floats or text."""
    if name == "kind" and required:
        wrong = cells[~cells.isin(_KINDS)]
        if len(wrong):
            raise InputError(
                f"{path}, line {wrong.index[0] + 1}: '{wrong.iloc[0]}' in column 'kind' is not one of "
                f"{', '.join(_KINDS)}. Correct it, or remove the line."
            )
    if name in _TEXT:
        return cells.map(_unescape)
    cells = cells.where(cells != "")
    for number in ("int64", "float64"):  # this is exact, where pandas' parser may round the last digit
        with suppress(ValueError, OverflowError):
            return cells.astype(number)
    if required or name in _NUMBERS:
        for line, cell in cells.items():
            try:
                float(cell)
            except ValueError:
                raise InputError(
                    f"{path}, line {line + 1}: '{cell}' in column '{name}' is not a plain number. Write one with a "
                    "decimal point and no thousands marks, or leave the cell empty."
                ) from None
    return cells.map(_unescape, na_action="ignore")
