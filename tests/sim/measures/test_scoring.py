"""An episode scores as plain SUMO does."""

from xml.etree import ElementTree

import pytest
from figures import FIGURES
from helpers import (
    copy_of,
    edit,
    log,
    long,
    mean_delay,
    plain_sumo,
    scenario,
    site_of,
)

import tsc
from tsc.errors import DiskError, InputError
from tsc.scenario import catalog
from tsc.sim.episode import Episode, Setup
from tsc.sim.measures.scoring import _read


@pytest.mark.parametrize("name", FIGURES)
def test_program_gives_the_figures_of_plain_sumo(name):
    row = tsc.evaluate(scenario(name), "program", episodes=1, seed=1, quiet=True).episodes.iloc[0]
    assert (row.vehicles, row.undeparted, row.arrived, round(row.delay, 2)) == FIGURES[name][:4]
    assert {len(signal.plan.greens) for signal in site_of({"scenario": scenario(name)}).signals} == {FIGURES[name][4]}


@pytest.mark.parametrize("sumo", ["libsumo", "traci"])
@pytest.mark.parametrize("name", ["double", long("cologne1")])
def test_program_repeats_plain_sumo(name, sumo):
    trips = plain_sumo(catalog.locate(name), 1)
    row = tsc.evaluate(name, "program", episodes=1, sumo=sumo, quiet=True).episodes.iloc[0]
    assert (row.vehicles, row.delay) == (len(trips), pytest.approx(mean_delay(trips), abs=1e-4))
    waits = sorted(float(trip["waitingTime"]) for trip in trips)
    assert row.wait_max == waits[-1] and waits[int(0.94 * len(waits))] <= row.wait_p95 <= waits[int(0.96 * len(waits))]
    assert row.stops == pytest.approx(sum(int(trip["waitingCount"]) for trip in trips) / len(trips), abs=1e-4)


def test_options_that_would_flatter_the_score_are_overridden():
    config = copy_of("oversaturated")
    edit(config, "</configuration>", '<max-depart-delay value="30"/><time-to-teleport value="30"/></configuration>')
    run = tsc.evaluate(config, "program", episodes=1, quiet=True)
    assert round(run.episodes["delay"][0], 2) == FIGURES["oversaturated"][
        3
    ] and "max-depart-delay=30 is replaced" in log(run)


def test_gridlock_is_300_seconds_of_standing():
    config = copy_of("plain_cross")
    edit(config.parent / "scenario.net.xml", 'duration="42" state="GGg', 'duration="900" state="GGg')
    stood = max(float(trip["waitingTime"]) for trip in plain_sumo(config, 1, "--end", 400))
    for seconds, gridlock in ((299, 0), (300, 1)):
        row = tsc.evaluate(config, "program", episodes=1, end=400 - stood + seconds, quiet=True).episodes.iloc[0]
        assert (row.wait_max, row.gridlock) == (seconds, gridlock)


def test_scale_end_sumo_args_and_co2_take_effect():
    def row(**options):
        return tsc.evaluate(scenario("plain_cross"), "program", episodes=1, quiet=True, **options).episodes.iloc[0]

    assert row(scale=2).vehicles == pytest.approx(2 * 218, rel=0.03) and row(end=300).vehicles == pytest.approx(
        109, abs=6
    )
    slow = plain_sumo(scenario("plain_cross"), 1, "--step-length", 0.5, "--device.emissions.probability", 1)
    grams = sum(float(entry.get("CO2_abs")) for entry in ElementTree.parse("plain.xml").iter("emissions")) / 1000
    scored = row(sumo_args="--step-length 0.5", co2=True)
    assert (scored.delay, scored.co2_kg) == pytest.approx((mean_delay(slow), grams / 1000), abs=1e-3)


def test_a_road_id_that_sumo_does_not_escape_is_named_and_not_taken_for_a_full_disk(tmp_path):
    original = catalog.locate("single")
    for file in original.parent.glob("single.*"):
        (tmp_path / file.name).write_text(file.read_text().replace("W1-A1", "Main&amp;5th"))
    with Episode(site_of({"scenario": tmp_path / original.name, "end": 60}), Setup(1, programs="")) as episode:
        episode.advance()
        with pytest.raises(InputError, match=r"Main&5th.* Rename that road"):
            episode.finish()


def test_records_that_end_anywhere_too_soon_are_blamed_on_the_disk(tmp_path):
    whole = '<tripinfos>\n<!-- made by SUMO -->\n<tripinfo id="Straße" depart="0.00"/>\n</tripinfos>'.encode()
    for length in range(len(whole)):
        (tmp_path / "trips.xml").write_bytes(whole[:length])
        with pytest.raises(DiskError):
            _read(tmp_path / "trips.xml")
