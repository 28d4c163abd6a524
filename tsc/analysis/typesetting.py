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
    '"': r"{\ttfamily\char34}",  # babel makes it a command in some languages
    "'": r"\textquotesingle{}",
    "`": r"\textasciigrave{}",
    "±": r"$\pm$",
    "†": r"$^\dagger$",
    "‡": r"$^\ddagger$",
    "§": r"\S{}",
}
_LATIN = 0x180  # the first code point that pdflatex may not know


class Bold(str):
    """A cell that stands out."""


class TextTable(NamedTuple):
    """A table whose cells are formatted, but not yet escaped for any kind of file."""

    title: str
    header: Sequence[str]
    rows: Sequence[Sequence[str]]
    caption: str


def _on_one_line(text: str) -> str:
    """Replace line breaks and other control characters, which would end a row or a caption, by spaces."""
    return re.sub(r"[\x00-\x1f\x7f-\x9f\u2028\u2029]", " ", text)


def _markdown(text: str) -> str:
    """Escape text so that Markdown shows it as it is."""
    safe = re.sub(r"([\\`*_\[\]|#$~&])", r"\\\1", _on_one_line(text)).replace("<", "&lt;").replace(">", "&gt;")
    return f"**{safe}**" if isinstance(text, Bold) else safe


def _latex(text: str) -> str:
    """Escape text so that LaTeX shows it as it is, with a true minus before a negative number."""
    safe = "".join(_LATEX.get(letter, letter) for letter in _on_one_line(text))
    safe = re.sub(r"(?<![\w)-])-(?=\d)", "$-$", safe)
    safe = re.sub(r"-(?=-)", "-{}", safe)  # two hyphens would make a dash
    return rf"\textbf{{{safe}}}" if isinstance(text, Bold) else safe


def markdown(tables: Sequence[TextTable]) -> str:
    """Typeset tables as Markdown. A caption that several share stands once, after the last of them."""
    lines = []
    for at, (title, header, rows, caption) in enumerate(tables):
        cells = [map(_markdown, header), [":--", *["--:"] * (len(header) - 1)], *(map(_markdown, row) for row in rows)]
        lines += [f"### {_markdown(title)}", "", *(f"| {' | '.join(line)} |" for line in cells), ""]
        if at + 1 == len(tables) or caption != tables[at + 1].caption:
            lines += [_markdown(caption), ""]
    return "\n".join(lines)


def latex(tables: Sequence[TextTable]) -> str:
    """Typeset tables as LaTeX. One that is wider than the page shrinks to fit, if the document has graphicx."""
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
    notes = [r"% Needs \usepackage{booktabs}, and graphicx to fit a wide table to the page."]
    if any(ord(letter) >= _LATIN for line in lines for letter in line):
        notes.append(
            "% Some names are not in Latin letters: use xelatex, with a font that has them (for Chinese: ctex)."
        )
    return "\n".join([*notes, *lines, ""])


def write_tables(tables: Sequence[TextTable], folder: Path, stem: str) -> list[Path]:
    """Write the tables to `stem`.md and `stem`.tex in the `folder`, and return those paths."""
    texts = {folder / f"{stem}.md": markdown(tables), folder / f"{stem}.tex": latex(tables)}
    for path, text in texts.items():
        write_atomically(path, text.encode())
    return list(texts)
