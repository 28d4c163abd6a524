"""The trained run that comes with the package."""

from pathlib import Path

PRETRAINED = "pretrained"
FOLDER = Path(__file__).resolve().parent.parent / PRETRAINED


def name_of_run(path: Path) -> str:
    """Give the name under which messages and records show a run's folder."""
    return PRETRAINED if path == FOLDER else str(path)
