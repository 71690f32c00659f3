"""A study's plots: one metric against the grid's first axis."""

import itertools
import math
from collections.abc import Sequence
from typing import Any

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import MaxNLocator, PercentFormatter
from matplotlib.transforms import ScaledTranslation

from hatsim.plots import COLOURS, INTERVALS, as_text
from hatsim.plots.canvas import extent, new_figure, place
from hatsim.reports.subjects import measures
from hatsim.reports.table import setting
from hatsim.studies.results import StudyData
from hatsim.tournaments.results import RunData
from hatsim.util.errors import InputError, unknown

MAX_PANELS = 24
_MARKERS = "os^DvPX"  # one more than the colours, so that 42 bots all differ
_MAX_TICKS = 10


def study_figure(results: StudyData, figure_name: str) -> Figure:
    """Plots a metric against the first axis, with a line per bot and a panel per value of the other axes."""
    known, grid = measures(results), results.summary["grid"]
    if figure_name not in known:
        raise InputError(unknown("figure", figure_name, known))
    if not grid:
        raise InputError("this study has no grid to plot against")
    axis = next(iter(grid))
    values = [setting(value) for value in grid[axis]]
    indices = {repr(value): index for index, value in enumerate(grid[axis])}
    panels: dict[tuple[str, ...], dict[int, RunData]] = {}
    for entry, cell in zip(results.summary["cells"], results.cells, strict=True):
        settings = dict(entry["settings"])
        index = indices[repr(settings.pop(axis))]
        where = tuple(f"{name} = {setting(value)}" for name, value in settings.items())
        panels.setdefault(where, {})[index] = cell
    labels = list(dict.fromkeys(label for cell in results.cells for label in cell.summary["bots"]))
    count = max(1, min(len(panels), MAX_PANELS))
    columns = 1 if count == 1 else 2 if count in (2, 4) else 3
    rows = -(-count // columns)
    figure = new_figure((6.0, 6.4, 9.0)[columns - 1], 3.4 if count == 1 else 0.4 + 2.4 * rows)
    axes = [figure.add_subplot(rows, columns, number + 1) for number in range(count)]
    positions = _positions(values)
    for ax, (where, cells) in zip(axes, panels.items(), strict=False):
        _lines(ax, figure_name, labels, {positions[index]: cell for index, cell in cells.items()})
        ax.set_title("\n".join(as_text(where, 28)), fontsize=10, y=1)
    low, high = min(ax.get_ylim()[0] for ax in axes), max(ax.get_ylim()[1] for ax in axes)
    heading, is_share = known[figure_name]
    for number, ax in enumerate(axes):
        ax.set_ylim((max(low, -0.02), min(high, 1.02)) if is_share else (low, high))
        ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
        if is_share:
            ax.yaxis.set_major_formatter(PercentFormatter(1))
        _ticks(ax, values, positions, 60 if count == 1 else 30)
        ax.tick_params(labelleft=number % columns == 0, labelsize=9)
        if number + columns >= count:
            ax.set_xlabel(as_text([axis], 28)[0])
        ax.grid(axis="y", color="#e6e6e6")
        ax.spines[["top", "right"]].set_visible(False)
    title = f"{heading or figure_name} ({INTERVALS})"
    if len(panels) > count:
        title += f", first {count} of {len(panels):,} panels"
    _frame(figure, axes, columns, title, labels)
    return figure


def _positions(values: Sequence[str | float]) -> list[float]:
    """Numbers lie to scale, unless that would crowd them together, as in 1, 10, 100."""
    numbers = [value for value in values if not isinstance(value, str) and math.isfinite(value)]
    if len(set(numbers)) < max(2, len(values)):
        return list(range(len(values)))
    ordered = sorted(numbers)
    if min(b - a for a, b in itertools.pairwise(ordered)) * 3 * len(values) >= ordered[-1] - ordered[0]:
        return numbers
    return [ordered.index(number) for number in numbers]


def _style(number: int) -> dict[str, Any]:
    colour, marker = COLOURS[number % len(COLOURS)], _MARKERS[number % len(_MARKERS)]
    return {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.3}


def _lines(ax: Axes, name: str, labels: Sequence[str], cells: dict[float, RunData]) -> None:
    positions = sorted(cells)
    for number, label in enumerate(labels):
        estimates = [cells[x].summary["bots"].get(label, {}).get(name) or {} for x in positions]
        value, low, high = (
            np.array([estimate.get(key) for estimate in estimates], float) for key in ("value", "low", "high")
        )
        style = _style(number)
        (line,) = ax.plot(positions, value, **style)
        bars = ax.vlines(positions, low, high, color=style["color"], linewidth=1.2)
        ax.autoscale_view()
        # Side by side, so that one bot's interval does not hide another's.
        inches = (number - (len(labels) - 1) / 2) * min(0.03, 0.15 / len(labels))
        for artist in (line, bars):
            artist.set_transform(ax.transData + ScaledTranslation(inches, 0, ax.figure.dpi_scale_trans))


def _ticks(ax: Axes, values: Sequence[str | float], positions: Sequence[float], characters: int) -> None:
    ticks = sorted(zip(positions, map(str, values), strict=True))[:: -(-len(values) // _MAX_TICKS)]
    names = [name for _, name in ticks]
    slanted: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    is_crowded = (max(map(len, names)) + 1) * len(names) > characters
    # On one line each. Similar specs differ at their ends, so the middle is cut.
    short = as_text([name if len(name) <= 32 else f"{name[:15]}...{name[-14:]}" for name in names], 400)
    ax.set_xticks([x for x, _ in ticks], short, **(slanted if is_crowded else {}))
    margin = (max(positions) - min(positions)) / max(2 * len(positions) - 2, 1) * 0.6 or 1
    ax.set_xlim(min(positions) - margin, max(positions) + margin)


def _frame(figure: Figure, axes: Sequence[Axes], columns: int, title: str, labels: Sequence[str]) -> None:
    """Adds the title and the legend above the panels."""
    names = as_text(labels, 28)
    longest = max((len(line) for name in names for line in name.split("\n")), default=1)
    # Labels are set afterwards, because some versions of Matplotlib drop those that begin with "_".
    legend = figure.legend(
        [Line2D([], [], **_style(number)) for number in range(len(labels))],
        ["x"] * len(labels),
        ncols=max(1, min(len(labels), int(figure.get_figwidth() / (0.7 + 0.085 * longest)))),
        loc="upper center",
        frameon=False,
        fontsize=9,
        borderaxespad=0,
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)
    above = 0.35 + extent(legend)[1]
    figure.set_figheight(figure.get_figheight() + above)
    place(figure, axes, columns, above)
    figure.suptitle(title, y=1 - 0.08 / figure.get_figheight())
    legend.set_bbox_to_anchor((0.5, 1 - 0.33 / figure.get_figheight()))
