from dataclasses import dataclass


class Pay:
    @dataclass(frozen=True)
    class Options:
        sensors: int = 3
        metric: str = "mine"
        guard: bool = False
        share: float = 0.5
        action_gap: float = 0.7

    def __init__(self, options):
        self.o = options

    def __call__(self, traffic):
        return -traffic.per_signal()
