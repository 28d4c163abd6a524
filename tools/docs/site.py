"""MkDocs hooks that make the links of the repository work in the site too.

The manual links to files outside docs/, by paths that are right in the repository. These hooks add each such file to
the site, and point the links there. MkDocs then checks them as it checks any other link.
"""

import posixpath
import re
from pathlib import Path

from mkdocs.config.defaults import MkDocsConfig
from mkdocs.structure.files import File, Files, InclusionLevel
from mkdocs.structure.pages import Page

_ROOT = Path(__file__).resolve().parents[2]
_TOP_PAGES = {"README.md": "index.md", "CONTRIBUTING.md": "contributing.md", "CHANGELOG.md": "changelog.md"}
_LANGUAGES = {".py": "python", ".toml": "toml", ".cff": "yaml"}
_RELATIVE_LINK = re.compile(r"(?<=\]\()[^():#\s]+(?=[#)])")  # the path of a Markdown link, up to its anchor


def on_files(files: Files, config: MkDocsConfig) -> Files:
    """Add the pages at the top of the repository, and every file outside docs/ that a page links to."""
    for name, place in _TOP_PAGES.items():
        files.append(File.generated(config, place, abs_src_path=str(_ROOT / name)))
    targets = {
        _target(page.src_uri, link)
        for page in files.documentation_pages()
        for link in _RELATIVE_LINK.findall(page.content_string)
    }
    for path in sorted(targets):
        place = _place_in_site(path)
        if place.startswith("source/") and (_ROOT / path).exists():
            files.append(File.generated(config, place, content=_shown(path), inclusion=InclusionLevel.NOT_IN_NAV))
    return files


def on_page_markdown(markdown: str, page: Page, config: MkDocsConfig, files: Files) -> str:
    """Point each relative link of a page at its target's place in the site."""
    place = page.file.src_uri
    if place.startswith("source/"):
        page.meta["search"] = {"exclude": True}
        return markdown

    def relink(link: re.Match[str]) -> str:
        return posixpath.relpath(_place_in_site(_target(place, link[0])), posixpath.dirname(place) or ".")

    return _RELATIVE_LINK.sub(relink, markdown)


def _target(place: str, link: str) -> str:
    """Resolve a link on the page at `place` in the site to a path from the top of the repository."""
    folder = "" if place in _TOP_PAGES.values() else posixpath.dirname(f"docs/{place}")
    return posixpath.normpath(posixpath.join(folder, link))


def _place_in_site(path: str) -> str:
    """Say where the site has the file at `path` in the repository."""
    if path in _TOP_PAGES:
        return _TOP_PAGES[path]
    if path.startswith("docs/"):
        return path.removeprefix("docs/")
    return f"source/{path}" if path.endswith(".csv") else f"source/{path}.md"


def _shown(path: str) -> str:
    """Make what the site shows of `path`: a CSV file as it is, a folder's list of files, or any other file as code."""
    source = _ROOT / path
    if source.suffix == ".csv":
        return source.read_text("utf-8")
    if source.is_dir():
        return f"# `{path}`\n\n" + "".join(f"- `{file.name}`\n" for file in sorted(source.iterdir()))
    language = _LANGUAGES.get(source.suffix, "text")
    return f"# `{path}`\n\n````{language}\n{source.read_text('utf-8').rstrip()}\n````\n"
