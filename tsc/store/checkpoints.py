"""Checkpoints: numbered folders of safetensors files, with a manifest of counters and checksums."""

import hashlib
import json
import os
import shutil
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
import safetensors.numpy

from tsc.arrays import Arrays
from tsc.errors import InputError
from tsc.store.files import json_bytes, write_durably
from tsc.store.migrate import CHECKPOINT_FORMAT, upgrade_replay

KEPT = 2
REPLAY = "replay"  # the stem of the files of a run's first replay
_MANIFEST = "manifest.json"


@dataclass(frozen=True)
class Checkpoint:
    """A checkpoint whose files have passed their checksums. Its `facts` are the training's counters."""

    path: Path
    files: dict[str, str]  # checksums by name
    facts: dict[str, Any]

    def has(self, name: str) -> bool:
        """Say whether it has a part such as `weights`, `best` or `learner`."""
        return f"{name}.safetensors" in self.files

    def load(self, name: str) -> Arrays:
        """Load the arrays of one part, sorted by name: safetensors gives them in no fixed order."""
        arrays = safetensors.numpy.load((self.path / f"{name}.safetensors").read_bytes())
        return dict(sorted(arrays.items()))

    def replay(self, stem: str = REPLAY) -> Iterator[Arrays]:
        """Load the replay whose files have this `stem`, a file at a time."""
        return (upgrade_replay(self.load(Path(name).stem)) for name in self.files if name.startswith(f"{stem}-"))


def _numbered(run: Path) -> list[Path]:
    """List a run's checkpoint folders, the newest first."""
    return sorted(
        (path for path in (run / "checkpoints").glob("*") if path.name.isdecimal()), key=lambda p: -int(p.name)
    )


def _digest(manifest: dict[str, Any]) -> str:
    """Compute the checksum that a manifest holds of itself."""
    return hashlib.sha256(json.dumps([manifest["files"], manifest["facts"]], sort_keys=True).encode()).hexdigest()


def write_checkpoint(run: Path, parts: Iterable[tuple[str, Arrays]], facts: dict[str, Any]) -> Path:
    """Write a new checkpoint and remove old ones. Returns its folder, which gets its number only once it is whole."""
    older = _numbered(run)
    final = run / "checkpoints" / f"{int(older[0].name) + 1 if older else 1:06d}"
    partial = final.with_name("partial")
    shutil.rmtree(partial, ignore_errors=True)
    partial.mkdir(parents=True)
    try:
        files = {}
        for name, arrays in parts:
            content = safetensors.numpy.save({key: np.ascontiguousarray(value) for key, value in arrays.items()})
            write_durably(partial / f"{name}.safetensors", content)
            files[f"{name}.safetensors"] = hashlib.sha256(content).hexdigest()
        manifest = {"format": CHECKPOINT_FORMAT, "files": files, "facts": facts}
        write_durably(partial / _MANIFEST, json_bytes({**manifest, "checksum": _digest(manifest)}))
        partial.rename(final)
        if os.name == "posix":
            directory = os.open(final.parent, os.O_RDONLY)
            os.fsync(directory)
            os.close(directory)
        for old in older[KEPT - 1 :]:
            shutil.rmtree(old.rename(partial))  # renamed first, so that a crash leaves no half checkpoint
    finally:
        shutil.rmtree(partial, ignore_errors=True)
    return final


def _verified(path: Path) -> Checkpoint:
    """Open a checkpoint and check all its files. Raises ValueError or OSError if one is damaged."""
    try:
        manifest = json.loads((path / _MANIFEST).read_bytes())
    except ValueError:
        raise ValueError(f"{_MANIFEST} is not JSON") from None
    if manifest["format"] > CHECKPOINT_FORMAT:
        raise InputError(f"{path} was written by a newer tsc (format {manifest['format']}). Upgrade tsc to open it.")
    if manifest["checksum"] != _digest(manifest):
        raise ValueError(f"{_MANIFEST} fails its checksum")
    for name, checksum in manifest["files"].items():
        with (path / Path(name).name).open("rb") as file:
            if hashlib.file_digest(file, "sha256").hexdigest() != checksum:
                raise ValueError(f"{name} fails its checksum")
    return Checkpoint(path, manifest["files"], manifest["facts"])


def latest_checkpoint(run: Path, warn: Callable[[str], None] | None = None) -> Checkpoint | None:
    """Find the newest checkpoint, or None if none was ever written.

    A damaged one is refused. A training can do the lost work again, so with `warn` it gets the one before.
    """
    damaged = []
    for path in _numbered(run):
        try:
            checkpoint = _verified(path)
        except (OSError, ValueError, KeyError, TypeError, AttributeError) as error:
            damaged.append(f"{path} is damaged ({error})")
            continue
        for reason in damaged:
            if warn is None:
                raise InputError(f"{reason}. Restore it, or train from the one before with: train --resume {run}")
            warn(f"Warning: {reason}; using the checkpoint before it, {path.name}.")
        return checkpoint
    if damaged:
        raise InputError(f"{'; '.join(damaged)}. No checkpoint is whole: restore a copy, or start a new run.")
    return None


def set_aside_newer(run: Path, used: Checkpoint) -> None:
    """Rename the damaged checkpoints after `used`, so that pruning does not keep them in place of a whole one."""
    for path in _numbered(run):
        if int(path.name) > int(used.path.name):
            shutil.rmtree(path.with_name("damaged"), ignore_errors=True)
            path.rename(path.with_name("damaged"))
