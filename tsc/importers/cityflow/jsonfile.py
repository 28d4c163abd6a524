"""Read a JSON file into the structures of `schema`, with errors that name the file and the place in it."""

import json
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

import msgspec

from tsc.errors import InputError
from tsc.importers.cityflow.schema import JsonObject
from tsc.importers.tools import read_text

T = TypeVar("T")
_KEYS = {key.lower(): key for struct in JsonObject.__subclasses__() for key in struct.__struct_encode_fields__}


class Place(NamedTuple):
    """Where a value stands in a file, such as `roads[1].lanes`."""

    path: Path
    keys: str = ""

    def at(self, *steps: str | int) -> "Place":
        """Go down to a member by its key, or to an entry of a list by its index."""
        keys = "".join(f"[{step}]" if isinstance(step, int) else f".{step}" for step in steps)
        return Place(self.path, (self.keys + keys).lstrip("."))

    def error(self, problem: str) -> InputError:
        """Make the error for a problem with the value here."""
        where = f"{self.path}, {self.keys}" if self.keys else self.path
        return InputError(f"{where}: {problem}")

    def required(self, key: str, value: T | None) -> T:
        """Return the value of a member that the schema leaves optional, or refuse the file if it has none."""
        if value is None:
            raise self.error(f"object missing required field `{key}`. Add it.")
        return value


class JsonFile(NamedTuple):
    """A file whose syntax is JSON, and whose content is not yet checked."""

    path: Path
    content: Any

    @property
    def root(self) -> Place:
        """The place of the whole content."""
        return Place(self.path)

    def parse(self, structure: type[T]) -> T:
        """Check the content against a structure of `schema`, and return it as one."""
        try:
            return msgspec.convert(self.content, structure)
        except msgspec.ValidationError as error:
            cause, _, keys = str(error).partition(" - at ")
            fix = "Add it" if "missing" in cause else "Correct it"
            raise Place(self.path, keys.strip("`$.")).error(f"{cause[0].lower()}{cause[1:]}. {fix}.") from None


def read_json(path: Path) -> JsonFile:
    """Read a plain or gzipped file. Its keys may be in any letter case, and are spelled as in `schema` afterwards."""

    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        """Make an object from its keys and values, and refuse a key with two different values."""
        found: dict[str, Any] = {}
        for key, value in pairs:
            first = found.setdefault(_KEYS.get(key.lower(), key.lower()), value)
            if first is not value and first != value:
                raise InputError(f"{path}: an object has two values for '{key}'. Remove one.")
        return found

    try:
        return JsonFile(path, json.loads(read_text(path), object_pairs_hook=members))
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}, column {error.colno}: this is cut short or is not JSON ({error.msg}). "
            "Repair it or export it again."
        ) from None
    except (RecursionError, ValueError):
        raise InputError(f"{path} nests too deep or has an endless number. Check that it is the right file.") from None
