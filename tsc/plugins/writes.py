"""Prepare the copy for a call with which a user's code changes files. Nothing here changes an original.

New code writes a file of the user's through a link, as it would without tsc. All else happens in the copy alone.
"""

import os
import shutil
from pathlib import Path

from tsc.plugins.code import Code


def before_writing(code: Code, original: Path) -> None:
    """Let a file's place in the copy lead to its original, unless the code is a stored run's or has replaced it."""
    if not original.parent.is_dir():
        return
    code.open_up(original.parent)
    if code.is_stored:
        return
    copy = code.copy_of(original)
    with code.changing() as ledger:
        is_held = str(original) in ledger.copies and str(original) not in ledger.written
        is_new = not os.path.lexists(copy) and not os.path.lexists(original)
        if is_held or is_new:
            code.link(original)


def before_rearranging(code: Code, original: Path, is_emptied: bool = False) -> None:
    """Make the folder around a path a real one in the copy, so that making, renaming or removing it stays there.

    A folder that `is_emptied` becomes a real one too.
    """
    folder = original if is_emptied else original.parent
    if os.path.isdir(folder) and (code.is_stored or os.path.isdir(code.copy_of(folder))):
        code.open_up(folder)


def before_moving_out(code: Code, original: Path) -> None:
    """Give a file that is about to leave the copy its contents, in place of a link."""
    copy = code.copy_of(original)
    if copy.is_symlink() and copy.is_file():
        target = copy.resolve()
        copy.unlink()
        shutil.copy(target, copy)
