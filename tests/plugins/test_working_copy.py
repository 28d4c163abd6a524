"""What a user's code reads and writes, in real host processes. One project has every kind, since a host takes time."""

import os
import shutil
from pathlib import Path
from types import SimpleNamespace

import numpy as np
import pytest
from helpers import long
from safetensors.numpy import save_file

from tsc.backends.hosts import Hosts
from tsc.config.policy import parse_policy
from tsc.config.settings import Settings
from tsc.errors import InputError, RunError
from tsc.plugins.code import Code
from tsc.plugins.loading import files_read
from tsc.store.code import StoredCode, keeping_outputs, save_code

# For each kind of reader: the file that it reads, and its body.
READERS = {
    "at_top": ("code/top.py", "return top.VALUE"),
    "in_function": ("code/helper.py", "from helper import VALUE; return VALUE"),
    "by_name": ("code/named.py", "import importlib; return importlib.import_module('nam' + 'ed').VALUE"),
    "package": ("code/pack/last.py", "import pack.inner; return pack.inner.VALUE"),
    "no_init": ("code/bare/far.py", "from bare import far; return far.VALUE"),
    "path_above": ("up/up.py", "sys.path.insert(0, str(HERE.parent / 'up')); import up; return up.VALUE"),
    "path_from_cwd": ("lib/beside.py", "sys.path.insert(0, 'lib'); import beside; return beside.VALUE"),
    "pythonpath": ("shared/common.py", "import common; return common.VALUE"),
    "text": ("code/data/deep.txt", "return int(open(HERE / 'data' / 'deep.txt').read())"),
    "text_above": ("above/above.txt", "return int((HERE / '../above/above.txt').read_text())"),
    "made_name": ("code/other.txt", "return int((HERE / ('oth' + 'er.txt')).read_text())"),
    "resolved": ("code/real/r.txt", "return int((HERE / 'real' / 'r.txt').resolve().read_text())"),
    "globbed": ("code/tree/sub/a.txt", "return sum(int(p.read_text()) for p in (HERE / 'tree').rglob('*.txt'))"),
    "in_thread": ("code/t.txt", "return int(ThreadPoolExecutor().submit(Path.read_text, HERE / 't.txt').result())"),
    "numpy": ("code/w.npy", "import numpy; return int(numpy.load(HERE / 'w.npy')[0])"),
    "safetensors": (
        "code/w.safetensors",
        "from safetensors.numpy import load_file; return int(load_file(HERE / 'w.safetensors')['w'][0])",
    ),
    "counted": ("code/many", "return len(os.listdir(HERE / 'many'))"),
    "asked_after": ("code/flag", "return 1 + (HERE / 'flag').exists()"),
}
HEAD = """import os, shutil, sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path
HERE = Path(__file__).resolve().parent
"""


def put(name, text):
    Path(name).parent.mkdir(parents=True, exist_ok=True)
    Path(name).write_text(text)


def set_value(name, value):
    """Have the reader of that file find `value`, which is 1 or 2."""
    if name.endswith(".npy"):
        np.save(name, [value])
    elif name.endswith(".safetensors"):
        save_file({"w": np.array([value])}, name)
    elif name in ("code/many", "code/flag"):
        second = Path(name, "2") if name == "code/many" else Path(name)
        put("code/many/1", "unread")
        second.unlink(missing_ok=True)
        if value == 2:
            second.touch()
    else:
        put(name, f"VALUE = {value}" if name.endswith(".py") else str(value))


def main_file(body):
    put("code/main.py", HEAD + body)
    return [Path("code/main.py").resolve()]


def call(hosts, code, name="run"):
    """Call a function of the user's file in its host."""
    load = "__import__('tsc.plugins').plugins.load_external"
    return hosts.call(code, eval, f"{load}({f'{code.files[0]}:{name}'!r}, '')()")


def contents(folder):
    return {str(path): path.is_file() and path.read_bytes() for path in Path(folder).rglob("*")}


