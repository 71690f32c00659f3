"""A tournament's plots. Each function draws on the Axes given, or on a new figure, and returns the Axes."""

import textwrap
from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.font_manager import FontProperties, findfont, get_font
from matplotlib.ticker import PercentFormatter

from hatsim.engine.figures import Bars, Matrix
from hatsim.errors import InputError, unknown
from hatsim.text import printable

if TYPE_CHECKING:
    from hatsim.tournaments.results import Results

__all__ = ["bluff_success", "bluffer_against_caller", "game_length", "plot", "seats", "win_rates"]

# Okabe and Ito's palette, which readers with any common colour blindness can tell apart.
COLOURS = ("#0072B2", "#E69F00", "#009E73", "#CC79A7", "#56B4E9", "#D55E00")
INK = "#222222"
INTERVALS = "95% intervals over deals"

Estimates = Sequence[Mapping[str, Any] | None]


def plot(results: "Results", name: str, ax: Axes | None = None) -> Axes:
    """Any of `results.plot_names`."""
    if name not in results.plot_names:
        raise InputError(unknown("plot", name, results.plot_names))
    if common := {"win_rates": win_rates, "seats": seats, "game_length": game_length}.get(name):
        return common(results, ax)
    declared = results._statistics.plots[name]
    return (
        _bars(results, declared, _axes(ax))
        if isinstance(declared, Bars)
        else _matrix(results, declared, _axes(ax))
    )


def figure_of(results: "Results", name: str) -> Figure:
    """A plot on a figure of its own size, with no pyplot and so no display."""
    declared, bots = results._statistics.plots.get(name), len(results.ranking)
    size = (7.0, 4.0)
    if isinstance(declared, Matrix):
        size = (max(7.0, 2.5 + 1.1 * bots), max(4.5, 2 + 0.6 * bots))
    elif declared or name == "win_rates":
        size = (7.0, max(3.0, 1.6 + bots * (0.25 + 0.2 * (len(declared.series) if declared else 1))))
    figure = Figure(figsize=(min(size[0], 40), min(size[1], 40)), dpi=120, layout="constrained")
    plot(results, name, figure.add_subplot())
    return figure


def win_rates(results: "Results", ax: Axes | None = None) -> Axes:
    ax = _bars(
        results, Bars("Win rates", "Share of a win per seat played", {"Win rate": "win_rate"}), _axes(ax)
    )
    _mark_par(results, ax)
    return ax


def seats(results: "Results", ax: Axes | None = None) -> Axes:
    ax, by_seat = _axes(ax), results.summary["win_rate_by_seat"]
    _draw_bars(ax, [f"Seat {seat}" for seat in range(len(by_seat))], {"Win rate": by_seat}, is_share=True)
    ax.set(title="Win rate by seat", xlabel=f"Share of a win per game ({INTERVALS})")
    _mark_par(results, ax)
    return ax


