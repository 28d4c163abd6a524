"""The manual keeps up with the code. `make site` checks its links."""

import re

import pytest
from helpers import ROOT

import tsc
from tools.docs import api, pages
from tsc.mdp.task import OBSERVATIONS, REWARDS

CONTROLLER_PAGES = pages.controller_pages()


def test_the_generated_pages_are_current():
    stale = [path.name for path, text in pages.generated_pages().items() if path.read_text("utf-8") != text]
    assert stale == [], "run `make docs`"


@pytest.mark.parametrize("name", CONTROLLER_PAGES)
def test_a_built_in_controller_has_a_page_with_an_example_its_paper_and_its_results(name):
    page = CONTROLLER_PAGES[name].read_text("utf-8")
    assert re.search(rf"^tsc-run .*(--controller {name}|runs/{name})\b", page, re.MULTILINE)
    assert "\n## Paper\n" in page
    assert "results.md#" in page


@pytest.mark.parametrize("name", CONTROLLER_PAGES)
def test_a_built_in_controller_is_in_the_overview_beside_its_page(name):
    assert f"]({name}.md)" in CONTROLLER_PAGES[name].with_name("README.md").read_text("utf-8")


def test_every_built_in_observation_and_reward_has_a_row():
    observations, _, rewards = (ROOT / "docs/reference/observations.md").read_text("utf-8").partition("\n## Rewards\n")
    assert [name for name in OBSERVATIONS if f"\n| `{name}` |" not in observations] == []
    assert [name for name in REWARDS if f"\n| `{name}` |" not in rewards] == []


def test_every_exported_name_is_in_the_reference():
    reference = api.api_page()
    assert [name for name in tsc.__all__ if f"`tsc.{name}`" not in reference] == ["__version__"]


def test_every_public_member_is_described():
    entries = [entry for section in api.SECTIONS.values() for entry in section]
    members = [(entry, name) for entry in entries for name in entry.members.split()]
    assert [f"{entry.title}.{name}" for entry, name in members if not api.member_text(entry.subject, name)] == []


def test_new_options_replace_only_what_is_between_the_markers(tmp_path):
    page = tmp_path / "rule.md"
    page.write_text("Before\n<!-- options -->\nold\n<!-- end of options -->\nAfter\n")
    assert (
        pages.with_options(page, r"new \1") == "Before\n<!-- options -->\n\nnew \\1\n\n<!-- end of options -->\nAfter\n"
    )


def test_a_page_without_markers_is_refused(tmp_path):
    page = tmp_path / "rule.md"
    page.write_text("No table here\n")
    with pytest.raises(SystemExit, match="needs the lines"):
        pages.with_options(page, "new")
