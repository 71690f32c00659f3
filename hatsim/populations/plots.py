"""A population's plots, drawn from its summary: who invades whom, and the shares over time."""

from collections.abc import Mapping
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure

from hatsim.compiled.jit import Array
from hatsim.plots.canvas import new_figure, numbers_of, percent, place
from hatsim.plots.labels import as_text
from hatsim.plots.panels import frame, style_of
from hatsim.populations.labels import MAX_LINE, matrix_headings

_MAX_NUMBERED = 10
"""A heat map of more bots shows only colours."""


def invasions(summary: Mapping[str, Any]) -> Figure:
    labels = summary["ranking"]
    count = len(labels)
    pays_wins = summary["payoff"] == "win"
    is_numbered = count <= _MAX_NUMBERED
    by_invader = []
    for invader in labels:
        estimates = [summary["invasions"][invader].get(resident) for resident in labels]
        by_invader.append(numbers_of(estimates))
    numbers = np.stack(by_invader, axis=1)
    if pays_wins:
        numbers = 100 * numbers
    values = numbers[0]
    reach = np.nanmax(np.abs(values)) or 1

    column_width = 0.7 if is_numbered else 0.4
    figure = new_figure(max(5.6, 2.6 + column_width * count), max(3.6, 1.4 + 0.45 * count))
    ax = figure.add_subplot()
    ax.imshow(values, cmap="RdBu", vmin=-reach, vmax=reach, aspect="auto", interpolation="nearest")
    key = "Blue spreads, red dies out."
    if is_numbered:
        _write_numbers(ax, numbers, reach, digits=1 if pays_wins else 2)
        key += " (Brackets): may be zero."
    rows, columns = matrix_headings(labels)
    ax.set_xticks(range(count), as_text(columns, MAX_LINE), fontsize=9)
    ax.set_yticks(range(count), as_text(rows, 28), fontsize=9)
    ax.set(xlabel="Among copies of this bot", ylabel="One invader")
    unit = "win rate above par, in points" if pays_wins else "margin"
    ax.set_title(f"Who invades whom: {unit}\n{key}", fontsize=10, y=1)
    place(figure, [ax])
    return figure


def _write_numbers(ax: Axes, numbers: Array, reach: float, digits: int) -> None:
    """Writes each value into its cell, in brackets unless its interval leaves out zero."""
    values, lows, highs = numbers
    for (row, column), value in np.ndenumerate(values):
        if row == column:
            continue
        text = f"{value:+.{digits}f}"
        excludes_zero = lows[row, column] > 0 or highs[row, column] < 0
        if not excludes_zero:
            text = f"({text})"
        colour = "white" if abs(value) > 0.6 * reach else "black"
        ax.text(column, row, text, ha="center", va="center", color=colour)


def shares(summary: Mapping[str, Any]) -> Figure:
    times = summary["dynamics"]["times"]
    figure = new_figure(6.0, 3.4)
    ax = figure.add_subplot()
    for number, label in enumerate(summary["ranking"]):
        # The markers are staggered, so that they show on lines that coincide.
        ax.plot(times, summary["dynamics"]["shares"][label], markevery=(3 * number, 25), **style_of(number))
    ax.set(xlabel="Time under replicator dynamics", ylim=(-0.02, 1.02), xlim=(0, times[-1]))
    ax.yaxis.set_major_formatter(percent)
    ax.spines[["top", "right"]].set_visible(False)
    frame(figure, [ax], 1, "Shares from equal ones, if the payoffs were exact", summary["ranking"])
    return figure


PLOTS = {"invasions": invasions, "shares": shares}
