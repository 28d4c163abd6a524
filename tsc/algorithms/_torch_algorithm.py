"""An algorithm that is written in plain torch."""

import inspect
from collections.abc import Iterator, Mapping
from functools import cached_property
from typing import Any, ClassVar

import numpy as np

from tsc.algorithms._contract import describe, wrong_return
from tsc.algorithms._options import TrajectoryOptions, is_joint
from tsc.algorithms._unsaved import refuse_unsaved, saved_ids
from tsc.algorithms.base import Act, Algorithm, Exploration
from tsc.arrays import Array, Arrays
from tsc.errors import InputError, RunError
from tsc.mdp.entities import entities, structure
from tsc.mdp.spaces import Spaces
from tsc.nn.device import to_device
from tsc.nn.lazy import torch
from tsc.nn.module import seeded
from tsc.nn.ops import Tensor
from tsc.nn.state import flatten, from_row, to_row, unflatten
from tsc.options import fields
from tsc.replay.returns import gae

_KEEP_AS_ATTRIBUTE = (
    "Make every module, trained tensor, optimiser and scheduler in build, and keep each as an attribute of the "
    "algorithm itself, as in self.q = self.agent.q."
)


def _savable(values: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yield the tensors and the objects with a `state_dict` by their paths, also from within lists and dictionaries."""
    for key, value in values.items():
        if torch.is_tensor(value) or (hasattr(value, "load_state_dict") and not isinstance(value, type)):
            yield f"{prefix}{key}", value
        elif isinstance(value, dict | list | tuple):
            yield from _savable(value if isinstance(value, dict) else dict(enumerate(value)), f"{prefix}{key}.")


class TorchAlgorithm(Algorithm):
    """A learning algorithm in plain torch. A subclass writes `build`, `choose` and `update`.

    `build` keeps modules, tensors, optimisers and schedulers in attributes, or in lists and dictionaries there. The
    modules and tensors are the weights, which actors receive. Optimisers, and all else with a `state_dict`, are only
    checkpointed. An algorithm that holds a module, a parameter or an optimiser anywhere else is refused, since that
    would be lost. One learner trains all signals.

    Attributes:
        Options: The dataclass of its options. The class that this derives from decides what a batch holds.
        by_entity: Whether `choose` and `update` get observations as `Entities`, and not as flat rows.
        options: The values of those options.
        spaces: The sizes of observations and actions, and the layout of the signals.
        state_size: How many numbers `choose` carries between a signal's decisions. `build` may set it.
        updates: How many updates have been made.
        progress: The share of the training's budget that is spent, from 0 to 1.
    """

    by_entity: ClassVar[bool] = False
    state_size: int = 0
    _acts_by: ClassVar[str] = "choose"

    def __init__(self, options: Any, spaces: Spaces) -> None:
        if options.model != fields(type(options))["model"].default:
            raise InputError(f"{type(self).__name__} builds its own models. Leave out --model.")
        self.options, self.spaces = options, spaces
        self.models = []
        self.updates, self.progress = 0, 0.0
        self.offline = False
        self._build(0)
        self._acting_with: object = None
        self._test_rng = np.random.default_rng(0)
        self._shapes = {name: self._storable_shape(name, tensor) for name, tensor in self._tensors().items()}
        self._refuse_unsaved()
        self._next_search = 1  # the count of updates from which `weights` searches for unsaved parts again
        if not self._shapes:
            raise InputError(
                f"{type(self).__name__}.build keeps no torch module. Make each an attribute, as in self.net = Net()."
            )

    def build(self) -> None:
        """Make the modules and optimisers, and keep them as attributes. Every process calls it."""
        raise self._missing("build(self)")

    def choose(self, observation: Tensor, mask: Tensor, state: Tensor, explore: Exploration | None) -> Act:
        """Choose an action for every signal. The modules are in evaluation mode, and record no gradients.

        Args:
            observation: What each signal sees: [S, inputs], or `Entities` with `by_entity`.
            mask: The phases that each signal may choose, [S, P].
            state: The state that the last call returned, [S, state_size]. It is 0 at the start of an episode.
            explore: How to explore, or None in validation and tests.

        Returns:
            The actions, as tensors or arrays.
        """
        raise self._missing("choose(self, observation, mask, state, explore)")

    def descend(self, optimiser: Any, loss: Tensor, lr_factor: float = 1.0) -> Tensor:
        """Lower a loss by one step of an optimiser, at the rate `--lr`, with the gradient clipped to `--max-grad-norm`.

        Args:
            optimiser: A torch optimiser that was given no rate and has no scheduler.
            loss: A single number.
            lr_factor: A factor on the learning rate.

        Returns:
            The norm of the gradient before clipping.
        """
        for group in optimiser.param_groups:
            if group["lr"] != group.get("descended_at"):
                self._refuse_other_rate(optimiser, group)
                self._refuse_unsaved(optimiser=group["params"])
            group["lr"] = group["descended_at"] = self.options.lr(self.progress) * lr_factor
        optimiser.zero_grad()
        loss.backward()
        parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
        norm = torch.nn.utils.clip_grad_norm_(parameters, self.options.max_grad_norm, foreach=True)
        optimiser.step()
        return norm

    def advantages(self, batch: Mapping[str, Tensor], values: Tensor, gae_lambda: float) -> tuple[Tensor, Tensor]:
        """Estimate value targets and advantages for a batch of trajectories, with GAE (Schulman et al., 2016).

        Args:
            batch: The batch that `update` was given.
            values: The value of each observation: [S, B, T + 1], or [B, T + 1, S] for steps of the whole network.
            gae_lambda: From 0, for one-step targets, to 1, for returns up to the trajectory's end.

        Returns:
            The value targets and the advantages, each in the shape of `batch["reward"]` and without gradients.
        """
        time = 1 if is_joint(self.options) else 2
        if values.shape != batch["mask"].shape[:-1]:
            raise RunError(
                f"{type(self).__name__} must give self.advantages values of shape {list(batch['mask'].shape[:-1])}, "
                f"one for each observation, but gave {list(values.shape)}."
            )
        rewards, discounts, known, valid = (
            tensor.detach().movedim(time, -1).cpu().numpy()
            for tensor in (batch["reward"], batch["discount"], values, batch["valid"])
        )
        targets, advantages = gae(rewards, discounts, known, valid, gae_lambda)
        return values.new_tensor(targets).movedim(-1, time), values.new_tensor(advantages).movedim(-1, time)

    def act(self, weights: Arrays, observation: Array, mask: Array, state: Array, explore: Exploration | None) -> Act:
        """Load the weights if they are new, and call `choose` on tensors. A subclass leaves this as it is."""
        if weights is not self._acting_with:
            self._load(weights, "cpu")
            self._acting_with = weights
            for module in self._parts(torch.nn.Module).values():
                module.eval()
        with torch.no_grad(), seeded(explore.rng if explore else self._test_rng):
            act = self.choose(self._as_seen(observation), torch.tensor(mask), torch.tensor(state), explore)
        if not isinstance(act, Act):
            raise wrong_return(self, "choose", "tsc.Act(action)", describe(act))
        if self.state_size and act.state is None:
            raise wrong_return(self, "choose", "the next state, since it has a state_size", "none")
        if explore and isinstance(self.options, TrajectoryOptions) and act.log_probability is None:
            raise wrong_return(self, "choose", "a log_probability, since it learns from trajectories", "none")
        return Act(*(part.numpy() if torch.is_tensor(part) else part for part in act))

    def _as_seen(self, observation: Array) -> Tensor:
        """Turn all signals' observations into what `choose` takes. Each call gets tensors that it may change."""
        if not self.by_entity:
            return torch.tensor(observation)
        assert self.spaces.entity_columns is not None
        junctions = to_device({name: part.copy() for name, part in self._structure.items()}, "cpu")
        return entities(torch.tensor(observation), self.spaces.entity_columns, junctions)

    @cached_property
    def _structure(self) -> Arrays:
        return structure(self.spaces.layout, graph=True)

    def initial_weights(self, seed: int, signals: range) -> Arrays:
        """Build the modules anew under `seed`, and return their weights. They serve all signals together."""
        self._build(seed)
        return self.weights()

    def start(self, weights: Arrays, device: str = "cpu") -> None:
        """Load the weights into the modules, and move those to `device`."""
        self._load(weights, device)

    def reported_lr(self) -> float:
        """Return the learning rate of the first optimiser, which need not follow `--lr`."""
        optimisers = list(self._parts(torch.optim.Optimizer).values())
        return float(optimisers[0].param_groups[0]["lr"]) if optimisers else super().reported_lr()

    def weights(self) -> Arrays:
        """Copy the modules' and tensors' current values, each as an array with one row."""
        tensors = self._tensors()
        shapes = {name: list(tensor.shape) for name, tensor in tensors.items()}
        for name in self._shapes | shapes:
            if self._shapes.get(name) != shapes.get(name):
                raise RunError(
                    f"self.{name} of {type(self).__name__} has the shape {shapes.get(name)}, and had "
                    f"{self._shapes.get(name)} after build, so it could not be loaded. Build it as it will stay."
                )
        if self.updates >= self._next_search:  # `update` may have made a module, but a search each time would be slow
            self._refuse_unsaved()
            self._next_search = 2 * self.updates
        return {name: to_row(tensor) for name, tensor in tensors.items()}

    def get_state(self) -> Arrays:
        """Copy the state of the optimisers, and of all else that is checkpointed but is no weight."""
        self._refuse_unsaved()
        state: Arrays = {}
        for name, part in self._checkpointed_parts().items():
            state |= flatten(name, part.state_dict())
        return state

    def set_state(self, state: Arrays) -> None:
        """Restore what `get_state` returned."""
        for name, part in self._checkpointed_parts().items():
            part.load_state_dict(unflatten(name, state))

    def _refuse_unsaved(self, **further: object) -> None:
        """Refuse the algorithm if it, or a `further` object, holds something learned that `_parts` does not cover."""
        refuse_unsaved(self, saved_ids(self, self._parts().values()), _KEEP_AS_ATTRIBUTE, **further)

    def _refuse_other_rate(self, optimiser: Any, group: Mapping[str, Any]) -> None:
        """Refuse an optimiser that has a rate or a scheduler from its author, which `descend` would override."""
        usual = getattr(inspect.signature(type(optimiser)).parameters.get("lr"), "default", None)
        if "descended_at" in group or group["lr"] not in (usual, self.options.lr.start):
            raise InputError(
                f"self.descend follows --lr, and would discard the rate {group['lr']:g} of your "
                f"{type(optimiser).__name__}. Give a rate or schedule as 'lr' in run_defaults, or step it yourself."
            )

    def _storable_shape(self, name: str, tensor: Tensor) -> list[int]:
        """Return the shape of a weight, or refuse a weight that cannot be stored."""
        if name == "reward_scale":
            fault = "has a name that checkpoints use. Rename it."
        elif tensor.layout != torch.strided:
            fault = "is sparse. Keep a dense tensor, or the indices of its entries."
        elif torch.nn.parameter.is_lazy(tensor):
            fault = "has no shape yet. Call a lazy layer once in build."
        else:
            return list(tensor.shape)
        raise InputError(f"self.{name} of {type(self).__name__} cannot be stored: it {fault}")

    def _build(self, seed: int) -> None:
        """Call `build` under a seed, and note the names of what it made."""
        with seeded(np.random.default_rng(seed)):
            self.build()
        self._built_names = {name for name, _ in _savable(vars(self))}

    def _parts(self, kind: Any = object) -> dict[str, Any]:
        """Find the modules, tensors and other savable objects of a `kind`, under the names that `build` gave them."""
        return {
            name: part for name, part in _savable(vars(self)) if name in self._built_names and isinstance(part, kind)
        }

    def _checkpointed_parts(self) -> dict[str, Any]:
        """Find the parts that are checkpointed but are no weights, such as optimisers."""
        return {
            name: part for name, part in self._parts().items() if not isinstance(part, torch.nn.Module | torch.Tensor)
        }

    def _tensors(self) -> dict[str, Tensor]:
        """Collect the weights by name: the tensors in attributes, and those in the modules."""
        found = self._parts(torch.Tensor)
        for name, module in self._parts(torch.nn.Module).items():
            found |= module.state_dict(prefix=f"{name}.")
        return found

    def _load(self, weights: Arrays, device: str) -> None:
        """Put `weights` into the tensors and modules, on `device`."""
        for name, tensor in self._parts(torch.Tensor).items():
            tensor.data = from_row(weights[name]).to(device, tensor.dtype)
        for name, module in self._parts(torch.nn.Module).items():
            module.to(device).load_state_dict({key: from_row(weights[f"{name}.{key}"]) for key in module.state_dict()})
