"""Turn a sheet of turning counts into demand on a given network, or into a junction that is built for them."""

import re
import shlex
import shutil
import tempfile
from collections import Counter
from collections.abc import Sequence
from pathlib import Path

from tsc.errors import InputError
from tsc.importers.counts import fit
from tsc.importers.counts.demand import HEAVY, Demand, write_demand
from tsc.importers.counts.junction.building import describe_junction, write_junction
from tsc.importers.counts.junction.design import TRUCK_CARS, design_junction, roads
from tsc.importers.counts.network.adopt import adopt_network
from tsc.importers.counts.network.geometry import Graph, Route
from tsc.importers.counts.network.matching import known_intid, match_movements, match_signals
from tsc.importers.counts.network.sampling import sample_routes
from tsc.importers.counts.options import Options
from tsc.importers.counts.reading.clock import spell_moment
from tsc.importers.counts.reading.sheet import Sheet, read_sheet
from tsc.importers.counts.volumes.window import Key, Window, choose_window, peak_flows
from tsc.importers.report import Report, listed
from tsc.importers.tools import NETWORK, ROUTES, write_config


def convert(files: Sequence[Path], folder: Path, options: Options) -> Report:
    """Write the scenario of the counts in `files` into `folder`, and check it in a trial run."""
    report = Report()
    sheet = read_sheet(files, options, report)
    chosen = sorted({known_intid(sheet, name) for name in options.intersection})
    with tempfile.TemporaryDirectory(dir=folder) as name:
        scratch = Path(name)
        if options.network:
            graph, settings, car = adopt_network(options.network, options.lefthand, folder, report)
            shutil.copy(folder / NETWORK, scratch)
            window, ways, demand = _on_network(sheet, chosen, graph, scratch, options, report)
        else:
            window, ways, demand = _on_new_junction(sheet, chosen or sorted(sheet.lines), scratch, options, report)
            shutil.move(scratch / NETWORK, folder)
            settings, car = {}, None
        write_demand(folder / ROUTES, demand, window.step * 60, car, window.heavy / window.total)
        config = write_config(folder, window.minutes * 60, settings)
        _describe_demand(sheet, window, demand, report)
        fit.report_fit(window, ways, demand, fit.trial_run(config, ways, scratch, sheet.name), report)
    return report


def _describe_demand(sheet: Sheet, window: Window, demand: Demand, report: Report) -> None:
    """Add to the report how many vehicles arrive, and which of them are trucks."""
    timed = any(sheet.lines[intid][0].layout.timed for intid in window.series)
    start = f", with {spell_moment(window.start)} as time 0" if timed else ""
    report.made.append(
        f"Demand for {window.minutes} minutes{start}: random arrivals of "
        f"{sum(interval.total() for interval in demand)} vehicles on average, at {window.step}-minute rates."
    )
    if window.heavy:
        report.guessed.append(
            f"The trucks and buses, {window.heavy / window.total:.1%} of the counts, are {HEAVY['length']} m long and "
            "have that share of every movement."
        )
    else:
        report.guessed.append("All vehicles are cars, since the sheet counts no trucks or buses apart.")


def _on_network(
    sheet: Sheet, chosen: Sequence[str], graph: Graph, scratch: Path, options: Options, report: Report
) -> tuple[Window, dict[Key, Route], Demand]:
    """Fit the counts to the signals of a network. Return the window, each movement's edges, and the demand."""
    signals = match_signals(sheet, chosen, options.match, graph, report)
    window = choose_window(sheet, list(signals), options, report)
    ways = match_movements(window, signals, graph, report)
    controlled = set().union(*signals.values())
    counted = sum(bool(pairs & controlled) for pairs in graph.signals.values())
    report.made.append(f"A copy of the network, with counts at {counted} of its {len(graph.signals)} signals.")
    report.guessed.append("The routes: fastest ones that add up to the counts. Roads far from a count stay empty.")
    return window, ways, sample_routes(scratch, window, graph, ways, controlled, str(options.network))


def _on_new_junction(
    sheet: Sheet, intids: Sequence[str], scratch: Path, options: Options, report: Report
) -> tuple[Window, dict[Key, Route], Demand]:
    """Build a junction for the counts in `scratch`. Return the window, each movement's edges, and the demand."""
    if options.match:
        raise InputError("--match names a signal of a network. Give --network too, or remove it.")
    if len(intids) > 1:
        raise InputError(
            f"{sheet.name} counts intersections {listed(intids)}. Choose one, as in --intersection "
            f"{shlex.quote(intids[0])}, or give the --network that they are in."
        )
    intid = intids[0]
    if others := sorted(sheet.lines.keys() - {intid}):
        report.dropped.append(f"The counts of the other intersections: {listed(others)}.")
    window = choose_window(sheet, intids, options, report)
    rows = window.series[intid].rows.values()
    heavy = sum(row.heavy for row in rows)
    cars_each = 1 + (TRUCK_CARS - 1) * heavy / sum(row.counts.total() for row in rows)  # that a mean vehicle is worth
    flows = {key[1]: cars_each * window.flow(key) for key in window.places}
    peaks = {movement: cars_each * flow for movement, flow in peak_flows(window.series[intid]).items()}
    built = design_junction(peaks, flows, options.lefthand, f"Intersection {intid} of {sheet.name}")
    clearances = write_junction(built, scratch, re.sub(r"[^\w.-]+", "_", intid), sheet.name)
    describe_junction(built, clearances, report)
    if absent := [movement for movement in built.movements if (intid, movement) not in window.counts]:
        report.guessed.append(f"No traffic for want of a count in the window: {listed(absent)}.")
    ways: dict[Key, Route] = {key: roads(key[1]) for key in window.places}
    routes = [built.route(movement) for _, movement in ways]
    intervals = zip(*(window.counts[key] for key in ways), strict=True)
    return window, ways, [Counter(dict(zip(routes, counts, strict=True))) for counts in intervals]
