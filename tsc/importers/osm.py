"""OpenStreetMap to a drivable network with random demand."""

from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from tsc.importers.report import Report
from tsc.importers.tools import NETWORK, ROUTES, read_bytes, run_tool, write_config
from tsc.options import option
from tsc.scenario import demand
from tsc.scenario.description import GENERATED_SECONDS
from tsc.scenario.roads import read_roads


@dataclass(frozen=True)
class Options:
    lefthand: bool = option(False, "traffic keeps to the left")


def convert(files: Sequence[Path], folder: Path, options: Options) -> Report:
    copies = [folder / f"map{number}.osm" for number in range(len(files))]
    for path, copy in zip(files, copies, strict=True):
        copy.write_bytes(read_bytes(path))
    run_tool(
        "netconvert",
        *("--osm-files", ",".join(copy.name for copy in copies), "--output-file", NETWORK),
        *("--keep-edges.by-vclass", "passenger", "--lefthand", options.lefthand),
        *("--geometry.remove", "--junctions.join", "--tls.guess-signals", "--tls.discard-simple"),
        folder=folder,
        source=files[0],
    )
    for copy in copies:
        copy.unlink()
    roads = read_roads(folder / NETWORK)
    routes, rate = demand.generate(roads, None, 0, GENERATED_SECONDS)
    (folder / ROUTES).write_text(routes, encoding="utf-8")
    write_config(folder, GENERATED_SECONDS)
    return Report([f"A network of {len(roads.ends)} roads."], [f"The demand: {rate:.0f} random vehicles per hour."])
