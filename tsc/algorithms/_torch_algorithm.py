"""An algorithm that is written in plain torch."""

import inspect
from collections.abc import Iterator, Mapping
from typing import Any, ClassVar

import numpy as np

from tsc.algorithms._contract import describe, wrong_return
from tsc.algorithms.base import Act, Algorithm, Exploration, TrajectoryOptions, is_joint
from tsc.arrays import Array, Arrays
from tsc.errors import InputError, RunError
from tsc.mdp.task import Spaces
from tsc.nn.lazy import torch
from tsc.nn.module import seeded
from tsc.nn.ops import Tensor
from tsc.nn.state import flatten, from_row, to_row, unflatten
from tsc.options import fields
from tsc.replay.returns import gae


def _owned(values: Mapping[Any, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """The tensors, and whatever has a `state_dict`, also within lists and dictionaries."""
    for key, value in values.items():
        if torch.is_tensor(value) or (hasattr(value, "load_state_dict") and not isinstance(value, type)):
            yield f"{prefix}{key}", value
        elif isinstance(value, dict | list | tuple):
            yield from _owned(value if isinstance(value, dict) else dict(enumerate(value)), f"{prefix}{key}.")


class TorchAlgorithm(Algorithm):
    """Keeps its modules, tensors and optimisers as attributes, which `build` makes. One learner trains all signals.

    Modules and tensors are its weights. Optimisers, and all else with a `state_dict`, are only checkpointed.
    """

    state_size: int = 0
    _acts_by: ClassVar[str] = "choose"

    def __init__(self, options: Any, spaces: Spaces) -> None:
        if options.model != fields(type(options))["model"].default:
            raise InputError(f"{type(self).__name__} builds its own models. Leave out --model.")
        self.options, self.spaces, self.models = options, spaces, []
        self.updates, self.progress, self.offline = 0, 0.0, False
        self._build(0)
        self._acting_with: object = None
        self._test_rng = np.random.default_rng(0)
        self._shapes = {name: self._shape(name, tensor) for name, tensor in self._tensors().items()}
        if not self._shapes:
            raise InputError(
                f"{type(self).__name__}.build keeps no torch module. Make each an attribute, as in self.net = Net()."
            )

    def build(self) -> None:
        """Make the modules and optimisers, and keep them as attributes. Every process calls it."""
        raise self._missing("build(self)")

    def choose(self, observation: Tensor, mask: Tensor, state: Tensor, explore: Exploration | None) -> Act:
        """As `act`, on tensors. The modules hold the published weights, in evaluation mode and without gradients."""
        raise self._missing("choose(self, observation, mask, state, explore)")

    def descend(self, optimiser: Any, loss: Tensor, lr_factor: float = 1.0) -> Tensor:
        """Lower `loss` by one step, under `--lr` and `--max-grad-norm`. Returns the gradient's norm."""
        for group in optimiser.param_groups:
            if group["lr"] != group.get("descended_at"):
                self._refuse_own_rate(optimiser, group)
            group["lr"] = group["descended_at"] = self.options.lr(self.progress) * lr_factor
        optimiser.zero_grad()
        loss.backward()
        parameters = [parameter for group in optimiser.param_groups for parameter in group["params"]]
        norm = torch.nn.utils.clip_grad_norm_(parameters, self.options.max_grad_norm, foreach=True)
        optimiser.step()
        return norm

    def advantages(self, batch: Mapping[str, Tensor], values: Tensor, gae_lambda: float) -> tuple[Tensor, Tensor]:
        """Value targets and advantages for a batch of trajectories, from `values` that have one step more."""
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
        if weights is not self._acting_with:
            self._load(weights, "cpu")
            self._acting_with = weights
            for module in self._parts(torch.nn.Module).values():
                module.eval()
        with torch.no_grad(), seeded(explore.rng if explore else self._test_rng):
            act = self.choose(torch.tensor(observation), torch.tensor(mask), torch.tensor(state), explore)
        if not isinstance(act, Act):
            raise wrong_return(self, "choose", "tsc.Act(action)", describe(act))
        if self.state_size and act.state is None:
            raise wrong_return(self, "choose", "the next state, since it has a state_size", "none")
        if explore and isinstance(self.options, TrajectoryOptions) and act.log_probability is None:
            raise wrong_return(self, "choose", "a log_probability, since it learns from trajectories", "none")
        return Act(*(part.numpy() if torch.is_tensor(part) else part for part in act))

    def initial_weights(self, seed: int, signals: range) -> Arrays:
        self._build(seed)
        return self.weights()

    def start(self, weights: Arrays, device: str = "cpu") -> None:
        self._load(weights, device)

    def reported_lr(self) -> float:
        """That of its first optimiser, which need not follow `--lr`."""
        rates = (
            group["lr"] for optimiser in self._parts(torch.optim.Optimizer).values() for group in optimiser.param_groups
        )
        return float(next(rates, super().reported_lr()))

    def weights(self) -> Arrays:
        tensors = self._tensors()
        shapes = {name: list(tensor.shape) for name, tensor in tensors.items()}
        for name in (name for name in self._shapes | shapes if self._shapes.get(name) != shapes.get(name)):
            raise RunError(
                f"self.{name} of {type(self).__name__} has the shape {shapes.get(name)}, and had "
                f"{self._shapes.get(name)} after build, so it could not be loaded. Build it as it will stay."
            )
        return {name: to_row(tensor) for name, tensor in tensors.items()}

    def get_state(self) -> Arrays:
        states = (flatten(name, part.state_dict()) for name, part in self._helpers().items())
        return {key: array for state in states for key, array in state.items()}

    def set_state(self, state: Arrays) -> None:
        for name, part in self._helpers().items():
            part.load_state_dict(unflatten(name, state))

    def _refuse_own_rate(self, optimiser: Any, group: Mapping[str, Any]) -> None:
        usual = getattr(inspect.signature(type(optimiser)).parameters.get("lr"), "default", None)
        if "descended_at" in group or group["lr"] not in (usual, self.options.lr.start):
            raise InputError(
                f"self.descend follows --lr, and would discard the rate {group['lr']:g} of your "
                f"{type(optimiser).__name__}. Give a rate or schedule as 'lr' in run_defaults, or step it yourself."
            )

    def _shape(self, name: str, tensor: Tensor) -> list[int]:
        faults = {
            "has a name that checkpoints use. Rename it.": name == "reward_scale",
            "is sparse. Keep a dense tensor, or the indices of its entries.": tensor.layout != torch.strided,
            "has no shape yet. Call a lazy layer once in build.": torch.nn.parameter.is_lazy(tensor),
        }
        if fault := next((text for text, found in faults.items() if found), None):
            raise InputError(f"self.{name} of {type(self).__name__} cannot be stored: it {fault}")
        return list(tensor.shape)

    def _build(self, seed: int) -> None:
        with seeded(np.random.default_rng(seed)):
            self.build()
        self._built_names = {name for name, _ in _owned(vars(self))}

    def _parts(self, kind: Any = object) -> dict[str, Any]:
        """Those that `build` made, as they are now."""
        return {name: part for name, part in _owned(vars(self)) if name in self._built_names and isinstance(part, kind)}

    def _helpers(self) -> dict[str, Any]:
        return {
            name: part for name, part in self._parts().items() if not isinstance(part, torch.nn.Module | torch.Tensor)
        }

    def _tensors(self) -> dict[str, Tensor]:
        found = self._parts(torch.Tensor)
        for name, module in self._parts(torch.nn.Module).items():
            found |= module.state_dict(prefix=f"{name}.")
        return found

    def _load(self, weights: Arrays, device: str) -> None:
        for name, tensor in self._parts(torch.Tensor).items():
            tensor.data = from_row(weights[name]).to(device, tensor.dtype)
        for name, module in self._parts(torch.nn.Module).items():
            module.to(device).load_state_dict({key: from_row(weights[f"{name}.{key}"]) for key in module.state_dict()})