def game_length(results: "Results", ax: Axes | None = None) -> Axes:
    ax, summary = _axes(ax), results.summary
    lengths = np.array([int(length) for length in summary["games_by_length"]])
    if len(lengths):
        # Bins are a whole number of the steps that lengths come in, or some would hold one more than others.
        step = int(np.gcd.reduce(lengths - lengths[0])) or 1
        width = step * -(-(int(np.ptp(lengths)) // step + 1) // 40)
        edges = np.arange(lengths[0] - step / 2, lengths[-1] + width, width)
        counts, _ = np.histogram(lengths, edges, weights=list(summary["games_by_length"].values()))
        ax.stairs(counts, edges, fill=True, color=COLOURS[0])
        mean = summary["game_length"]
        label = f"Mean {mean['value']:.1f}"
        if mean["low"] is not None:
            label += f" (95%: {mean['low']:.1f} to {mean['high']:.1f})"
            ax.axvspan(mean["low"], mean["high"], color=COLOURS[1], alpha=0.5, linewidth=0)
        ax.axvline(mean["value"], color=COLOURS[1], label=label)
        ax.legend(frameon=False)
    capped = f"{summary['capped']:,} of {summary['games']:,} games capped"
    ax.set(title=f"Game length ({capped})", xlabel="Moves in a game", ylabel="Games")
    ax.spines[["top", "right"]].set_visible(False)
    return ax


def bluff_success(results: "Results", ax: Axes | None = None) -> Axes:
    return plot(results, "bluff_success", ax)


def bluffer_against_caller(results: "Results", ax: Axes | None = None) -> Axes:
    return plot(results, "bluffer_against_caller", ax)


def _axes(ax: Axes | None) -> Axes:
    if ax is None:
        from matplotlib import pyplot

        _, ax = pyplot.subplots(layout="constrained")
    return ax


def _drawable(label: str) -> str:
    """Escapes the characters that the fonts lack, which would all be drawn as the same box."""
    fonts = [get_font(findfont(FontProperties(family=[name]))) for name in FontProperties().get_family()]
    return "".join(
        char if any(font.get_char_index(ord(char)) for font in fonts) else ascii(char)[1:-1]
        for char in printable(label)
    )


def as_text(labels: Sequence[str], width: int) -> list[str]:
    """Users' labels, wrapped, with dollar signs that do not start a formula."""
    lines = (textwrap.wrap(_drawable(label), width, max_lines=4, placeholder="...") for label in labels)
    return ["\n".join(wrapped).replace("$", r"\$") for wrapped in lines]


def _mark_par(results: "Results", ax: Axes) -> None:
    par = 1 / results._options.sides
    line = ax.axvline(par, color=INK, linestyle="--", linewidth=1, label=f"Par ({par:.1%})", zorder=0.5)
    ax.set_xlim(right=max(ax.get_xlim()[1], par * 1.1))
    ax.legend(handles=[line], frameon=False, loc="lower right", bbox_to_anchor=(1, 1), borderaxespad=0)


def _bars(results: "Results", bars: Bars, ax: Axes) -> Axes:
    labels, bots = results.ranking, results.summary["bots"]
    series = {title: [bots[label][name] for label in labels] for title, name in bars.series.items()}
    _draw_bars(ax, as_text(labels, 28), series, results._ratios[next(iter(bars.series.values()))].is_share)
    ax.set_xlabel(f"{bars.axis} ({INTERVALS})")
    ax.set_title(bars.title, pad=24 if len(series) > 1 else None)
    if len(series) > 1:
        ax.legend(
            frameon=False,
            ncols=len(series),
            loc="lower center",
            bbox_to_anchor=(0.5, 1),
            borderaxespad=0,
            fontsize=8,
        )
    return ax


def _draw_bars(ax: Axes, labels: Sequence[str], series: Mapping[str, Estimates], is_share: bool) -> None:
    height = 0.8 / len(series)
    for index, (title, figures) in enumerate(series.items()):
        places = np.arange(len(labels)) + (index - (len(series) - 1) / 2) * height
        value, low, high = (
            np.array([(figure or {}).get(key) for figure in figures], float)
            for key in ("value", "low", "high")
        )
        ax.barh(places, np.nan_to_num(value), height * 0.9, color=COLOURS[index % len(COLOURS)], label=title)
        ax.errorbar(
            value,
            places,
            xerr=np.abs([value - low, high - value]),
            fmt="none",
            ecolor=INK,
            capsize=2,
            linewidth=1,
        )
        for place, number, end in zip(places, value, np.fmax(np.fmax(value, high), 0), strict=True):
            text = "no data" if np.isnan(number) else f"{number:.1%}" if is_share else f"{number:.2f}"
            backing = {"facecolor": "white", "linewidth": 0, "pad": 0.5}
            ax.annotate(
                text, (end, place), (5, 0), textcoords="offset points", va="center", fontsize=8, bbox=backing
            )
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(len(labels) - 0.5, -0.5)
    ax.margins(x=0.12)
    if is_share:
        ax.set_xlim(left=0)
        ax.set_xticks([tick for tick in ax.get_xticks() if tick <= min(1.0001, ax.get_xlim()[1])])
        ax.xaxis.set_major_formatter(PercentFormatter(1))
    ax.spines[["top", "right"]].set_visible(False)


def _matrix(results: "Results", matrix: Matrix, ax: Axes) -> Axes:
    labels, pairing = results.ranking, results._statistics.pairings[matrix.pairing]
    cells = [
        [results.summary["pairings"][matrix.pairing][row][column] for column in labels] for row in labels
    ]
    values = np.array([[cell["value"] if cell else np.nan for cell in row] for row in cells])
    image = ax.imshow(values, cmap="cividis", vmin=0, vmax=1, aspect="auto")
    for (row, column), value in np.ndenumerate(values):
        cell = cells[row][column]
        text = f"{value:.1%}\n{100 * cell['low']:.1f} to {100 * cell['high']:.1f}" if cell else "no data"
        ax.text(
            column, row, text, ha="center", va="center", fontsize=8, color="white" if value < 0.55 else INK
        )
    ax.set_xticks(range(len(labels)), as_text(labels, 13), fontsize=9)
    ax.set_yticks(range(len(labels)), as_text(labels, 20), fontsize=9)
    ax.set(title=matrix.title, xlabel=f"{pairing.column_role} ({INTERVALS})", ylabel=pairing.row_role)
    ax.figure.colorbar(image, ax=ax, format=PercentFormatter(1))
    return ax
