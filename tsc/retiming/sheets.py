"""The timing sheets of a plan: a page for each signal, before and after, and the same times as a table."""

from collections import defaultdict
from collections.abc import Sequence
from pathlib import Path
from typing import Any, NamedTuple

import jinja2

from tsc.retiming.flows import Approach, Flows
from tsc.retiming.optimise import Outcome
from tsc.retiming.scheme import MAX_RECALL, MIN_RECALL, Block, Scheme, SignalTiming
from tsc.retiming.signals import Schemes
from tsc.scenario.roads import Roads
from tsc.scenario.streets import served_in_words
from tsc.store.files import write_atomically
from tsc.store.tables import write_rows

SHEETS, TIMING = "timing.html", "timing.csv"


class _Line(NamedTuple):
    """One phase of a signal, before or after. Times are in seconds."""

    phase: str
    serves: list[str]
    split: float
    green: float
    yellow: float
    all_red: float
    recall: str


class _Times(NamedTuple):
    """One signal's timing, before or after."""

    cycle: float | None  # None if it keeps none
    offset: float | None
    lines: dict[str, _Line]  # by phase
    rings: list[list[_Line]]


class _Sheet(NamedTuple):
    """The page of one signal."""

    scheme: Scheme
    streets: list[str]
    before: _Times
    after: _Times
    approaches: list[tuple[str, float, float, float]]  # in words, vehicles an hour, and the delay before and after


def write_sheets(
    folder: Path, scenario: str, schemes: Schemes, roads: Roads, flows: Flows, outcome: Outcome, summary: Sequence[str]
) -> list[Path]:
    """Write the sheets and their table into a `folder`, and return both paths. The `summary` heads the sheets."""
    waits, hourly = (outcome.before.waits, outcome.after.waits), flows.approaches()
    sheets = []
    for name, scheme in schemes.items():
        before = after = _times(scheme, scheme.current, scheme.current_blocks())
        if timing := outcome.after.plan.get(name):
            after = _times(scheme, timing, scheme.blocks(timing.choices) or ())
        signal = scheme.signal
        words = {
            Approach(name, link.roads[0]): its.road for link, its in zip(signal.links, signal.link_names, strict=True)
        }
        approaches = [(words[at], hourly[at] * 3600, waits[0][at], waits[1][at]) for at in words if at in hourly]
        streets = list(dict.fromkeys(roads.names[road] for _, road in words if road in roads.names))
        sheets.append(_Sheet(scheme, streets, before, after, approaches))

    environment = jinja2.Environment(
        loader=jinja2.FileSystemLoader(Path(__file__).parent), autoescape=True, undefined=jinja2.StrictUndefined
    )
    environment.filters["time"] = lambda seconds: "none" if seconds is None else f"{round(seconds, 1):g}"
    page = environment.get_template("timing.html.jinja").render(scenario=scenario, summary=summary, sheets=sheets)
    write_atomically(folder / SHEETS, page.encode())
    write_rows(folder / TIMING, [row for sheet in sheets for row in _rows(sheet)])
    return [folder / SHEETS, folder / TIMING]


def _times(scheme: Scheme, timing: SignalTiming, blocks: Sequence[Block]) -> _Times:
    """Lay out a timing by phase and by ring."""
    is_coordinated = scheme.keeps_cycle(timing)
    links = [(link.position, name) for link, name in zip(scheme.signal.links, scheme.signal.link_names, strict=True)]
    lines, rings = {}, defaultdict(list)
    for block in blocks:
        for number, ring in enumerate(block):
            for split in ring:
                seconds = timing.splits[split.name]
                times = (seconds, seconds - split.change, split.yellow, split.change - split.yellow)
                recall = next((kind for kind in (MAX_RECALL, MIN_RECALL) if (split.name, kind) in timing.choices), "")
                if split.name in scheme.coordinated_phases and is_coordinated:
                    recall = "coordinated"
                split_time, green, yellow, all_red = (round(time, 3) for time in times)
                serves = served_in_words(links, split.state)
                lines[split.name] = _Line(split.name, serves, split_time, green, yellow, all_red, recall)
                rings[number].append(lines[split.name])
    cycle, offset = (timing.cycle, timing.offset % timing.cycle) if is_coordinated else (None, None)
    return _Times(cycle, offset, lines, list(rings.values()))


def _rows(sheet: _Sheet) -> list[dict[str, Any]]:
    """List a signal's rows of timing.csv."""
    rows = []
    for plan, times in (("before", sheet.before), ("after", sheet.after)):
        shared = {"signal": sheet.scheme.signal.id, "streets": " / ".join(sheet.streets), "kind": sheet.scheme.kind}
        shared_times = {"plan": plan, "cycle": times.cycle, "offset": times.offset}
        rows += [
            shared | shared_times | line._asdict() | {"serves": "; ".join(line.serves)} for line in times.lines.values()
        ]
    return rows
