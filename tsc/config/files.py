"""The user's Python files that settings name, as in `--reward file.py:Name`."""

from collections.abc import Callable, Mapping
from pathlib import Path

from tsc import plugins
from tsc.config.settings import Origin, Setting, Settings
from tsc.mdp.task import TaskOptions
from tsc.options import fields

PARTS = ("observation", "reward")
_MAY_NAME_FILES = (
    *("controller", "tsc.controller", "model", "controller.model"),
    *("observation", "tsc.observation", "reward", "tsc.reward"),
)


def with_absolute_files(settings: Settings) -> Settings:
    """Rewrite each `file.py:Name` so that it means the same in any process."""

    def absolute(file: Path, origin: Origin) -> Path:
        return file if origin.is_stored else Path(origin.locate(str(file))).resolve()

    return _with_files_changed(settings, absolute)


def with_files_replaced(settings: Settings, replacements: Mapping[Path, Path]) -> Settings:
    """Point each `file.py:Name` to the replacement of its file, if that has one."""
    return _with_files_changed(settings, lambda file, _: replacements.get(file, file))


def _with_files_changed(settings: Settings, change: Callable[[Path, Origin], Path]) -> Settings:
    items = dict(settings.items())
    for key in items.keys() & _MAY_NAME_FILES:
        specs, origin = _specs_in(key, items[key]), items[key].origin
        for at, spec in enumerate(specs):
            if parts := plugins.in_file(spec):
                specs[at] = f"{change(parts[0], origin)}:{parts[1]}"
                items[key] = Setting(specs if key.endswith(PARTS) else specs[0], origin)
    return Settings(items)


def _specs_in(key: str, setting: Setting) -> list[str]:
    """List the names in a value of `--controller`, `--model`, `--observation` or `--reward`."""
    if not key.endswith(PARTS) or not isinstance(setting.value, str | list | tuple):
        return [str(setting.value)]
    return list(fields(TaskOptions)["reward"].parse(setting.value, setting.origin.folder))


def files_named(settings: Settings) -> list[Path]:
    """List the user's files that settings from `with_absolute_files` name, the controller's first."""
    items = dict(settings.items())
    return plugins.files_named(spec for key in _MAY_NAME_FILES if key in items for spec in _specs_in(key, items[key]))
