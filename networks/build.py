"""Build the bundled scenarios: `python networks/build.py [FOLDER]`.

Each is a grid of four-arm junctions. Every road has a lane for straight and right and one for left. Vehicles arrive
at random (Poisson) at each border, more at the peak, and turn at each junction by fixed shares. Each program has
Webster's cycle and splits for the peak flows; signals share the longest cycle, with offsets for a green wave east.
"""

import itertools
import re
import sys
import tempfile
from collections import Counter
from collections.abc import Iterator
from pathlib import Path

import numpy as np

from tsc.controllers.webster import START_UP, webster_greens
from tsc.scenario import install

# Columns, rows, and peak vehicles per hour at each east or west border and at each north or south one.
SCENARIOS = {
    "single": (1, 1, 750, 450),
    "double": (2, 1, 700, 400),
    "corridor": (5, 1, 750, 300),
    "grid": (4, 4, 450, 300),
}
SPACING, SPEED = 250, 13.89
PROFILE = ((0, 600, 0.6), (600, 1200, 1.0), (1200, 1800, 0.6))  # begin, end, share of the peak
TURNS = {"straight": 0.7, "right": 0.15, "left": 0.15}
MOST_TURNS = 2  # a vehicle that has turned this often drives straight out
YELLOW, ALL_RED, SATURATION = 3, 1, 1800
CYCLE_LIMITS = (30, 120)

Point = tuple[int, int]
HEADINGS = ((0, -1), (-1, 0), (0, 1), (1, 0))  # of traffic from the north, east, south and west: netconvert's order


def node(point: Point) -> str:
    return f"{'WABCDEF'[point[0] + 1]}{point[1] + 1}"


def edge(start: Point, end: Point) -> str:
    return f"{node(start)}-{node(end)}"


def ahead(point: Point, heading: Point, steps: int = 1) -> Point:
    return point[0] + steps * heading[0], point[1] + steps * heading[1]


def routes(
    junctions: set[Point], path: list[Point], share: float, turned: int = 0
) -> Iterator[tuple[list[Point], float]]:
    if path[-1] not in junctions:
        yield path, share
        return
    x, y = path[-1][0] - path[-2][0], path[-1][1] - path[-2][1]
    for turn, part in (TURNS if turned < MOST_TURNS else {"straight": 1}).items():
        heading = {"straight": (x, y), "right": (y, -x), "left": (-y, x)}[turn]
        yield from routes(junctions, [*path, ahead(path[-1], heading)], share * part, turned + (turn != "straight"))


def flow_ratios(junction: Point, flows: Counter[tuple[Point, ...]]) -> np.ndarray:
    """The critical ratio of the north-south green and of the east-west green."""
    ratios = [0.0, 0.0]
    for arm, (x, y) in enumerate(HEADINGS):
        source = ahead(junction, (x, y), -1)
        through = sum(flows[source, junction, ahead(junction, heading)] for heading in ((x, y), (y, -x)))
        ratios[arm % 2] = max(ratios[arm % 2], through / SATURATION)
    return np.array(ratios)


def programs(junctions: set[Point], flows: Counter[tuple[Point, ...]]) -> list[str]:
    """Left turns yield in the main green. The program gives them no green of their own, which they do not need."""
    lost = 2 * (YELLOW + ALL_RED + START_UP)
    ratios = {junction: flow_ratios(junction, flows) for junction in sorted(junctions)}
    cycle = round(max(webster_greens(own, lost, *CYCLE_LIMITS).sum() for own in ratios.values()) + lost)
    lines = []
    for junction, own in ratios.items():
        first = round(webster_greens(own, lost, cycle, cycle)[0] + START_UP)
        greens = (first, cycle - 2 * (YELLOW + ALL_RED) - first)
        offset = round(junction[0] * SPACING / SPEED - first) % cycle
        lines.append(f'<tlLogic id="{node(junction)}" type="static" programID="0" offset="{offset}">')
        for state, green in zip(("GGgrrr" * 2, "rrrGGg" * 2), greens, strict=True):
            for shown, time in ((state, green), (re.sub("[Gg]", "y", state), YELLOW), ("r" * 12, ALL_RED)):
                lines.append(f'<phase duration="{time}" state="{shown}"/>')
        lines.append("</tlLogic>")
    return lines


