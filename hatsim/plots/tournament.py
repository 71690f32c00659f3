"""The plots of a tournament's results, and the sizes of their figures."""

from __future__ import annotations

import math
from collections.abc import Collection, Mapping
from itertools import cycle
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Patch

from hatsim.engine.metrics import Bars, Breakdown, Figures, Lines, Matrix
from hatsim.plots.canvas import COLOURS, INK, INTERVALS, MAX_INCHES, new_figure, notes_of, place, width_of
from hatsim.plots.heat_maps import MAX_NUMBERED_BOTS, draw_pairs
from hatsim.plots.labels import as_text, wrapped
from hatsim.plots.notes import some_of, warning_about, write_note
from hatsim.plots.panels import draw_share_lines
from hatsim.plots.rows import Part, draw_bars, draw_breakdown, draw_dots
from hatsim.util.errors import InputError, unknown

if TYPE_CHECKING:
    from hatsim.tournaments.results import Results

_LABEL_WIDTH = 22
"""In characters. A longer label of a bot is wrapped."""
_MAX_BINS = 40
_NOTES_INCHES = 1.2
_ROW_INCHES = 0.23
"""The height of a row in a breakdown."""
_LEGEND_ABOVE: dict[str, Any] = {
    "loc": "lower right",
    "bbox_to_anchor": (1, 1),
    "borderaxespad": 0,
    "frameon": False,
}


def plot(results: Results, name: str, ax: Axes | None = None) -> Axes:
    """Draws any of `results.plot_names`."""
    if name not in results.plot_names:
        raise InputError(unknown("plot", name, results.plot_names))
    if name in _COMMON_PLOTS:
        return _COMMON_PLOTS[name](results, ax)
    games_plot = results.game.statistics.plots[name]
    is_new_figure = ax is None
    ax = _axes(ax)
    if isinstance(games_plot, Breakdown):
        _breakdown(results, games_plot, ax)
        if is_new_figure and isinstance(ax.figure, Figure):
            ax.figure.set_figheight(_height_of_breakdown(ax) + _NOTES_INCHES)
    elif isinstance(games_plot, Bars):
        _bars(results, games_plot, ax)
    elif isinstance(games_plot, Lines):
        _lines(results, games_plot, ax)
    else:
        _matrix(results, games_plot, ax)
    return _with_warning(results, ax)


def win_rates(results: Results, ax: Axes | None = None) -> Axes:
    """Draws a bar for each bot's win rate, and a line at par."""
    bars = Bars("Win rates", "Share of a win per seat played", {"Win rate": "win_rate"})
    ax = _axes(ax)
    _bars(results, bars, ax)
    _title(ax, bars.title, has_legend=True)
    _mark_par(results, ax)
    return _with_warning(results, ax)


def ratings(results: Results, ax: Axes | None = None) -> Axes:
    """Draws a dot for each bot's rating. An arrow stands for an interval with no end on that side."""
    ax = _axes(ax)
    estimates = [results.summary["ratings"].get(label) for label in results.ranking]
    draw_dots(ax, as_text(results.ranking, _LABEL_WIDTH), estimates)
    ax.set_xlabel("Bradley-Terry rating on the Elo scale (95% intervals)")
    _title(ax, "Ratings")
    return _with_warning(results, ax)


def head_to_head(results: Results, ax: Axes | None = None) -> Axes:
    """Draws how often each bot finishes ahead of each other, as a heat map."""
    ax = _axes(ax)
    draw_pairs(ax, results.ranking, results.summary["head_to_head"], blank_diagonal=True)
    ax.set(xlabel=f"Opponent ({INTERVALS})", ylabel="Bot")
    _title(ax, "Head to head: finishes ahead of")
    return _with_warning(results, ax)


def seats(results: Results, ax: Axes | None = None) -> Axes:
    """Draws a bar for each seat's win rate, and a line at par."""
    ax = _axes(ax)
    by_seat = results.summary["win_rate_by_seat"]
    labels = [f"Seat {seat}" for seat in range(len(by_seat))]
    draw_bars(ax, labels, {"Win rate": by_seat}, is_share=True)
    ax.set_xlabel(f"Share of a win per game ({INTERVALS})")
    _title(ax, "Win rate by seat", has_legend=True)
    _explain_hollow_bars(ax)
    _mark_par(results, ax)
    return _with_warning(results, ax)


def game_length(results: Results, ax: Axes | None = None) -> Axes:
    """Draws a histogram of the moves in a game, and their mean."""
    ax = _axes(ax)
    summary = results.summary
    if summary["games_by_length"]:
        _histogram(ax, summary["games_by_length"], summary["game_length"])
    ax.set(xlabel="Moves in a game", ylabel="Games")
    ax.locator_params(nbins=6, integer=True)
    _title(ax, f"Game length ({summary['capped']:,} of {summary['games']:,} games capped)")
    ax.spines[["top", "right"]].set_visible(False)
    return _with_warning(results, ax)


