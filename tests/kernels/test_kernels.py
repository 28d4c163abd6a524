"""When a kernel is compiled, and where its machine code is kept."""

import os
import shutil
import subprocess
import sys
from collections import namedtuple
from pathlib import Path

import numpy as np
import pytest
from filelock import FileLock
from helpers import DAMAGES, ROOT, damaged, episodes, python

import tsc
from tsc import lifetime
from tsc.kernels import Kernel, cache
from tsc.mdp._ramp import ramp

CALL = """
import sys
from tsc.mdp._ramp import ramp
assert "numba" not in sys.modules
assert ramp(3.0, (2.0, 4.0)) == 0.5
print(sum(ramp.machine_code.stats.cache_misses.values()))
"""


def compilations(at_once):
    environment = {**os.environ, "PYTHONPATH": ".", "XDG_CACHE_HOME": str(Path("cache").resolve())}
    environment.pop("NUMBA_CACHE_DIR", None)
    workers = [
        subprocess.Popen([sys.executable, "-c", CALL], env=environment, stdout=subprocess.PIPE) for _ in range(at_once)
    ]
    return sum(int(worker.communicate(timeout=120)[0]) for worker in workers)


@pytest.fixture
def read_only_package():
    """A file stands where the folder would be made, which stops root too."""
    shutil.copytree(ROOT / "tsc", "tsc", ignore=shutil.ignore_patterns("__pycache__"))
    Path("tsc/mdp/__pycache__").touch()


def test_of_workers_that_start_together_one_compiles_even_if_the_package_is_read_only(read_only_package):
    assert compilations(2) == 1
    assert list(Path("cache").rglob("*.nbc"))


def compilations_of_ramp():
    """As a new process would call it."""
    kernel = Kernel(ramp.function)
    assert kernel(3.0, (2.0, 4.0)) == 0.5
    return compilations_of(kernel)


def compilations_of(kernel):
    return sum(kernel.machine_code.stats.cache_misses.values())


@pytest.fixture
def stored_code(monkeypatch):
    monkeypatch.setattr("numba.config.CACHE_DIR", str(Path("cache").resolve()))
    compilations_of_ramp()
    return next(Path("cache").rglob("*.nbc"))


def test_damaged_machine_code_is_compiled_again_and_repaired(stored_code):
    for damage in DAMAGES:
        damaged(stored_code, damage)
        assert compilations_of_ramp() == 1
        assert compilations_of_ramp() == 0


def test_machine_code_of_another_release_of_numba_is_not_loaded(stored_code, monkeypatch):
    monkeypatch.setattr("numba.__version__", "0.1")
    assert compilations_of_ramp() == 1


def test_a_process_shows_that_it_is_alive_while_it_waits_for_its_turn(stored_code, monkeypatch):
    lock = FileLock(stored_code.with_name("compiling.lock"))
    lock.acquire()
    lock.acquire()  # each beat releases it once
    monkeypatch.setattr(lifetime, "listeners", [lock.release])
    assert compilations_of_ramp() == 0
    assert not lock.is_locked


def test_a_process_shows_that_it_is_alive_while_it_compiles(monkeypatch):
    beats = []
    monkeypatch.setattr(lifetime, "listeners", [lambda: beats.append(None)])
    tsc.compiled(lambda number: number)(1)
    assert len(beats) > 5


@pytest.fixture
def load(monkeypatch):
    """A function that imports a module of tsc with this text, and with these names from other modules."""
    monkeypatch.setattr("numba.config.CACHE_DIR", str(Path("cache").resolve()))

    def imported(text, **names):
        file = Path("module.py").resolve()
        file.write_text(text)
        namespace = {"__name__": "tsc.mdp", "compiled": tsc.compiled, **names}
        exec(compile(text, file, "exec"), namespace)
        return namespace["kernel"]

    return imported


READS = "@compiled\ndef kernel(): return {}"


@pytest.mark.parametrize(
    ("expression", "make"),
    [
        ("LIMIT", float),
        ("LIMIT[1500]", lambda value: np.where(np.arange(3000) == 1500, value, 0)),
        ("LIMIT()", lambda value: tsc.compiled(lambda: value)),
    ],
    ids=["constant", "array", "kernel"],
)
def test_a_change_in_another_file_reaches_the_machine_code(load, expression, make):
    assert [load(READS.format(expression), LIMIT=make(value))() for value in (100, 50)] == [100, 50]


