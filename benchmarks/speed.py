"""Measure the table in docs/performance.md: `python benchmarks/speed.py [ROW ...] [--repeats N]`.

Both sides of a ratio are measured in turn in each repeat. Times are CPU seconds of all processes unless a row says
wall. Start-up is left out by a warm-up episode, or by taking the difference between a long and a short run.
Needs the `resco` and `envs` extras and an otherwise idle machine.
"""

import os

from tsc.lifetime import ONE_THREAD

os.environ.update(ONE_THREAD)

import argparse
import json
import statistics
import subprocess
import sys
import tempfile
import time
from collections import defaultdict
from collections.abc import Callable, Iterator
from contextlib import chdir, closing, suppress
from pathlib import Path

import psutil
import references
from references import CITY, cpu_of

from tsc.backends.processes import ProcessTeam
from tsc.backends.team import make_worker
from tsc.config.policy import resolve_policy
from tsc.config.run import resolve_run, resolve_site
from tsc.config.training import prepare
from tsc.envs import ParallelEnv
from tsc.runtime.episodes import RecordingOptions, run_episode
from tsc.runtime.experience import experience_of
from tsc.runtime.hub.hub import Hub
from tsc.runtime.job import Job
from tsc.runtime.messages import TrainingState
from tsc.sim.site import load_site

COMMAND = [sys.executable, "-m", "tsc"]
Figures = Iterator[tuple[str, float]]


def run(*words: object) -> tuple[float, float]:
    """The CPU and wall seconds of a command."""
    began = time.perf_counter()
    cpu = cpu_of(lambda: subprocess.run([*COMMAND, *map(str, words)], check=True, capture_output=True, timeout=1800))
    return cpu, time.perf_counter() - began


def job_of(options: dict) -> Job:
    return prepare(resolve_run(options), load_site(*resolve_site(options)))


def least(*sides: Callable[[], float]) -> list[float]:
    """Each side's best of three turns: on a shared machine, noise only ever adds time."""
    return [min(times) for times in zip(*([side() for side in sides] for _ in range(3)), strict=True)]


def per_episode(short: int, long: int, *words: object) -> tuple[float, float]:
    few, many = (
        run("train", "--controller", "dqn", "--timing", "resco", "--episodes", n, *words) for n in (short, long)
    )
    return (many[0] - few[0]) / (long - short), (many[1] - few[1]) / (long - short)


def greedy(seed: int) -> Figures:
    site, policy = load_site(*resolve_site(CITY)), resolve_policy({"controller": "greedy"})
    states, _ = references.record_greedy(site, seed)
    ours, bare, scored, plain = least(
        lambda: cpu_of(lambda: run_episode(site, policy, seed, RecordingOptions())),
        lambda: cpu_of(lambda: references.replay(site, seed, states)),
        lambda: cpu_of(lambda: references.replay(site, seed, states, scored=True)),
        lambda: references.plain_sumo(site, seed),
    )
    yield "greedy episode (s)", ours
    yield "greedy / bare libsumo replay", ours / bare
    yield "greedy / that replay with the records that a score needs", ours / scored
    yield "greedy / plain sumo", ours / plain
    yield "bare libsumo replay / plain sumo", bare / plain
    for name, seconds in run_episode(site, policy, seed, RecordingOptions()).seconds.items():
        yield f"of a greedy episode: {name} (s)", seconds


def environment(seed: int) -> Figures:
    site = load_site(*resolve_site(CITY))
    states, actions = references.record_greedy(site, seed)
    env = ParallelEnv(**CITY)

    def episode() -> None:
        env.reset(seed)
        for step in actions:
            env.step(step)

    ours, theirs, bare = least(
        lambda: cpu_of(episode),
        lambda: references.sumo_rl(seed, actions, True),
        lambda: cpu_of(lambda: references.replay(site, seed, states)),
    )
    yield "sumo-rl on libsumo / our environment", theirs / ours
    yield "sumo-rl on libsumo / bare libsumo replay", theirs / bare
    yield "sumo-rl on traci / our environment", references.sumo_rl(seed, actions, False) / ours


def training(seed: int) -> Figures:
    cpu, wall = per_episode(4, 24, "--scenario", CITY["scenario"], "--seed", seed)
    updates = json.loads(max(Path("runs").glob("*/checkpoints/*/manifest.json")).read_text())["facts"]["updates"]
    site = load_site(*resolve_site(CITY))
    yield "updates per episode", updates / 24
    yield "dqn episode (s)", cpu
    yield "dqn episode / plain sumo", cpu / least(lambda: references.plain_sumo(site, seed))[0]
    _, inline = per_episode(4, 24, "--scenario", CITY["scenario"], "--seed", seed, "--backend", "inline")
    yield "inline / processes, wall", inline / wall


