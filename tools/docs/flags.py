"""Write the manual's tables of flags from the option dataclasses."""

import importlib
import json
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tsc.cli.arguments import describe, title
from tsc.cli.main import COMMANDS, PROGRAM, python_name
from tsc.config.policy import GuardOption, SharingOption, parse_here
from tsc.config.settings import Settings
from tsc.mdp.task import PART_OPTIONS, TaskOptions
from tsc.options import fields, flag, flags_of
from tsc.policies.config import find

_INTRODUCTION = """\
# Flags

<!-- `make docs` writes this page from the options in the code. -->

This page lists the options of each command. Those of a controller are on its page, under
[Rules](../rules/README.md) or [Algorithms](../algorithms/README.md). A switch has a `--no-` form, and a list takes
commas or spaces. [Options and config files](options.md) says how to write them in TOML and in Python."""


def option_classes(command: str) -> list[type]:
    """List the option classes of a command, without those that an algorithm or its task brings."""
    module = importlib.import_module(f"tsc.commands.{python_name(command)}")
    return [*module.OPTIONS, GuardOption] if hasattr(module, "policies") else list(module.OPTIONS)


def flags_page() -> str:
    """Write the page of all commands' flags. A class of options that three commands take is listed once."""
    commands = {command: option_classes(command) for command in COMMANDS}
    uses = [owner for classes in commands.values() for owner in classes]
    shared = [owner for owner in dict.fromkeys(uses) if uses.count(owner) >= 3]
    blocks = [_INTRODUCTION]
    for command, classes in commands.items():
        blocks += _command_section(command, classes, shared)
    blocks.append("## Shared options")
    for owner in shared:
        blocks += [f"### {title(owner).capitalize()}", _table([owner])]
    blocks += [
        "### Task options",
        "Every algorithm takes these. So does `evaluate` with `--trace` or `--save-replay`, apart from `--share`.",
        _table([TaskOptions, SharingOption]),
    ]
    for choice, owner in PART_OPTIONS.items():
        if flags_of(owner):
            blocks += [f"With `{choice}`:", _table([owner])]
    return "\n\n".join(blocks) + "\n"


def controller_options(name: str) -> str:
    """Write the table of a rule's or an algorithm's options, and the defaults that it sets for other options."""
    controller = find(name)
    if not fields(controller.Options):
        return "It has no options."
    table = _table([controller.Options])
    if not getattr(controller, "run_defaults", None):
        return table
    preset = parse_here(Settings.of({"controller": name}), ()).defaults
    defaults = {key.rpartition(".")[2]: setting.value for key, setting in preset.items()}
    words = [_as_flag(key, value) for key, value in defaults.items() if key not in fields(controller.Options)]
    text = f"{table}\n\nIt also sets these defaults: `{' '.join(words)}`."
    if offline := [_as_flag(key, value) for key, value in controller.offline_defaults.items()]:
        text += f" With `--actors 0` it adds `{' '.join(offline)}`."
    return text


def pretrained_options(folder: Path) -> str:
    """Write the table of the defaults for fine-tuning the shipped model, which lies in `folder`."""
    defaults: Mapping[str, Any] = json.loads((folder / "run.json").read_text("utf-8"))["fine_tuning"]
    rows = [f"| `{flag(name)}` | `{_as_word(value)}` |" for name, value in defaults.items()]
    return "\n".join(["| Flag | Default |", "| --- | --- |", *rows])


def _command_section(command: str, classes: Sequence[type], shared: Sequence[type]) -> list[str]:
    """Write a command's heading, its summary with links to the `shared` classes, and a table of its other flags."""
    summary = f"{COMMANDS[command][0].upper()}{COMMANDS[command][1:]}."
    links = [f"[{title(owner)}](#{title(owner).replace(' ', '-')})" for owner in classes if owner in shared]
    if links:
        summary += f" It also takes {', '.join(links)}."
    blocks = [f"## {PROGRAM} {command}", summary]
    unshared = [owner for owner in classes if owner not in shared]
    if unshared:
        blocks.append(_table(unshared))
    return blocks


def _table(classes: Sequence[type]) -> str:
    """Write a row for each option of `classes`. Of two options with one name, the first counts."""
    rows: dict[str, str] = {}
    for owner in classes:
        for name, field in flags_of(owner).items():
            is_positional = name == getattr(owner, "positional", None)
            label = f"{name.removesuffix('s').upper()}..." if is_positional else flag(name)
            rows.setdefault(name, f"| `{label}` | {describe(field).replace('|', '&#124;')} |")
    return "\n".join(["| Flag | Meaning |", "| --- | --- |", *rows.values()])


def _as_flag(name: str, value: Any) -> str:
    return flag(name) if value is True else f"{flag(name)} {_as_word(value)}"


def _as_word(value: Any) -> str:
    """Write a value as it is typed on the command line."""
    return ",".join(map(str, value)) if isinstance(value, list | tuple) else str(value)
