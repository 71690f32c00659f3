"""The tables of a tournament's report. A study's and a population's reports borrow some of them."""

from __future__ import annotations

import math
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

from hatsim.reports.table import (
    MEAN_CHANGE,
    RATING,
    SHARE,
    SHARE_CHANGE,
    Cell,
    DataTable,
    EstimateCell,
    PValue,
)
from hatsim.reports.terms import which_way
from hatsim.tournaments.caveats import METHOD
from hatsim.tournaments.report.differences import ranked_differences
from hatsim.tournaments.report.measures import Measure, headline, is_from_memory_task, measures, statistics_of

if TYPE_CHECKING:
    from hatsim.tournaments.results import Results

CORRECTED = (
    "The intervals are widened so that, 95 times in 100, all of them contain their true values (Bonferroni). "
    "Each p is adjusted for the number of comparisons by Holm's method."
)
_INTERVALS = "The intervals are 95%, and count each deal as one observation."
_DIFFERENCES = (("win_rate", "Win rate", SHARE_CHANGE), ("mean_score", "Mean score", MEAN_CHANGE))


def tables_of(results: Results) -> list[DataTable]:
    """Returns the tables in the report's order. One that does not apply has no rows."""
    games_tables = {} if is_from_memory_task(results) else results.game.statistics.tables
    return [
        _standings(results),
        capped_table(capped_rows(results.summary["capped_by_bot"])),
        replies_table(replies_rows(results)),
        *(_games_table(results, name) for name in games_tables),
        _differences(results),
        _ratings(results),
        _head_to_head(results),
        _all_figures(results),
    ]


def standings_note(tournaments: Sequence[Results]) -> str:
    statistics = statistics_of(tournaments)
    shows_score = any("mean_score" in declared.headline.values() for declared in statistics)
    return f"{_INTERVALS} {which_way(statistics[0])}" if shows_score else _INTERVALS


def standings_row(results: Results, label: str, columns: Mapping[str, Measure]) -> list[Cell]:
    estimates = results.summary["bots"][label]
    return [label, *(measure.cell(estimates.get(name)) for name, measure in columns.items())]


def row_with_memory(results: Results, label: str, columns: Mapping[str, Measure]) -> list[Cell]:
    _, *figures = standings_row(results, label, columns)
    return [label, results.memory_of(label), *figures]


def _standings(results: Results) -> DataTable:
    columns = headline([results])
    headings = ["Bot", "Memory", *(measure.heading for measure in columns.values())]
    rows = [row_with_memory(results, label, columns) for label in results.ranking]
    return DataTable("standings", "Standings", standings_note([results]), headings, rows)


def _games_table(results: Results, name: str) -> DataTable:
    """Returns one of the tables that the game declares."""
    table = results.game.statistics.tables[name]
    columns = {}
    for heading, metric in table.columns.items():
        columns[metric] = Measure(heading, results.game.metrics[metric].is_share)
    rows = [standings_row(results, label, columns) for label in results.bots_with(columns)]
    return DataTable(name, table.title, f"{table.note} {_INTERVALS}", ["Bot", *table.columns], rows)


def capped_rows(by_bot: Mapping[str, Mapping[str, int]]) -> list[list[Cell]]:
    """Returns a row for each bot, or no rows if no game was capped."""
    if not any(counts["capped"] for counts in by_bot.values()):
        return []
    return [[label, counts["games"], counts["capped"]] for label, counts in by_bot.items()]


def capped_table(rows: Sequence[Sequence[Cell]], axes: Sequence[str] = ()) -> DataTable:
    note = "The games in which each bot sat, and how many were cut off and ranked as they stood."
    return DataTable("capped", "Capped games", note, [*axes, "Bot", "Games", "Capped"], rows)


def replies_rows(results: Results) -> list[list[Cell]]:
    """Returns a row for each bot that is a language model."""
    return [
        [label, counts["decisions"], counts["substitutes"], counts["refusals"]]
        for label, counts in results.summary["replies"].items()
    ]


def replies_table(rows: Sequence[Sequence[Cell]], axes: Sequence[str] = ()) -> DataTable:
    note = "A substitute is a random move, played when a model gave no usable reply. Refusals count replies."
    return DataTable("replies", "Replies", note, [*axes, "Bot", "Decisions", "Substitutes", "Refusals"], rows)


def _differences(results: Results) -> DataTable:
    rows: list[list[Cell]] = []
    for name, heading, style in _DIFFERENCES:
        for pair in ranked_differences(results, name):
            difference = EstimateCell.of(pair, style)
            rows.append([pair["first"], pair["second"], heading, difference, PValue(pair["p"])])
    note = (
        "First minus second, in the order of the standings and paired by deal; pp is percentage points. "
        f"{which_way(results.game.statistics)} {CORRECTED}"
    )
    headings = ["First", "Second", "Figure", "Difference", "p"]
    return DataTable("differences", "Differences", note, headings, rows, group_column=2)


def _ratings(results: Results) -> DataTable:
    ratings = results.summary.get("ratings")
    rows: list[list[Cell]] = []
    if ratings and len(results.ranking) > 1:
        values = {label: rating["value"] if rating else -math.inf for label, rating in ratings.items()}
        highest_first = sorted(results.ranking, key=lambda label: -values[label])
        rows = [[label, EstimateCell.of(ratings[label], RATING)] for label in highest_first]
    return DataTable("ratings", "Ratings", _ratings_note(results.summary), ["Bot", "Rating"], rows)


def _ratings_note(summary: Mapping[str, Any]) -> str:
    note = (
        "Bradley-Terry ratings on the Elo scale, with 95% intervals. An unbeaten bot has no upper bound, "
        "and one that never won has no lower bound; only differences between ratings mean anything."
    )
    if summary["intervals"] != METHOD:
        return note
    if summary["against"] is not None:
        return f"{note} Zero is the fixed opponent."
    return f"{note} Zero is the strength that would break even against all of these bots."


def _head_to_head(results: Results) -> DataTable:
    labels = results.ranking
    meetings = results.summary.get("head_to_head")
    rows: list[list[Cell]] = []
    if meetings and "head_to_head" in results.plot_names:
        for label in labels:
            shares = [EstimateCell.of(meetings[label].get(opponent), SHARE) for opponent in labels]
            rows.append([label, *shares])
    note = "How often the row's side finishes ahead of the column's at the same table; a tie counts half."
    return DataTable("head_to_head", "Head to head", f"{note} {_INTERVALS}", ["Bot", *labels], rows)


def _all_figures(results: Results) -> DataTable:
    labels = results.ranking
    rows: list[list[Cell]] = []
    for name, measure in measures([results]).items():
        cells = [measure.cell(results.summary["bots"][label].get(name)) for label in labels]
        rows.append([name, *cells])
    return DataTable("figures", "All figures", _INTERVALS, ["Figure", *labels], rows)
