"""The errors that a user sees as a message and not as a traceback."""

import difflib
import importlib.util
from collections.abc import Iterable


class InputError(Exception):
    """A file, name or option is wrong. The message names the cause and the fix. Exit status 2."""


class RunError(Exception):
    """The run failed although its input was accepted. Exit status 1."""


class DiskError(RunError):
    """Files cannot be written, which is no fault of what was being run."""


class ProcessLost(ConnectionError):
    """The process of an episode has `died`, or else has stalled. The `cause` is a sentence that begins with "it"."""

    def __init__(self, cause: str, died: bool) -> None:
        super().__init__(f"SUMO's process ended or stopped answering: {cause}")
        self.cause, self.died = cause, died


def suggestion(word: str, known: Iterable[str]) -> str:
    """Make a ' Did you mean ...?' sentence, or nothing when no known word is close."""
    close = difflib.get_close_matches(word, list(known), n=1)
    return f" Did you mean '{close[0]}'?" if close else ""


def unknown(kind: str, word: str, known: Iterable[str], also: str = "") -> InputError:
    """Make the error for a `word` that is none of the `known` names of its `kind`. `also` continues their list."""
    names = list(known)
    listed = ", ".join(names[:24]) + (", ..." if len(names) > 24 else "")
    return InputError(f"Unknown {kind} '{word}'.{suggestion(word, names)} Choose from: {listed}{also}.")


def require_extra(module: str, extra: str, purpose: str) -> None:
    """Raise `InputError` if `module` is not installed, naming the `extra` that brings it and what needs it."""
    if importlib.util.find_spec(module) is None:
        raise InputError(f"{purpose} needs the '{extra}' extra. In the tsc checkout, run: pip install \".[{extra}]\"")
