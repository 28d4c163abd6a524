"""Seeded, legal programs for the four-arm junction of plain_cross. Each arm has a right, a straight and a left link."""

import itertools
import random
from xml.etree import ElementTree

AXES = {"NS": "GGgrrrGGgrrr", "EW": "rrrGGgrrrGGg"}
LEFTS = {"NS": "rrGrrrrrGrrr", "EW": "rrrrrGrrrrrG"}
RANK = {"r": 0, "s": 1, "g": 2, "o": 2, "G": 3, "O": 3}


def _greens(rng):
    greens = []
    for axis, both in AXES.items():
        one, other = both[:6] + "r" * 6, "r" * 6 + both[6:]
        alone = [one.replace("g", "G"), other.replace("g", "G").replace("G", rng.choice("soOG"))]
        blinking = both.replace("g", "o")
        greens += rng.choice([[both], [blinking], [both, LEFTS[axis]], [LEFTS[axis], both], [both, one], alone])
    if rng.random() < 0.3:  # right turns on red
        greens = ["".join("s" if at % 3 == 0 and x == "r" else x for at, x in enumerate(green)) for green in greens]
    return greens


def _change(rng, old, new, yellow):
    """A state for each second. Arms end and start up to two seconds apart."""
    ends, starts = ([rng.choice((0, 0, 1, 2)) for _ in range(4)] for _ in range(2))
    red = max(ends) + yellow + rng.randrange(3)

    def letter(link, second):
        before, after = old[link], new[link]
        if second >= red + starts[link // 3]:
            return after
        if RANK[after] >= RANK[before] or second < ends[link // 3]:
            return before
        if before != "s" and second < ends[link // 3] + yellow:
            return "y"
        return "s" if after == "s" else "r"

    states = ["".join(letter(link, second) for link in range(12)) for second in range(red + max(starts))]
    return [state for state in states if state not in (old, new)]


def random_program(seed, cuts=0):
    """`cuts` seeds only how the lamps are cut into phases and in which order those are listed."""
    rng, cutter = random.Random(seed), random.Random(cuts)
    greens, yellow, actuated = _greens(rng), rng.choice((3, 4)), rng.random() < 0.5
    phases = []

    def add(state, seconds):
        """Returns its first and last piece."""
        marks = sorted({0, seconds, *(cutter.randrange(seconds) for _ in range(cutter.randrange(3)))})
        pieces = [{"state": state, "duration": end - start} for start, end in itertools.pairwise(marks)]
        for piece, following in itertools.pairwise(pieces):
            piece["next"] = [following]
        phases.extend(pieces)
        return pieces[0], pieces[-1]

    shown = [add(green, rng.randrange(8, 25)) for green in greens]
    for at, green in enumerate(greens):
        may_skip = actuated and len(greens) > 2 and rng.random() < 0.5
        for target in ((at + ahead) % len(greens) for ahead in (1, 2)[: 1 + may_skip]):
            last = shown[at][1]
            for state, seconds in itertools.groupby(_change(rng, green, greens[target], yellow)):
                pieces = add(state, len(list(seconds)))
                last.setdefault("next", []).append(pieces[0])
                last = pieces[1]
                if set(state) == {"r"} and rng.random() < 0.4:  # a rest in red
                    rest = {"duration": 30, "minDur": 1, "maxDur": 30} if actuated else {"duration": 7}
                    phases.append({"state": state, **rest})
                    last["next"], last = [phases[-1]], phases[-1]
            last.setdefault("next", []).append(shown[target][0])

    listed = [phases[0], *cutter.sample(phases[1:], len(phases) - 1)]
    numbers = {id(phase): number for number, phase in enumerate(listed)}
    logic = ElementTree.Element("tlLogic", id="C", type="actuated" if actuated else "static", programID="own")
    for phase in listed:
        onward = " ".join(str(numbers[id(following)]) for following in phase["next"])
        ElementTree.SubElement(logic, "phase", {name: str(value) for name, value in (phase | {"next": onward}).items()})
    return logic