@pytest.fixture(scope="module")
def readings(tmp_path_factory):
    """What each reader finds at first, after an edit during the command, and in a moved run without the originals."""
    found = SimpleNamespace(agrees_after_edit={})
    with pytest.MonkeyPatch.context() as patch, Hosts(60) as hosts:
        patch.chdir(tmp_path_factory.mktemp("a project, 路"))
        files = main_file("import top\n" + "".join(f"def {kind}(): {body}\n" for kind, (_, body) in READERS.items()))
        put("code/pack/__init__.py", "")
        put("code/pack/inner.py", "from .last import VALUE")
        put("code/unread.txt", "")
        for name, _ in READERS.values():
            set_value(name, 1)
        before = contents(".")

        def read_all(code):
            return {kind: call(hosts, code, kind) for kind in READERS}

        def agrees():
            return Code.of_files(files, tmp_path_factory.mktemp("copy")).agrees_with(reads)

        with pytest.MonkeyPatch.context() as path:
            path.syspath_prepend("shared")
            code = hosts.copy(files)
            found.first = read_all(code)
            found.leaves_nothing = contents(".") == before
            reads = hosts.call(code, files_read)
            put("code/unread.txt", "edited")
            found.agrees = agrees()
            for kind, (name, _) in READERS.items():
                set_value(name, 2)
                found.agrees_after_edit[kind] = agrees()
                set_value(name, 1)
            for name, _ in READERS.values():
                set_value(name, 2)
            hosts.end_processes()
            found.edited = read_all(code)
        run = tmp_path_factory.mktemp("run")
        save_code(code, run / "code")
        found.kept = {path.name for path in run.rglob("*")}
        found.stored = read_all(hosts.restore(StoredCode.open(run / "code"), files))
        for folder in os.listdir():
            shutil.rmtree(folder)
        patch.chdir(run)
        found.moved = read_all(hosts.restore(StoredCode.open((run / "code").rename(run / "moved")), files))
    return found


@pytest.mark.parametrize("moment", ["first", "edited", "stored", "moved"])
def test_every_reader_keeps_the_version_that_it_first_read(readings, moment):
    assert getattr(readings, moment) == dict.fromkeys(READERS, 1)


def test_a_result_is_reused_until_something_that_it_read_changes(readings):
    assert readings.agrees
    assert readings.agrees_after_edit == dict.fromkeys(READERS, False)


def test_reading_leaves_nothing_in_the_users_folders(readings):
    assert readings.leaves_nothing


def test_a_run_keeps_no_file_that_was_not_read(readings):
    assert "unread.txt" not in readings.kept


WRITER = """
import numpy, safetensors.numpy
def run():
    numpy.save(HERE / "w.npy", numpy.load(HERE / "w.npy") + 1)
    safetensors.numpy.save_file({}, HERE / "new.safetensors")
    with open(HERE / "log.txt", "a") as log:
        log.write("line")
    (HERE / "part").write_text("whole")
    os.replace(HERE / "part", HERE / "state.txt")
    (HERE / "old.txt").unlink(missing_ok=True)
    (HERE / "logs" / "deep").mkdir(parents=True, exist_ok=True)
    (HERE / "logs" / "deep" / "x.txt").write_text("x")
    shutil.rmtree(HERE / "cache", ignore_errors=True)
    (HERE / "draft").mkdir()
    (HERE / "draft" / "y.txt").write_text("y")
    shutil.rmtree(HERE / "final", ignore_errors=True)
    (HERE / "draft").rename(HERE / "final")
    return (HERE / ".hidden").read_text() + (HERE / "state.txt").read_text()
"""
TORCH_WRITER = """
import torch
def run():
    for name in ("w.pt", ".w.pt"):
        torch.save(torch.load(HERE / name) + 1, HERE / name)
    torch.save(0, HERE / "unread.pt")
"""


def fill_folder():
    for name in ("log.txt", "state.txt", "old.txt", "cache/a.txt", ".hidden"):
        put(f"code/{name}", "mine ")
    np.save("code/w.npy", [1])


def run_and_store(hosts, code, out):
    with keeping_outputs([code], Path(out), print):
        call(hosts, code)
    save_code(code, Path(out, "code"))
    return StoredCode.open(Path(out, "code"))


def test_new_code_writes_the_files_that_it_opens_and_all_else_stays_in_the_copy():
    files = main_file(WRITER)
    fill_folder()
    before = contents("code")
    with Hosts(60) as hosts:
        stored = run_and_store(hosts, hosts.copy(files), "run")
        changed = {name for name, content in contents("code").items() if content != before.get(name)}
        assert changed == {"code/w.npy", "code/log.txt", "code/part"}
        assert before.keys() <= contents("code").keys()
        assert Path("code/log.txt").read_text() == "mine line"
        kept = {str(path.relative_to("run/code-output")) for path in Path("run/code-output").rglob("*.*")}
        assert kept == {"new.safetensors", "state.txt", "logs/deep/x.txt", "final/y.txt"}
        assert Path("run/code-output/state.txt").read_text() == "whole"
        fill_folder()
        before = contents("code")
        run_and_store(hosts, hosts.restore(stored, files), "test")
    assert contents("code") == before
    written = {path.name for path in Path("test/code-output").rglob("*.*")}
    assert written == {"w.npy", "new.safetensors", "log.txt", "state.txt", "x.txt", "y.txt"}
    assert np.load("test/code-output/w.npy") == [2]


