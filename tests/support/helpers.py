"""What several test files need."""

import json
import re
import shutil
import subprocess
import sys
import time
from contextlib import contextmanager, suppress
from pathlib import Path
from xml.etree import ElementTree

import isolated
import numpy as np
import psutil
import pytest

from tsc.config.environment import parse_environment
from tsc.config.files import with_absolute_files
from tsc.config.policy import parse_here
from tsc.config.run import FLAGS, parse_run
from tsc.config.settings import Settings
from tsc.config.site import parse_site
from tsc.mdp.task import Task
from tsc.scenario import install
from tsc.sensing.sensors import ideal
from tsc.sensing.traffic import TrueTraffic
from tsc.sim.site import load_site
from tsc.sim.truth import Reading, Traveller, Truth
from tsc.store.checkpoints import latest_checkpoint
from tsc.store.tables import read_frame
from tsc.training.prepare import prepare

ROOT = Path(__file__).parents[2]
DATA = ROOT / "tests" / "data"
COMMAND = [sys.executable, str(ROOT / "run_experiment.py")]
QUICK = {"backend": "inline", "quiet": True}
DAMAGES = ("empty", "cut", "zeroed")


def long(*values):
    """A case for `make test-long`, of a test that has another case in the quick suite."""
    return pytest.param(*values, marks=pytest.mark.long)


def every(step, cases):
    """All the `cases`, of which only one in `step` is in the quick suite."""
    return [long(case) if number % step else case for number, case in enumerate(cases)]


def scenario(name):
    return DATA / "scenarios" / name / "scenario.sumocfg"


def copy_of(name, folder="copy"):
    shutil.copytree(scenario(name).parent, folder)
    return Path(folder).resolve() / "scenario.sumocfg"


def edit(path, old, new):
    text = Path(path).read_text(encoding="utf-8")
    assert old in text
    Path(path).write_text(text.replace(old, new), encoding="utf-8")


def damaged(path, damage):
    """Leave a file as a crash or a bad disk would."""
    content = Path(path).read_bytes()
    third = len(content) // 3
    zeroed = content[:third] + bytes(third) + content[2 * third :]
    Path(path).write_bytes({"empty": b"", "cut": content[: 2 * third], "zeroed": zeroed}[damage])


def sumo_tool(name, *arguments):
    done = install.run(name, *map(str, arguments))
    assert done.returncode == 0, done.stderr


def plain_sumo(config, seed, *more):
    """The trip records of the `sumo` program, with none of our code in the way."""
    options = ["--tripinfo-output", "plain.xml", "--tripinfo-output.write-undeparted", "--time-to-teleport", "-1"]
    sumo_tool("sumo", "-c", config, "--seed", seed, *options, *more)
    return [trip.attrib for trip in ElementTree.parse("plain.xml").getroot().iter("tripinfo")]


def mean_delay(trips):
    return sum(float(trip["timeLoss"]) + float(trip["departDelay"]) for trip in trips) / len(trips)


def truth_of(layout, time, travellers, lost=None, inside=(), exits=(), ready=True):
    """Travellers map ids to (flat link, metres, speed, wait), perhaps with the onward link and its metres."""
    rows = [Traveller(name, *row) for name, row in travellers.items()]
    truth = Truth(layout, time, lambda: Reading.of(rows, exits, inside, len(rows)), lambda: lost or {})
    ready = np.full(layout.count, ready)
    truth.signals = truth.signals._replace(elapsed=np.full(layout.count, 5.0), ready=ready, due=ready)
    return truth


def scene(*arguments, **more):
    return TrueTraffic(truth_of(*arguments, **more))


def decisions_of(episode):
    """What the controller sees at each decision of an episode."""
    return map(ideal, iter(episode.advance, None))


def read_rows(path, required, finished=False):
    """Read a table as `read_frame` does, into a dictionary for each row, with None for NaN."""
    frame = read_frame(path, required, finished)
    return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))


