"""The SUMO programs that pip installed."""

import importlib.util
import os
import shutil
import subprocess
import sys
from pathlib import Path

from tsc import disks
from tsc.errors import InputError, RunError
from tsc.lifetime import kill_with_parent

SYSTEM_LIBRARIES = "libgl1 libx11-6 libxext6 libxrender1 libatomic1 libexpat1"
LOAD_SECONDS = 600


def home() -> Path:
    """Find the folder of the installed SUMO, without importing it."""
    spec = importlib.util.find_spec("sumo")
    if spec is None or spec.origin is None:
        raise InputError("SUMO is not installed. In the tsc checkout, run: pip install .")
    return Path(spec.origin).parent


def binary(name: str) -> str:
    """Give the path of one of SUMO's programs, such as netconvert."""
    return str(home() / "bin" / (name + (".exe" if os.name == "nt" else "")))


def environment() -> dict[str, str]:
    """Make the environment for SUMO's programs, with the installed release's data whatever SUMO_HOME says."""
    projections = str(home() / "data" / "proj")
    return {"PROJ_LIB": projections, "PROJ_DATA": projections, **os.environ, "SUMO_HOME": str(home())}


def missing_library(reason: str) -> InputError:
    """Make the error that says how to install a system library that SUMO lacks."""
    return InputError(
        f"SUMO lacks a system library ({reason.strip()}). On Debian or Ubuntu, run: "
        f"sudo apt-get install {SYSTEM_LIBRARIES}"
    )


def run(name: str, *arguments: str, folder: Path | None = None) -> subprocess.CompletedProcess[str]:
    """Run one of SUMO's programs or Python tools to its end, in the working directory `folder`."""
    start = [sys.executable, str(home() / "tools" / name)] if name.endswith(".py") else [binary(name)]
    try:
        done = subprocess.run(
            [*start, *arguments],
            capture_output=True,
            encoding="utf-8",
            errors="replace",
            cwd=folder,
            env=environment(),
            timeout=LOAD_SECONDS,
            preexec_fn=kill_with_parent if os.name == "posix" else None,
            start_new_session=True,  # Ctrl-C is ours to handle: a training still saves after it
        )
    except subprocess.TimeoutExpired:
        raise RunError(f"{name} did not finish loading within {LOAD_SECONDS} s.") from None
    if "error while loading shared libraries" in done.stderr:
        raise missing_library(done.stderr.split("libraries:")[-1])
    if folder is not None:
        disks.require_room(folder)
    return done


def errors_in(messages: str) -> str:
    """Put the first errors among SUMO's messages on one line, without the warnings around them."""
    fatal = "\n".join(line for line in messages.splitlines() if "will not be able to depart" not in line)
    _, found, rest = fatal.partition("Error: ")
    lines = [line.strip().removeprefix("Error: ") for line in rest.splitlines()] if found else []
    return " ".join([line for line in lines if line and not line.startswith(("Warning", "Quitting"))][:4])


def set_up() -> None:
    """Check that SUMO starts, for `make`. As root on Debian or Ubuntu, install what it lacks."""
    try:
        run("sumo", "--version")
    except InputError as error:
        if not (shutil.which("apt-get") and os.geteuid() == 0):
            raise SystemExit(str(error)) from None
        for command in (["update"], ["install", "-y", *SYSTEM_LIBRARIES.split()]):
            subprocess.run(["apt-get", "-qq", *command], check=True, timeout=LOAD_SECONDS)


if __name__ == "__main__":
    set_up()
