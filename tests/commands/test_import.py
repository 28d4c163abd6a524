"""What all importers share. tests/importers/ tests each of them."""

import gzip
import os
import shlex
from dataclasses import dataclass
from pathlib import Path
from types import SimpleNamespace

import pytest
from helpers import plain_sumo
from small_map import write_map

import tsc
from tsc.importers import tools
from tsc.importers.report import Report, Table
from tsc.scenario.foreign import kind_of

TEXTS = {
    "osm": '<?xml version="1.0"?>\n<!-- a map -->\n<osm version="0.6"></osm>',
    "cityflow": ' [\n {"route": ["intid"]}]',
    "counts": "[Main Street]\nDate;Time;IntId;NBL\n",
    None: '<configuration><net-file value="intid.osm.net.xml"/></configuration>',
}


def replace_importers(monkeypatch, **modules):
    monkeypatch.setattr("tsc.commands.import_scenario.IMPORTERS", modules)
    monkeypatch.setattr("tsc.commands.import_scenario.importer", modules.get)


def test_the_folder_is_a_plain_scenario_that_can_be_moved(cli):
    Path("a, b.osm.xml.gz").write_bytes(gzip.compress(write_map().read_bytes()))
    out = cli("import", "a, b.osm.xml.gz", "--out", "new/my town, 2").out
    folder = Path("new/my town, 2")
    files = {"my_town_2.sumocfg", "network.net.xml", "demand.rou.xml", "network.png", "import.txt"}
    assert set(os.listdir(folder)) == files and sorted(os.listdir()) == ["a, b.osm.xml.gz", "new", "town.osm"]
    assert out.startswith((folder / "import.txt").read_text()) and "Made:" in out and "Guessed:" in out
    assert (folder / "network.png").read_bytes().startswith(b"\x89PNG")
    assert shlex.split(out.splitlines()[-1])[:4] == ["tsc-run", "compare", "--scenario", f"{folder}/"]
    assert not any(b"tsc-import" in file.read_bytes() for file in folder.iterdir())
    folder.rename("moved")
    trips = plain_sumo("moved/my_town_2.sumocfg", 1, "--end", 120)
    assert len(trips) > 10
    cli("evaluate", "--scenario", "moved", "--controller", "greedy", "--episodes", 1, "--end", 60)


def test_python_imports_into_a_folder_named_after_the_file_and_prints_a_table(monkeypatch, capfd, no_pictures):
    from tsc.importers import osm

    def convert(files, folder, options):
        osm.convert(files, folder, options)
        return Report(dropped=["A ferry."], table=Table("Fit", ["turn", "GEH"], [["NBL", 0.5]]), flags="--end 9")

    replace_importers(monkeypatch, osm=SimpleNamespace(Options=osm.Options, convert=convert))
    Path("town").mkdir()
    assert tsc.import_scenario(write_map()) == Path("town") and Path("town/town.sumocfg").is_file()
    out = capfd.readouterr().out
    assert out.startswith("Dropped:\n  - A ferry.\n\nFit\nturn  GEH\n") and out.endswith(" --end 9\n")


@pytest.mark.parametrize("kind", TEXTS)
@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
@pytest.mark.parametrize("pack", [bytes, gzip.compress])
def test_a_file_is_known_by_its_content(kind, encoding, pack):
    Path("download").write_bytes(pack(TEXTS[kind].encode(encoding)))
    assert kind_of(Path("download")) == kind


@pytest.mark.parametrize("kind", ["osm", "cityflow", "counts"])
def test_scenario_answers_such_a_file_with_the_import_command(refused, kind):
    Path("-it's $HOME.x").write_text(TEXTS[kind])
    message = refused("evaluate", "--controller", "greedy", "--scenario=-it's $HOME.x")
    words = shlex.split(message[message.index("tsc-run") :])
    assert words == ["tsc-run", "import", "./-it's $HOME.x", "--out", "./-it's $HOME"]


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"", "is empty"),
        (b"hello", "neither OpenStreetMap"),
        (b"<net/>", "give them to --scenario"),
        (b"\0\0\0\r\n\tOSMHeader", "osmium cat"),
        (b"PK\x03\x04", "Unpack it if it is a zip file"),
        (b'{"version": 0.6, "osm3s": {}}', "OpenStreetMap XML"),
        (gzip.compress(b"<osm>" + bytes(range(256)) * 99, mtime=0)[:-9], "cut gzip"),
        (b"<osm></osm>", "given"),
    ],
    ids=lambda value: value if isinstance(value, str) else "",
)
def test_a_bad_file_leaves_nothing_behind(refused, content, cause):
    Path("given").write_bytes(content)
    assert cause in refused("import", "given", "--out", "new/town") and os.listdir() == ["given"]


def test_bad_commands_are_refused(refused, monkeypatch):
    from tsc.importers import osm

    @dataclass(frozen=True)
    class Options:
        minutes: int = 60

    replace_importers(monkeypatch, osm=osm, counts=SimpleNamespace(Options=Options))
    write_map()
    Path("counts.csv").write_text(TEXTS["counts"])
    assert "needs a file" in refused("import")
    assert "gone.osm does not exist" in refused("import", "gone.osm")
    assert "one kind at a time" in refused("import", "town.osm", "counts.csv")
    assert "--minutes is for a table of turning counts" in refused("import", "town.osm", "--minutes", 5)
    assert "--lefthand is for an OpenStreetMap file" in refused("import", "counts.csv", "--lefthand")
    for taken in (".", "counts.csv"):
        assert "nothing is ever overwritten" in refused("import", "town.osm", "--out", taken)
    assert "cannot be written to" in refused("import", "town.osm", "--out", "counts.csv/town")
    monkeypatch.setattr(tools, "MAX_BYTES", 100)
    assert "the limit for an import" in refused("import", "town.osm")
    assert sorted(os.listdir()) == ["counts.csv", "town.osm"]


def test_a_tool_that_fails_or_takes_too_long_is_blamed_on_the_file(monkeypatch):
    with pytest.raises(tsc.InputError, match=r"netconvert cannot convert my\.osm: .*gone\.osm"):
        tools.run_tool("netconvert", "--osm-files", "gone.osm", folder=Path(), source="my.osm")
    monkeypatch.setattr("tsc.scenario.install.LOAD_SECONDS", 1e-6)
    with pytest.raises(tsc.InputError, match=r"routeSampler\.py did not finish with my\.csv"):
        tools.run_tool("routeSampler.py", "--help", folder=Path(), source="my.csv")
