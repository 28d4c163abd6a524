"""The options that a user gave, each with its origin. Nothing in them is checked until it is built into a class."""

import glob
import os
from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any, NamedTuple, TypeVar

from tsc import plugins
from tsc.errors import InputError
from tsc.options import Field, at_home, fields, flag

T = TypeVar("T")
TSC = "tsc."  # marks tsc's option, where a user's code has one of the same name
SCENARIO = "{scenario}"  # in an entry's path, it stands for each scenario's name


class Words(list[str]):
    """What followed a flag whose option is not known yet, unless that was just one word.

    A list takes all of them. Any other option takes the `last`: those that followed when it was last given.
    """

    def __init__(self, occurrences: Sequence[Sequence[str]]) -> None:
        super().__init__(word for words in occurrences for word in words)
        self.occurrences, self.last = occurrences, occurrences[-1]

    def __str__(self) -> str:
        return " ".join(self.last)

    def value_for(self, field: Field, key: str) -> Any:
        """Give the value of the option that the flag `key` has turned out to mean."""
        if not self.last and not field.is_switch:
            raise InputError(f"{flag(key)} needs a value after it.")
        if field.many:
            return list(self)
        if len(self.last) > 1:
            raise InputError(f"'{self.last[1]}' follows no option, since {flag(key)} takes one value. Remove it.")
        return self.last[0] if self.last else True


class Origin(NamedTuple):
    """Where a value was written. The default is a flag or a keyword."""

    place: str = ""  # such as "study.toml: [entries.Ours]"
    folder: Path = Path()  # that its relative paths start from
    is_stored: bool = False  # whether tsc chose it, for an earlier run or as a default

    @contextmanager
    def blamed(self) -> Iterator[None]:
        """Have a mistake that the block finds name this place, unless it has already got one."""
        try:
            yield
        except MistakeAt:
            raise
        except InputError as error:
            if not self.place:
                raise
            raise MistakeAt(f"{self.place}: {error}") from None

    def section(self, heading: str) -> "Origin":
        """Give the origin of a section in the same file."""
        return self._replace(place=f"{self.place}: {heading}" if self.place else heading)

    def has(self, name: str) -> bool:
        """Say whether a file, a folder or the file of `file.py:Name` exists in this folder, for some scenario."""
        parts = plugins.in_file(name)
        path = self.folder / at_home(parts[0] if parts else name)
        if os.path.exists(path):
            return True
        return SCENARIO in name and any(glob.iglob(glob.escape(str(path)).replace(SCENARIO, "*")))

    def locate(self, name: str) -> str:
        """Take a path from this folder if something is there, and else leave it to the working directory."""
        local = name.replace("\\", "/")
        if self.folder == Path() or not self.has(local):
            return str(at_home(name))
        return str(self.folder / at_home(local))


STORED = Origin(is_stored=True)


class MistakeAt(InputError):
    """Bad input whose message already says where it was written."""


class Setting(NamedTuple):
    """One value as it was given."""

    value: Any
    origin: Origin


class Settings:
    """Values by the names under which they were given. Where several names mean one option, the last counts."""

    def __init__(self, items: Mapping[str, Setting] | None = None) -> None:
        self._items = dict(items or {})

    @staticmethod
    def of(values: Mapping[str, Any], origin: Origin = Origin()) -> "Settings":  # noqa: B008
        """Make settings that all have one origin."""
        return Settings({name: Setting(value, origin) for name, value in values.items()})

    def __or__(self, later: "Settings") -> "Settings":
        return Settings({key: item for key, item in self.items() if key not in later._items} | later._items)

    def __contains__(self, name: str) -> bool:
        return self.find(name) is not None

    def items(self) -> Iterable[tuple[str, Setting]]:
        """List the settings in their order, each with its name as it was given."""
        return self._items.items()

    def typed(self) -> list[str]:
        """List the names that the user gave, and not tsc."""
        return [key for key, setting in self.items() if not setting.origin.is_stored]

    def find(self, name: str, owners: Sequence[str] = (TSC,)) -> Setting | None:
        """Find an option under its bare name, or after one of the prefixes `owners`."""
        key = self._last_of([name, *(owner + name for owner in owners)])
        return None if key is None else self._items[key]

    def _last_of(self, keys: Collection[str]) -> str | None:
        return next((key for key in reversed(self._items) if key in keys), None)

    def get(self, name: str, default: Any = None) -> Any:
        """Give the unchecked value of one of tsc's options."""
        setting = self.find(name)
        return default if setting is None else setting.value

    def origin(self, name: str) -> Origin:
        """Give the origin of one of tsc's options."""
        setting = self.find(name)
        return Origin() if setting is None else setting.origin

    def only(self, names: Collection[str]) -> "Settings":
        """Keep just those of tsc's options that have these names."""
        return Settings({key: item for key, item in self.items() if key.removeprefix(TSC) in names})

    def without(self, *names: str) -> "Settings":
        """Leave out those of tsc's options that have these names."""
        return Settings({key: item for key, item in self.items() if key.removeprefix(TSC) not in names})

    def lookup(self, field: Field, owners: Sequence[str] = (TSC,)) -> Setting | None:
        """Find the value for a field. A switch may also be given as `--no-NAME`."""
        key = self._last_of(spellings(field, owners))
        if key is None:
            return None
        setting = self._items[key]
        is_bare = isinstance(setting.value, Words) and not setting.value.last
        if key != field.name and key.startswith("no_"):
            if not is_bare:
                raise InputError(f"{flag(key)} is a flag that takes no value. Write {flag(field.name)[2:]} = false.")
            return setting._replace(value=False)
        if isinstance(setting.value, Words):
            return setting._replace(value=setting.value.value_for(field, key))
        return setting

    def value(self, field: Field, owners: Sequence[str] = (TSC,)) -> Any:
        """Convert and check the value for a field, or give its default."""
        setting = self.lookup(field, owners)
        if setting is None:
            return field.parse(field.default)
        with setting.origin.blamed():
            return field.parse(setting.value, setting.origin.folder)

    def build(self, options_class: type[T], owners: Sequence[str] = (TSC,)) -> T:
        """Make an instance of a class of options. A mistake names the file or section that it is in."""
        known = fields(options_class)
        values = {name: self.value(field, owners) for name, field in known.items()}
        given = [setting for field in known.values() if (setting := self.lookup(field, owners))]
        origins = {setting.origin for setting in given if not setting.origin.is_stored}
        with (origins.pop() if len(origins) == 1 else Origin()).blamed():
            return options_class(**values)


def spellings(field: Field, owners: Sequence[str] = (TSC,)) -> list[str]:
    """List the names under which a field can be given."""
    names = [field.name, *(owner + field.name for owner in owners)]
    return [*names, *(f"no_{name}" for name in names)] if field.is_switch else names
