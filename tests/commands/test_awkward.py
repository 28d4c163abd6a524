"""Every command, through to its report or figure, on every kind of awkward scenario."""

from pathlib import Path

import pytest
from helpers import DATA, episodes, site_of
from PIL import Image

import tsc
from tsc.analysis import style

REFUSED = {"no_demand": "no vehicles", "no_signals": "no signals"}
FOLDERS = {folder.name: folder for kind in ("scenarios", "awkward") for folder in sorted((DATA / kind).iterdir())}


def is_drawn(file):
    with Image.open(file) as image:
        return len(image.convert("RGB").getcolors(2**24)) > 3


@pytest.mark.long
@pytest.mark.parametrize("name", [name for name in FOLDERS if name not in REFUSED])
@pytest.mark.usefixtures("no_workers")
def test_every_command(cli, monkeypatch, name):
    render = style.render  # a comparison's own test opens the PDF copies
    monkeypatch.setattr(style, "render", lambda figure, kind: render(figure) if kind == "png" else b"")
    before = sorted(FOLDERS[name].rglob("*"))
    place = ("--scenario", FOLDERS[name], "--end", site_of({"scenario": FOLDERS[name]}).scenario.begin + 150)
    assert "intergreens" in cli("inspect", *place, "--out", "seen").out
    cli("train", *place, "--episodes", 2, "--backend", "inline", "--out", "run")
    cli("evaluate", "--controller", "run", "--episodes", 1, "--trace", "--time-series", "--out", "test")
    cli("plot", "run", "test", "--out", "plots")
    cli("tune", *place, "--controller", "greedy", "--trials", 2, "--episodes", 1, "--workers", 1, "--out", "tuned")
    entries = "program,actuated,delay-based,tuned/best.toml,run"
    cli("compare", *place, "--controllers", entries, "--episodes", 2, "--workers", 1, "--out", "compared")
    cli("watch", "--controller", "run", "--gif", "run.gif", "--gif-seconds", 3)

    rows = episodes("compared")
    assert len(rows) == 10 and rows.groupby("seed")["vehicles"].nunique().tolist() == [1, 1]
    assert rows["delay"].iloc[8] == episodes("test")["delay"][0]
    assert ("person wait" in Path("compared/report.html").read_text(encoding="utf-8")) == ("persons" in rows)
    pictures = ["seen/network.png", "run.gif", *Path("plots").iterdir(), *Path("compared").rglob("*.png")]
    assert len(pictures) > 8 and all(map(is_drawn, pictures))
    assert sorted(FOLDERS[name].rglob("*")) == before
    assert {path.name for path in Path().iterdir()} == {"seen", "run", "test", "plots", "tuned", "compared", "run.gif"}


@pytest.mark.long
@pytest.mark.parametrize("name", REFUSED)
@pytest.mark.parametrize(
    "words",
    [
        "inspect",
        "train",
        "evaluate --controller greedy",
        "compare --controllers greedy",
        "tune --controller greedy",
        "watch --controller greedy --gif a.gif",
    ],
)
def test_every_command_says_why_there_is_nothing_to_run(refused, name, words):
    assert REFUSED[name] in refused(*words.split(), "--scenario", FOLDERS[name])


# The figures for `program` are those of plain SUMO.
RIGHT = {
    "late_flow_no_end": ("program", {"vehicles": 258, "arrived": 256, "delay": 38.70}),
    "saved_state": ("program", {"vehicles": 117, "delay": 49.50, "throughput": 738.95}),
    "option_as_text": ("program", {"vehicles": 166, "arrived": 115, "undeparted": 9, "delay": 47.40}),
    "vtype_teleport": ("program", {"teleports": 0, "delay": 40.57}),
    "never_triggered": ("program", {"vehicles": 218, "undeparted": 0, "delay": 42.57}),
    "passengers": ("program", {"persons": 80, "person_wait": 15.94}),
    "personinfo_output": ("program", {"persons": 80, "person_wait": 15.86, "person_wait_max": 52}),
    "net_detector_file": ("program", {"delay": 10.31}),
    "device_probability": ("program", {"delay": 40.50}),
    "stop_only_phase": ("greedy", {"arrived": 218, "gridlock": 0}),
    "depart_speed_dropped": ("greedy", {"vehicles": 300, "undeparted": 0}),
    "split_green_as_all_red": ("greedy", {"delay": 10.06}),
    "long_all_red": ("greedy", {"delay": 5.19}),
    "second_stop_line": ("greedy", {"gridlock": 0}),
    "link_without_green": ("greedy", {"gridlock": 0}),
}


@pytest.mark.long
@pytest.mark.parametrize("name", RIGHT)
def test_the_right_figures(name):
    controller, expected = RIGHT[name]
    row = tsc.evaluate(FOLDERS[name], controller, episodes=1, quiet=True).episodes.iloc[0]
    assert row[list(expected)].to_dict() == pytest.approx(expected, abs=0.006)
