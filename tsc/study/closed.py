"""Show a comparison or a search whose record says that it is `closed`: it keeps its results and takes no more."""

import os
from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from tsc import plugins
from tsc.config.study.entries import Entry, EntryTerms
from tsc.config.study.search import Search
from tsc.console import Console
from tsc.errors import InputError
from tsc.options import as_typed, fields
from tsc.sim.metrics import DELAY
from tsc.sim.site import Site
from tsc.store.tables import read_frame
from tsc.study.plan import Plan

# These choose which results are wanted, or change none. A scenario counts by its files.
_SELECTING = ("scenario", "controllers", "baseline", "episodes", "seed", "train_seeds", "metric", "dry_run")
_NOT_ASKED_FOR = ("save_interval", "even_demand", "forecast_version")  # no flag that decides a result sets these
_UNTRAINED = -1  # stands for a blank training seed


def show_closed_comparison(plan: Plan, path: Path, record: Mapping[str, Any], console: Console) -> None:
    """Print the stored results if the folder has all that the plan asks for, and else refuse. Nothing is written."""
    study = plan.study

    def named(name: str) -> str:
        """Write a name as the study file has it. The folder may have a path in it from the working directory."""
        return name.replace(f"{study.folder}/", "").replace("./", "")

    def by_name(values: Mapping[str, Any]) -> dict[str, Any]:
        return {named(name): value for name, value in values.items()}

    shared = {name: value for name, value in study.stored_options().items() if name not in _SELECTING}
    lacking = _differences(record["options"], shared)
    lacking += _differences(by_name(record["inputs"]), by_name(plan.inputs()))
    for entry in study.entries:
        lacking += _differences_of_entry(by_name(record["entries"]).get(named(entry.key)), entry)
    if lacking or not (path / "episodes.csv").exists():
        raise _takes_no_more(path, record, lacking)

    episodes = read_frame(path / "episodes.csv", ("scenario", "controller", "train_seed", "seed"))
    columns, metrics = ["scenario", "controller", *study.varied], [metric.name for metric in study.metrics.listed]
    stored_columns = episodes.columns[: list(episodes).index("train_seed")]
    if set(stored_columns) != set(columns):
        raise _takes_no_more(path, record, ["--vary"])
    episodes["train_seed"] = episodes["train_seed"].fillna(_UNTRAINED)
    wanted = set()
    for cell in plan.cells:
        train_seed = _UNTRAINED if cell.train_seed is None else cell.train_seed
        of_cell = [cell.case.scenario, cell.entry.label, *cell.case.condition.values(), train_seed]
        wanted |= {named(_spelt([*of_cell, seed])) for seed in study.seeds}
    keys = [named(_spelt(list(row))) for row in episodes[[*columns, "train_seed", "seed"]].itertuples(index=False)]
    asked_for = episodes[[key in wanted for key in keys]]
    if not wanted <= set(keys) or asked_for.reindex(columns=metrics).isna().to_numpy().any():
        raise _takes_no_more(path, record, [])

    means = asked_for.groupby(columns, sort=False)[metrics].mean().reset_index()
    rows = [[*row[: len(columns)], *(f"{value:.2f}" for value in row[len(columns) :])] for row in means.to_numpy()]
    console.say(f"{len(wanted)} of {len(wanted)} test episodes were done before and are kept, in {path}.")
    console.table([*columns, *(f"mean {metric.label}" for metric in study.metrics.listed)], rows, left=len(columns))
    console.say(f"{record['closed']} Its tables and its report are as they were.")


def show_closed_search(search: Search, site: Site, path: Path, record: Mapping[str, Any], console: Console) -> None:
    """Print the best stored trial if the folder has all that the search asks for, and else refuse."""
    wanted = {name: value for name, value in search.stored_options().items() if name not in ("trials", "scenario")}
    lacking = _differences(record["options"], {"guard": None} | wanted, search.fixed)
    if not set(site.scenario.hashes().values()) <= set(record["inputs"].values()):
        lacking.append("scenario")
    best = path / "best.toml"
    if lacking or not best.exists():
        raise _takes_no_more(path, record, lacking)
    if len(read_frame(path / "trials.csv", ("trial",))) < min(search.options.trials, search.size):
        raise _takes_no_more(path, record, [])
    console.say(best.read_text(encoding="utf-8").partition("\n")[0].removeprefix("# "))
    console.say(f"{record['closed']} Use its options with: --config {best}")


def _differences_of_entry(stored: Mapping[str, Any] | None, entry: Entry) -> list[str]:
    """Name the options in which an entry is not the stored one of its name."""
    if stored is None:
        return [f"entry, {entry.label}"]
    terms = dict.fromkeys(fields(EntryTerms))  # an entry lists only those that it has
    wanted = {"guard": None} | terms | entry.stored_options()
    names = _differences({"metric": DELAY.name, **terms, **stored}, wanted, entry.chosen)
    return [f"{name} of {entry.label}" for name in names]


def _differences(stored: Mapping[str, Any], wanted: Mapping[str, Any], chosen: Collection[str] = ()) -> list[str]:
    """List the names whose values differ. One that the folder lacks counts only if the user has `chosen` it."""
    compared = [name for name in wanted if name not in _NOT_ASKED_FOR and (name in stored or name in chosen)]
    return [name for name in compared if not _is_same(stored.get(name), wanted[name])]


def _is_same(stored: Any, wanted: Any) -> bool:
    """Say whether two values mean the same. A switch that nobody set is off, and a file may have moved."""
    if isinstance(stored, list) and isinstance(wanted, list):
        return len(stored) == len(wanted) and all(map(_is_same, stored, wanted))
    if isinstance(stored, str) and isinstance(wanted, str):
        parts = plugins.in_file(stored)
        is_gone = os.path.isabs(stored) and not os.path.exists(parts[0] if parts else stored)
        return Path(stored).name == Path(wanted).name if is_gone else stored == wanted
    if isinstance(stored, bool) or isinstance(wanted, bool):
        return bool(stored) == bool(wanted)
    return bool(stored == wanted)


def _spelt(values: list[Any]) -> str:
    """Write values so that 1 and 1.0 are the same."""
    return "\n".join(map(as_typed, values))


def _takes_no_more(path: Path, record: Mapping[str, Any], lacking: list[str]) -> InputError:
    """Make the refusal, which names what is `lacking` if that is known."""
    what = f"results for another {', '.join(lacking)}" if lacking else "all the results that are asked for"
    return InputError(f"{path} does not have {what}, and takes no more. {record['closed']} Give another --out.")
