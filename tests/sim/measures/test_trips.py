"""The tables that a user's metric gets, against the records of the plain `sumo` program."""

from pathlib import Path
from xml.etree import ElementTree

import pandas as pd
import pytest
from helpers import DATA, ROOT, plain_sumo, policy_of, scenario, site_of

from tsc.runtime.episodes import RecordingOptions, run_episode
from tsc.sim.metrics import EMISSIONS


def episode(config, sumo_options=(), **options):
    site = site_of({"scenario": config, **options})
    recording = RecordingOptions(trips=True, sumo_options=dict(sumo_options))
    result = run_episode(site, policy_of({"controller": "program"}), 1, recording)
    return result.metrics, pd.DataFrame(result.trips.vehicles), pd.DataFrame(result.trips.pedestrians)


def test_the_table_has_every_vehicle_that_was_due_and_says_where_each_was_going():
    config = scenario("oversaturated")
    score, trips, pedestrians = episode(config, EMISSIONS, end=300)
    records = {trip["id"]: trip for trip in plain_sumo(config, 1, "--end", 300)}
    assert {(True, True), (True, False), (False, False)} == set(zip(trips["entered"], trips["arrived"], strict=True))
    delays = {name: float(trip["timeLoss"]) + float(trip["departDelay"]) for name, trip in records.items()}
    assert dict(zip(trips["id"], trips["delay"], strict=True)) == pytest.approx(delays)
    for name in ("delay", "travel_time", "stops"):
        assert round(trips[name].mean(), 4) == score[name]
    assert round(trips["co2_kg"].sum(), 4) == score["co2_kg"]
    assert trips["depart"].notna().equals(trips["entered"])
    assert (trips["arrival"].fillna(300) - trips["due"]).tolist() == pytest.approx(trips["travel_time"].tolist())
    flows = ElementTree.parse(config.with_suffix(".rou.xml")).iter("flow")
    ends = {flow.get("id"): (flow.get("from"), flow.get("to")) for flow in flows}
    expected = [ends[name.rpartition(".")[0]] for name in trips["id"]]
    assert list(zip(trips["origin"], trips["destination"], strict=True)) == expected
    assert pedestrians.empty

    manual = (ROOT / "docs" / "reference" / "measurement.md").read_text("utf-8")
    assert [name for name in [*trips, *pedestrians] if f"`{name}`" not in manual] == []


def test_the_two_tables_give_the_delay_of_people():
    score, trips, pedestrians = episode(scenario("pedestrian_crossings"), end=120, occupancy="passenger=1.5")
    assert len(pedestrians) == score["persons"]
    lost = (trips["delay"] * trips["people"]).sum() + pedestrians["wait"].sum()
    assert round(lost / (trips["people"].sum() + len(pedestrians)), 4) == score["person_delay"]


@pytest.mark.long
@pytest.mark.parametrize(
    ("config", "options"),
    [
        *((next(Path(DATA, "awkward", name).glob("*.sumocfg")), {}) for name in ("never_triggered", "saved_state")),
        (scenario("odd_ids"), {"sumo": "traci", "end": 100}),
        (scenario("clock_begin"), {"sumo_args": "--human-readable-time true"}),
        ("double", {"incidents": 3, "end": 600}),
    ],
)
def test_the_mean_delay_is_that_of_the_score(config, options):
    score, trips, _ = episode(config, **options)
    assert (len(trips), round(trips["delay"].mean(), 4)) == (score["vehicles"], score["delay"])
    assert "" not in {*trips["origin"], *trips["destination"]}
