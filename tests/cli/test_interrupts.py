"""Ctrl-C stops a command wherever it lands. These tests send real signals."""

import os
import signal
import threading
import time
import weakref
from contextlib import suppress
from pathlib import Path

import pytest
from helpers import DATA, checkpoint, long, output, record, started, until

from tsc import interrupts, lifetime
from tsc.backends.journal import Journal
from tsc.backends.threads import map_in_threads
from tsc.scenario import install
from tsc.store.folder import building, writing_run

pytestmark = [
    pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals"),
    pytest.mark.usefixtures("no_workers"),
]
COUNTS = DATA / "failures" / "counts.csv"


def ctrl_c():
    signal.raise_signal(signal.SIGINT)


def in_a_finaliser():
    class Doomed:
        def __del__(self):
            ctrl_c()

    Doomed()


def in_a_weakref_callback():
    reference = weakref.ref(doomed := set(), lambda _: ctrl_c())
    del doomed
    assert reference() is None


def in_code_that_catches_all():
    with suppress(BaseException):
        ctrl_c()


def in_code_that_raises_something_else():
    try:
        ctrl_c()
    except KeyboardInterrupt:
        raise ImportError("initialisation failed") from None


@pytest.mark.filterwarnings("error")  # pytest warns of each exception that Python drops
@pytest.mark.parametrize(
    "press", [in_a_finaliser, in_a_weakref_callback, in_code_that_catches_all, in_code_that_raises_something_else]
)
def test_an_interrupt_that_gets_lost_still_ends_a_wait(cli, monkeypatch, press):
    def command(words):
        press()
        time.sleep(20)
        Path("went on").touch()

    monkeypatch.setattr("tsc.cli.main._run", command)
    assert cli(status=130).err == "Interrupted.\n"
    assert not Path("went on").exists()


def test_cleaning_up_is_not_interrupted_again():
    with pytest.raises(KeyboardInterrupt), interrupts.enforced():
        try:
            ctrl_c()
        finally:
            time.sleep(0.1)
            lifetime.beat()
            Path("tidy").touch()
    assert Path("tidy").exists()


def test_a_library_is_imported_to_its_end_first(monkeypatch):
    Path("library.py").write_text("import signal\nsignal.raise_signal(signal.SIGINT)\nopen('whole', 'w').close()")
    monkeypatch.syspath_prepend(".")
    with pytest.raises(KeyboardInterrupt), interrupts.enforced():
        __import__("library")
    assert Path("whole").exists()


def test_nothing_is_declared_whole_after_an_interrupt_that_got_lost():
    for work in (building(Path("town")), writing_run(Path("run"), {})):
        with pytest.raises(KeyboardInterrupt), interrupts.enforced(), work:
            in_code_that_catches_all()
    assert os.listdir() == ["run"]
    assert record("run")["status"] == "interrupted"


@pytest.mark.filterwarnings("error")
def test_ctrl_c_in_a_fork_hook_stops_an_import(cli):
    armed = True  # a hook cannot be removed

    def hook():
        if armed and list(Path().glob(".tsc-*/town/*.sumocfg")):
            ctrl_c()

    os.register_at_fork(after_in_parent=hook)
    try:
        assert cli("import", COUNTS, "--out", "town", status=130).err == "Interrupted.\n"
    finally:
        armed = False
    assert not os.listdir()


def test_ctrl_c_during_the_last_checkpoint_lets_it_be_written_and_then_stops(cli, monkeypatch):
    write = Journal.checkpoint
    monkeypatch.setattr(Journal, "checkpoint", lambda *arguments: ctrl_c() or write(*arguments))
    words = ("--scenario", "single", "--controller", "dqn", "--end", 30, "--episodes", 1, "--backend", "inline")
    cli("train", *words, "--out", "run", status=130)
    assert checkpoint("run").facts["episodes"] == 1


