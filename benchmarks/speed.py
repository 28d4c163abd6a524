"""Measure the figures in docs/performance.md: `python benchmarks/speed.py [ROW ...] [--repeats N] [--cities ...]`.

Each repeat has a new seed, and measures both sides of a ratio in turn. The median is printed, with the range. Times are
CPU seconds of all processes unless a row says wall. Needs the `resco` and `envs` extras and an otherwise idle machine.
"""

import os

from tsc.lifetime import ONE_THREAD

os.environ.update(ONE_THREAD)

import argparse
import inspect
import shutil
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
from tsc.evaluation.subject import load_subject
from tsc.policies.rule import Rule
from tsc.runtime.episodes import ControlLoop, EpisodeResult, RecordingOptions, run_episode
from tsc.runtime.experience import experience_of
from tsc.runtime.hub.hub import Hub
from tsc.runtime.job import STALL_SECONDS, Job
from tsc.runtime.messages import TrainingState
from tsc.sim.episode import Episode, Setup
from tsc.sim.site import Site, load_site
from tsc.training.prepare import prepare

COMMAND = [sys.executable, "-m", "tsc"]
CITIES = ["cologne8", "ingolstadt7"]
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


def in_turn(seed: int, *sides: Callable[[], float]) -> list[float]:
    """Measure each side once. Even seeds begin with the last, so that a drift of the machine's speed favours none."""
    if seed % 2:
        return [side() for side in sides]
    return [side() for side in reversed(sides)][::-1]


def episode_of(hosts: Hosts, options: dict, seed: int) -> Callable[[], EpisodeResult]:
    """Prepare a test episode as `evaluate` runs it with one worker, and leave its start-up behind."""
    subject = parse_evaluation(Settings.of(options), hosts).subject
    site, policy, _ = hosts.call(subject.policy.code, load_subject, subject, print)
    episode = partial(hosts.call, policy.code, run_episode, site, policy, seed, RecordingOptions())
    episode(), episode()
    return episode


def delay_of(run_folder: str) -> float:
    return tsc.evaluate(controller=run_folder, episodes=10, out=f"{run_folder}-test", quiet=True).episodes.delay.mean()


def testing(seed: int) -> Figures:
    for city in CITIES:
        plain = partial(references.plain_sumo, site_of({"scenario": city}), seed)
        for controller in ("program", "greedy", "pretrained"):
            with Hosts(STALL_SECONDS) as hosts:
                episode = episode_of(hosts, {"scenario": city, "controller": controller}, seed)
                with_tsc, without = in_turn(seed, partial(cpu_of, episode), plain)
                spent = episode().seconds
            yield f"{city}: plain sumo (s)", without
            yield f"{city}: {controller} / plain sumo", with_tsc / without
            for part, seconds in spent.items():
                yield f"{city}: {controller}, share of {part}", seconds / sum(spent.values())


def copying(seed: int) -> Figures:
    shutil.copy(inspect.getfile(Greedy), "copied.py")
    for city in CITIES:
        with Hosts(STALL_SECONDS) as hosts:
            names = ("copied.py:Greedy", "greedy")
            episodes = [episode_of(hosts, {"scenario": city, "controller": name}, seed) for name in names]
            copied, built_in = in_turn(seed, *(partial(cpu_of, episode) for episode in episodes))
        yield f"{city}: a copy of greedy's file / greedy", copied / built_in


def sensing(seed: int) -> Figures:
    with Hosts(STALL_SECONDS) as hosts:
        given = [{"scenario": CITIES[0], "controller": "greedy", "sensors": sensors} for sensors in SENSORS]
        ideal, *others = in_turn(seed, *(partial(cpu_of, episode_of(hosts, options, seed)) for options in given))
    for sensors, cpu in zip(SENSORS[1:], others, strict=True):
        yield f"{CITIES[0]}: greedy, {sensors} / ideal", cpu / ideal


def learning(seed: int) -> Figures:
    """The whole command counts, with its start-up and its figures. Plain sumo runs before it and after it."""
    for city in CITIES:
        site = site_of({"scenario": city})
        plain = [references.plain_sumo(site, seed) for _ in range(3)]
        cpu, wall = run("train", "--scenario", city, "--episodes", 30, "--actors", 1, "--seed", seed, "--out", city)
        plain += [references.plain_sumo(site, seed) for _ in range(3)]
        yield f"{city}: training for 30 episodes / plain sumo", cpu / 30 / statistics.mean(plain)
        yield f"{city}: its wall time (s)", wall
        yield f"{city}: test delay after it (s)", delay_of(city)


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


def environment(seed: int) -> Figures:
    """Both environments get the actions of `greedy`, and so take the same number of steps."""
    for city in CITIES:
        options = {"scenario": city, "timing": "resco"}
        site = site_of(options)
        actions = references.actions_of_greedy(site, seed)
        with closing(ParallelEnv(**options)) as env:
            episode = partial(references.play, env, seed, actions)
            episode(), episode()
            sides = (partial(cpu_of, episode), partial(references.sumo_rl, site, seed, actions))
            with_tsc, with_sumo_rl = in_turn(seed, *sides)
        yield f"{city}: ParallelEnv's steps per CPU second", len(actions) / with_tsc
        yield f"{city}: those / sumo-rl's on libsumo", with_sumo_rl / with_tsc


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
    for row in (testing, copying, learning, environment, auditing, sensing, scaling, memory, start, stacking, hub)
}

if __name__ == "__main__":
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("rows", nargs="*", default=list(ROWS), help=", ".join(ROWS))
    parser.add_argument("--repeats", type=int, default=5)
    parser.add_argument("--cities", nargs="+", default=CITIES)
    arguments = parser.parse_args()
    CITIES[:] = arguments.cities
    for name in arguments.rows:
        measured = defaultdict(list)
        for seed in range(1, arguments.repeats + 1):
            with tempfile.TemporaryDirectory() as folder, chdir(folder):
                for label, value in ROWS[name](seed):
                    measured[label].append(value)
        for label, values in measured.items():
            print(f"{label:<64}{statistics.median(values):8.2f}  ({min(values):.2f} to {max(values):.2f})", flush=True)