def stacking(seed: int) -> Figures:
    stacked = references.our_updates(21, together=True)
    yield "stacked update of 21 (ms)", stacked * 1000
    yield "loop of torch modules / stacked", references.usual_updates(21) / stacked
    yield "loop of our own update / stacked", references.our_updates(21, together=False) / stacked


def hub(seed: int) -> Figures:
    """One actor's real reports are sent again to a hub in a Manager, which answers each with all the weights."""
    job = job_of({**CITY, "controller": "dqn", "seed": seed, "actors": 1, "episodes": 9, "update_ratio": 1e-9})
    local, reports = Hub(job, TrainingState({})), []
    learner, actor = (make_worker(name, job, local) for name in ("learner 0", "actor 0"))
    learner.setup(), actor.setup(), learner.step()
    first_round, exchange = learner._result, local.exchange
    learner.step()
    local.exchange = lambda number, report: reports.append(report) or exchange(number, report)
    between_calls = cpu_of(lambda: [actor.step() for _ in range(11)]) / 11
    actor.close()
    with closing(ProcessTeam()) as team:
        place = team.start_hub(job, TrainingState({}))
        life, process = team.call("join_actor", 0), psutil.Process(int(place.split()[-1]))
        team.call("next_round", 0, first_round)
        before = sum(process.cpu_times()[:2])
        for call in range(2000):
            reply = team.call("exchange", 0, reports[1 + call % 10]._replace(life=life, sequence=call, version=-1))
        per_call = (sum(process.cpu_times()[:2]) - before) / 2000
    assert reply.weights is not None
    yield "hub call (ms)", per_call * 1000
    yield "actors that one hub can feed", between_calls / per_call


def scaling(seed: int) -> Figures:
    costs = []
    for side, short, long in ((4, 2, 22), (10, 2, 6), (20, 2, 4)):
        costs.append(
            per_episode(short, long, "--scenario", references.grid(side), "--seed", seed, "--validate-every", 0)[0]
            / side**2
        )
        yield f"CPU per signal and episode, {side**2} signals (ms)", costs[-1] * 1000
    yield "largest / smallest CPU per signal", max(costs) / min(costs)


def memory(seed: int) -> Figures:
    """The replay is filled by loading one episode many times. The peak covers training and checkpoints."""
    common = ("--scenario", references.grid(20), "--timing", "resco")
    run("evaluate", *common, "--controller", "greedy", "--episodes", 1, "--save-replay", "--out", f"rule{seed}")
    size = experience_of(job_of({"scenario": references.grid(20), "controller": "dqn"})).capacity
    loads = ("--load-replay", *[f"rule{seed}"] * (size // 60 + 1), "--update-ratio", 0.1)
    words = (
        "train",
        *common,
        "--controller",
        "dqn",
        "--episodes",
        3,
        "--save-interval",
        10,
        "--out",
        f"full{seed}",
        *loads,
    )
    process, peak = psutil.Popen([*COMMAND, *map(str, words)], stdout=subprocess.DEVNULL), 0
    deadline = time.monotonic() + 1800
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(psutil.Error):
            peak = max(peak, sum(member.memory_info().rss for member in [process, *process.children(recursive=True)]))
        time.sleep(0.05)
    assert process.wait(1) == 0 and f",{size}," in Path(f"full{seed}/progress.csv").read_text()
    yield "resident memory at 400 signals (GB)", peak / 1e9


def start(seed: int) -> Figures:
    yield "--help, wall (s)", run("--help")[1]
    yield "train --help, wall (s)", run("train", "--help")[1]


ROWS: dict[str, Callable[[int], Figures]] = {
    row.__name__: row for row in (greedy, environment, training, stacking, hub, scaling, memory, start)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=list(ROWS), help=", ".join(ROWS))
    parser.add_argument("--repeats", type=int, default=3)
    arguments = parser.parse_args()
    for name in arguments.rows:
        measured = defaultdict(list)
        for seed in range(1, arguments.repeats + 1):
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                for label, value in ROWS[name](seed):
                    measured[label].append(value)
        for label, values in measured.items():
            print(f"{label:<64}{statistics.median(values):8.2f}  ({min(values):.2f} to {max(values):.2f})", flush=True)
