"""Describe what went wrong in a user's code, with their traceback and none of ours."""

import traceback
from types import FrameType

from tsc.plugins.namespace import namespace_of

entry_point_files: set[str] = set()


class Hung(BaseException):
    """Raised inside a user's code that ran for too long. Their `except Exception` does not catch it."""


FAILURES = (Exception, SystemExit, Hung)  # all that a user's code may end in, bar Ctrl-C


def is_users(frame: FrameType) -> bool:
    return namespace_of(frame) is not None or frame.f_code.co_filename in entry_point_files


def _function(frame: FrameType) -> str:
    """Such as `Rule.decide`, with the class that was named and not the one that it inherits from."""
    if "self" in frame.f_locals:
        return f"{type(frame.f_locals['self']).__name__}.{frame.f_code.co_name}"
    return frame.f_code.co_qualname


def user_failure(error: BaseException) -> str | None:
    """A text that follows "your code", if the error passed through that."""
    steps = list(traceback.walk_tb(error.__traceback__))
    own = [at for at, (frame, _) in enumerate(steps) if is_users(frame)]
    compiling = isinstance(error, SyntaxError) and steps and steps[-1][0].f_code.co_name == "exec_module"
    if not own and not compiling:
        return None
    frames = traceback.extract_tb(error.__traceback__)[own[0] :] if own else []
    shown = [
        summary
        for summary, (frame, _) in zip(frames, steps[len(steps) - len(frames) :], strict=True)
        if frame.f_globals.get("__package__") not in (__package__, "importlib", "tsc.backends")
    ]
    lines = ["Traceback (most recent call last):\n", *traceback.format_list(shown)] if shown else []
    if not isinstance(error, SystemExit | Hung):
        return "".join(["raised an error.\n", *lines, *traceback.format_exception_only(error)]).rstrip()
    last, line = steps[own[-1]]
    where = f"in {_function(steps[own[0]][0])}, at {last.f_code.co_filename}, line {line}"
    what = f"hung {where} ({error})" if isinstance(error, Hung) else f"called sys.exit() {where}"
    return "".join([f"{what}.\n", *lines]).rstrip()
