"""The work of a study, as the workers of a pool run it."""

import shutil
import tempfile
from collections.abc import Mapping
from dataclasses import replace
from pathlib import Path
from typing import Any

from tsc import seeds
from tsc.config.run import Run
from tsc.console import Console
from tsc.errors import RunError
from tsc.plugins.loading import files_read
from tsc.policies.config import PolicyConfig
from tsc.policies.trained import load_weights, with_trained_greens
from tsc.runtime.episodes import RecordingOptions, run_episode
from tsc.runtime.recorder import LampSeries, QueueSeries
from tsc.scenario.xmlfiles import elements, seconds
from tsc.sim.measures.movements.survey import Survey
from tsc.sim.measures.scoring import Trips
from tsc.sim.measures.user_metrics import measure
from tsc.sim.metrics import Metric
from tsc.sim.site import Site
from tsc.sim.sumo.launch import Launch
from tsc.store.runs import SavedRun
from tsc.study import fingerprints
from tsc.study.plan import Test
from tsc.training import lifecycle
from tsc.version import source_digest

Result = dict[str, Any]
_FIRST_TRIAL_SEED = seeds.VALIDATION + 1000  # apart from the seeds on which a training picks its checkpoint
_SOURCES = source_digest()  # as this process has imported them


def _provenance(policy: PolicyConfig) -> Result:
    """Note what every result tells of its making: tsc's `sources`, and the files that the user's code `reads`."""
    in_fingerprint = fingerprints.files_in_options(policy)
    reads = {name: sha256 for name, sha256 in files_read().items() if name not in in_fingerprint}
    return {"sources": _SOURCES, "reads": reads}


def require_as_planned(result: Result, site: Site, site_fingerprint: str) -> None:
    """Refuse a result if tsc or the site's files were edited after its fingerprint was taken."""
    if result["sources"] != _SOURCES:
        raise RunError(
            "A worker has other sources of tsc than this process: they were edited after it began, or a node has "
            "another release. Start Python anew, and repeat the command."
        )
    if fingerprints.of_site(site) != site_fingerprint:
        raise RunError(f"The files of {site.scenario.name} changed while they were in use. Repeat the command.")


def run_training(run: Run, site: Site, folder: Path) -> Result:
    """Train into `folder`, from the start unless the run is `resumed`. One that makes no update has failed."""
    console = Console(quiet=True)
    if run.resumed:
        lifecycle.resume(run, console)
    else:
        (folder / "run.json").unlink(missing_ok=True)  # first, so that what a crash leaves is no run
        shutil.rmtree(folder, ignore_errors=True)
        lifecycle.start(run, folder, console, site)
    saved = SavedRun.open(folder)
    if not saved.checkpoint.facts["updates"] and run.training.updates != 0:
        shutil.rmtree(folder)
        raise RunError(
            "Its training made no update: the budget ended before learning began. Raise --train-episodes or "
            "--minutes, or lower --warmup."
        )
    return {"weights": saved.checksums("weights", "best"), **_provenance(run.policy)}


def run_test(test: Test, seed: int, outputs: Path, is_detailed: bool) -> Result:
    """Run one test episode for its score, queues, movements, jams and audit.

    A detailed one adds lamps, each road's lost time and the paths along the corridor. If a user's metrics need them,
    the result has the `trips` too, which are not for storing.
    """
    site, policy, sumo_options = test.site, test.policy, test.sumo_options
    if test.run:
        policy = replace(policy, weights=load_weights(test.run, site, policy)[0])
    queues, lamps = QueueSeries(), LampSeries(site)
    with tempfile.TemporaryDirectory(prefix="tsc-", dir=Launch.scratch) as scratch:
        roads_file = Path(scratch) / "roads.xml"
        is_mapped = is_detailed and "edgedata-output" not in site.scenario.outputs
        if is_mapped:
            sumo_options = {**sumo_options, "edgedata-output": roads_file}
        survey = Survey(site.scenario, test.corridor, is_detailed)
        observers = (queues, lamps) if is_detailed else (queues,)
        recording = RecordingOptions(outputs, sumo_options=sumo_options, trips=True, shown=True)
        episode = run_episode(site, policy, seed, recording, *observers, *survey.observers)
        roads = _time_lost_per_vehicle(roads_file) if is_mapped else {}
    assert episode.trips is not None
    result = {
        "figures": episode.metrics,
        "queues": queues.values,
        "movements": survey.result(episode.trips, episode.shown),
        "jams": [jam._asdict() for jam in episode.jams],
        "audit": [finding._asdict() for finding in episode.lamps],
        "warnings": episode.warnings,
        "messages": episode.messages,
        **_provenance(policy),
    }
    if test.needs_trips:
        result["trips"] = episode.trips
    return result | {"lamps": lamps.record(), "roads": roads} if is_detailed else result


def sample_trips(site: Site, policy: PolicyConfig, sumo_options: Mapping[str, object]) -> Trips | None:
    """Run an episode on a validation seed, for trips to try a user's metrics on."""
    recording = RecordingOptions(sumo_options=sumo_options, trips=True, jams=False)
    return run_episode(site, policy, seeds.VALIDATION, recording).trips


def _time_lost_per_vehicle(file: Path) -> dict[str, float]:
    """Read the mean seconds lost on each road that was used, from SUMO's edge data."""
    lost = {}
    for tag, road, _, _ in elements(file):
        vehicles = float(road.get("entered", 0)) + float(road.get("departed", 0))
        if tag == "edge" and vehicles and "timeLoss" in road:
            lost[road["id"]] = seconds(road["timeLoss"]) / vehicles
    return lost


def run_trial(policy: PolicyConfig, run: Run | None, site: Site, metric: Metric, episodes: int, folder: Path) -> Result:
    """Score a policy on so many validation seeds. An algorithm first has its `run`, in `folder`."""
    if run:
        run_training(run, site, folder)
        trained = SavedRun.open(folder)
        site = with_trained_greens(site, trained)
        policy = replace(policy, weights=load_weights(trained, site, policy)[0])
        shutil.rmtree(folder / "checkpoints")
    recording = RecordingOptions(sumo_options=metric.sumo_options, trips=bool(metric.source), jams=False)
    scores, warnings = [], []
    for seed in range(_FIRST_TRIAL_SEED, _FIRST_TRIAL_SEED + episodes):
        episode = run_episode(site, policy, seed, recording)
        scores.append(measure(metric, episode.trips, seed) if episode.trips else metric.of(episode.metrics))
        warnings += episode.warnings
    return {"score": sum(scores) / episodes, "warnings": warnings, **_provenance(policy)}
