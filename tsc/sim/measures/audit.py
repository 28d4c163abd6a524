"""Hand the lamps of a finished episode to the conflict monitor."""

from collections import defaultdict
from collections.abc import Iterable
from functools import cache

from tsc.audit.checks import Checks, Flags
from tsc.audit.findings import Finding
from tsc.audit.limits import Limits
from tsc.audit.monitor import monitor
from tsc.audit.phase_limits import phase_limits
from tsc.audit.ring_limits import ring_limits
from tsc.errors import RunError
from tsc.scenario.signals.links import Links
from tsc.scenario.signals.programs import Program
from tsc.scenario.xmlfiles import seconds
from tsc.sim.site import Site
from tsc.sim.sumo.connection import ONLINE


def limits_of(program: Program, links: Links) -> Limits:
    """Have the monitor derive the limits, independently of the plan, from a `program` as it is written."""
    if program.kind == "NEMA":
        return ring_limits(program.phases, program.parameters)
    return phase_limits(program.kind, program.phases, program.parameters, links)


def audit(site: Site, record: Iterable[tuple[str, str, str, str]], online: bool) -> list[Finding]:
    """Check the lamps that the controlled signals showed. What a program of the scenario shows is never a fault.

    Args:
        site: The signals and their timing.
        record: The time, signal, program and state of each change of lamps.
        online: Whether the state machines ran. A program named `online` is then theirs, even if the scenario has
            one of that name.
    """
    shown: dict[str, list[tuple[float, str]]] = defaultdict(list)
    controlled = set()
    in_seconds = cache(seconds)
    for time, signal, program, state in record:
        if (signal, program) not in site.programs or (online and program == ONLINE):
            controlled.add(signal)
        if signal not in controlled:
            shown[signal].clear()
        shown[signal].append((in_seconds(time), state))

    timing = site.timing
    benchmark = timing.name if timing.lockstep else ""
    flags = Flags(
        benchmark, timing.yellow, timing.all_red, None if timing.keeps_minimums else timing.min_green, timing.cyclic
    )
    checks = cache(lambda plan: Checks(limits_of(plan.program, plan.links), plan.links, flags))  # signals share plans
    findings = []
    for intersection in site.signals:
        if intersection.id not in shown:
            raise RunError(f"SUMO recorded no lamps of signal '{intersection.id}', so they cannot be checked.")
        if intersection.id in controlled:
            findings += monitor(intersection.id, shown[intersection.id], checks(intersection.plan))
    return findings
