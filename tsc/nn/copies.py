"""Run the copies of a torch module that the signals have: one after another, or all in one call of `vmap`."""

import warnings
from collections.abc import Callable, Collection, Mapping, Sequence
from typing import Any, NamedTuple

from tsc.arrays import Arrays
from tsc.nn.lazy import torch
from tsc.nn.models import Parameters
from tsc.nn.ops import Tensor

_ROUNDING = 1e-4  # the share of the largest value by which two results may differ and count as equal


def agree(found: Tensor, expected: Tensor) -> bool:
    """Say whether two tensors are equal but for rounding."""
    if found.shape != expected.shape or not expected.numel():
        return bool(found.shape == expected.shape)
    if not expected.is_floating_point():
        return bool(torch.equal(found, expected))
    largest = expected.detach().nan_to_num(0, 0, 0).abs().max().item()
    return bool(torch.allclose(found, expected, rtol=0, atol=_ROUNDING * largest + 1e-6, equal_nan=True))


def joined(gradients: Sequence[Tensor | None], parameters: Sequence[Tensor]) -> Tensor:
    """Join the parameters' gradients into one vector, with zeros for a parameter that got none."""
    parts = [
        torch.zeros_like(parameter) if gradient is None else gradient.to_dense()
        for gradient, parameter in zip(gradients, parameters, strict=True)
    ]
    return torch.cat([part.flatten() for part in parts])


class Lender:
    """Lends a module copies of the signals' weights `stacks` [S, ...], since it may change them in place."""

    def __init__(self, stacks: Parameters) -> None:
        self.stacks = stacks

    def stacked(self) -> Parameters:
        """Lend the weights for `Copies.at_once`."""
        return {key: stack.clone() for key, stack in self.stacks.items()}

    def by_signal(self) -> Sequence[Parameters]:
        """Lend the weights for `Copies.in_turn`."""
        signals = zip(*(stack.unbind() for stack in self.stacks.values()), strict=True)
        return [{key: part.clone() for key, part in zip(self.stacks, parts, strict=True)} for parts in signals]


class ArrayLender(Lender):
    """Converts published weights once, and lends the same tensors again for as long as the module leaves them alone.

    The arrays become read-only, since a change to them would go unnoticed.

    Args:
        arrays: The weights [S, ...].
        changing: The keys of the weights to copy each time. Torch does not count every change to a tensor.
    """

    def __init__(self, arrays: Arrays, changing: Collection[str]) -> None:
        super().__init__({key: torch.tensor(array) for key, array in arrays.items()})
        self._arrays, self._changing = arrays, changing
        self._lent: dict[str, tuple[Sequence[Parameters], int]] = {}  # by way of lending, with their count of changes
        for array in arrays.values():
            array.flags.writeable = False

    def is_of(self, arrays: Arrays) -> bool:
        """Say whether these are the very arrays that it has converted."""
        return all(arrays[key] is array for key, array in self._arrays.items())

    def stacked(self) -> Parameters:
        return self._again("stacked", lambda: [Lender.stacked(self)])[0]

    def by_signal(self) -> Sequence[Parameters]:
        return self._again("by signal", super().by_signal)

    def _again(self, way: str, copy: Callable[[], Sequence[Parameters]]) -> Sequence[Parameters]:
        """Lend what was last lent in this way, or a new `copy` if that has been changed."""
        if way not in self._lent or _changes(self._lent[way][0]) != self._lent[way][1]:
            copies = copy()
            self._lent[way] = copies, _changes(copies)
        return [{**weights, **{key: weights[key].clone() for key in self._changing}} for weights in self._lent[way][0]]


def _changes(copies: Sequence[Parameters]) -> int:
    """Count the changes in place that torch has seen."""
    return sum(tensor._version for weights in copies for tensor in weights.values())


class Result(NamedTuple):
    """What the copies have computed."""

    output: Tensor  # [S, N, outputs]
    untrained: dict[str, Tensor]  # [S, ...] buffers and frozen parameters after the call; empty unless learning


