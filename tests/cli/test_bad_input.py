"""Bad input ends with status 2 and one line that names the cause."""

import gzip
import importlib.util
from pathlib import Path

import pytest
from helpers import copy_of, edit, episodes, record, scenario

from tsc.scenario import xmlfiles

EVALUATE = ("evaluate", "--episodes", 1, "--controller", "greedy", "--scenario")
DAMAGE = {
    "does not exist": lambda path: path.unlink(),
    "is empty": lambda path: path.write_bytes(b""),
    "cut short": lambda path: path.write_bytes(path.read_bytes()[:150]),
    "is not XML": lambda path: path.write_bytes(bytes(range(256))),
    "damaged or cut gzip": lambda path: path.write_bytes(gzip.compress(path.read_bytes())[:-20]),
    "more than 64 deep": lambda path: path.write_text("<net>" + "<a>" * 100_000),
    "XML entities": lambda path: path.write_text('<!DOCTYPE a [<!ENTITY b "c">]><net>&b;</net>'),
    "unpacks to more": lambda path: path.write_bytes(gzip.compress(b"<net>" + b" " * 40_000_000, 6)),
    "element or text of over": lambda path: path.write_bytes(b"<net><a b='" + b"c" * 20_000_000),
}


@pytest.mark.parametrize("file", ["scenario.sumocfg", "scenario.net.xml", "scenario.rou.xml"])
@pytest.mark.parametrize("damage", DAMAGE)
def test_a_damaged_file_is_named(refused, file, damage):
    config = copy_of("plain_cross")
    DAMAGE[damage](config.parent / file)
    message = refused(*EVALUATE, config)
    assert file in message and damage in message and not Path("runs").exists()


def test_a_file_beyond_the_size_limit(refused):
    config = copy_of("plain_cross")
    with (config.parent / "scenario.rou.xml").open("r+b") as file:
        file.truncate(xmlfiles.MAX_BYTES + 1)
    assert "larger than the limit of 2 GiB" in refused(*EVALUATE, config)


@pytest.mark.parametrize(
    ("file", "old", "new", "expected"),
    [
        ("scenario.rou.xml", 'to="C_S"', 'to="C_SS"', "no edge 'C_SS'. Did you mean 'C_S'?"),
        ("scenario.rou.xml", 'begin="0"', 'begin="1,5"', "line 3"),
        ("scenario.rou.xml", 'id="NS"', 'id="NS" type="lorry"', "lorry"),
        ("scenario.rou.xml", "<routes>", '<routes><include href="scenario.rou.xml"/>', "Look for a cycle"),
        ("scenario.net.xml", 'fromLane="0"', 'fromLane="7"', "scenario.net.xml, line"),
        ("scenario.net.xml", 'state="rrrGGgrrrGGg"', 'state="rrrGG"', "scenario.net.xml"),
        ("scenario.sumocfg", "<end ", "<ennd ", "no option 'ennd'. Did you mean 'end'?"),
        ("scenario.sumocfg", "scenario.net.xml", "scenario.rou.xml", "not a SUMO network"),
    ],
)
def test_wrong_contents(refused, file, old, new, expected):
    config = copy_of("plain_cross")
    edit(config.parent / file, old, new)
    assert expected in refused(*EVALUATE, config)


def test_a_network_that_would_crash_libsumo(refused):
    Path("empty.net.xml").write_text("<net></net>")
    assert "holds no roads" in refused(*EVALUATE, "empty.net.xml")


@pytest.mark.parametrize(
    "command",
    [
        ("evaluate", "--controller", "greedy", "--episodes", 1),
        ("evaluate", "--controller", "program", "--episodes", 2, "--sumo", "traci"),
        ("train", "--controller", "dqn", "--episodes", 2, "--actors", 1),
    ],
)
def test_a_route_that_fails_in_mid_run(cli, command):
    config = copy_of("plain_cross")
    edit(config.parent / "scenario.rou.xml", "</routes>", '<trip id="late" depart="500" from="C_S" to="N_C"/></routes>')
    message = cli(*command, "--scenario", config, "--out", "run", status=2).err
    assert "late" in message and "scenario.rou.xml" in message and "Traceback" not in message
    assert record("run")["status"] == "failed"


@pytest.mark.parametrize(
    "command", [EVALUATE, ("train", "--controller", "dqn", "--scenario"), ("inspect", "--scenario")]
)
@pytest.mark.parametrize(("name", "expected"), [("no_signals", "no signals to control"), ("no_demand", "no vehicles")])
def test_nothing_to_do(refused, command, name, expected):
    assert expected in refused(*command, scenario(name))


