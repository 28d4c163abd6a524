"""The entry point: find the command, run it, and turn its errors into a message and an exit status."""

import importlib
import io
import os
import sys
from collections.abc import Sequence
from contextlib import redirect_stderr, redirect_stdout

from tsc import disks, interrupts
from tsc.errors import InputError, RunError, unknown
from tsc.lifetime import ONE_THREAD
from tsc.sim.sumo.heap import reserve_heap
from tsc.streams import tolerant
from tsc.version import VERSION

PROGRAM = "tsc-run"
COMMANDS = {
    "demo": "train on a bundled network, compare with three others, and write a report and an animation",
    "import": "make a scenario from OpenStreetMap, CityFlow files or turning counts",
    "generate": "write random scenarios that look like real ones",
    "inspect": "print a scenario's signals, demand and anything suspect, and draw it",
    "train": "train the default learner or another algorithm, or resume a run",
    "evaluate": "score a controller or a trained run on test seeds",
    "plot": "draw one or more runs, finished or not",
    "compare": "test several controllers on the same seeds and write a report",
    "tune": "search a controller's or an algorithm's options on validation seeds",
    "retime": "optimise the cycles, splits and offsets of the signals, and write the plan with timing sheets",
    "watch": "show a controller in sumo-gui, or record an animation",
}
_OVERVIEW = "\n".join(
    [
        f"usage: {PROGRAM} COMMAND [options]\n\nMulti-agent traffic signal control on SUMO.\n\ncommands:",
        *(f"  {name:<10}{summary}" for name, summary in COMMANDS.items()),
        f"\n{PROGRAM} COMMAND --help lists a command's options. Add --controller NAME to see that controller's too.",
        "Exit status: 0 done, 1 the run failed, 2 bad input, 130 interrupted.",
    ]
)


def python_name(command: str) -> str:
    """Give the name of a command's module and of its function."""
    return "import_scenario" if command == "import" else command


def _run(words: list[str]) -> int:
    """Run the command that the words name, or print the overview. Returns the exit status."""
    if not words or words[0] in ("-h", "--help", "--version"):
        print(f"tsc {VERSION}" if words[:1] == ["--version"] else _OVERVIEW, file=sys.stdout if words else sys.stderr)
        return 0 if words else 2
    if words[0] not in COMMANDS:
        raise unknown("command", words[0], COMMANDS)
    os.environ.update(ONE_THREAD | dict(os.environ))
    from tsc.cli.arguments import parse

    name = python_name(words[0])
    module = importlib.import_module(f"tsc.commands.{name}")
    getattr(module, name)(**parse(f"{PROGRAM} {words[0]}", COMMANDS[words[0]], module, words[1:]))
    return 0


def _status(words: list[str]) -> int:
    """Run a command, and turn the errors that a user should see as a message into that and an exit status."""
    try:
        with interrupts.enforced():
            status = _run(words)
            sys.stdout.flush()
        return status
    except OSError as error:
        print(f"Error: {disks.full_disk_behind(error) or error}", file=sys.stderr)
        return 1
    except (InputError, RunError) as error:
        print(f"Error: {error}", file=sys.stderr)
        return 2 if isinstance(error, InputError) else 1
    except KeyboardInterrupt:
        print(interrupts.MESSAGE, file=sys.stderr)
        return interrupts.STATUS


def main(arguments: Sequence[str] | None = None) -> int:
    """Run the command line with these `arguments`, or with those of the process. Returns the exit status."""
    for stream in (sys.stdout, sys.stderr):
        if isinstance(stream, io.TextIOWrapper):
            stream.reconfigure(errors="backslashreplace")  # ids may hold letters that the terminal lacks
    if arguments is None:  # the process is ours, and Ctrl-C shall not disturb its exit once the command is over
        interrupts.ignore()
        reserve_heap()
    with redirect_stdout(tolerant(sys.stdout)), redirect_stderr(tolerant(sys.stderr)):
        return _status(list(sys.argv[1:] if arguments is None else arguments))
