"""Real processes are killed, frozen and starved. Each run recovers, or fails clearly and resumes."""

import os
import random
import shutil
import signal
import socket
import sys
import time
from contextlib import closing
from multiprocessing import AuthenticationError
from multiprocessing.connection import Client
from pathlib import Path

import psutil
import pytest
from helpers import (
    COMMAND,
    QUICK,
    alive,
    checkpoint,
    copy_of,
    edit,
    episodes,
    job_of,
    log,
    long,
    output,
    progress,
    read_rows,
    record,
    replay,
    same_arrays,
    started,
    until,
    worker,
)

import tsc
from tsc.backends.pool import Pool
from tsc.backends.processes import ProcessTeam
from tsc.backends.team import Fault
from tsc.runtime.messages import TrainingState

BUDGET = 24
TRAIN = (
    "train",
    "--scenario",
    "double",
    "--end",
    300,
    "--episodes",
    BUDGET,
    "--validate-every",
    10,
    "--save-interval",
    0.3,
    "--out",
    "run",
)
DQN = (*TRAIN, "--controller", "dqn", "--actors", 2, "--update-ratio", 0.3)


@pytest.fixture
def held():
    """Flags for a run of little work, whose reward slows it down until `release`, so that a fault comes in time."""
    Path("held.py").write_text(
        "import os, time\n"
        "def reward(traffic):\n"
        "    time.sleep(0.01 * os.path.isdir('held'))\n"
        "    return -traffic.per_signal()\n"
    )
    Path("held").mkdir()
    return ("--reward", "held.py:reward", "--end", 40, "--validation-episodes", 1)


def release():
    Path("held").rmdir()


def mid_run():
    until(lambda: "Saved" in log("run") and len(episodes("run")) >= 3)


def assert_whole(budget=BUDGET):
    rows, reports = episodes("run", "train"), progress("run")
    assert record("run")["status"] == "done" and checkpoint("run").facts["episodes"] == budget
    assert list(rows["episode"]) == list(range(1, budget + 1)) and rows["seed"].is_unique
    assert not episodes("run", "validation").duplicated(["seed", "updates"]).any()
    assert not reports.duplicated(["signal", "updates", "episodes", "transitions"]).any()
    assert all(
        own[name].is_monotonic_increasing
        for _, own in reports.groupby("signal")
        for name in ("seconds", "updates", "transitions")
    )
    for name in ("episodes.csv", "progress.csv"):
        assert len({line.count(",") for line in Path("run", name).read_text().splitlines()}) == 1


@pytest.mark.parametrize("when", [long("start-up"), "mid-run"])
@pytest.mark.parametrize("victim", ["actor 1", long("learner 0"), long("hub")])
def test_a_killed_worker_is_replaced(held, victim, when):
    with started(*DQN, *held) as process:
        if when == "mid-run":
            mid_run()
        doomed, family = worker("run", victim), process.children(recursive=True)
        doomed.send_signal(signal.SIGSEGV if victim == "actor 1" else signal.SIGKILL)
        release()
        assert process.wait(120) == 0, output()
    assert f"The {victim} failed: it was ended by SIG" in log("run") and "Traceback" not in output()
    assert_whole()
    until(lambda: not alive(family), 10)


@pytest.mark.long
@pytest.mark.parametrize(("victim", "controller"), [("actor 0", "a2c"), ("learner 0", "dqn"), ("hub", "dqn")])
def test_a_frozen_worker_is_replaced_and_the_barrier_recovers(held, victim, controller):
    with started(*TRAIN, *held, "--controller", controller, "--actors", 2, "--stall-timeout", 3) as process:
        mid_run()
        frozen = worker("run", victim)
        frozen.suspend()
        release()
        assert process.wait(120) == 0, output()
    assert f"The {victim} failed" in log("run") and not alive([frozen])
    assert_whole()


@pytest.mark.long
def test_a_machine_that_slept_has_no_stalled_worker():
    with started(*DQN, "--stall-timeout", 3) as process:
        mid_run()
        family = [process, *process.children(recursive=True)]
        for member in family:
            member.suspend()
        time.sleep(5)
        for member in family:
            member.resume()
        assert process.wait(120) == 0, output()
    assert "failed" not in log("run")


