"""A look-ahead leaves no trace, and bad calls get a message."""

import os
import re
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import numpy as np
import psutil
import pytest
from helpers import alive, copy_of, edit, episodes, long, output, site_of, started, until
from planning import forks, probed

import tsc
from tsc.foresight.copies import deciding
from tsc.foresight.forks import free_cores
from tsc.options import NoOptions

PLANNER = """
import pathlib, time, numpy as np, tsc

class Plain(tsc.Controller):
    def reset(self):
        self.log = open(LOGS / f"{type(self).__name__}-held.txt", "w+")

    def decide(self, traffic):
        phases = traffic.best(self.rng.random(traffic.mask.shape))
        print(traffic.time, phases, file=self.log, flush=traffic.time > 200)
        print("decided at", traffic.time)
        with (LOGS / f"{type(self).__name__}-opened.txt").open("a") as log:
            print(traffic.time, phases, file=log)
        return phases

class Planning(Plain):
    def decide(self, traffic):
        if not self.in_look_ahead and traffic.time in (100, 300):
            self.look_ahead([[0], [1]], 150, then=self)
        return super().decide(traffic)

class Broken(tsc.Controller):
    def decide(self, traffic):
        if not self.in_look_ahead:
            self.look_ahead([[0], [1]], then=self)
            return traffic.phase
        return self.go_on(traffic)

    def go_on(self, traffic):
        return {}["no such key"]

class Hanging(Broken):
    def go_on(self, traffic):
        time.sleep(1000)

class Slow(Broken):
    def go_on(self, traffic):
        time.sleep(0.2)
        return traffic.phase
"""


@pytest.fixture(autouse=True)
def planner():
    Path("mine.py").write_text(f"import pathlib\nLOGS = pathlib.Path({str(Path.cwd())!r})\n{PLANNER}")


def without_header(path):
    """SUMO begins a file with a comment that holds the date and the paths."""
    return re.sub(rb"<!--.*?-->", b"", path.read_bytes(), count=1, flags=re.DOTALL)


def test_an_episode_with_look_aheads_equals_one_without_byte_for_byte(capfd):
    """The routes are far longer than the parser's buffer. Saved states and ssm files are opened as SUMO runs."""
    config = copy_of("own_outputs")
    ways = ['from="N_C" to="C_S"', 'from="W_C" to="C_E"', 'from="E_C" to="C_S"']
    trips = (f'<trip id="{at}" depart="{at * 3}" {ways[at % 3]}/>{" " * 30_000}\n' for at in range(200))
    (config.parent / "scenario.rou.xml").write_text(f"<routes>{''.join(trips)}</routes>")
    edit(config, '<output-prefix value="run1_"/>', '<fcd-output value="deep/fcd.xml"/>')
    sumo_args = (
        "--route-steps 10 --device.ssm.explicit 5,60,110 --device.ssm.measures TTC --save-state.period 70 "
        "--save-state.period.keep 2 --save-state.suffix .xml --save-state.prefix state"
    )
    options = {"end": 400, "timing": "resco", "incidents": 2, "sumo_args": sumo_args, "episodes": 1, "quiet": True}
    files, scores = {}, {}
    for name in ("Plain", "Planning"):
        scores[name] = tsc.evaluate(config, f"mine.py:{name}", out=name, **options).episodes
        (folder,) = {path.parent for path in Path(name).rglob("loop.xml")}
        files[name] = {str(path.relative_to(folder)): without_header(path) for path in folder.rglob("*.*")}
        files[name]["summary.xml"] = re.sub(rb' duration="\d+"', b"", files[name]["summary.xml"])  # of wall time
        files[name] |= {log: Path(f"{name}-{log}.txt").read_bytes() for log in ("held", "opened")}
        files[name]["printed"] = capfd.readouterr()
    assert {"trips.xml", "deep/fcd.xml", "ssm_60.xml", "state_350.00.xml"} <= files["Plain"].keys()
    assert files["Planning"] == files["Plain"]
    assert scores["Planning"].pop("look_aheads")[0] == 4
    assert scores["Planning"].equals(scores["Plain"])


def test_a_copy_makes_and_deletes_none_of_the_files_that_sumo_opens_as_it_runs():
    def files():
        return {path: path.read_bytes() for path in deciding.get().launch.folder.rglob("*") if path.is_file()}

    def probe(rule, traffic):
        before = files()
        rule.look_ahead(traffic.phase, 25)
        return before, files()

    sumo_args = (
        "--device.ssm.probability 1 --device.ssm.measures TTC --save-state.period 20 --save-state.period.keep 1 "
        "--save-state.prefix a/b"
    )
    before, after = probed(20, probe, scenario="single", sumo_args=sumo_args)
    assert {path.name[:2] for path in before} >= {"ss", "b_"}
    assert after == before


