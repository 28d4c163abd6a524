"""The hub's rules, with real workers stepped by hand in one process."""

import numpy as np
import pytest
from helpers import job_of

from tsc.backends.team import AwakeClock, make_worker, worker_names
from tsc.runtime.hub.hub import Hub
from tsc.runtime.messages import EpisodeRecord, ProgressRows, Step, TrainingState


class Spy:
    """Passes calls to the hub and keeps them."""

    def __init__(self, hub):
        self.hub, self.calls = hub, []

    def __getattr__(self, name):
        def call(*arguments):
            self.calls.append((name, arguments, getattr(self.hub, name)(*arguments)))
            return self.calls[-1][2]

        return call


@pytest.fixture
def team():
    made = []

    def start(controller, **options):
        job = job_of(
            {"scenario": "double", "controller": controller, "actors": 2, "learners": 2, "episodes": 50, **options}
        )
        spy = Spy(Hub(job, TrainingState({})))
        made.extend(make_worker(name, job, spy) for name in worker_names(job))
        for worker in made:
            worker.setup()
        return spy, made[2:], made[:2]

    yield start
    for worker in reversed(made):
        worker.close()


def drain(learners):
    for _ in range(1000):
        if all([learner.step() is Step.WAITING for learner in learners * 2]):  # noqa: C419 - each must step
            return
    raise AssertionError("the learners never stop")


def gathered(spy):
    reports = [arguments[1] for name, arguments, _ in spy.calls if name == "exchange"]
    return sum(report.experience.transitions.mean() for report in reports if report.experience)


def test_no_actor_acts_until_every_learner_has_published(team):
    spy, actors, learners = team("dqn")
    drain(learners[:1])
    assert [actor.step() for actor in actors * 3] == [Step.WAITING] * 6 and not spy.poll().started
    drain(learners)
    assert [actor.step() for actor in actors] == [Step.WORKED] * 2
    first, second = (answer.assignment for name, _, answer in spy.calls[-2:])
    assert (first.kind, first.skip, second.kind, second.skip) == ("train", 0, "stagger", 900)


def test_the_update_ratio_binds_both_sides_and_learners_keep_in_step(team):
    spy, (actor,), learners = team("dqn", actors=1, warmup=20, update_ratio=2)
    drain(learners)
    steps = [actor.step() for _ in range(30)]
    assert steps[-1] is Step.WAITING and 20 < gathered(spy) < 130
    drain(learners[:1])
    assert spy.poll().updates == 0
    drain(learners)
    assert 2 * gathered(spy) - 40 <= spy.poll().updates <= 2 * gathered(spy) and actor.step() is Step.WORKED


def test_a_repeated_or_stale_report_is_not_counted(team):
    spy, (actor,), learners = team("dqn", actors=1)
    drain(learners)
    actor.step(), actor.step()
    _, (number, report), answer = spy.calls[-1]
    assert spy.hub.exchange(number, report) is answer
    spy.hub.join_actor(number)
    assert spy.hub.exchange(number, report._replace(sequence=99)).done
    assert len(spy.export_experience(range(2))["signal"]) == report.experience.transitions.sum() > 0


def final_row(spy, learners):
    spy.request_checkpoint(True)
    drain(learners)
    return [event for event in spy.poll().events if isinstance(event, ProgressRows)][-1].rows[0]


def test_synchronous_actors_meet_the_learners_at_a_barrier(team):
    spy, actors, learners = team("a2c", rollout=4)
    drain(learners)
    for update in range(3):
        assert [actors[0].step() for _ in range(3)] == [Step.WORKED, Step.WAITING, Step.WAITING]
        drain(learners)
        assert spy.poll().updates == update
        assert [actors[1].step() for _ in range(2)] == [Step.WORKED, Step.WAITING]
        drain(learners)
        assert spy.poll().updates == update + 1
    actors[0].step(), actors[0].step()
    spy.retire_actor(1)  # the barrier does not wait for the dead
    drain(learners)
    row = final_row(spy, learners)
    assert (row["updates"], row["lag"], row["dropped"]) == (4, 0, 0)


