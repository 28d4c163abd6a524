"""Find fonts for names whose letters matplotlib's default font lacks, such as Chinese ones."""

from contextlib import suppress
from functools import cache

from matplotlib import font_manager
from matplotlib.figure import Figure
from matplotlib.text import Text

_DEFAULT_FAMILY = "DejaVu Sans"


@cache
def _letters_of(file: str) -> frozenset[str]:
    """Read which letters a font file has. An unreadable one has none."""
    with suppress(OSError, RuntimeError):
        return frozenset(map(chr, font_manager.get_font(file).get_charmap()))
    return frozenset()


@cache
def _fonts_for(letters: frozenset[str]) -> tuple[list[str], frozenset[str]]:
    """Find the font families that these letters need, and the letters that no installed font has."""
    lacking = frozenset(filter(str.isprintable, letters - _letters_of(font_manager.findfont(_DEFAULT_FAMILY))))
    if not lacking:
        return [], lacking
    families = []
    # The system is searched, since matplotlib's list of fonts may be old.
    for file in sorted(font_manager.findSystemFonts(), key=lambda file: ("Regular" not in file, file)):
        if lacking & _letters_of(file):
            with suppress(OSError, RuntimeError, NotImplementedError):  # as for coloured emoji
                font_manager.fontManager.addfont(file)
                families.append(font_manager.get_font(file).family_name)
                lacking -= _letters_of(file)
    return families, lacking


def _beyond_ascii(text: str) -> frozenset[str]:
    return frozenset(letter for letter in text if not letter.isascii())


def lacking_letters(text: str) -> str:
    """List the letters of a text that no installed font can draw."""
    _, lacking = _fonts_for(_beyond_ascii(text))
    return "".join(sorted(lacking))


def give_fonts(figure: Figure) -> bool:
    """Give each text of a figure the fonts that its letters need, and say whether any needed another."""
    needed = False
    for text in figure.findobj(Text):
        families, _ = _fonts_for(_beyond_ascii(text.get_text()))
        if families:
            text.set_fontfamily([_DEFAULT_FAMILY, *families])
            needed = True
    return needed
