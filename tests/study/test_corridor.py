"""The corridor that tsc finds or a user names, and who the report says is worse off."""

import re
from pathlib import Path

import pytest
from arterial import MAIN, build, flow
from helpers import scenario, site_of

import tsc
from tsc.scenario.corridor import settle_corridor, settle_corridors
from tsc.scenario.road_graph import graph_of

pytestmark = pytest.mark.usefixtures("no_workers", "no_figures")


@pytest.fixture(scope="module")
def config(tmp_path_factory):
    """Most traffic passes B and C, and turns off before A."""
    routes = '<vType id="bus" vClass="bus"/>' + flow("EC CB Bn", 600) + flow("WA AB Bs", 50)
    return build(tmp_path_factory.mktemp("street"), routes + flow("nC Cs", 150, more='type="bus"'), 400)


@pytest.fixture(scope="module")
def street(config):
    return site_of({"scenario": str(config)}).scenario


def signals_of(corridor):
    return ["".join(line.signal for line in direction.stop_lines) for direction in corridor]


@pytest.mark.parametrize(
    ("named", "expected"),
    [((), ["BC", "CB"]), (("C", "A"), ["CBA", "ABC"]), (("A", "B"), ["AB", "BA"]), ((MAIN.upper(),), ["ABC", "CBA"])],
)
def test_the_corridor_follows_the_traffic_unless_it_is_named(street, named, expected):
    assert signals_of(settle_corridor(street, named)) == expected


def test_a_scenario_without_the_named_corridor_has_its_own_and_one_signal_has_none(street):
    lone = site_of({"scenario": str(scenario("plain_cross"))}).scenario
    corridors = settle_corridors({"lone": lone, "street": street}, ("A", "C"))
    assert {name: signals_of(found) for name, found in corridors.items()} == {"lone": [], "street": ["ABC", "CBA"]}


@pytest.mark.parametrize(
    ("named", "cause"),
    [
        ("A,X", "has no signal 'X'"),
        ("A", "two or more different signals"),
        ("A,C,B", "in that order"),
        ("High Street", "no street or signal 'High Street'"),
        ("007", "does not connect two signals"),
    ],
)
def test_a_wrong_corridor_is_refused_before_any_episode(refused, config, named, cause):
    assert cause in refused(
        "compare", "--scenario", config, "--controllers", "program", "--corridor", named, "--out", "x"
    )
    assert not Path("x").exists()


@pytest.mark.long
def test_the_report_names_those_who_lose_beyond_noise(config):
    """Long greens for the main street cost the buses of a side street."""
    Path("main.py").write_text(
        "import tsc\nclass Main(tsc.Controller):\n    def decide(self, traffic):\n        return traffic.phase * 0\n"
    )
    result = tsc.compare(config, ["program", "main.py:Main"], episodes=6, workers=1, quiet=True, corridor="A,C")
    page = result.report.read_text()
    table = re.search(r'<table class="movements losers">.*?</table>', page, re.DOTALL)[0]
    worse = re.findall(r'<td class="words">([^<]*)</td>.*<strong>worse</strong>', table)
    assert [who.split(" on ")[0] for who in worse] == ["class bus, whole trips", "from the north"]
    assert page.count('<svg class="diagram"') == 4
    assert "nobody drove some part of it" in page


def test_a_corridor_ends_with_a_turn_if_nobody_goes_straight_on(street):
    eastwards, westwards = settle_corridor(street, ())
    movements = graph_of(street).movements
    assert movements[westwards.stop_lines[-1].movement].roads == ("CB", "Bn")
    assert movements[eastwards.stop_lines[-1].movement].roads == ("BC", "CE")
