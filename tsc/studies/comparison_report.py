"""Turn a finished comparison into its tables, figures and report."""

from pathlib import Path

import pandas as pd

from tsc.analysis import export, report
from tsc.analysis.comparison_figures import Pens, Scene, draw_scene
from tsc.analysis.fonts import lacking_letters
from tsc.analysis.overall import overall
from tsc.analysis.statistics import summarise
from tsc.analysis.study_figures import draw_condition, draw_overall
from tsc.analysis.style import marked_pens
from tsc.analysis.typesetting import Bold, TextTable, write_tables
from tsc.audit.findings import Finding, in_words, shortened
from tsc.console import Console
from tsc.scenario.catalog import short_name
from tsc.scenario.roads import read_roads
from tsc.sim.metrics import Metric
from tsc.store.files import slug
from tsc.store.folder import RunFolder
from tsc.store.tables import read_frame, write_rows
from tsc.studies.cases import Case
from tsc.studies.comparison import ComparisonPlan

_MOST_PRINTED_CASES = 3


def write_comparison(
    plan: ComparisonPlan, folder: RunFolder, baseline: str, command: str, notes: list[str], console: Console
) -> None:
    path, varied, (metric, *others) = folder.path, plan.cases.varied, plan.terms.metrics
    write_rows(path / "episodes.csv", rows := plan.rows())
    episodes, labels = pd.DataFrame(rows), list(dict.fromkeys(entry.label for entry in plan.entries))
    summaries = {own: _summary(plan, episodes, baseline, own) for own in (metric, *others)}
    summary, pens = summaries[metric], marked_pens(labels)
    write_rows(path / "summary.csv", summary.to_dict("records"))
    cases = export.case_tables(summary, varied)
    files, tables, pictures = write_tables(cases, path, "summary"), [], []

    names = {scenario: short_name(scenario) for scenario in plan.cases.tested}
    names = names if len(set(names.values())) == len(names) else {scenario: scenario for scenario in names}
    for own in summaries:
        stem, papers = (
            f"table-{own.name}" if own != metric else "table",
            export.paper_tables(summaries[own], varied, labels, names),
        )
        write_rows(path / f"{stem}.csv", export.paper_rows(summaries[own], varied, names))
        files += [path / f"{stem}.csv", *write_tables(papers, path, stem)]
        tables += papers if len(cases) > 1 or own != metric else []
    once = {entry.label for entry in plan.entries if entry.terms.train_on or (entry.run and not entry.scenario)}
    if len(names) > 1 and len(across := overall(episodes, baseline, metric, varied, once)):
        write_rows(path / "overall.csv", across.to_dict("records"))
        tables += (own_tables := export.overall_tables(across, varied))
        files += [path / "overall.csv", *write_tables(own_tables, path, "overall")]
        pictures = [report.Picture.of(own, path / "figures" / "overall") for own in draw_overall(across, varied, pens)]

    sections = [_section(plan, own, episodes, summary, pens, path) for own in summary["scenario"].unique()]
    hints = _hints(summary, "".join(labels))
    failures = [(label, case, fault.cause) for (case, label), fault in plan.failures.items()]
    record = folder.record | {
        "entries": {entry.key: folder.record["entries"][entry.key] for entry in plan.entries},
        "inputs": plan.cases.inputs(),
        "options": folder.record["options"] | {"seed": plan.seeds[0], "episodes": len(plan.seeds)},
    }
    lamps = _lamps(plan)
    context = report.Context(command, record, failures, notes + hints, varied, lamps)
    report.write_report(path, tables, pictures, sections, pens, context)
    files += [file for own in (*pictures, *(p for section in sections for p in section.pictures)) for file in own.files]
    _remove_outdated(folder, files)
    _print([*(cases if len(cases) <= _MOST_PRINTED_CASES else ()), *tables], console)
    folder.log("\n".join(lamps.faults + lamps.cuts))
    console.say(
        "\n".join([lamps.verdict, *shortened(lamps.faults + lamps.cuts), *hints, f"Report: {path / 'report.html'}"])
    )


def _lamps(plan: ComparisonPlan) -> report.Lamps:
    results = plan.finished()
    if not all("audit" in result for _, _, result in results):
        return report.Lamps("The lamps of these episodes were not audited.", [], [])
    episodes: dict[str, list[tuple[int, list[Finding]]]] = {}
    for cell, seed, result in results:
        findings = [Finding(**finding) for finding in result["audit"]]
        episodes.setdefault(f"{cell.entry.label} on {cell.case.title}", []).append((seed, findings))
    faults, cuts = [], []
    for subject, found in episodes.items():
        its_faults, its_cuts = in_words(found)
        faults += [f"{subject}: {line}" for line in its_faults]
        cuts += [f"{subject}: {line}" for line in its_cuts]
    count = sum(result["figures"]["lamp_faults"] for _, _, result in results)
    verdict = f"The audit of the lamps found {count or 'no'} fault{'' if count == 1 else 's'}"
    if cuts:
        verdict += ", and the chosen timing cut some of the programs' own limits"
    return report.Lamps(f"{verdict}.", faults, cuts)


