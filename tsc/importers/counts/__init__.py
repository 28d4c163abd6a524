"""Turning counts to demand on a given network, or to a junction of their own."""

import re
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tsc.errors import InputError
from tsc.importers.counts import fit, junction
from tsc.importers.counts.clock import ORDERS
from tsc.importers.counts.demand import Demand, sample_routes, write_demand
from tsc.importers.counts.geometry import Graph, Route
from tsc.importers.counts.matching import known_intid, match_movements, match_signals
from tsc.importers.counts.network import adopt_network
from tsc.importers.counts.sheet import Sheet, read_sheet
from tsc.importers.counts.window import Key, Window, choose_window, peak_flows
from tsc.importers.report import Report, listed
from tsc.importers.tools import NETWORK, ROUTES, write_config
from tsc.options import option


@dataclass(frozen=True)
class Options:
    network: str | None = option(
        None, "a scenario folder, .sumocfg or .net.xml to fit demand to (default: build one junction)", paths=True
    )
    intersection: tuple[str, ...] = option((), "the INTID to build, or with --network those to use (default: all)")
    match: tuple[str, ...] = option((), "the signal of --network at which an INTID was counted, as 2=SIGNAL")
    start: str | None = option(None, 'when the window begins, as "2025-11-18 17:00" (default: at the peak)')
    minutes: int = option(60, "length of the window", low=5, high=1440)
    date_order: str | None = option(None, "how to read a date such as 03/04/2025", choices=ORDERS)
    lefthand: bool = option(False, "traffic keeps to the left")


def convert(files: Sequence[Path], folder: Path, options: Options) -> Report:
    report = Report()
    sheet = read_sheet(files, options.date_order, report)
    chosen = sorted({known_intid(sheet, name) for name in options.intersection})
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        if options.network:
            graph, settings, car = adopt_network(options.network, options.lefthand, folder, report)
            shutil.copy(folder / NETWORK, scratch)
            window, ways, demand = _on_network(sheet, chosen, graph, scratch, options, report)
        else:
            window, ways, demand = _on_own_junction(sheet, chosen or sorted(sheet.rows), scratch, options, report)
            shutil.move(scratch / NETWORK, folder)
            settings, car = {}, None
        write_demand(folder / ROUTES, demand, window.step * 60, car)
        config = write_config(folder, window.minutes * 60, settings)
        report.made.append(
            f"Demand for {window.minutes} minutes, with {window.start:%Y-%m-%d %H:%M} as time 0: random arrivals of "
            f"{sum(interval.total() for interval in demand)} cars on average, at {window.step}-minute rates."
        )
        fit.report_fit(window, ways, demand, fit.simulate(config, ways, scratch, sheet.name), report)
    return report


def _on_network(
    sheet: Sheet, chosen: Sequence[str], graph: Graph, scratch: Path, options: Options, report: Report
) -> tuple[Window, dict[Key, Route], Demand]:
    signals = match_signals(sheet, chosen, options.match, graph, report)
    window = choose_window(sheet, list(signals), options.start, options.minutes, options.date_order, report)
    ways = match_movements(window, signals, graph, report)
    controlled = set().union(*signals.values())
    counted = sum(bool(pairs & controlled) for pairs in graph.signals.values())
    report.made.append(f"A copy of the network, with counts at {counted} of its {len(graph.signals)} signals.")
    report.guessed.append("The routes: fastest ones that add up to the counts. Roads far from a count stay empty.")
    return window, ways, sample_routes(scratch, window, graph, ways, controlled, str(options.network))


def _on_own_junction(
    sheet: Sheet, intids: Sequence[str], scratch: Path, options: Options, report: Report
) -> tuple[Window, dict[Key, Route], Demand]:
    if options.match:
        raise InputError("--match names a signal of a network. Give --network too, or remove it.")
    if len(intids) > 1:
        raise InputError(
            f"{sheet.name} counts intersections {listed(intids)}. Choose one, as in --intersection {intids[0]}, or "
            "give the --network that they are in."
        )
    intid = intids[0]
    if others := sorted(sheet.rows.keys() - {intid}):
        report.dropped.append(f"The counts of the other intersections: {listed(others)}.")
    window = choose_window(sheet, intids, options.start, options.minutes, options.date_order, report)
    flows = {key[1]: window.flow(key) for key in window.places}
    peaks = peak_flows(sheet.rows[intid], window.step)
    built = junction.design(peaks, flows, options.lefthand, f"Intersection {intid} of {sheet.name}")
    built.write(scratch, re.sub(r"[^\w.-]+", "_", intid), sheet.name)
    built.describe(report)
    if absent := [movement for movement in built.movements if (intid, movement) not in window.counts]:
        report.guessed.append(f"No traffic for want of a count in the window: {listed(absent)}.")
    ways: dict[Key, Route] = {key: junction.route(key[1]) for key in window.places}
    intervals = zip(*(window.counts[key] for key in ways), strict=True)
    return window, ways, [Counter(dict(zip(ways.values(), counts, strict=True))) for counts in intervals]
