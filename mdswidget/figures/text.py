"""Users' text in a figure: as typed, valid in every format, in a font that has its letters."""

import re
import warnings
from collections.abc import Iterable
from functools import cache
from typing import Any

from matplotlib import font_manager, rcParams
from matplotlib.text import Text

from mdswidget.errors import name_some

# XML cannot hold most of these, and no font draws them.
_UNPRINTABLE = re.compile("[\x00-\x09\x0b-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def printable(text: Any) -> str:
    """With each control character written as Python would write it."""
    return _UNPRINTABLE.sub(lambda found: ascii(found[0])[1:-1], str(text))


@cache
def _letters(path: Any) -> frozenset[int]:
    try:
        return frozenset(font_manager.get_font(path).get_charmap())
    except OSError, RuntimeError:
        return frozenset()


def _letters_of(family: str) -> frozenset[int]:
    try:
        wanted = font_manager.FontProperties(family=[family])
        return _letters(font_manager.findfont(wanted, fallback_to_default=False))
    except ValueError:
        return frozenset()


def _families_for(letters: set[int]) -> list[str]:
    """The usual font families, then as many installed ones as these letters call for."""
    families = list(rcParams["font.family"])
    lacking = letters.difference(*map(_letters_of, families))
    # Last Resort has a box for every letter.
    fonts = (font for font in font_manager.fontManager.ttflist if "Last Resort" not in font.name)
    regular = [font for font in fonts if (font.weight, font.style) == (400, "normal")]
    for font in sorted(regular, key=lambda x: ("Sans" not in x.name, "Mono" in x.name, x.name)):
        if lacking and not lacking.isdisjoint(has := _letters(font.fname)):
            families.append(font.name)
            lacking -= has
    if lacking:
        warnings.warn(
            f"No font that matplotlib knows has {name_some(sorted(map(chr, lacking)))}, so a "
            "PNG or PDF shows boxes. Install one, such as Noto Sans, and delete the font list in "
            "matplotlib.get_cachedir(); or save as SVG, which uses the reader's fonts.",
            stacklevel=2,
        )
    return families


def has_fallback(text: Text) -> bool:
    return len(text.get_fontfamily()) > len(rcParams["font.family"])


def as_typed(texts: Iterable[Text]) -> None:
    """Make these texts safe. Letters that the usual font lacks come from another."""
    unusual = []
    for text in texts:
        text.set(text=printable(text.get_text()), parse_math=False, usetex=False)
        if not text.get_text().isascii():
            unusual.append(text)
    if unusual:
        letters = {ord(x) for text in unusual for x in text.get_text() if x.isprintable()}
        families = _families_for(letters)
        for text in unusual:
            text.set_fontfamily(families)
