"""JSON values that know their place in a file, so that each complaint can name it."""

import json
import math
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from tsc.errors import InputError
from tsc.importers.tools import read_text

_LARGEST = 1e9  # no length, time or speed in a real file comes near it
_CONTAINERS: dict[type, str] = {dict: "an object", list: "a list"}


@dataclass(frozen=True)
class Value:
    """Keys may be in any letter case."""

    content: Any
    path: Path
    place: str = ""

    def error(self, problem: str) -> InputError:
        return InputError(f"{self.path}{', ' * bool(self.place)}{self.place}: {problem}")

    def _require(self, fits: bool, wanted: str) -> Any:
        if not fits:
            found = _CONTAINERS.get(type(self.content)) or json.dumps(self.content)[:40]
            raise self.error(f"this must be {wanted}, and is {found}. Correct it.")
        return self.content

    def __contains__(self, key: str) -> bool:
        return isinstance(self.content, dict) and key.lower() in self.content

    def get(self, key: str, default: object) -> "Value":
        members = self._require(isinstance(self.content, dict), "an object in { }")
        return Value(members.get(key.lower(), default), self.path, f"{self.place}.{key}".lstrip("."))

    def __getitem__(self, key: str) -> "Value":
        member = self.get(key, None)
        if key not in self:
            raise self.error(f"'{key}' is missing. Add it.")
        return member

    def items(self, least: int = 0) -> list["Value"]:
        entries = self._require(isinstance(self.content, list), "a list in [ ]")
        if len(entries) < least:
            raise self.error(f"the list has {len(entries)} entries and needs at least {least}. Complete it.")
        return [Value(entry, self.path, f"{self.place}[{number}]") for number, entry in enumerate(entries)]

    def text(self) -> str:
        return str(self._require(isinstance(self.content, str) and bool(self.content), "a name in quotes"))

    def flag(self) -> bool:
        return bool(self._require(isinstance(self.content, bool), "true or false"))

    def number(self, low: float = -math.inf) -> float:
        self._require(type(self.content) in (int, float), "a number, without quotes")
        self._require(abs(self.content) < _LARGEST, f"a number within {_LARGEST:,.0f} of 0")
        return float(self._require(self.content >= low, f"at least {low:g}"))

    def positive(self) -> float:
        return float(self._require(self.number() > 0, "above 0"))

    def index(self, count: int, things: str) -> int:
        number = self.number()
        wanted = f"one of the {count} {things}, counted from 0"
        return int(self._require(number.is_integer() and 0 <= number < count, wanted))


def read_json(path: Path) -> Value:
    def members(pairs: list[tuple[str, Any]]) -> dict[str, Any]:
        found: dict[str, Any] = {}
        for key, value in pairs:
            if found.setdefault(key.lower(), value) is not value and found[key.lower()] != value:
                raise InputError(f"{path}: an object has two values for '{key}'. Remove one.")
        return found

    try:
        return Value(json.loads(read_text(path), object_pairs_hook=members), path)
    except json.JSONDecodeError as error:
        raise InputError(
            f"{path}, line {error.lineno}, column {error.colno}: this is cut short or is not JSON ({error.msg}). "
            "Repair it or export it again."
        ) from None
    except (RecursionError, ValueError):
        raise InputError(f"{path} nests too deep or has an endless number. Check that it is the right file.") from None
