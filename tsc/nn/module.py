"""A user's torch module as a model: a function of stacked parameters, like those that are built in."""

import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np

from tsc import plugins
from tsc.arrays import Arrays
from tsc.errors import InputError
from tsc.nn.lazy import torch
from tsc.nn.models import Model, Parameters
from tsc.nn.ops import Tensor

_TRIAL_ROWS = 5


@contextmanager
def seeded(rng: np.random.Generator) -> Iterator[None]:
    """Torch's own generator follows `rng`, and is afterwards as it was."""
    before = torch.get_rng_state()
    torch.default_generator.manual_seed(int(rng.integers(2**62)))
    try:
        yield
    finally:
        torch.set_rng_state(before)


def _tensors(module: Any) -> dict[str, Tensor]:
    """Its parameters and buffers. One that is tied to others has only its first name."""
    return dict(module.named_parameters()) | dict(module.named_buffers())


class ModuleModel(Model):
    """One instance of the module computes for each signal in turn, with that signal's parameters and buffers.

    It is in training mode only when a gradient for its parameters is recorded, and only then may it change its buffers.
    """

    def __init__(self, name: str, inputs: int, outputs: int, make: Callable[[int, int], Any], label: str) -> None:
        super().__init__(name, inputs, outputs)
        self._make, self._label = make, label
        with self._refusing("cannot be built", "Mend it. tsc calls Net(inputs, outputs), and adds its Options if any."):
            self._module = self._build(np.random.default_rng(0))
            weights = self.initial(np.random.default_rng(0))
        keys = {id(tensor): f"{name}.{path}" for path, tensor in _tensors(self._module).items()}
        self._trained = [keys[id(tensor)] for tensor in self._module.parameters() if tensor.requires_grad]
        self.untrained = frozenset(keys.values()) - {*self._trained}
        self._keys = {  # by each place where a layer holds a tensor
            path: keys[id(tensor)]
            for prefix, layer in self._module.named_modules()
            for named in (layer.named_parameters, layer.named_buffers)
            for path, tensor in named(prefix, recurse=False, remove_duplicate=False)
        }
        self._check({key: torch.tensor(value[None]) for key, value in weights.items()})

    def _build(self, rng: np.random.Generator) -> Any:
        with seeded(rng):
            module = self._make(self.inputs, self.outputs)
            if not isinstance(module, torch.nn.Module):
                raise self._refusal(f"gives a {type(module).__name__}", "Make it a subclass of torch.nn.Module.")
            module.float().eval()
            if any(isinstance(own, torch.nn.UninitializedParameter) for own in module.parameters()):
                module(torch.zeros(_TRIAL_ROWS, self.inputs))  # lazy layers take their shapes from this
        return module

    def initial(self, rng: np.random.Generator) -> Arrays:
        module = self._build(rng)
        return {f"{self.name}.{path}": tensor.detach().cpu().numpy() for path, tensor in _tensors(module).items()}

    def __call__(self, parameters: Parameters, x: Tensor) -> Tensor:
        if not isinstance(x, np.ndarray):
            return self._apply(self._module, parameters, x)
        with torch.no_grad():
            tensors = {key: torch.tensor(parameters[key]) for key in self._keys.values()}
            return self._apply(self._module, tensors, torch.tensor(x, dtype=torch.float32)).numpy()

    def _apply(self, module: Any, parameters: Parameters, x: Tensor) -> Tensor:
        learning = torch.is_grad_enabled() and any(parameters[key].requires_grad for key in self._trained)
        if module.training != learning:
            module.train(learning)
        stacks = {key: parameters[key].unbind() for key in self._keys.values()}
        copies, outputs = len(next(iter(stacks.values()))), []
        assert copies in (1, len(x)), f"the first axis must be that of the {copies} signals, not {tuple(x.shape)}"
        for signal, rows in enumerate(x.reshape(copies, -1, x.shape[-1]).unbind()):  # a shared model gets all rows
            own = {key: stack[signal].clone() for key, stack in stacks.items()}  # a module may work in place
            held = {path: own[key] for path, key in self._keys.items()}
            output = torch.func.functional_call(module, held, rows.clone(), tie_weights=False)
            if not torch.is_tensor(output) or output.shape != (len(rows), self.outputs):
                found = list(output.shape) if torch.is_tensor(output) else f"a {type(output).__name__}"
                raise self._refusal(
                    f"must map shape {list(rows.shape)} to {[len(rows), self.outputs]}, but returned {found}",
                    "Return one tensor of shape [..., outputs].",
                )
            outputs.append(output)
            for path, key in self._keys.items() if learning else ():
                if key in self.untrained:
                    parameters[key][signal] = held[path].detach()
        return torch.stack(outputs).reshape(*x.shape[:-1], self.outputs).float()

    def _check(self, weights: Parameters) -> None:
        """Try what actors and learners will do."""
        if not self._trained:
            raise self._refusal("has no parameters to train", "Keep its layers in attributes or a torch.nn.ModuleList.")
        with seeded(np.random.default_rng(2)):
            x = torch.rand(1, _TRIAL_ROWS, self.inputs)
            before = torch.get_rng_state()
            for rows in (x, x[:, :1]):
                with self._trying(rows):
                    acted = self(weights, rows)
            if not torch.equal(before, torch.get_rng_state()):
                raise self._refusal(
                    "draws random numbers when it acts, so a test would not repeat",
                    "Draw them only if self.training, as torch.nn.Dropout does.",
                )
            with self._trying(rows):
                twin = self._apply(self._build(np.random.default_rng(1)), weights, rows)
            if not torch.allclose(acted, twin, atol=1e-6, equal_nan=True):
                raise self._refusal(
                    "depends on random numbers that are neither parameters nor buffers, and so cannot be saved",
                    "Keep its layers in attributes or a torch.nn.ModuleList, and other tensors in register_buffer.",
                )
            with self._trying(x), torch.enable_grad():
                trained = [weights[key].requires_grad_() for key in self._trained]
                torch.autograd.grad(self(weights, x).sum(), trained, allow_unused=True)

    def _trying(self, x: Tensor) -> Any:
        shapes = f"{list(x.shape[1:])} to {[x.shape[1], self.outputs]}"
        return self._refusing(f"must map shape {shapes}, with gradients, but fails", "Mend its forward method.")

    @contextmanager
    def _refusing(self, fault: str, fix: str) -> Iterator[None]:
        try:
            yield
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            places = [
                f" at {Path(frame.f_code.co_filename).name}, line {line}"
                for frame, line in traceback.walk_tb(error.__traceback__)
                if plugins.is_users(frame)
            ]
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            raise self._refusal(f"{fault}{''.join(places[-1:])} ({cause})", fix) from error

    def _refusal(self, fault: str, fix: str) -> InputError:
        subject = f"{self._label}, as the model '{self.name}' with inputs={self.inputs} and outputs={self.outputs},"
        return InputError(f"{subject} {fault}. {fix}")
