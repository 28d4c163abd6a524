"""The `inspect` command."""

from pathlib import Path
from typing import Any

from tsc.analysis.description import describe_site
from tsc.config.site import SITE_OPTIONS, parse_site
from tsc.config.sources import CommonOptions, gather_for
from tsc.console import Console
from tsc.errors import InputError
from tsc.sim.site import survey
from tsc.store.folder import fresh_path

OPTIONS = (CommonOptions, *SITE_OPTIONS)
EVERYDAY = ("scenario", "out")


def inspect(**options: Any) -> Path:
    """Print what tsc makes of a scenario, and draw it. Returns the drawing."""
    settings = gather_for("inspect", OPTIONS, options)
    common = settings.build(CommonOptions)
    console = Console(common.quiet)
    site, roads = survey(*parse_site(settings), {})
    describe_site(site, roads, console)

    from tsc.analysis.maps import draw_site  # matplotlib is slow to load, so a typo is refused first
    from tsc.analysis.style import save

    drawing = (common.folder or fresh_path(site.scenario.name, "inspect")) / "network.png"
    if drawing.exists():
        raise InputError(f"{drawing} exists and is never overwritten. Give another --out.")
    save(draw_site(roads, site), drawing)
    console.say(f"\nDrawing: {drawing}")
    if problems := site.problems():
        raise InputError(problems[0])
    return drawing
