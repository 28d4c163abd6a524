"""Results under their fingerprints."""

import shutil
from pathlib import Path

import pytest
from helpers import DAMAGES, damaged, record

import tsc
from tsc.plugins.code import Code
from tsc.plugins.files import digest
from tsc.store.results import RESULT, Results, fingerprint

KEY = fingerprint("some work")


def stored():
    return Results(Path("all"), "**/*.json")


def keep(label, **content):
    results = stored()
    return results.keep(results.new_place(Path(label), KEY, ".json"), KEY, {"reads": {}} | content).place


def test_a_fingerprint_ignores_the_order_of_a_dictionary_and_nothing_else():
    assert fingerprint({"a": 1, "b": 2}) == fingerprint({"b": 2, "a": 1})
    different = [("a", "b"), ("b", "a"), ("ab",), (["a", "b"],), (1,), ("1",), (None,), ()]
    assert len({fingerprint(*parts) for parts in different}) == len(different)


def test_a_result_is_found_by_its_fingerprint_whatever_its_label():
    place = keep(f"town/entry-{fingerprint('other')}/7", delay=3)
    assert stored().find(KEY, None) == (place, {"reads": {}, "delay": 3})
    assert stored().find(fingerprint("other"), None) is None


def test_no_place_is_given_twice():
    first = keep("a", delay=1)
    results = stored()
    assert len({first, *(results.new_place(Path("a"), KEY, ".json") for _ in range(2))}) == 3


def test_results_that_read_other_files_stay_side_by_side(tmp_path):
    Path("mine.py").touch()
    for weight in "12":
        Path("weight.txt").write_text(weight)
        keep("a", weight=weight, reads={"<code>/weight.txt": digest("weight.txt")})

    def found_with(weight):
        Path("weight.txt").write_text(weight)
        (tmp_path / weight).mkdir()
        found = stored().find(KEY, Code.of_files([tmp_path / "mine.py"], tmp_path / weight))
        return found and found.content["weight"]

    assert [found_with(weight) for weight in "213"] == ["2", "1", None]


@pytest.mark.parametrize("damage", DAMAGES)
def test_a_damaged_result_counts_as_missing_until_its_work_is_done_again(damage):
    place = keep("a", delay=1)
    damaged(place, damage)
    results = stored()
    assert results.find(KEY, None) is None
    assert results.damaged == {place}

    keep("b", delay=2)
    results = stored()
    assert results.find(KEY, None).content["delay"] == 2
    assert not results.damaged


def test_a_folder_is_done_only_with_its_file_and_is_taken_up_once():
    folder = Results(Path("all"), "*").new_place(Path("a"), KEY)
    folder.mkdir(parents=True)
    results = Results(Path("all"), "*")
    assert results.find(KEY, None) is None
    assert results.take_unfinished(KEY, lambda _: False) is None
    assert [results.take_unfinished(KEY, lambda _: True) for _ in range(2)] == [folder, None]

    results.keep(folder, KEY, {"reads": {}})
    assert (folder / RESULT).is_file()
    assert Results(Path("all"), "*").take_unfinished(KEY, lambda _: True) is None


def test_a_studys_training_goes_by_its_label_until_it_has_two_versions(trained, refused):
    shutil.copytree(trained, "dqn/seed-0-0123456789abcdef")
    test = tsc.evaluate(controller="dqn/seed-0", episodes=1, end=30, quiet=True)
    assert record(test)["subject"] == "dqn/seed-0-0123456789abcdef"
    shutil.copytree(trained, "dqn/seed-0-fedcba9876543210")
    assert "several versions" in refused("evaluate", "--controller", "dqn/seed-0")
