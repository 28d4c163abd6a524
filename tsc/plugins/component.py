"""Something that a user chose by name, with its options."""

from collections.abc import Callable
from dataclasses import dataclass, replace
from typing import Any, Self

from tsc.options import NoOptions, build


@dataclass(frozen=True)
class Component:
    """It holds a name and plain values, since a class from a user's file cannot be sent to another process."""

    role: str  # controller, model, observation or reward
    name: str  # built in, an entry point, or file.py:Name
    settings: tuple[tuple[str, Any], ...] = ()

    @property
    def kind(self) -> Any:
        """The class or function."""
        raise NotImplementedError

    @property
    def owner(self) -> type:
        """The dataclass of its options."""
        return getattr(self.kind, "Options", NoOptions)

    @property
    def options(self) -> Any:
        return build(self.owner, dict(self.settings))

    @property
    def label(self) -> str:
        """What tells its options from those of another in the same role, as in --time-loss.cooperation."""
        return self.name.rpartition(":")[2].lower().replace("-", "_")

    def renamed(self, change: Callable[[str], str]) -> Self:
        return replace(self, name=change(self.name))
