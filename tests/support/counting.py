"""Sheets of turning counts, and a count of what passes in SUMO that shares no code with the importer's."""

from collections import Counter
from pathlib import Path
from xml.etree import ElementTree

from helpers import DATA, sumo_tool

from tsc.importers.counts.options import Options
from tsc.importers.counts.reading.sheet import read_sheet
from tsc.importers.counts.volumes.window import choose_window
from tsc.importers.report import Report

COLUMNS = [direction + turn for direction in ("NB", "SB", "EB", "WB") for turn in "LTR"]
SHEETS = DATA / "counts"
CLEAN = "DATE,TIME,INTID,NBL,NBT,EBU\n2025-11-18,07:00,2,5,1200,*\n2025-11-18,07:15,2,6,30,*\n"


def saved(content, name="counts.csv"):
    Path(name).write_bytes(content if isinstance(content, bytes) else content.encode())
    return name


def window_of(*files, report=None, **flags):
    report, options = report or Report(), Options(**flags)
    read = read_sheet([Path(file) for file in files], options, report)
    return choose_window(read, options.intersection or sorted(read.lines), options, report)


def counts_of(window):
    return {f"{intid} {movement}": counts for (intid, movement), counts in window.counts.items()}


def hourly(window):
    """The vehicles per hour of each movement that has any."""
    return {str(key[1]): window.flow(key) for key in window.places}


def sheet(rows, columns=COLUMNS, name="counts.csv"):
    """As a counting program exports it. Each row is a date, a time, an INTID and the counts by column."""
    lines = ["Turning Movement Count,", "Site report,", ",".join(["DATE", "TIME", "INTID", *columns])]
    for day, clock, intid, counts in rows:
        lines.append(",".join([day, f'="{clock}"', intid, *(str(counts.get(column, "*")) for column in columns), ""]))
    Path(name).write_text("\n".join([*lines, ""]), encoding="utf-8", newline="\r\n")
    return Path(name)


def steady(counts, clocks=("0700", "0715"), columns=None):
    """The same counts in each row. They are by INTID."""
    columns = columns or list(dict.fromkeys(column for site in counts.values() for column in site))
    return sheet([("11/18/2025", clock, intid, site) for intid, site in counts.items() for clock in clocks], columns)


def driven(folder, seed=1):
    """How many vehicles go from each edge to the next, by SUMO's record of where each was in every second."""
    record = ("--fcd-output", "places.xml", "--fcd-output.attributes", "lane")
    checks = ("--statistic-output", "statistics.xml", "--time-to-teleport", "-1")
    sumo_tool("sumo", "-c", next(Path(folder).glob("*.sumocfg")), "--seed", seed, *record, *checks)
    last, turns = {}, Counter()
    for vehicle in ElementTree.parse("places.xml").iter("vehicle"):
        edge, name = vehicle.get("lane").rpartition("_")[0], vehicle.get("id")
        if not edge.startswith(":"):
            if last.get(name, edge) != edge:
                turns[last[name], edge] += 1
            last[name] = edge
    return turns


def planned(folder):
    """The mean number of vehicles on each route of the demand."""
    root = ElementTree.parse(Path(folder, "demand.rou.xml"))
    routes, means = {route.get("id"): route.get("edges") for route in root.iter("route")}, Counter()
    for flow in root.iter("flow"):
        seconds = float(flow.get("end")) - float(flow.get("begin"))
        means[routes[flow.get("route")]] += round(float(flow.get("period")[4:-1]) * seconds)
    return means


def plain_network(places, roads, signals, *options, name="town.net.xml", lanes=2):
    """`roads` are two-way as 'a=b' and one-way as 'a>b'; the edge from a to b is 'ab'. `signals` are by node."""
    nodes = [
        f'<node id="{node}" x="{x}" y="{y}" '
        + (f'type="traffic_light" tl="{signals[node]}"/>' if node in signals else "/>")
        for node, (x, y) in places.items()
    ]
    pairs = [pair for a, way, b in roads.split() for pair in ((a, b), (b, a))[: 1 + (way == "=")]]
    edges = [f'<edge id="{a}{b}" from="{a}" to="{b}" numLanes="{lanes}" speed="13.89"/>' for a, b in pairs]
    Path("plain.nod.xml").write_text(f"<nodes>{''.join(nodes)}</nodes>")
    Path("plain.edg.xml").write_text(f"<edges>{''.join(edges)}</edges>")
    sumo_tool("netconvert", "-n", "plain.nod.xml", "-e", "plain.edg.xml", "-o", name, *options)
    return Path(name)
