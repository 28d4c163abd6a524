"""Turn a comparison's results into its tables, its figures and its report."""

from collections.abc import Iterable
from itertools import zip_longest
from pathlib import Path

import pandas as pd

from tsc.analysis import export, marks, report
from tsc.analysis.comparison_figures import Drawn, Scene, draw_scene
from tsc.analysis.fonts import lacking_letters
from tsc.analysis.overall import overall
from tsc.analysis.statistics import summarise
from tsc.analysis.study_figures import draw_condition, draw_overall
from tsc.analysis.style import marked_pens
from tsc.analysis.typesetting import Bold, TextTable, write_tables
from tsc.audit.findings import Finding, in_words, shortened
from tsc.config.study.cases import Case
from tsc.console import Console
from tsc.scenario.catalog import short_name
from tsc.scenario.road_graph import graph_of
from tsc.sim.metrics import Metric
from tsc.store.files import slug
from tsc.store.folder import RunFolder
from tsc.store.tables import read_frame, write_rows
from tsc.study.folder import replace_outputs
from tsc.study.jams import jam_lines, jam_maps, write_jams
from tsc.study.movements import MovementResults
from tsc.study.openings import openings
from tsc.study.plan import shown_case
from tsc.study.progress import Episode, Progress

_MOST_PRINTED_CASES = 3
_FEW_SEEDS = 5
_ALWAYS_WRITTEN = ("episodes.csv", "summary.csv", "movements.csv", "jams.csv", "report.html")


def write_comparison(progress: Progress, folder: RunFolder, notes: list[str], console: Console) -> None:
    """Write all of a comparison's tables and figures and its report, and print the main tables."""
    study, path = progress.plan.study, folder.path
    outputs = _Outputs(progress, path)
    summary = outputs.summary(study.metrics.listed[0])
    write_rows(path / "summary.csv", summary.to_dict("records"))
    write_jams(outputs.finished, path / "jams.csv")
    case_tables = outputs.case_tables(summary)
    outputs.files += write_tables(case_tables, path, "summary")

    tables = outputs.paper_tables(summary, "table")
    if len(case_tables) == 1:  # the paper's table would only repeat that one
        tables = []
    for metric in study.metrics.listed[1:]:
        tables += outputs.paper_tables(outputs.summary(metric), f"table-{metric.name}")
    overall_tables, pictures = outputs.across_scenarios()
    tables += overall_tables
    sections = [outputs.section(scenario, summary) for scenario in summary["scenario"].unique()]

    hints, lamps = _hints(summary, study.labels, len(study.seeds)), _lamps(outputs.finished)
    failures = [(label, case, fault.cause) for (case, label), fault in progress.failures.items()]
    opening, jams = openings(study, outputs.finished), jam_lines(outputs.finished)
    context = report.Context(opening, study.command, folder.record, failures, notes + hints, study.varied, lamps, jams)
    report.write_report(path, tables, pictures, sections, outputs.pens, context)
    replace_outputs(folder, [*(path / name for name in _ALWAYS_WRITTEN), *outputs.files])

    _print(case_tables + tables if len(case_tables) <= _MOST_PRINTED_CASES else tables, console)
    folder.log("\n".join(lamps.faults + lamps.cuts + jams + opening))
    for line in (lamps.verdict, *shortened(lamps.faults + lamps.cuts), *shortened(jams), *hints, *shortened(opening)):
        console.say(line)
    console.say(f"Report: {path / 'report.html'}")


