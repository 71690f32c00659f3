"""What each bot of a run says about itself. A report reads it without importing a user's code."""

from collections.abc import Mapping
from typing import Any

from hatsim.bots.registry import registered_bots
from hatsim.tournaments.entrants import Roster
from hatsim.tournaments.fingerprints import is_built_in
from hatsim.util.text import tidy

MAX_LENGTH = 400
"""In characters. A longer paragraph is cut."""


def own_docstrings(roster: Roster) -> dict[str, str]:
    """Returns, by label, what a summary stores of the users' bots that have a docstring."""
    docstrings = {}
    for label, bot, fingerprint in zip(roster.labels, roster.bots, roster.fingerprints, strict=True):
        paragraph = _first_paragraph(bot)
        if paragraph and not is_built_in(fingerprint):
            docstrings[label] = paragraph
    return docstrings


def docstring_of(summary: Mapping[str, Any], label: str) -> str:
    """Returns the stored docstring of a user's bot, or that of a built-in bot. It is empty if unknown."""
    stored = summary.get("docstrings", {})
    if label in stored:
        return str(stored[label])
    # The players of recorded games have no fingerprints, and their names may be anything.
    fingerprint = summary.get("fingerprints", {}).get(label)
    if fingerprint is None or not is_built_in(fingerprint):
        return ""
    bot_class = registered_class(summary["game"], summary["specs"][label])
    return _first_paragraph(bot_class) if bot_class else ""


def registered_class(game: str, spec: str) -> Any:
    """Returns the class of a registered bot, and None for a spec that names a file or a module."""
    name = spec.partition("(")[0]
    point = registered_bots(game).get(tidy(name))
    return point.load() if point else None


def _first_paragraph(bot: object) -> str:
    if not isinstance(bot.__doc__, str):
        return ""
    lines = [line.strip() for line in bot.__doc__.strip().splitlines()]
    paragraph = " ".join("\n".join(lines).partition("\n\n")[0].split())
    # A summary is stored as UTF-8, which has no lone surrogates.
    paragraph = paragraph.encode(errors="backslashreplace").decode()
    return paragraph if len(paragraph) <= MAX_LENGTH else f"{paragraph[:MAX_LENGTH]}..."