@pytest.mark.long
@pytest.mark.parametrize("when", ["start-up", "mid-run"])
def test_nothing_outlives_a_killed_main_process_and_the_run_resumes(cli, refused, held, when):
    with started(*DQN, *held, "--sumo", "traci") as process:
        worker("run", "actor 1")
        if when == "mid-run":
            mid_run()
            assert "Another process is working" in refused("train", "--resume", "run")
            until(lambda: any(child.name() == "sumo" for child in alive(process.children(recursive=True))))
            worker("run", "actor 0").suspend()
        family = process.children(recursive=True)
        process.kill()
        until(lambda: not alive(family), 10)
    release()
    before = set(episodes("run", "train")["seed"])
    kept = checkpoint("run").facts["episodes"] if when == "mid-run" else 0
    text = cli("train", "--resume", "run", "--backend", "inline", "--learners", 2, "--sumo", "libsumo").out
    assert ("Resuming from" if when == "mid-run" else "starts over") in text
    assert len(before & set(episodes("run", "train")["seed"])) == kept
    assert_whole()


@pytest.mark.parametrize("number", [signal.SIGINT, long(signal.SIGTERM)])
def test_a_signal_to_the_whole_job_saves_and_exits(number):
    with started(*DQN, "--end", 60, "--episodes", 5000, "--save-interval", 600) as process:
        until(lambda: Path("run/episodes.csv").exists() and len(episodes("run")) >= 3)
        family = process.children(recursive=True)
        for member in [*family, process]:
            member.send_signal(number)
        assert process.wait(30) == 130 and "Traceback" not in output() and "--resume" in output()
        until(lambda: not alive(family), 10)
    facts = checkpoint("run").facts
    assert record("run")["status"] == "interrupted" and facts["episodes"] == len(episodes("run", "train")) >= 3
    assert facts["updates"] == progress("run")["updates"].iloc[-1]


@pytest.mark.parametrize(("restarts", "backend"), [(0, "processes"), (2, "inline")])
def test_a_fault_that_repeats_ends_the_run_with_the_users_own_traceback(cli, restarts, backend):
    Path("mine.py").write_text(
        "def reward(traffic):\n    return traffic.per_signal() * (1 // int(traffic.time < 50))\n"
    )
    message = cli(
        *DQN, "--actors", 1, "--reward", "mine.py:reward", "--max-restarts", restarts, "--backend", backend, status=1
    ).err
    assert "ZeroDivisionError" in message and 'mine.py", line 2' in message and "tsc/runtime" not in message
    assert log("run").count("Restarting it") == restarts and record("run")["status"] == "failed"


def test_a_nan_is_never_saved_and_its_signal_is_named(cli):
    Path("mine.py").write_text(
        "from tsc.algorithms.dqn import DQN\n"
        "class Spoiled(DQN):\n"
        "    def update(self, batch):\n"
        "        if self.updates == 300:\n"
        "            batch['reward'][1] = float('nan')\n"
        "        return super().update(batch)\n"
    )
    message = cli(
        *TRAIN, "--controller", "mine.py:Spoiled", "--backend", "inline", "--save-interval", 0.01, status=1
    ).err
    assert "signal 'B1' is NaN" in message and 0 < checkpoint("run").facts["updates"] <= 300
    assert all(
        (array == array).all() for name in ("weights", "learner") for array in checkpoint("run").load(name).values()
    )


@pytest.mark.long
def test_a_disk_that_fills_leaves_the_last_checkpoint_whole(cli):
    """A limit on file size stands in for the disk: the growing replay is the first file to reach it."""
    limited = ["sh", "-c", 'ulimit -f 500 && exec "$@"', "sh", *COMMAND]
    with started(*DQN, "--actors", 1, "--backend", "inline", "--save-interval", 0.05, prefix=limited) as process:
        assert process.wait(120) == 1
    assert "Cannot write" in output() and "Make room" in output() and "Traceback" not in output()
    assert checkpoint("run").facts["episodes"] > 0 and not Path("run/checkpoints/partial").exists()
    assert "Warning" not in cli("train", "--resume", "run").out
    assert_whole()


