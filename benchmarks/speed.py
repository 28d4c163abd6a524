"""Measure the speeds in docs/results.md: `python benchmarks/speed.py [ROW ...] [--repeats N]`.

The rows up to `start` are of what a user gets with no flags, and the others of `resco` timing and plain `dqn`.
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
from functools import partial
from pathlib import Path

import psutil
import references
from references import CITY, cpu_of

import tsc
from tsc.backends.hosts import Hosts
from tsc.backends.processes import ProcessTeam
from tsc.backends.team import make_worker
from tsc.config.evaluation import parse_evaluation
from tsc.config.run import parse_run
from tsc.config.settings import Settings
from tsc.config.site import parse_site
from tsc.controllers.greedy import Greedy
from tsc.envs import ParallelEnv
from tsc.evaluation.subject import Loaded, load_subject
from tsc.policies.rule import Rule
from tsc.runtime.episodes import ControlLoop, RecordingOptions, run_episode
from tsc.runtime.experience import experience_of
from tsc.runtime.hub.hub import Hub
from tsc.runtime.job import STALL_SECONDS, Job
from tsc.runtime.messages import TrainingState
from tsc.sim.episode import Episode, Setup
from tsc.sim.site import Site, load_site
from tsc.training.prepare import prepare

COMMAND = [sys.executable, "-m", "tsc"]
CITIES = ("cologne8", "ingolstadt7")
SENSORS = ("ideal", "camera", "loops", "connected")
Figures = Iterator[tuple[str, float]]


def run(*words: object) -> tuple[float, float]:
    """The CPU and wall seconds of a command."""
    began = time.perf_counter()
    cpu = cpu_of(lambda: subprocess.run([*COMMAND, *map(str, words)], check=True, capture_output=True, timeout=1800))
    return cpu, time.perf_counter() - began


def site_of(options: dict) -> Site:
    """Load the site that these flags describe."""
    return load_site(*parse_site(Settings.of(options)))


def job_of(options: dict) -> Job:
    """Prepare the training that these flags of `train` describe."""
    with Hosts(STALL_SECONDS) as hosts:
        training = parse_run(Settings.of(options), hosts)
    return prepare(training, load_site(*training.site))


def subject_of(options: dict) -> Loaded:
    """Load the policy and the site that these flags of `evaluate` describe."""
    with Hosts(STALL_SECONDS) as hosts:
        return load_subject(parse_evaluation(Settings.of(options), hosts).subject, print)


def least(*sides: Callable[[], float]) -> list[float]:
    """Each side's best of three turns: on a shared machine, noise only ever adds time."""
    return [min(times) for times in zip(*([side() for side in sides] for _ in range(3)), strict=True)]


def per_episode(short: int, long: int, *words: object) -> tuple[float, float]:
    few, many = (
        run("train", "--controller", "dqn", "--timing", "resco", "--episodes", n, *words) for n in (short, long)
    )
    return (many[0] - few[0]) / (long - short), (many[1] - few[1]) / (long - short)


def delay_of(run_folder: str) -> float:
    return tsc.evaluate(controller=run_folder, episodes=10, out=f"{run_folder}-test", quiet=True).episodes.delay.mean()


def testing(seed: int) -> Figures:
    for city in CITIES:
        run("train", "--scenario", city, "--episodes", 4, "--seed", seed, "--out", city + "-run")
        for name, controller in (("greedy", "greedy"), ("trained learner", city + "-run")):
            site, policy, _ = subject_of({"scenario": city, "controller": controller})
            episode = partial(run_episode, site, policy, seed, RecordingOptions())
            episode(), episode()
            with_tsc, plain = least(partial(cpu_of, episode), partial(references.plain_sumo, site, seed))
            yield f"{city}: {name} / plain sumo", with_tsc / plain
            spent = episode().seconds
            for part, seconds in spent.items():
                yield f"{city}: {name}, share of {part}", seconds / sum(spent.values())


def sensing(seed: int) -> Figures:
    for city in CITIES:
        run("train", "--scenario", city, "--episodes", 1, "--seed", seed, "--out", city)
        for name, controller in (("greedy", "greedy"), ("trained learner", city)):
            sides = []
            for sensors in SENSORS:
                given = {"scenario": city, "controller": controller, "sensors": sensors}
                site, policy, _ = subject_of(given)
                sides.append(partial(cpu_of, partial(run_episode, site, policy, seed, RecordingOptions())))
            ideal, *others = least(*sides)
            for sensors, cpu in zip(SENSORS[1:], others, strict=True):
                yield f"{city}: {name}, {sensors} / ideal", cpu / ideal


def learning(seed: int) -> Figures:
    for city in CITIES:
        site, cpu, plain = site_of({"scenario": city}), {}, []
        for episodes in (4, 30):
            cpu[episodes], _ = run(
                "train", "--scenario", city, "--episodes", episodes, "--seed", seed, "--out", f"{city}-{episodes}"
            )
            plain += [references.plain_sumo(site, seed) for _ in range(3)]
        yield f"{city}: training episode / plain sumo", (cpu[30] - cpu[4]) / 26 / statistics.median(plain)
        yield f"{city}: test delay after 30 episodes (s)", delay_of(f"{city}-30")


def waiting(seed: int) -> Figures:
    """Each budget is a run of its own, because schedules follow the budget."""
    site = site_of({"scenario": "cologne8"})
    for episodes in (6, 10, 14, 20, 30):
        plain = [references.plain_sumo(site, seed) for _ in range(3)]
        _, wall = run(
            "train", "--scenario", "cologne8", "--episodes", episodes, "--seed", seed, "--out", f"e{episodes}"
        )
        plain += [references.plain_sumo(site, seed) for _ in range(3)]
        if delay_of(f"e{episodes}") < 13.5:
            yield "episodes until cologne8 is under 13.5 s", episodes
            yield "their wall time / plain sumo", wall / statistics.median(plain)
            return
    raise AssertionError("No budget up to 30 episodes gave less than 13.5 s.")


