"""How well scenarios imported from turning counts reproduce them in plain SUMO.

    python benchmarks/counts.py [--data FOLDER] [--networks cologne8 town/] [--seeds 5]

FOLDER holds counts/bentonville.csv, each of whose junctions is built at its peak hour. Each network is simulated with
its own demand, counted at every signal, and fitted anew to those counts. It prints its table in docs/results.md.
"""

import argparse
import math
import tempfile
import time
from collections import Counter
from collections.abc import Iterator
from pathlib import Path
from xml.etree import ElementTree

import pandas as pd

import tsc
from tsc.importers.counts.compass import HEADINGS
from tsc.importers.counts.network.geometry import Crossroads, Graph
from tsc.scenario import catalog, install
from tsc.scenario.description import ScenarioOptions, load_scenario

RING = ("south", "west", "north", "east")  # where NB, EB, SB and WB come from
COUNTING_SEED = 2_000_000  # no test seed, so the counts come from another day than any that is scored


def passages(config: Path, seed: int, begin: float = 0) -> Iterator[tuple[tuple[str, ...], float]]:
    """Each run of two to eight edges that a vehicle drove, with the seconds from `begin` until it left the first."""
    with tempfile.TemporaryDirectory() as folder:
        output = Path(folder, "routes.xml")
        record = [f"--vehroute-output.{name}" for name in ("exit-times", "write-unfinished", "last-route")]
        options = [f"--vehroute-output={output}", f"--seed={seed}", f"--end={begin + 3600}", "--time-to-teleport=-1"]
        if (done := install.run("sumo", f"-c={config}", *record, *options)).returncode:
            raise SystemExit(done.stderr)
        for route in ElementTree.parse(output).iter("route"):
            times = [float(text) for text in route.get("exitTimes", "").split() if float(text) >= 0]
            edges = route.attrib["edges"].split()[: len(times) + 1]
            for at, left in enumerate(times):
                yield from ((tuple(edges[at:end]), left - begin) for end in range(at + 2, min(at + 8, len(edges)) + 1))


def score(name: str, counts: Path, counted: Counter[tuple[str, ...]], seeds: int, **options: object) -> None:
    with tempfile.TemporaryDirectory() as scratch:
        started = time.monotonic()
        folder = tsc.import_scenario(counts, out=Path(scratch, "fitted"), quiet=True, **options)
        seconds, shares, worst, totals = time.monotonic() - started, [], 0.0, []
        for seed in range(1, seeds + 1):
            passed = Counter(way for way, _ in passages(folder / "fitted.sumocfg", seed))
            gehs = [math.sqrt(2 * (passed[way] - n) ** 2 / (passed[way] + n)) for way, n in counted.items() if n]
            shares.append(sum(geh < 5 for geh in gehs) / len(gehs))
            totals.append(sum(passed[way] for way in counted) / counted.total())
            worst = max(worst, *gehs)
    print(
        f"| {name} | {len(gehs)} | {counted.total():,} | {sum(totals) / seeds:.1%} | {min(shares):.0%} | {worst:.1f} | "
        f"{seconds:.0f} s |",
        flush=True,
    )


def bentonville(path: Path, seeds: int) -> None:
    table = pd.read_csv(path, skiprows=2, index_col=False, na_values="*").fillna(0)
    for intid, rows in table.groupby("INTID"):
        hours = rows.iloc[:, 3:].rolling(4).sum()
        counted = Counter[tuple[str, ...]]()
        for column, count in hours.loc[hours.sum(axis=1).idxmax()].items():
            arm = ("NB", "EB", "SB", "WB").index(column[:2])
            counted[f"{RING[arm]}-in", f"{RING[(arm + 1 + 'LTR'.index(column[2])) % 4]}-out"] = int(count)
        score(f"Bentonville {intid}", path, counted, seeds, intersection=str(intid))


def refit(network: str, seeds: int) -> None:
    scenario, roads = load_scenario(ScenarioOptions(network))
    graph, names = Graph(roads), {}
    for signal, controlled in graph.signals.items():
        crossroads = Crossroads(graph, controlled)
        for direction, arm in crossroads.directions(list(HEADINGS)[:4]).items():
            names |= {way: (signal, direction + turn) for turn, (way, _) in crossroads.turns(arm, "LTR").items()}
    seen = [(way, at) for way, at in passages(catalog.locate(network), COUNTING_SEED, scenario.begin) if way in names]
    cells = Counter((*names[way], int(at // 900)) for way, at in seen)
    rows: dict[tuple[str, int], dict[str, object]] = {}
    for signal, column in names.values():
        for quarter in range(4):
            first = {"DATE": "2025-11-18", "TIME": f"17:{15 * quarter:02}", "INTID": signal}
            rows.setdefault((signal, quarter), first)[column] = cells[signal, column, quarter]
    with tempfile.TemporaryDirectory() as folder:
        pd.DataFrame(rows.values()).to_csv(counts := Path(folder, "counts.csv"), index=False)
        name = f"{scenario.name}, {len(graph.signals)} signals"
        score(name, counts, Counter(way for way, _ in seen), seeds, network=network)


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--data", type=Path)
    parser.add_argument("--networks", nargs="*", default=["cologne8", "ingolstadt7", "ingolstadt21"])
    parser.add_argument("--seeds", type=int, default=5)
    arguments = parser.parse_args()
    print("| Counts | Movements | Vehicles counted | Simulated | GEH under 5, worst seed | Highest GEH | Import |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    if arguments.data:
        bentonville(arguments.data / "counts" / "bentonville.csv", arguments.seeds)
    for network in arguments.networks:
        refit(network, arguments.seeds)
