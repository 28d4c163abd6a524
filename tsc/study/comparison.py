"""Carry out a `Study` in its folder: find what is done, run the rest, and report."""

from collections import Counter
from pathlib import Path
from typing import Any

from tsc.backends.hosts import Hosts
from tsc.config.limits import MAX_EPISODES
from tsc.config.study.comparison import Study
from tsc.console import Console
from tsc.errors import RunError
from tsc.store.code import keeping_outputs
from tsc.store.folder import continued_record, fresh_path
from tsc.study.closed import show_closed_comparison
from tsc.study.folder import EARLIER, OTHER_SOFTWARE, has_other_software, writing_study
from tsc.study.plan import Plan, make_plan
from tsc.study.progress import Episode, Progress
from tsc.study.work import Work

_TRIGGERED_SHARE = 0.01  # by which the vehicles that were due may differ between controllers


def run_study(study: Study, out: Path | None, hosts: Hosts, console: Console) -> Path:
    """Run a study, or with `dry_run` list its work. Returns its folder, which is `out` or a new one under runs/."""
    plan = make_plan(study, hosts)
    hosts.end_processes()
    path = out or (Path("runs", "not-begun") if study.options.dry_run else fresh_path("compare"))
    stored = continued_record(path, "compare")
    if stored and stored.get("closed"):
        show_closed_comparison(plan, path, stored, console)
    elif study.options.dry_run:
        if has_other_software(stored):
            console.say(f"{OTHER_SOFTWARE}. A run would keep them under {path / EARLIER}.")
        _list_work(Progress(plan, path), console)
    else:
        _run(plan, path, stored, hosts, console)
    return path


def _list_work(progress: Progress, console: Console) -> None:
    """Print what is done and what is left."""
    console.table(["scenario", "controller", "trainings done", "test episodes done"], progress.table(), left=2)
    for note in progress.plan.notes() + progress.notes_on_damage():
        console.say(note)
    trainings = len(progress.trainings) - len(progress.trained)
    episodes = progress.plan.episodes - len(progress.results)
    retimings = f"{count} retimings, " if (count := len({cell.retimer for cell in progress.unplanned()})) else ""
    console.say(f"Still to run: {retimings}{trainings} trainings and {episodes} test episodes.")


def _run(plan: Plan, path: Path, stored: dict[str, Any] | None, hosts: Hosts, console: Console) -> None:
    """Run the missing jobs and write the report. `stored` is the record that the folder has, if any."""
    study = plan.study
    record = {
        "command": "compare",
        "options": study.stored_options(),
        "entries": {entry.key: entry.stored_options() for entry in study.entries},
        "inputs": plan.inputs(),
    }
    with writing_study(path, record, stored, console) as folder:
        progress = Progress(plan, path)
        console.say(f"Comparing (controllers: {len(study.labels)}, test seeds: {len(study.seeds)}) in {path}")
        notes = plan.notes() + _timing_warnings(plan)
        for note in notes + progress.notes_on_damage():
            console.say(note)
        if progress.results:
            console.say(f"{len(progress.results)} of {plan.episodes} test episodes were done before and are kept.")
        if len(progress.results) < plan.episodes:
            codes = [*(entry.policy.code for entry in study.entries), study.metrics.code]
            tasks = MAX_EPISODES if progress.unplanned() else plan.episodes
            with keeping_outputs(codes, path, console.say), study.backend.pool(study.workers, tasks) as pool:
                Work(progress, pool, hosts, folder, console).run()
        console.close()

        episodes = progress.finished()
        warnings = _check_demand(episodes) + _refusals(episodes)
        warnings += [f"{cell.entry.label}: {line}" for cell, _, result in episodes for line in result["warnings"]]
        warnings = list(dict.fromkeys(warnings))
        for line in warnings:
            console.say(line)
        if episodes:
            from tsc.study.report import write_comparison  # pandas and Matplotlib are slow to import

            folder.update(**record)
            write_comparison(progress, folder, notes + warnings, console)
        _raise_failures(progress)


def _timing_warnings(plan: Plan) -> list[str]:
    """Name the entries that are tested under a timing which their training never had."""
    warnings = []
    for cell in {(cell.entry.key, cell.site.timing_options.timing): cell for cell in plan.cells}.values():
        timings = [cell.training.site.timing_options.timing] if cell.training else cell.entry.timings
        if timings and cell.site.timing_options.timing not in timings:
            trained = " and ".join(timings)
            warnings.append(
                f"Warning: {cell.entry.label} was trained under {trained} timing and is tested under another."
            )
    return list(dict.fromkeys(warnings))


def _check_demand(episodes: list[Episode]) -> list[str]:
    """Refuse to compare the delays of different vehicles. Returns a note where just a few differ.

    A vehicle that somebody must board is due only once they have got to it, which can be after the end.
    """
    due: dict[tuple[str, int], set[int]] = {}
    for cell, seed, result in episodes:
        due.setdefault((cell.case.title, seed), set()).add(result["figures"]["vehicles"])
    differing = {place: counts for place, counts in due.items() if len(counts) > 1}
    if not differing:
        return []
    title, seed = min(differing, key=lambda place: min(differing[place]) / max(differing[place]))
    fewest, most = min(differing[title, seed]), max(differing[title, seed])
    fact = f"On {title} with seed {seed}, {fewest} to {most} vehicles were due, depending on the controller"
    if fewest < (1 - _TRIGGERED_SHARE) * most:
        raise RunError(
            f"{fact}, so the delays do not compare. Give a later --end, so that all triggered vehicles are "
            "boarded, or give them fixed departures."
        )
    return [f"{fact}. No case or seed differs by more."]


def _refusals(episodes: list[Episode]) -> list[str]:
    """Name the entries whose requests were not all followed."""
    refused = Counter[str]()
    for cell, _, result in episodes:
        refused[cell.entry.label] += result["figures"]["refused"]
    return [
        f"{label}: {count} requests were not followed. See the column refused of episodes.csv."
        for label, count in refused.items()
        if count
    ]


def _raise_failures(progress: Progress) -> None:
    """End the command with an error if any entry has failed."""
    if not progress.failures:
        return
    if not progress.finished():
        raise next(iter(progress.failures.values())).as_error()
    lines = [f"{label} on {case}: {fault.cause}" for (case, label), fault in progress.failures.items()]
    raise RunError("\n".join(["These entries failed. The others are in the report; the same command retries.", *lines]))