@pytest.mark.long
def test_stored_code_cannot_reach_a_file_through_a_writer_that_bypasses_python():
    import torch

    files = main_file(TORCH_WRITER)
    with Hosts(60) as hosts:
        code = hosts.copy(files)
        save_code(code, Path("run"))
        for name in ("w.pt", ".w.pt", "unread.pt"):
            torch.save(1, f"code/{name}")
        before = contents("code")
        run_and_store(hosts, hosts.restore(StoredCode.open(Path("run")), files), "test")
    assert contents("code") == before
    assert sorted(os.listdir("test/code-output")) == [".w.pt", "unread.pt", "w.pt"]


def test_a_file_that_the_code_makes_counts_once_it_is_read_and_a_log_never_does(tmp_path_factory):
    files = main_file(
        "def run():\n    made = HERE / 'made'\n    made.exists() or made.write_text('2')\n"
        "    (HERE / 'log').exists(), open(HERE / 'log', 'a').write(made.read_text())"
    )
    with Hosts(60) as hosts:
        call(hosts, hosts.copy(files))
        reads = hosts.call(hosts.copy(files), files_read)
    assert Code.of_files(files, tmp_path_factory.mktemp("copy")).agrees_with(reads)
    put("code/made", "9")
    assert not Code.of_files(files, tmp_path_factory.mktemp("copy")).agrees_with(reads)


def test_a_result_is_not_reused_if_an_import_would_find_another_file(tmp_path_factory, monkeypatch):
    files = main_file(
        "try: import optional\nexcept ImportError: pass\nimport importlib\ndef run(): importlib.import_module('helper')"
    )
    put("first/helper.py", "")
    put("second/helper.py", "VALUE = 2")
    monkeypatch.syspath_prepend("first")
    with Hosts(60) as hosts:
        call(hosts, hosts.copy(files))
        reads = hosts.call(hosts.copy(files), files_read)

    def agrees():
        return Code.of_files(files, tmp_path_factory.mktemp("copy")).agrees_with(reads)

    for added in ("code/helper.py", "code/optional.py"):
        put(added, "VALUE = 2")
        assert not agrees()
        os.remove(added)
    assert agrees()
    monkeypatch.syspath_prepend("second")
    assert not agrees()


@pytest.mark.parametrize("name", ["'far.txt'", long("os.path.abspath('far.txt')")])
def test_a_file_that_is_read_in_place_counts_and_must_not_change_meanwhile(name, tmp_path_factory):
    files = main_file(f"def run(): return open({name}).read()")
    put("far.txt", "1")
    with Hosts(60) as hosts:
        code = hosts.copy(files)
        assert call(hosts, code) == "1"
        put("far.txt", "2")
        assert not Code.of_files(files, tmp_path_factory.mktemp("copy")).agrees_with(hosts.call(code, files_read))
        with pytest.raises(RunError, match=r"far\.txt, which has changed"):
            call(hosts, code)


def test_a_run_keeps_each_file_once_when_one_from_further_up_is_added(tmp_path_factory):
    code = Code.of_files(main_file(""), tmp_path_factory.mktemp("copy"))
    save_code(code, Path("run"))
    put("above.txt", "1")
    code.hold(Path("above.txt").resolve())
    save_code(code, Path("run"))
    assert sorted(map(str, Path("run").rglob("*.*"))) == ["run/above.txt", "run/code/main.py", "run/snapshot.json"]


WITH_TABLE = """
import dataclasses, tsc
class Refusal(tsc.InputError):
    pass
def refuse():
    raise Refusal("No such table.")
class Rule(tsc.Controller):
    @dataclasses.dataclass(frozen=True)
    class Options:
        table: Path = HERE / "table.txt"
        def __post_init__(self):
            assert self.table.read_text() == "as trained"
"""


def test_a_default_from_the_codes_folder_outlasts_the_copy():
    files = main_file(WITH_TABLE)
    put("code/table.txt", "as trained")
    settings = Settings.of({"controller": "code/main.py:Rule"})
    with Hosts(60) as hosts:
        policy = parse_policy(settings, (), hosts).policy
        save_code(policy.code, Path("kept"))
    assert policy.controller.settings == (("table", "<code>/table.txt"),)
    shutil.rmtree("code")
    with Hosts(60) as hosts:
        code = hosts.restore(StoredCode.open(Path("kept")), files)
        assert hosts.call(code, eval, "rule.options.table.read_text()", {"rule": policy.controller}) == "as trained"


def test_an_error_of_the_users_own_class_keeps_its_message():
    with Hosts(60) as hosts, pytest.raises(InputError, match="No such table"):
        call(hosts, hosts.copy(main_file(WITH_TABLE)), "refuse")