def test_asynchronous_actors_never_wait_and_the_backlog_is_bounded(team):
    spy, (actor,), learners = team("a2c", actors=1, rollout=4, asynchronous=True, backlog=3)
    drain(learners)
    assert [actor.step() for _ in range(11)] == [Step.WORKED] * 11
    drain(learners)
    row = final_row(spy, learners)
    assert (row["updates"], row["dropped"]) == (4, 6) and row["lag"] > 0  # one was already in a round


def replies(spy):
    return [answer for name, _, answer in spy.calls if name == "exchange"]


@pytest.mark.parametrize("asynchronous", [False, True])
def test_a_large_batch_is_gathered_whole_and_rules_drive_only_the_first(team, asynchronous):
    options = {"rollout": 4, "batch_size": 30, "warmup": 1, "hidden": 4, "asynchronous": asynchronous}
    spy, (actor,), learners = team("phase-ppo", actors=1, share=False, **options)
    drain(learners)
    steps = [actor.step() for _ in range(30)]
    batches = 1 + asynchronous  # the next is gathered while the learners have the first
    assert steps[-1] is Step.WAITING and 30 * batches <= 2 * gathered(spy) < 38 * batches
    assert not any(reply.warm for reply in replies(spy))
    drain(learners)
    assert spy.poll().updates == batches
    actor.step(), actor.step(), actor.step()
    first, *_, last = (
        arguments[1].experience for name, arguments, _ in spy.calls if name == "exchange" and arguments[1].experience
    )
    assert first.arrays["taught"][first.arrays["valid"]].all() and not last.arrays["taught"].any()
    assert final_row(spy, learners)["dropped"] == 0


def test_actors_compute_first_priorities(team):
    spy, (actor,), learners = team("apex", actors=1, warmup=10)
    for _ in range(5):
        drain(learners)
        actor.step()
    errors = [a[1].experience.arrays.get("error") for name, a, _ in spy.calls if name == "exchange" and a[1].experience]
    assert errors[0] is None and np.ptp(errors[-1]) > 0
    assert spy.export_experience(range(2))["error"][-1] == pytest.approx(abs(errors[-1][-1]))


def test_scheduled_reward_weights_apply_to_old_experience_too(team):
    """The replay holds the parts unweighted, and a learner weights them as the schedule now says."""
    spy, (actor,), learners = team(
        "dqn", actors=1, warmup=10, updates=200, reward="queue,waiting", reward_weights="1,linear:0:10"
    )
    seen, update = [], learners[0]._algorithm.update
    learners[0]._algorithm.update = lambda batch: seen.append(batch["reward"]) or update(batch)
    while not spy.poll().finished:
        drain(learners)
        actor.step()
    last = [
        answer
        for name, arguments, answer in spy.calls
        if name == "next_round" and arguments[0] == 0 and getattr(answer, "batch", None)
    ][-1]
    parts = last.batch["bytes"].view(learners[0]._kind.record)[-1, ..., 0]["reward"]
    assert last.progress > 0.5 and parts[..., 1].any()
    assert np.allclose(seen[-1], parts @ [1, 10 * last.progress] * learners[0]._scale.scale[:, None], rtol=1e-4)


def test_a_shortened_episode_is_neither_scored_nor_counted(team):
    spy, actors, learners = team("dqn", end=200, warmup=5000)
    drain(learners)
    while not any(name == "exchange" and arguments[1].result for name, arguments, _ in spy.calls):
        actors[1].step()
    status = spy.poll()
    assert gathered(spy) > 10 and status.episodes == 0
    assert not any(isinstance(event, EpisodeRecord) for event in status.events)


@pytest.mark.parametrize("updates", [0, 1000])
def test_a_stopped_run_is_told_from_a_finished_one(team, updates):
    spy, (actor,), learners = team("dqn", actors=1, updates=updates)
    drain(learners)
    for last in (False, True, True):  # Ray may repeat a call
        spy.request_checkpoint(last)
    drain(learners)
    status = spy.poll()
    assert [event.counters["final"] for event in status.events if isinstance(event, TrainingState)] == [True]
    assert status.finished == (updates == 0) and actor.step() is Step.WAITING


def test_time_asleep_does_not_count_towards_a_deadline(monkeypatch):
    times = iter([0, 0.5, 3600.5, 3601])
    monkeypatch.setattr("time.monotonic", lambda: next(times))
    clock = AwakeClock()
    readings = [clock(), clock(), clock()]
    monkeypatch.undo()
    assert readings == [0.5, 1.5, 2]
