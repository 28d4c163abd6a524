"""The command that a report gives for repeating its study."""

import shlex
from pathlib import Path

import numpy as np
import pytest
from helpers import InThisProcess

from tsc.cli.arguments import parse
from tsc.commands import compare
from tsc.config.sources import gather
from tsc.config.study.comparison import parse_study


def meaning(study):
    entries = {entry.key: entry.stored_options() for entry in study.entries}
    return study.stored_options(), entries, [(case.title, case.site) for case in study.cases]


@pytest.mark.parametrize(
    "keywords",
    [
        {"controllers": ["greedy", "dqn"], "hidden": [8, 4], "dueling": True, "double_q": False, "scale": 1 / 3},
        {"controllers": ["./a,b.toml"], "sumo_args": "--no-internal-links", "vary": ["scale=1,2", "end=60|90"]},
        {"controllers": ["dqn"], "sweep": {"hidden": [[8, 8], [4]]}, "vary": {"scale": np.array([0.5, 1])}},
        {"entries": {"Long greens": {"controller": "uniform", "green": 40, "guard": None}, "Short": Path("sotl")}},
        {"config": "paper/study.toml", "episodes": 3},
        {"config": "paper/study.toml", "vary": {"incidents": range(2)}},
    ],
)
def test_it_means_the_same_study(keywords):
    Path("paper").mkdir()
    Path("paper/study.toml").write_text("episodes = 2\nvary.scale = [2]\n[entries.Ours]\ncontroller = 'sotl@low.toml'")
    Path("paper/low.toml").write_text("theta = 9")
    Path("a,b.toml").write_text("controller = 'sotl'")
    study = parse_study(gather({"scenario": "single", **keywords}), InThisProcess())

    command, _, file = study.command.partition("\n\n# ")
    if file:
        name, _, text = file.partition("\n")
        Path(name).write_text(text)
    typed = parse("tsc-run compare", "", compare, shlex.split(command)[2:])
    assert meaning(parse_study(gather(typed), InThisProcess())) == meaning(study)
