"""Flags from the option dataclasses. Values stay text here; the options convert and check them."""

import argparse
import re
from collections.abc import Mapping, Sequence
from dataclasses import replace
from types import ModuleType
from typing import Any, NoReturn

from tsc.config.given import naming_config, with_config
from tsc.config.names import option_names
from tsc.config.policy import components_of, preset
from tsc.errors import InputError, suggestion
from tsc.mdp.task import PART_OPTIONS, TaskOptions
from tsc.options import Field, fields, flag
from tsc.studies.workers import running_user_code

_CHOOSING = ("config", "controller", "resume")  # read first, since they say whose flags the others are
_QUALIFIED = re.compile(r"--(no-)?([\w-]+\.[\w-]+)(?:=(.*))?", re.DOTALL)


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def describe(field: Field) -> str:
    """An option's help, with its choices and its default."""
    default = ",".join(map(str, field.default)) if isinstance(field.default, tuple) else field.default
    facts = [", ".join(field.choices)] if field.choices else []
    if default is not None and default != "" and default is not False:
        facts.append(
            f"default: {'on' if default is True else f'{default:g}' if isinstance(default, float) else default}"
        )
    return f"{field.help} ({'; '.join(facts)})" if facts else field.help


def title(owner: type) -> str:
    """Such as 'timing options'."""
    name = owner.__qualname__.replace(".", "").removesuffix("Options").removesuffix("Option")
    if owner.__module__.startswith("tsc.importers."):
        name = owner.__module__.split(".")[2]
    return f"{name.lower()} options"


def positional(owner: type, name: str) -> str:
    """Such as 'RUN', for the list of an `owner` that is typed without a flag."""
    return name.removesuffix("s").upper() if getattr(owner, "positional", None) == name else ""


def _parser(
    program: str, summary: str, owners: Sequence[type], defaults: Mapping[str, Any], final: bool
) -> tuple[_Parser, list[str]]:
    """Until it is `final`, a user's option may yet take the name of a late one."""
    parser = _Parser(
        program,
        f"{program} [options]",
        summary,
        add_help=final,
        allow_abbrev=False,
        argument_default=argparse.SUPPRESS,
    )
    flags: list[str] = []
    earlier = {name for owner in owners for name, field in fields(owner).items() if not field.late}
    for owner in owners:
        group = parser.add_argument_group(title(owner))
        for name, field in fields(owner).items():
            if flag(name) in flags or (field.late and (name in earlier or not final)):
                continue
            flags.append(flag(name))
            text = describe(replace(field, default=defaults.get(name, field.default))).replace("%", "%%")
            if word := positional(owner, name):
                parser.usage = f"{program} {word} [{word} ...] [options]"
                group.add_argument(name, nargs="*", metavar=word, help=text)
            elif field.kind is bool and not field.many:
                group.add_argument(flag(name), action=argparse.BooleanOptionalAction, help=text)
            else:
                metavar = {int: "N", float: "X"}.get(field.kind, "VALUE")
                many: dict[str, Any] = {"nargs": "+", "action": "extend"} if field.many else {}
                group.add_argument(flag(name), metavar=metavar, help=text, **many)
    return parser, flags


def _take_qualified(words: list[str]) -> tuple[dict[str, Any], list[str]]:
    """Flags such as --reward.clip, which the command checks, and the other words."""
    values: dict[str, list[Any]] = {}
    switches, rest, taking = {}, [], None
    for word in words:
        if found := _QUALIFIED.fullmatch(word):
            name = found[2].lower().replace("-", "_")
            taking = values[name] = [] if found[3] is None else [found[3]]
            switches[name] = not found[1]
        elif taking is not None and not word.startswith("--") and word != "-h":
            taking.append(word)
        else:
            taking = None
            rest.append(word)
    return {name: own[0] if len(own) == 1 else own or switches[name] for name, own in values.items()}, rest


def parse(program: str, summary: str, command: ModuleType, words: list[str]) -> dict[str, Any]:
    """A controller brings flags of its own, and those may name an observation that brings more.

    The `command` module says which with `owners(values)`. With `defaults(values)` it may correct what help shows.
    """
    limit = _Parser(program, add_help=False, allow_abbrev=False, argument_default=argparse.SUPPRESS)
    limit.add_argument(flag("stall_timeout"))  # a user's file may hang when it is imported for its flags
    with running_user_code(vars(limit.parse_known_args(words)[0])):
        return _parse(program, summary, command, words)


def _parse(program: str, summary: str, command: ModuleType, words: list[str]) -> dict[str, Any]:
    owners, defaults, words = command.owners, getattr(command, "defaults", preset), list(words)
    while "--sumo-args" in words[:-1]:  # its value starts with a dash
        at = words.index("--sumo-args")
        words[at : at + 2] = [f"--sumo-args={words[at + 1]}"]
    qualified, words = _take_qualified(words)
    current: list[type] = []
    wanted = [owner for owner in owners({}) if not fields(owner).keys().isdisjoint(_CHOOSING)]
    values: dict[str, Any] = {}
    while wanted != current:
        current = wanted
        values = vars(_parser(program, summary, current, {}, final=False)[0].parse_known_args(words)[0])
        with naming_config(values):
            wanted = list(dict.fromkeys([*current, *owners(with_config(values))]))
    given = with_config(values)
    parser, flags = _parser(program, summary, owners(given), defaults(given), final=True)
    for name, (_, field) in option_names(components_of(given) if {"-h", "--help"} & {*words} else []).items():
        if "." in name:
            parser.add_argument(flag(name), metavar="VALUE", help=describe(field).replace("%", "%%"))
    namespace, extra = parser.parse_known_args(words)
    if extra:
        word = extra[0].partition("=")[0]
        if not word.startswith("-"):
            raise InputError(f"'{word}' follows no option. See {program} --help.")
        chosen = f" with {values['controller']}" if "controller" in values else ""
        hint = suggestion(word, flags) or f" See {program}{chosen and ' --controller ' + values['controller']} --help."
        name = word[2:].replace("-", "_")
        choices = [choice for choice, owner in PART_OPTIONS.items() if name in fields(owner)]
        if word in flags:
            hint = " Give its values with no flag before them."
        elif "--reward" in flags and choices:
            hint = f" It needs {' or '.join(choices)}."
        elif "--trace" in flags and chosen and (choices or name in fields(TaskOptions)):
            hint = " A run keeps its own task, and a rule has one only with --trace or --save-replay."
        raise InputError(f"{word} is not an option of {program.split()[-1]}{chosen}.{hint}")
    return vars(namespace) | qualified
