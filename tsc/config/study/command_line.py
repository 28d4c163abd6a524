"""Write down the command that repeats a study, for its report."""

import os
import shlex
import tomllib
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import Any

import tomli_w

from tsc.config.settings import Origin, Settings, Words
from tsc.config.sources import CommonOptions, option_name
from tsc.options import as_typed, flag
from tsc.store.files import decode


def command_line(settings: Settings) -> str:
    """Write the command, and after it the name and the text of its study file if it needs one."""
    typed = {name: value for name, (value, origin) in settings.items() if origin == Origin()}
    tables = {name: _for_toml(value) for name, value in typed.items() if isinstance(value, Mapping)}
    words = []
    for name, value in typed.items():
        if name not in ("out", "quiet", "config", *tables):
            words += words_for(name, value)

    file = settings.build(CommonOptions).config
    text = decode(Path(file).read_bytes()) if file else ""
    if tables:  # they come from Python, and replace the file's
        kept = {key: value for key, value in tomllib.loads(text).items() if option_name(key) not in tables}
        text = tomli_w.dumps(kept | tables)
        file = str(Path(file).with_name(f"repeat-{Path(file).name}")) if file else "study.toml"
    if not file:
        return shlex.join(["tsc-run", "compare", *words])
    return shlex.join(["tsc-run", "compare", "--config", file, *words]) + f"\n\n# {file}\n{text}"


def words_for(name: str, value: Any) -> list[str]:
    """Write one option as it would be typed."""
    if isinstance(value, Words):
        return [word for following in value.occurrences for word in (flag(name), *following)]
    if isinstance(value, bool):
        return [flag(name if value else f"no_{name}")]
    if name in ("scenario", "controllers", "routes", "vary", "sweep") and isinstance(value, list | tuple) and value:
        return [flag(name), *map(str, value)]  # they may hold commas
    text = as_typed(value)
    if isinstance(value, float) and float(text) != value:
        text = str(value)
    return [f"{flag(name)}={text}"] if text.startswith("-") else [flag(name), text]


def _for_toml(value: Any) -> Any:
    """Turn a value from Python, such as a path or a range, into one that TOML can hold."""
    if isinstance(value, Mapping):
        return {str(key): _for_toml(item) for key, item in value.items() if item is not None}
    if isinstance(value, Iterable) and not isinstance(value, str | os.PathLike):
        return [_for_toml(item) for item in value]
    return value if type(value) in (bool, int, float) else str(value)