@pytest.mark.skipif(sys.platform != "linux", reason="reads Linux's socket table")
def test_the_manager_listens_only_locally_and_wants_its_key():
    with closing(ProcessTeam()) as team:
        place = team.start_hub(job_of({"scenario": "single", "controller": "dqn"}), TrainingState({}))
        sockets = psutil.Process(int(place.split()[-1])).net_connections("all")
        assert {entry.family for entry in sockets} == {socket.AF_UNIX}
        with pytest.raises(AuthenticationError):
            Client("\0" + next(entry.laddr for entry in sockets if entry.laddr)[1:], authkey=b"another key")


@pytest.mark.parametrize("name", [long("dqn"), "apex", long("ddpg"), long("a2c"), long("ppo")])
def test_resume_restores_everything_with_other_process_counts(name):
    tsc.train("double", name, end=100, episodes=3, validate_every=2, lr="linear:0.01:0.001", out="run", **QUICK)
    shutil.copytree("run", "before")
    tsc.train(resume="run", learners=2, quiet=True)
    old, new = checkpoint("before"), checkpoint("run")
    assert new.path.name > old.path.name and all(
        same_arrays(old.load(part), new.load(part)) for part in ("weights", "learner", "best")
    )
    changing = ("seconds", "version")
    assert {k: v for k, v in old.facts.items() if k not in changing} == {
        k: v for k, v in new.facts.items() if k not in changing
    }
    if name in ("dqn", "apex", "ddpg"):
        assert ("error" in replay("run")) == (name == "apex")
        assert all(replay("run")[key] == pytest.approx(column) for key, column in replay("before").items())
    tsc.train(resume="run", episodes=5, quiet=True)
    assert Path("run/episodes.csv").read_text().startswith(Path("before/episodes.csv").read_text())
    assert (
        progress("run")["lr"].dropna().is_monotonic_decreasing
        and checkpoint("run").facts["updates"] > old.facts["updates"]
    )
    assert list(episodes("run", "train")["episode"]) == [1, 2, 3, 4, 5] and episodes("run", "train")["seed"].is_unique


@pytest.mark.parametrize("file", ["weights.safetensors", "replay-00000.safetensors", "manifest.json"])
def test_a_damaged_checkpoint_falls_back_to_the_one_before(cli, refused, file):
    tsc.train("double", "dqn", end=50, episodes=2, out="run", **QUICK)
    tsc.train(resume="run", episodes=4, quiet=True)
    damaged = checkpoint("run").path / file
    damaged.write_bytes(
        damaged.read_bytes().replace(b'"episodes": 4', b'"episodes": 3') if file == "manifest.json" else b""
    )
    text = cli("train", "--resume", "run").out
    assert "is damaged" in text and "2 episodes" in text
    assert_whole(4)
    for path in Path("run/checkpoints").glob(f"0*/{file}"):
        path.unlink()
    assert "No checkpoint is whole" in refused("train", "--resume", "run")


def test_resume_refuses_changed_files_and_options(refused):
    config = copy_of("plain_cross")
    tsc.train(config, "dqn", end=100, episodes=1, out="run", **QUICK)
    assert "--lr cannot change" in refused("train", "--resume", "run", "--lr", 0.5)
    edit(config.parent / "scenario.rou.xml", '"60"', '"61"')
    assert "scenario.rou.xml changed" in refused("train", "--resume", "run", "--episodes", 2)
    assert record("run")["status"] == "done" and record("run")["options"]["episodes"] == 1


