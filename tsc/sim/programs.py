"""Find the greens and the clearance times in a signal's own program."""

import itertools
from collections.abc import Callable, Collection, Iterable
from dataclasses import dataclass, field

from tsc.sim.xmlfiles import Element, seconds

GREEN = "Gg"
YELLOW = "yY"
RIGHT_OF_WAY = {"G": 2, "O": 2, "g": 1, "o": 1}  # any other letter has none
DEFAULT_YELLOW = 3.0
_LONGEST_WALK = 30.0  # seconds; a longer time without a new green is not for the walkers
_LONGEST_CLEARANCE = 6.0  # a phase that starts nothing new and lasts longer is a green


@dataclass
class Program:
    kind: str
    phases: list[dict[str, str]] = field(default_factory=list)
    parameters: dict[str, str] = field(default_factory=dict)


@dataclass(frozen=True)
class Plan:
    """What a program allows. Times are in seconds."""

    greens: tuple[str, ...]
    durations: tuple[float, ...]  # of each green in the program
    yellow: tuple[float, ...]  # by position in the state; 0 where the program shows none
    all_red: float = 0.0
    red_yellow: float = 0.0
    walk_clearance: float = 0.0


def read_programs(logic: Iterable[Element]) -> dict[tuple[str, str], Program]:
    """Programs by signal and program id. A repeated one without phases only adjusts the first."""
    programs: dict[tuple[str, str], Program] = {}
    current = Program("")
    for tag, values, _, _ in logic:
        if tag == "tlLogic":
            key = (values.get("id", ""), values.get("programID", "<unknown>"))
            current = programs.setdefault(key, Program(values.get("type", "static")))
        elif tag == "phase":
            current.phases.append(values)
        elif tag == "param":
            current.parameters[values.get("key", "")] = values.get("value", "")
    return programs


def gains(before: str, after: str) -> set[int]:
    """The positions at which `after` gives more right of way than `before`."""
    pairs = enumerate(zip(before, after, strict=True))
    return {at for at, (old, new) in pairs if RIGHT_OF_WAY.get(new, 0) > RIGHT_OF_WAY.get(old, 0)}


def green_positions(state: str) -> set[int]:
    return {at for at, letter in enumerate(state) if letter in GREEN}


def make_plan(program: Program, used: Collection[int], crossings: Collection[int]) -> Plan:
    """`used` are the positions that control a link, and `crossings` those of them that control only walkers."""
    if program.kind == "NEMA":
        return _dual_ring(program)
    order = _running_order(program)
    states = [program.phases[number]["state"] for number in order]
    durations = [seconds(program.phases[number]["duration"]) for number in order]
    switched = set(used) - set.intersection(*map(green_positions, states))  # a slip lane may always be green
    roles = [
        _role(states[at - 1], state, durations[at], set(used), switched, crossings) for at, state in enumerate(states)
    ]
    for at in list(range(len(states))) * 2:  # the same state again continues its phase
        if states[at] == states[at - 1] and len(set(states)) > 1:
            roles[at] = roles[at - 1]

    greens = {at: state for at, state in enumerate(states) if roles[at] == "green"}
    for at, state in enumerate(states):
        served = {position for green in greens.values() for position in green_positions(green)}
        if (green_positions(state) - served) & set(used):  # these links would starve
            greens[at] = "".join("r" if letter in "yYu" else letter for letter in state)
    shown: dict[str, float] = {}
    for at in sorted(greens):
        shown[greens[at]] = shown.get(greens[at], 0) + durations[at] / order.count(order[at])

    def longest(marked: list[bool]) -> float:
        """The longest unbroken time for which marked phases run."""
        runs = itertools.groupby(zip(marked * 2, durations * 2, strict=True), key=lambda pair: pair[0])
        return min(max((sum(time for _, time in run) for mark, run in runs if mark), default=0), sum(durations))

    yellow = tuple(longest([state[at] in YELLOW for state in states]) for at in range(len(states[0])))
    all_red, red_yellow, walk = (longest([r == role for r in roles]) for role in ("all-red", "red-yellow", "walk"))
    vehicles_clear = min(filter(None, yellow), default=DEFAULT_YELLOW) + all_red + red_yellow
    walk = max(walk, _walkers_clear(states, durations, crossings) - vehicles_clear)
    return Plan(tuple(shown), tuple(shown.values()), yellow, all_red, red_yellow, walk)