@pytest.mark.parametrize(
    ("words", "expected"),
    [
        ("trian", "Did you mean 'train'?"),
        ("compare --scenario single --controllers greedy --seeds 2", "--episodes sets the number of seeds"),
        ("plot --runs run", "with no flag before them"),
        ("evaluate --scenario doubel --controller greedy", "Did you mean 'double'?"),
        ("evaluate --scenario double --controller max_presure", "Did you mean 'max-pressure'?"),
        ("evaluate --scenario double --controller greedy --epsiodes 2", "Did you mean '--episodes'?"),
        (
            "evaluate --scenario double --controller greedy --theta 2",
            "--theta is not an option of evaluate with greedy",
        ),
        ("evaluate --scenario double --controller greedy --signals A11", "Did you mean 'A1'?"),
        ("evaluate --scenario double --controller greedy --timing resko", "Did you mean 'resco'?"),
        ("evaluate --scenario double --controller greedy --episodes 0", "--episodes must be at least 1"),
        ("evaluate --scenario double --controller greedy --episodes", "--episodes"),
        ("evaluate --scenario double --controller greedy --yellow nan", "--yellow needs a finite number"),
        ("evaluate --scenario double --controller greedy --seed 2147483647 --episodes 2", "Lower --seed"),
        ("evaluate --scenario double --controller greedy --min-green 70", "--min-green (70 s) exceeds --max-green"),
        ("evaluate --scenario double --controller greedy --max-wait 8", "Raise --max-wait"),
        ("evaluate --scenario double --controller greedy --timing resco --yellow 10", "leave no green"),
        ("evaluate --scenario cologne1 --controller greedy --end 600", "Give a later --end"),
        ("evaluate --scenario double --controller greedy --sumo-args=--step-lenght=1", "Did you mean 'step-length'?"),
        ("evaluate --scenario double --controller greedy --sumo-args --time-to-teleport=30", "scored alike"),
        ("evaluate --scenario double --controller greedy --demand-rate 100", "bare .net.xml"),
        ("evaluate --scenario double --controller dqn", "must be trained first"),
        ("evaluate --scenario double --controller mine.py:Rule", "mine.py does not exist"),
        ("evaluate --controller runs/none", "runs/none is not a folder"),
        ("evaluate --controller greedy", "Give --scenario"),
        ("train --scenario double --observation counts", "needs the forecast observation"),
        ("train --scenario double --controller dqn --entry-bonus 1", "It needs --reward time-loss"),
        ("evaluate --scenario double --controller uniform --reward queue", "only with --trace or --save-replay"),
        ("train --scenario double --clip 0.1", "--clip is not an option of train"),
        ("train --scenario double --controller greedy", "does not learn"),
        ("train --scenario double --controller dqn --model gru", "Choose from: mlp, conv"),
        ("train --scenario double --controller dqn --model conv --observation counts", "needs the cells observation"),
        ("train --scenario double --controller dqn --observation count", "Did you mean 'counts'?"),
        ("train --scenario double --controller dqn --lr exp:1:0", "--lr needs a number"),
        ("train --scenario double --controller dqn --actors 0 --updates 5", "give --load-replay"),
        ("train --scenario double --controller dqn --replay-size 900000000", "GiB of memory"),
        ("train --scenario double --controller dqn --actor-priorities", "needs --prioritised"),
        ("train --scenario double --controller ppo --actors 0", "fresh experience only"),
        ("train --scenario double --controller dqn --ray-address here:1", "needs --backend ray"),
        ("train --resume nowhere", "nowhere is not a folder"),
        ("compare --scenario double --controllers greedy,sotl --baseline sotll", "Did you mean 'sotl'?"),
        ("tune --scenario double --controller random", "no options left to search"),
        ("plot nowhere", "nowhere is not a folder"),
    ],
)
def test_wrong_names_and_options(refused, words, expected):
    assert expected in refused(*words.split())
    assert not Path("runs").exists()


def test_results_are_never_overwritten(cli, refused):
    cli(*EVALUATE, "single", "--end", 60, "--out", "run")
    before = Path("run/episodes.csv").read_bytes()
    for command in (
        (*EVALUATE, "single"),
        ("train", "--controller", "dqn", "--scenario", "single"),
        ("compare", "--controllers", "greedy", "--scenario", "single"),
    ):
        assert "never overwritten" in refused(*command, "--out", "run")
    assert Path("run/episodes.csv").read_bytes() == before and record("run")["status"] == "done"


def test_a_missing_extra_gets_its_install_command(refused, monkeypatch):
    real = importlib.util.find_spec
    monkeypatch.setattr(
        importlib.util, "find_spec", lambda name: None if name in ("sumo_rl", "optuna", "ray") else real(name)
    )
    assert 'pip install ".[resco]"' in refused(*EVALUATE, "cologne8")
    assert 'pip install ".[tune]"' in refused("tune", "--scenario", "single", "--controller", "sotl")
    assert 'pip install ".[ray]"' in refused("train", "--scenario", "single", "--controller", "dqn", "--backend", "ray")


CONFIG = '# Straße\nscenario = "single"\ncontroller = "uniform"\nend = 100\nepisodes = 1\nmin-green = 7\ngreen = 9.5\n'


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_config_file_from_windows_reads_as_a_clean_one_and_flags_win(cli, encoding):
    Path("my.toml").write_bytes(CONFIG.replace("\n", "\r\n").encode(encoding))
    cli("evaluate", "--config", "my.toml", "--min-green", 8, "--out", "run")
    options = record("run")["options"]
    assert (options["green"], options["min_green"], options["end"], len(episodes("run"))) == (9.5, 8, "100", 1)


def test_paths_in_a_config_file_start_at_its_folder(cli):
    copy_of("plain_cross", "project/nets")
    Path("project/my.toml").write_text("scenario = 'nets\\scenario.sumocfg'")
    cli("evaluate", "--config", "project/my.toml", "--controller", "program", "--episodes", 1, "--out", "run")
    assert episodes("run")["vehicles"][0] == 218


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('scenario = "C:\\Users\\me\\a.sumocfg"', "single quotes"),
        ('scenario = "nets\\new.sumocfg"', "single quotes"),
        ("yellow = 3,5", "name = 2.5"),
        ("yelow = 3", "Did you mean '--yellow'?"),
        ("[timing]\nyellow = 3", "top level"),
        ("a = " + "[" * 5000, "not valid TOML"),
        ("#" * 2**21, "limit of 1 MiB"),
        ("", "holds no options"),
    ],
    ids=range(8),
)
def test_a_wrong_config_file(refused, text, expected):
    Path("my.toml").write_text(text)
    assert expected in refused(*EVALUATE, "single", "--config", "my.toml")
