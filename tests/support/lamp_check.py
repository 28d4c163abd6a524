"""Check the states that SUMO recorded against a program, with none of the toolkit's own logic."""

import itertools
from collections import defaultdict
from pathlib import Path
from xml.etree import ElementTree

import tsc
from tsc.scenario.xmlfiles import seconds


def recorded_states(scenario, controller, out="recorded", **options):
    """For each signal: its (time, state, program) at every step."""
    Path("record.add.xml").write_text('<additional><timedEvent type="SaveTLSStates" dest="states.xml"/></additional>')
    options["sumo_args"] = "-a record.add.xml " + options.get("sumo_args", "")
    run = tsc.evaluate(scenario, controller, episodes=1, out=out, quiet=True, **options)
    found = defaultdict(list)
    for entry in ElementTree.parse(next((run.path / "sumo").rglob("*states.xml"))).getroot():
        found[entry.get("id")].append((seconds(entry.get("time")), entry.get("state"), entry.get("programID")))
    return found


def spells(states, letters):
    """(value, start, length) of each unbroken run of `letters(state)`, less the last, which the end cut."""
    starts = [
        (value, next(group)[0]) for value, group in itertools.groupby(states, key=lambda entry: letters(entry[1]))
    ]
    return [(value, start, round(end - start, 3)) for (value, start), (_, end) in itertools.pairwise(starts)]


def greens(state):
    return {at for at, letter in enumerate(state) if letter in "Gg"}


def violations(states, together, yellow, all_red=0, crossings=(), walk_clearance=0, min_green=5):
    """`together` are the states whose greens may be shown at once."""
    found = [
        f"{state} at {time}" for time, state, *_ in states if not any(greens(state) <= greens(s) for s in together)
    ]
    clear_from = []  # (when a link began to close, when another may open)
    for link in range(len(states[0][1])):
        runs = spells(states, lambda state, link=link: state[link])
        for (letter, start, length), (following, end, next_length) in itertools.pairwise(runs):
            if letter in "Gg" and following not in ("G", letter):
                if link in crossings:
                    clear_from.append((end, end + walk_clearance))
                elif following != "y" or next_length < yellow:
                    found.append(f"link {link} went from {letter} to {next_length} s of {following} at {end}")
                else:
                    clear_from.append((end, end + next_length + all_red))
            if letter in "Gg" and length < min_green and start > states[0][0]:
                found.append(f"link {link} was green for {length} s at {start}")
    for (_, before, *_), (time, state, *_) in itertools.pairwise(states):
        if greens(state) - greens(before) and any(closed <= time < free - 1e-6 for closed, free in clear_from):
            found.append(f"{state} opened at {time}, before the clearance was over")
    return found
