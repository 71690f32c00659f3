"""Which plots a tournament's report has, and what they show, in words."""

from __future__ import annotations

from collections.abc import Mapping
from functools import partial
from itertools import product
from typing import TYPE_CHECKING

from hatsim.engine.metrics import Bars, Lines, Matrix
from hatsim.reports.contents import Picture
from hatsim.reports.table import MEAN, RATING, SHARE, EstimateCell, Style, one_line, shown, style_of
from hatsim.statistics.intervals import Estimate

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from hatsim.tournaments.results import Results

_MAX_NAMED = 12


def pictures_of(results: Results) -> list[Picture]:
    return [
        Picture(name, _describe(results, name), partial(_draw, results, name)) for name in results.plot_names
    ]


def _draw(results: Results, name: str) -> Figure:
    from hatsim import plots

    return plots.figure_of(results, name)


def _describe(results: Results, name: str) -> str:
    summary = results.summary
    if name == "win_rates":
        return f"Bar chart of win rates: {_listed(_by_bot(results, 'win_rate'), SHARE)}."
    if name == "ratings":
        ratings = {label: summary["ratings"][label] for label in results.ranking}
        return f"Ratings with their intervals: {_listed(ratings, RATING)}."
    if name == "seats":
        seats = {f"seat {seat}": rate for seat, rate in enumerate(summary["win_rate_by_seat"])}
        return f"Bar chart of win rates by seat: {_listed(seats, SHARE)}."
    if name == "game_length":
        return f"Histogram of the moves in a game: {_listed({'mean': summary['game_length']}, MEAN)}."
    if name == "head_to_head":
        return "Heat map of how often each bot finishes ahead of each other. The numbers are in its table."
    plot = results.game.statistics.plots[name]
    if isinstance(plot, Lines):
        return f"Line chart: {plot.title}, with a line for each bot. The numbers are under All figures."
    return _describe_bars(results, plot) if isinstance(plot, Bars) else _describe_matrix(results, plot)


def _describe_bars(results: Results, bars: Bars) -> str:
    first_series, metric = next(iter(bars.series.items()))
    values = _listed(_by_bot(results, metric), style_of(results.game.metrics[metric].is_share))
    description = f"Bar chart: {bars.title}. {first_series}: {values}. The rest is under All figures."
    return f"{description} {bars.note}".strip()


def _describe_matrix(results: Results, matrix: Matrix) -> str:
    pairing = results.game.statistics.pairings[matrix.pairing]
    cells = results.summary["pairings"][matrix.pairing]
    pairs = {}
    for row, column in product(results.ranking, repeat=2):
        if cells[row][column]:
            pairs[f"{row} with {column}"] = cells[row][column]
    roles = f"{pairing.row_role} with {pairing.column_role.lower()}"
    return f"Heat map: {matrix.title}. {roles}: {_listed(pairs, SHARE) or 'no data'}."


def _by_bot(results: Results, metric: str) -> dict[str, Estimate | None]:
    return {label: results.summary["bots"][label][metric] for label in results.ranking}


def _listed(estimates: Mapping[str, Estimate | None], style: Style) -> str:
    named = []
    for label, estimate in list(estimates.items())[:_MAX_NAMED]:
        value = shown(EstimateCell.of(estimate, style)).value if estimate else "no data"
        named.append(f"{one_line(label)} {value}")
    text = ", ".join(named)
    left_out = len(estimates) - len(named)
    return f"{text} and {left_out} more" if left_out else text
