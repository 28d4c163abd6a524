"""What the default learner sees and is paid."""

import numpy as np
import pytest
from helpers import decisions_of, long, scenario, scene, site_of, task_of
from hypothesis import given
from hypothesis import strategies as st

from tsc.mdp.decisions import Decisions
from tsc.mdp.observations._crossing import crossing_times
from tsc.mdp.observations._forecast_features import FEATURES, PRIOR
from tsc.mdp.observations.forecast import Forecast
from tsc.mdp.rewards.time_loss import TimeLoss
from tsc.sensing.sensors import ideal
from tsc.sim.episode import Episode, Setup
from tsc.sim.layout import Layout

PLAIN = {"cooperation": 0, "spill_weight": 0, "overdue_weight": 0, "entry_bonus": 0}


@pytest.fixture(scope="module")
def layout():
    return site_of({"scenario": "double", "end": 300}).layout


def features(layout, traffic):
    """By name: [S, P, width]."""
    blocks = Forecast(Forecast.Options())(traffic)[:, : layout.phases * len(PRIOR)].reshape(2, layout.phases, -1)
    ends = np.cumsum([len(weights) for weights in FEATURES.values()])
    return dict(zip(FEATURES, np.split(4 * np.expm1(blocks / 2), ends[:-1], 2), strict=True))


@given(st.lists(st.tuples(st.integers(0, 23), st.floats(0, 200), st.floats(0, 20)), max_size=12))
def test_crossing_times_equal_a_drive_in_small_steps(layout, travellers):
    traffic = scene(layout, 0, {at: (*row, 0) for at, row in enumerate(travellers)})
    expected, last = {}, {}
    for at, (link, metres, speed) in sorted(enumerate(travellers), key=lambda pair: pair[1][1]):
        top = max(min(layout.link_speed.ravel()[link], 14), speed)
        alone = np.searchsorted(np.minimum(speed + 2 * np.arange(0, 40, 0.005), top).cumsum() * 0.005, metres) * 0.005
        lane = layout.flat_approach[link]
        expected[at] = last[lane] = max(alone, last.get(lane, -2) + 2)
    assert crossing_times(traffic) == pytest.approx([expected[at] for at in range(len(travellers))], abs=0.02)


def test_each_vehicle_counts_for_the_phases_that_would_let_it_cross(layout):
    green, red, beyond = (int((layout.service[row, phase] == 1).argmax()) for row, phase in ((0, 0), (0, 1), (1, 1)))
    travellers = {"a": (green, 0, 10, 0), "b": (red, 0, 0, 30), "c": (red, 7, 0, 30, layout.links + beyond, 29)}
    found = features(layout, scene(layout, 0, travellers, inside=[red]))
    assert found["crossing"].sum(2) == pytest.approx(np.array([[1, 2], [0, 0]]), abs=1e-5)
    assert found["crossing, by speed"].sum(2)[0] == pytest.approx([1, 0])
    assert found["minutes stood, by all and by the first in each lane"][0, :, 0] == pytest.approx([0, 1])
    assert found["close signal ahead is red, yielding, green"][0, 1] == pytest.approx([1, 0, 0])
    assert found["have green already"][0, :, 0] == pytest.approx([1, 0])
    assert found["left for the best next phase"][0, :, 0] == pytest.approx([2, 1])
    coming = found["coming from another signal's green, and from its red"][1]
    assert coming[1, 2:].sum() == pytest.approx(1) == coming.sum()
    assert found["standing in the junction: in the phase's way, and on its links"][0].round(4).tolist() == [
        [2, 0],
        [0, 2],
    ]


def test_the_usual_flow_is_that_of_the_vehicles_that_came_into_view(layout):
    forecast, link = Forecast(Forecast.Options()), int((layout.service[0, 0] == 1).argmax())
    for step in range(600):  # a new vehicle every 5 s, each seen twice
        row = forecast(scene(layout, 5 * step, {step + at: (link, 50 + 50 * at, 10, 0) for at in range(2)}))
    names = task_of(layout, {"observation": "forecast"}).spaces.features
    column = names.index("forecast/served/phase 0/usual flow: all, out of sight, yielding, gaining green/0")
    assert 4 * np.expm1(row[0, column] / 2) == pytest.approx(2, rel=0.01)