def _running_order(program: Program) -> list[int]:
    """A tour from the first phase along every step that `next` allows. Unreachable phases are left out."""
    count = len(program.phases)
    onward = [
        [int(number) % count for number in phase.get("next", "").split() if int(number) >= 0] or [(at + 1) % count]
        for at, phase in enumerate(program.phases)
    ]
    tour = [0]

    def extend(wanted: Callable[[int, int], bool]) -> bool:
        """By the shortest way that ends in a wanted step."""
        ways, seen = [[tour[-1]]], {tour[-1]}
        for way in ways:
            for following in onward[way[-1]]:
                if wanted(way[-1], following):
                    tour.extend([*way[1:], following])
                    return True
                if following not in seen:
                    seen.add(following)
                    ways.append([*way, following])
        return False

    while extend(lambda *step: step not in itertools.pairwise(tour)):
        pass
    if tour[-1]:
        extend(lambda _, following: following == 0)
    return tour[:-1]


def _walkers_clear(states: list[str], durations: list[float], crossings: Collection[int]) -> float:
    """The longest time from a crossing's red to the next new green, whatever phases fill it."""
    longest = 0.0
    for first, state in enumerate(states):
        if gains(state, states[first - 1]) & set(crossings):
            phases = [(first + step) % len(states) for step in range(len(states))]
            quiet = itertools.takewhile(
                lambda at: green_positions(states[at]) <= green_positions(states[at - 1]), phases
            )
            longest = max(longest, sum(durations[at] for at in quiet))
    return min(longest, _LONGEST_WALK)


def _role(
    before: str, state: str, duration: float, used: set[int], switched: set[int], crossings: Collection[int]
) -> str:
    if any(letter in YELLOW for letter in state):
        return "yellow"
    if "u" in state:
        return "red-yellow"
    starts, stops = gains(before, state), gains(state, before)
    follows_yellow = any(letter in YELLOW for letter in before)
    if not follows_yellow and not starts - green_positions(before) and stops and stops <= set(crossings):
        return "walk"
    idle = not green_positions(state) & switched
    if not green_positions(state) & used or (
        follows_yellow and not starts and (idle or duration <= _LONGEST_CLEARANCE)
    ):
        return "all-red"
    return "green"


def _dual_ring(program: Program) -> Plan:
    """A NEMA program shows one phase of each ring, both from the same side of the barrier."""
    phases = {phase.get("name", ""): phase for phase in program.phases}

    def names(key: str) -> list[str]:
        return [name.strip() for name in program.parameters.get(key, "").split(",")]

    barriers = names("barrierPhases") + names("barrier2Phases") + names("coordinatePhases")

    def sides(ring: list[str]) -> list[list[str]]:
        groups: list[list[str]] = [[], []]
        side = 0
        for name in ring:
            if name in phases:
                groups[side].append(name)
            if name in barriers:
                side = 1 - side
        return groups

    greens: dict[str, float] = {}
    for first, second in zip(sides(names("ring1")), sides(names("ring2")), strict=True):
        for pair in itertools.product(first or second[:1], second or first[:1]):
            letters = zip(*(phases[name]["state"] for name in pair), strict=True)
            state = "".join(max(both, key=lambda letter: "rsgG".find(letter)) for both in letters)
            greens[state] = min(seconds(phases[name].get("maxDur", phases[name]["duration"])) for name in pair)
    yellow = max(seconds(phase.get("yellow", "0")) for phase in program.phases)
    all_red = max(seconds(phase.get("red", "0")) for phase in program.phases)
    return Plan(tuple(greens), tuple(greens.values()), (yellow,) * len(program.phases[0]["state"]), all_red)
