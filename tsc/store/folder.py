"""A run folder: its lock, its run.json and its log."""

import itertools
import json
import os
import platform
import re
import shutil
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from importlib import metadata
from pathlib import Path
from typing import Any

from filelock import FileLock, Timeout

from tsc import disks, interrupts, plugins
from tsc.errors import DiskError, InputError
from tsc.store.files import json_bytes, slug, write_atomically
from tsc.store.migrate import RUN_FORMAT, upgrade_record
from tsc.version import VERSION

EPISODE_COLUMNS = ("kind", "seed", "delay", "travel_time", "vehicles", "arrived", "undeparted", "gridlock")
PROGRESS_COLUMNS = ("seconds", "signal", "updates", "replay_size", "transitions")
_LOCK = ".lock"
_MOST_SUMO_LINES = 200  # per episode


def read_record(path: Path) -> dict[str, Any]:
    """Read the run.json in the folder `path`, in today's format."""
    file = path / "run.json"
    if not file.is_file():
        state = "has no run.json" if path.is_dir() else "is not a folder"
        raise InputError(f"{path} {state}. Name a folder that a run wrote, or start the run again.")
    try:
        record = json.loads(file.read_bytes())
        if record["format"] > RUN_FORMAT:
            raise InputError(f"{path} was written by a newer tsc (format {record['format']}). Upgrade tsc to open it.")
        if not (isinstance(record["command"], str) and isinstance(record["options"], dict)):
            raise TypeError
        return upgrade_record(record)
    except (ValueError, KeyError, TypeError, AttributeError, RecursionError):
        raise InputError(f"{file} is damaged. Restore it from a copy, or start the run again.") from None


def versions() -> dict[str, str]:
    """Look up the versions of tsc, Python and the packages that decide a result."""
    packages = {"sumo": "eclipse-sumo", "torch": "torch", "numpy": "numpy"}
    return {
        "tsc": VERSION,
        "python": platform.python_version(),
        **{name: metadata.version(package) for name, package in packages.items()},
    }


def fresh_path(*words: str) -> Path:
    """Make a new folder under runs/, named after the time and the `words`."""
    stem = "-".join([time.strftime("%Y%m%d-%H%M%S"), *map(slug, words)])
    for number in itertools.count(1):
        path = Path("runs") / (stem if number == 1 else f"{stem}-{number}")
        try:
            path.mkdir(parents=True)
        except FileExistsError:
            continue
        except OSError as error:
            raise InputError(f"{path} cannot be made ({error.strerror}). Give another folder with --out.") from None
        break
    return path


def is_vacant(path: Path) -> bool:
    """Say whether a new run can be written to `path` without losing anything."""
    return not path.exists() or (
        path.is_dir() and {entry.name for entry in path.iterdir()} <= {_LOCK, ".run.json.partial"}
    )


def continued_record(path: Path, command: str) -> dict[str, Any] | None:
    """Read the record of the study that a `command` goes on with in `path`. Returns None if the folder is vacant."""
    if is_vacant(path):
        return None
    if (path / "run.json").is_file() and (record := read_record(path))["command"] == command:
        return record
    raise InputError(f"{path} already holds files or results, which are never overwritten. Give another --out.")


