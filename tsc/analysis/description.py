"""Describe a site in words and tables, and find what is suspect in it."""

from collections.abc import Iterable

import numpy as np

from tsc.console import Console
from tsc.scenario.demand.change import expected_travellers
from tsc.scenario.roads import Roads
from tsc.scenario.signals.programs import YIELDING, gains
from tsc.scenario.topology import Intersection
from tsc.sim.signals.rules import Rules
from tsc.sim.site import Site

_SHORT_METRES = 30.0
_BUSY_PER_APPROACH = 900.0  # vehicles per hour; half of what a lane carries on a constant green


def describe_site(site: Site, roads: Roads, console: Console) -> None:
    """Print a site's times, demand and signals, and then whatever is worth a look."""
    scenario, timing, demand = site.scenario, site.timing, site.scenario.demand
    until = f"until it is empty, at most to {scenario.end:g} s" if scenario.open_ended else f"to {scenario.end:g} s"
    hours = max((demand.last - scenario.begin) / 3600, 1 / 3600)
    console.say(f"Scenario  {scenario.files[0]}")
    console.say(f"Time      from {scenario.begin:g} s {until}, in steps of {scenario.step:g} s")
    console.say(f"Network   {len(roads.ends)} roads, {len(site.signals)} controlled signals")
    vehicles, persons = expected_travellers(scenario)
    console.say(f"Demand    about {vehicles:.0f} vehicles ({vehicles / hours:.0f} per hour) and {persons:.0f} persons")
    shortest = f"{timing.min_green:g} s or the program's" if timing.keeps_minimums else f"{timing.min_green:g} s"
    limits = f"max green {timing.max_green:g} s, max wait {timing.max_wait:g} s".replace("inf s", "none")
    console.say(
        f"Timing    {site.timing_options.timing}: decisions every {timing.interval:g} s, min green {shortest}, {limits}"
    )
    for line in site.conditions_in_words():
        console.say(line)
    for rules in site.rules:
        _describe_signal(rules, console)

    suspect = [
        *site.notes(),
        *(f"Signal '{signal.id}': {text}" for signal in site.signals for text in _suspect(signal)),
    ]
    approaches = sum(len(signal.approaches) for signal in site.signals)
    if site.signals and vehicles / hours > _BUSY_PER_APPROACH * approaches:
        suspect.append(
            "The demand is more than the signals can serve if it all passes them; expect vehicles left outside."
        )
    console.say("\nWorth a look:" if suspect else "\nNothing looks suspect.")
    for line in suspect:
        console.say(f"  - {line}")


def _describe_signal(rules: Rules, console: Console) -> None:
    """Print one signal's phases, limits, intergreens and approaches."""
    signal, timing, plan = rules.signal, rules.timing, rules.signal.plan
    console.say(f"\nSignal '{signal.id}'")
    times = f"yellow {timing.yellow_of(signal):g} s, all-red {timing.all_red_of(signal):g} s"
    walk = np.fmax.reduce(plan.matrix[plan.crossing], None, initial=0)
    console.say(f"  at most: {times}, red-yellow {plan.red_yellow.max():g} s, pedestrian clearance {walk:g} s")
    for phase, (green, duration) in enumerate(zip(plan.greens, plan.durations, strict=True)):
        console.say(f"  phase {phase}  {green}  {duration:g} s in the program")
    if timing.cyclic:
        console.say(f"  order: phases {', '.join(map(str, plan.order.round_from(0)))}, if none is skipped")
    console.say("  limits of each link in the program, in seconds:")
    console.table(*_limits(signal), left=2)
    console.say("  intergreens of the program, in seconds from the end of a green (row) to the start of one (column):")
    console.table(*_intergreens(signal))
    for number, approach in enumerate(signal.approaches):
        turns = "".join(link.direction for link in signal.links if link.approach == number)
        kind = "crossing" if approach.crossing else f"turns {turns}, senses {approach.reach:.0f} m"
        console.say(f"  approach {approach.lane}  {kind}")
    console.say(f"  neighbours: {', '.join(signal.neighbours) or 'none'}")


def _limits(signal: Intersection) -> tuple[list[str], list[list[str]]]:
    """Make the header and rows of the table of limits. Links that are alike share a row, and a dash is no limit."""
    plan, count = signal.plan, len(signal.plan.crossing)
    _, green, protected = plan.min_green.reshape(3, -1)
    shares_protection = plan.together[2 * count :, 2 * count :]

    def seconds(time: float) -> str:
        return f"{round(time, 1):g}" if time else "-"

    def numbers(positions: Iterable[int]) -> str:
        return " ".join(map(str, sorted(positions))) or "-"

    rows: dict[tuple[str, ...], list[int]] = {}
    for at in sorted(plan.links.used):
        turns = {"walk" if link.kerbs else link.direction for link in signal.links if link.position == at}
        foes = {other for one, other in plan.links.foes if one == at != other and not shares_protection[at, other]}
        times = (green[at], protected[at], plan.min_walk[at], plan.yellow[at])
        row = (" ".join(sorted(turns)), *map(seconds, times), numbers(plan.traps[at].nonzero()[0]), numbers(foes))
        rows.setdefault(row, []).append(at)
    header = ["min green", "min protected", "walk to cross", "yellow", "never ends before", "never G with"]
    return ["    links", "turn", *header], [[f"    {numbers(links)}", *row] for row, links in rows.items()]


def _intergreens(signal: Intersection) -> tuple[list[str], list[list[str]]]:
    """Make the header and rows of the table of intergreens. Links that are alike form one signal group."""
    cells = np.array([["-" if np.isnan(time) else f"{time:g}" for time in row] for row in signal.plan.matrix])
    groups: dict[tuple[str, ...], list[int]] = {}
    for at in sorted({link.position for link in signal.links}):
        groups.setdefault((*cells[at], *cells[:, at]), []).append(at)
    firsts = [links[0] for links in groups.values()]
    names = [f"G{number + 1}" for number in range(len(firsts))]
    rows = [
        [f"    {name}: {' '.join(map(str, links))}", *cells[links[0], firsts]]
        for name, links in zip(names, groups.values(), strict=True)
    ]
    return ["    group: links", *names], rows


def _suspect(signal: Intersection) -> list[str]:
    """List what may be a mistake in a signal's program or its approaches."""
    plan, found = signal.plan, []
    driven = [link for link in signal.links if not link.kerbs]
    if never := {link.position for link in signal.links if not plan.best[link.position]}:
        found.append(f"links {sorted(never)} never get a green.")
    for phase, green in enumerate(plan.greens):
        protected = [link for link in signal.links if green[link.position] == "G"]
        pairs = {
            (link.position, signal.links[foe].position)
            for link in protected
            for foe in link.foes
            if signal.links[foe] in protected
            and link.position < signal.links[foe].position
            and link.approach != signal.links[foe].approach
        }
        if pairs:
            found.append(f"phase {phase} gives a protected green to links that cross or merge: {sorted(pairs)}.")
    stopped = set().union(*(gains(one, other) for one in plan.greens for other in plan.greens))
    warned = {link.position for link in driven if plan.best[link.position] >= YIELDING} & stopped
    if bare := sorted(at for at in warned if not plan.program_yellow[at]):
        found.append(f"its program has no yellow for links {bare}; tsc shows {plan.yellow[bare[0]]:g} s.")
    if short := [a.lane for a in signal.approaches if not (a.crossing or a.inner) and a.reach < _SHORT_METRES]:
        found.append(f"less than {_SHORT_METRES:g} m of queue can be sensed on {', '.join(short)}.")
    return found
