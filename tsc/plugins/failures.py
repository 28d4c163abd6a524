"""Describe what went wrong in a user's code, with their traceback and none of ours."""

import inspect
import os
import pickle
import re
import traceback
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from types import FrameType

from tsc.errors import InputError, ProcessLost, RunError
from tsc.plugins.code import TREE

plugin_files: set[str] = set()  # those of a user's code that runs in place, such as an entry point
_IN_COPY = f"{os.sep}{TREE}{os.sep}"
_DESCRIPTION = "tsc_user_failure"  # an attribute of an error that has come from another process
_COPY_PREFIX = re.compile(rf"[^\s\"']*{re.escape(os.sep + TREE)}")
_MACHINERY = ("tsc.plugins", "tsc.backends", "tsc.residents", "importlib")


class Hung(BaseException):
    """Raised inside a user's code that ran for too long. Their `except Exception` does not catch it."""


class FileChanged(BaseException):
    """Raised inside a user's code that opens a file which has changed since its first reading."""


FAILURES = (Exception, SystemExit, Hung, FileChanged)  # all that a user's code may end in, apart from Ctrl-C


def is_users(frame: FrameType) -> bool:
    """Say whether a frame runs a user's file, from its copy or in place."""
    return _IN_COPY in frame.f_code.co_filename or frame.f_code.co_filename in plugin_files


def count_as_users(method: object) -> None:
    """Treat the file of a method that was handed over as a user's, unless it is part of tsc."""
    if inspect.ismethod(method) and not method.__module__.startswith("tsc."):
        plugin_files.add(method.__code__.co_filename)


def with_original_paths(text: str) -> str:
    """Rewrite the paths into a working copy as those of the user's files."""
    return _COPY_PREFIX.sub("", text)


def user_failure(error: BaseException) -> str | None:
    """Describe an error in words that follow "your code". Returns None if it did not come from there."""
    if described := vars(error).get(_DESCRIPTION):
        return str(described)
    if isinstance(error, FileChanged):
        return (
            f"reads {error}, which has changed while the command ran. Run it again and leave that file alone, or "
            "reach it from __file__, which holds it at one version."
        )
    steps = list(traceback.walk_tb(error.__traceback__))
    users = [at for at, (frame, _) in enumerate(steps) if is_users(frame)]
    if not users and not (isinstance(error, SyntaxError) and _IN_COPY in (error.filename or "")):
        return None
    first = users[0] if users else len(steps)
    shown = [
        summary
        for summary, (frame, _) in zip(traceback.extract_tb(error.__traceback__)[first:], steps[first:], strict=True)
        if frame.f_globals.get("__package__") not in _MACHINERY
    ]
    lines = ["Traceback (most recent call last):\n", *traceback.format_list(shown)] if shown else []
    if isinstance(error, SystemExit | Hung):
        last, line = steps[users[-1]]
        where = f"in {_function_name(steps[first][0])}, at {last.f_code.co_filename}, line {line}"
        heading = f"hung {where} ({error})" if isinstance(error, Hung) else f"called sys.exit() {where}"
    else:
        heading = "raised an error"
        lines += traceback.format_exception_only(error)
    return with_original_paths("".join([f"{heading}.\n", *lines]).rstrip())


def portable(error: BaseException) -> BaseException:
    """Copy an error for another process, which may lack its class. `user_failure` says the same of the copy."""
    kind = next(kind for kind in type(error).__mro__ if kind.__module__.partition(".")[0] in ("tsc", "builtins"))
    copy: BaseException = RuntimeError(repr(error))
    if isinstance(error, InputError | RunError):
        copy = kind(with_original_paths(str(error)))
    elif kind is type(error) and all(isinstance(part, str | int | float | None) for part in error.args):
        with suppress(Exception):
            copy = pickle.loads(pickle.dumps(error))
    vars(copy)[_DESCRIPTION] = user_failure(error)
    copy.add_note(with_original_paths("In SUMO's process:\n" + "".join(traceback.format_exception(error)).rstrip()))
    return copy


def _function_name(frame: FrameType) -> str:
    """Name a frame's function, as in `Rule.decide`, with the class that was named and not the one it inherits from."""
    if "self" in frame.f_locals:
        return f"{type(frame.f_locals['self']).__name__}.{frame.f_code.co_name}"
    return frame.f_code.co_qualname


@contextmanager
def user_errors() -> Iterator[None]:
    """Turn an error in a user's code into a `RunError` that shows their traceback and none of ours."""
    try:
        yield
    except (InputError, RunError):
        raise
    except ProcessLost as lost:
        raise RunError(f"The simulation failed: {lost.cause}") from None
    except FAILURES as error:
        if text := user_failure(error):
            raise RunError(f"Your code {text}") from error
        raise
