"""Find fonts for names that matplotlib's own lacks the letters of, such as Chinese ones."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

_OWN = "DejaVu Sans"


@cache
def _letters_of(file: str) -> frozenset[str]:
    with suppress(OSError, RuntimeError):
        return frozenset(map(chr, font_manager.get_font(file).get_charmap()))
    return frozenset()


@cache
def _fonts_for(letters: frozenset[str]) -> tuple[list[str], frozenset[str]]:
    """The families to add, and the letters that no installed font has. matplotlib's own list of fonts may be old."""
    families = []
    lacking = frozenset(own for own in letters - _letters_of(font_manager.findfont(_OWN)) if own.isprintable())
    plain_first = sorted(font_manager.findSystemFonts() if lacking else (), key=lambda f: ("Regular" not in f, f))
    for file in plain_first:
        if lacking & _letters_of(file):
            with suppress(OSError, RuntimeError, NotImplementedError):  # as for coloured emoji
                font_manager.fontManager.addfont(file)
                families.append(font_manager.get_font(file).family_name)
                lacking -= _letters_of(file)
    return families, lacking


def lacking_letters(text: str) -> str:
    return "".join(sorted(_fonts_for(frozenset(own for own in text if not own.isascii()))[1]))


def give_fonts(figure: Figure) -> bool:
    """Whether any text needed another font."""
    needed = False
    for text in figure.findobj(Text):
        if families := _fonts_for(frozenset(own for own in text.get_text() if not own.isascii()))[0]:
            text.set_fontfamily([_OWN, *families])
            needed = True
    return needed
