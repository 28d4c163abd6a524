"""Each compiled loop gives what its plain version gives."""

import numpy as np
import plain.forecast
import plain.greedy
import plain.guard
import plain.outlook
import plain.time_loss
import plain.traffic
import pytest
from helpers import long, site_of, truth_of

from tsc.controllers.greedy import Greedy
from tsc.mdp.observations.forecast import Forecast
from tsc.mdp.observations.outlook import Outlook
from tsc.mdp.observations.prospect import Prospect
from tsc.mdp.rewards.time_loss import TimeLoss
from tsc.policies.guard import GridlockRules
from tsc.sensing.traffic import TrueTraffic
from tsc.sim.episode import Episode, Setup
from tsc.sim.layout import Layout

FAST = (TrueTraffic, Greedy, Forecast, Outlook, TimeLoss, GridlockRules)
PLAIN = (
    plain.traffic.Traffic,
    plain.greedy.Greedy,
    plain.forecast.Forecast,
    plain.outlook.Outlook,
    plain.time_loss.TimeLoss,
    plain.guard.GridlockRules,
)


def follower(layout, kinds, version=2):
    """A function from each truth of an episode to all that is computed from it."""
    traffic_of, greedy, forecast, outlook, time_loss, guard = kinds
    rule, guard = greedy(layout, Greedy.Options(), None), guard(layout)
    forecast, reward = forecast(Forecast.Options(version)), time_loss(TimeLoss.Options(cooperation=0.7))
    outlook, rng = outlook(), np.random.default_rng(0)

    def follow(truth):
        traffic = traffic_of(truth)
        found = {
            "passes": traffic.passes,
            "room": traffic.room,
            "forecast": forecast(traffic),
            "outlook": outlook(traffic),
            "reward": reward(traffic),
        }
        found["greedy"] = np.where(traffic.mask, rule.scores(traffic), -np.inf)
        tied = rng.integers(3, size=traffic.mask.shape).astype(float)
        found["best"] = traffic.best(tied)
        return found | {"guard": guard.choose(traffic, tied, found["best"] if rng.random() < 0.5 else None)}

    return follow


def compare(fast, slow):
    for name, values in fast.items():
        np.testing.assert_allclose(values, slow[name], rtol=1e-5, atol=1e-6, err_msg=name)


@pytest.fixture(scope="module")
def layout():
    """With links of every kind, which its own network lacks."""
    site, rng = site_of({"scenario": "corridor"}), np.random.default_rng(0)
    layout = Layout(site.signals, site.timing, 200)
    layout.link_coupled, layout.link_crossing = rng.random((2, *layout.link_coupled.shape)) < 0.2
    layout.on_red = (layout.service == 0) & (rng.random(layout.service.shape) < 0.1)
    return layout


def random_truths(layout, count):
    """Forty travellers come, go and return, with long waits, blocked exits and masks."""
    rng, links = np.random.default_rng(1), layout.flat_service.any(1).nonzero()[0]
    time, lost, places = 0.0, dict.fromkeys(range(40), 0.0), {}
    for _ in range(count):
        time += float(rng.choice([1, 1, 4, 12]))
        lost = {name: seconds + rng.random() for name, seconds in lost.items()}
        travellers = {}
        for name in rng.permutation(40)[: rng.integers(40)].tolist():
            if name not in places or rng.random() < 0.3:
                places[name] = (rng.choice(links), rng.choice(links) if rng.random() < 0.6 else -1)
            (link, onward), metres, stands = places[name], rng.uniform(0, 190), rng.random() < 0.4
            speed, wait = (0, rng.uniform(0, 350)) if stands else (rng.uniform(0, 16), 0)
            travellers[name] = (link, metres, speed, wait, onward, (metres + rng.uniform(5, 170)) * (onward >= 0))
        exits = [value for _ in range(6) for value in (rng.integers(len(layout.exit_lanes)) + 1, rng.uniform(0, 60))]
        truth = truth_of(layout, time, travellers, lost, rng.choice(links, rng.integers(8)), exits)
        phase, mask = rng.integers(layout.phase_count), layout.valid & (rng.random(layout.valid.shape) < 0.8)
        mask[layout.rows, rng.integers(layout.phase_count)] = True
        truth.signals = truth.signals._replace(phase=phase, mask=mask, elapsed=rng.uniform(-2, 30, layout.count))
        yield truth


@pytest.mark.parametrize("version", [1, 2])
def test_on_random_traffic(layout, version):
    fast, slow = (follower(layout, kinds, version) for kinds in (FAST, PLAIN))
    for truth in random_truths(layout, 150):
        compare(fast(truth), slow(truth))


@pytest.mark.parametrize(
    "kind", [lambda: Forecast(Forecast.Options()), Outlook, Prospect], ids=["forecast", "outlook", "prospect"]
)
def test_the_needed_rows_of_an_observation_are_those_of_the_whole(layout, kind):
    whole, partial, rng = kind(), kind(), np.random.default_rng(2)
    for truth in random_truths(layout, 150):
        needed = rng.random(layout.count) < 0.4
        assert np.array_equal(partial(TrueTraffic(truth), needed)[needed], whole(TrueTraffic(truth))[needed])


@pytest.mark.parametrize(
    "options",
    [{"scenario": "ingolstadt7", "end": 57800}, long({"scenario": "ingolstadt21", "end": 58800, "timing": "resco"})],
)
def test_on_a_city(options):
    site = site_of(options)
    fast, slow = (follower(site.layout, kinds) for kinds in (FAST, PLAIN))
    with Episode(site, Setup(1)) as episode:
        for truth in iter(episode.advance, None):
            compare(found := fast(truth), slow(truth))
            episode.request(found["greedy"].argmax(1))
