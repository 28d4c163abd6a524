"""A result belongs to one version of the user's code, and that code's faults are named."""

import os
import pickle
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
from helpers import edit, episodes, job_of, log, long, record, same_arrays, weights
from safetensors.numpy import save_file

import tsc
from tsc import plugins
from tsc.backends.ray import PackedJob
from tsc.store.code import save_code, stored_code

SHORT = {"scenario": "single", "end": 150, "episodes": 1, "workers": 1}
X = [word for name, value in SHORT.items() for word in (f"--{name}", value)]
RULE = """
import tsc
from pathlib import Path
HERE = Path(__file__).resolve().parent
{head}
class Rule(tsc.Controller):
    def decide(self, traffic):
        scores = traffic.per_phase(traffic.per_link(traffic.distance < 60))
        scores[self.layout.rows, traffic.phase] += {bonus}
        return traffic.best(scores)
"""


def write(**files):
    """Each key is a path, with __ for a slash and _ before the suffix."""
    for name, text in files.items():
        path = Path(".".join(name.replace("__", "/").replace("INIT", "__init__").rsplit("_", 1)))
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)


def delay(controller):
    given = SHORT if ":" in str(controller) else {"episodes": 1}
    return tsc.evaluate(controller=controller, quiet=True, **given).episodes["delay"][0]


@pytest.fixture(scope="module")
def delays(tmp_path_factory):
    """By the bonus, which is written into the rule."""
    folder = tmp_path_factory.mktemp("plain")
    found = {}
    for bonus in (2, 900):
        (folder / "rule.py").write_text(RULE.format(head="", bonus=bonus))
        run = tsc.evaluate(controller=f"{folder}/rule.py:Rule", out=folder / str(bonus), quiet=True, **SHORT)
        found[bonus] = run.episodes["delay"][0]
    assert found[2] < found[900]
    return found


def pin(spec):
    return plugins.pinned(plugins.take_snapshot([spec], []), plugins.absolute(spec))


def code(spec):
    return plugins.snapshot_of([spec])


def call(spec):
    return plugins.load_external(spec, "")()


READERS = {
    "import": "import helper\ndef value(): return helper.VALUE",
    "in a function": "def value():\n    from helper import VALUE\n    return VALUE",
    "by name": "import importlib\ndef value(): return importlib.import_module('helper').VALUE",
    "package": "def value():\n    import pack.inner\n    return pack.inner.VALUE",
    "no __init__": "def value():\n    from lib import far\n    return far.VALUE",
    "path above": "sys.path.insert(0, str(HERE.parent / 'up'))\ndef value():\n    import up\n    return up.VALUE",
    "path from cwd": "sys.path.append('code/lib')\nimport far\ndef value(): return far.VALUE",
    "path in a function": "def value():\n    sys.path.append(str(HERE / 'lib'))\n    import far\n    return far.VALUE",
    "text at import": "VALUE = int((HERE / 'value.txt').read_text())\ndef value(): return VALUE",
    "text later": "def value(): return int(open(HERE / 'data' / 'deep.txt').read())",
    "text above": "def value(): return int((HERE / '../up/above.txt').read_text())",
    "numpy": "import numpy\ndef value(name='w'): return numpy.load(HERE / f'{name}.npy')[0]",
    "safetensors": "import safetensors.numpy as s\ndef value(): return s.load_file(HERE / 'w.safetensors')['w'][0]",
}


def project(reader, value):
    write(
        code__main_py=f"import sys\nfrom pathlib import Path\nHERE = Path(__file__).resolve().parent\n{reader}\n",
        code__pack__INIT_py="",
        code__pack__inner_py="from .last import VALUE",
        **dict.fromkeys(
            ("code__helper_py", "code__pack__last_py", "code__lib__far_py", "up__up_py"), f"VALUE = {value}"
        ),
        **dict.fromkeys(("code__value_txt", "code__data__deep_txt", "up__above_txt", "code__other_txt"), str(value)),
    )
    np.save("code/w.npy", [value])
    save_file({"w": np.array([value])}, "code/w.safetensors")
    return "code/main.py:value"


