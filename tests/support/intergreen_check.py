"""Check the lamps that SUMO showed against a program's intergreens, with none of the toolkit's own logic.

For a whole episode of any scenario: python tests/support/intergreen_check.py my.sumocfg [CONTROLLER]
"""

import itertools
import math
import os
import sys
import tempfile
from pathlib import Path
from xml.etree import ElementTree

from lamp_check import recorded_states

LEVELS = ("GOgos", "GOgo", "GO")
GREEN_SECONDS = 5


def rights(state):
    return {(link, level) for link, letter in enumerate(state) for level in LEVELS if letter in level}


class Oracle:
    """Walks every way through a <tlLogic>, one phase at a time."""

    def __init__(self, logic):
        phases, actuated = [phase.attrib for phase in logic.iter("phase")], logic.get("type") == "actuated"
        self.states = [phase["state"] for phase in phases]
        self.times = [float(phase.get("minDur" * actuated, phase["duration"])) for phase in phases]
        self.usual = [float(phase["duration"]) for phase in phases]
        self.onward = [
            [int(n) for n in phase.get("next", "").split()] or [(at + 1) % len(phases)]
            for at, phase in enumerate(phases)
        ]
        always = set.intersection(*(rights(state) for state in self.states if "y" not in state))
        self.green_phases = {
            at
            for at, state in enumerate(self.states)
            if "y" not in state and rights(state) - always and self._is_long(at)
        }
        self.greens = {self.states[at] for at in self.green_phases}
        self.together = {pair for state in self.states for pair in itertools.product(rights(state), repeat=2)}
        self.own = {}  # the least time from one right's end to another's start, with no green phase between
        for at, state in enumerate(self.states):
            for following in self.onward[at]:
                self._walk(rights(state) - rights(self.states[following]), [at, following], 0)
        self.longest = max(self.own.values())

    def _is_long(self, at):
        """An all-red beside links that go on may last a little longer than the shortest green."""
        before = [state for state, onward in zip(self.states, self.onward, strict=True) if at in onward]
        starts = any(rights(self.states[at]) - rights(state) for state in before)
        return self._lasts(at) >= GREEN_SECONDS if starts else self._lasts(at) > GREEN_SECONDS + 1

    def _lasts(self, at):
        following = self.onward[at][0]
        return self.usual[at] + (self._lasts(following) if self.states[following] == self.states[at] else 0)

    def _walk(self, ended, way, time):
        before, state = (self.states[at] for at in way[-2:])
        for pair in itertools.product(ended, rights(state) - rights(before)):
            self.own[pair] = min(self.own.get(pair, math.inf), time)
        if ended and way[-1] not in self.green_phases:
            for following in self.onward[way[-1]]:
                self._walk(ended, [*way, following], time + self.times[way[-1]])

    def violations(self, shown, hold=0):
        """`shown` has (time, state) for every step. A change may be `hold` seconds longer than it must be."""
        found, ended, since = [], {}, shown[0][0]
        for (_, before, *_), (time, state, *_) in itertools.pairwise(shown):
            if state == before:
                continue
            resting, since = before in self.greens and time - since >= GREEN_SECONDS, time
            ended |= dict.fromkeys(rights(before) - rights(state), time)
            gaps = {
                (old, new): time - ended[old]
                for old, new in itertools.product(ended.keys() - rights(state), rights(state) - rights(before))
            }
            for (old, new), gap in gaps.items():
                conflict = old[1] == new[1] != "GO" and (old, new) not in self.together
                if conflict and (gap < self.own.get((old, new), 0) or state[old[0]] == "y"):
                    found.append(f"link {new[0]} started at {time}, only {gap} s after link {old[0]} ended")
            after_yellow = any(one == "y" != other for one, other in zip(before, state, strict=True))
            needed = any(gap <= self.own.get(pair, self.longest) + hold for pair, gap in gaps.items())
            if gaps and not (resting or after_yellow or needed):
                found.append(f"{state} started at {time}, later than any intergreen demands")
            if any(pair not in self.together for pair in itertools.product(rights(state), repeat=2)):
                found.append(f"{state} at {time} has greens that the program never shows together")
        return found


if __name__ == "__main__":
    from tsc.scenario.description import ScenarioOptions, load_scenario
    from tsc.scenario.xmlfiles import open_xml

    config, controller = Path(sys.argv[1]).resolve(), [*sys.argv, "greedy"][2]
    inputs = load_scenario(ScenarioOptions(str(config)))[0].inputs
    files = [*inputs["net-file"], *inputs.get("additional-files", ())]
    logics = {logic.get("id"): logic for file in files for logic in ElementTree.parse(open_xml(file)).iter("tlLogic")}
    failed = False
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        for hold in (10, 0):
            for signal, shown in recorded_states(config, controller, out=f"hold-{hold}", max_hold=hold).items():
                if shown[-1][2] == "online":
                    faults = Oracle(logics[signal]).violations(shown, hold)
                    changes = sum(one[1] != other[1] for one, other in itertools.pairwise(shown))
                    print(f"--max-hold {hold}, {signal}: {changes} states, {len(faults)} faults", *faults[:2], sep="; ")
                    failed |= bool(faults)
    sys.exit(failed)
