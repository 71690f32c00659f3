"""Estimates as heat maps: by pair of bots, or against an axis of categories, which no line may join."""

import math
from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.patches import Rectangle
from matplotlib.ticker import PercentFormatter

from hatsim.plots.canvas import height_of, new_figure, numbers_of, place
from hatsim.plots.labels import as_text, wrapped
from hatsim.plots.notes import WARNING_COLOUR
from hatsim.plots.panels import Panel, labels_of, on_page, title_panel, warn_of_doubts

# A larger map shows only colours.
MAX_NUMBERED_BOTS = 12
_MAX_NUMBERED_ROWS = 24
_MAX_NUMBERED_COLUMNS = 10

_MAX_TICKS = 40
_DARK = 0.48
"""Below this point of the colour scale, numbers are written in white."""


def draw_pairs(
    ax: Axes, labels: Sequence[str], cells: Mapping[str, Mapping[str, Any]], blank_diagonal: bool = False
) -> None:
    """Draws a share for each pair of bots, which is `cells[row's label][column's label]`."""
    rows = []
    for label in labels:
        rows.append(numbers_of([cells[label].get(other) for other in labels]))
    numbers = np.stack(rows, axis=1)
    _draw_colours(ax, numbers[0], least=0, most=1)
    positions = range(len(labels))
    if len(labels) <= MAX_NUMBERED_BOTS:
        _write_numbers(ax, numbers, is_share=True, blank_diagonal=blank_diagonal)
        ax.set_xticks(positions, as_text(labels, 11), fontsize=9)
        ax.set_yticks(positions, as_text(labels, 18), fontsize=9)
    else:
        ax.set_xticks(positions, as_text(labels, 40), fontsize=8, rotation=90)
        ax.set_yticks(positions, as_text(labels, 40), fontsize=8)
    colour_bar = ax.inset_axes((1.02, 0, 0.03, 1))
    ax.figure.colorbar(ax.images[-1], cax=colour_bar, format=PercentFormatter(1), ticks=[0, 0.5, 1])


def heat_panels(
    title: str,
    axis: str,
    values: Sequence[str],
    panels: Sequence[Panel],
    same_scale: bool = True,
    is_narrow: bool = False,
    across: str = "",
    page: int | None = None,
    warning: str = "",
) -> Figure:
    """Draws a map for each panel, with a row for each value and a column for each series.

    `across` says what the series are. A narrow figure has one column of maps, for phones.
    Every page has the colour scale of all the panels.
    """
    labels = labels_of(panels)
    all_numbers = np.array([_numbers_of_panel(panel, labels, len(values)) for panel in panels])
    panels = on_page(panels, page)
    is_numbered = len(values) <= _MAX_NUMBERED_ROWS and len(labels) <= _MAX_NUMBERED_COLUMNS
    if is_numbered:
        map_width = max(2.2, 0.95 * len(labels))
        map_height = 0.42 * len(values)
        bar_width = 0.0
    else:
        map_width = 4.0
        map_height = 0.16 * min(len(values), _MAX_TICKS)
        bar_width = 0.7
    columns = 1 if is_narrow else _columns(len(panels), map_width)
    rows = math.ceil(len(panels) / columns)
    figure = new_figure(
        1.2 + columns * (map_width + 0.2 + bar_width), 0.6 + rows * (max(map_height, 1) + 0.8)
    )
    axes = [figure.add_subplot(rows, columns, number + 1) for number in range(len(panels))]

    for number, (ax, panel) in enumerate(zip(axes, panels, strict=True)):
        numbers = _numbers_of_panel(panel, labels, len(values))
        least, most = _colour_range(all_numbers if same_scale else numbers)
        _draw_colours(ax, numbers[0], least, most)
        if is_numbered:
            _write_numbers(ax, numbers, panel.is_share)
        else:
            ticks = PercentFormatter(1) if panel.is_share else None
            figure.colorbar(ax.images[0], cax=ax.inset_axes((1.02, 0, 0.04, 1)), format=ticks)
        _outline_doubts(ax, panel, labels)
        _name_rows_and_columns(ax, values, labels, is_numbered)
        title_panel(ax, panel)
        is_leftmost = number % columns == 0
        is_lowest = number + columns >= len(panels)
        ax.tick_params(labelleft=is_leftmost, length=0)
        if is_leftmost:
            ax.set_ylabel(wrapped(axis, 20))
        if is_lowest:
            ax.set_xlabel(wrapped(across, 28))

    heading = figure.suptitle(
        "\n".join(as_text(title.split("\n"), int(figure.get_figwidth() * 11))), fontsize=10
    )
    above = height_of(heading) + 0.1
    figure.set_figheight(figure.get_figheight() + above)
    foot = warn_of_doubts(figure, panels, f"Warning, where outlined: {warning}")
    place(figure, axes, columns, above, right=bar_width, gap=bar_width, foot=foot)
    heading.set_y(1 - 0.08 / figure.get_figheight())
    return figure


