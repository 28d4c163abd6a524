"""What a command prints: a progress bar on a terminal, plain lines anywhere else."""

import sys
import time
from collections.abc import Mapping, Sequence
from typing import Any

from tsc.streams import tolerant

_REDRAW_SECONDS = 0.1


class Console:
    """Where a command prints. A `quiet` one prints nothing."""

    def __init__(self, quiet: bool = False) -> None:
        self.quiet = quiet
        self._bar: Any = None
        self._redraw_at = 0.0

    def say(self, text: str) -> None:
        """Print a line, above the progress bar if there is one."""
        if self._bar is not None:
            self._bar.console.print(text, markup=False, highlight=False, soft_wrap=True)
        elif not self.quiet:
            print(text, file=tolerant(sys.stdout), flush=True)

    def progress(self, share: float, text: str, news: bool = True) -> None:
        """Show the `share` of the work that is done, from 0 to 1. Without a terminal, only `news` gets a line."""
        if self.quiet or (self._bar is None and not tolerant(sys.stdout).isatty()):
            if news:
                self.say(f"[{share:4.0%}] {text}")
            return
        if self._bar is None:
            from rich import console, progress

            columns = (progress.BarColumn(bar_width=20), progress.TextColumn("{task.description}", markup=False))
            terminal = console.Console(file=tolerant(sys.stdout))
            # It gets no thread to redraw it, since episodes are forked only from a process without threads.
            self._bar = progress.Progress(*columns, console=terminal, transient=True, auto_refresh=False)
            self._bar.add_task(text, total=1)
            self._bar.start()
        self._bar.update(self._bar.task_ids[0], completed=share, description=text)
        if news or time.monotonic() > self._redraw_at:
            self._redraw_at = time.monotonic() + _REDRAW_SECONDS
            self._bar.refresh()

    def table(self, header: Sequence[str], rows: Sequence[Sequence[Any]], left: int = 1) -> None:
        """Print a table. The first `left` columns are aligned to the left, and the rest to the right."""
        from rich import console, rule, table

        grid = table.Table(box=None, padding=(0, 1), pad_edge=False)
        for at, name in enumerate(header):
            grid.add_column(name, justify="left" if at < left else "right")
        grid.add_row(*[rule.Rule(characters="-")] * len(header))
        for row in rows:
            grid.add_row(*map(str, row))
        unbounded = console.Console(width=sys.maxsize, height=1, markup=False, emoji=False, highlight=False)
        for line in unbounded.render_lines(grid, pad=False):
            self.say("".join(part.text for part in line).rstrip())

    def close(self) -> None:
        """Remove the progress bar."""
        if self._bar is not None:
            self._bar.stop()
            self._bar = None


def clock(seconds: float) -> str:
    """Write a duration as 1:05, or as 2:01:05 from an hour on."""
    minutes, rest = divmod(round(seconds), 60)
    return f"{minutes // 60}:{minutes % 60:02d}:{rest:02d}" if minutes >= 60 else f"{minutes}:{rest:02d}"


def shares(seconds: Mapping[str, float]) -> str:
    """Say how the time was split, as in 'SUMO 70%, acting 30%'."""
    total = sum(seconds.values()) or 1
    return ", ".join(
        f"{name} {spent / total:.0%}" for name, spent in sorted(seconds.items(), key=lambda item: -item[1])
    )
