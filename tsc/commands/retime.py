"""The `retime` command."""

from contextlib import closing
from pathlib import Path
from typing import Any

from tsc.commands.results import RetimingResult
from tsc.config import retiming as config
from tsc.config.sources import CommonOptions, gather
from tsc.console import Console
from tsc.study.retiming import Retimer

OPTIONS = config.OPTIONS
EVERYDAY = ("scenario", "minutes", "min_cycle", "max_cycle", "min_green", "out", "config")


def retime(scenario: str | Path | None = None, **options: Any) -> RetimingResult:
    """Optimise the cycles, splits and offsets of a scenario's signals on validation seeds.

    Called again with the same `out`, it goes on where it stopped.

    Args:
        scenario: A bundled name, or a `.sumocfg` or `.net.xml` file.
        **options: The flags of `retime`, with underscores, as in `minutes=5, min_cycle=60`.

    Returns:
        The folder, with the paths `plan` and `sheets` and the table `timing`. It is an entry for `evaluate` and
        `compare`, as its `plan` is.

    Raises:
        InputError: A file, name or option is wrong, or the scenario has nothing to retime.
        RunError: An episode failed.
    """
    settings = gather({"scenario": scenario, **options})
    common = settings.build(CommonOptions)
    with closing(Console(common.quiet)) as console:
        return RetimingResult(Retimer(config.parse_retiming(settings)).run(common.folder, console))