def _outline_doubts(ax: Axes, panel: Panel, labels: Sequence[str]) -> None:
    for label, row in panel.doubtful:
        corner = (labels.index(label) - 0.47, row - 0.45)
        ax.add_patch(Rectangle(corner, 0.94, 0.9, fill=False, edgecolor=WARNING_COLOUR, linewidth=2))


def _columns(maps: int, map_width: float) -> int:
    preferred = 2 if maps == 4 else 3
    fitting_a_page = int(8.5 / map_width)
    return max(1, min(maps, preferred, fitting_a_page))


def _numbers_of_panel(panel: Panel, labels: Sequence[str], rows: int) -> Any:
    """Returns the values, lows and highs, as [3, rows, labels]."""
    columns = [numbers_of(panel.series.get(label, [None] * rows)) for label in labels]
    return np.stack(columns, axis=2)


def _colour_range(numbers: Any) -> tuple[float, float]:
    """The scale spans the intervals too, so that differences within them look small."""
    known = numbers[np.isfinite(numbers)]
    if len(known) == 0:
        return 0, 1
    least = known.min()
    most = known.max()
    return least, most if most > least else least + 1


def _draw_colours(ax: Axes, values: Any, least: float, most: float) -> None:
    ax.imshow(values, cmap="cividis", vmin=least, vmax=most, aspect="auto", interpolation="nearest")


def _write_numbers(ax: Axes, numbers: Any, is_share: bool, blank_diagonal: bool = False) -> None:
    """Writes each estimate into its cell of the map that was drawn last."""
    for row, column in np.ndindex(numbers.shape[1:]):
        value, low, high = numbers[:, row, column]
        if np.isnan(value):
            text = "" if blank_diagonal and row == column else "no data"
            is_dark = False
        else:
            text = _estimate_text(value, low, high, is_share)
            is_dark = bool(np.less(ax.images[-1].norm(value), _DARK))
        colour = "white" if is_dark else "black"
        ax.text(column, row, text, ha="center", va="center", fontsize=8, color=colour)


def _estimate_text(value: float, low: float, high: float, is_share: bool) -> str:
    def number(amount: float) -> str:
        return f"{100 * amount:z.1f}" if is_share else f"{amount:z.2f}"

    text = f"{number(value)}%" if is_share else number(value)
    if np.isnan(low) or np.isnan(high):
        return text
    return f"{text}\n{number(low)} to {number(high)}"


def _name_rows_and_columns(ax: Axes, rows: Sequence[str], columns: Sequence[str], is_numbered: bool) -> None:
    row_step = math.ceil(len(rows) / _MAX_TICKS)
    ax.set_yticks(range(0, len(rows), row_step), as_text(rows[::row_step], 40), fontsize=9)
    column_step = math.ceil(len(columns) / _MAX_TICKS)
    names = as_text(columns[::column_step], 12 if is_numbered else 40)
    ax.set_xticks(range(0, len(columns), column_step), names, fontsize=8, rotation=0 if is_numbered else 90)
