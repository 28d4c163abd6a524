"""Small roadnets and flows in CityFlow's format."""

import itertools
import json
import math
from pathlib import Path

CAR = {"length": 5, "width": 2, "minGap": 2.5, "maxSpeed": 11.111, "headwayTime": 2}
CAR |= {"maxPosAcc": 2, "usualPosAcc": 2, "maxNegAcc": 4.5, "usualNegAcc": 4.5}
TURNS = ("turn_left", "go_straight", "turn_right")


def _road(start, end, places, lanes):
    return {
        "id": f"{start}_{end}",
        "startIntersection": start,
        "endIntersection": end,
        "points": [dict(zip("xy", places[node], strict=True)) for node in (start, end)],
        "lanes": [{"width": 4, "maxSpeed": 11.111} for _ in range(lanes)],
    }


def _signal(name, arms, places, lanes):
    """With three lanes each turn has its own. A four-way signal has the benchmarks' nine phases."""
    links = []
    for start in arms:
        for end in (arm for arm in arms if arm != start):
            (ax, ay), (x, y), (bx, by) = places[start], places[name], places[end]
            bend = math.remainder(math.atan2(by - y, bx - x) - math.atan2(y - ay, x - ax), math.tau)
            turn = 0 if bend > 0.7 else 2 if bend < -0.7 else 1
            pairs = [{"startLaneIndex": min(turn, lanes - 1), "endLaneIndex": lane} for lane in range(lanes)]
            roads = {"startRoad": f"{start}_{name}", "endRoad": f"{name}_{end}"}
            links.append({"type": TURNS[turn], **roads, "laneLinks": pairs})

    def phase(time, starts, turns):
        roads = [f"{start}_{name}" for start in starts]
        going = [link["type"] == TURNS[2] or (link["startRoad"] in roads and link["type"] in turns) for link in links]
        return {"time": time, "availableRoadLinks": [number for number, goes in enumerate(going) if goes]}

    paired = [phase(30, pair, [turn]) for turn in TURNS[1::-1] for pair in (arms[::2], arms[1::2])]
    phases = [phase(5, (), ()), *paired * (len(arms) == 4), *(phase(20, [arm], TURNS) for arm in arms)]
    return {"virtual": False, "width": 15, "roadLinks": links, "trafficLight": {"lightphases": phases}}


def roadnet(places, signals, lanes=3):
    """`signals` names the neighbours of each, in turn round it. All roads go both ways."""
    pairs = {pair: None for name, arms in signals.items() for arm in arms for pair in ((arm, name), (name, arm))}
    return {
        "intersections": [
            {"id": name, "point": {"x": x, "y": y}, "virtual": True}
            | (_signal(name, signals[name], places, lanes) if name in signals else {})
            for name, (x, y) in places.items()
        ],
        "roads": [_road(*pair, places, lanes) for pair in pairs],
    }


def cross(lanes=3):
    places = {"c": (0, 0), "w": (-300, 0), "n": (0, 300), "e": (300, 0), "s": (0, -300)}
    return roadnet(places, {"c": "wnes"}, lanes)


def triangle():
    """Three skewed junctions of three arms, round which a vehicle can come back to the first."""
    places = {"a": (0, 0), "b": (160, 10), "c": (70, 130), "x": (-120, -30), "y": (280, -10), "z": (90, 250)}
    return roadnet(places, {"a": "xbc", "b": "yca", "c": "zab"})


def entry(nodes, start=0, end=None, interval=1, **vehicle):
    """`nodes` are the letters of the intersections that it passes, or a list of roads."""
    route = nodes if isinstance(nodes, list) else [f"{a}_{b}" for a, b in itertools.pairwise(nodes)]
    times = {"startTime": start, "endTime": start if end is None else end, "interval": interval}
    return {"vehicle": CAR | vehicle, "route": route, **times}


def write(name, content):
    Path(name).parent.mkdir(exist_ok=True)
    Path(name).write_text(json.dumps(content, indent=1, ensure_ascii=False), encoding="utf-8")
    return name


def converted(net, flow, out="town", **options):
    """The scenario's folder, without the checks and the drawing of the command."""
    from tsc.importers import cityflow

    Path(out).mkdir()
    files = [Path(write("roadnet.json", net)), Path(write("flow.json", flow))]
    return Path(out), cityflow.convert(files, Path(out), cityflow.Options(**options))
