"""A user's code on another machine.

A node gets the files that the code has read, and spares of those that it is likely to read. It reports what the code
then did read. If it lacked something, its work is dropped and done again with that file.
"""

import os
from pathlib import Path
from typing import NamedTuple

from tsc.errors import RunError
from tsc.plugins.code import Code, Ledger
from tsc.plugins.files import FOLDER, files_near, names_in, unwatched
from tsc.store.code import return_outputs

_MOST_SPARE_BYTES, _MOST_SPARES = 2**25, 2000


class FilesLacking(Exception):
    """A node's code wanted a file that it was not sent. The next shipment has it."""


class Report(NamedTuple):
    """What a user's code has done in its copy on a node."""

    place: str  # tells that copy from the others
    reads: dict[str, str]
    asked_for: list[str]  # as in the ledger that the node was sent
    written: list[str]
    outputs: dict[Path, bytes]  # by the originals' paths


def contents_to_ship(code: Code) -> tuple[Ledger, dict[str, bytes]]:
    """Read the copy as a node gets it: its ledger, and each held file by its original's path."""
    code.hold_spares(_likely_reads(code))
    ledger = code.ledger()
    ledger.in_place = {}
    return ledger, {path: code.content(sha256) for path, sha256 in ledger.copies.items()}


def _likely_reads(code: Code) -> list[Path]:
    """List the small files near the code or in a folder that it lists, and the modules that it could import."""
    ledger = code.ledger()
    found_folders = [name for name, kind in ledger.kinds.items() if kind == FOLDER]
    candidates = [Path(folder, name) for folder in ledger.listings for name in names_in(folder)]
    candidates += [path for folder in code.folders for path in files_near(folder)]
    for folder in [*found_folders, *ledger.import_folders]:
        candidates += [path for path in files_near(Path(folder)) if path.suffix == ".py"]
    chosen, room = [], _MOST_SPARE_BYTES
    for path in sorted(dict.fromkeys(candidates), key=lambda path: path.suffix != ".py"):
        if os.path.isfile(path) and path.stat().st_size <= room:
            room -= path.stat().st_size
            chosen.append(path)
    return chosen[:_MOST_SPARES]


@unwatched()
def report_on(code: Code, reads: dict[str, str], with_outputs: bool = True) -> Report:
    """Describe, on a node, what the code `reads` and has written there."""
    ledger = code.ledger()
    outputs = code.outputs() if with_outputs else {}
    contents = {original: path.read_bytes() for original, path in outputs.items()}
    return Report(code.home.name, reads, ledger.asked_for, ledger.written, contents)


def take_report(code: Code, report: Report) -> None:
    """Hold here what a node has read, so that the run keeps it, and keep what the node wrote.

    Raises:
        FilesLacking: The node did not have a file as this version has it.
        RunError: Nor can it be given that file.
    """
    return_outputs(code, report.place, report.outputs)
    written = {*code.ledger().written, *report.written}
    differing = [
        key
        for key, found in report.reads.items()
        if str(code.path_of(key)) not in written and not _is_setting_of_machine(key) and code.look_up(key) != found
    ]
    for key in differing:
        if key in report.asked_for:
            raise RunError(
                f"Your code reads {code.path_of(key)}, which a node of the cluster does not have as this machine has "
                "it. Put it at that path on every node, or reach it from __file__ and keep it unhidden and below "
                "256 MiB."
            )
    if differing:
        with code.changing() as ledger:
            ledger.asked_for += differing
        raise FilesLacking(code.path_of(differing[0]))


def _is_setting_of_machine(key: str) -> bool:
    """Say whether a key is about a hidden file that is read in place, such as a library's cache of fonts."""
    return os.path.isabs(key) and any(part.startswith(".") for part in Path(key).parts)
