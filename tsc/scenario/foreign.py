"""Recognise the files that `tsc-run import` makes a scenario of."""

import os
import re
import shlex
import subprocess
from pathlib import Path

from tsc.errors import InputError
from tsc.scenario.xmlfiles import open_xml, reading

KINDS = {"osm": "an OpenStreetMap file", "cityflow": "a CityFlow file", "counts": "a table of turning counts"}
_HEAD_BYTES = 2**14
_AS_XML = "Export the map as OpenStreetMap XML (.osm)"
_UNREADABLE = {
    rb"\A.{0,8}OSMHeader": "an OpenStreetMap PBF file. Convert it with: osmium cat map.osm.pbf -o map.osm",
    rb'\A\W*\{.*"(osm3s|FeatureCollection)"': f"a map in JSON. {_AS_XML}",
    rb"\A(PK\x03\x04|\xd0\xcf\x11\xe0)": "a spreadsheet or a zip file. Save the sheet as CSV, or unpack the file",
    rb"\ABZh\d": "packed with bzip2. Unpack it",
}


def kind_of(path: Path) -> str | None:
    """One of KINDS, by how the file begins: a download often has no telling name."""
    with reading(path), open_xml(path) as file:
        head = file.read(_HEAD_BYTES).replace(b"\0", b"")  # which leaves the letters of UTF-16
    for pattern, what in _UNREADABLE.items():
        if re.match(pattern, head, re.DOTALL):
            raise InputError(f"{path} is {what}, and give the result to tsc-run import.")
    if re.match(rb"\W*<", head):
        return "osm" if re.search(rb"<osm[\s>]", head) else None
    suffix = Path(path.name.lower().removesuffix(".gz")).suffix
    if suffix in (".csv", ".tsv"):
        return "counts"
    if suffix == ".json" or re.match(rb"\W*[\[{]\s*[{\"\]]", head):
        return "cityflow"
    return "counts" if b"intid" in head.lower() else None


def command(*words: object) -> str:
    """A line that the user's shell takes as these words."""
    return (subprocess.list2cmdline if os.name == "nt" else shlex.join)(["tsc-run", *map(str, words)])


def as_argument(path: Path) -> str:
    """A path that no parser takes for a flag."""
    return os.path.join(os.curdir, path) if str(path).startswith("-") else str(path)


def default_folder(path: Path) -> Path:
    """Where the scenario of a file goes: town.osm.gz gives town."""
    name = path.name.lstrip(".").partition(".")[0]
    return Path(f"{name}-scenario" if Path(name).is_file() else name)


def refuse_foreign(path: Path) -> None:
    if kind := kind_of(path):
        line = command("import", as_argument(path), "--out", as_argument(default_folder(path)))
        both = " (a roadnet and its flows go in together)" if kind == "cityflow" else ""
        raise InputError(f"{path} is {KINDS[kind]}, not a SUMO scenario. Make one of it first{both}: {line}")
