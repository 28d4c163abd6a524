"""Flags from the option dataclasses. Values stay text here; `config` converts and checks them."""

import argparse
import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import replace
from types import ModuleType
from typing import Any, NoReturn

from tsc.config.policy import ParsedPolicy
from tsc.config.settings import TSC, Words
from tsc.config.sources import gather, option_name
from tsc.config.workers import hosts_for
from tsc.errors import InputError
from tsc.mdp.task import TaskOptions
from tsc.options import Field, as_typed, flag, flags_of

Groups = dict[str, dict[str, Field]]  # the options under each heading of --help
_HELP = ("-h", "--help")
_HEADINGS = {  # where the name of the class or the importer is no good one
    "Common": "output options",
    "Grid": "options that vary others",
    "Train": "training options",
    "TrainingBudget": "training options",
    "Runtime": "process options",
    "Worker": "process options",
    "Backend": "process options",
    "osm": "options for OpenStreetMap",
    "counts": "options for turning counts",
    "cityflow": "options for CityFlow",
}


class _Parser(argparse.ArgumentParser):
    def error(self, message: str) -> NoReturn:
        if missing := re.fullmatch(r"argument (\S+): expected .* argument", message):
            raise InputError(f"{missing[1]} needs a value after it.")
        raise InputError(f"{message[0].upper()}{message[1:]}. See {self.prog} --help.")


def parse(program: str, summary: str, command: ModuleType, words: Sequence[str]) -> dict[str, Any]:
    """Turn the words after a command into the keywords of its function, or print its help and exit.

    argparse reads the command's own flags. Any other is passed on as it is, since a controller may bring it.
    """
    groups = _groups(command)
    known = {name: field for options in groups.values() for name, field in options.items()}
    for_argparse, others = _split(words, known)
    namespace, stray = _parser(program, summary, command, groups).parse_known_args(for_argparse)
    if stray and stray[0].partition("=")[0] == flag(positional(command) or ""):
        raise InputError(
            f"{stray[0]} is not an option of {program.split()[-1]}. Give its values with no flag before them."
        )
    keywords = vars(namespace) | others
    if stray and (name := positional(command)) and not any(word.startswith("-") for word in stray):
        keywords[name] = [*keywords.get(name, ()), *stray]  # they may stand on both sides of a flag
    elif stray:
        raise InputError(f"'{stray[0]}' follows no option. See {program} --help.")
    if any(word in _HELP for word in words):
        if hasattr(command, "policies"):
            settings = gather(keywords)
            with hosts_for(settings) as hosts:
                groups = _with_policies(groups, command.policies(settings, hosts))
        parser = _parser(program, summary, command, groups)
        parser.print_help()
        parser.exit()
    return keywords


def describe(field: Field) -> str:
    """Write an option's help, with its choices and its default."""
    facts = [", ".join(field.choices)] if field.choices else []
    if field.default is True:
        facts.append("default: on")
    elif field.default is not None and field.default is not False and as_typed(field.default):
        facts.append(f"default: {as_typed(field.default)}")
    return f"{field.help} ({'; '.join(facts)})" if facts else field.help


def title(options_class: type) -> str:
    """Name a class of options for a heading, as in 'timing options'."""
    name = options_class.__qualname__.replace(".", "").removesuffix("Options").removesuffix("Option")
    if options_class.__module__.startswith("tsc.importers."):
        name = options_class.__module__.split(".")[2]
    return _HEADINGS.get(name, f"{name.lower()} options")


def positional(command: ModuleType) -> str | None:
    """Name the option of a command whose values are typed with no flag before them, if it has one."""
    return getattr(command.OPTIONS[0], "positional", None)


def _groups(command: ModuleType) -> Groups:
    """Arrange a command's options under headings, with the everyday ones first."""
    flags = flags_of(*command.OPTIONS)
    groups = {"everyday options": {name: flags.pop(name) for name in command.EVERYDAY}}
    for options_class in command.OPTIONS:
        group = groups.setdefault(title(options_class), {})
        group |= {name: flags.pop(name) for name in flags_of(options_class) if name in flags}
    return groups


