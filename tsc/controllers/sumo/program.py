from tsc import Controller

__all__ = ["Program"]


class Program(Controller):
    """The scenario's own programs, untouched."""

    def programs(self) -> str:
        return ""