def bluff_success(results: Results, ax: Axes | None = None) -> Axes:
    return plot(results, "bluff_success", ax)


def bluffer_against_caller(results: Results, ax: Axes | None = None) -> Axes:
    return plot(results, "bluffer_against_caller", ax)


_COMMON_PLOTS = {
    "win_rates": win_rates,
    "ratings": ratings,
    "head_to_head": head_to_head,
    "seats": seats,
    "game_length": game_length,
}


def figure_of(results: Results, name: str) -> Figure:
    """Draws a plot on a figure of its own size, with no pyplot and so no display."""
    figure = new_figure(*_size(results, name))
    ax = plot(results, name, figure.add_subplot())
    if isinstance(results.game.statistics.plots.get(name), Breakdown):
        figure.set_figheight(_height_of_breakdown(ax))
        frequencies = [text for text in ax.texts if text not in notes_of(ax)]
        place(figure, [ax], right=max(map(width_of, frequencies), default=0.1))
        return figure
    room_for_legend = 0.0
    if _has_rows(results, name):  # The legends of the others lie within the Axes.
        figure.set_figheight(max(figure.get_figheight(), _height_for_labels(ax)))
        room_for_legend = 0.25 if ax.get_legend() else 0
    room_for_colour_bar = 0.7 if _is_heat_map(results, name) else 0
    place(figure, [ax], above=room_for_legend, right=room_for_colour_bar)
    return figure


def _has_rows(results: Results, name: str) -> bool:
    return name != "game_length" and not isinstance(results.game.statistics.plots.get(name), Lines)


def _is_heat_map(results: Results, name: str) -> bool:
    return name == "head_to_head" or isinstance(results.game.statistics.plots.get(name), Matrix)


def _size(results: Results, name: str) -> tuple[float, float]:
    """Returns the width and height in inches."""
    bots = len(results.ranking)
    if _is_heat_map(results, name):
        if bots > MAX_NUMBERED_BOTS:
            return 4 + 0.17 * bots, 3 + 0.17 * bots
        return max(6.0, 2.4 + 0.9 * bots), max(3.6, 1.4 + 0.5 * bots)
    games_plot = results.game.statistics.plots.get(name)
    if isinstance(games_plot, Breakdown):
        return 6.5, 3.0  # Its height is set once its rows are known.
    if isinstance(games_plot, Bars) and len(games_plot.series) > 1:
        row_height = 0.12 + 0.24 * len(games_plot.series)
        return 6.0, max(3.0, 1.4 + bots * row_height)
    if name == "game_length":
        return 6.0, 3.0
    if isinstance(games_plot, Lines):
        return 6.0, 3.8
    rows = len(results.summary["win_rate_by_seat"]) if name == "seats" else bots
    return 6.0, max(3.0, 1.2 + 0.36 * rows)


def _height_for_labels(ax: Axes) -> float:
    """Returns the height in inches at which labels of several lines do not overlap."""
    labels = [label.get_text() for label in ax.get_yticklabels()]
    most_lines = max((label.count("\n") + 1 for label in labels), default=1)
    return min(MAX_INCHES, 1.4 + len(labels) * most_lines * 0.18)


def _height_of_breakdown(ax: Axes) -> float:
    """Returns the height in inches that its rows need, without the notes."""
    bottom, top = ax.get_ylim()
    return 1.1 + _ROW_INCHES * (bottom - top)


def _axes(ax: Axes | None) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(layout="constrained")
    return ax


def _title(ax: Axes, title: str, has_legend: bool = False) -> None:
    ax.set_title(title, y=1, pad=24 if has_legend else 6)  # A fixed `y` skips automatic placement.


def _with_warning(results: Results, ax: Axes) -> Axes:
    write_note(ax, warning_about(results), is_warning=True)
    return ax


def _mark_par(results: Results, ax: Axes) -> None:
    par = 1 / results.game.options.sides
    line = ax.axvline(par, color=INK, linestyle="--", linewidth=1, label=f"Par ({par:.1%})", zorder=0.5)
    _, right = ax.get_xlim()
    ax.set_xlim(right=max(right, par * 1.1))
    ax.legend(handles=[line], fontsize=9, **_LEGEND_ABOVE)


