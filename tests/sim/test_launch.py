"""Where SUMO writes a scenario's own outputs."""

from pathlib import Path
from xml.etree import ElementTree

import pytest
from helpers import (
    QUICK,
    copy_of,
    edit,
    episodes,
    mean_delay,
)

import tsc


def test_own_outputs_go_to_a_folder_per_episode_and_nothing_to_the_scenario():
    config = copy_of("own_outputs", "with, a comma")
    before = sorted(config.parent.iterdir())
    tsc.evaluate(config, "greedy", episodes=2, workers=2, out="run", quiet=True)
    assert sorted(config.parent.iterdir()) == before
    for seed in (1, 2):
        folder = Path(f"run/sumo/test-{seed}")
        assert sorted(path.name for path in folder.iterdir()) == ["run1_loop.xml", "run1_summary.xml", "run1_trips.xml"]
        trips = [trip.attrib for trip in ElementTree.parse(folder / "run1_trips.xml").iter("tripinfo")]
        assert mean_delay(trips) == pytest.approx(episodes("run")["delay"][seed - 1], abs=1e-4)


def test_an_included_file_keeps_its_outputs_out_of_the_scenario_too():
    config = copy_of("own_outputs")
    (config.parent / "outer.add.xml").write_text('<additional><include href="detectors.add.xml"/></additional>')
    edit(config, "detectors.add.xml", "outer.add.xml")
    tsc.train(config, "dqn", episodes=1, end=100, out="run", **QUICK)
    assert not list(config.parent.glob("*loop.xml")) and len(list(Path("run/sumo").glob("train-*/run1_loop.xml"))) == 1
