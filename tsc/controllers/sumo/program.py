"""The `program` rule."""

from tsc import Controller

__all__ = ["Program"]


class Program(Controller):
    """Leaves the signals to the scenario's programs, untouched. It is a baseline, and follows no paper."""

    def programs(self) -> str:
        return ""