def episodes(run, kind=None):
    rows = read_frame(Path(run) / "episodes.csv", ("kind", "seed"))
    return rows if kind is None else rows[rows["kind"] == kind]


def progress(run):
    return read_frame(Path(run) / "progress.csv", ("seconds", "signal"))


def record(run):
    return json.loads((Path(run) / "run.json").read_text(encoding="utf-8"))


def checkpoint(run):
    return latest_checkpoint(Path(run), print)


def replay(run):
    parts = list(checkpoint(run).replay())
    return {name: np.concatenate([part[name] for part in parts]) for name in parts[0]}


def weights(run):
    return checkpoint(run).load("weights")


def same_arrays(one, other):
    return one.keys() == other.keys() and all(np.array_equal(one[name], other[name]) for name in one)


def log(run):
    path = Path(run) / "log.txt"
    return path.read_text(encoding="utf-8") if path.exists() else ""


def until(condition, seconds=90):
    deadline = time.monotonic() + seconds
    while not (value := condition()):
        assert time.monotonic() < deadline, "the awaited moment never came"
        time.sleep(0.05)
    return value


def worker(run, name):
    """The newest process of "actor 0", "learner 0" or "hub"."""
    return psutil.Process(int(until(lambda: re.findall(rf"{name} (?:as|is) process (\d+)", log(run)))[-1]))


def alive(processes):
    def running(process):
        with suppress(psutil.NoSuchProcess):
            return process.is_running() and process.status() != psutil.STATUS_ZOMBIE

    return [process for process in processes if running(process)]


@contextmanager
def started(*words, prefix=COMMAND):
    """A command in a process of its own. Whatever is left of it is ended afterwards."""
    with open("output.txt", "w") as output:
        process = psutil.Popen(
            [*prefix, *map(str, words)], stdout=output, stderr=subprocess.STDOUT, start_new_session=True
        )
    try:
        yield process
    finally:
        with suppress(psutil.NoSuchProcess):
            for member in [*process.children(recursive=True), process]:
                with suppress(psutil.NoSuchProcess):
                    member.kill()
        process.wait(10)


def namespace():
    if isolated.prefix() is None:
        pytest.skip("Ray contacts cloud metadata addresses, and no network namespace can be made here to stop it")
    return isolated.prefix()


def python(*words, **options):
    done = subprocess.run([sys.executable, *map(str, words)], capture_output=True, text=True, timeout=250, **options)
    assert done.returncode == 0, done.stdout + done.stderr
    return done.stdout


def output():
    return Path("output.txt").read_text()


def logic_of(*phases, kind="static"):
    """Phases are (state, seconds), perhaps with more attributes."""
    logic = ElementTree.Element("tlLogic", id="C", type=kind, programID="own")
    for state, seconds, *more in phases:
        ElementTree.SubElement(logic, "phase", *more, state=state, duration=str(seconds))
    return logic


def with_program(logic, routes=None):
    config = copy_of("plain_cross")
    (config.parent / "own.add.xml").write_bytes(b"<additional>%b</additional>" % ElementTree.tostring(logic))
    edit(config, "</configuration>", '<additional-files value="own.add.xml"/></configuration>')
    if routes:
        (config.parent / "scenario.rou.xml").write_text(f"<routes>{routes}</routes>")
    return config


class InThisProcess:
    """Stands in for a command's `Hosts`, so that a test can look into what a user's file builds."""

    def copy(self, files):
        return None

    def call(self, code, function, *arguments):
        return function(*arguments)


def site_of(options):
    return load_site(*parse_site(Settings.of(options)))


def task_of(layout, options):
    return Task(layout, parse_environment(Settings.of(options))[1])


def policy_of(options, recorded=False):
    return parse_here(with_absolute_files(Settings.of(options)), FLAGS, recorded=recorded).policy


def run_of(options):
    return parse_run(Settings.of(options), InThisProcess())


def job_of(options):
    run = run_of(options)
    return prepare(run, load_site(*run.site))
