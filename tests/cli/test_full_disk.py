"""A full disk is named in one line. Where the system allows it, the disk is a real one."""

import errno
import os
import shutil
import subprocess
import tempfile
from pathlib import Path

import pytest
from helpers import COMMAND, DATA, long

from tsc import disks
from tsc.backends.team import Fault
from tsc.errors import DiskError
from tsc.importers.tools import run_tool
from tsc.scenario import install
from tsc.store.tables import Table

IMPORT = ("import", DATA / "failures" / "counts.csv")
SHORT = ("--scenario", "double", "--end", 400, "--episodes", 2)
EVALUATE = ("evaluate", *SHORT, "--controller", "greedy", "--time-series")
TRAIN = ("train", *SHORT, "--controller", "dqn", "--tensorboard")
COMPARE = ("compare", *SHORT, "--controllers", "greedy,program")
TUNE = ("tune", *SHORT, "--controller", "sotl")


def with_small_disk(*words, kilobytes=24, **variables):
    """Run a command that sees a small disk at small/. Its output ends with the names that it left there."""
    Path("small").mkdir()
    script = f'mount -t tmpfs -o size={kilobytes}k none small && {{ "$@"; status=$?; ls -A small; exit $status; }}'
    mounting = ["unshare", "--map-root-user", "--mount", "sh", "-c", script, "sh"]
    if not shutil.which("unshare") or subprocess.run([*mounting, "true"], capture_output=True, timeout=30).returncode:
        pytest.skip("no disk can be mounted here")
    command = [*mounting, *COMMAND, *map(str, words), "--quiet"]
    return subprocess.run(command, env=os.environ | variables, capture_output=True, text=True, timeout=250)


def assert_names(done, place):
    assert done.returncode == 1, done.stderr
    assert done.stderr.startswith(f"Error: Cannot write to {place}: No space left on device.")
    assert done.stderr.count("\n") == 1


@pytest.mark.parametrize("words", [IMPORT, ("generate", "--count", 2, "--end", 200, "--kind", "grid")])
def test_a_scenario_that_does_not_fit_names_the_disk_and_leaves_nothing(words):
    done = with_small_disk(*words, "--out", "small/a")
    assert_names(done, "small/a")
    assert not done.stdout


@pytest.mark.long
@pytest.mark.parametrize("words", [EVALUATE, TRAIN, COMPARE, TUNE])
def test_a_run_that_does_not_fit_names_the_disk(words):
    assert_names(with_small_disk(*words, "--out", "small/a"), "small/a")


@pytest.mark.long
def test_plots_that_do_not_fit_name_the_disk(trained):
    assert_names(with_small_disk("plot", trained, "--out", "small/a"), "small/a")


@pytest.mark.parametrize(
    ("words", "kilobytes"),
    [
        (EVALUATE, 24),
        *(long(words, 24) for words in (IMPORT, TUNE)),
        *(long((*words, "--scale", 3), 1060) for words in (EVALUATE, TRAIN, COMPARE)),  # it fills during an episode
    ],
)
def test_a_full_folder_for_temporary_files_is_named(words, kilobytes):
    done = with_small_disk(*words, "--out", "roomy", kilobytes=kilobytes, TMPDIR=os.path.abspath("small"))
    assert_names(done, os.path.abspath("small"))
    assert "TMPDIR" in done.stderr
    assert not done.stdout


@pytest.mark.long
def test_a_full_disk_for_machine_code_does_not_fail_a_run():
    done = with_small_disk("evaluate", *SHORT, "--controller", "pretrained", NUMBA_CACHE_DIR="small/nb")
    assert (done.returncode, done.stderr) == (0, "")


@pytest.mark.parametrize("text", ["", "<net><edge", "<net><edge/>"])
def test_a_file_that_a_tool_cut_without_complaint_is_named_though_the_disk_has_room(monkeypatch, text):
    Path("tools").mkdir()
    Path("tools/convert.py").write_text(f"with open('network.xml', 'w') as file: file.write({text!r})")
    monkeypatch.setattr(install, "home", Path.cwd)
    with pytest.raises(DiskError, match=r"convert\.py could not finish"):
        run_tool("convert.py", folder=Path.cwd(), source="a map")


def test_a_workers_full_disk_is_no_reason_to_restart_it():
    fault = Fault.of("actor 0", OSError(errno.EDQUOT, "Disk quota exceeded"))
    assert fault.fatal is DiskError
    assert tempfile.gettempdir() in fault.cause


def test_another_error_on_a_disk_with_room_stays_as_it_is():
    with pytest.raises(PermissionError), disks.writing_to(Path("not", "yet", "there")):
        raise PermissionError(errno.EACCES, "Permission denied")


def test_a_row_that_does_not_fit_leaves_no_part_of_itself():
    resource = pytest.importorskip("resource")
    table = Table(Path("rows.csv"), ("seed", "delay"))
    usual = resource.getrlimit(resource.RLIMIT_FSIZE)
    with pytest.raises(OSError, match="too large"):
        resource.setrlimit(resource.RLIMIT_FSIZE, (len("seed,delay\n1,12"), usual[1]))
        try:
            table.append([{"seed": 1, "delay": 1234.5}])
        finally:
            resource.setrlimit(resource.RLIMIT_FSIZE, usual)
    assert Path("rows.csv").read_text() == "seed,delay\n"
