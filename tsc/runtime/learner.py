"""A learner: updates the models of its share of the signals, a round at a time."""

import time
from collections import defaultdict
from typing import Any

import numpy as np

from tsc import lifetime
from tsc.algorithms._contract import describe, wrong_return
from tsc.arrays import Array, Arrays
from tsc.errors import RunError
from tsc.nn.device import batches_on, choose_device
from tsc.nn.lazy import torch
from tsc.runtime.entity_batches import EntityBatches
from tsc.runtime.experience import experience_of
from tsc.runtime.job import Job
from tsc.runtime.messages import Round, RoundResult, Step, TrainingState
from tsc.runtime.scaling import RewardScale, unscaled

_WRONG_SHAPE = (TypeError, ValueError, RuntimeError)  # NumPy's and torch's


def _stack(values: list[Any]) -> Array:
    """Stack numbers or tensors into a NumPy array."""
    return torch.stack(values).cpu().numpy() if torch.is_tensor(values[0]) else np.array(values, float)


def _as_one_signal(array: Array) -> Array:
    """Reshape [updates, S, B, ...] to [updates, 1, S * B, ...], for a model that all signals share."""
    updates, signals, batch, *rest = array.shape
    return array.reshape(updates, 1, signals * batch, *rest)


class Learner:
    """A worker that makes the updates of each round. A backend calls `setup`, `step` and `close`."""

    def __init__(self, job: Job, hub: Any, number: int) -> None:
        self._job, self._hub, self._number = job, hub, number
        self._signals = job.shares[number]
        self.seconds: dict[str, float] = defaultdict(float)
        self._result: RoundResult | None = None

    def setup(self) -> None:
        """Join the hub, and start the algorithm from the weights and state that it has, or from new ones."""
        job = self._job
        self._threads = torch.get_num_threads()
        self._random = torch.get_rng_state()
        torch.set_num_threads(1)  # the models are small, and the other cores have actors
        self._device = choose_device(job.runtime.device)
        start: TrainingState = self._hub.join_learner(self._number)
        algorithm = self._algorithm = job.algorithm()
        self._kind = experience_of(job)
        self._by_entity = EntityBatches(job, self._device) if job.policy.by_entity else None
        self._joint, self._central = job.policy.joint, job.policy.central
        models = range(1) if job.policy.shared else self._signals
        first = start.weights or algorithm.initial_weights(job.training.seed, models)
        self._masks = {name for name, values in first.items() if np.isinf(values).any()}  # constants, as in attention
        algorithm.start(first, self._device)
        algorithm.updates = start.counters["updates"]
        together = len(self._signals) if self._central and not job.policy.shared else 1
        self._scale = RewardScale(len(models) // together, job.task.options.gamma, together)
        if start.weights:
            self._scale.fix(start.weights["reward_scale"])
        if start.state:
            algorithm.set_state(start.state)
            self._scale.sums = start.state["reward_sums"].copy()

    def step(self) -> Step:
        """Hand in the last round and, if another is open, make its updates."""
        started = time.perf_counter()
        work: Round | Step = self._hub.next_round(self._number, self._result)
        self._result = None
        answered = time.perf_counter()
        self.seconds["waiting" if isinstance(work, Step) else "hub"] += answered - started
        if isinstance(work, Step):
            return work
        metrics, priorities = self._learn(work, work.batch) if work.batch else ({}, None)
        weights = state = None
        if work.publish or work.save:
            weights = {**self._algorithm.weights(), "reward_scale": self._scale.scale}
            self._require_finite({name: values for name, values in weights.items() if name not in self._masks})
        if work.save:
            state = {**self._algorithm.get_state(), "reward_sums": self._scale.sums.copy()}
        self.seconds["learning"] += time.perf_counter() - answered
        self._result = RoundResult(work.number, dict(self.seconds), metrics, priorities, weights, state)
        lifetime.beat()
        return Step.WORKED

    def close(self) -> None:
        """Give torch back its threads and random state, for a caller that shares this process."""
        if hasattr(self, "_threads"):
            torch.set_num_threads(self._threads)
            torch.set_rng_state(self._random)

    def _learn(self, work: Round, sent: Arrays) -> tuple[Arrays, tuple[Array, Array] | None]:
        """Make a round's updates. Returns the metrics, and the tickets and errors that set priorities, if any.

        The `sent` arrays are [updates, S, ...], or [updates, 1, ...] for steps of the whole network.
        """
        algorithm = self._algorithm
        arrays = dict(sent)
        tickets = arrays.pop("ticket", None)
        if self._job.policy.shared and not self._joint:
            arrays = {name: _as_one_signal(array) for name, array in arrays.items()}
        arrays, valid = self._kind.unpack(arrays)
        arrays |= unscaled(arrays, self._job.task.options.gamma, valid)
        with np.errstate(all="ignore"):  # anything not finite is caught below, with its signal
            rewards = (arrays["reward"] * self._job.task.options.weights(work.progress)).sum(-1)
            self._scale.observe(rewards, arrays["discount"], valid)
            arrays["reward"] = rewards * self._scale.scale.reshape(-1, *[1] * (rewards.ndim - 2))
        algorithm.progress = work.progress
        seed = np.random.SeedSequence([self._job.training.seed, self._number, algorithm.updates])
        torch.manual_seed(int(seed.generate_state(1)[0]))  # for dropout
        series = defaultdict(list)
        for batch in batches_on(self._device, arrays):
            returned = algorithm.update(self._by_entity(batch) if self._by_entity else batch)
            if not hasattr(returned, "items"):
                raise wrong_return(algorithm, "update", 'a dict of metrics, such as {"loss": loss}', describe(returned))
            for name, value in returned.items():
                series[name].append(value.detach() if torch.is_tensor(value) else value)
            algorithm.updates += 1
        errors = series.pop("errors", None)
        metrics = {name: self._metric(name, values) for name, values in series.items()}
        self._require_finite(metrics)
        metrics |= {
            "lr": np.full(len(self._signals), algorithm.reported_lr()),
            "reward_scale": np.broadcast_to(self._scale.scale, len(self._signals)),
        }
        if tickets is None or errors is None:
            return metrics, None
        return metrics, (tickets, self._errors(errors, tickets, valid))

    def _metric(self, name: str, values: list[Any]) -> Array:
        """Average a metric over the round's updates, into a value for each signal."""
        try:
            return np.broadcast_to(_stack(values).mean(0), len(self._signals))
        except _WRONG_SHAPE:
            per_signal = "" if self._job.rotation else ", or a tensor with one number per signal"
            expected = f"as '{name}' a number{per_signal}"
            raise wrong_return(self._algorithm, "update", expected, describe(values[0])) from None

    def _errors(self, values: list[Any], tickets: Array, valid: Array) -> Array:
        """Stack the errors of the round's updates in the shape of their tickets. Signals that are `valid` count."""
        try:
            errors = _stack(values)
            if self._joint and errors.ndim == 3:
                errors = np.abs(errors).mean(2, where=valid[..., : errors.shape[2]])
            return errors.reshape(tickets.shape)
        except _WRONG_SHAPE:
            expected = "as 'errors', each time, a tensor with the shape of batch['weight']"
            raise wrong_return(self._algorithm, "update", expected, describe(values[0])) from None

    def _require_finite(self, arrays: Arrays) -> None:
        """Fail the run if any array holds NaN or infinity, and name the signal whose model it is."""
        for name, values in arrays.items():
            finite = np.isfinite(values)
            if not finite.all():
                if self._job.policy.shared:
                    owner = "the shared model"
                elif self._central:
                    owner = "the algorithm"
                else:
                    row = self._signals[int(finite.reshape(len(values), -1).all(1).argmin())]
                    owner = f"signal '{self._job.site.signals[row].id}'"
                raise RunError(
                    f"The {name} of {owner} is NaN or infinite by update {self._algorithm.updates}. Nothing of it was "
                    "published or saved. Lower --lr, or check the reward."
                )