def _bars(results: Results, bars: Bars, ax: Axes) -> None:
    drawn = [label for label in results.ranking if not bars.absent or _has_bar(results, bars, label)]
    series = {}
    for title, metric in bars.series.items():
        series[title] = [results.summary["bots"][label][metric] for label in drawn]
    first_metric = next(iter(bars.series.values()))
    is_share = results.game.metrics[first_metric].is_share
    draw_bars(ax, as_text(drawn, _LABEL_WIDTH), series, is_share)
    ax.set_xlabel(f"{bars.axis} ({INTERVALS})")
    _title(ax, bars.title, has_legend=len(series) > 1)
    if len(series) > 1:
        # A series' first bar may be hollow, so the legend has keys of its own.
        keys = [Patch(color=colour, label=title) for title, colour in zip(series, cycle(COLOURS))]
        spacing: dict[str, Any] = {"handlelength": 1, "handletextpad": 0.4, "columnspacing": 1}
        ax.legend(handles=keys, ncols=len(series), fontsize=8, **spacing, **_LEGEND_ABOVE)
    _explain(results, bars, drawn, ax)


def _has_bar(results: Results, bars: Bars, label: str) -> bool:
    estimates = [results.summary["bots"][label][metric] for metric in bars.series.values()]
    return any(estimate and estimate["value"] for estimate in estimates)


def _breakdown(results: Results, breakdown: Breakdown, ax: Axes) -> None:
    total = next(iter(breakdown.series.values()))
    drawn = results.bots_with([total])
    draw_breakdown(ax, [_parts(breakdown, label, results.summary["bots"][label]) for label in drawn])
    ax.set_xlabel(f"{breakdown.axis} ({INTERVALS})")
    _title(ax, breakdown.title)
    _explain(results, breakdown, drawn, ax)


def _parts(breakdown: Breakdown, label: str, figures: Figures) -> list[Part]:
    """Returns a bot's total, which bears its label, and then those of its parts that occurred."""
    frequencies = breakdown.frequencies(figures)
    parts = []
    for series, (title, metric) in enumerate(breakdown.series.items()):
        estimate = figures[metric]
        if estimate and metric in frequencies:
            name = wrapped(title if series else label, _LABEL_WIDTH)
            parts.append(Part(name, series, estimate, frequencies[metric]))
    return parts


def _explain(results: Results, bars: Bars, drawn: Collection[str], ax: Axes) -> None:
    write_note(ax, bars.note)
    absent = [label for label in results.ranking if label not in drawn]
    if absent:
        write_note(ax, f"{bars.absent}: {some_of(absent)}.")
    _explain_hollow_bars(ax)


def _explain_hollow_bars(ax: Axes) -> None:
    if any(text.get_text().endswith("%?") for text in ax.texts):
        write_note(ax, "A hollow bar, marked ?, rests on very few cases.")


def _lines(results: Results, lines: Lines, ax: Axes) -> None:
    metrics = lines.points.values()
    series = {}
    for label in results.bots_with(metrics):
        series[label] = [results.summary["bots"][label][metric] for metric in metrics]
    draw_share_lines(ax, list(lines.points), series)
    ax.set(xlabel=f"{lines.x_axis} ({INTERVALS})", ylabel=lines.y_axis)
    _title(ax, lines.title)


def _matrix(results: Results, matrix: Matrix, ax: Axes) -> None:
    pairing = results.game.statistics.pairings[matrix.pairing]
    draw_pairs(ax, results.ranking, results.summary["pairings"][matrix.pairing])
    ax.set(xlabel=f"{pairing.column_role} ({INTERVALS})", ylabel=pairing.row_role)
    _title(ax, matrix.title)
    write_note(ax, matrix.note)


def _histogram(ax: Axes, games_by_length: Mapping[str, int], mean: Mapping[str, Any]) -> None:
    lengths = np.array([int(length) for length in games_by_length])
    edges = _bin_edges(lengths)
    counts, _ = np.histogram(lengths, edges, weights=list(games_by_length.values()))
    ax.stairs(counts, edges, fill=True, color=COLOURS[0])

    label = f"Mean {mean['value']:.1f}"
    if mean["low"] is not None:
        label += f" (95%: {mean['low']:.1f} to {mean['high']:.1f})"
        ax.axvspan(mean["low"], mean["high"], color=COLOURS[1], alpha=0.4, linewidth=0, ymax=0.85)
    ax.axvline(mean["value"], color=COLOURS[1], label=label, ymax=0.85)
    ax.legend(frameon=False, loc="upper right", fontsize=9)

    ax.set_ylim(0, counts.max() * 1.22)
    margin = max(3, 0.03 * np.ptp(edges))
    ax.set_xlim(max(0, edges[0] - margin), edges[-1] + margin)


def _bin_edges(lengths: Any) -> Any:
    """A bin is a whole number of the steps that lengths come in, or some would hold one more than others."""
    spread = int(np.ptp(lengths))
    step = int(np.gcd.reduce(lengths - lengths[0])) or 1
    if spread < 10 * step:  # A few far-apart lengths show no such step.
        step = 1
    possible_lengths = spread // step + 1
    width = step * math.ceil(possible_lengths / _MAX_BINS)
    return np.arange(lengths[0] - step / 2, lengths[-1] + width, width).clip(0)
