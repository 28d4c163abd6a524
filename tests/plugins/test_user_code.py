"""A result belongs to one version of the user's code, and that code's faults are named."""

import os
import shutil
import signal
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest
from helpers import (
    COMMAND,
    alive,
    checkpoint,
    edit,
    episodes,
    log,
    long,
    output,
    python,
    record,
    same_arrays,
    started,
    until,
    weights,
)

import tsc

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
    edit("a/helper.py", "2", "901")
    assert "1 of 2 test episodes were done" in cli(*words).out
    assert list(episodes("out")["delay"]) == [delays[900]] * 2
    assert record("out")["entries"]["a/rule.py:Rule"]["controller"] == f"{Path('a/rule.py').resolve()}:Rule"


@pytest.mark.parametrize("backend", [long("inline"), long("processes")])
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
    assert len(episodes("moved", "train")) == 2 and "tsc-copy" not in Path("moved/run.json").read_text()
    if backend == "processes":
        assert tsc.compare(controllers="moved", episodes=1, quiet=True).episodes["delay"][0] == delay("moved")
        cli("watch", "--controller", "moved", "--gif", "a.gif", "--gif-seconds", 2)


def test_a_traceback_shows_the_line_that_ran(cli):
    head = "import helper"
    write(rule_py=RULE.format(head=head, bonus="helper.bonus()"))
    write(helper_py="def bonus():\n    open('helper.py', 'w').write('edited\\nsince')\n    return 1 / 0\n")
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


@pytest.mark.parametrize("name", ["NanScores", long("Nan"), long("NanLength"), long("NanMasked")])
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
        long((*TRAIN, "--reward", "bad.py:exits", "--backend", "inline"), "sys.exit() in exits"),
        long((*TRAIN, "--reward", "bad.py:exits"), "sys.exit() in exits"),
        long(("evaluate", *X, "--controller", "bad.py:Hangs", "--stall-timeout", 1), "bad.py, line 15"),
        (("evaluate", *X, "--controller", "stuck.py:Rule", "--stall-timeout", 1), "stuck.py, line 2"),
        long((*TRAIN, "--reward", "bad.py:hangs", "--backend", "inline", "--stall-timeout", 1), "bad.py, line 19"),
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
def test_tune_never_mixes_versions_of_the_code(cli):
    options = "    @dataclass\n    class Options:\n        more: float = tsc.option(0.0, '', search=(0, 3))\n"
    head = "import helper\nfrom dataclasses import dataclass"
    write(rule_py=RULE.format(head=head, bonus="helper.BONUS + self.options.more") + options, helper_py="BONUS = 2")
    words = ("tune", *X, "--controller", "rule.py:Rule", "--out", "out", "--trials", 2)
    cli(*words)
    assert str(Path("rule.py").resolve()) in Path("out/best.toml").read_text()
    first = Path("out/trials.csv").read_text()
    edit("helper.py", "2", "900")
    cli(*words)
    assert Path("out/trials.csv").read_text() != first
    edit("helper.py", "900", "2")
    cli(*words)
    assert Path("out/trials.csv").read_text() == first


@pytest.mark.parametrize("with_more", [False, long(True)])
def test_a_stored_run_leaves_the_users_history_alone(cli, with_more):
    reward = """import json
from pathlib import Path
HERE = Path(__file__).parent
K = int((HERE / "k.txt").read_text())
(HERE / "history.json").write_text(json.dumps([*json.loads((HERE / "history.json").read_text()), K]))
def see(traffic): return K * traffic.per_phase(traffic.queue)
"""
    write(code__main_py=reward, code__k_txt="1", code__history_json="[]")
    cli(*TRAIN, "--observation", "code/main.py:see", "--backend", "inline", "--out", "run")
    assert Path("code/history.json").read_text() == "[1]"
    write(code__k_txt="2", code__history_json=str(list(range(100, 110))))
    assert "code-output" in cli("evaluate", "--controller", "run", "--episodes", 1, "--out", "test").out
    assert Path("test/code-output/history.json").read_text() == "[1]"
    if with_more:
        cli("train", "--resume", "run", "--episodes", 2)
        cli("compare", "--controllers", "run", "--episodes", 1, "--out", "study")
        assert Path("run/code-output/history.json").is_file()
        assert Path("study/code-output/history.json").is_file()
    assert Path("code/history.json").read_text() == str(list(range(100, 110)))
    assert sorted(os.listdir("code")) == ["history.json", "k.txt", "main.py"]


def test_a_call_from_a_thread_prints_here_and_imports_nothing_here(delays, capsys):
    folder = Path("my code, 信号")
    folder.mkdir()
    (folder / "talker.py").write_text(RULE.format(head="print('héllo', HERE.name)", bonus=2), encoding="utf-8")
    with ThreadPoolExecutor(1) as thread:
        assert thread.submit(delay, f"{folder}/talker.py:Rule").result() == delays[2]
    assert capsys.readouterr().out == "héllo my code, 信号\n"
    assert "talker" not in sys.modules


@pytest.mark.long
def test_a_breakpoint_takes_the_commands_input():
    write(rule_py=RULE.format(head="", bonus="breakpoint() or 2 if traffic.time < 6 else 2"))
    words = ("-m", "tsc", "evaluate", *X, "--controller", "rule.py:Rule")
    assert "(Pdb) 42" in python(*words, input="p 6 * 7\n" + "c\n" * 9)


LONG_TRAINING = (*TRAIN, "--episodes", 10**6, "--reward", "mine.py:queue", "--out", "run")


@pytest.mark.long
@pytest.mark.parametrize("backend", ["inline", "processes"])
@pytest.mark.parametrize(
    ("send", "number"), [(os.killpg, signal.SIGINT), (os.kill, signal.SIGTERM), (os.kill, signal.SIGKILL)]
)
def test_a_signal_ends_all_processes_and_saves_if_it_can(backend, send, number, monkeypatch):
    monkeypatch.setenv("TMPDIR", os.getcwd())
    write(mine_py="def queue(traffic): return -traffic.per_signal()")
    with started(*LONG_TRAINING, "--backend", backend) as process:
        until(lambda: "start barrier" in log("run") and Path("run/episodes.csv").exists() and len(episodes("run")))
        family = process.children(recursive=True)
        send(process.pid, number)
        status = process.wait(60)
        until(lambda: not alive(family), 10)
    if number != signal.SIGKILL:
        assert status == 130, output()
        assert checkpoint("run").facts["episodes"] > 0
        assert "Traceback" not in output()


@pytest.mark.long
def test_the_command_goes_on_when_its_reader_leaves():
    write(rule_py=RULE.format(head="", bonus="print('x' * 999) or 2"))
    words = [*COMMAND, "evaluate", *map(str, X), "--controller", "rule.py:Rule", "--out", "run"]
    with subprocess.Popen(words, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert process.stderr.read() == b""
    assert record("run")["status"] == "done"


@pytest.mark.long
def test_a_terminal_gets_the_progress_bar():
    write(rule_py=RULE.format(head="", bonus=2))
    words = [*COMMAND, "evaluate", *map(str, X), "--controller", "rule.py:Rule"]
    script = "import os, pty, sys; os.environ['TERM'] = 'xterm'; pty.spawn(sys.argv[1:])"
    assert "━" in python("-c", script, *words, stdin=subprocess.DEVNULL)
