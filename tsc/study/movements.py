"""Turn a comparison's surveys into movements.csv, and into the report's chapters on who gains and who loses."""

from collections.abc import Mapping, Sequence
from pathlib import Path

from tsc.analysis import export
from tsc.analysis.junctions.chapter import Chapter, make_chapter
from tsc.analysis.junctions.figures import Measured
from tsc.config.study.cases import Case
from tsc.scenario.road_graph import graph_of
from tsc.store.tables import write_rows
from tsc.study.progress import Episode


class MovementResults:
    """The movements of each case under each entry, pooled over its trainings and test seeds."""

    def __init__(self, episodes: Sequence[Episode], seeds: int) -> None:
        """Pool the finished `episodes` of a study with so many test `seeds`."""
        groups: dict[Case, dict[str, list[Episode]]] = {}
        for episode in episodes:
            groups.setdefault(episode.cell.case, {}).setdefault(episode.cell.entry.label, []).append(episode)
        self._cells = {episode.cell.case: episode.cell for episode in episodes}
        self._cases: dict[Case, dict[str, Measured]] = {}
        for case, entries in groups.items():
            movements = graph_of(self._cells[case].site.scenario).movements
            results = {label: [episode.result for episode in of_entry] for label, of_entry in entries.items()}
            self._cases[case] = {label: Measured(movements, each, seeds) for label, each in results.items()}

    def write(self, path: Path) -> None:
        """Write a row for each case, entry, signal and movement."""
        rows = [
            {"scenario": case.scenario, "controller": label, **case.condition, **row}
            for case, entries in self._cases.items()
            for label, entry in entries.items()
            for row in entry.rows
        ]
        write_rows(path, rows)

    def chapter(self, case: Case, shown: Mapping[str, str], baseline: str) -> Chapter | None:
        """Compare the entries of one case under their `shown` names. Returns None if all have failed there."""
        if case not in self._cases:
            return None
        cell, entries = self._cells[case], {shown[label]: entry for label, entry in self._cases[case].items()}
        scenario, condition = cell.site.scenario, export.condition_in_words(case.condition, list(case.condition))
        return make_chapter(graph_of(scenario), cell.corridor, entries, shown[baseline], scenario.begin, condition)
