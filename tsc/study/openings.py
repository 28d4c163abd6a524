"""The paragraphs with which a comparison's report opens."""

import shlex
from collections.abc import Sequence

import pandas as pd

from tsc import plugins
from tsc.analysis.opening import Terms, opening
from tsc.config.retiming import RETIMED
from tsc.config.study.cases import Case
from tsc.config.study.command_line import words_for
from tsc.config.study.comparison import Study
from tsc.options import plain
from tsc.plugins.registry import RULES
from tsc.scenario.description import ScenarioOptions
from tsc.study.progress import Episode

_OF_THE_TRAFFIC = ("scenario", "routes", "demand_rate", "even_demand", "signals", "end", "scale", "sumo_args")


def openings(study: Study, episodes: Sequence[Episode]) -> list[str]:
    """Sum up each case in a sentence, and then say where no retimed plan was tested."""
    by_case: dict[Case, list[Episode]] = {}
    for episode in episodes:
        by_case.setdefault(episode.cell.case, []).append(episode)
    paragraphs, unplanned = [], []
    for case, of_case in by_case.items():
        entries = [episode.cell.entry for episode in of_case]
        by_sumo = [entry for entry in entries if entry.policy.run_by_sumo]
        terms = Terms(
            conventional={entry.label for entry in by_sumo if entry.policy.controller.name in plugins.built_in(RULES)},
            keep_order={entry.label for entry in by_sumo if entry.policy.controller.name == "program"},
            conditions=case.site.conditions,
            sensor_range=case.site.scenario.sensor_range,
        )
        rows = [episode.row for episode in of_case]
        sentence = opening(pd.DataFrame(rows), study.metrics.listed[0], terms)
        paragraphs.append(f"{case.title}: {sentence}" if len(by_case) > 1 else sentence)
        plans = {entry.label for entry in entries if entry.retiming or entry.policy.plan}
        if plans <= {row["controller"] for row in rows if row["lamp_faults"]}:
            unplanned.append(case)
    if unplanned:
        where = "" if len(unplanned) == len(by_case) else f" on {', '.join(case.title for case in unplanned)}"
        has_files = any(episode.cell.entry.policy.plan for case in unplanned for episode in by_case[case])
        unsafe = " (a file of programs with lamp faults does not count)" if has_files else ""
        paragraphs.append(
            f"No retimed plan was tested{where}{unsafe}, and a gain over an outdated plan says little. Add the entry "
            f"{RETIMED}, or add plan/plan.add.xml after running: "
            f"{_retime_command(study.sites[unplanned[0].scenario].scenario)}"
        )
    return paragraphs


def _retime_command(options: ScenarioOptions) -> str:
    """Write the command that retimes a scenario for this traffic."""
    words, values, defaults = ["tsc-run", "retime"], plain(options), plain(ScenarioOptions())
    for name in _OF_THE_TRAFFIC:
        if values[name] != defaults[name]:
            words += words_for(name, values[name])
    return shlex.join([*words, "--out", "plan"])
