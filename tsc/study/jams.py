"""Turn the jams of a comparison's episodes into jams.csv, a line for each entry, and a map."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

from tsc.analysis.comparison_figures import Drawn
from tsc.analysis.jam_map import MOST_NAMED, draw_jams
from tsc.scenario.roads import Roads
from tsc.sim.jams.records import Jam, in_a_line
from tsc.store.tables import write_rows
from tsc.study.progress import Episode


def _jams_of(episode: Episode) -> list[Jam]:
    return [Jam(**jam) for jam in episode.result["jams"]]


def jam_rows(episodes: Sequence[Episode]) -> list[dict[str, Any]]:
    """List the rows of jams.csv, one for each jam."""
    return [episode.names | {"seed": episode.seed} | jam._asdict() for episode in episodes for jam in _jams_of(episode)]


def write_jams(episodes: Sequence[Episode], path: Path) -> None:
    """Write jams.csv to the file `path`. Without a jam, it has only its header."""
    names = dict.fromkeys(name for episode in episodes for name in episode.names)
    write_rows(path, jam_rows(episodes), [*names, "seed", *Jam._fields])


def jam_lines(episodes: Sequence[Episode]) -> list[str]:
    """Write a line for each entry and case that jammed."""
    by_subject: dict[str, list[tuple[int, list[Jam]]]] = {}
    for episode in episodes:
        subject = f"{episode.cell.entry.label} on {episode.cell.case.title}"
        by_subject.setdefault(subject, []).append((episode.seed, _jams_of(episode)))
    lines = {subject: in_a_line(jams) for subject, jams in by_subject.items()}
    return [f"{subject}: {line}" for subject, line in lines.items() if line]


def jam_maps(episodes: Sequence[Episode], roads: Roads, shown: Mapping[str, str]) -> list[Drawn]:
    """Draw where each entry jammed, and why. The list is empty if none did.

    Args:
        episodes: Those of one case.
        roads: That case's network.
        shown: The name under which each entry is shown, by its label.
    """
    by_entry: dict[str, list[list[Jam]]] = {}
    for episode in episodes:
        by_entry.setdefault(shown[episode.cell.entry.label], []).append(_jams_of(episode))
    jammed = {label: jams for label, jams in by_entry.items() if any(jams)}
    if not jammed:
        return []
    caption = (
        "A mark is at the junction where a jam began. Its shape gives the cause, and its size the most travellers "
        f"that it held in any test episode. A ring's roads are coloured. Up to {MOST_NAMED} are named by their street "
        "or junction, and jams.csv has them all."
    )
    if free := [label for label in by_entry if label not in jammed]:
        caption += f" Never jammed: {', '.join(free)}."
    return [Drawn("jams", "Where it jammed, and why", caption, draw_jams(roads, jammed))]
