"""Import the Jinan and Hangzhou cases, and set `approach_time` beside the published figures.

    python benchmarks/cityflow.py DATA [--controllers program,max-pressure,papers-pressure]

DATA is a folder that has the roadnets and flows somewhere below it; docs/importing.md says where to get them.
It prints the figures in docs/results.md. One episode is enough, because these drivers have no randomness.
"""

import argparse
import json
import tempfile
import time
from pathlib import Path

import tsc
from tsc.console import Console
from tsc.importers.tools import read_text

CASES = {
    "J1": ("roadnet_3_4", "anon_3_4_jinan_real"),
    "J2": ("roadnet_3_4", "anon_3_4_jinan_real_2000"),
    "J3": ("roadnet_3_4", "anon_3_4_jinan_real_2500"),
    "H1": ("roadnet_4_4", "anon_4_4_hangzhou_real"),
    "H2": ("roadnet_4_4", "anon_4_4_hangzhou_real_5816"),
}
# FixedTime and MaxPressure in Zhang et al. (ICML 2022), Table 2, from a third party's transcription.
PUBLISHED = {
    "program": dict(zip(CASES, (428.11, 368.77, 383.01, 495.57, 406.65), strict=True)),
    "max-pressure": dict(zip(CASES, (273.96, 245.38, 245.81, 288.54, 348.98), strict=True)),
}
PUBLISHED["papers-pressure"] = PUBLISHED["max-pressure"]


class QueuePressure(tsc.Controller):
    """The papers' MaxPressure: each lane's queue less that of the road after, and ties to the first phase."""

    def decide(self, traffic: tsc.Traffic) -> tsc.Array:
        return traffic.per_phase(traffic.queue - traffic.exit_queue).argmax(1)


PAPERS_RULE = {"controller": f"{__file__}:QueuePressure", "sensor_range": 800}  # they see whole lanes


def find(data: Path, stem: str) -> Path:
    for path in sorted([*data.rglob(f"{stem}.json"), *data.rglob(f"{stem}.json.gz")]):
        return path
    raise SystemExit(f"There is no {stem}.json or {stem}.json.gz below {data}.")


def measure(case: str, data: Path, controllers: list[str], work: Path) -> list[str]:
    roadnet, flow = (find(data, stem) for stem in CASES[case])
    started = time.perf_counter()
    scenario = tsc.import_scenario(roadnet, flow, out=work / case, quiet=True)
    seconds, cells = time.perf_counter() - started, []
    for number, controller in enumerate(controllers):
        options = {"timing": "cityflow", "episodes": 1, "out": work / f"{case}-{number}", "quiet": True}
        options |= PAPERS_RULE if controller == "papers-pressure" else {"controller": controller}
        row = tsc.evaluate(scenario, **options).episodes.iloc[0]
        cells.append(f"{row.approach_time:.1f}")
        if published := PUBLISHED.get(controller, {}).get(case):
            cells[-1] += f" ({row.approach_time / published - 1:+.1%} on {published:.1f})"
        cells.append(str(row.undeparted))
    return [case, f"{seconds:.1f}", f"{row.vehicles} of {len(json.loads(read_text(flow)))}", *cells]


if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    parser.add_argument("--controllers", default=",".join(PUBLISHED))
    arguments = parser.parse_args()
    names = arguments.controllers.split(",")
    with tempfile.TemporaryDirectory() as folder:
        rows = [measure(case, arguments.data, names, Path(folder)) for case in CASES]
    Console().table(["case", "import s", "vehicles", *(h for name in names for h in (name, "outside"))], rows)
