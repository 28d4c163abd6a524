"""A user's code runs in each episode's process, and behaves there as in any Python program."""

import os
import random
import re
import signal
import subprocess
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import COMMAND, alive, long, output, policy_of, site_of, started, until

import tsc
from tsc.runtime.episodes import RecordingOptions, run_episode

pytestmark = pytest.mark.skipif(sys.platform != "linux", reason="only there does an episode have a process")

BUSY = """
import logging, os, random, warnings, numpy as np, tsc
from pathlib import Path

logging.basicConfig(level="INFO")
LOG = open("module.txt", "w")
LOG.write("header\\n")
EPISODES = []
SHIFT = 0

@tsc.compiled
def shifted(number):
    return number + SHIFT

class Busy(tsc.Controller):
    def reset(self):
        global SHIFT
        EPISODES.append(self)
        SHIFT = Path("self.txt").read_text().count("episode") // 2 if Path("self.txt").exists() else 0
        self.log, self.is_new = open("self.txt", "a"), True

    def decide(self, traffic):
        if self.is_new and traffic.time > 20:
            self.is_new = False
            os.system("echo echoed")
            LOG.write("episode\\n")
            self.log.write("episode\\n")
            print("drawn", random.random(), np.random.rand())
            print("episodes", len(EPISODES))
            print("shifted", shifted(1), "compiled", len(shifted.machine_code.stats.cache_misses))
            logging.info("logged")
            warnings.warn("warned")
            (Path(__file__).parent / "late.txt").read_text()
        return traffic.phase
"""
FAILING = """
import ctypes, os, signal, time, tsc

class Crashing(tsc.Controller):
    def decide(self, traffic):
        os.kill(os.getpid(), signal.SIGSEGV)

class Frozen(tsc.Controller):
    def decide(self, traffic):
        ctypes.PyDLL(None).system(b"sleep 5")

class Slow(tsc.Controller):
    def decide(self, traffic):
        print("deciding", flush=True)
        time.sleep(100)

class Drawing(tsc.Controller):
    def decide(self, traffic):
        import torch
        print(torch.rand(1).item())
        return traffic.phase

class Stopping(tsc.Controller):
    def decide(self, traffic):
        secret = 6 * 7
        breakpoint()
        return traffic.phase
"""
CHURNING = """
import random
from concurrent.futures import ThreadPoolExecutor
from tsc.controllers.greedy import Greedy

def churn():
    blocks = [bytearray(random.randrange(520, 3000)) for _ in range(20000)]
    random.shuffle(blocks)
    return blocks[:9000]

POOL = ThreadPoolExecutor(1)
KEPT = POOL.submit(churn).result()
"""
USES_THE_POOL = """
class Mine(Greedy):
    def decide(self, traffic):
        POOL.submit(int).result(10)
        return super().decide(traffic)
"""
SHORT = ("--scenario", "single", "--end", 60, "--workers", 1)


@pytest.fixture(scope="module")
def busy(tmp_path_factory):
    """The folder and the output of an evaluation of `Busy` in three episodes."""
    folder = tmp_path_factory.mktemp("busy")
    (folder / "code").mkdir()
    (folder / "code" / "mine.py").write_text(BUSY)
    (folder / "code" / "late.txt").write_text("read in an episode")
    with pytest.MonkeyPatch.context() as patch:
        patch.chdir(folder)
        words = ("--controller", "code/mine.py:Busy", "--episodes", 3, "--out", "e")
        with started("evaluate", *SHORT, *words) as process:
            assert process.wait(200) == 0, output()
        return folder, output()


@pytest.mark.parametrize("word", ["INFO:root:logged", "UserWarning: warned", "echoed"])
def test_what_it_prints_in_any_way_is_shown(busy, word):
    assert busy[1].count(word) == 3


