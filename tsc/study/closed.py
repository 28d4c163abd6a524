"""Show a comparison or a search whose record says that it is `closed`: it keeps its results and takes no more."""

from collections.abc import Collection, Mapping
from pathlib import Path
from typing import Any

from tsc.config.study.search import Search
from tsc.console import Console
from tsc.errors import InputError
from tsc.options import as_typed
from tsc.sim.site import Site
from tsc.store.tables import read_frame
from tsc.study.plan import Plan

# These choose which results are wanted, or change none.
_SELECTING = ("scenario", "controllers", "baseline", "episodes", "seed", "train_seeds", "metric", "save_interval")
_UNTRAINED = -1  # stands for a blank training seed


def show_closed_comparison(plan: Plan, path: Path, record: Mapping[str, Any], console: Console) -> None:
    """Print the stored results if the folder has all that the plan asks for, and else refuse. Nothing is written."""
    study = plan.study
    shared = {name: value for name, value in study.stored_options().items() if name not in _SELECTING}
    lacking = _differences(record["options"], shared) + _differences(record["inputs"], plan.inputs())
    for entry in study.entries:
        stored = record["entries"].get(entry.key, {"controller": None})
        lacking += [f"{name} of {entry.label}" for name in _differences(stored, entry.stored_options(), entry.chosen)]
    if lacking or not (path / "episodes.csv").exists():
        raise _takes_no_more(path, record, lacking)

    episodes, metrics = read_frame(path / "episodes.csv", ("scenario", "controller", "seed")), study.metrics
    columns = ["scenario", "controller", *study.varied]
    if not {*columns, *(metric.name for metric in metrics)} <= set(episodes):
        raise _takes_no_more(path, record, [])
    episodes["train_seed"] = episodes["train_seed"].fillna(_UNTRAINED)
    wanted = set()
    for cell in plan.cells:
        train_seed = _UNTRAINED if cell.train_seed is None else cell.train_seed
        of_cell = [cell.case.scenario, cell.entry.label, *cell.case.condition.values(), train_seed]
        wanted |= {_spelt([*of_cell, seed]) for seed in study.seeds}
    keys = [_spelt(list(row)) for row in episodes[[*columns, "train_seed", "seed"]].itertuples(index=False)]
    if not wanted <= set(keys):
        raise _takes_no_more(path, record, [])
    asked_for = episodes[[key in wanted for key in keys]]
    means = asked_for.groupby(columns, sort=False)[[metric.name for metric in metrics]].mean().reset_index()
    rows = [[*row[: len(columns)], *(f"{value:.2f}" for value in row[len(columns) :])] for row in means.to_numpy()]
    console.say(f"{len(wanted)} of {len(wanted)} test episodes were done before and are kept, in {path}.")
    console.table([*columns, *(f"mean {metric.label}" for metric in metrics)], rows, left=len(columns))
    console.say(f"{record['closed']} Its tables and its report are as they were.")


def show_closed_search(search: Search, site: Site, path: Path, record: Mapping[str, Any], console: Console) -> None:
    """Print the best stored trial if the folder has all that the search asks for, and else refuse."""
    options = {
        name: value for name, value in search.stored_options().items() if name not in ("trials", "save_interval")
    }
    lacking = _differences(record["options"], options, search.fixed)
    lacking += _differences(record["inputs"], site.scenario.hashes())
    if lacking or not (path / "trials.csv").exists():
        raise _takes_no_more(path, record, lacking)
    trials, metric = read_frame(path / "trials.csv", ("trial",)), search.metric
    if len(trials) < search.options.trials or metric.name not in trials:
        raise _takes_no_more(path, record, [])
    best = metric.sign * (metric.sign * trials[metric.name]).min()
    console.say(f"Best validation {metric.words} of {len(trials)} trials: {metric.amount(best, 2)}.")
    console.say(f"{record['closed']} Use its options with: --config {path / 'best.toml'}")


def _spelt(values: list[Any]) -> str:
    """Write values so that 1 and 1.0 are the same."""
    return "\n".join(map(as_typed, values))


def _differences(stored: Mapping[str, Any], wanted: Mapping[str, Any], chosen: Collection[str] = ()) -> list[str]:
    """List the names whose values differ. One that the folder lacks counts only if the user has `chosen` it."""
    compared = [name for name in wanted if name in stored or name in chosen]
    return [name for name in compared if (stored.get(name) or None) != (wanted[name] or None)]


def _takes_no_more(path: Path, record: Mapping[str, Any], lacking: list[str]) -> InputError:
    what = f"results for another {', '.join(lacking)}" if lacking else "all the results that are asked for"
    return InputError(f"{path} does not have {what}, and takes no more. {record['closed']} Give another --out.")
