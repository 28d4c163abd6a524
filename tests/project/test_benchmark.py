"""The study files behind docs/results.md."""

import re
import tomllib

import pytest
from helpers import ROOT

FOLDER = ROOT / "benchmarks" / "studies"
STUDIES = sorted([*FOLDER.glob("*.toml"), *FOLDER.glob("conditions/*.toml"), *FOLDER.glob("peak/*.toml")])
MADE_FIRST = r'"(bologna|cityflow|peaks|runs)/|"chattanooga"'  # scenarios and runs that the user brings
SELF_CONTAINED = [study for study in STUDIES if not re.search(MADE_FIRST, study.read_text())]


def test_each_table_of_controllers_follows_the_command_that_makes_it():
    named = set()
    for section in re.split(r"^#+ ", (ROOT / "docs" / "results.md").read_text("utf-8"), flags=re.MULTILINE):
        before, table, _ = section.partition("\n| controller |")
        files = re.findall(r"tsc-run compare --config benchmarks/studies/(\S+)", before)
        assert files or not table, section
        named |= {*files}
    assert named == {study.relative_to(FOLDER).as_posix() for study in STUDIES if tomllib.loads(study.read_text())}


@pytest.mark.long
@pytest.mark.parametrize("study", SELF_CONTAINED, ids=lambda path: path.stem)
def test_a_study_file_is_accepted(cli, study):
    assert re.search(r"Still to run: \d+ trainings and [1-9]", cli("compare", "--config", study, "--dry-run").out)
