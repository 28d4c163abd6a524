"""Values that change over a training run."""

import math
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Schedule:
    """A value that changes over a training, such as a learning rate. Call it with the progress to get the value.

    Args:
        text: `0.1` is constant. `linear:1:0.1` and `exp:1:0.1` go from 1 to 0.1 over the run. A fourth part, as in
            `linear:1:0.1:0.5`, is the share of the run after which the end value holds.

    Attributes:
        shape: "linear" or "exp".
        start: The first value.
        end: The last value.
        span: The share of the run over which the value changes, above 0 and at most 1.

    Raises:
        ValueError: If the text has none of these forms.
    """

    text: str = field(compare=False)
    shape: str = field(init=False)
    start: float = field(init=False)
    end: float = field(init=False)
    span: float = field(init=False)

    def __post_init__(self) -> None:
        shape, *parts = self.text.split(":") if ":" in self.text else ("linear", self.text, self.text)
        numbers = [float(part) for part in parts]
        if shape not in ("linear", "exp") or len(numbers) not in (2, 3) or not all(map(math.isfinite, numbers)):
            raise ValueError(self.text)
        start, end, span = (*numbers, 1.0)[:3]
        if not 0 < span <= 1 or (shape == "exp" and min(start, end) <= 0):
            raise ValueError(self.text)
        for name, value in (("shape", shape), ("start", start), ("end", end), ("span", span)):
            object.__setattr__(self, name, value)

    def __call__(self, progress: float) -> float:
        """Compute the value at a point of the training.

        Args:
            progress: The share of the budget that is spent, from 0 to 1.

        Returns:
            The value, from `start` to `end`.
        """
        share = min(max(progress / self.span, 0.0), 1.0)
        if self.shape == "exp":
            return float(self.start * (self.end / self.start) ** share)
        return self.start + (self.end - self.start) * share

    def __str__(self) -> str:
        return self.text
