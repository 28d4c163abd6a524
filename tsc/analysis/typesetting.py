"""Tables of text, as Markdown and as LaTeX."""

import re
from collections.abc import Sequence
from pathlib import Path
from typing import NamedTuple

from tsc.store.files import write_atomically

_LATEX = {
    **{letter: f"\\{letter}" for letter in "&%$#_{}"},
    "\\": r"\textbackslash{}",
    "~": r"\textasciitilde{}",
    "^": r"\textasciicircum{}",
    "<": r"\textless{}",
    ">": r"\textgreater{}",
    "|": r"\textbar{}",
    "[": "{[}",  # after a line break it would start an argument
    "*": "{*}",
    "±": r"$\pm$",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
}
_LATIN = 0x180  # the first code point that pdflatex may not know


class Bold(str):
    """A cell that stands out."""


class TextTable(NamedTuple):
    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str


def _markdown(text: str) -> str:
    safe = re.sub(r"([\\`*_\[\]|#$~&])", r"\\\1", text).replace("<", "&lt;").replace(">", "&gt;")
    return f"**{safe}**" if isinstance(text, Bold) else safe


def _latex(text: str) -> str:
    safe = re.sub(r"(?<![\w)])-(?=\d)", "$-$", "".join(_LATEX.get(letter, letter) for letter in text))
    return rf"\textbf{{{safe}}}" if isinstance(text, Bold) else safe


def markdown(tables: Sequence[TextTable]) -> str:
    """A caption that several tables share stands once, after the last."""
    lines = []
    for at, (title, header, rows, caption) in enumerate(tables):
        cells = [map(_markdown, header), [":--", *["--:"] * (len(header) - 1)], *(map(_markdown, row) for row in rows)]
        lines += [f"### {_markdown(title)}", "", *(f"| {' | '.join(line)} |" for line in cells), ""]
        lines += [_markdown(caption), ""] * all(caption != later.caption for later in tables[at + 1 : at + 2])
    return "\n".join(lines)


def latex(tables: Sequence[TextTable]) -> str:
    """A table that is wider than the page shrinks to fit, if the document has graphicx."""
    lines = []
    for title, header, rows, caption in tables:
        first, *rest = (" & ".join(map(_latex, row)) + r" \\" for row in (header, *rows))
        lines += [
            r"\begin{table*}[tp]",
            r"\centering\footnotesize\setlength{\tabcolsep}{4pt}",
            rf"\caption{{{_latex(f'{title}. {caption}')}}}\smallskip",
            rf"\sbox0{{\begin{{tabular}}{{l{'r' * (len(header) - 1)}}}",
            *(r"\toprule", first, r"\midrule", *rest, r"\bottomrule"),
            r"\end{tabular}}",
            r"\ifdefined\resizebox\ifdim\wd0>\linewidth\sbox0{\resizebox{\linewidth}{!}{\usebox0}}\fi\fi\usebox0",
            r"\end{table*}",
        ]
    text = "\n".join(lines)
    foreign = "% Some names are not in Latin letters: use xelatex, with a font that has them (for Chinese: ctex).\n"
    return (
        "% Needs \\usepackage{booktabs}, and graphicx to fit a wide table to the page.\n"
        + foreign * (ord(max(text, default=" ")) >= _LATIN)
        + text
        + "\n"
    )


def write_tables(tables: Sequence[TextTable], folder: Path, stem: str) -> list[Path]:
    texts = {folder / f"{stem}.md": markdown(tables), folder / f"{stem}.tex": latex(tables)}
    for path, text in texts.items():
        write_atomically(path, text.encode())
    return list(texts)