def test_a_named_tuple_whose_fields_changed_places_is_read_anew(load, monkeypatch):
    def read(fields):
        kind = namedtuple("Arrays", fields, module=__name__)
        monkeypatch.setitem(globals(), "Arrays", kind)  # so that it is pickled by its name
        return load("@compiled\ndef kernel(arrays): return arrays.speed")(kind(speed=1, distance=2))

    assert [read("speed distance"), read("distance speed")] == [1, 1]


def test_only_an_edit_that_affects_a_kernel_compiles_it_again_and_its_file_is_replaced(load):
    counts = []
    for text in (READS.format(1), "unrelated = 1\n" + READS.format(1), "\n\n" + READS.format("1 + len('a')")):
        kernel = load(text)
        kernel()
        counts.append(compilations_of(kernel))
    assert counts == [1, 0, 1]
    assert len(list(Path("cache").rglob("*.nbc"))) == 1


def test_a_kernel_that_reads_a_whole_module_of_tsc_depends_on_all_sources(load, monkeypatch):
    def read(digest, value):
        monkeypatch.setattr(cache, "source_digest", lambda: digest)
        monkeypatch.setattr("tsc.seeds.VALIDATION", value)
        return load(READS.format("seeds.VALIDATION"), seeds=sys.modules["tsc.seeds"])()

    assert [read("before", 100), read("after", 50)] == [100, 50]


@pytest.mark.skipif(sys.platform != "linux", reason="needs /dev/full")
def test_machine_code_runs_when_its_disk_is_full(stored_code, monkeypatch):
    stored_code.unlink()
    write = Path.write_bytes
    monkeypatch.setattr(Path, "write_bytes", lambda path, content: write(Path("/dev/full"), content))
    assert compilations_of_ramp() == 1


@pytest.mark.long
def test_the_shipped_model_scores_the_same_after_a_block_of_each_kernel_was_zeroed(monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(Path("cache").resolve()))
    words = ("-m", "tsc", "evaluate", "--scenario", "double", "--end", 300, "--controller", "pretrained", "--out")
    python(*words, "before")
    assert list(Path("cache").rglob("scorer_kernels*.nbc"))
    for file in Path("cache").rglob("*.nbc"):
        content = file.read_bytes()
        file.write_bytes(content[:4096] + bytes(4096) + content[8192:])
    python(*words, "after")
    assert episodes("after").equals(episodes("before"))


@pytest.mark.long
def test_machine_code_is_no_input_of_the_code_that_calls_it(monkeypatch):
    monkeypatch.setenv("NUMBA_CACHE_DIR", str(Path("cache").resolve()))
    Path("mine.py").write_text(RULE)
    tsc.evaluate(scenario="double", controller="mine.py:Plain", end=60, episodes=1, out="run", quiet=True)
    assert list(Path("cache").rglob("*.nbc"))
    assert "cache" not in next(Path("run").rglob("snapshot.json")).read_text()


@pytest.mark.long
def test_it_runs_with_nowhere_to_keep_machine_code(read_only_package):
    Path("cache").touch()
    assert compilations(2) == 2


RULE = """
import numpy as np
import tsc

@tsc.compiled
def weight(metres):
    return 1 / (1 + metres)

@tsc.compiled
def weights(distance):
    found = np.empty(len(distance))
    for at in range(len(distance)):
        found[at] = weight(distance[at])
    return found

class Loop(tsc.Controller):
    def decide(self, traffic):
        phases = traffic.best(traffic.served(weights(distance=traffic.distance)))
        assert weights.machine_code.signatures
        return phases

class Plain(tsc.Controller):
    def decide(self, traffic):
        return traffic.best(traffic.served(1 / (1 + traffic.distance)))
"""


def test_a_users_loop_is_compiled_and_leaves_nothing_in_the_run(no_workers):
    Path("mine.py").write_text(RULE)
    for name in ("Loop", "Plain"):
        tsc.evaluate(scenario="double", controller=f"mine.py:{name}", end=200, episodes=1, out=name, quiet=True)
    assert episodes("Loop").equals(episodes("Plain")) and not list(Path().rglob("*.nb?"))


def test_an_index_outside_an_array_is_an_error_in_machine_code_too():
    with pytest.raises(IndexError):
        tsc.compiled(lambda values: values[3]).machine_code(np.zeros(2))
