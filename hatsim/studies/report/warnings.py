"""The warnings of a study's cells, with those that differ only in their numbers merged."""

from __future__ import annotations

import re
from collections import Counter
from collections.abc import Hashable, Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

from hatsim.studies.axes import short_settings
from hatsim.tournaments.caveats import run_warnings
from hatsim.util.english import listed

if TYPE_CHECKING:
    from hatsim.studies.results import StudyResults

Settings = Mapping[str, str]

_NUMBER = re.compile(r"(?<![\w=.#-])[<>]?\d[\d,.]*%?")
"""A count or a share, but no part of a label such as `careful(capacity=3)` or `Mine #2`."""
_PERCENTAGE = re.compile(r"([\d.]+)%")


class _Case(NamedTuple):
    """A warning in one cell."""

    settings: Settings
    text: str


def cell_warnings(results: StudyResults) -> list[str]:
    """Returns one warning for each kind that the cells have, the most common first."""
    all_settings = short_settings(results.summary)
    cases_by_kind: dict[Hashable, list[_Case]] = {}
    for settings, cell in zip(all_settings, results.cells, strict=True):
        seen: Counter[Hashable] = Counter()
        for text in run_warnings(cell.summary):
            words = _words_of(text)
            seen[words] += 1  # Two warnings of one cell never merge.
            cases_by_kind.setdefault((words, seen[words]), []).append(_Case(settings, text))
    kinds = sorted(cases_by_kind.values(), key=len, reverse=True)
    return [_merged(cases, all_settings) for cases in kinds]


def _words_of(text: str) -> frozenset[str]:
    """The order of the words is ignored, since a warning lists its bots by their numbers."""
    return frozenset(re.findall(r"\w+", _NUMBER.sub("", text)))


def _merged(cases: Sequence[_Case], all_settings: Sequence[Settings]) -> str:
    example = max(cases, key=_first_percentage)
    where = ", ".join(f"{axis} = {value}" for axis, value in example.settings.items())
    if len(cases) == 1:
        return f"With {where}: {example.text}"
    cells = len(all_settings)
    in_common = _in_common(cases, all_settings)
    if all(case.text == example.text for case in cases):
        scope = "every cell" if len(cases) == cells else f"{len(cases):,} of the {cells:,} cells{in_common}"
        return f"In {scope}: {example.text}"
    others = f"{len(cases) - 1:,} more of the {cells:,} cells{in_common}"
    return f"With {where}: {example.text} The same goes, with other numbers, for {others}."


def _first_percentage(case: _Case) -> float:
    match = _PERCENTAGE.search(case.text)
    return float(match[1]) if match else 0


def _in_common(cases: Sequence[_Case], all_settings: Sequence[Settings]) -> str:
    """Names the values to which the cases are confined, on each axis where they are."""
    parts = []
    for axis in all_settings[0]:
        values = dict.fromkeys(settings[axis] for settings in all_settings)
        affected = {case.settings[axis] for case in cases}
        if len(affected) < len(values):
            in_order = [value for value in values if value in affected]
            parts.append(f"{axis} = {listed(in_order, 'or')}")
    return f", all with {'; '.join(parts)}" if parts else ""