def test_files_that_it_leaves_open_get_each_line_once(busy):
    assert (busy[0] / "module.txt").read_text().split() == ["header", "episode", "episode", "episode"]
    assert (busy[0] / "self.txt").read_text().split() == ["episode"] * 3


def test_the_global_generators_follow_from_the_episodes_seed(busy):
    expected = [f"{random.Random(seed).random()} {np.random.RandomState(seed).rand()}" for seed in (1, 2, 3)]
    assert re.findall("drawn (.*)", busy[1]) == expected


def test_what_it_keeps_in_a_module_lasts_one_episode(busy):
    assert re.findall("^episodes (.*)", busy[1], re.MULTILINE) == ["1"] * 3


def test_its_kernel_is_compiled_again_only_for_other_global_values(busy):
    assert re.findall("shifted (.*)", busy[1]) == ["1 compiled 1", "1 compiled 0", "2 compiled 1"]
    assert sorted(os.listdir(busy[0] / "code")) == ["late.txt", "mine.py"]


def test_the_run_keeps_a_file_that_only_an_episode_has_read(busy):
    assert [path.read_text() for path in (busy[0] / "e" / "code").rglob("late.txt")] == ["read in an episode"]


@pytest.mark.parametrize("ending", ["POOL.shutdown()\nMine = Greedy", USES_THE_POOL], ids=["ended", "lasting"])
def test_a_thread_from_its_import_leaves_a_seeds_result_alone(ending):
    """On this junction SUMO's result depends on where in memory it loaded the network."""
    Path("mine.py").write_text(CHURNING + ending)
    options = {"timing": "resco", "end": 26000, "episodes": 2, "workers": 1, "quiet": True}
    mine, built_in = (tsc.evaluate("cologne1", name, **options).episodes for name in ("mine.py:Mine", "greedy"))
    assert mine.equals(built_in)


@pytest.mark.parametrize("is_hosted", [False, long(True)])
@pytest.mark.parametrize(
    ("name", "said"),
    [
        ("Crashing", "it was ended by SIGSEGV"),
        ("Frozen", r"no progress for 1 s .* hung in decide, at .*mine.py, line 10"),
    ],
)
def test_a_crash_or_a_hang_inside_a_library_is_named(name, said, is_hosted, cli, request):
    Path("mine.py").write_text(FAILING)
    if not is_hosted:
        request.getfixturevalue("no_hosts")
        request.getfixturevalue("no_workers")
    words = ("--controller", f"mine.py:{name}", "--episodes", 1, "--stall-timeout", 1)
    assert re.search(said, cli("evaluate", *SHORT, *words, status=1).err)


def test_a_breakpoint_stops_in_it():
    Path("mine.py").write_text(FAILING)
    words = ("evaluate", *SHORT, "--controller", "mine.py:Stopping", "--episodes", 1)
    done = subprocess.run(
        [*COMMAND, *map(str, words)], input="p secret\n" + "c\n" * 100, capture_output=True, text=True, timeout=200
    )
    assert "(Pdb) 42" in done.stdout, done.stderr


@pytest.mark.long
def test_torch_is_seeded_even_if_it_is_imported_late(capsys):
    import torch

    Path("mine.py").write_text(FAILING)
    for seed in (1, 2):
        run_episode(
            site_of({"scenario": "single", "end": 30}),
            policy_of({"controller": "mine.py:Drawing"}),
            seed,
            RecordingOptions(),
        )
        expected = torch.rand(1, generator=torch.Generator().manual_seed(seed)).item()
        assert float(capsys.readouterr().out.split()[0]) == expected


@pytest.mark.parametrize("number", [long(signal.SIGINT), long(signal.SIGKILL)])
def test_no_process_outlives_the_command(number):
    Path("mine.py").write_text(FAILING)
    with started("evaluate", *SHORT, "--controller", "mine.py:Slow") as process:
        until(lambda: "deciding" in output())
        family = process.children(recursive=True)
        process.send_signal(number)
        process.wait(30)
        until(lambda: not alive(family))
