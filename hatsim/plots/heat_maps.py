"""Estimates against an axis of categories, which no line may join, as heat maps."""

from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.ticker import PercentFormatter

from hatsim.plots.canvas import extent, new_figure, numbers_of, place
from hatsim.plots.labels import as_text
from hatsim.plots.panels import MAX_PANELS, Panel

_MAX_NUMBERED = (24, 10)  # with more rows or columns, a map shows only colours
_MAX_TICKS = 40


def heat_panels(
    title: str,
    axis: str,
    values: Sequence[str],
    panels: Sequence[Panel],
    same_scale: bool = True,
    is_narrow: bool = False,
    across: str = "",
) -> Figure:
    """A row for each value, and a column for each series, which `across` names."""
    labels = list(dict.fromkeys(label for panel in panels for label in panel.series))
    if len(panels) > MAX_PANELS:
        title += f", first {MAX_PANELS} of {len(panels):,} panels"
        panels = panels[:MAX_PANELS]
    is_numbered = len(values) <= _MAX_NUMBERED[0] and len(labels) <= _MAX_NUMBERED[1]
    width = max(2.2, 0.95 * len(labels)) if is_numbered else 4.0
    height = 0.42 * len(values) if is_numbered else 0.16 * min(len(values), _MAX_TICKS)
    columns = 1 if is_narrow else max(1, min(len(panels), 2 if len(panels) == 4 else 3, int(8.5 / width)))
    rows, scale = -(-len(panels) // columns), 0 if is_numbered else 0.7
    figure = new_figure(1.2 + columns * (width + 0.2 + scale), 0.6 + rows * (max(height, 1) + 0.8))
    axes = [figure.add_subplot(rows, columns, number + 1) for number in range(len(panels))]
    numbers = [
        np.stack([numbers_of(panel.series.get(label, [None] * len(values))) for label in labels], axis=2)
        for panel in panels
    ]
    for number, (ax, panel, own) in enumerate(zip(axes, panels, numbers, strict=True)):
        _colours(ax, own[0], np.array(numbers) if same_scale else own)
        if is_numbered:
            _numbers(ax, own, panel.is_share)
        else:
            ticks = PercentFormatter(1) if panel.is_share else None
            figure.colorbar(ax.images[0], cax=ax.inset_axes((1.02, 0, 0.04, 1)), format=ticks)
        _name(ax, values, labels, is_numbered)
        ax.set_title("\n".join(as_text(panel.title, 28)), fontsize=10, y=1)
        ax.tick_params(labelleft=number % columns == 0, length=0)
        if number % columns == 0:
            ax.set_ylabel(as_text([axis], 20)[0])
        if number + columns >= len(panels):
            ax.set_xlabel(as_text([across], 28)[0])
    wrapped = as_text([title], int(figure.get_figwidth() * 11))[0]
    heading = figure.suptitle(wrapped, fontsize=10)
    above = extent(heading)[1] + 0.1
    figure.set_figheight(figure.get_figheight() + above)
    place(figure, axes, columns, above, right=scale, gap=scale)
    heading.set_y(1 - 0.08 / figure.get_figheight())
    return figure


def _colours(ax: Axes, values: Any, span: Any) -> None:
    """The scale spans the intervals too, so that differences within them look small."""
    known = span[np.isfinite(span)]
    least, most = (known.min(), known.max()) if len(known) else (0, 1)
    most = most if most > least else least + 1
    ax.imshow(values, cmap="cividis", vmin=least, vmax=most, aspect="auto", interpolation="nearest")


def _numbers(ax: Axes, numbers: Any, is_share: bool) -> None:
    scale, digits, unit = (100, 1, "%") if is_share else (1, 2, "")
    for row, column in np.ndindex(numbers.shape[1:]):
        value, low, high = numbers[:, row, column] * scale
        text = "no data" if np.isnan(value) else f"{value:z.{digits}f}{unit}"
        if not np.isnan(low + high):
            text += f"\n{low:z.{digits}f} to {high:z.{digits}f}"
        is_dark = not np.isnan(value) and np.less(ax.images[0].norm(value / scale), 0.48)
        ax.text(
            column, row, text, ha="center", va="center", fontsize=8, color="white" if is_dark else "black"
        )


def _name(ax: Axes, rows: Sequence[str], columns: Sequence[str], is_numbered: bool) -> None:
    down, along = (range(0, len(names), -(-len(names) // _MAX_TICKS)) for names in (rows, columns))
    ax.set_yticks(down, as_text([rows[row] for row in down], 40), fontsize=9)
    names = as_text([columns[column] for column in along], 12 if is_numbered else 40)
    ax.set_xticks(along, names, fontsize=8, rotation=0 if is_numbered else 90)
