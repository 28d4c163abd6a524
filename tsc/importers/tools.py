"""What all importers need: the text of a file, SUMO's tools, and the scenario's configuration."""

import re
from collections.abc import Mapping
from pathlib import Path
from subprocess import CompletedProcess
from xml.etree import ElementTree
from xml.parsers import expat

from tsc import disks
from tsc.errors import DiskError, InputError, RunError
from tsc.scenario import install
from tsc.scenario.xmlfiles import open_xml, reading
from tsc.store.files import decode

MAX_BYTES = 256 * 2**20  # of one file, unpacked
NETWORK = "network.net.xml"
ROUTES = "demand.rou.xml"


def read_bytes(path: Path) -> bytes:
    """Read a plain or gzipped file, unless it is larger than MAX_BYTES."""
    with reading(path), open_xml(path) as file:
        content = file.read(MAX_BYTES + 1)
    if len(content) > MAX_BYTES:
        raise InputError(f"{path} holds more than {MAX_BYTES >> 20} MiB, the limit for an import. Use a part of it.")
    return content


def read_text(path: Path) -> str:
    """Read a plain or gzipped file as text, in whichever encoding it was saved."""
    return decode(read_bytes(path))


def run_tool(name: str, *arguments: object, folder: Path, source: object) -> CompletedProcess[str]:
    """Run a program such as netconvert, or a script such as routeSampler.py. A failure is blamed on `source`.

    Name files from `folder`, where it runs: SUMO takes a comma in a path for a list, and records paths in its output.
    """
    before = _xml_files(folder)
    try:
        done = install.run(name, *map(str, arguments), folder=folder)
    except DiskError:
        raise
    except RunError:
        raise InputError(
            f"SUMO's {name} did not finish with {source} within {install.LOAD_SECONDS} s. Use a part of the data."
        ) from None
    if done.returncode:
        last = done.stderr.strip().rpartition("\n")[2]
        reason = install.errors_in(done.stderr) or last or f"it ended with status {done.returncode}"
        raise InputError(f"SUMO's {name} cannot convert {source}: {reason.rstrip('.')}. Correct that in the file.")
    if any(_is_cut(path) for path, _ in _xml_files(folder) - before):  # as under a quota, where the disk has room
        raise disks.cannot_write(folder, f"SUMO's {name} could not finish its output")
    return done


def _xml_files(folder: Path) -> set[tuple[Path, int]]:
    """List the XML files in `folder`, each with the time of its last change."""
    return {(path, path.stat().st_mtime_ns) for path in folder.glob("*.xml")}


def _is_cut(path: Path) -> bool:
    """Say whether a file is good XML as far as it goes, but lacks its end."""
    parser = expat.ParserCreate()
    try:
        parser.Parse(path.read_bytes(), False)
    except expat.ExpatError:
        return False
    try:
        parser.Parse(b"", True)
    except expat.ExpatError:
        return True
    return False


def add(parent: ElementTree.Element, tag: str, attributes: Mapping[str, object]) -> ElementTree.Element:
    """Add a child element and return it. Attributes become text, and those that are None are left out."""
    texts = {name: str(value) for name, value in attributes.items() if value is not None}
    return ElementTree.SubElement(parent, tag, texts)


def write_xml(path: Path, root: ElementTree.Element) -> None:
    ElementTree.indent(root, "    ")
    path.write_bytes(ElementTree.tostring(root, encoding="utf-8", xml_declaration=True) + b"\n")


def netconvert(plain: Mapping[str, ElementTree.Element], *options: object, folder: Path, source: object) -> None:
    """Build NETWORK in `folder` from SUMO's plain files, given by their kind: node, edge, connection or tllogic."""
    for kind, root in plain.items():
        write_xml(folder / f"{kind}.xml", root)
    inputs = (f"--{kind}-files={kind}.xml" for kind in plain)
    run_tool("netconvert", *inputs, *options, "--output-file", NETWORK, folder=folder, source=source)


def write_config(folder: Path, end: float, settings: Mapping[str, object] | None = None) -> Path:
    """Write the .sumocfg for NETWORK and ROUTES, from 0 to `end` seconds, with further `settings` of SUMO."""
    options = {"net-file": NETWORK, "route-files": ROUTES, "begin": 0, "end": f"{end:.10g}", **(settings or {})}
    root = ElementTree.Element("configuration")
    for name, value in options.items():
        add(root, name, {"value": value})
    path = folder / (re.sub(r"[^\w-]+", "_", folder.name) + ".sumocfg")  # tsc names a scenario after this file
    write_xml(path, root)
    return path
