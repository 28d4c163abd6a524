"""Send a job or a task to a machine that cannot see our files, together with all the files that it reads."""

import io
import pickle
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tsc.plugins.code import Code
from tsc.runtime.rotation import Member
from tsc.scenario.description import Scenario
from tsc.store.checkpoints import Checkpoint
from tsc.store.files import write_atomically

Files = dict[str, bytes]  # by their paths within a folder


def read_files(folder: Path) -> Files:
    """Read all files below a folder."""
    return {path.relative_to(folder).as_posix(): path.read_bytes() for path in folder.rglob("*") if path.is_file()}


def write_files(files: Mapping[str, bytes], folder: Path) -> Path:
    """Write files below a folder, and return it. A run's record comes last, so that a folder that has one is whole."""
    for name in sorted(files, key=lambda name: name == "run.json"):
        (folder / name).parent.mkdir(parents=True, exist_ok=True)
        write_atomically(folder / name, files[name])
    return folder


class _Bundle(NamedTuple):
    """Something that points to files, and a reference to their contents in the cluster's store."""

    thing: Scenario | Member | Checkpoint | Code
    reference: Any


class Shipment(NamedTuple):
    """A pickled object, in which each thing that points to files stands as the number of a bundle."""

    pickled: bytes
    bundles: list[_Bundle]

    def unpack(self, folder: Path, fetch: Callable[[Any], Any]) -> Any:
        """Write the files below `folder`, and give the object with its paths there. `fetch` resolves a reference."""
        things = [_place(thing, fetch(stored), folder / str(at)) for at, (thing, stored) in enumerate(self.bundles)]

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, number: int) -> Any:
                return things[number]

        return Unpacker(io.BytesIO(self.pickled)).load()


class Shipper:
    """Packs objects for other machines. The same files are put into the cluster's store only once."""

    def __init__(self, store: Callable[[Any], Any]) -> None:
        """`store` puts a value into the cluster's store, and returns its reference."""
        self._store = store
        self._references: dict[object, Any] = {}

    def pack(self, value: Any, with_rotation: bool = True) -> Shipment:
        """Pack any object. Without `with_rotation`, the scenarios that only a training's actors load stay behind."""
        kinds = (Scenario, Checkpoint, Code, Member) if with_rotation else (Scenario, Checkpoint, Code)
        bundles: list[_Bundle] = []
        numbers: dict[int, int] = {}
        reference_to = self._reference_to

        class Packer(pickle.Pickler):
            def persistent_id(self, thing: Any) -> int | None:
                if not isinstance(thing, kinds):
                    return None
                if id(thing) not in numbers:
                    numbers[id(thing)] = len(bundles)
                    bundles.append(_Bundle(thing, reference_to(thing)))
                return numbers[id(thing)]

        Packer(pickled := io.BytesIO()).dump(value)
        return Shipment(pickled.getvalue(), bundles)

    def _reference_to(self, thing: Any) -> Any:
        key = (type(thing), tuple(thing.files)) if isinstance(thing, Scenario | Member) else repr(thing)
        if key not in self._references:
            self._references[key] = self._store(_contents(thing))
        return self._references[key]


def _contents(thing: Scenario | Member | Checkpoint | Code) -> Any:
    """Read the files that `thing` points to."""
    if isinstance(thing, Checkpoint):
        return {name: (thing.path / name).read_bytes() for name in thing.files}
    if isinstance(thing, Code):
        thing.hold_nearby()
        ledger = thing.ledger()
        return ledger, {path: thing.content(sha256) for path, sha256 in ledger.copies.items()}
    names = thing.relative_names() if isinstance(thing, Scenario) else thing.files
    return {name: path.read_bytes() for path, name in names.items()}


def _place(thing: Scenario | Member | Checkpoint | Code, contents: Any, folder: Path) -> Any:
    """Write what `_contents` has read into `folder`, and give `thing` as it is there."""
    folder.mkdir(parents=True)
    if isinstance(thing, Code):
        ledger, copies = contents
        return Code.of_contents(thing.files, ledger, copies, folder.resolve())
    write_files(contents, folder)
    return replace(thing, path=folder) if isinstance(thing, Checkpoint) else thing.moved_to(folder)
