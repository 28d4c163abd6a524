"""Something that a user chose by name, with its options."""

from dataclasses import dataclass, field
from typing import Any

from tsc.options import NoOptions, build
from tsc.plugins.loading import with_paths_in_copy


@dataclass(frozen=True)
class Component:
    """A controller, model, observation or reward, as a name and plain values, which any process can hold.

    `kind`, `options_class` and `options` import it, so they belong in a process of its code.
    """

    role: str  # controller, model, observation or reward
    name: str  # built in, an entry point, or file.py:Name
    settings: tuple[tuple[str, Any], ...] = ()  # the value of each option
    options_id: str = field(default="", compare=False)  # the same for components that share one class of options

    @property
    def kind(self) -> Any:
        """The class or function."""
        raise NotImplementedError

    @property
    def options_class(self) -> type:
        """The dataclass of its options."""
        return getattr(self.kind, "Options", NoOptions)

    @property
    def options(self) -> Any:
        """The instance of that dataclass which holds its settings."""
        return build(self.options_class, {name: with_paths_in_copy(value) for name, value in self.settings})

    @property
    def label(self) -> str:
        """The word that tells its options from those of another in its role, as in --time-loss.cooperation."""
        return self.name.rpartition(":")[2].lower().replace("-", "_")