def scaling(seed: int) -> Figures:
    """An actor, the hub and the learner take turns in this process, and the last episodes count."""
    costs = []
    for side, episodes in ((4, 8), (10, 2), (20, 1)):
        job = job_of({"scenario": references.grid(side), "seed": seed, "actors": 1, "episodes": episodes + 3})
        local = Hub(job, TrainingState({}))
        learner, actor = (make_worker(name, job, local) for name in ("learner 0", "actor 0"))
        learner.setup(), actor.setup()
        marks = []
        for until in (2, 2 + episodes):
            while local.poll().episodes < until:
                actor.step(), learner.step()
            marks.append(time.process_time() - actor.seconds["SUMO"])
        actor.close(), learner.close()
        costs.append((marks[1] - marks[0]) / episodes / side**2)
        yield f"own CPU per signal and episode, {side**2} signals (ms)", costs[-1] * 1000
    yield "own CPU per signal at 400 / at 16", costs[-1] / costs[0]


def memory(seed: int) -> Figures:
    """The replay is filled by loading one episode many times. The peak covers training and checkpoints."""
    city, task = references.grid(20), ("--observation", "forecast", "--reward", "time-loss", "--gamma", 0.975)
    run("evaluate", "--scenario", city, "--controller", "greedy", "--episodes", 1, "--save-replay", *task, "--out", "a")
    size = experience_of(job_of({"scenario": city})).capacity
    loads = ("--load-replay", *["a"] * (size // 60 + 1))
    words = ("train", "--scenario", city, "--episodes", 3, "--save-interval", 10, "--out", "full", *loads)
    process, peak = psutil.Popen([*COMMAND, *map(str, words)], stdout=subprocess.DEVNULL), 0
    deadline = time.monotonic() + 1800
    while process.poll() is None and time.monotonic() < deadline:
        with suppress(psutil.Error):
            peak = max(peak, sum(member.memory_info().rss for member in [process, *process.children(recursive=True)]))
        time.sleep(0.05)
    assert process.wait(1) == 0 and f",{size}," in Path("full/progress.csv").read_text()
    yield "resident memory at 400 signals (GB)", peak / 1e9


def auditing(seed: int) -> Figures:
    def episode(site, audited: bool) -> float:
        def play() -> None:
            with Episode(site, Setup(seed, audited=audited)) as running:
                loop = ControlLoop(running, Rule(Greedy(site.layout, Greedy.Options(), None)))
                while loop.step():
                    pass
                running.finish()

        return cpu_of(play)

    for city in (*CITIES, "grid4x4"):
        site = site_of({"scenario": city})
        episode(site, True)
        ratios = []
        for _ in range(3):  # in an order that a drift of the machine's speed favours neither
            first, second, third, fourth = (episode(site, audited) for audited in (True, False, False, True))
            ratios.append((first + fourth) / (second + third))
        yield f"{city}: greedy with the audit / without", statistics.median(ratios)


def greedy(seed: int) -> Figures:
    site, policy, _ = subject_of(CITY | {"controller": "greedy"})
    states, _ = references.record_greedy(site, seed)
    run_episode(site, policy, seed, RecordingOptions())
    with_tsc, bare, scored, plain = least(
        lambda: cpu_of(lambda: run_episode(site, policy, seed, RecordingOptions())),
        lambda: cpu_of(lambda: references.replay(site, seed, states)),
        lambda: cpu_of(lambda: references.replay(site, seed, states, scored=True)),
        lambda: references.plain_sumo(site, seed),
    )
    yield "greedy episode (s)", with_tsc
    yield "greedy / bare libsumo replay", with_tsc / bare
    yield "greedy / that replay with the records that a score needs", with_tsc / scored
    yield "greedy / plain sumo", with_tsc / plain
    yield "bare libsumo replay / plain sumo", bare / plain
    for name, seconds in run_episode(site, policy, seed, RecordingOptions()).seconds.items():
        yield f"of a greedy episode: {name} (s)", seconds


def environment(seed: int) -> Figures:
    site = site_of(CITY)
    states, actions = references.record_greedy(site, seed)
    env = ParallelEnv(**CITY)

    def episode() -> None:
        env.reset(seed)
        for step in actions:
            env.step(step)

    with_tsc, with_sumo_rl, bare = least(
        lambda: cpu_of(episode),
        lambda: references.sumo_rl(seed, actions, True),
        lambda: cpu_of(lambda: references.replay(site, seed, states)),
    )
    yield "sumo-rl on libsumo / our environment", with_sumo_rl / with_tsc
    yield "sumo-rl on libsumo / bare libsumo replay", with_sumo_rl / bare
    yield "sumo-rl on traci / our environment", references.sumo_rl(seed, actions, False) / with_tsc


def training(seed: int) -> Figures:
    cpu, wall = per_episode(4, 24, "--scenario", CITY["scenario"], "--seed", seed)
    updates = json.loads(max(Path("runs").glob("*/checkpoints/*/manifest.json")).read_text())["facts"]["updates"]
    site = site_of(CITY)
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


def start(seed: int) -> Figures:
    yield "--help, wall (s)", run("--help")[1]
    yield "train --help, wall (s)", run("train", "--help")[1]


ROWS: dict[str, Callable[[int], Figures]] = {
    row.__name__: row
    for rows in (
        (testing, auditing, sensing, learning, waiting, scaling, memory, start),
        (greedy, environment, training, stacking, hub),
    )
    for row in rows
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
