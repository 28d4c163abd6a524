"""One test episode of a comparison, with all that its figures need."""

import tempfile
from collections.abc import Mapping
from pathlib import Path
from typing import Any

from tsc.policies.config import PolicyConfig
from tsc.runtime.episodes import RecordingOptions, run_episode
from tsc.runtime.recorder import LampSeries, QueueSeries
from tsc.scenario.xmlfiles import elements, seconds
from tsc.sim.site import Site
from tsc.sim.sumo.launch import Launch


def test_episode(
    site: Site, policy: PolicyConfig, seed: int, outputs: Path, detailed: bool, sumo_options: Mapping[str, object]
) -> dict[str, Any]:
    """The score, the queues and the audit. A `detailed` episode adds one signal's lamps and each road's lost time."""
    queues, lamps = QueueSeries(), LampSeries(site)
    with tempfile.TemporaryDirectory(prefix="tsc-", dir=Launch.scratch) as folder:
        roads = Path(folder) / "roads.xml"
        mapped = detailed and "edgedata-output" not in site.scenario.outputs
        recording = RecordingOptions(
            outputs, sumo_options={**sumo_options, **({"edgedata-output": roads} if mapped else {})}
        )
        result = run_episode(site, policy, seed, recording, queues, *([lamps] if detailed else []))
        found = [values for tag, values, _, _ in elements(roads) if tag == "edge"] if mapped else []
    users = {edge["id"]: float(edge.get("entered", 0)) + float(edge.get("departed", 0)) for edge in found}
    lost = {
        edge["id"]: seconds(edge["timeLoss"]) / users[edge["id"]]
        for edge in found
        if users[edge["id"]] and "timeLoss" in edge
    }
    details: dict[str, Any] = {"lamps": lamps.record(), "roads": lost} if detailed else {}
    details |= {"warnings": result.warnings} if result.warnings else {}
    details["audit"] = [finding._asdict() for finding in result.lamps]
    return {"figures": result.metrics, "queues": queues.values, "messages": result.messages, **details}