@pytest.mark.parametrize("sumo", ["libsumo", "traci"])
def test_the_reward_adds_up_to_the_delay_that_is_scored(sumo):
    site = site_of({"scenario": scenario("plain_cross"), "timing": "resco", "end": 600, "sumo": sumo})
    decisions = Decisions(task_of(site.layout, {"reward": "time-loss", **PLAIN}), durations=False)
    with Episode(site, Setup(1)) as episode:
        decisions.follow(episode)
        for traffic in decisions_of(episode):
            decisions.accrue(episode.look())
            episode.request(traffic.next_in_cycle() if traffic.time % 30 == 0 else traffic.phase)
        decisions.accrue(episode.look())
        figures = episode.finish().metrics
    assert 0.85 < -decisions.total.sum() / (figures["delay"] * figures["vehicles"]) <= 1


def paid(layout, scenes, **options):
    """The reward of the last 10 s."""
    reward = TimeLoss(TimeLoss.Options(**PLAIN | options))
    return [10 * reward(scene(layout, 10 * step, *parts)) for step, parts in enumerate(scenes)][-1].tolist()


def test_close_signals_share_a_loss_and_pay_extra_for_standing_between_them(layout):
    coupled, onward = Layout(layout.signals, layout.timing, 200), layout.links + 1
    coupled.link_coupled[1, 1] = True
    scenes = [({"a": (1, 5, 0, 3, onward, 35)}, {"a": 3}), ({"a": (onward, 1, 0, 2)}, {"a": 9})]
    assert paid(coupled, scenes) == [-6, 0] and paid(coupled, scenes, cooperation=0.5) == [-6, -3]
    scenes.append(({"a": (onward, 1, 0, 12)}, {"a": 19}))
    assert paid(coupled, scenes, cooperation=0.5) == [-5, -10] and paid(coupled, scenes, spill_weight=2) == [-20, -30]
    far = [({"a": (1, 5, 0, 3, onward, 150)}, {"a": 3}), *scenes[1:]]
    assert paid(layout, far, cooperation=0.5, spill_weight=2) == [0, -10]


def test_a_vehicle_that_has_passed_is_charged_until_it_is_up_to_speed(layout):
    scenes = [({"a": (1, 5, 0, 3)}, {"a": 3}), *(({}, {"a": lost}) for lost in (7, 8, 20))]
    assert [paid(layout, scenes[:count]) for count in (2, 3, 4)] == [[-4, 0], [-1, 0], [0, 0]]


@pytest.mark.parametrize(("wait", "cost"), [(50, 0), (135, 30), (900, 60)])
def test_a_long_wait_costs_extra(layout, wait, cost):
    assert paid(layout, [({"a": (1, 1, 0, wait)},)] * 2, overdue_weight=6) == pytest.approx([-cost, 0])


@pytest.mark.parametrize(("queue", "bonus"), [(3, 0), (30, 40 * 2)])
def test_letting_vehicles_into_an_approach_pays_only_when_it_is_full(layout, queue, bonus):
    def after(served):
        scenes = [(dict.fromkeys(range(first, first + queue), (1, 7, 0, 0)),) for first in (0, served)]
        return paid(layout, scenes, entry_bonus=40)[0]

    assert after(2) - after(0) == pytest.approx(bonus)


@pytest.mark.parametrize(
    ("version", "timing", "least", "most"),
    [(2, "resco", 0.92, 1), long(2, "network", 0.99, 1.01), long(1, "resco", 0.4, 0.55)],
)
def test_the_usual_flow_counts_a_vehicle_at_every_signal_that_it_comes_to(version, timing, least, most):
    site = site_of({"scenario": "ingolstadt7", "end": 58200, "timing": timing})
    forecast, counted, met = Forecast(Forecast.Options(version)), 0, set()

    class EverySecond:
        period = 1.0

        def observe(self, episode):
            traffic = ideal(episode.look())
            met.update(zip(traffic.ids, traffic.signal.tolist(), strict=True))

    with Episode(site, Setup(1), EverySecond()) as episode:
        for traffic in decisions_of(episode):
            counted += forecast._arrivals(traffic).sum()
            episode.request(traffic.best(traffic.per_phase(traffic.per_link())))
    assert least < counted / len(met) < most
