"""What commands print, also when nobody reads it."""

import os
import subprocess
from concurrent.futures import ThreadPoolExecutor
from contextlib import redirect_stdout, suppress
from pathlib import Path

import pytest
from helpers import (
    COMMAND,
    checkpoint,
    episodes,
    long,
    read_rows,
    scenario,
)

from tsc.cli.main import main

TRAIN = "train --scenario single --controller dqn --end 100 --episodes 2 --backend inline --out run"
EVALUATE = "evaluate --scenario single --end 100 --episodes 2 --workers 1 --out run"
TALKS = """
import tsc
class Talks(tsc.Controller):
    def decide(self, traffic):
        print("deciding", flush=True)
        return traffic.phase
"""


def unread(command):
    """The exit status of a command whose output and errors go to a pipe without a reader."""
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "wb") as pipe:
        return subprocess.run([*COMMAND, *command.split()], stdout=pipe, stderr=pipe, timeout=120).returncode


@pytest.mark.long
def test_training_goes_on_to_its_checkpoint_when_the_pipe_closes():
    assert unread(TRAIN) == 0
    assert len(episodes("run", "train")) == 2 and checkpoint("run").facts["updates"] > 0


@pytest.mark.parametrize("controller", ["talks.py:Talks", long("greedy --quiet")])
def test_a_closed_pipe_stops_neither_a_command_nor_a_users_print(controller):
    Path("talks.py").write_text(TALKS)
    assert unread(f"{EVALUATE} --controller {controller}") == 0 and len(episodes("run")) == 2


@pytest.mark.parametrize(("command", "status"), [("--help", 0), ("nonsense", 2)])
def test_a_closed_pipe_leaves_the_exit_status(command, status):
    assert unread(command) == status


@pytest.mark.long
def test_a_command_runs_with_no_output_stream_at_all():
    words = [*COMMAND, *EVALUATE.split(), "--controller", "greedy"]
    subprocess.run(["sh", "-c", '"$@" >&-', "sh", *words], check=True, timeout=120)
    assert len(episodes("run")) == 2


def test_the_progress_bar_outlives_its_terminal(monkeypatch):
    from tsc.console import Console

    monkeypatch.setenv("TERM", "xterm")
    screen, device = os.openpty()
    with open(device, "w", encoding="utf-8") as terminal, monkeypatch.context() as patch:
        patch.setattr("sys.stdout", terminal)
        console = Console()
        console.progress(0.1, "first")
        assert b"\x1b[" in os.read(screen, 1000)
        os.close(screen)
        console.say("a line")
        console.progress(0.9, "second")
        console.close()
        assert os.path.samestat(os.fstat(device), os.stat(os.devnull))


@pytest.mark.usefixtures("no_workers", "no_pictures")
def test_a_comparison_with_pedestrians_reports_their_wait(cli):
    words = ("--controllers", "program", "--episodes", 1, "--end", 200, "--workers", 1, "--out", "both")
    printed = cli("compare", "--scenario", scenario("pedestrian_crossings"), *words).out
    wait = float(read_rows(Path("both/summary.csv"), ("person_wait",))[0]["person_wait"])
    assert wait == episodes("both")["person_wait"][0] != episodes("both")["delay"][0]
    for text in (printed, *(Path("both", name).read_text("utf-8") for name in ("report.html", "summary.md"))):
        assert "person wait (s)" in text and f"{wait:.1f}" in text


def test_a_terminal_gets_a_progress_bar(monkeypatch):
    def watch():
        shown = b""
        with suppress(OSError):  # how a terminal ends
            while chunk := os.read(screen, 4096):
                shown += chunk
        return shown

    monkeypatch.setenv("TERM", "xterm")
    monkeypatch.setenv("COLUMNS", "100")
    screen, device = os.openpty()
    with ThreadPoolExecutor(1) as thread:
        shown = thread.submit(watch)
        with open(device, "w", encoding="utf-8") as terminal, redirect_stdout(terminal):
            assert main([*TRAIN.split(), "--episodes", "6"]) == 0
    os.close(screen)
    assert "━".encode() in shown.result() and b" left" in shown.result()