@pytest.mark.parametrize("kind", READERS)
def test_a_snapshot_holds_what_the_code_imports_and_reads(kind, monkeypatch):
    modules, path = set(sys.modules), sys.path[:]
    with plugins.user_code():
        first = pin(project(READERS[kind], 1))
        save_code(code(first), Path("stored"))
        second = pin(project(READERS[kind], 2))
        assert [call(values) for values in (first, second, first)] == [1, 2, 1]
        assert not code(second).adopt(Path("stored"))
        assert code(pin(project(READERS[kind], 1))).adopt(Path("stored"))
        stored = plugins.unpinned(first)
    assert not {"helper", "pack", "far", "up", "lib"} & (set(sys.modules) - modules) and sys.path == path
    assert not list(Path("stored").rglob("other.txt")) and not list(Path().rglob("__pycache__"))
    shutil.rmtree("code")
    shutil.rmtree("up")
    moved = Path("stored").rename("moved").resolve()
    monkeypatch.chdir(moved)
    with plugins.user_code():
        assert call(plugins.pinned(stored_code(moved), stored)) == 1


@pytest.mark.parametrize("name", ["'oth' + 'er.txt'", "os.environ['FAR']", "HERE / ('oth' + 'er.txt')"])
def test_a_file_whose_name_is_made_at_run_time_counts_too(name, monkeypatch, tmp_path_factory):
    far = tmp_path_factory.mktemp("far") / "far.txt"
    monkeypatch.setenv("FAR", str(far))
    same = []
    for value in (1, 1, 2):
        for file in (far, Path("other.txt")):
            file.write_text(str(value))
        with plugins.user_code():
            values = pin(project(f"import os\ndef value(): return int(open({name}).read())", value))
            same.append(code(values).adopt(Path("stored")))
            assert call(values) == value
            save_code(code(values), Path("stored"))
    assert same == [False, True, False]


def test_code_writes_beside_itself_and_that_is_no_change():
    reader = "def value():\n    with open(HERE / 'log.txt', 'a') as f: f.write((HERE / 'value.txt').read_text())"
    reader += "\n    import safetensors.numpy\n    safetensors.numpy.save_file({}, HERE / 'out.safetensors')"
    for _ in range(2):
        with plugins.user_code():
            values = pin(project(reader, 1))
            reused = code(values).adopt(Path("stored"))
            call(values)
            Path("code/value.txt").write_text("2")
            call(values)
            save_code(code(values), Path("stored"))
    assert reused and Path("code/log.txt").read_text() == "1111"


def test_a_notebooks_own_module_and_pickles_are_left_alone(monkeypatch):
    write(mine__helper_py="VALUE = 7", code__model_py="class Model:\n    size = 3")
    monkeypatch.syspath_prepend("mine")
    import helper

    try:
        with plugins.user_code():
            reader = "import helper, pickle\ndef value(): return helper.VALUE, pickle.loads(b'cmodel\\nModel\\n.').size"
            assert call(pin(project(reader, 1))) == (1, 3)
        assert sys.modules["helper"] is helper
    finally:
        del sys.modules["helper"]


def test_a_notebook_sees_an_edit_within_the_same_second(delays):
    write(rule_py=RULE.format(head="import helper", bonus="helper.BONUS"), helper_py="BONUS =   2")
    before, stat = delay("rule.py:Rule"), os.stat("helper.py")
    edit("helper.py", "  2", "900")
    os.utime("helper.py", ns=(stat.st_atime_ns, stat.st_mtime_ns))
    assert (before, delay("rule.py:Rule")) == (delays[2], delays[900])


@pytest.mark.long
@pytest.mark.usefixtures("no_pictures")
def test_compare_keeps_entries_and_versions_apart(cli, delays):
    rule = RULE.format(head="import helper", bonus="helper.BONUS")
    write(a__rule_py=rule, b__rule_py=rule, a__helper_py="BONUS = 2", b__helper_py="BONUS = 900")
    words = ("compare", *X, "--controllers", "a/rule.py:Rule,b/rule.py:Rule", "--out", "out")
    cli(*words)
    assert list(episodes("out")["delay"]) == [delays[2], delays[900]]
    edit("a/helper.py", "2", "900")
    assert "1 of 2 test episodes were done" in cli(*words).out
    assert list(episodes("out")["delay"]) == [delays[900]] * 2
    assert record("out")["entries"]["a/rule.py:Rule"]["controller"] == f"{Path('a/rule.py').resolve()}:Rule"


