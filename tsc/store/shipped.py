"""The trained run that comes with the package."""

from pathlib import Path

PRETRAINED = "pretrained"
FOLDER = Path(__file__).resolve().parent.parent / PRETRAINED


def is_shipped(run: object) -> bool:
    """A user's own run may have had the name first."""
    return str(run) == PRETRAINED and not Path(PRETRAINED, "run.json").is_file()


def run_folder(run: Path) -> Path:
    return FOLDER if is_shipped(run) else run


def absolute_run(run: str) -> str:
    """A name that means the same from any working directory."""
    return run if is_shipped(run) else str(Path(run).resolve())