def followed_by(action):
    """Look ahead with a rule that calls `action` at each decision."""

    class Acting(tsc.Controller):
        def decide(self, traffic):
            action()
            return traffic.phase

    return probed(0, lambda rule, _: rule.look_ahead([0], 10, Acting), scenario="single")


def test_what_a_copy_saves_with_numpy_is_dropped():
    np.savetxt("old.txt", [1])
    followed_by(lambda: (np.savetxt("old.txt", [2]), np.savetxt(Path("new.txt"), [2])))
    assert np.loadtxt("old.txt") == 1
    assert not Path("new.txt").exists()


def test_what_a_thread_of_a_copy_writes_is_dropped():
    followed_by(lambda: ThreadPoolExecutor().submit(Path("log.txt").write_text, "a line").result())
    assert not Path("log.txt").exists()


def test_a_write_that_cannot_be_dropped_is_refused():
    Path("log.txt").write_text("kept")
    with pytest.raises(tsc.InputError, match=r"log.txt.*in_look_ahead"):
        followed_by(lambda opener=open: opener("log.txt", "w"))
    assert Path("log.txt").read_text() == "kept"


def test_a_wrong_answer_in_a_copy_is_said_to_be_there():
    class Silent(tsc.Controller):
        def decide(self, traffic):
            pass

    with pytest.raises(tsc.RunError, match=r"In a look-ahead: .* signals, not None"):
        probed(0, lambda rule, _: rule.look_ahead([0], 10, Silent), scenario="single")


@pytest.mark.long
@pytest.mark.usefixtures("no_figures")
def test_a_file_that_only_a_copy_reads_counts_for_a_study(cli):
    edit("mine.py", '{}["no such key"]', 'np.loadtxt(pathlib.Path(__file__).with_name("phase.txt"), ndmin=1)')
    words = ("--scenario", "single", "--controllers", "mine.py:Broken", "--end", 20, "--episodes", 1, "--out", "study")
    for phase in "01":
        Path("phase.txt").write_text(phase)
        assert "were done before" not in cli("compare", *words).out


@pytest.mark.long
def test_an_error_in_a_look_ahead_shows_the_users_traceback(cli):
    said = cli("evaluate", "--scenario", "single", "--controller", "mine.py:Broken", "--episodes", 1, status=1).err
    assert re.search(r"In a look-ahead, your code raised.*mine.py.*in go_on.*KeyError: 'no such key'", said, re.DOTALL)
    assert "foresight" not in said


@pytest.mark.parametrize(
    ("failure", "said"),
    [(lambda: 1 / 0, "ZeroDivisionError"), long(sys.exit, "SystemExit"), (lambda: os._exit(3), "crash")],
)
def test_a_failure_of_one_copy_ends_the_others(failure, said, monkeypatch):
    class Failing(tsc.Controller):
        def decide(self, traffic):
            while traffic.phase[0] == 0:
                pass
            failure()

    monkeypatch.setattr("tsc.foresight.forks.free_cores", lambda: 2)
    with pytest.raises(tsc.RunError, match=said):
        probed(0, lambda rule, _: rule.look_ahead([[0], [1]], then=Failing), scenario="single")
    assert forks() == []


def test_a_hung_look_ahead_is_a_stall_and_says_where(cli):
    words = ("--scenario", "single", "--episodes", 1, "--stall-timeout", 1)
    assert re.search(
        r"hung in .*time.sleep\(1000\)",
        cli("evaluate", *words, "--controller", "mine.py:Hanging", status=1).err,
        re.DOTALL,
    )


def test_a_long_look_ahead_that_moves_is_no_stall(cli):
    words = ("--scenario", "single", "--episodes", 1, "--stall-timeout", 1, "--timing", "resco", "--end", 100)
    edit("mine.py", "self.look_ahead([[0], [1]], then=self)", "traffic.time or self.look_ahead([[0], [1]], 100, self)")
    cli("evaluate", *words, "--controller", "mine.py:Slow", "--out", "run")
    assert episodes("run")["look_aheads"][0] == 2


@pytest.mark.parametrize("victim", ["command", long("episode"), long("Ctrl-C")])
def test_no_copy_outlives_a_kill(victim):
    edit("mine.py", "time.sleep(1000)", 'import os; os.mkdir(LOGS / f"copy-{os.getpid()}"); time.sleep(1000)')
    with started("evaluate", "--scenario", "single", "--controller", "mine.py:Hanging", "--episodes", 1) as command:
        copy = psutil.Process(int(until(lambda: [*Path().glob("copy-*")])[0].name.removeprefix("copy-")))
        family = command.children(recursive=True)
        if victim == "Ctrl-C":
            os.killpg(command.pid, 2)
        else:
            (command if victim == "command" else copy.parent()).kill()
        until(lambda: not alive([copy] if victim == "episode" else family), 30)
    assert "Traceback" not in output()


