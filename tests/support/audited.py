"""Give recorded lamps to the product's monitor, at its strictest: any two links may be in each other's way."""

import itertools

from tsc.audit.checks import Checks, Flags
from tsc.audit.limits import rights_of
from tsc.audit.monitor import monitor
from tsc.scenario.signals.links import Links
from tsc.scenario.signals.programs import Program
from tsc.sim.measures.audit import limits_of


def program_of(logic):
    parameters = {entry.get("key"): entry.get("value") for entry in logic.iter("param")}
    return Program(logic.get("type"), [phase.attrib for phase in logic.iter("phase")], parameters)


def findings(logic, shown, links=None, **flags):
    """`shown` has a time and a state, for every step or for every change."""
    links = links or Links(range(len(shown[0][1])))
    changes = [next(group)[:2] for _, group in itertools.groupby(shown, lambda entry: entry[1])]
    return monitor("C", changes, Checks(limits_of(program_of(logic), links), links, Flags(**flags)))


def longest_change(logic):
    """The longest way from the end of one of the program's greens to the start of the next."""
    phases = program_of(logic).phases

    def onward(at):
        return [int(number) for number in phases[at].get("next", "").split()] or [(at + 1) % len(phases)]

    def lasts(at):
        same = phases[onward(at)[0]]["state"] == phases[at]["state"]
        return float(phases[at]["duration"]) + (lasts(onward(at)[0]) if same else 0)

    def is_green(at):
        return is_at_rest(phases[at]["state"]) and lasts(at) >= 7

    def until_green(at):
        least = float(phases[at].get("minDur", phases[at]["duration"]))
        return 0 if is_green(at) else least + max(map(until_green, onward(at)))

    pieces = [at for at in range(len(phases)) if is_green(at)]
    for at in pieces:
        pieces += [after for after in onward(at) if phases[after]["state"] == phases[at]["state"]]
    return max(until_green(after) for at in pieces for after in onward(at) if after not in pieces)


def is_at_rest(state):
    return "y" not in state and ("G" in state.upper() or "o" in state or "sss" in state)


def late_starts(logic, shown, hold=0):
    """The starts that neither the program's longest change nor a `hold` explains. The monitor minds only early ones."""
    longest, late, ended, since = longest_change(logic), [], shown[0][0], shown[0][0]
    for (_, before, *_), (time, state, *_) in itertools.pairwise(shown):
        if state == before:
            continue
        rested, since = is_at_rest(before) and time - since >= 5, time
        ended = time if rested or rights_of(before) - rights_of(state) else ended
        if rights_of(state) - rights_of(before) and not rested and time - ended > longest + hold:
            late.append(f"{state} started at {time}, later than any intergreen demands")
    return late


def violations(logic, shown, hold=0):
    return [*findings(logic, shown), *late_starts(logic, shown, hold)]
