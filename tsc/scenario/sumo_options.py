"""Read SUMO's options, from a .sumocfg or from --sumo-args, under their main names."""

import os
import re
import shlex
import tempfile
from collections.abc import Callable, Mapping
from functools import cache, lru_cache
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from tsc.errors import InputError, suggestion
from tsc.scenario import install
from tsc.scenario.xmlfiles import elements, located, read_tree

INPUTS = frozenset(
    {
        "net-file",
        "route-files",
        "additional-files",
        "weight-files",
        "load-state",
        "fcd-output.filter-edges.input-file",
        "device.ssm.filter-edges.input-file",
        "astar.all-distances",
        "astar.landmark-distances",
        "phemlight-path",
        "device.fcd-replay.files",
        "gui-settings-file",
        "edgedata-files",
        "alternative-net-file",
        "selection-file",
    }
)

# Each of these would let a run lose travellers or their waits from the score, or ignore its seed.
SCORING = {
    "random": "false",
    "time-to-teleport": "-1",
    "time-to-teleport.highways": "0",
    "time-to-teleport.disconnected": "-1",
    "time-to-teleport.bidi": "-1",
    "time-to-teleport.ride": "-1",
    "time-to-teleport.railsignal-deadlock": "-1",
    "max-depart-delay": "-1",
    "pedestrian.striping.jamtime": "-1",  # after it, a person walks through a red
    "collision.action": "warn",
    "intermodal-collision.action": "warn",
    "tripinfo-output.write-unfinished": "true",
    "tripinfo-output.write-undeparted": "true",
}

# We read these outputs ourselves, so SUMO writes them for us and the scenario gets a copy.
SCORED_OUTPUTS = ("tripinfo-output", "personinfo-output", "statistic-output")
NOWHERE = ("NUL", "nul", "/dev/null")
_AT_THE_START = {name: f"${{{name}}}" for name in ("PID", "LOCALTIME", "UTC")}  # filled in anew for each episode

# These would print, wait for another client, stop SUMO from simulating, or hide vehicles from its records and its log.
IGNORED = frozenset(
    {
        "seed",
        "verbose",
        "print-options",
        "help",
        "version",
        "duration-log.statistics",
        "remote-port",
        "num-clients",
        "configuration-file",
        "save-configuration",
        "save-template",
        "save-schema",
        "language",
        "aggregate-warnings",
        "device.tripinfo.deterministic",
        "device.tripinfo.explicit",
    }
)


@cache
def _template() -> tuple[dict[str, str], dict[str, str]]:
    """Ask SUMO for the main name of every option and synonym, and for the type of every option."""
    root = ElementTree.fromstring(install.run("sumo", "--save-template", "stdout").stdout)
    names, kinds = {}, {}
    for entry in (entry for section in root for entry in section):
        kinds[entry.tag] = entry.get("type", "")
        names.update(dict.fromkeys([entry.tag, *entry.get("synonymes", "").split()], entry.tag))
    return names, kinds


def is_output(name: str) -> bool:
    """Say whether an option names a file that SUMO writes."""
    return name in ("device.ssm.file", "device.toc.file") or (_template()[1][name] == "FILE" and name not in INPUTS)


def _main_name(name: str, source: object) -> str:
    """Find the main name of an option or a synonym. An unknown one is refused, naming its `source`."""
    names = _template()[0]
    if name not in names:
        raise InputError(f"{source}: SUMO has no option '{name}'.{suggestion(name, names) or ' Remove it.'}")
    return names[name]


def is_on(value: str) -> bool:
    """Say whether SUMO reads this value as true."""
    return value.lower() not in ("false", "f", "0", "off", "no", "-")


def expand(value: str, variables: Mapping[str, str] = _AT_THE_START) -> str:
    """Replace `~` and `${NAME}` as SUMO does when it uses a value. It saves a configuration with them left in."""
    known = {**install.environment(), "HOME": str(Path.home()), **variables}
    return re.sub(r"\$\{(.+?)\}", lambda name: known.get(name[1], ""), re.sub(r"(^|,)~", r"\1${HOME}", value))