@pytest.mark.parametrize("backend", ["inline", long("processes")])
def test_a_moved_run_acts_as_it_was_trained(cli, backend):
    write(
        code__obs_py="from pathlib import Path\ndef see(traffic):\n    import scale\n"
        "    return traffic.per_phase(traffic.queue) * scale.K * float((Path(__file__).parent / 'k.txt').read_text())",
        code__scale_py="K = 0.1",
        code__k_txt="1",
    )
    task = {"observation": "code/obs.py:see", "end": 150, "warmup": 10, "quiet": True, "backend": backend}
    tsc.train("single", "dqn", episodes=1, out="run", **task)

    def seen(run):
        return (tsc.evaluate(controller=run, episodes=1, trace=True, quiet=True).path / "trace.csv").read_text()

    before = seen("run")
    edit("code/scale.py", "0.1", "-9")
    edit("code/k.txt", "1", "5")
    assert seen("run") == before
    start = ("train", "--scenario", "single", "--controller", "dqn", "--observation", "code/obs.py:see", "--end", 150)
    start += ("--updates", 0, "--backend", "inline", "--load-weights")
    assert "scale.py has changed" in cli(*start, "run").out
    shutil.rmtree("code")
    Path("run").rename("moved")
    assert seen("moved") == before
    assert "Warning" not in cli(*start, "moved", "--out", "next").out and seen("next") == before
    assert same_arrays(weights("next"), weights("moved"))
    cli("train", "--resume", "moved", "--episodes", 2, "--observation", "code/obs.py:see")
    assert len(episodes("moved", "train")) == 2 and "tsc-snapshot" not in Path("moved/run.json").read_text()
    if backend == "processes":
        assert tsc.compare(controllers="moved", episodes=1, quiet=True).episodes["delay"][0] == delay("moved")
        cli("watch", "--controller", "moved", "--gif", "a.gif", "--gif-seconds", 2)


def test_a_packed_job_carries_the_code_to_a_node_without_the_files():
    reader = READERS["package"].replace("value()", "value(traffic)") + " + traffic.per_signal()"
    with plugins.user_code():
        sent = pickle.dumps(
            PackedJob.of(job_of({"scenario": "single", "controller": "dqn", "reward": project(reader, 4)}))
        )
    shutil.rmtree("code")
    with plugins.user_code():
        job = pickle.loads(sent).unpack(Path("node"))
        assert job.task.spaces.phases and sys.modules["pack.last"].VALUE == 4


def test_a_traceback_shows_the_line_that_ran(cli):
    head = "import helper"
    write(rule_py=RULE.format(head=head, bonus="helper.bonus()"))
    write(helper_py="def bonus():\n    open(__file__, 'w').write('edited\\nsince')\n    return 1 / 0\n")
    message = cli("evaluate", *X, "--controller", "rule.py:Rule", status=1).err
    assert f'"{Path("helper.py").resolve()}", line 3' in message and "return 1 / 0" in message


BAD = """import sys, time
import numpy as np
import tsc
class Nan(tsc.Controller):
    def decide(self, t): return np.full(self.layout.count, np.nan)
class NanScores(tsc.Controller):
    def decide(self, t): return t.best(np.full(t.mask.shape, np.nan))
class NanLength(tsc.Controller):
    def decide(self, t): return t.next_in_cycle(), np.full(self.layout.count, np.nan)
class NanMasked(tsc.Controller):
    def decide(self, t): return t.best(np.where(t.mask, 0, np.nan))
class Exits(tsc.Controller):
    def decide(self, t): sys.exit()
class Hangs(tsc.Controller):
    def decide(self, t): time.sleep(1e6)
class Spins(tsc.Controller):
    def decide(self, t): sum(range(10**15))
def exits(t): return sys.exit(0) if t.time > 20 else t.per_signal()
def hangs(t): return time.sleep(1e6) if t.time > 20 else t.per_signal()
"""
TRAIN = ("train", "--scenario", "single", "--end", 60, "--controller", "dqn", "--episodes", 1, "--max-restarts", 0)


@pytest.mark.parametrize("name", ["Nan", "NanScores", "NanLength", "NanMasked"])
def test_nan_is_warned_of_by_the_class(cli, name):
    write(bad_py=BAD)
    text = cli("evaluate", *X, "--controller", f"bad.py:{name}", "--out", "run").out
    assert (f"Warning: {name}.decide" in text) == (f"{name}.decide" in log("run")) == (name != "NanMasked")