def build(name: str, folder: Path) -> None:
    columns, rows, east_west, north_south = SCENARIOS[name]
    junctions = set(itertools.product(range(columns), range(rows)))
    roads = sorted({pair for j in junctions for h in HEADINGS for pair in ((j, ahead(j, h)), (ahead(j, h), j))})
    demand, flows = ["<routes>", '    <vType id="car" speedDev="0.1"/>'], Counter[tuple[Point, ...]]()
    rates = {
        (start, end): east_west if start[1] == end[1] else north_south for start, end in roads if start not in junctions
    }
    for entry, rate in rates.items():
        demand.append(f'    <routeDistribution id="{node(entry[0])}">')
        for number, (path, share) in enumerate(routes(junctions, list(entry), 1.0)):
            edges = " ".join(edge(*pair) for pair in itertools.pairwise(path))
            demand.append(f'        <route id="{node(entry[0])}.{number}" edges="{edges}" probability="{share:.5f}"/>')
            for movement in zip(path, path[1:], path[2:], strict=False):
                flows[movement] += rate * share  # type: ignore[assignment]
        demand.append("    </routeDistribution>")
    for (begin, end, share), ((border, _), rate) in itertools.product(PROFILE, rates.items()):
        demand.append(
            f'    <flow id="{node(border)}_{begin}" type="car" route="{node(border)}" begin="{begin}" end="{end}" '
            f'period="exp({rate * share / 3600:.5f})" departLane="best" departSpeed="max"/>'
        )

    plain = {
        "node": [
            f'<node id="{node(p)}" x="{p[0] * SPACING}" y="{p[1] * SPACING}" '
            f'type="{"traffic_light" if p in junctions else "dead_end"}"/>'
            for p in sorted({point for road in roads for point in road})
        ],
        "edge": [
            f'<edge id="{edge(a, b)}" from="{node(a)}" to="{node(b)}" numLanes="2" speed="{SPEED}"/>' for a, b in roads
        ],
        "connection": [
            f'<connection from="{edge(ahead(j, (x, y), -1), j)}" to="{edge(j, ahead(j, heading))}" '
            f'fromLane="{lane}" toLane="{lane}"/>'
            for j in sorted(junctions)
            for x, y in HEADINGS
            for heading, lane in (((y, -x), 0), ((x, y), 0), ((-y, x), 1))
        ],
        "tllogic": programs(junctions, flows),
    }
    net = folder / f"{name}.net.xml"
    with tempfile.TemporaryDirectory() as temporary:
        arguments = ["--no-turnarounds", "--output-file", str(net)]
        for kind, lines in plain.items():
            root = "tlLogics" if kind == "tllogic" else f"{kind}s"
            Path(temporary, kind).write_text("\n".join([f"<{root}>", *lines, f"</{root}>"]))
            arguments += [f"--{kind}-files", str(Path(temporary, kind))]
        if (done := install.run("netconvert", *arguments)).returncode:
            raise SystemExit(done.stderr)
    net.write_text(re.sub(r"<!--.*?-->\s*", "", net.read_text(), flags=re.DOTALL))  # the comment holds a date and paths
    (folder / f"{name}.rou.xml").write_text("\n".join([*demand, "</routes>", ""]))
    (folder / f"{name}.sumocfg").write_text(
        f'<configuration>\n    <input>\n        <net-file value="{name}.net.xml"/>\n        <route-files '
        f'value="{name}.rou.xml"/>\n'
        f'    </input>\n    <time>\n        <begin value="0"/>\n        <end value="{PROFILE[-1][1]}"/>\n    '
        "</time>\n</configuration>\n"
    )


if __name__ == "__main__":
    for scenario in SCENARIOS:
        build(scenario, Path(sys.argv[1]) if len(sys.argv) > 1 else Path(__file__).parent)
