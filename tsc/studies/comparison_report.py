"""Turn a finished comparison into its tables, figures and report."""

import pandas as pd

from tsc.analysis import comparison_figures, export, report
from tsc.analysis.statistics import summarise
from tsc.console import Console
from tsc.scenario.roads import read_roads
from tsc.store.folder import RunFolder
from tsc.store.tables import read_frame, write_rows
from tsc.studies.comparison import ComparisonPlan


def write_comparison(
    plan: ComparisonPlan, folder: RunFolder, baseline: str, command: str, notes: list[str], console: Console
) -> None:
    rows = plan.rows()
    episodes = pd.DataFrame(rows)
    summary = summarise(episodes, baseline)
    write_rows(folder.path / "episodes.csv", rows)
    write_rows(folder.path / "summary.csv", summary.to_dict("records"))
    export.write_tables(summary, folder.path)

    scenes = []
    for scenario, site in plan.sites.items():
        own = [(cell, result) for cell, _, result in plan.finished() if cell.scenario == scenario]
        scene = comparison_figures.Scene(
            scenario,
            episodes[episodes["scenario"] == scenario],
            read_roads(site.scenario.inputs["net-file"][0]),
        )
        for cell, result in own:
            scene.add_episode(cell.entry.label, result)
        for cell in {cell.name: cell for cell, _ in own}.values():
            training = plan.training_folder(cell)
            if plan.learned_here(cell) and (training / "episodes.csv").is_file():
                curve = read_frame(training / "episodes.csv", ("kind", "seed", "delay"))
                scene.trainings.setdefault(cell.entry.label, []).append(curve)
        scenes += [scene] * bool(own)
    failures = [(label, scenario, fault.cause) for (scenario, label), fault in plan.failures.items()]
    labels = list(dict.fromkeys(entry.label for entry in plan.entries))
    report.write_report(folder.path, summary, scenes, labels, report.Context(command, folder.record, failures, notes))

    for name, part in summary.groupby("scenario", sort=False):
        console.say(f"\n{name}")
        console.table(*export.cells(part))
    console.say(f"\n{export.caption(summary)}\nReport: {folder.path / 'report.html'}")
