"""Send a job or a task to a machine that cannot see our files, together with all the files that it reads."""

import io
import pickle
import secrets
import tempfile
from collections.abc import Callable, Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from tsc.backends.ray.code import contents_to_ship
from tsc.plugins.code import Code
from tsc.runtime.rotation import Member
from tsc.scenario.description import Scenario
from tsc.store.checkpoints import Checkpoint
from tsc.store.files import write_atomically

Files = dict[str, bytes]  # by their paths within a folder
_last_code: dict[str, tuple[Code, Any]] = {}  # on a node, a copy and its folder, by the bundle's token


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
    token: str  # the same for the same contents


class Shipment(NamedTuple):
    """A pickled object, in which each thing that points to files stands as the number of a bundle."""

    pickled: bytes
    bundles: list[_Bundle]

    def unpack(self, folder: Path, fetch: Callable[[Any], Any]) -> Any:
        """Write the files below `folder`, and give the object with its paths there. `fetch` resolves a reference."""
        things = [_place(bundle, fetch, folder / str(number)) for number, bundle in enumerate(self.bundles)]

        class Unpacker(pickle.Unpickler):
            def persistent_load(self, number: int) -> Any:
                return things[number]

        return Unpacker(io.BytesIO(self.pickled)).load()


class Shipper:
    """Packs objects for other machines. The same files are put into the cluster's store only once."""

    def __init__(self, store: Callable[[Any], Any]) -> None:
        """`store` puts a value into the cluster's store, and returns its reference."""
        self._store = store
        self._stored: dict[object, tuple[Any, str]] = {}  # the reference and the token of each bundle

    def pack(self, value: Any, with_rotation: bool = True) -> Shipment:
        """Pack any object. Without `with_rotation`, the scenarios that only a training's actors load stay behind."""
        kinds = (Scenario, Checkpoint, Code, Member) if with_rotation else (Scenario, Checkpoint, Code)
        bundles: list[_Bundle] = []
        numbers: dict[int, int] = {}
        bundle_of = self._bundle_of

        class Packer(pickle.Pickler):
            def persistent_id(self, thing: Any) -> int | None:
                if not isinstance(thing, kinds):
                    return None
                if id(thing) not in numbers:
                    numbers[id(thing)] = len(bundles)
                    bundles.append(bundle_of(thing))
                return numbers[id(thing)]

        pickled = io.BytesIO()
        Packer(pickled).dump(value)
        return Shipment(pickled.getvalue(), bundles)

    def forget(self, code: Code) -> None:
        """Have the next shipment of this code read its files again, since it now holds more."""
        self._stored.pop(repr(code), None)

    def _bundle_of(self, thing: Any) -> _Bundle:
        """Put the files that `thing` points to into the store, unless they are there."""
        key = (type(thing), tuple(thing.files)) if isinstance(thing, Scenario | Member) else repr(thing)
        if key not in self._stored:
            self._stored[key] = (self._store(_contents(thing)), secrets.token_hex(8))
        return _Bundle(thing, *self._stored[key])


def _contents(thing: Scenario | Member | Checkpoint | Code) -> Any:
    """Read the files that `thing` points to."""
    if isinstance(thing, Checkpoint):
        return {name: (thing.path / name).read_bytes() for name in thing.files}
    if isinstance(thing, Code):
        return contents_to_ship(thing)
    names = thing.relative_names() if isinstance(thing, Scenario) else thing.files
    return {name: path.read_bytes() for path, name in names.items()}


def _place(bundle: _Bundle, fetch: Callable[[Any], Any], folder: Path) -> Any:
    """Write a bundle's files into `folder`, and give its thing as it is there.

    A user's code gets a folder that outlasts the task, so that the next task can run in the same process.
    """
    thing = bundle.thing
    if isinstance(thing, Code):
        if bundle.token not in _last_code:
            discard_code()
            home = tempfile.TemporaryDirectory(prefix="tsc-", ignore_cleanup_errors=True)
            ledger, contents = fetch(bundle.reference)
            _last_code[bundle.token] = (
                Code.of_contents(thing.files, ledger, contents, Path(home.name).resolve()),
                home,
            )
        return _last_code[bundle.token][0]
    folder.mkdir(parents=True)
    write_files(fetch(bundle.reference), folder)
    return replace(thing, path=folder) if isinstance(thing, Checkpoint) else thing.moved_to(folder)


def discard_code() -> None:
    """Remove the copy of a user's code that this process of a node has unpacked."""
    for _, home in _last_code.values():
        home.cleanup()
    _last_code.clear()