class Copies:
    """One instance of a module, which is lent the weights of the signals. It may change them, and its input, in place.

    Args:
        module: The instance.
        keys: The key of the weight for each place where a layer holds a tensor.
        untrained: The keys of the buffers and frozen parameters.
        check: Takes a signal's input and the module's output, and raises an error if they do not fit.
    """

    def __init__(
        self, module: Any, keys: Mapping[str, str], untrained: Collection[str], check: Callable[[Tensor, Any], None]
    ) -> None:
        self._module, self._keys, self._untrained, self._check = module, keys, untrained, check

    def in_turn(self, weights: Sequence[Parameters], x: Sequence[Tensor], learning: bool) -> Result:
        """Run the module on each signal's weights and rows [N, inputs], one after another."""
        return _stacked([self._run(*signal, learning) for signal in zip(weights, x, strict=True)])

    def at_once(self, stacks: Parameters, x: Tensor, learning: bool, randomness: str = "different") -> Result:
        """Run the module on stacked weights [S, ...] and rows [S, N, inputs] in one call."""

        def run(rows: Tensor, *weights: Tensor) -> tuple[Tensor, ...]:
            output, untrained = self._run(dict(zip(stacks, weights, strict=True)), rows, learning)
            return output, *(untrained[key] for key in returned)

        returned = sorted(self._untrained) if learning else []
        output, *untrained = torch.func.vmap(run, randomness=randomness)(x, *stacks.values())
        return Result(output, dict(zip(returned, untrained, strict=True)))

    def writes_when_acting(self, stacks: Parameters, x: Tensor) -> bool:
        """Try whether the module changes its weights [1, ...] in evaluation mode, on rows [1, N, inputs]."""
        (weights,) = Lender(stacks).by_signal()
        with torch.no_grad():
            self._run(weights, x[0].clone(), learning=False)
        return not all(torch.equal(weights[key], stack[0]) for key, stack in stacks.items())

    def without_dropout(self) -> "Copies":
        """Turn off the dropout of torch's layers, which draws in another order under vmap. Returns this object."""
        for layer in self._module.modules():
            if isinstance(layer, torch.nn.Dropout):
                layer.p = 0.0
            elif isinstance(layer, torch.nn.MultiheadAttention):
                layer.dropout = 0.0
        return self

    def _run(self, weights: Parameters, rows: Tensor, learning: bool) -> Result:
        """Run the module for one signal."""
        if self._module.training != learning:
            self._module.train(learning)
        held = {path: weights[key] for path, key in self._keys.items()}  # gets any buffer that the module replaces
        output = torch.func.functional_call(self._module, held, rows, tie_weights=False)
        self._check(rows, output)
        if not learning:
            return Result(output, {})
        untrained = {key: torch.empty_like(weights[key]) for key in self._untrained}
        for path, key in self._keys.items():
            if key in untrained:
                untrained[key][...] = held[path].detach()  # a replacement may have another shape or type
        return Result(output, untrained)


def _stacked(results: list[Result]) -> Result:
    """Stack the results of single signals."""
    untrained = {key: torch.stack([result.untrained[key] for result in results]) for key in results[0].untrained}
    return Result(torch.stack([result.output for result in results]), untrained)


def vmap_agrees(make: Callable[[], Copies], stacks: Parameters, x: Tensor, slopes: Tensor) -> bool:
    """Try whether `at_once` works, and gives what `in_turn` gives.

    For the comparison, dropout is off and all signals draw the same of any other noise. Only then do both draw alike.

    Args:
        make: Makes a new instance of the module.
        stacks: Weights [S, ...]. For a trial of learning, the trained ones require gradients.
        x: Rows [S, N, inputs]. They may require a gradient, as the action does that a critic values.
        slopes: A loss's gradient by the output, [S, N, outputs].
    """
    # Where vmap has no rule for an operation it loops over that one in C++, which still beats a loop over the module.
    warnings.filterwarnings("ignore", "There is a performance drop because we have not yet implemented the batching")
    learning, lender = any(stack.requires_grad for stack in stacks.values()), Lender(stacks)
    leaves = [tensor for tensor in (*stacks.values(), x) if tensor.requires_grad]

    def figures(result: Result) -> list[Tensor]:
        found = [result.output, *(result.untrained[key] for key in sorted(result.untrained))]
        if leaves:
            gradients = torch.autograd.grad((result.output * slopes).sum(), leaves, allow_unused=True)
            found.append(joined(gradients, leaves))
        return found

    try:
        looped, mapped, results = make().without_dropout(), make().without_dropout(), []
        with torch.set_grad_enabled(bool(leaves)):
            for weights, rows in zip(lender.by_signal(), x.unbind(), strict=True):
                with torch.random.fork_rng(devices=[]):
                    results.append(looped._run(weights, rows.clone(), learning))
            expected = figures(_stacked(results))
            found = figures(mapped.at_once(lender.stacked(), x.clone(), learning, randomness="same"))
            figures(make().at_once(lender.stacked(), x.clone(), learning))
        return all(map(agree, found, expected))
    except Exception:
        return False
