"""Run by tests inside a namespace: run a command on two Ray nodes, and kill the second in mid-run."""

import os
import re
import subprocess
import sys
import tempfile
from contextlib import ExitStack, suppress
from pathlib import Path

import psutil
from helpers import COMMAND, episodes, log, until

RAY = [str(Path(sys.executable).parent / "ray"), "start", "--block", "--num-cpus=2", "--object-store-memory=100000000"]
ADDRESS = "127.0.0.1:6399"


def end(process):
    with suppress(psutil.NoSuchProcess):
        for member in [process, *process.children(recursive=True)]:
            with suppress(psutil.NoSuchProcess):
                member.kill()


def start(stack, name, words):
    process = psutil.Popen(words, stdout=stack.enter_context(open(f"{name}.txt", "w")), stderr=subprocess.STDOUT)  # noqa: SIM115
    stack.callback(end, process)
    return process


def trains_on(node):
    if "Saved" not in log("run") or len(set(episodes("run", "train").get("actor", ()))) < 3:
        return False
    pids = {int(pid) for pid in re.findall(r"Started actor \d as process (\d+)", log("run"))}
    theirs = {child.pid for child in node.children(recursive=True)}
    assert pids & theirs and pids - theirs, log("run")
    return True


def compares_on(node):
    """Some results have come, and the node is in the middle of a task."""
    with suppress(psutil.NoSuchProcess):
        busy = any("ray::_work" in " ".join(child.cmdline()) for child in node.children(recursive=True))
        return busy and len(list(Path("run").glob("episodes/**/*.json"))) > 12


with ExitStack() as stack:
    os.environ["RAY_USAGE_STATS_ENABLED"] = "0"
    temporary = stack.enter_context(tempfile.TemporaryDirectory(ignore_cleanup_errors=True))
    start(stack, "head", [*RAY, "--head", "--port=6399", "--include-dashboard=false", f"--temp-dir={temporary}"])
    until(lambda: "--block" in Path("head.txt").read_text())
    # The second node sees an empty folder in place of the one with the scenario, the reward and the run.
    hidden = ["unshare", "--mount", "sh", "-c", 'mount -t tmpfs none "$PWD" && cd / && exec "$@"', "sh"]
    second = start(stack, "second", [*hidden, *RAY, f"--address={ADDRESS}"])
    until(lambda: "--block" in Path("second.txt").read_text())
    assert not list(Path(f"/proc/{second.pid}/root{Path.cwd()}").iterdir())

    command = start(stack, "command", [*COMMAND, *sys.argv[1:], "--backend", "ray", "--ray-address", ADDRESS])
    at_work = {"train": trains_on, "compare": compares_on}[sys.argv[1]]
    until(lambda: command.poll() is not None or at_work(second), 240)
    assert command.poll() is None, Path("command.txt").read_text()
    end(second)
    assert command.wait(400) == 0, Path("command.txt").read_text()
