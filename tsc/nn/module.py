"""A user's torch module as a model: a function of stacked parameters, like those that are built in."""

import random
import traceback
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager, suppress
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np

from tsc import plugins
from tsc.arrays import Arrays
from tsc.errors import InputError
from tsc.nn.copies import ArrayLender, Copies, Lender, agree, joined, vmap_agrees
from tsc.nn.lazy import torch
from tsc.nn.models import Model, Parameters
from tsc.nn.ops import Tensor

_FEWEST_MAPPED = 4  # for fewer copies than this, vmap costs more than it saves
_TRIAL_SIGNALS, _TRIAL_ROWS = 3, 5
_TRIAL_LOSS_SCALE = 1000.0  # so large that a hook which clips gradients takes effect
_FAINT_WEIGHT = 0.05  # a layer with no larger weight could hide what the layers before it do
_KEEP_IN_ATTRIBUTES = "Keep its layers in attributes or a torch.nn.ModuleList"


@contextmanager
def seeded(rng: np.random.Generator) -> Iterator[None]:
    """Seed torch's global generator from `rng` within the block, and restore its state afterwards."""
    before = torch.get_rng_state()
    torch.default_generator.manual_seed(int(rng.integers(2**62)))
    try:
        yield
    finally:
        torch.set_rng_state(before)


@contextmanager
def _rewinding_generators() -> Iterator[None]:
    """Restore the global generators of torch, NumPy and Python after the block, so that its draws come again."""
    numpy_state, python_state = np.random.get_state(), random.getstate()
    try:
        with torch.random.fork_rng(devices=[]):
            yield
    finally:
        np.random.set_state(numpy_state)
        random.setstate(python_state)


def _tensors(module: Any) -> dict[str, Tensor]:
    """Collect a module's parameters and buffers by name. A tensor that is tied to others has only its first name."""
    return dict(module.named_parameters()) | dict(module.named_buffers())


def _as_if_trained(parameter: Tensor) -> Tensor:
    """Draw other values for a parameter, as training might give it. They keep their signs, and are not all near 0."""
    moved = parameter * (0.75 + 0.5 * torch.rand_like(parameter))
    if (parameter.abs() < _FAINT_WEIGHT).all():
        moved = moved + 2 * _FAINT_WEIGHT * torch.rand_like(parameter).copysign(parameter)
    return moved


def _gradient_leaves(output: Tensor) -> list[Tensor]:
    """Find the tensors to which `output.backward()` would give a gradient."""
    seen, waiting = set(), [output.grad_fn]
    while waiting:
        node = waiting.pop()
        if node is not None and node not in seen:
            seen.add(node)
            waiting += [earlier for earlier, _ in node.next_functions]
    return [node.variable for node in seen if hasattr(node, "variable")]


