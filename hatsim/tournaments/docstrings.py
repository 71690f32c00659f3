"""What each bot of a run says about itself. A report reads it without importing a user's code."""

from collections.abc import Mapping
from typing import Any

from hatsim.bots.registry import registered_bots
from hatsim.tournaments.entrants import Roster
from hatsim.tournaments.fingerprints import is_built_in
from hatsim.util.text import tidy

MAX_LENGTH = 400
"""In characters. A longer paragraph is cut."""


def docstrings_of(roster: Roster) -> dict[str, str]:
    """Returns, by label, the first paragraph of each bot's docstring, if it has one."""
    paragraphs = zip(roster.labels, map(_first_paragraph, roster.bots), strict=True)
    return {label: paragraph for label, paragraph in paragraphs if paragraph}


def own_docstrings(roster: Roster) -> dict[str, str]:
    """Returns those of the users' bots, which a tournament's summary stores."""
    fingerprints = dict(zip(roster.labels, roster.fingerprints, strict=True))
    docstrings = docstrings_of(roster)
    return {label: text for label, text in docstrings.items() if not is_built_in(fingerprints[label])}


def docstring_of(summary: Mapping[str, Any], label: str) -> str:
    """Returns the stored docstring of a user's bot, or that of a built-in bot. It is empty if unknown."""
    stored = summary.get("docstrings", {})
    if label in stored:
        return str(stored[label])
    bot_class = built_in_class(summary, label)
    return _first_paragraph(bot_class) if bot_class else ""


def built_in_class(summary: Mapping[str, Any], label: str) -> Any:
    """Returns the class of a built-in bot, and None for any other."""
    # The players of recorded games have no fingerprints, and their names may be anything.
    fingerprint = summary.get("fingerprints", {}).get(label)
    if fingerprint is None or not is_built_in(fingerprint):
        return None
    name = summary["specs"][label].partition("(")[0]
    point = registered_bots(summary["game"]).get(tidy(name))
    return point.load() if point else None


def _first_paragraph(bot: object) -> str:
    if not isinstance(bot.__doc__, str):
        return ""
    lines = [line.strip() for line in bot.__doc__.strip().splitlines()]
    paragraph = " ".join("\n".join(lines).partition("\n\n")[0].split())
    # A summary is stored as UTF-8, which has no lone surrogates.
    paragraph = paragraph.encode(errors="backslashreplace").decode()
    return paragraph if len(paragraph) <= MAX_LENGTH else f"{paragraph[:MAX_LENGTH]}..."
