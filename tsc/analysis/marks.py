"""Mark the entries that looked ahead in a test. They knew the future, so they are shown but never ranked."""

import pandas as pd
from matplotlib.figure import Figure

from tsc.sim.metrics import LOOK_AHEADS

LOOKED_AHEAD = "looked_ahead"  # the column of a summary, with 1 for such an entry
_MARK = "§"
FOOTNOTE = f"{_MARK} Looked ahead in a copy of the simulation, which no real controller can, so it is not ranked."


def looked_ahead(episodes: pd.DataFrame) -> pd.Series:
    """Say of each episode whether it was a test with a look-ahead."""
    counts = episodes[LOOK_AHEADS] if LOOK_AHEADS in episodes else pd.Series(0, episodes.index)
    return (counts > 0) & (episodes.get("kind", "test") == "test")


def entries_that_looked_ahead(episodes: pd.DataFrame) -> set[str]:
    """Find the controllers that looked ahead in any of these test episodes."""
    return set(episodes["controller"][looked_ahead(episodes)])


def marked(label: str) -> str:
    """Add the mark to an entry's name."""
    return f"{label} {_MARK}"


def add_footnote(figure: Figure) -> None:
    """Explain the mark within a figure, since its file may be used without the report."""
    figure.set_figheight(figure.get_figheight() + 0.15)
    figure.suptitle(f"{_MARK} knows the future, and is not ranked", x=0.99, ha="right", fontsize=7)
