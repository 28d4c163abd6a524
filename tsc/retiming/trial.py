"""Run one episode of a plan in SUMO, and find where its time was lost."""

import tempfile
from collections import Counter
from collections.abc import Mapping, Sequence
from contextlib import closing
from dataclasses import replace
from pathlib import Path
from typing import Any
from xml.etree import ElementTree

import numpy as np

from tsc import lifetime
from tsc.policies.config import Method, PolicyConfig
from tsc.runtime.episodes import EpisodeResult, RecordingOptions, run_episode
from tsc.scenario.signals.program_file import ProgramFile
from tsc.scenario.xmlfiles import elements, seconds
from tsc.sim.measures.audit import audit
from tsc.sim.site import Site
from tsc.sim.sumo.launch import Launch
from tsc.sim.sumo.obstacles import OBSTACLE

_PROGRAM = PolicyConfig(Method("controller", "program"), learns=False, picks_phases=False)
_NO_COLLISION_CHECK = {"collision.check-junctions": "false"}  # it changes no trajectory, and takes time
_STRAGGLERS = 0.05  # the share of the first and of the last vehicles, such as night buses, who do not set the period
_SHORTEST_PERIOD = 60.0  # seconds
_ROUTES = {"vehroute-output.write-unfinished": "true", "vehroute-output.last-route": "true"}


def _episode(site: Site, policy: PolicyConfig, seed: int, sumo_options: Mapping[str, object]) -> EpisodeResult:
    """Run an episode for its trips, without the outputs that the scenario asks for."""
    settings = {name: value for name, value in site.scenario.settings.items() if not name.startswith("vehroute-output")}
    bare = replace(site, scenario=replace(site.scenario, outputs={}, settings=settings))
    recording = RecordingOptions(sumo_options={**_NO_COLLISION_CHECK, **sumo_options}, trips=True, jams=False)
    return run_episode(bare, policy, seed, recording)


def survey_routes(site: Site, seed: int) -> dict[str, Any]:
    """Run the scenario's programs, and list the `routes` that were taken, each with its number of vehicles.

    A vehicle that never got into the network has no route yet. It counts for the routes of others from its road.
    The `period` is the seconds over which they were due, whatever time passes before and after.
    """
    with tempfile.TemporaryDirectory(prefix="tsc-", dir=Launch.scratch) as scratch:
        file = Path(scratch, "routes.xml")
        trips = _episode(site, _PROGRAM, seed, {"vehroute-output": file, **_ROUTES}).trips
        taken, vehicle = Counter[tuple[str, ...]](), ""
        for tag, values, parent, _ in elements(file):
            vehicle = values["id"] if tag == "vehicle" else vehicle
            if (tag, parent) == ("route", "vehicle") and not vehicle.startswith(OBSTACLE):
                taken[tuple(values["edges"].split())] += 1
    assert trips is not None
    due, recorded = Counter(trips.vehicles["origin"].tolist()), Counter[str]()
    for route, vehicles in taken.items():
        recorded[route[0]] += vehicles
    routes = [(route, vehicles * max(due[route[0]] / recorded[route[0]], 1)) for route, vehicles in taken.items()]
    first, last = np.quantile(trips.vehicles["due"], [_STRAGGLERS, 1 - _STRAGGLERS])
    return {"routes": routes, "period": max(float(last - first) / (1 - 2 * _STRAGGLERS), _SHORTEST_PERIOD)}


def try_starts(site: Site, plans: Sequence[str], seconds: float, seed: int) -> dict[str, Any]:
    """Run the first `seconds` of some plans, each on a seed from `seed` on. List for each the signals `faulty` then."""
    scenario = site.scenario
    start = replace(scenario, end=min(scenario.begin + seconds, scenario.end), open_ended=False, outputs={})
    faulty = []
    for number, programs in enumerate(plans):
        with closing(Launch(start, extra=programs, lamps=True)) as launch:
            launch.run(seed + number)
            faulty.append(sorted({finding.signal for finding in audit(site, launch.lamps_shown(), online=False)}))
        lifetime.beat()
    return {"faulty": faulty}


def try_plan(site: Site, programs: str, seed: int, shares: Mapping[str, Mapping[int, float]]) -> dict[str, Any]:
    """Run the `programs` of a plan.

    Args:
        site: Where they run.
        programs: The text of their additional file.
        seed: SUMO's seed.
        shares: For each road, the share of its lost time that counts for each approach, by that approach's number.

    Returns:
        The episode's `delay` and `gridlock`, the seconds `lost` on each approach, and the audit's `faults`. Each of
        those has its signal, its count, and the seconds from the begin to the first.
    """
    with tempfile.TemporaryDirectory(prefix="tsc-", dir=Launch.scratch) as scratch:
        file, root = Path(scratch, "roads.xml"), ElementTree.fromstring(programs)
        look = {"withInternal": "true", "excludeEmpty": "true", "writeAttributes": "timeLoss"}
        ElementTree.SubElement(root, "edgeData", look, id="tsc-retime", file=str(file))
        plan = ProgramFile("", ElementTree.tostring(root, encoding="unicode"))
        episode = _episode(site, replace(_PROGRAM, plan=plan), seed, {})
        on_roads = [
            (road["id"], seconds(road.get("timeLoss", "0"))) for tag, road, *_ in elements(file) if tag == "edge"
        ]
    assert episode.trips is not None
    vehicles = episode.trips.vehicles
    lost = {number: 0.0 for parts in shares.values() for number in parts}
    for road, time in (*on_roads, *zip(vehicles["origin"].tolist(), vehicles["wait_to_enter"].tolist(), strict=True)):
        for number, share in shares.get(road, {}).items():
            lost[number] += share * time
    return {
        "delay": episode.metrics["delay"],
        "gridlock": episode.metrics["gridlock"],
        "lost": [round(lost[number], 1) for number in sorted(lost)],
        "faults": [(finding.signal, finding.times, finding.first - site.scenario.begin) for finding in episode.lamps],
    }
