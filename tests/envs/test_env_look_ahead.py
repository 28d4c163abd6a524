"""The environments look ahead as a controller does."""

import pickle
from contextlib import closing

import pytest

import tsc
from tsc.envs import ParallelEnv, SingleSignalEnv


def test_the_parallel_environment_predicts_its_own_score():
    """The window is the whole episode."""
    with closing(ParallelEnv("double", timing="resco", end=150)) as env:
        env.reset(seed=1)
        first, second = env.agents
        kept, changed, as_array = env.look_ahead([{}, {first: 1}, [1, 0]], seconds=1000)
        while env.agents:
            infos = env.step({first: 1, second: 0})[-1]
    score = infos[first]["score"]
    assert changed.time_lost == pytest.approx(score["delay"] * score["vehicles"], abs=0.005 * score["vehicles"])
    assert changed.time_lost == as_array.time_lost != kept.time_lost
    assert changed.traffic.phase.tolist() == [1, 0]
    assert score["look_aheads"] == 3


def test_the_single_environment_follows_a_rule_from_a_script():
    class Second(tsc.Controller):
        def decide(self, traffic):
            return traffic.phase * 0 + 1

    with closing(SingleSignalEnv("single", timing="resco")) as env:
        with pytest.raises(tsc.RunError, match="reset"):
            env.look_ahead(0)
        env.reset(seed=1)
        with pytest.raises(tsc.InputError, match="phase 7"):
            env.look_ahead([0, 7])
        assert env.look_ahead(0, 30, then=Second).traffic.phase[0] == 1
        assert [future.traffic.phase[0] for future in env.look_ahead([0, 1], 30)] == [0, 1]


def test_a_future_can_be_sent_to_another_process_as_a_vector_environment_does():
    with closing(SingleSignalEnv("single")) as env:
        env.reset(seed=1)
        future = env.look_ahead(0)
    sent = pickle.loads(pickle.dumps(future))
    assert future.traffic.queue.any()
    assert sent.traffic.queue.tolist() == future.traffic.queue.tolist()
    assert pickle.loads(pickle.dumps(future)).time_lost == future.time_lost  # now that its traffic has been read


def test_an_error_in_a_rule_from_a_script_shows_only_the_users_traceback():
    class Broken(tsc.Controller):
        def decide(self, traffic):
            return 1 / 0

    with closing(SingleSignalEnv("single")) as env:
        env.reset(seed=1)
        with pytest.raises(tsc.RunError, match=r"(?s)your code raised.*in decide.*ZeroDivisionError") as raised:
            env.look_ahead(0, then=Broken)
    assert "foresight" not in str(raised.value)


def test_an_unknown_agent_and_real_sensors_get_a_message():
    with closing(ParallelEnv("single", sensors="camera")) as env:
        env.reset(seed=1)
        with pytest.raises(tsc.InputError, match="Unknown agent 'nobody'"):
            env.look_ahead({"nobody": 0})
        with pytest.raises(tsc.InputError, match="--sensors ideal"):
            env.look_ahead({})
