"""What a study adds to a tournament's account of its method."""

from __future__ import annotations

from collections.abc import Mapping
from typing import TYPE_CHECKING, Any

from hatsim.reports.method import distinct_values
from hatsim.studies.axes import short_labels, text_of
from hatsim.tournaments.report import method as tournament_method
from hatsim.util.english import counted

if TYPE_CHECKING:
    from hatsim.studies.results import StudyResults


def counts_of(results: StudyResults) -> str:
    summaries = [cell.summary for cell in results.cells]
    games = sum(summary["games"] for summary in summaries)
    capped = sum(summary["capped"] for summary in summaries)
    fewest_deals = min(summary["deals"] for summary in summaries)
    most_deals = max(summary["deals"] for summary in summaries)
    deals = counted(most_deals, "deal")
    if fewest_deals < most_deals:
        deals = f"{fewest_deals:,} to {deals}"
    return f"{counted(games, 'game')} in {counted(len(summaries), 'cell')} of {deals}, {capped:,} capped"


def method_of(results: StudyResults) -> dict[str, list[str]]:
    grid = results.summary["grid"]
    method = tournament_method.method_of(results.cells, counts_of(results))
    if grid:
        method["Seating"][0] += f" {_pairing(results)}"
    opening = {
        "Game": method.pop("Game"),
        "Grid": [f"{axis}: {distinct_values(values)}" for axis, values in grid.items()],
        "Labels": shortened(grid),
    }
    return opening | method


def shortened(grid: Mapping[str, list[Any]]) -> list[str]:
    """Returns the key to the labels that stand for long values in plots and sentences."""
    lines = []
    for values in grid.values():
        for label, value in zip(short_labels(values), values, strict=True):
            if label != text_of(value):
                lines.append(f"{label}: {text_of(value)}")
    return list(dict.fromkeys(lines))


def has_several_seeds(results: StudyResults) -> bool:
    return len({cell.summary["seed"] for cell in results.cells}) > 1


def _pairing(results: StudyResults) -> str:
    if has_several_seeds(results):
        return "Steps pair cells of the same seed by deal, and take cells of different seeds as independent."
    return "All cells use the same seed, and steps pair them by deal."