@lru_cache(64)
def _resolved(config: bytes) -> tuple[str, str]:
    """Have SUMO load a configuration and save it again. Returns what it saves, and its messages.

    SUMO reads a copy in its working directory, so that it leaves paths as they are and writes nothing beside them.
    """
    with tempfile.TemporaryDirectory(prefix="tsc-") as folder:
        Path(folder, "scenario.sumocfg").write_bytes(config)
        silent = ("--help=false", "--version=false", "--print-options=false")
        done = install.run("sumo", "-c", "scenario.sumocfg", "-C", "stdout", *silent, folder=Path(folder))
    return done.stdout, done.stderr


def read_config(path: Path) -> dict[str, str]:
    """Read the options of a .sumocfg as SUMO resolves them, by their main names."""
    for tag, _, parent, _ in elements(path):
        if not parent and tag in ("net", "routes", "additional", "snapshot"):
            raise InputError(f"{path} is a <{tag}> file, not a SUMO configuration. Name a .sumocfg or a .net.xml.")
    config = read_tree(path)
    for section in config.iter():
        section[:] = [entry for entry in section if entry.tag != "osg-view"]  # only builds with a 3D view know it
    saved, messages = _resolved(ElementTree.tostring(config, encoding="utf-8"))
    if unknown := re.search("No option with the name '(.+)' exists", messages):
        _main_name(unknown[1], path)
    if not saved or "While processing option" in messages:  # SUMO would go on without that option
        raise InputError(f"SUMO cannot read {path}: {install.errors_in(messages)} Correct that.")
    options = {entry.tag: entry.attrib["value"] for section in ElementTree.fromstring(saved) for entry in section}
    # In a configuration, SUMO reads %20 in a file's name as a space.
    return {name: unquote(value) if _template()[1][name] == "FILE" else value for name, value in options.items()}


def read_arguments(text: str) -> dict[str, str]:
    """Read the options in --sumo-args by their main names, and refuse those that tsc must set."""
    try:
        words = shlex.split(text.replace("\\", "/") if os.name == "nt" else text)
    except ValueError as error:
        raise InputError(f"--sumo-args cannot be split into words ({error}). Check its quotes.") from None
    options = {}
    while words:
        word = words.pop(0)
        if not word.startswith("-"):
            raise InputError(f"--sumo-args: '{word}' follows no option. Write it as \"--option value\".")
        typed, has_value, value = word.lstrip("-").partition("=")
        name = _main_name(typed, "--sumo-args")
        if not has_value:
            if _template()[1][name] == "BOOL" and (not words or words[0].startswith("-")):
                value = "true"
            elif words:
                value = words.pop(0)
            else:
                raise InputError(f"--sumo-args: {word} needs a value. Add one after it.")
        if name == "seed" or SCORING.get(name, value) != value:
            raise InputError(f"--sumo-args: {word} is set by tsc, so that all runs are scored alike. Remove it.")
        options[name] = value
    return options


def absolute_arguments(text: str, locate: Callable[[str], str] = str) -> str:
    """Rewrite --sumo-args so that they mean the same from any working directory. `locate` finds each input file."""
    options, files = read_arguments(text), {}
    for name in options.keys() & INPUTS:
        listed = [file.strip() for file in expand(options[name]).split(",") if file.strip()]
        files[name] = ",".join(str(located(Path.cwd() / locate(file))) for file in listed)
    return shlex.join(f"--{name}={value}" for name, value in (options | files).items()) if files else text


def files_in(value: str, folder: Path) -> tuple[Path, ...]:
    """Split a SUMO list of files into absolute paths. Relative ones start at `folder`."""
    return tuple(located(folder / name.strip()) for name in expand(value).split(",") if name.strip())