class _Outputs:
    """Writes episodes.csv and movements.csv, and then each table and figure that is asked for.

    Attributes:
        files: The tables and figures that have been written so far, those two aside.
    """

    def __init__(self, progress: Progress, path: Path) -> None:
        self._progress, self._plan, self._study, self._path = progress, progress.plan, progress.plan.study, path
        self.finished = progress.finished()
        rows = [episode.row for episode in self.finished]
        write_rows(path / "episodes.csv", rows)
        self._episodes = pd.DataFrame(rows)
        self._movements = MovementResults(self.finished, len(self._study.seeds))
        self._movements.write(path / "movements.csv")
        labels = self._study.labels
        self._unranked = marks.entries_that_looked_ahead(self._episodes)
        self._shown = {label: marks.marked(label) if label in self._unranked else label for label in labels}
        self._footnote = f" {marks.FOOTNOTE}" if self._unranked else ""
        ranked = (label for label in labels if label not in self._unranked)
        self._baseline = self._study.options.baseline or next(ranked, labels[0])
        self.pens = marked_pens(self._shown.values())
        self.files: list[Path] = []

    def _marked(self, table: pd.DataFrame) -> pd.DataFrame:
        """Give a table's entries the names under which they are shown."""
        return table.assign(
            **{name: table[name].map(self._shown) for name in ("controller", "baseline") if name in table}
        )

    def _with_footnote(self, tables: Iterable[TextTable]) -> list[TextTable]:
        """Explain the mark for a look-ahead in each caption, if any entry has it."""
        return [table._replace(caption=table.caption + self._footnote) for table in tables]

    def case_tables(self, summary: pd.DataFrame) -> list[TextTable]:
        """Make the table of each scenario and condition."""
        return self._with_footnote(
            export.case_tables(self._marked(summary), self._study.varied, self._study.metrics.of_user)
        )

    def summary(self, metric: Metric) -> pd.DataFrame:
        """Work out each entry's mean, interval and verdict in each case."""
        for episode in self.finished:
            metric.of(episode.result["figures"])  # refuses a metric that an episode lacks
        varied = self._study.varied
        summary = summarise(self._episodes, self._baseline, metric, varied, self._study.metrics.of_user)
        cells = {
            (cell.case.scenario, cell.entry.label, *cell.case.condition.values()): cell for cell in self._plan.cells
        }
        rows = [cells[key] for key in summary[["scenario", "controller", *varied]].itertuples(index=False, name=None)]
        trainings = summary["trainings"].clip(lower=[int(cell.entry.policy.learns) for cell in rows])
        return summary.assign(trainings=trainings, transfer=[int(cell.is_transfer) for cell in rows])

    def paper_tables(self, summary: pd.DataFrame, stem: str) -> list[TextTable]:
        """Write the tables of entries by scenarios, as CSV, Markdown and LaTeX."""
        study = self._study
        names = {scenario: short_name(str(study.sites[scenario].scenario.scenario)) for scenario in study.scenarios}
        if len(set(names.values())) < len(names):
            names = {scenario: scenario for scenario in names}
        tables = export.paper_tables(self._marked(summary), study.varied, [*self._shown.values()], names)
        tables = self._with_footnote(tables)
        write_rows(self._path / f"{stem}.csv", export.paper_rows(summary, study.varied, names))
        self.files += [self._path / f"{stem}.csv", *write_tables(tables, self._path, stem)]
        return tables

    def across_scenarios(self) -> tuple[list[TextTable], list[report.Picture]]:
        """Write the tables and figures of the change against the baseline over all scenarios, if there are several."""
        study = self._study
        if len(study.scenarios) == 1:
            return [], []
        trained_once = {
            entry.label for entry in study.entries if entry.terms.train_on or (entry.run and not entry.scenario)
        }
        changes = overall(self._episodes, self._baseline, study.metrics.listed[0], study.varied, trained_once)
        if changes.empty:
            return [], []
        write_rows(self._path / "overall.csv", changes.to_dict("records"))
        changes = self._marked(changes)
        tables = self._with_footnote(export.overall_tables(changes, study.varied))
        self.files += [self._path / "overall.csv", *write_tables(tables, self._path, "overall")]
        return tables, self._save(draw_overall(changes, study.varied, self.pens), "overall")

    def section(self, scenario: str, summary: pd.DataFrame) -> report.Section:
        """Make the report's section on one scenario, and save its figures."""
        case, varied, figures = shown_case(self._study, scenario), self._study.varied, []
        summary = self._marked(summary)
        for name in varied:
            if len(rows := _rows_of(summary, case, whatever=name)):
                others = export.condition_in_words(case.condition, [other for other in varied if other != name])
                figures.append(draw_condition(rows, name, others, self.pens))
        if len(rows := _rows_of(summary, case)):
            scene = self._scene(case)
            figures += draw_scene(scene, rows, self.pens)
            figures += jam_maps([each for each in self.finished if each.cell.case is case], scene.roads, self._shown)
        here = summary[summary["scenario"] == scenario]
        tables = export.case_tables(here, varied, self._study.metrics.of_user)
        tables = [table._replace(caption=export.caption(summary)) for table in tables]
        tables = self._with_footnote(tables)
        pictures = self._save(figures, slug(scenario))
        chapter = self._movements.chapter(case, self._shown, self._baseline)
        return report.Section(scenario, tables, pictures, chapter)

    def _save(self, figures: list[Drawn], stem: str) -> list[report.Picture]:
        """Write figures to figures/, under names that begin with `stem`."""
        if self._unranked:
            for drawn in figures:
                marks.add_footnote(drawn.figure)
        pictures = [report.Picture.of(figure, self._path / "figures" / stem) for figure in figures]
        self.files += [file for picture in pictures for file in picture.files]
        return pictures

    def _scene(self, case: Case) -> Scene:
        """Collect what the detailed figures of one case show."""
        episodes = [episode for episode in self.finished if episode.cell.case is case]
        roads = graph_of(episodes[0].cell.site.scenario).roads
        condition = export.condition_in_words(case.condition, self._study.varied)
        scene = Scene(self._marked(_rows_of(self._episodes, case)), roads, condition)
        for cell, seed, result in episodes:
            label = self._shown[cell.entry.label]
            scene.add_episode(label, result, self._plan.is_detailed(cell, seed))
            run = self._progress.run_of(cell)
            if run and seed == self._study.seeds[0] and not cell.is_transfer and (run.path / "episodes.csv").is_file():
                curve = read_frame(run.path / "episodes.csv", ("kind", "seed", "delay"), cell.training is not None)
                scene.trainings.setdefault(label, []).append(curve)
                ranked = self._study.metrics.listed[0]
                scene.has_other_metrics |= not cell.training or cell.training.run.training.metric != ranked.source
        return scene


