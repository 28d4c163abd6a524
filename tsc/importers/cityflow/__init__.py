"""CityFlow's roadnet and flows (Zhang et al., 2019), as a SUMO scenario that drives like it."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tsc.errors import InputError
from tsc.importers.cityflow import programs
from tsc.importers.cityflow.flows import MAX_VEHICLES, Demand, read_flows, routes_xml
from tsc.importers.cityflow.inputs import Inputs, read_inputs
from tsc.importers.cityflow.network import build_network
from tsc.importers.cityflow.roadnet import SHORTEST_ROAD, Roadnet, read_roadnet
from tsc.importers.report import Report, listed
from tsc.importers.tools import ROUTES, write_config, write_xml
from tsc.options import option

_PROGRAMS = {"fixed-time": programs.papers_program, "roadnet": programs.file_program}


@dataclass(frozen=True)
class Options:
    """The flags of an import of CityFlow's files."""

    program: str = option(
        "fixed-time",
        "the signals' own program: the papers' FixedTime on four phases, or all the roadnet's phases and times",
        choices=tuple(_PROGRAMS),
    )


def convert(files: Sequence[Path], folder: Path, options: Options) -> Report:
    """Write the scenario of a roadnet and its flows, or of a config that names them, into `folder`."""
    inputs = read_inputs(files)
    whole = read_roadnet(inputs.roadnet)
    roadnet = whole.without_spare_links()
    demand = read_flows(inputs.flows, roadnet, inputs.step, inputs.lane_changes)
    sources = listed([flow.path for flow in inputs.flows])
    if not demand.flows:
        why = "".join(f" In {len(entries)}, {reason}." for reason, entries in demand.dropped.items())
        raise InputError(f"No entry of {sources} gives a vehicle.{why} Add one.")
    if demand.vehicles > MAX_VEHICLES:
        raise InputError(
            f"The flows of {sources} send {demand.vehicles:,} vehicles in {demand.end:,.0f} s, and the limit is "
            f"{MAX_VEHICLES:,}. Lower their endTime, or raise their interval."
        )
    build_network(roadnet, _PROGRAMS[options.program], folder, inputs.roadnet.path)
    write_xml(folder / ROUTES, routes_xml(demand))
    settings = {"step-length": inputs.step, "step-method.ballistic": "true", "time-to-teleport": -1}
    write_config(folder, demand.end, settings)
    report = Report(flags="--timing cityflow")
    _report_network(report, roadnet, options)
    if spare := len(whole.links()) - len(roadnet.links()):
        report.dropped.append(f"Lane links that CityFlow never takes, as another leads to a nearer lane: {spare}.")
    _report_demand(report, demand, inputs)
    return report


def _report_network(report: Report, roadnet: Roadnet, options: Options) -> None:
    """Add to the report what was made of the roads and the light phases."""
    nodes, roads = roadnet.intersections.values(), roadnet.roads.values()
    signals = [node for node in nodes if programs.has_signal(node)]
    lanes = sum(len(road.lanes) for road in roads)
    report.made.append(
        f"Signals: {len(signals)}. Roads: {len(roads)}, with {lanes} lanes and {len(roadnet.links())} lane links."
    )
    if signals and options.program == "fixed-time":
        report.made.append(
            f"The papers' FixedTime as each signal's program: {programs.GREEN:g} s of green, {programs.YELLOW:g} s of "
            f"yellow and {programs.ALL_RED:g} s of all-red for each phase. The roadnet's own times are not used."
        )
        unused = [programs.greens(node).keys() - programs.papers_greens(node).keys() for node in signals]
        if numbers := ", ".join(map(str, sorted(set().union(*unused)))):
            report.dropped.append(
                f"Light phases {numbers}, at {sum(map(bool, unused))} of the signals: the papers use four. "
                "--program roadnet keeps them."
            )
    elif signals:
        report.made.append("The roadnet's phases and times as each signal's program.")
        report.guessed.append(f"CityFlow has no yellow. Here it takes the first {programs.YELLOW:g} s of each phase.")
    if plain := [node.id for node in nodes if node.links and not programs.has_signal(node)]:
        report.guessed.append(f"SUMO's right of way holds where the lights never change: {listed(plain)}.")
    if red := [f"{node.id} roadLinks[{number}]" for node in signals for number in sorted(programs.never_green(node))]:
        report.made.append(f"Links that no phase lets go, where vehicles wait for ever as in CityFlow: {listed(red)}.")
    if short := [road.id for road in roads if road.length == SHORTEST_ROAD]:
        report.guessed.append(f"Roads that their intersections cover are {SHORTEST_ROAD:g} m long: {listed(short)}.")
    named = [(name, part.id) for parts in (roadnet.roads, roadnet.intersections) for name, part in parts.items()]
    if renamed := [f"{name!r} is {new}" for name, new in named if name != new]:
        report.guessed.append(f"New ids, where SUMO does not take the old: {listed(renamed)}.")


def _report_demand(report: Report, demand: Demand, inputs: Inputs) -> None:
    """Add to the report what was made of the flows and the config."""
    end, sources = demand.end, listed([flow.path for flow in inputs.flows])
    together = ", added together" if len(inputs.flows) > 1 else ""
    report.made.append(f"Vehicles: {demand.vehicles}, from {sources}{together}.")
    if demand.completed:
        report.made.append(f"Routes with gaps, filled by the shortest way as in CityFlow: {demand.completed}.")
    gaps = sorted({str(dict(flow.driver)["tau"]) for flow in demand.flows})
    report.guessed += [
        f"Drivers keep a time gap (tau) of {listed(gaps)} s, for CityFlow's capacity. As there, they have no "
        "randomness, so every seed gives the same episode.",
        f"An episode lasts {end:g} s. CityFlow's files state no end; --end sets another when you run it.",
    ]
    if late := sum(flow.count - flow.vehicles(end) for flow in demand.flows if flow.count):
        report.dropped.append(f"Vehicles that are due just as the episode ends, and need a later --end: {late}.")
    for reason, entries in demand.dropped.items():
        places = listed([f"{entry.path.name}{entry.keys}" for entry in entries])
        report.dropped.append(f"Flow entries that CityFlow leaves out too, because {reason}: {places}.")
    if inputs.config:
        report.dropped.append(f"The seed, rlTrafficLight and replay settings of {inputs.config}.")
