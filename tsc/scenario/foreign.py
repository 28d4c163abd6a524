"""Recognise the files that `tsc-run import` makes a scenario of."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from tsc.errors import InputError
from tsc.scenario.xmlfiles import open_xml, reading

KINDS = {"osm": "an OpenStreetMap file", "cityflow": "a CityFlow file", "counts": "a table of turning counts"}
WORKBOOK = (b"PK\x03\x04", b"\xd0\xcf\x11\xe0")  # how .xlsx and .xls begin
_HEAD_BYTES = 2**14
_AS_XML = "Export the map as OpenStreetMap XML (.osm)"
_UNREADABLE = {
    rb"\A.{0,8}OSMHeader": "an OpenStreetMap PBF file. Convert it with: osmium cat map.osm.pbf -o map.osm",
    rb'\A\W*\{.*"(osm3s|FeatureCollection)"': f"a map in JSON. {_AS_XML}",
    rb"\ABZh\d": "packed with bzip2. Unpack it",
}


def kind_of(path: Path) -> str | None:
    """Find which of `KINDS` a file is, if any. Its first bytes decide, as a download often has no telling name."""
    with reading(path), open_xml(path) as file:
        head = file.read(_HEAD_BYTES).replace(b"\0", b"")  # which leaves the letters of UTF-16
    if head.startswith(WORKBOOK):
        return "counts"
    for pattern, what in _UNREADABLE.items():
        if re.match(pattern, head, re.DOTALL):
            raise InputError(f"{path} is {what}, and give the result to tsc-run import.")
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if re.match(rb"\W*<", head):
        if suffix == ".xls":
            raise InputError(f"{path} is a web page or XML under the name of a workbook. Save it as .xlsx or CSV.")
        return "osm" if re.search(rb"<osm[\s>]", head) else None
    if suffix in (".csv", ".tsv", ".xls", ".xlsx"):
        return "counts"
    if suffix == ".json" or re.match(rb"\W*[\[{]\s*[{\"\]]", head):
        return "cityflow"
    return "counts" if re.search(rb"(?i)intid|\b[nsew]b[ _]?[ltr]|(north|south|east|west)bound", head) else None


def command(*words: object) -> str:
    """Write a tsc-run command line that the user's shell takes as these words."""
    line = ["tsc-run", *map(str, words)]
    return subprocess.list2cmdline(line) if os.name == "nt" else shlex.join(line)


def as_argument(path: Path) -> str:
    """Spell a path so that no parser takes it for a flag."""
    return os.path.join(os.curdir, path) if str(path).startswith("-") else str(path)


def default_folder(path: Path) -> Path:
    """Name the folder for the scenario made from a file: town.osm.gz gives town."""
    name = path.name.lstrip(".").partition(".")[0]
    return Path(f"{name}-scenario" if Path(name).is_file() else name)


def refuse_foreign(path: Path) -> None:
    """Refuse a file that must be imported first, and give the command that does so."""
    if kind := kind_of(path):
        line = command("import", as_argument(path), "--out", as_argument(default_folder(path)))
        both = " (a roadnet and its flows go in together)" if kind == "cityflow" else ""
        raise InputError(f"{path} is {KINDS[kind]}, not a SUMO scenario. Make one of it first{both}: {line}")
