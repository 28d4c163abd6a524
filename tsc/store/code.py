"""The copy of a user's code in a run folder."""

import hashlib
import itertools
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, replace
from pathlib import Path

from tsc.errors import InputError
from tsc.plugins.code import Code, Ledger
from tsc.plugins.files import digest, unwatched
from tsc.store.files import json_bytes, slug, write_atomically
from tsc.store.migrate import upgrade_code
from tsc.store.results import fingerprint

CODE, METRIC_CODE, OUTPUTS = "code", "metric-code", "code-output"
_MANIFEST = "snapshot.json"
_RETURNED = "returned"


def save_code(code: Code | None, folder: Path) -> None:
    """Store the files that the code has read so far. Call it before storing a result, which may have read more."""
    if code is None:
        return
    ledger = code.ledger()
    files = {}
    for path, name in _names_below_common_folder([path for path in ledger.copies if path not in ledger.spares]).items():
        files[path] = {"copy": f"{name}_" if name == _MANIFEST else name, "sha256": ledger.copies[path]}
        copy = folder / files[path]["copy"]
        if digest(copy) != ledger.copies[path]:
            copy.parent.mkdir(parents=True, exist_ok=True)
            write_atomically(copy, code.content(ledger.copies[path]))
    in_place = {name: value for name, value in ledger.in_place.items() if os.path.abspath(name) not in ledger.written}
    manifest = json_bytes(
        {
            "files": files,
            "in_place": in_place,
            "import_folders": [name for name in ledger.import_folders if any(path.startswith(name) for path in files)],
            "kinds": ledger.kinds,
            "listings": ledger.listings,
        }
    )
    if digest(folder / _MANIFEST) != hashlib.sha256(manifest).hexdigest():
        write_atomically(folder / _MANIFEST, manifest)
        kept = {folder / _MANIFEST, *(folder / file["copy"] for file in files.values())}
        digests = {file["sha256"] for file in files.values()}
        for earlier in [*folder.rglob("*")]:  # a file from further up has moved the others down
            if earlier not in kept and earlier.is_file() and digest(earlier) in digests:
                earlier.unlink()


def keep_version(code: Code | None, reads: Mapping[str, str], study: Path, label: str) -> None:
    """Store in a study's folder the version of an entry's code that gave a result, unless that is there already."""
    folder = study / CODE / f"{slug(label)}-{fingerprint(reads)}"
    if not (folder / _MANIFEST).exists():
        save_code(code, folder)


@contextmanager
def keeping_outputs(codes: Iterable[Code | None], folder: Path, say: Callable[[str], None]) -> Iterator[None]:
    """However the block ends, save to a run's `folder` what the user's code wrote into its working copies."""
    try:
        yield
    finally:
        for code in dict.fromkeys(filter(None, codes)):
            with unwatched():
                for outputs in (code.outputs(), *_returned_outputs(code)):
                    if outputs:
                        say(_save_outputs(outputs, folder))


def return_outputs(code: Code, place: str, contents: Mapping[Path, bytes]) -> None:
    """Keep what the code wrote in a copy on another machine, by the originals' paths, for `keeping_outputs`."""
    if contents:
        returned = Code(code.home / _RETURNED / place, code.files, is_stored=True)
        for original, content in contents.items():
            returned.copy_of(original).parent.mkdir(parents=True, exist_ok=True)
            returned.copy_of(original).write_bytes(content)


def _returned_outputs(code: Code) -> list[dict[Path, Path]]:
    """List what `return_outputs` has kept, for each copy on another machine."""
    return [Code(home, code.files, is_stored=True).outputs() for home in sorted((code.home / _RETURNED).glob("*"))]


def _save_outputs(outputs: Mapping[Path, Path], run: Path) -> str:
    """Copy the files that `Code.outputs` found into a new folder of a run. Returns a sentence that says where."""
    names = (OUTPUTS if number == 1 else f"{OUTPUTS}-{number}" for number in itertools.count(1))
    target = next(run / name for name in names if not (run / name).exists())
    for path, name in _names_below_common_folder([*map(str, outputs.values())]).items():
        (target / name).parent.mkdir(parents=True, exist_ok=True)
        shutil.copyfile(path, target / name)
    return f"What your code wrote beside its copy, such as {next(iter(outputs)).name}, is in {target}."


def _names_below_common_folder(paths: Sequence[str]) -> dict[str, str]:
    """Name each path by its way from the deepest folder that holds them all."""
    root = os.path.commonpath([os.path.dirname(path) for path in paths])
    return {path: Path(path).relative_to(root).as_posix() for path in paths}


@dataclass(frozen=True)
class StoredCode:
    """The `code/` folder of a run."""

    folder: Path
    copies: dict[str, str]  # the name in the folder, by the original's path
    ledger: Ledger

    @staticmethod
    def open(folder: Path) -> "StoredCode | None":
        """Read the folder's manifest. Returns None if the run keeps no code."""
        if not (folder / _MANIFEST).is_file():
            return None
        try:
            manifest = upgrade_code(json.loads((folder / _MANIFEST).read_bytes()))
            files = manifest["files"]
            digests = {path: file["sha256"] for path, file in files.items()}
            ledger = Ledger(digests, dict(manifest["in_place"]), list(manifest["import_folders"]))
            ledger.kinds, ledger.listings = dict(manifest["kinds"]), dict(manifest["listings"])
            seen = [*ledger.kinds, *(os.path.join(at, name) for at, names in ledger.listings.items() for name in names)]
            for path in [*digests, *seen, *ledger.listings]:
                if not os.path.isabs(path) or ".." in Path(path).parts:
                    raise ValueError(f"it names {path}")
            return StoredCode(folder, {path: file["copy"] for path, file in files.items()}, ledger)
        except (ValueError, KeyError, TypeError, AttributeError) as error:
            raise _damaged(folder, error) from None

    def restore(self, files: Sequence[Path], home: Path) -> Code:
        """Make a working copy in `home`, for a policy that names the originals `files`."""
        contents = {}
        for path, name in self.copies.items():
            if digest(self.folder / name) != self.ledger.copies[path]:
                raise _damaged(self.folder, f"{name} fails its checksum")
            contents[path] = (self.folder / name).read_bytes()
        changed = self.changed_in_place()  # the command warns of those, and then reads them as they are
        in_place = {name: sha256 for name, sha256 in self.ledger.in_place.items() if name not in changed}
        return Code.of_contents(files, replace(self.ledger, in_place=in_place), contents, home)

    def copy_named(self, name: str) -> Path | None:
        """Find the copy of a file by its name without a folder."""
        return next((self.folder / copy for copy in self.copies.values() if Path(copy).name == name), None)

    def changed_in_place(self) -> list[str]:
        """List the files that the code reads where they are, and that are no longer as the run had them."""
        return [name for name, sha256 in self.ledger.in_place.items() if digest(name) != sha256]

    def changed_originals(self) -> list[str]:
        """List the copied files whose originals have changed or are gone."""
        return [path for path, sha256 in self.ledger.copies.items() if digest(path) != sha256]


def _damaged(folder: Path, cause: object) -> InputError:
    """Make the error for a `code/` folder that cannot be used."""
    return InputError(f"The code in {folder} is damaged ({cause}). Restore it; to try other code, start a new run.")