def _summary(plan: ComparisonPlan, episodes: pd.DataFrame, baseline: str, metric: Metric) -> pd.DataFrame:
    for _, _, result in plan.finished():
        metric.of(result["figures"])
    summary = summarise(episodes, baseline, metric, plan.cases.varied)
    names = summary[["scenario", "controller", *plan.cases.varied]].itertuples(index=False, name=None)
    cells = {(cell.case.scenario, cell.entry.label, *cell.case.condition.values()): cell for cell in plan.cells}
    rows = [cells[name] for name in names]
    trainings = summary["trainings"].clip(lower=[int(cell.entry.policy.learns) for cell in rows])
    return summary.assign(trainings=trainings, transfer=[int(plan.is_transfer(cell)) for cell in rows])


def _of(table: pd.DataFrame, case: Case, but: str = "") -> pd.DataFrame:
    """The rows of a case, or of all that differ from it in `but` one option."""
    wanted = {"scenario": case.scenario} | {name: value for name, value in case.condition.items() if name != but}
    return table[table[list(wanted)].eq(wanted).all(axis=1)]


def _section(
    plan: ComparisonPlan, scenario: str, episodes: pd.DataFrame, summary: pd.DataFrame, pens: Pens, path: Path
) -> report.Section:
    case, varied, own = plan.cases.shown(scenario), plan.cases.varied, summary[summary["scenario"] == scenario]
    drawn = [
        draw_condition(rows, name, export.condition_in_words(case.condition, [n for n in varied if n != name]), pens)
        for name in varied
        if len(rows := _of(summary, case, but=name))
    ]
    if len(shown := _of(summary, case)):
        drawn += draw_scene(_scene(plan, case, episodes), shown, pens)
    headlines = [report.headline(part) for _, part in export.by_condition(own, varied)]
    tables = [table._replace(caption=export.caption(summary)) for table in export.case_tables(own, varied)]
    pictures = [report.Picture.of(one, path / "figures" / slug(scenario)) for one in drawn]
    return report.Section(scenario, list(zip(headlines, tables, strict=True)), pictures)


def _scene(plan: ComparisonPlan, case: Case, episodes: pd.DataFrame) -> Scene:
    roads = read_roads(case.site.scenario.inputs["net-file"][0])
    scene = Scene(_of(episodes, case), roads, export.condition_in_words(case.condition, plan.cases.varied))
    for cell, seed, result in (own for own in plan.finished() if own[0].case is case):
        scene.add_episode(cell.entry.label, result, plan.is_detailed(cell, seed))
        file = plan.training_folder(cell) / "episodes.csv"
        if seed == plan.seeds[0] and plan.learned_here(cell) and file.is_file():
            curve = read_frame(file, ("kind", "seed", "delay"), finished=cell.entry.training is not None)
            scene.trainings.setdefault(cell.entry.label, []).append(curve)
    return scene


def _hints(summary: pd.DataFrame, names: str) -> list[str]:
    few = summary["trainings"].between(2, 4)
    unsure = (few | few[summary["verdict"] == "baseline"].any()) & (summary["verdict"] == "within noise")
    wide = "Fewer than five trainings give wide intervals. More --train-seeds would show smaller differences."
    lacking = lacking_letters(names)
    boxes = f"Warning: no installed font has {lacking[:8]}, so figures show boxes. Install one, such as Noto Sans CJK."
    return [wide] * bool(unsure.any()) + [boxes] * bool(lacking)


def _remove_outdated(folder: RunFolder, files: list[Path]) -> None:
    """A table or figure of an earlier call, which this one did not write again, would pass for one of these results."""
    names = [file.relative_to(folder.path).as_posix() for file in files]
    outdated = {*folder.record.get("outputs", ())} - {*names}
    for file in [*folder.path.glob("*"), *folder.path.glob("figures/*")]:
        if file.relative_to(folder.path).as_posix() in outdated:
            file.unlink()
    folder.update(outputs=names)


def _print(tables: list[TextTable], console: Console) -> None:
    for at, table in enumerate(tables):
        starred = any(isinstance(cell, Bold) for row in table.rows for cell in row)
        rows = [
            [row[0], *(cell + ("*" if isinstance(cell, Bold) else " ") * starred for cell in row[1:])]
            for row in table.rows
        ]
        console.say(f"\n{table.title}")
        console.table(table.header, rows)
        if all(table.caption != later.caption for later in tables[at + 1 : at + 2]):
            console.say("\n" + table.caption.replace("Bold:", "*:"))
