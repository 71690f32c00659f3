"""Fits a game's text to the terminal, which would otherwise break a line in the middle of a word."""

import re
import textwrap

_GLUE = "\N{NO-BREAK SPACE}"
"""Stands for a space at which a line must not break."""
_CARD = re.compile(r"\[[^\[\]]{1,24}\]|\([^()]{1,24}\)")
_LIST_ITEM = re.compile(r"(?<=[,:] )[^,.:]{1,24}(?=,|$)|^[^,.:]{1,24}(?=,)")
_AREA = re.compile(r"(?P<title>[> ] \S.*?  +)(?P<rows>\S.*)")
_BETWEEN_ROWS = "   "
_INDENT = "  "


def wrapped(text: str, width: int) -> str:
    """Wraps each line between words, and never inside a card such as [A3, space 1]."""
    return "\n".join(_filled(line, width, "", _INDENT) for line in text.split("\n"))


def wrapped_list(text: str, width: int) -> str:
    """Wraps a list with commas between its items, so that a move stays on one line."""
    return wrapped(_LIST_ITEM.sub(_glued, text), width)


def wrapped_table(text: str, width: int) -> str:
    """Wraps a scene's text. An area that is too wide gets a line for each of its rows."""
    lines = []
    for line in text.split("\n"):
        area = _AREA.fullmatch(line)
        if area is None or len(line) <= width:
            lines.append(wrapped(line, width))
            continue
        start = area["title"]
        margin = " " * len(start)
        if len(start) > width // 2:  # the rows would have too little room beside the title
            lines.append(wrapped(start.rstrip(), width))
            margin = 2 * _INDENT
            start = margin
        for row in area["rows"].split(_BETWEEN_ROWS):
            lines.append(_filled(row, width, start, margin + _INDENT))
            start = margin
    return "\n".join(lines)


def _glued(match: re.Match[str]) -> str:
    return match[0].replace(" ", _GLUE)


def _filled(line: str, width: int, first_indent: str, later_indent: str) -> str:
    filled = textwrap.fill(
        _CARD.sub(_glued, line),
        width,
        initial_indent=first_indent,
        subsequent_indent=later_indent,
        break_long_words=False,
        break_on_hyphens=False,
    )
    return filled.replace(_GLUE, " ")
