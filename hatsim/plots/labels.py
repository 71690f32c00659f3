"""Escaping users' text so that Matplotlib draws it literally."""

import textwrap
from collections.abc import Sequence

from matplotlib.font_manager import FontProperties, findfont, get_font

from hatsim.util.text import printable


def as_text(labels: Sequence[str], width: int) -> list[str]:
    """Users' labels, wrapped, with dollar signs that do not start a formula."""
    lines = (textwrap.wrap(_drawable(label), width, max_lines=4, placeholder="...") for label in labels)
    return ["\n".join(wrapped).replace("$", r"\$") for wrapped in lines]


def _drawable(label: str) -> str:
    """Escapes the characters that the fonts lack, which would all be drawn as the same box."""
    label = printable(label)
    if label.isascii():
        return label
    fonts = [get_font(findfont(FontProperties(family=[name]))) for name in FontProperties().get_family()]
    return "".join(
        char if any(font.get_char_index(ord(char)) for font in fonts) else ascii(char)[1:-1] for char in label
    )
