"""Who played, in words."""

from __future__ import annotations

from collections.abc import Sequence
from typing import TYPE_CHECKING

from hatsim.tournaments.docstrings import docstring_of

if TYPE_CHECKING:
    from hatsim.tournaments.results import Results


def bots_legend(tournaments: Sequence[Results]) -> dict[str, str]:
    """Describes each bot by its docstring. Across a study's cells, one label can stand for several bots."""
    by_label: dict[str, dict[str, str]] = {}
    for results in tournaments:
        summary = results.summary
        for label, spec in summary["specs"].items():
            name = spec.partition("(")[0]
            heading = f"{name} (the opponents)" if label == summary["against"] else label
            docstring = docstring_of(summary, label)
            if docstring:
                is_named = heading.startswith(name) or ":" in name
                by_label.setdefault(heading, {})[name] = docstring if is_named else f"{name}: {docstring}"
    return {heading: " ".join(docstrings.values()) for heading, docstrings in by_label.items()}
