"""The order of a signal's greens, which `--phase-order cyclic` keeps."""

from collections.abc import Mapping, Sequence
from typing import NamedTuple


class Order(NamedTuple):
    """Which green follows which in a signal's cycle. Greens are given by their numbers."""

    following: Mapping[int, int]  # where each green leads if nothing is skipped
    skipped: Mapping[tuple[int, int], tuple[str, ...]]  # for each change that keeps the order: the states left out

    def round_from(self, start: int) -> list[int]:
        """List `start` and the greens that follow it, until one would come again."""
        greens = [start]
        while self.following[greens[-1]] not in greens:
            greens.append(self.following[greens[-1]])
        return greens


def plain_cycle(greens: Sequence[str], legal: Sequence[int]) -> Order:
    """Make the order of a plain cycle through the `legal` greens."""
    following, skipped = {}, {}
    for at, start in enumerate(legal):
        ahead = [*legal[at + 1 :], *legal[:at]]
        following[start] = ahead[0] if ahead else start
        for count, target in enumerate(ahead):
            skipped[start, target] = tuple(greens[green] for green in ahead[:count])
    return Order(following, skipped)
