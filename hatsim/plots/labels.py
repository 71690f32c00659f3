"""Escaping users' text so that Matplotlib draws it literally."""

import textwrap
from collections.abc import Sequence

from matplotlib.font_manager import FontProperties, findfont, get_font

from hatsim.util.text import printable


def as_text(labels: Sequence[str], width: int) -> list[str]:
    """Returns users' labels, each `wrapped`."""
    return [wrapped(label, width) for label in labels]


def wrapped(label: str, width: int, max_lines: int = 4) -> str:
    """Wraps a label at `width` characters, and escapes the dollar signs that would start a formula."""
    lines = textwrap.wrap(_drawable(label), width, max_lines=max_lines, placeholder="...")
    return "\n".join(lines).replace("$", r"\$")


def _drawable(label: str) -> str:
    """Escapes the characters that the fonts lack, which would all be drawn as the same box."""
    label = printable(label)
    if label.isascii():
        return label
    fonts = [get_font(findfont(FontProperties(family=[name]))) for name in FontProperties().get_family()]
    drawable = ""
    for char in label:
        has_glyph = any(font.get_char_index(ord(char)) for font in fonts)
        drawable += char if has_glyph else ascii(char).strip("'")
    return drawable
