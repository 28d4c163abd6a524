"""The `import` command."""

import contextlib
import io
import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any, ClassVar

from tsc.config.settings import Settings
from tsc.config.site import parse_site
from tsc.config.sources import gather_for
from tsc.console import Console
from tsc.errors import InputError
from tsc.importers import IMPORTERS, importer
from tsc.importers.report import Report
from tsc.options import fields, flag, option
from tsc.scenario.foreign import KINDS, as_argument, command, default_folder, kind_of
from tsc.sim.site import survey
from tsc.store.folder import building

DRAWING, REPORT = "network.png", "import.txt"


@dataclass(frozen=True)
class ImportOptions:
    """The options of `import` for every kind of file."""

    positional: ClassVar[str] = "files"
    files: tuple[str, ...] = option(
        (),
        "an OpenStreetMap file, a CityFlow roadnet and its flows or config, or a sheet of turning counts",
        paths=True,
    )
    out: str | None = option(None, "the scenario folder to write (default: named after the first file)", paths=True)
    quiet: bool = option(False, "print nothing but errors")


OPTIONS = (ImportOptions, *(importer(kind).Options for kind in IMPORTERS))
EVERYDAY = ("files", "out")


def import_scenario(*files: str | os.PathLike[str] | Sequence[str | os.PathLike[str]], **options: Any) -> Path:
    """Write a plain SUMO scenario from a map, from CityFlow's files or from turning counts.

    Args:
        *files: An OpenStreetMap file, a CityFlow roadnet with its flows or its config, or a sheet of counts.
        **options: The flags of `import`, with underscores, as in `out="town"`.

    Returns:
        The scenario's folder.

    Raises:
        InputError: A file or an option is wrong.
    """
    named = [file for item in files for file in (item if isinstance(item, list | tuple) else [item])]
    settings = gather_for("import", OPTIONS, {"files": named, **options})
    chosen = settings.build(ImportOptions)
    paths = [Path(name) for name in chosen.files]
    kind = _kind(paths)
    _refuse_other_kinds_options(settings, kind, paths[0])
    importers_options = settings.build(importer(kind).Options)
    out = Path(chosen.out) if chosen.out else default_folder(paths[0])

    from tsc.analysis.maps import draw_site  # matplotlib is slow to load, so a typo is refused first
    from tsc.analysis.style import save

    with building(out) as folder:
        report = importer(kind).convert(paths, folder, importers_options)
        site, roads = survey(*parse_site(Settings.of({"scenario": folder})), {})  # SUMO loads it here
        save(draw_site(roads, site), folder / DRAWING)
        text = _text(report, [*site.notes(), *site.problems()]).replace(str(folder), str(out))
        (folder / REPORT).write_text(text, encoding="utf-8", errors="backslashreplace")
    console = Console(chosen.quiet)
    console.say(f"{text}\nWrote {out}, with a drawing in {DRAWING} and this report in {REPORT}. Next:")
    place = os.path.join(as_argument(out), "")  # with its slash, it is never taken for a bundled name
    controllers = ("--controllers", "program,actuated,greedy")
    console.say(f"  {command('compare', '--scenario', place, *controllers, *report.flags.split())}")
    return out


def _refuse_other_kinds_options(settings: Settings, kind: str, file: Path) -> None:
    """Refuse an option that belongs to the importers of other kinds of file."""
    for name in settings.without(*fields(ImportOptions), *fields(importer(kind).Options)).typed():
        fits = " or ".join(KINDS[other] for other in IMPORTERS if name in fields(importer(other).Options))
        raise InputError(f"{flag(name)} is for {fits}, and {file} is {KINDS[kind]}. Remove it.")


def _kind(paths: Sequence[Path]) -> str:
    """Find the one kind that all the files are of."""
    if not paths:
        raise InputError("import needs a file, as in: import town.osm --out town")
    kinds: dict[str, Path] = {}
    for path in paths:
        if (kind := kind_of(path)) not in IMPORTERS:
            raise InputError(
                f"{path} is neither OpenStreetMap XML, CityFlow JSON nor a sheet of turning counts. Check that it is "
                "the right file. SUMO's own files need no import: give them to --scenario."
            )
        kinds.setdefault(kind, path)
    if len(kinds) > 1:
        found = " and ".join(f"{path} is {KINDS[kind]}" for kind, path in kinds.items())
        raise InputError(f"{found}. Import one kind at a time; counts take an imported folder as --network.")
    return next(iter(kinds))


def _text(report: Report, warnings: Sequence[str]) -> str:
    """Write what an import made, guessed and dropped, and what is worth a look."""
    parts = {"Made": report.made, "Guessed": report.guessed, "Dropped": report.dropped, "Worth a look": warnings}
    console = Console()
    with contextlib.redirect_stdout(io.StringIO()) as text:
        for heading, sentences in parts.items():
            if sentences:
                console.say("\n".join([f"{heading}:", *(f"  - {sentence}" for sentence in sentences)]))
        if table := report.table:
            console.say(f"\n{table.title}")
            console.table(table.header, table.rows, table.left)
    return text.getvalue()
