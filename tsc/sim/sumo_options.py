"""Read SUMO's own options, from a .sumocfg or from --sumo-args, under their main names."""

import os
import shlex
from functools import cache
from pathlib import Path
from urllib.parse import unquote
from xml.etree import ElementTree

from tsc.errors import InputError, suggestion
from tsc.sim import install
from tsc.sim.xmlfiles import elements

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

# Each of these would let a run lose vehicles from the score, or ignore its seed.
SCORING = {
    "random": "false",
    "time-to-teleport": "-1",
    "time-to-teleport.highways": "0",
    "time-to-teleport.disconnected": "-1",
    "max-depart-delay": "-1",
    "collision.action": "warn",
    "device.tripinfo.probability": "1",
    "tripinfo-output.write-unfinished": "true",
    "tripinfo-output.write-undeparted": "true",
}

# These would print, wait for another client, or stop SUMO from simulating.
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
        "output.format",
        "device.tripinfo.explicit",
    }
)


@cache
def _template() -> tuple[dict[str, str], dict[str, str]]:
    """The main name of every option and synonym, and the type of every option."""
    root = ElementTree.fromstring(install.run("sumo", "--save-template", "stdout").stdout)
    names, kinds = {}, {}
    for entry in (entry for section in root for entry in section):
        kinds[entry.tag] = entry.get("type", "")
        names.update(dict.fromkeys([entry.tag, *entry.get("synonymes", "").split()], entry.tag))
    return names, kinds


def is_output(name: str) -> bool:
    return name in ("device.ssm.file", "device.toc.file") or (_template()[1][name] == "FILE" and name not in INPUTS)


def _main_name(name: str, source: object) -> str:
    names = _template()[0]
    if name not in names:
        raise InputError(f"{source}: SUMO has no option '{name}'.{suggestion(name, names) or ' Remove it.'}")
    return names[name]


def read_config(path: Path) -> dict[str, str]:
    options = {}
    for tag, attributes, parent, _ in elements(path):
        if not parent and tag in ("net", "routes", "additional"):
            raise InputError(f"{path} is a <{tag}> file, not a SUMO configuration. Name a .sumocfg or a .net.xml.")
        if value := attributes.get("value", attributes.get("v")):
            options[_main_name(tag, path)] = os.path.expandvars(value)
    return options


def read_arguments(text: str) -> dict[str, str]:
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


def absolute_arguments(text: str) -> str:
    """--sumo-args, written so that they mean the same from any working directory."""
    options = read_arguments(text)
    files = {name: ",".join(map(str, files_in(options[name], Path.cwd()))) for name in options.keys() & INPUTS}
    return shlex.join(f"--{name}={value}" for name, value in (options | files).items()) if files else text


def files_in(value: str, folder: Path) -> tuple[Path, ...]:
    """The files of a SUMO file list. SUMO's own tools write a space in a name as %20."""
    names = [name.strip() for name in value.split(",") if name.strip()]
    return tuple((folder / (name if (folder / name).exists() else unquote(name))).resolve() for name in names)