def _with_policies(groups: Groups, policies: Sequence[ParsedPolicy]) -> Groups:
    """Add the options that come with the chosen controllers, each with the value that it has for them."""
    shown = {heading: dict(options) for heading, options in groups.items()}
    if len(policies) == 1:  # its algorithm may have other defaults for the command's own options
        for options in shown.values():
            for name, field in options.items():
                options[name] = replace(field, default=policies[0].defaults.get(name, field.default))
    for parsed in policies:
        for name, field in parsed.general.items():
            heading = "task options" if name in flags_of(TaskOptions) else "policy options"
            shown.setdefault(heading, {})[name] = replace(field, default=parsed.general_values[name])
        for name, claim in parsed.claims.items():
            heading = f"options of the {claim.role} {claim.label.replace('_', '-')}"
            shown.setdefault(heading, {})[name] = replace(claim.field, default=claim.value)
    # Where a component has the name of one of tsc's options, only its key has a prefix so far.
    clashes = {claim.field.name for parsed in policies for name, claim in parsed.claims.items() if "." in name}
    return {
        heading: {TSC + name if name in clashes else name: field for name, field in options.items()}
        for heading, options in shown.items()
    }


def _parser(program: str, summary: str, command: ModuleType, groups: Groups) -> _Parser:
    """Make the parser for these options. Of two with one name, the first is shown."""
    parser = _Parser(
        program, f"{program} [options]", summary, add_help=False, allow_abbrev=False, argument_default=argparse.SUPPRESS
    )
    added = set()
    for heading, options in groups.items():
        group = parser.add_argument_group(heading)
        for name, field in options.items():
            if name in added:
                continue
            added.add(name)
            text = describe(field).replace("%", "%%")
            if name == positional(command):
                word = name.removesuffix("s").upper()
                parser.usage = f"{program} {word} [{word} ...] [options]"
                group.add_argument(name, nargs="*", metavar=word, help=text)
            elif field.is_switch:
                group.add_argument(flag(name), action=argparse.BooleanOptionalAction, help=text)
            else:
                many: dict[str, Any] = {"nargs": "+", "action": "extend"} if field.many else {}
                metavar = {int: "N", float: "X"}.get(field.kind, "VALUE")
                group.add_argument(flag(name), metavar=metavar, help=text, **many)
    return parser


def _split(words: Sequence[str], known: Mapping[str, Field]) -> tuple[list[str], dict[str, Any]]:
    """Part the words into those that are for argparse, and the values of all other flags by name."""
    flags = {flag(name) for name in known} | {flag(f"no_{name}") for name, field in known.items() if field.is_switch}
    for_argparse: list[str] = []
    others: dict[str, list[list[str]]] = {}  # the words after each time that a flag was given
    taking, remaining = for_argparse, iter(words)
    for word in remaining:
        if word == "--":
            for_argparse += [word, *remaining]
        elif word in _HELP:
            taking = for_argparse
        elif not word.startswith("--"):
            taking.append(word)
        else:
            key, equals, value = word.partition("=")
            name = option_name(key)
            if name.removeprefix(TSC) == "sumo_args" and not equals:  # its value starts with a dash
                equals, value = "=", _value_of(word, remaining)
            if flag(name) in flags:
                taking = for_argparse
                taking.append(flag(name) + equals + value)
            else:
                taking = [value] if equals else []
                others[name] = [*others.pop(name, []), taking]
    return for_argparse, {name: _as_setting(occurrences) for name, occurrences in others.items()}


def _value_of(name: str, remaining: Iterator[str]) -> str:
    """Take the next word as the value of a flag."""
    value = next(remaining, None)
    if value is None:
        raise InputError(f"{name} needs a value after it.")
    return value


def _as_setting(occurrences: list[list[str]]) -> str | Words:
    """Give the one word that followed a flag, or else all that did."""
    words = Words(occurrences)
    return words[0] if len(words) == len(occurrences) == 1 else words
