"""A comparison's run.json, and what may change in it when the comparison goes on."""

from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from tsc.config.given import Given
from tsc.options import fields
from tsc.store.folder import is_vacant, read_record
from tsc.studies.comparison import ComparisonPlan
from tsc.studies.continuing import EARLIER, has_other_defaults, is_earlier, require_same
from tsc.studies.entries import Entry, TrainingBudget
from tsc.studies.listing import Listed


def records(
    plan: ComparisonPlan, settings: Given, path: Path, given: Given, listed: Sequence[Listed], growing: Iterable[str]
) -> tuple[Given, Given | None]:
    """For run.json, and the one that is there. It keeps entries and scenarios that are left out, which may return."""
    record: Given = {
        "command": "compare",
        "options": {name: value for name, value in settings.items() if name not in ("baseline", "save_interval")},
        "entries": {entry.key: entry.record() for entry in plan.entries},
        "inputs": plan.cases.inputs(),
    }
    if is_vacant(path):
        return record, None
    written = {entry.key: {**given, **own.options} for entry, own in zip(plan.entries, listed, strict=True)}
    learners = any("publish_interval" in own for own in read_record(path).get("entries", {}).values())
    free = [*growing, *(() if learners else fields(TrainingBudget))]
    unused = [entry.key for entry in plan.entries if not _has_results(path, entry)]
    checked = record | {"entries": {key: own for key, own in record["entries"].items() if key not in unused}}
    stored = require_same(path, checked, plan.cases.sites.values(), given, written, free)
    kept = {} if has_other_defaults(stored) else {key: stored[key] | record[key] for key in ("entries", "inputs")}
    return record | kept | {"outputs": stored.get("outputs", [])}, stored


def _has_results(path: Path, entry: Entry) -> bool:
    """Of any version of its code."""
    return any(path.glob(f"episodes/*/{entry.stem}*/**/*.json")) or any(
        path.glob(f"trainings/*/{entry.stem}*/*/checkpoints/*")
    )


def release_notes(record: Mapping[str, Any], path: Path) -> list[str]:
    if is_earlier(record):
        return [
            "An earlier release of tsc measured these episodes, under other limits on the lamps. "
            "Give another --out to measure them again."
        ]
    note = (
        "An earlier release of tsc began this comparison, under other limits on the lamps. Its trainings are "
        f"kept, its test episodes are in {EARLIER}/, and all those shown here were measured again."
    )
    return [note] * (path / EARLIER).exists()
