"""The `compare` command."""

from collections.abc import Sequence
from contextlib import closing
from pathlib import Path
from typing import Any

from tsc.commands.results import ComparisonResult
from tsc.config.sources import CommonOptions, gather
from tsc.config.study import comparison as config
from tsc.config.workers import hosts_for
from tsc.console import Console
from tsc.study.comparison import run_study

OPTIONS = config.OPTIONS
EVERYDAY = (
    "scenario",
    "controllers",
    "episodes",
    "train_seeds",
    "train_episodes",
    "minutes",
    "out",
    "config",
    "dry_run",
)
policies = config.parse_policies


def compare(
    scenario: str | Path | Sequence[str | Path] | None = None,
    controllers: str | Sequence[Any] | None = None,
    **options: Any,
) -> ComparisonResult:
    """Test controllers on the same seeds, after training those that learn, and write tables and a report.

    Called again with the same `out`, it runs only what is missing or has changed.

    Args:
        scenario: One scenario or a list. Without one, it is that of the first trained run.
        controllers: The entries: names of rules and algorithms, trained runs, `file.py:Class`, files of options or of
            signal programs, or `"retimed"`.
        **options: The flags of `compare`, with underscores. The sections of a study file are dictionaries, as in
            `entries={"Ours": {"controller": "dqn"}}, vary={"scale": [1, 2]}`.

    Returns:
        The comparison's folder, with the tables `episodes`, `summary` and `movements`, and the path `report`.

    Raises:
        InputError: A file, name or option is wrong.
        RunError: An entry failed. The report has the others.
    """
    settings = gather({"scenario": scenario, "controllers": controllers, **options})
    common = settings.build(CommonOptions)
    with hosts_for(settings) as hosts, closing(Console(common.quiet)) as console:
        return ComparisonResult(run_study(config.parse_study(settings, hosts), common.folder, hosts, console))