def test_ctrl_c_does_not_wait_for_the_scenario_that_a_comparison_is_loading(cli, monkeypatch):
    def load_site(*options):
        os.kill(os.getpid(), signal.SIGINT)
        time.sleep(5)
        Path("loaded").touch()

    monkeypatch.setattr("tsc.study.plan.load_site", load_site)
    cli("compare", "--scenario", "single", "--controllers", "greedy", status=130)
    assert not Path("loaded").exists()


def test_ctrl_c_leaves_no_lock_of_a_thread_pool_held(monkeypatch):
    enter, held, done = threading.Condition.__enter__, [], []

    def enter_and_be_interrupted(condition):
        entered = enter(condition)
        if threading.get_ident() == threading.main_thread().ident:
            try:
                ctrl_c()
            except KeyboardInterrupt:
                held.append(condition)
                condition.release()  # or a failure of this test would hang
                raise
        return entered

    with pytest.raises(KeyboardInterrupt), monkeypatch.context() as patch:
        patch.setattr(threading.Condition, "__enter__", enter_and_be_interrupted)
        map_in_threads(done.append, range(1000))
    assert not held
    assert len(done) <= 1


def test_a_second_ctrl_c_does_not_wait(monkeypatch):
    monkeypatch.setattr(interrupts, "_SECOND_PRESS_SECONDS", 0.01)
    steps = []
    with pytest.raises(KeyboardInterrupt), interrupts.enforced(), interrupts.postponed():
        for step in range(2):
            ctrl_c()
            time.sleep(0.02)
            steps.append(step)
    assert steps == [0]


def test_the_terminals_ctrl_c_does_not_reach_a_tool_that_a_training_waits_for(monkeypatch):
    Path("tools").mkdir()
    Path("tools/group.py").write_text("import os; print(os.getpgrp())")
    monkeypatch.setattr(install, "home", Path.cwd)
    assert int(install.run("group.py").stdout) != os.getpgrp()


STUBBORN = """
import pathlib, time, tsc

class Rule(tsc.Controller):
    def decide(self, traffic):
        while True:
            try:
                pathlib.Path("begun").touch()
                time.sleep(60)
            except BaseException:
                pass
"""
EVALUATE = ("evaluate", "--scenario", "double", "--workers", 1, "--episodes", 1000, "--controller")


@pytest.mark.parametrize(
    ("words", "sign"),
    [
        (("generate", "--count", 100_000), ".tsc-*/out/city*1"),
        long(("import", COUNTS), ".tsc-*/out/*.sumocfg"),
        long(("compare", "--scenario", "double", "--controllers", "greedy,dqn"), "tmp/**/trips.xml"),
        long(("tune", "--scenario", "double", "--controller", "sotl"), "tmp/**/trips.xml"),
        long((*EVALUATE, "pretrained"), "numba/*/compiling.lock"),
    ],
)
def test_ctrl_c_at_the_terminal_leaves_one_line_and_no_scratch_files(monkeypatch, words, sign):
    Path("tmp").mkdir()
    monkeypatch.setenv("TMPDIR", os.path.abspath("tmp"))
    monkeypatch.setenv("NUMBA_CACHE_DIR", os.path.abspath("numba"))
    with started(*words, "--out", "out", "--quiet") as process:
        until(lambda: list(Path().glob(sign)))
        os.killpg(process.pid, signal.SIGINT)
        assert process.wait(60) == 130
    assert output() == "Interrupted.\n"
    assert [*Path().glob(".tsc-*"), *Path("tmp").iterdir()] == []


@pytest.mark.long
def test_a_loop_that_catches_every_interrupt_is_ended(monkeypatch):
    monkeypatch.setenv("TMPDIR", os.getcwd())
    Path("mine.py").write_text(STUBBORN)
    with started(*EVALUATE, "mine.py:Rule", "--quiet") as process:
        until(Path("begun").exists)
        process.send_signal(signal.SIGINT)
        assert process.wait(60) == 130
    assert output() == "Interrupted.\n"
