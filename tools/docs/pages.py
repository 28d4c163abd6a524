"""Say which pages of the manual are generated, and what they should hold."""

import re
from pathlib import Path

import tsc
from tools.docs.api import api_page
from tools.docs.flags import controller_options, flags_page, pretrained_options
from tsc import plugins
from tsc.policies.config import find

DOCS = Path(__file__).resolve().parents[2] / "docs"
_MARKED_OPTIONS = re.compile(r"(<!-- options\b.*?-->\n).*?(<!-- end of options -->)", re.DOTALL)


def controller_pages() -> dict[str, Path]:
    """Give the path that the page of each built-in rule and algorithm must have, by its name."""
    pages = {name: DOCS / "rules" / f"{name}.md" for name in plugins.built_in("tsc.controllers")}
    for name in plugins.built_in("tsc.algorithms"):
        folder = DOCS / "algorithms"
        if find(name).__module__.startswith("tsc.algorithms.published."):
            folder /= "published"
        pages[name] = folder / f"{name}.md"
    pages["pretrained"] = DOCS / "algorithms" / "pretrained.md"
    return pages


def generated_pages() -> dict[Path, str]:
    """Work out the current text of every page that is generated wholly or in part."""
    pages = {DOCS / "reference" / "api.md": api_page(), DOCS / "reference" / "flags.md": flags_page()}
    for name, path in controller_pages().items():
        if name == "pretrained":
            options = pretrained_options(Path(tsc.__file__).parent / "pretrained")
        else:
            options = controller_options(name)
        pages[path] = with_options(path, options)
    return pages


def with_options(path: Path, options: str) -> str:
    """Read a controller's page, and put `options` between its two markers."""
    if not path.exists():
        raise SystemExit(f"Every built-in controller needs a page. Copy a neighbour of {path} there, and rewrite it.")
    text, found = _MARKED_OPTIONS.subn(lambda match: f"{match[1]}\n{options}\n\n{match[2]}", path.read_text("utf-8"))
    if found != 1:
        raise SystemExit(f"{path} needs the lines <!-- options --> and <!-- end of options -->, once each.")
    return text
