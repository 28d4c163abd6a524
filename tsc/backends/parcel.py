"""A task with all the files that it reads, for a machine that cannot see ours."""

import hashlib
import io
import json
import pickle
import shutil
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tsc import plugins
from tsc.plugins.snapshot import MANIFEST, Snapshot
from tsc.runtime.job import TrainOptions
from tsc.scenario.description import Scenario
from tsc.store.files import write_atomically
from tsc.store.shipped import is_shipped

Files = dict[str, bytes]  # by their paths within a folder
_RECORD = "run.json"


def scenario_files(scenario: Scenario) -> Files:
    return {name: path.read_bytes() for path, name in scenario.relative_names().items()}


def code_files(snapshot: Snapshot) -> Files:
    return {name: own.read_bytes() if isinstance(own, Path) else own for name, own in snapshot.contents().items()}


def _folder_files(folder: Path) -> Files:
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write_files(files: Mapping[str, bytes], folder: Path) -> Path:
    """A run's record comes last, so that a folder that has one is whole."""
    for name in sorted(files, key=lambda name: name == _RECORD):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, files[name])
    return folder


class Outcome(NamedTuple):
    result: Any
    folders: list[Files]  # those that the task filled
    read: list[dict[str, dict[str, str]]]  # for each snapshot, the files that the user's code was found to read


class Parcel:
    """It is made where the task is planned, is `run` elsewhere, and then `deliver`s the outcome."""

    def __init__(self, function: Callable[..., Any], arguments: tuple[Any, ...]) -> None:
        self._folders = [own for own in arguments if isinstance(own, Path)]
        self._snapshots: list[Snapshot] = []
        _Packer(buffer := io.BytesIO(), self._snapshots).dump((function, arguments))
        self.content = (buffer.getvalue(), [code_files(own) for own in self._snapshots])

    @staticmethod
    def run(content: tuple[bytes, list[Files]], scratch: Path, attempt: Callable[..., Any]) -> Outcome:
        snapshots = [
            plugins.stored_snapshot(files.__getitem__, Path(hashlib.sha256(files[MANIFEST]).hexdigest()))
            for files in content[1]
        ]
        unpacker = _Unpacker(io.BytesIO(content[0]), snapshots, scratch)
        function, arguments = unpacker.load()
        arguments = [scratch / f"out-{at}" if isinstance(own, Path) else own for at, own in enumerate(arguments)]
        result = attempt(function, arguments)
        folders = [_folder_files(own) for own in arguments if isinstance(own, Path)]
        for files in (files for files in folders if _RECORD in files):
            for here, there in unpacker.sources.items():
                files[_RECORD] = files[_RECORD].replace(_quoted(here), _quoted(there))
        return Outcome(result, folders, [{name: own.inputs(name) for name in ("modules", "data")} for own in snapshots])

    def deliver(self, outcome: Outcome) -> Any:
        for snapshot, tables in zip(self._snapshots, outcome.read, strict=True):
            for table, paths in tables.items():
                for path in paths:
                    snapshot.keep(Path(path), table)
        for folder, files in zip(self._folders, outcome.folders, strict=True):
            (folder / _RECORD).unlink(missing_ok=True)
            shutil.rmtree(folder, ignore_errors=True)
            write_files(files, folder)
        return outcome.result


def _quoted(path: str) -> bytes:
    return json.dumps(path, ensure_ascii=False).encode()


class _Packer(pickle.Pickler):
    """Whatever points to our files is replaced by their contents."""

    def __init__(self, buffer: io.BytesIO, snapshots: list[Snapshot]) -> None:
        super().__init__(buffer)
        self._snapshots = snapshots

    def persistent_id(self, thing: Any) -> bytes | None:
        if isinstance(thing, Scenario):
            return pickle.dumps((thing, scenario_files(thing)))
        if isinstance(thing, TrainOptions):
            runs = filter(None, (thing.load_weights, *thing.load_replay))
            return pickle.dumps((thing, {run: _folder_files(Path(run)) for run in runs if not is_shipped(run)}))
        snapshot = plugins.snapshot_of([thing]) if isinstance(thing, str) and ".py:" in thing else thing
        if not isinstance(snapshot, Snapshot):
            return None
        if snapshot not in self._snapshots:
            self._snapshots.append(snapshot)
        return pickle.dumps((thing if isinstance(thing, str) else None, self._snapshots.index(snapshot)))


class _Unpacker(pickle.Unpickler):
    def __init__(self, buffer: io.BytesIO, snapshots: list[Snapshot], scratch: Path) -> None:
        super().__init__(buffer)
        self._snapshots, self._scratch, self._count = snapshots, scratch, 0
        self.sources: dict[str, str] = {}  # for the copy of each run that a training starts from, its real place

    def _place(self, files: Files) -> Path:
        self._count += 1
        return write_files(files, self._scratch / f"in-{self._count}")

    def persistent_load(self, packed: bytes) -> Any:
        thing, contents = pickle.loads(packed)
        if isinstance(thing, Scenario):
            return thing.moved_to(self._place(contents))
        if isinstance(thing, TrainOptions):
            copies = {run: str(self._place(files)) for run, files in contents.items()}
            self.sources |= {copy: run for run, copy in copies.items()}
            replays = tuple(copies.get(run, run) for run in thing.load_replay)
            return replace(thing, load_weights=copies.get(thing.load_weights, thing.load_weights), load_replay=replays)
        snapshot = self._snapshots[contents]
        return snapshot if thing is None else plugins.pinned(snapshot, thing)
