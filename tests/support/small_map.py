"""A made-up town in OpenStreetMap's format: an avenue of two carriageways, crossed by two streets."""

from pathlib import Path

_METRE = 1 / 111_320  # in degrees, at the equator
_STREETS = (0, 400)


def write_map(path="town.osm", more=(), lights=()):
    """`more` holds further ways, each as its points in metres and its tags, and `lights` further signals."""
    xs, lights = [-300, *(x + by for x in _STREETS for by in (-12, 0, 12)), 700], set(lights)
    avenue = {"highway": "primary", "oneway": "yes", "lanes": "2", "maxspeed": "50", "name": "Long Avenue"}
    ways = [([(x, -6) for x in xs], avenue), ([(x, 6) for x in reversed(xs)], avenue)]
    for x in _STREETS:
        ways.append(([(x, y) for y in (-300, -150, -18, -6, 6, 18, 150, 300)], {"highway": "tertiary"}))
        lights |= {(x - 12, -6), (x + 12, 6), (x, -18), (x, 18)}  # mappers put a signal at each stop line
    ways += more
    ids = {point: at + 1 for at, point in enumerate(dict.fromkeys(point for points, _ in ways for point in points))}
    lines = ['<?xml version="1.0" encoding="UTF-8"?>', '<osm version="0.6">']
    for (x, y), at in ids.items():
        tag = '<tag k="highway" v="traffic_signals"/>' * ((x, y) in lights)
        lines.append(f'<node id="{at}" lat="{y * _METRE:.7f}" lon="{9 + x * _METRE:.7f}">{tag}</node>')
    for at, (points, tags) in enumerate(ways, 101):
        nodes = "".join(f'<nd ref="{ids[point]}"/>' for point in points)
        lines.append(f'<way id="{at}">{nodes}' + "".join(f'<tag k="{k}" v="{v}"/>' for k, v in tags.items()) + "</way>")
    Path(path).write_text("\n".join([*lines, "</osm>", ""]), encoding="utf-8")
    return Path(path)
