"""What the audit finds, and how it is put in words."""

from collections.abc import Iterable, Sequence
from typing import NamedTuple

_MOST_LINES = 20


class Finding(NamedTuple):
    """All the times in one episode that a signal broke one kind of limit."""

    signal: str
    kind: str
    cut_by: str  # the flag that allows it, or "" for a fault
    times: int
    first: float  # the simulation time of the first
    detail: str  # of the first


def totals(findings: Sequence[Finding]) -> dict[str, int]:
    """Count an episode's faults, and the cuts that a flag allows, as columns of its score."""
    return {
        "lamp_faults": sum(finding.times for finding in findings if not finding.cut_by),
        "lamp_cuts": sum(finding.times for finding in findings if finding.cut_by),
    }


def in_words(episodes: Iterable[tuple[int, Sequence[Finding]]]) -> tuple[list[str], list[str]]:
    """Describe the findings of some episodes, each given with its seed.

    Returns a line for each kind of fault at each signal, and a line for each kind of cut.
    """
    groups: dict[tuple[str, str, str], list[tuple[int, Finding]]] = {}
    for seed, findings in episodes:
        for finding in findings:
            place = "" if finding.cut_by else finding.signal
            groups.setdefault((finding.cut_by, finding.kind, place), []).append((seed, finding))
    faults, cuts = [], []
    for (flag, kind, _), group in groups.items():
        seed, first = min(group, key=lambda found: (found[0], found[1].first))
        times = sum(finding.times for _, finding in group)
        signals = {finding.signal for _, finding in group}
        where = f"signal '{first.signal}'"
        example = f"at {first.first:.10g} s with seed {seed}: {first.detail}."
        count = "once" if times == 1 else f"{times} times"
        if not flag:
            faults.append(f"Lamp fault at {where}: {kind}, {count}. First {example}")
        elif len(signals) == 1:
            cuts.append(f"Allowed by {flag} at {where}: {kind}, {count}. First {example}")
        else:
            cuts.append(f"Allowed by {flag} at {len(signals)} signals: {kind}, {count}. First at {where} {example}")
    return faults, cuts


def shortened(lines: list[str]) -> list[str]:
    """Keep as many lines as suit a terminal."""
    if len(lines) <= _MOST_LINES:
        return lines
    return [*lines[:_MOST_LINES], f"... and {len(lines) - _MOST_LINES} more in log.txt."]
