"""docs/results.md agrees with the study files and the episodes behind it."""

import csv
import re
import tomllib
from pathlib import PurePath
from statistics import geometric_mean, mean

import pytest
from helpers import ROOT

FOLDER = ROOT / "benchmarks" / "studies"
RESULTS = ROOT / "benchmarks" / "results"
STUDIES = sorted([*FOLDER.glob("*.toml"), *FOLDER.glob("conditions/*.toml"), *FOLDER.glob("peak/*.toml")])
MADE_FIRST = r'"(bologna|cityflow|maps|peaks|runs)/|"chattanooga"|"monaco"'  # scenarios and runs that the user brings
SELF_CONTAINED = [study for study in STUDIES if not re.search(MADE_FIRST, study.read_text())]

PAGE = (ROOT / "docs" / "results.md").read_text("utf-8")
SECTIONS = dict(section.split("\n", 1) for section in re.split(r"^#+ ", PAGE, flags=re.MULTILINE)[1:])
GENERATED = "On generated peaks"  # its table sums up the scenarios
STUDY_FILE = r"tsc-run compare --config benchmarks/studies/(\S+)"
EPISODES_FILE = r"\(\.\./benchmarks/results/(\S+\.csv)\)"


def tables(section):
    """Each table of controllers as {(controller, heading): cell}, without the published figures."""
    for table in re.findall(r"^\| controller \|.*?\n(?=[^|]|\Z)", section, flags=re.MULTILINE | re.DOTALL):
        headings, _, *rows = ([cell.strip() for cell in line.split("|")[1:-1]] for line in table.splitlines())
        yield {
            (re.sub(r"\[(.*)\]\(.*\)| §", r"\1", label), heading): cell
            for label, *cells in rows
            if not label.startswith("*")
            for heading, cell in zip(headings[1:], cells, strict=True)
        }


def episodes_of(section):
    names = re.findall(EPISODES_FILE, section)
    return [row for name in names for row in csv.DictReader((RESULTS / name).read_text("utf-8").splitlines())]


def metrics_of(section):
    for name in re.findall(STUDY_FILE, section):
        metrics = tomllib.loads((FOLDER / name).read_text()).get("metric", "delay")
        yield from [metrics] if isinstance(metrics, str) else metrics


def measured(episodes, controller, heading, metric):
    """A cell's mean and its mark for gridlock. A heading is a `metric`, or a scenario with or without a remark."""
    rows = [row for row in episodes if row["controller"] == controller]
    if heading.startswith("`"):
        metric = heading.strip("`")
    else:
        rows = [row for row in rows if PurePath(row["scenario"]).name == heading.split(",")[0]]
    return f"{mean(float(row[metric]) for row in rows):.1f}" + "‡" * any(int(row["gridlock"]) for row in rows)


def test_each_table_of_controllers_follows_the_command_that_makes_it():
    named = set()
    for section in SECTIONS.values():
        before, table, _ = section.partition("\n| controller |")
        files = re.findall(STUDY_FILE, before)
        assert files or not table, section
        named |= {*files}
    assert named == {study.relative_to(FOLDER).as_posix() for study in STUDIES if tomllib.loads(study.read_text())}


@pytest.mark.parametrize(
    "title", [title for title, section in SECTIONS.items() if title != GENERATED and any(tables(section))]
)
def test_a_table_gives_the_means_and_the_gridlocks_of_its_episodes(title):
    section = SECTIONS[title]
    episodes, metrics = episodes_of(section), metrics_of(section)
    for table in tables(section):
        metric = next(metrics)
        shown = {key: re.sub(r" ± [\d.]+|[*†]", "", cell) for key, cell in table.items()}
        assert shown == {key: measured(episodes, *key, metric) for key in table}


def test_the_table_of_generated_peaks_sums_up_its_episodes():
    (table,) = tables(SECTIONS[GENERATED])
    episodes = episodes_of(SECTIONS[GENERATED])
    for controller in {row["controller"] for row in episodes}:
        rows = [row for row in episodes if row["controller"] == controller]
        delay = geometric_mean(float(row["delay"]) for row in rows)
        assert table[controller, "Delay, geometric mean"].strip("*") == f"{delay:.1f}"
        assert int(table[controller, "Scenarios with gridlock"]) == sum(int(row["gridlock"]) for row in rows)


def test_the_readme_gives_every_peak_and_ordinary_hour_with_its_gain_or_loss():
    (peak,), (ordinary,) = tables(SECTIONS["At the peak"]), tables(SECTIONS["In ordinary traffic"])
    table = peak | ordinary
    expected = []
    for case in {heading for _, heading in table}:
        controllers = ("program", "retimed", "actuated", "pretrained")
        *conventional, ours = delays = [re.search(r"[\d.]+", table[name, case])[0] for name in controllers]
        change = float(ours) / min(map(float, conventional)) - 1
        expected.append(" | ".join([*delays, f"{abs(change):.0%} {'less' if change < 0 else 'more'}"]))
    readme = (ROOT / "README.md").read_text("utf-8").replace("**", "")
    assert sorted(re.findall(r"^\| [^|]+ \| (.*% (?:less|more)) \|$", readme, flags=re.MULTILINE)) == sorted(expected)


def test_every_file_of_episodes_belongs_to_a_table():
    assert {*re.findall(EPISODES_FILE, PAGE)} == {
        path.relative_to(RESULTS).as_posix() for path in RESULTS.rglob("*.csv")
    }


@pytest.mark.long
@pytest.mark.parametrize("study", SELF_CONTAINED, ids=lambda path: path.stem)
def test_a_study_file_is_accepted(cli, study):
    assert re.search(r"\d trainings and [1-9]\d* test episodes", cli("compare", "--config", study, "--dry-run").out)
