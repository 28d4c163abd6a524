"""Programs for SUMO's own adaptive logics."""

from collections.abc import Mapping
from xml.etree import ElementTree

from tsc.sim.layout import Layout
from tsc.sim.timing import MAX_GREEN


def adaptive_programs(layout: Layout, kind: str, parameters: Mapping[str, float]) -> str:
    """Each signal's greens in their order, with the changes and green limits that every controller gets."""
    timing = layout.timing
    longest = timing.max_green if timing.max_green < float("inf") else max(MAX_GREEN, timing.min_green)
    root = ElementTree.Element("additional")
    for signal in layout.signals:
        logic = ElementTree.SubElement(root, "tlLogic", id=signal.id, type=kind, programID="tsc-adaptive", offset="0")
        for key, value in parameters.items():
            ElementTree.SubElement(logic, "param", key=key, value=str(value))
        shortest, greens = str(timing.min_green), signal.plan.greens
        for phase, green in enumerate(greens):
            ElementTree.SubElement(logic, "phase", state=green, duration=shortest, minDur=shortest, maxDur=str(longest))
            change = timing.change(signal, phase, (phase + 1) % len(greens))
            for state, milliseconds in change.clearing + change.starting:
                ElementTree.SubElement(logic, "phase", state=state, duration=str(milliseconds / 1000))
    return ElementTree.tostring(root, encoding="unicode")