@pytest.mark.long
def test_compare_names_each_faulty_class(cli):
    write(bad_py=BAD)
    entries = [f"bad.py:{name}" for name in ("NanScores", "Exits", "Hangs", "Spins")]
    done = cli("compare", *X, "--controllers", *entries, "--stall-timeout", 2, "--out", "out", status=1)
    assert "NanScores.decide gave NaN" in done.out and "NanScores.decide" in Path("out/report.html").read_text()
    assert all(text in done.err for text in ("sys.exit() in Exits.decide", "bad.py, line 15", "bad.py, line 17"))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        (("evaluate", *X, "--controller", "bad.py:Exits"), "sys.exit() in Exits.decide"),
        long(("evaluate", *X, "--controller", "bad.py:Exits", "--workers", 2, "--episodes", 2), "in Exits.decide"),
        (("evaluate", *X, "--controller", "gone.py:Rule"), "sys.exit() in <module>"),
        ((*TRAIN, "--reward", "bad.py:exits", "--backend", "inline"), "sys.exit() in exits"),
        long((*TRAIN, "--reward", "bad.py:exits"), "sys.exit() in exits"),
        long(("evaluate", *X, "--controller", "bad.py:Hangs", "--stall-timeout", 1), "bad.py, line 15"),
        long(("evaluate", *X, "--controller", "stuck.py:Rule", "--stall-timeout", 1), "stuck.py, line 2"),
        ((*TRAIN, "--reward", "bad.py:hangs", "--backend", "inline", "--stall-timeout", 1), "bad.py, line 19"),
        long((*TRAIN, "--reward", "bad.py:hangs", "--stall-timeout", 3), "bad.py, line 19"),
        long(("tune", *X, "--controller", "dqn", "--reward", "bad.py:hangs", "--stall-timeout", 2), "bad.py, line 19"),
        long(("compare", *X, "--controllers", "dqn", "--reward", "bad.py:hangs", "--stall-timeout", 2), "line 19"),
    ],
)
def test_an_exit_or_a_hang_fails_the_run_and_says_where(cli, words, expected):
    write(bad_py=BAD, gone_py="raise SystemExit", stuck_py="import time\ntime.sleep(1e6)")
    message = cli(*words, status=1).err
    assert expected in message and "tsc/" not in message


@pytest.mark.long
def test_an_edit_during_a_comparison_changes_nothing_and_undoing_it_finds_the_episodes(cli):
    plain = RULE.format(head="", bonus=2)
    head = "def bonus():\n    import helper\n    return helper.BONUS * int((HERE / 'k.txt').read_text())"
    editing = "    def __del__(self):\n        os.system('echo BONUS = 900 > helper.py; echo 900 > k.txt')\n"
    write(plain_py=plain, rule_py=RULE.format(head=f"import os\n{head}", bonus="bonus()") + editing)
    words = ("compare", *X, "--episodes", 3, "--controllers", "plain.py:Rule,rule.py:Rule", "--out", "out")
    for _ in range(2):
        write(helper_py="BONUS = 2", k_txt="1")
        text = cli(*words, "--workers", 1).out  # so that the edit falls between two episodes
        found = list(episodes("out")["delay"])
        assert found[:3] == found[3:] and "Warning" not in text
    assert "6 of 6 test episodes were done" in text


@pytest.mark.long
def test_tune_never_continues_with_other_code(cli, refused):
    options = "    @dataclass\n    class Options:\n        more: float = tsc.option(0.0, '', search=(0, 3))\n"
    head = "import helper\nfrom dataclasses import dataclass"
    write(rule_py=RULE.format(head=head, bonus="helper.BONUS + self.options.more") + options, helper_py="BONUS = 2")
    words = ("tune", *X, "--controller", "rule.py:Rule", "--out", "out", "--trials")
    cli(*words, 2)
    assert str(Path("rule.py").resolve()) in Path("out/best.toml").read_text()
    edit("helper.py", "2", "3")
    assert "has changed" in refused(*words, 3)
    edit("helper.py", "3", "2")
    assert "trial 2" in cli(*words, 3).out


def test_a_file_that_the_code_makes_and_then_reads_counts_too():
    reader = "def value():\n    p = HERE / ('ma' + 'de')\n    p.exists() or p.write_text('2')\n    return p.read_text()"
    same = []
    for edited in (False, False, True):
        with plugins.user_code():
            spec = pin(project(reader, 1))
            edited and Path("code/made").write_text("9")
            same.append(code(spec).adopt(Path("stored")))
            call(spec)
            save_code(code(spec), Path("stored"))
    assert same == [False, True, False]
