"""Programs for SUMO's own adaptive logics."""

import math
from collections.abc import Mapping
from xml.etree import ElementTree

from tsc.sim.layout import Layout


def adaptive_programs(layout: Layout, kind: str, parameters: Mapping[str, float], stretch: float = math.inf) -> str:
    """Each signal's greens in their order, with the changes and green limits that every controller gets.

    A green that serves only a part of some lane lasts at most `stretch` times as long as in the program.
    """
    timing = layout.timing
    root = ElementTree.Element("additional")
    for signal in layout.signals:
        logic = ElementTree.SubElement(root, "tlLogic", id=signal.id, type=kind, programID="tsc-adaptive", offset="0")
        for key, value in parameters.items():
            ElementTree.SubElement(logic, "param", key=key, value=str(value))
        shortest, greens = str(timing.min_green), signal.plan.greens
        for phase, green in enumerate(greens):
            served, held = (
                {link.approach for link in signal.links if (green[link.position] == "r") == red}
                for red in (False, True)
            )
            longest = min(stretch * signal.plan.durations[phase] if served & held else math.inf, timing.longest_green)
            ElementTree.SubElement(
                logic,
                "phase",
                state=green,
                duration=shortest,
                minDur=shortest,
                maxDur=str(max(longest, timing.min_green)),
            )
            change = timing.change(signal, phase, (phase + 1) % len(greens))
            for state, milliseconds in change.clearing + change.starting:
                ElementTree.SubElement(logic, "phase", state=state, duration=str(milliseconds / 1000))
    return ElementTree.tostring(root, encoding="unicode")