@pytest.mark.parametrize(("running", "free"), [(1, 4), (6, 3), (8, 1), (50, 1)])
def test_only_idle_cores_are_used(running, free, monkeypatch):
    monkeypatch.setattr(Path, "read_text", lambda *_, **__: f"0.5 0.4 0.3 {running}/200 77\n")
    monkeypatch.setattr(os, "cpu_count", lambda: 8)
    monkeypatch.setattr(os, "sched_getaffinity", lambda _: {0, 1, 2, 3})
    assert free_cores() == free


def test_a_kernel_that_a_copy_has_compiled_is_kept_for_the_next():
    double = tsc.compiled(lambda number: 2 * number)

    class Compiling(tsc.Controller):
        def decide(self, traffic):
            return np.array([double(0)])

    probed(0, lambda rule, _: rule.look_ahead([0], 10, Compiling), scenario="single")
    assert len(double.machine_code.signatures) == 1


class Nesting(tsc.Controller):
    def decide(self, traffic):
        return self.look_ahead(traffic.phase)


BAD_CALLS = {
    "each of the 2 signals": {"phases": [0]},
    "array of numbers": {"phases": [[0, 0], [0]]},
    "phase 9 for signal": {"phases": [[0, 0], [0, 9]]},
    "phase 0.5 for signal": {"phases": [0.5, 0]},
    "phase nan for signal": {"phases": [np.nan, 0]},
    "seconds above 0, not 0": {"seconds": 0},
    "seconds above 0, not nan": {"seconds": np.nan},
    "seconds above 0, not '60'": {"seconds": "60"},
    "durations in the shape": {"durations": [5]},
    "Did you mean 'greedy'": {"then": "gredy"},
    "Choose from: advanced-mp, greedy, max-pressure, random,": {"then": "pretrained"},
    "Import Plain": {"then": "mine.py:Plain"},
    "is no rule": {"then": print},
    "cannot choose phases": {"then": "actuated"},
    "cannot look ahead itself": {"then": Nesting},
}


def test_a_bad_call_gets_a_message():
    def probe(rule, _):
        for message, arguments in BAD_CALLS.items():
            with pytest.raises(tsc.InputError, match=message):
                rule.look_ahead(**{"phases": [0, 0], **arguments})
        return rule.look_ahead(np.zeros((0, 2)))

    assert probed(0, probe, scenario="double") == []


def test_a_call_outside_decide_gets_a_message():
    rule = Nesting(site_of({"scenario": "single"}).layout, NoOptions(), np.random.default_rng(0))
    with pytest.raises(tsc.InputError, match="Call it from a controller's decide"):
        rule.look_ahead([0])


@pytest.mark.parametrize(
    ("words", "reason"),
    [
        (("evaluate", "--controller", "rollout", "--sensors", "camera"), "--sensors ideal"),
        (("evaluate", "--controller", "rollout", "--sumo", "traci"), "over traci"),
        (("evaluate", "--controller", "rollout", "--sumo-args=--threads 2"), "'threads'"),
        (("compare", "--controllers", "greedy,rollout", "--vary", "sensor-miss=0,0.1"), "--sensor-miss"),
        long(("tune", "--controller", "rollout", "--sensor-delay", 2), "--sensor-delay"),
        (("watch", "--controller", "rollout"), "GUI"),
        long(("train", "--controller", "dqn", "--warmup-rule", "rollout", "--sensors", "loops"), "--sensors ideal"),
    ],
)
def test_rollout_is_refused_before_the_run_where_it_cannot_look_ahead(words, reason, refused, monkeypatch):
    monkeypatch.setenv("DISPLAY", "unused")
    assert reason in refused(*words, "--scenario", "single")
    assert not Path("runs").exists()


def test_a_look_ahead_is_refused_on_other_systems(refused, monkeypatch):
    monkeypatch.setattr("tsc.foresight.copies.sys", type("System", (), {"platform": "win32"}))
    assert "only on Linux" in refused("evaluate", "--scenario", "single", "--controller", "rollout")


def test_a_users_look_ahead_is_refused_with_real_sensors():
    with pytest.raises(tsc.InputError, match="what its sensors cannot"):
        probed(0, lambda rule, _: rule.look_ahead([0]), scenario="single", sensor_failures=0.1)
