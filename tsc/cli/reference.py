"""Print docs/flags.md, which `make docs` writes."""

import importlib

from tsc import plugins
from tsc.algorithms import DEFAULT_LEARNER
from tsc.cli.arguments import describe, positional, title
from tsc.cli.main import COMMANDS, PROGRAM, python_name
from tsc.config.policy import GuardOption, SharingOption, policy_owners, preset
from tsc.mdp.task import PART_OPTIONS, TaskOptions
from tsc.options import fields, flag
from tsc.policies.config import find


def _table(owners: list[type]) -> list[str]:
    known = {name: field for owner in reversed(owners) for name, field in fields(owner).items()}
    names = dict.fromkeys(name for owner in owners for name in fields(owner))
    bare = {name: f"{word}..." for owner in owners for name in fields(owner) if (word := positional(owner, name))}
    rows = [f"| `{bare.get(name, flag(name))}` | {describe(known[name]).replace('|', '&#124;')} |" for name in names]
    return ["| Flag | Meaning |", "| --- | --- |", *rows, ""] if rows else ["No options.", ""]


def reference() -> str:
    learner = policy_owners({"controller": DEFAULT_LEARNER})  # these have tables of their own
    modules = {name: importlib.import_module(f"tsc.commands.{python_name(name)}") for name in COMMANDS}
    commands = {
        name: [owner for owner in modules[name].owners({}) if owner not in learner]
        + [GuardOption] * (name in ("train", "evaluate", "compare", "tune", "watch"))  # it comes with a controller
        for name in COMMANDS
    }
    users = [owner for owners in commands.values() for owner in owners]
    shared = [owner for owner in dict.fromkeys(users) if users.count(owner) > 2]
    lines = [
        "# Flags",
        "",
        "`make docs` writes this page from the options in the code. A switch has a `--no-` form, and a list takes",
        "commas or spaces. In a config file or in Python, `--min-green 7` is `min_green = 7`.",
        "",
    ]
    for name, owners in commands.items():
        groups = [f"[{title(owner)}](#{title(owner).replace(' ', '-')})" for owner in owners if owner in shared]
        also = f" It also takes {', '.join(groups)}." if groups else ""
        own = [owner for owner in owners if owner not in shared]
        lines += [
            f"## {PROGRAM} {name}",
            "",
            f"{COMMANDS[name][0].upper()}{COMMANDS[name][1:]}.{also}",
            "",
            *(_table(own) if own else []),
        ]
    lines += ["## Shared options", ""]
    for owner in shared:
        lines += [f"### {title(owner).capitalize()}", "", *_table([owner])]
    lines += [
        "### Task options",
        "",
        "For every algorithm, and for `evaluate --trace` or `--save-replay`.",
        "",
        *_table([TaskOptions]),
        "For every algorithm:",
        "",
        *_table([SharingOption]),
    ]
    for choice, owner in PART_OPTIONS.items():
        lines += [f"With `{choice}`:", "", *_table([owner])]
    for heading, package in (("Controllers", "tsc.controllers"), ("Algorithms", "tsc.algorithms")):
        lines += [f"## {heading}", ""]
        for name in plugins.built_in(package):
            lines += [f"### {name}", "", *_table([find(name).Options])]
            if getattr(find(name), "run_defaults", None):
                implied = preset({"controller": name})
                words = [flag(key) if value is True else f"{flag(key)} {value}" for key, value in implied.items()]
                lines += [f"Its other defaults: `{' '.join(words)}`.", ""]
    return "\n".join(lines)


if __name__ == "__main__":
    print(reference(), end="")
