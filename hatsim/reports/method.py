"""Phrases for a report's account of what was played."""

from collections.abc import Iterable, Mapping, Sequence
from typing import Any

from hatsim.reports.table import setting


def distinct_values(values: Iterable[object], separator: str = ", ") -> str:
    texts = [str(setting(value)) for value in values]
    return separator.join(dict.fromkeys(texts))


def merged_values(summaries: Sequence[Mapping[str, Any]], key: str, joint: str) -> list[str]:
    """Lists each name under `key` with every value that it has in the summaries, as in "players = 3 / 4"."""
    values_by_name: dict[str, list[object]] = {}
    for summary in summaries:
        for name, value in summary[key].items():
            values_by_name.setdefault(name, []).append(value)
    return [name + joint + distinct_values(values, " / ") for name, values in values_by_name.items()]