class ModuleModel(Model):
    """A model that runs a torch module on each signal's weights.

    Four copies or more are computed in one call of `torch.func.vmap`, if a trial shows that this agrees with a loop
    over them. A call in which vmap fails is repeated as the loop. No call depends on which way an earlier one took.

    The module is in training mode only when a gradient for its parameters is recorded, and only then may it change its
    buffers. A module that would act, learn or be saved wrongly in this way is refused with an InputError.

    Args:
        name: The prefix of its parameters.
        inputs: The width of a row of input.
        outputs: The width of a row of output.
        make: Builds the module from `inputs` and `outputs`.
        label: What messages call the module.
    """

    def __init__(self, name: str, inputs: int, outputs: int, make: Callable[[int, int], Any], label: str) -> None:
        super().__init__(name, inputs, outputs)
        self._make, self._label = make, label
        with self._refusing("cannot be built", "Mend it. tsc calls Net(inputs, outputs), and adds its Options if any."):
            module = self._build(np.random.default_rng(0))
            weights = self.initial(np.random.default_rng(0))
        keys = {id(tensor): f"{name}.{path}" for path, tensor in _tensors(module).items()}
        self._trained = [keys[id(tensor)] for tensor in module.parameters() if tensor.requires_grad]
        self.untrained = frozenset(keys.values()) - {*self._trained}
        self._keys = {  # by each place where a layer holds a tensor
            path: keys[id(tensor)]
            for prefix, layer in module.named_modules()
            for named in (layer.named_parameters, layer.named_buffers)
            for path, tensor in named(prefix, recurse=False, remove_duplicate=False)
        }
        self._looped = Copies(module, self._keys, self.untrained, self._check_output)
        self._trials: dict[tuple[bool, bool], bool] = {}  # the answers of `_vmap_agrees`, by its arguments
        self._acting: ArrayLender | None = None
        self._check({key: torch.tensor(value[None]) for key, value in weights.items()})

    def __getstate__(self) -> dict[str, Any]:
        """Leave out of a copy what the next call makes again. A tensor kept from under vmap cannot be pickled."""
        state = {**vars(self), "_acting": None}
        state.pop("_mapped", None)
        return state

    def _build(self, rng: np.random.Generator) -> Any:
        """Make a new instance of the module, in float32 and in evaluation mode."""
        with seeded(rng):
            module = self._make(self.inputs, self.outputs)
            if not isinstance(module, torch.nn.Module):
                raise self._refusal(f"gives a {type(module).__name__}", "Make it a subclass of torch.nn.Module.")
            module.float().eval()
            if any(map(torch.nn.parameter.is_lazy, _tensors(module).values())):
                module(torch.zeros(_TRIAL_ROWS, self.inputs))  # lazy layers take their shapes from this
        return module

    def initial(self, rng: np.random.Generator) -> Arrays:
        """Draw one signal's first parameters and buffers, by building the module anew."""
        module = self._build(rng)
        return {f"{self.name}.{path}": tensor.detach().cpu().numpy() for path, tensor in _tensors(module).items()}

    def __call__(self, parameters: Parameters, x: Tensor) -> Tensor:
        """Map `x` [S, ..., inputs] to [S, ..., outputs], on NumPy arrays or torch tensors."""
        weights = {key: parameters[key] for key in self._keys.values()}
        if not isinstance(x, np.ndarray):
            return self._apply(self._looped, Lender(weights), x)
        with torch.inference_mode(False), torch.no_grad():  # in inference mode, torch counts no changes to a tensor
            if self._acting is None or not self._acting.is_of(weights):
                self._acting = ArrayLender(weights, set(weights) if self._writes_when_acting else self.untrained)
            return self._apply(self._looped, self._acting, torch.tensor(x, dtype=torch.float32)).numpy()

    def _apply(self, looped: Copies, lender: Lender, x: Tensor) -> Tensor:
        """Run the module on each signal's rows and weights. While it learns, write its buffers back."""
        stacks = lender.stacks
        learning = torch.is_grad_enabled() and any(stacks[key].requires_grad for key in self._trained)
        copies = stacks[self._trained[0]].shape[0]
        assert copies in (1, len(x)), f"the first axis must be that of the {copies} signals, not {tuple(x.shape)}"
        rows = x.reshape(copies, -1, x.shape[-1])  # a shared model gets all rows
        result = None
        if copies >= _FEWEST_MAPPED and self._vmap_agrees(learning, rows.requires_grad and torch.is_grad_enabled()):
            with suppress(Exception):  # a fault of the module itself comes again in the loop
                result = self._mapped.at_once(lender.stacked(), rows.clone(), learning)
        if result is None:
            result = looped.in_turn(lender.by_signal(), [part.clone() for part in rows.unbind()], learning)
        for key, value in result.untrained.items():
            stacks[key].copy_(value)
        return result.output.reshape(*x.shape[:-1], self.outputs).float()

    def _new_copies(self, seed: int = 0) -> Copies:
        return Copies(self._build(np.random.default_rng(seed)), self._keys, self.untrained, self._check_output)

    @cached_property
    def _mapped(self) -> Copies:
        """The instance for vmap. Any tensor that it keeps from a call is of no use outside vmap."""
        with _rewinding_generators():
            return self._new_copies()

    def _vmap_agrees(self, learning: bool, input_gradient: bool) -> bool:
        """Look up the outcome of the trial for this kind of call. It is made when first needed, on fixed data."""
        if (learning, input_gradient) not in self._trials:
            with _rewinding_generators(), seeded(np.random.default_rng(3)):
                random.seed(3)
                np.random.seed(3)
                drawn = [self.initial(np.random.default_rng(signal)) for signal in range(_TRIAL_SIGNALS)]
                stacks = {key: torch.tensor(np.stack([row[key] for row in drawn])) for key in drawn[0]}
                stacks |= {key: _as_if_trained(stacks[key]).requires_grad_(learning) for key in self._trained}
                x = torch.rand(_TRIAL_SIGNALS, _TRIAL_ROWS, self.inputs, requires_grad=input_gradient)
                slopes = _TRIAL_LOSS_SCALE * torch.randn(*x.shape[:2], self.outputs)
                self._trials[learning, input_gradient] = vmap_agrees(self._new_copies, stacks, x, slopes)
        return self._trials[learning, input_gradient]

    def _check_output(self, rows: Tensor, output: Any) -> None:
        """Refuse a module whose output for one signal's rows has the wrong shape."""
        if not torch.is_tensor(output) or output.shape != (rows.shape[0], self.outputs):
            found = list(output.shape) if torch.is_tensor(output) else f"a {type(output).__name__}"
            raise self._refusal(
                f"must map shape {list(rows.shape)} to {[len(rows), self.outputs]}, but returned {found}",
                "Return one tensor of shape [..., outputs].",
            )

    def _check(self, first_weights: Parameters) -> None:
        """Try what actors and learners will do, and refuse the module if any of it goes wrong."""
        if not self._trained:
            raise self._refusal("has no parameters to train", f"{_KEEP_IN_ATTRIBUTES}.")
        with _rewinding_generators(), seeded(np.random.default_rng(2)):
            x = torch.rand(1, _TRIAL_ROWS, self.inputs)
            self._check_acting(first_weights, x)
            weights = dict(first_weights) | {key: _as_if_trained(first_weights[key]) for key in self._trained}
            with self._trying(x):
                self._check_rows_are_independent(weights, x)
                self._writes_when_acting = self._looped.writes_when_acting(weights, x)
                with torch.enable_grad():
                    self._check_learning(weights, x)

    def _check_acting(self, weights: Parameters, x: Tensor) -> None:
        """Refuse a module that fails on several rows or on one, or that draws random numbers in evaluation mode."""
        before = torch.get_rng_state()
        for rows in (x, x[:, :1]):
            with self._trying(rows):
                self(weights, rows)
        if not torch.equal(before, torch.get_rng_state()):
            raise self._refusal(
                "draws random numbers when it acts, so a test would not repeat",
                "Make its layers in __init__, and draw noise only if self.training, as torch.nn.Dropout does.",
            )

    def _check_rows_are_independent(self, weights: Parameters, x: Tensor) -> None:
        """Refuse a module that, in evaluation mode, gives a row another output in a batch than alone.

        In training mode rows may depend on each other, as they do under batch normalisation.
        """
        alone = torch.cat([self(weights, row) for row in x.split(1, dim=1)], dim=1)
        if not agree(self(weights, x), alone):
            raise self._refusal(
                "gives an observation another output in a batch than alone",
                "Its input [N, inputs] holds N unrelated rows, which an LSTM or an attention layer takes for one "
                "sequence. Give such a layer [N, steps, width] with batch_first=True, and keep no state between calls.",
            )

    def _check_learning(self, weights: Parameters, x: Tensor) -> None:
        """Take one gradient as a learner does. Refuse the module unless plain torch agrees, and all of it is saved."""
        module = self._new_copies()
        learning = {key: value.clone().requires_grad_(key in self._trained) for key, value in weights.items()}
        trained = [learning[key] for key in self._trained]
        slopes = _TRIAL_LOSS_SCALE * torch.randn(_TRIAL_ROWS, self.outputs)
        with _rewinding_generators():
            output = self._apply(module, Lender(learning), x)
            gradients = torch.autograd.grad((output * slopes).sum(), trained, allow_unused=True)
        self._check_nothing_is_unsaved(module, learning, x)
        if any(isinstance(leaf, torch.nn.Parameter) for leaf in _gradient_leaves(output)):  # tsc's are plain tensors
            raise self._refusal(
                "computes with parameters that tsc cannot reach, and so would neither train nor save",
                f"{_KEEP_IN_ATTRIBUTES}, not in plain lists or objects, and make them in __init__.",
            )
        if not agree(joined(list(gradients), trained), self._plain_gradient(weights, x, slopes)):
            raise self._refusal(
                "would get other gradients in tsc than in plain torch, since it holds a signal's weights only "
                "during forward",
                "Leave out torch.utils.checkpoint, and hooks on parameters.",
            )

    def _check_nothing_is_unsaved(self, module: Copies, weights: Parameters, x: Tensor) -> None:
        """Refuse a module that acts otherwise than a new instance with the same weights, as an actor would make."""
        with torch.no_grad():
            acted = self._apply(module, Lender(weights), x)
            restored = self._apply(self._new_copies(1), Lender(weights), x)
        if not torch.allclose(acted, restored, atol=1e-6, equal_nan=True):
            raise self._refusal(
                "depends on random numbers or running figures that are neither parameters nor buffers, and so cannot "
                "be saved",
                f"{_KEEP_IN_ATTRIBUTES}, and other tensors in register_buffer.",
            )

    def _plain_gradient(self, weights: Parameters, x: Tensor, slopes: Tensor) -> Tensor:
        """Compute the gradient of the outputs, weighted by `slopes`, with a module that really holds `weights`."""
        module = self._build(np.random.default_rng(0)).train()
        tensors = {f"{self.name}.{path}": tensor for path, tensor in _tensors(module).items()}
        with torch.no_grad():
            for key, tensor in tensors.items():
                tensor.copy_(weights[key][0])
        (module(x[0].clone()) * slopes).sum().backward()
        trained = [tensors[key] for key in self._trained]
        return joined([parameter.grad for parameter in trained], trained)

    def _trying(self, x: Tensor) -> AbstractContextManager[None]:
        """Refuse the module if the block, which runs it on `x`, raises an error."""
        shapes = f"{list(x.shape[1:])} to {[x.shape[1], self.outputs]}"
        return self._refusing(f"must map shape {shapes}, with gradients, but fails", "Mend its forward method.")

    @contextmanager
    def _refusing(self, fault: str, fix: str) -> Iterator[None]:
        """Turn an error in the block into a refusal that names the last line of the user's code."""
        try:
            yield
        except InputError:
            raise
        except (Exception, SystemExit) as error:
            place = ""
            for frame, line in traceback.walk_tb(error.__traceback__):
                if plugins.is_users(frame):
                    place = f" at {Path(frame.f_code.co_filename).name}, line {line}"
            cause = " ".join(f"{type(error).__name__}: {error}".split())
            raise self._refusal(f"{fault}{place} ({cause})", fix) from error

    def _refusal(self, fault: str, fix: str) -> InputError:
        """Word the error that names the module, its fault and the fix."""
        subject = f"{self._label}, as the model '{self.name}' with inputs={self.inputs} and outputs={self.outputs},"
        return InputError(f"{subject} {fault}. {fix}")