def _rows_of(table: pd.DataFrame, case: Case, whatever: str = "") -> pd.DataFrame:
    """Pick the rows of a case, `whatever` the value of one varied option."""
    wanted = {"scenario": case.scenario} | {name: value for name, value in case.condition.items() if name != whatever}
    return table[table[list(wanted)].eq(wanted).all(axis=1)]


def _lamps(episodes: list[Episode]) -> report.Lamps:
    """Put the audit's findings into words, for each entry and case."""
    findings: dict[str, list[tuple[int, list[Finding]]]] = {}
    for cell, seed, result in episodes:
        found = [Finding(**finding) for finding in result["audit"]]
        findings.setdefault(f"{cell.entry.label} on {cell.case.title}", []).append((seed, found))
    faults, cuts = [], []
    for subject, by_seed in findings.items():
        its_faults, its_cuts = in_words(by_seed)
        faults += [f"{subject}: {line}" for line in its_faults]
        cuts += [f"{subject}: {line}" for line in its_cuts]
    count = sum(episode.result["figures"]["lamp_faults"] for episode in episodes)
    verdict = f"The audit of the lamps found {count or 'no'} fault{'' if count == 1 else 's'}"
    if cuts:
        verdict += ", and the chosen timing cut some of the programs' own limits"
    return report.Lamps(f"{verdict}.", faults, cuts)


def _hints(summary: pd.DataFrame, labels: list[str], seeds: int) -> list[str]:
    """Say what would make the tables more telling, or the figures readable."""
    hints = []
    has_few = summary["trainings"].between(2, 4)
    baseline_has_few = has_few[summary["verdict"] == "baseline"].any()
    if ((has_few | baseline_has_few) & (summary["verdict"] == "within noise")).any():
        hints.append(
            "Fewer than five trainings give wide intervals. More --train-seeds would show smaller differences."
        )
    if seeds < _FEW_SEEDS and (summary["verdict"] == "within noise").any():
        hints.append("Fewer than five test seeds give wide intervals. More --episodes would show smaller differences.")
    if lacking := lacking_letters("".join(labels)):
        hints.append(
            f"Warning: no installed font has {lacking[:8]}, so figures show boxes. Install one, such as Noto Sans CJK."
        )
    return hints


def _print(tables: list[TextTable], console: Console) -> None:
    """Print tables, with a star in place of bold. A caption stands once, after the last table that has it."""
    for table, following in zip_longest(tables, tables[1:]):
        rows = [list(row) for row in table.rows]
        if any(isinstance(cell, Bold) for row in rows for cell in row):
            rows = [[row[0], *(cell + ("*" if isinstance(cell, Bold) else " ") for cell in row[1:])] for row in rows]
        console.say(f"\n{table.title}")
        console.table(table.header, rows)
        if following is None or following.caption != table.caption:
            console.say("\n" + table.caption.replace("Bold:", "*:"))