@pytest.mark.long
@pytest.mark.timeout(1800)
def test_fifty_kills_at_random_moments_each_leave_a_folder_that_resumes(cli):
    rng, in_a_write = random.Random(0), 0
    words = (*DQN, "--episodes", 100_000, "--save-interval", 0.05, "--replay-size", 2000)
    for kill in range(50):
        saves = log("run").count("Saved")
        with started(*words) as process:
            if kill % 5 == 4:
                time.sleep(rng.uniform(0, 2))  # somewhere in the start-up
            else:
                until(
                    lambda saves=saves, process=process: log("run").count("Saved") > saves or process.poll() is not None
                )
                time.sleep(rng.uniform(0, 0.5))
            deadline = time.monotonic() + 5
            while kill % 5 < 2 and not Path("run/checkpoints/partial").exists() and time.monotonic() < deadline:
                pass
            assert process.poll() is None, output()
            family = process.children(recursive=True)
            process.kill()
            until(lambda family=family: not alive(family), 10)
        in_a_write += kill % 5 < 2 and Path("run/checkpoints/partial").exists()
        words = ("train", "--resume", "run")
    budget = checkpoint("run").facts["episodes"] + 3
    cli(*words, "--episodes", budget)
    assert in_a_write >= 5 and "damaged" not in log("run")
    assert_whole(budget)


@pytest.mark.long
@pytest.mark.timeout(1200)
def test_memory_stays_flat_over_500_episodes():
    def memory(count):
        until(
            lambda: Path("run/episodes.csv").exists() and Path("run/episodes.csv").read_text().count("train") >= count,
            900,
        )
        # Pages of libraries are left out: their share changes with whatever else runs.
        usage = [member.memory_info() for member in [process, *process.children(recursive=True)]]
        return sum(used.rss - used.shared for used in usage) / 2**20

    with started(*DQN, "--episodes", 5000, "--replay-size", 1000, "--save-interval", 2) as process:
        first = 560  # until then each actor's heap settles, by some 7 MiB
        early, late = memory(first), memory(first + 500)
        assert progress("run").groupby("signal")["replay_size"].nth(30).min() == 1000
    print(f"{early:.1f} MiB after {first} episodes, {late:.1f} MiB after 500 more")
    assert late < early * 1.03


def test_a_pool_survives_a_worker_that_dies_or_stalls(monkeypatch):
    monkeypatch.setattr("tsc.backends.pool.GRACE_SECONDS", 0)
    with Pool(2, stall_seconds=1) as pool:
        for key, errand in {"dies": (os.abort,), "stalls": (time.sleep, 600), "works": (abs, -3)}.items():
            pool.add(key, *errand)
        results = dict(pool)
    assert results["works"] == 3 and isinstance(results["dies"], Fault)
    assert "SIGABRT" in results["dies"].cause and "no progress" in results["stalls"].cause
    assert not [child for child in alive(psutil.Process().children()) if "spawn_main" in " ".join(child.cmdline())]


def assert_measured(search, count, end):
    """Each trial has the delay that SOTL gives with its options."""
    rows = read_rows(Path(search, "trials.csv"), ("trial", "delay"))
    assert [row["trial"] for row in rows] == list(range(count))
    for row in rows:
        options = {name: row[name] for name in ("theta", "rho", "omega", "mu")}
        alone = tsc.evaluate("single", "sotl", end=end, seed=1_001_000, episodes=1, quiet=True, **options)
        assert row["delay"] == pytest.approx(alone.episodes["delay"][0], abs=1e-3)


@pytest.mark.long
def test_tune_runs_a_trial_again_when_its_worker_is_killed(cli):
    """The folder's name would mean something else in a URL."""
    Path("mine.py").write_text(
        "import os\nfrom tsc.policies.config import find\n"
        "class Mine(find('sotl')):\n"
        "    def reset(self):\n"
        "        super().reset()\n"
        "        if self.options != self.Options() and not os.path.isdir('killed'):\n"
        "            os.mkdir('killed')\n"
        "            os.kill(os.getpid(), 9)\n"
    )
    words = ("--scenario", "single", "--end", 60, "--controller", "mine.py:Mine", "--episodes", 1, "--workers", 1)
    assert "Trial 1 runs again" in cli("tune", *words, "--trials", 2, "--out", "a?b%20c").out
    assert_measured("a?b%20c", 2, end=60)
    assert not Path("a").exists()
