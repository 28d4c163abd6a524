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


def with_minimums(logic, rng):
    """Make a program actuated, with a minDur of its own on each long green."""
    logic.set("type", "actuated")
    for phase in logic:
        if "y" not in phase.get("state") and "minDur" not in phase.attrib and int(phase.get("duration")) > 6:
            phase.attrib |= {"minDur": str(rng.randrange(5, 19)), "maxDur": "40"}
    return logic


def _logic(kind, phases, **parameters):
    logic = ElementTree.Element("tlLogic", id="C", type=kind, programID="own")
    for phase in phases:
        ElementTree.SubElement(logic, "phase", {name: str(value) for name, value in phase.items()})
    for key, value in parameters.items():
        ElementTree.SubElement(logic, "param", key=key, value=value)
    return logic


def _state(letters, count=12):
    return "".join(letters.get(link, "r") for link in range(count))


def _from_timeline(greens, cycle, yellow, count=12):
    """A fixed plan from (links, letter, start, end). Links from 12 on are crossings, which have no yellow."""
    seconds = [{} for _ in range(cycle)]
    for links, _, _, end in greens:
        for link, second in itertools.product(links, range(end, end + yellow)):
            seconds[second % cycle][link] = "y" if link < 12 else "r"
    for links, letter, start, end in greens:
        for link, second in itertools.product(links, range(start, end)):
            seconds[second % cycle][link] = letter
    states = itertools.groupby(_state(letters, count) for letters in seconds)
    return _logic("static", [{"state": state, "duration": len(list(same))} for state, same in states])


def turning_program(rng):
    """Each axis has left turns that lead, lag, do both, or have a stage in which they start a few seconds apart."""
    greens, time, yellow, red = [], 0, rng.choice((3, 4)), rng.randrange(3)
    for one, other in ((0, 6), (3, 9)):
        style, turn, main = rng.choice(("lead", "lag", "lead and lag", "staggered")), rng.randrange(6, 12), 20
        lead = turn + yellow + red if "lead" in style else 0
        start, end = time + lead, time + lead + main
        lag = turn + yellow + red if "lag" in style else 0
        greens += [((one, one + 1), "G", time, end), ((other, other + 1), "G", start, end + lag)]
        if style != "staggered":
            greens += [((one + 2,), "g", start, end), ((other + 2,), "g", start, end + lag)]
        if lead:
            greens.append(((one + 2,), "G", time, time + turn))
        if lag:
            greens.append(((other + 2,), "G", end + yellow + red, end + lag))
        time = end + lag + yellow + red
        if style == "staggered":
            apart = rng.randrange(1, 5)
            greens += [((one + 2,), "G", time, time + turn), ((other + 2,), "G", time + apart, time + apart + turn)]
            time += apart + turn + yellow + red
    return _from_timeline(greens, time, yellow)


def walking_program(rng):
    """For the junction of lamps/short_walk. Walkers may start early, stop early, or have a stage of their own."""
    greens, time, yellow, red = [], 0, rng.choice((3, 4)), rng.randrange(3)
    alone = rng.random() < 0.25
    for turns, straight, walks in (((0, 2, 6, 8), (1, 7), (13, 15)), ((3, 5, 9, 11), (4, 10), (12, 14))):
        head_start, length = 0 if alone else rng.choice((0, 0, 3)), rng.randrange(14, 30)
        end = time + head_start + length
        greens += [(turns, "g", time + head_start, end), (straight, "G", time + head_start, end)]
        if not alone:
            greens.append((walks, "G", time, end - rng.choice((0, 0, 4, 8))))
        time = end + yellow + red
    if alone:
        greens.append((range(12, 16), "G", time, time := time + rng.randrange(6, 16)))
        time += rng.randrange(2, 6)
    return _from_timeline(greens, time, yellow, 16)


def nema_program(rng):
    """Left turns lead or lag, and may also yield. The side street may be split, with phases that both rings list."""
    arms = {1: 3, 6: 3, 5: 9, 2: 9, 3: 6, 8: 6, 7: 0, 4: 0}  # the first link of each phase's arm
    yields = rng.random() < 0.6
    letters = {
        name: {arm + 2: "G"} if name % 2 else {arm: "G", arm + 1: "G", arm + 2: "g" if yields else "r"}
        for name, arm in arms.items()
    }
    rings = [rng.sample(pair, 2) for pair in ([1, 2], [5, 6])]
    side = rng.choice(("both", "no turns", "split") if yields else ("both", "split"))
    if side == "split":
        letters |= {3: dict.fromkeys((6, 7, 8), "G"), 4: dict.fromkeys((0, 1, 2), "G")}
        order = rng.sample([3, 4], 2)
        rings = [ring + order for ring in rings]
    else:
        rings = [rings[0] + [3 * (side == "both"), 4], rings[1] + [7 * (side == "both"), 8]]
    phases = [
        {"name": name, "state": _state(letters[name]), "duration": 99, "minDur": rng.randrange(4, 17), "maxDur": 25}
        | {"vehext": 2, "yellow": rng.choice((3, 3.6, 4)), "red": rng.choice((0, 1.5, 2))}
        for name in sorted({*rings[0], *rings[1]} - {0})
    ]
    first, second = (",".join(map(str, ring)) for ring in rings)
    barriers = {"barrier2Phases": f"{rings[0][1]},{rings[1][1]}", "barrierPhases": f"{rings[0][3]},{rings[1][3]}"}
    return _logic("NEMA", phases, ring1=first, ring2=second, **barriers)


KINDS = {
    "any": lambda rng: random_program(rng.randrange(10**6), cuts=1),
    "actuated": lambda rng: with_minimums(random_program(rng.randrange(10**6)), rng),
    "turns": turning_program,
    "actuated turns": lambda rng: with_minimums(turning_program(rng), rng),
    "crossings": walking_program,
    "actuated crossings": lambda rng: with_minimums(walking_program(rng), rng),
    "NEMA": nema_program,
}
