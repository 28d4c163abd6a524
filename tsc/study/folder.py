"""The folder of a comparison or a search. Its run.json describes the tables beside it, and lists them as `outputs`.

Repeating an earlier command brings its tables back, unless the software has changed since. Such tables are set aside.
"""

import itertools
from collections.abc import Collection, Iterator, Mapping
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from tsc.console import Console
from tsc.store.files import json_bytes, slug, write_atomically
from tsc.store.folder import RunFolder, writing_run
from tsc.study import fingerprints

EARLIER = "earlier"
OTHER_SOFTWARE = "tsc, SUMO, NumPy or torch has changed since this folder's tables were made"


def has_other_software(stored: Mapping[str, Any] | None) -> bool:
    """Say whether a folder's record is of other software than this."""
    return stored is not None and stored.get("software") != fingerprints.of_software()


@contextmanager
def writing_study(
    path: Path, record: dict[str, Any], stored: dict[str, Any] | None, console: Console
) -> Iterator[RunFolder]:
    """Lock a study's folder. A `stored` record stays until the block has tables to go with the new `record`."""
    fresh = record | {"software": fingerprints.of_software(), "outputs": []}
    with writing_run(path, stored or fresh, existing=stored is not None) as folder:
        if stored and has_other_software(stored):
            if files := _outputs(folder):
                console.say(f"{OTHER_SOFTWARE}. They are kept in {_set_aside(path, files, stored)}.")
            folder.update(**fresh)
        yield folder


def replace_outputs(folder: RunFolder, files: Collection[Path]) -> None:
    """Record the tables and figures of this command. Remove those of the one before, which would pass for its."""
    for file in _outputs(folder):
        if file not in files:
            file.unlink()
    folder.update(outputs=[file.relative_to(folder.path).as_posix() for file in files])


def _outputs(folder: RunFolder) -> list[Path]:
    """List the files that the record names as outputs. Any others may be the user's."""
    present = [*folder.path.glob("*"), *folder.path.glob("figures/*")]
    return [file for file in present if file.relative_to(folder.path).as_posix() in folder.record.get("outputs", ())]


def _set_aside(path: Path, files: Collection[Path], stored: Mapping[str, Any]) -> Path:
    """Move a study's outputs to a new folder, with the record that describes them. Returns that folder."""
    release = ".".join(map(slug, stored["versions"]["tsc"].split(".")))
    number = next(number for number in itertools.count(1) if not any((path / EARLIER).glob(f"{number}-*")))
    target = path / EARLIER / f"{number}-tsc-{release}"
    target.mkdir(parents=True)
    write_atomically(target / "run.json", json_bytes(stored))
    for file in files:
        moved = target / file.relative_to(path)
        moved.parent.mkdir(exist_ok=True)
        file.rename(moved)
    return target