@contextmanager
def building(out: Path) -> Iterator[Path]:
    """Give the block an empty folder, which becomes `out` if all goes well."""
    target = Path(os.path.abspath(out))

    def refuse_taken() -> None:
        if os.path.lexists(target) and not (target.is_dir() and not any(target.iterdir())):
            raise InputError(f"{out} is not an empty folder, and nothing is ever overwritten. Give another --out.")

    try:
        refuse_taken()
        beside = next(parent for parent in target.parents if parent.exists())  # on the same disk
        scratch = tempfile.TemporaryDirectory(prefix=".tsc-", dir=beside.resolve())
    except OSError as error:
        raise InputError(f"{out} cannot be written to ({error.strerror}). Give another --out.") from None
    with scratch:
        folder = Path(scratch.name, target.name)
        try:
            with disks.writing_to(folder):
                folder.mkdir()
                yield folder
        except InputError as error:
            raise InputError(str(error).replace(str(folder), str(out))) from None
        except DiskError as error:
            inside = re.escape(str(folder)) + "[^:]*"  # what lay in it is about to go
            raise DiskError(re.sub(inside, lambda _: str(out), str(error))) from None
        refuse_taken()
        interrupts.check()
        with interrupts.postponed():
            if target.exists():  # a shell may stand in it
                for entry in list(folder.iterdir()):
                    shutil.move(entry, target)
            else:
                target.parent.mkdir(parents=True, exist_ok=True)
                folder.rename(target)


class RunFolder:
    """A folder that this process alone writes to."""

    def __init__(self, path: Path, record: dict[str, Any]) -> None:
        self.path, self.record = path, record

    def update(self, **changes: Any) -> None:
        """Change keys of run.json."""
        self.record.update(changes)
        write_atomically(self.path / "run.json", json_bytes(self.record))

    def log(self, text: str) -> None:
        """Add lines to log.txt, each with the time."""
        stamp = time.strftime("%Y-%m-%d %H:%M:%S")
        with (self.path / "log.txt").open("a", encoding="utf-8") as file:
            file.writelines(f"{stamp} {line}\n" for line in text.splitlines())

    def log_sumo(self, seed: int, messages: str) -> None:
        """Add the first of SUMO's messages from one episode to the log."""
        lines = messages.splitlines()
        if len(lines) > _MOST_SUMO_LINES:
            lines[_MOST_SUMO_LINES:] = [f"... and {len(lines) - _MOST_SUMO_LINES} more lines"]
        if lines:
            self.log("\n".join(f"SUMO, seed {seed}: {line}" for line in lines))


def episode_outputs(folder: Path, kind: str, seed: int, updates: int | None = None) -> Path:
    """Name the folder for SUMO's outputs of one episode. Validation repeats its seeds, so it adds the `updates`."""
    return folder / "sumo" / "-".join([kind, str(seed), *([] if updates is None else [str(updates)])])


@contextmanager
def writing_run(path: Path, record: dict[str, Any], existing: bool = False) -> Iterator[RunFolder]:
    """Lock a new or an `existing` run folder, write its `record`, and keep its status true however the block ends."""
    taken = InputError(f"{path} is not an empty folder, and results are never overwritten. Give another --out.")
    if not existing and not is_vacant(path):
        raise taken
    lock = FileLock(path / _LOCK, timeout=0)  # the system frees it when its holder dies
    try:
        path.mkdir(parents=True, exist_ok=True)
        lock.acquire()
    except Timeout:
        raise InputError(f"Another process is working in {path}. Wait for it, or stop it first.") from None
    except OSError as error:
        raise InputError(f"{path} cannot be written to ({error.strerror}). Give another --out.") from None
    try:
        if not existing and not is_vacant(path):
            raise taken
        folder = RunFolder(path, {**record, "format": RUN_FORMAT, "versions": versions()})
        try:
            folder.update(status="running", error=None)
            yield folder
            interrupts.check()
            folder.update(status="done")
        except BaseException as error:
            stopped = isinstance(error, KeyboardInterrupt) or interrupts.requested()
            cause = f"Your code {text}" if (text := plugins.user_failure(error)) else str(error)
            with suppress(OSError):
                folder.update(status="interrupted" if stopped else "failed", error=None if stopped else cause)
                folder.log("Interrupted." if stopped else f"Failed: {cause}")
            if stopped or text:
                raise
            if full := disks.full_disk_behind(error, path):
                raise full from None
            if isinstance(error, OSError) and not isinstance(error, ConnectionError):
                raise disks.cannot_write(Path(error.filename or path), error.strerror or str(error)) from error
            raise
    finally:
        lock.release()
