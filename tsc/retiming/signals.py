"""Find the scheme of each signal that can be retimed, and write a plan for them as a file for SUMO."""

import itertools
from collections.abc import Mapping
from xml.etree import ElementTree

from tsc.retiming.actuated import ActuatedScheme
from tsc.retiming.fixed import FixedScheme
from tsc.retiming.nema import NemaScheme
from tsc.retiming.scheme import Scheme, TimingPlan
from tsc.scenario.roads import Roads
from tsc.scenario.signals.programs import read_programs
from tsc.scenario.topology import Intersection
from tsc.scenario.xmlfiles import Element, elements, seconds
from tsc.sim.site import Site

Schemes = Mapping[str, Scheme]  # by signal
_ACTUATED = ("actuated", "delay_based")
_SWITCHING_RULES = ("earlyTarget", "finalTarget", "earliestEnd", "latestEnd")


def find_schemes(site: Site, roads: Roads, min_green: float | None) -> tuple[dict[str, Scheme], dict[str, str]]:
    """Give the scheme of each signal that can be retimed, and for each other signal the reason why not."""
    files = [file for file in site.scenario.inputs.get("additional-files", ()) if file.is_file()]
    timetabled = {
        values.get("junctionID") for file in files for tag, values, _, _ in elements(file) if tag == "wautJunction"
    }
    programs = read_programs(roads.logic)
    written = _by_program(roads.logic)
    schemes, left = {}, dict(site.uncontrolled)
    for signal in site.signals:
        running = [key for key, program in programs.items() if key[0] == signal.id and program == signal.plan.program]
        parts = written[running[-1]]
        if signal.id in timetabled:
            left[signal.id] = "it follows a timetable of programs (WAUT)"
        elif any(
            tag not in ("tlLogic", "phase", "param") or values.keys() & _SWITCHING_RULES for tag, values, *_ in parts
        ):
            left[signal.id] = "its program has switching rules"
        elif signal.plan.program.kind in _ACTUATED and any(
            "minDur" in phase and "maxDur" not in phase for phase in signal.plan.program.phases
        ):
            left[signal.id] = "a phase has a minDur but no maxDur, and so no maximum green"
        elif (scheme := _scheme(signal, parts, site, min_green)) and scheme.blocks(frozenset()):
            names = (f"{scheme.program_id}{f'-{number}' if number > 1 else ''}" for number in itertools.count(1))
            scheme.program_id = next(name for name in names if (signal.id, name) not in programs)
            schemes[signal.id] = scheme
        else:
            left[signal.id] = "its program has no cycle of greens whose lengths can change"
    return schemes, left


def _by_program(logic: list[Element]) -> dict[tuple[str, str], list[Element]]:
    """Sort the elements of programs by their signal and program id."""
    found: dict[tuple[str, str], list[Element]] = {}
    current: list[Element] = []
    for element in logic:
        if element.tag == "tlLogic":
            key = (element.attributes.get("id", ""), element.attributes.get("programID", "<unknown>"))
            current = found.setdefault(key, [])
        current.append(element)
    return found


def _scheme(signal: Intersection, parts: list[Element], site: Site, min_green: float | None) -> Scheme | None:
    """Make the scheme that suits a signal's kind of program, if there is one. `parts` are that program's elements."""
    stated = [values.get("offset", "0") for tag, values, _, _ in parts if tag == "tlLogic"][-1]
    offset = site.scenario.begin if stated == "begin" else seconds(stated)
    kind, step = signal.plan.program.kind, site.scenario.step
    if kind == "NEMA":
        return NemaScheme(signal, offset, min_green, step)
    if kind in _ACTUATED and (scheme := ActuatedScheme(signal, offset, min_green, step)).blocks(frozenset()):
        return scheme
    if kind in ("static", *_ACTUATED) and not any(" " in phase.get("next", "") for phase in signal.plan.program.phases):
        return FixedScheme(signal, offset, min_green, site.timing.clearances)
    return None


def plan_text(schemes: Schemes, plan: TimingPlan) -> str:
    """Write a plan as an additional file. A signal that it leaves out keeps its program."""
    root = ElementTree.Element("additional")
    root.extend(schemes[signal].logic(timing) for signal, timing in plan.items())
    ElementTree.indent(root, "    ")
    return ElementTree.tostring(root, encoding="unicode") + "\n"
