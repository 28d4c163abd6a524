"""A custom model: residual blocks with layer norm and dropout, and a flag for their width.

tsc-run train --scenario double --controller dqn --model examples/own_model.py:Residual --width 32
"""

from dataclasses import dataclass

from torch import nn

import tsc


class Residual(nn.Module):
    """A linear layer, residual blocks and a linear head. tsc builds it with its sizes and its options."""

    @dataclass(frozen=True)
    class Options:
        width: int = tsc.option(64, "units in each layer", low=1, search=(16, 128))
        blocks: int = tsc.option(1, "residual blocks", low=0)
        dropout: float = tsc.option(0.05, "share of a block's units that each update drops", low=0, high=1)

    def __init__(self, inputs, outputs, options):
        super().__init__()
        width = options.width
        self.first, self.head = nn.Linear(inputs, width), nn.Linear(width, outputs)
        self.blocks = nn.ModuleList(
            nn.Sequential(nn.LayerNorm(width), nn.Linear(width, width), nn.ReLU(), nn.Dropout(options.dropout))
            for _ in range(options.blocks)
        )

    def forward(self, x):  # [..., inputs] to [..., outputs]
        x = self.first(x)
        for block in self.blocks:
            x = x + block(x)
        return self.head(x)
