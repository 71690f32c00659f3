"""Estimates in labelled rows, as bars or as dots, each with its interval."""

from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.container import BarContainer
from matplotlib.text import Text

from hatsim.plots.canvas import COLOURS, INK, Estimates, numbers_of, percent

_WIDEST_SHARE = 0.7
"""A share with a wider interval gets a hollow bar: a few trials draw the longest and say the least."""
_TOTAL_COLOUR = "#999999"
_GAP = 0.5
"""Between one bot's rows and the next one's, in rows."""


class Part(NamedTuple):
    """One row of a breakdown."""

    label: str
    series: int
    """Its place among the plot's series, of which the first is the total."""
    estimate: Mapping[str, Any]
    frequency: str


def draw_bars(ax: Axes, labels: Sequence[str], series: Mapping[str, Estimates], is_share: bool) -> None:
    """Draws a bar for each series in each label's row."""
    height = 0.8 / len(series)
    fontsize = 9 if len(series) == 1 else 8
    for number, (title, estimates) in enumerate(series.items()):
        offset = (number - (len(series) - 1) / 2) * height
        rows = np.arange(len(labels)) + offset
        bars = _draw_series(ax, rows, estimates, height, COLOURS[number % len(COLOURS)], is_share, fontsize)
        bars.set_label(title)
    _name_rows(ax, labels)
    _scale_bars(ax, is_share)


def draw_breakdown(ax: Axes, groups: Sequence[Sequence[Part]]) -> None:
    """Draws each group's total and then its parts, each in a row with its frequency to the right."""
    parts = []
    rows = []
    top = 0.0
    for group in groups:
        for part in group:
            height = max(1, 0.75 * (part.label.count("\n") + 1))
            parts.append(part)
            rows.append(top + height / 2)
            top += height
        top += _GAP

    for series in sorted({part.series for part in parts}):
        chosen = [number for number, part in enumerate(parts) if part.series == series]
        estimates = [parts[number].estimate for number in chosen]
        colour = COLOURS[(series - 1) % len(COLOURS)] if series else _TOTAL_COLOUR
        _draw_series(ax, np.array(rows)[chosen], estimates, 0.95, colour, is_share=True, fontsize=8)

    ax.set_yticks(rows, [part.label for part in parts], fontsize=9)
    for part, row, tick_label in zip(parts, rows, ax.get_yticklabels(), strict=True):
        if part.series == 0:
            tick_label.set_fontweight("bold")
        _write_in_right_margin(ax, part.frequency, row)
    if parts:
        _write_in_right_margin(ax, "How common", -_GAP).set_fontweight("bold")
    ax.tick_params(axis="y", length=0)
    ax.set_ylim(max(top, 1), -1)
    ax.spines[["top", "right"]].set_visible(False)
    _scale_bars(ax, is_share=True)


def _write_in_right_margin(ax: Axes, text: str, row: float) -> Text:
    place = ax.get_yaxis_transform()
    return ax.annotate(
        text, (1, row), (4, 0), xycoords=place, textcoords="offset points", va="center", fontsize=8
    )


def _draw_series(
    ax: Axes, rows: Any, estimates: Estimates, height: float, colour: str, is_share: bool, fontsize: int
) -> BarContainer:
    values, lows, highs = numbers_of(estimates)
    has_too_few = is_share & ~np.isnan(values) & ~(highs - lows < _WIDEST_SHARE)
    bars = ax.barh(rows, np.nan_to_num(values), height * 0.9, color=colour)
    # The interval lies low in the bar, to leave room for the number at the bar's end.
    errors = np.abs([values - lows, highs - values])
    ax.errorbar(values, rows + 0.28 * height, xerr=errors, fmt="none", ecolor=INK, capsize=2, linewidth=1)
    for bar, row, value, too_few in zip(bars, rows, values, has_too_few, strict=True):
        text = _number(value, is_share)
        if too_few:
            bar.set(facecolor="white", edgecolor=colour, linestyle=":")
            text = f"{value:.0%}?"
        _write_at_bars_end(ax, text, np.nan_to_num(value), row - 0.14 * height, fontsize)
    return bars


def _number(value: float, is_share: bool) -> str:
    if np.isnan(value):
        return "no data"
    return f"{value:.1%}" if is_share else f"{value:z.2f}"


def _write_at_bars_end(ax: Axes, text: str, x: float, y: float, fontsize: int) -> None:
    ax.annotate(
        text,
        (x, y),
        xytext=(-2 if x < 0 else 2, 0),
        textcoords="offset points",
        ha="right" if x < 0 else "left",
        va="center",
        fontsize=fontsize,
        bbox={"facecolor": "white", "linewidth": 0, "pad": 0},
        zorder=1.5,
    )


def _scale_bars(ax: Axes, is_share: bool) -> None:
    least = min(0, ax.dataLim.x0)
    most = max(0, ax.dataLim.x1)
    room_for_numbers = 0.16 * (most - least) or 1
    right = most + room_for_numbers
    ax.set_xlim(least - room_for_numbers if least < 0 else 0, right)
    ax.locator_params("x", nbins=6, steps=[1, 2, 5, 10])
    if is_share:
        ax.set_xticks([tick for tick in ax.get_xticks() if tick <= min(1.0001, right)])
        ax.xaxis.set_major_formatter(percent)


def draw_dots(ax: Axes, labels: Sequence[str], estimates: Estimates) -> None:
    """Draws a dot in each row. An interval with no end on one side runs to an arrow at the edge."""
    numbers = numbers_of(estimates)
    values, lows, highs = numbers
    known = numbers[np.isfinite(numbers)]
    least = known.min() if len(known) else 0
    most = known.max() if len(known) else 0
    margin = 0.15 * (most - least) or 100
    left = least - margin
    right = most + margin

    rows = np.flatnonzero(np.isfinite(values))
    starts = np.where(np.isnan(lows), left, lows)
    ends = np.where(np.isnan(highs), right, highs)
    ax.hlines(rows, starts[rows], ends[rows], color=INK, linewidth=1)
    ax.plot(values, range(len(labels)), "o", color=COLOURS[0], markersize=5)
    for bounds, edge, arrow in ((lows, left, "<"), (highs, right, ">")):
        unbounded = rows[np.isnan(bounds[rows])]
        if len(unbounded):
            ax.plot([edge] * len(unbounded), unbounded, arrow, color=INK, markersize=5)
    for row, value in enumerate(values):
        text = "no data" if np.isnan(value) else f"{value:z.0f}"
        x = (left + right) / 2 if np.isnan(value) else value
        ax.annotate(text, (x, row), xytext=(0, 5), textcoords="offset points", ha="center", fontsize=9)

    _name_rows(ax, labels)
    ax.set_xlim(left - margin / 4, right + margin / 4)
    ax.locator_params("x", nbins=6)


def _name_rows(ax: Axes, labels: Sequence[str]) -> None:
    ax.set_yticks(range(len(labels)), labels)
    ax.set_ylim(max(1, len(labels)) - 0.5, -0.6)
    ax.spines[["top", "right"]].set_visible(False)
