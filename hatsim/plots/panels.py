"""Estimates against the values of an axis, with a line for each label and several panels."""

import itertools
import math
from collections.abc import Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator
from matplotlib.transforms import ScaledTranslation

from hatsim.plots.canvas import COLOURS, INK, Estimates, extent, new_figure, numbers_of, percent, place
from hatsim.plots.labels import as_text

MAX_PANELS = 24
_MARKERS = "os^DvPX"  # one more than the colours, so that 42 bots all differ
_MAX_TICKS = 10


class Panel(NamedTuple):
    title: Sequence[str]
    """Its lines."""
    series: Mapping[str, Estimates]
    """By label, an estimate for each value of the axis."""
    is_share: bool


def line_panels(
    title: str,
    axis: str,
    values: Sequence[str | float],
    panels: Sequence[Panel],
    same_scale: bool = True,
    is_narrow: bool = False,
) -> Figure:
    """Only numbers are joined by lines. A narrow figure has one column, for phones."""
    labels = list(dict.fromkeys(label for panel in panels for label in panel.series))
    count = max(1, min(len(panels), MAX_PANELS))
    columns = 1 if count == 1 or is_narrow else 2 if count in (2, 4) else 3
    rows = -(-count // columns)
    width = 4.4 if is_narrow else (6.0, 6.4, 9.0)[columns - 1]
    figure = new_figure(width, 3.4 if count == 1 else 0.4 + 2.4 * rows)
    axes = [figure.add_subplot(rows, columns, number + 1) for number in range(count)]
    positions, is_joined = _positions(values), not any(isinstance(value, str) for value in values)
    for ax, panel in zip(axes, panels, strict=False):
        _lines(ax, panel, labels, positions, is_joined)
        ax.set_title("\n".join(as_text(panel.title, 28)), fontsize=10, y=1)
    widest = min(ax.get_ylim()[0] for ax in axes), max(ax.get_ylim()[1] for ax in axes)
    is_signed = any(ax.dataLim.y0 < 0 for ax in axes)
    for number, (ax, panel) in enumerate(zip(axes, panels, strict=False)):
        _scale(ax, widest if same_scale else ax.get_ylim(), panel.is_share, is_signed)
        _ticks(ax, values, positions, 60 if count == 1 else 30)
        ax.tick_params(labelleft=number % columns == 0 or not same_scale, labelsize=9)
        if number + columns >= count:
            ax.set_xlabel(as_text([axis], 28)[0])
    if len(panels) > count:
        title += f", first {count} of {len(panels):,} panels"
    frame(figure, axes, columns, title, labels, 0 if same_scale else 0.45)
    return figure


def learning_curves(title: str, curves: Mapping[str, tuple[Sequence[int], Estimates]], par: float) -> Figure:
    """By label, the decisions trained on and the win rate there."""
    figure = new_figure(6.0, 3.4)
    ax = figure.add_subplot()
    for number, (steps, estimates) in enumerate(curves.values()):
        value, low, high = numbers_of(estimates)
        ax.plot(steps, value, **style_of(number))
        ax.fill_between(steps, low, high, color=style_of(number)["color"], alpha=0.15, linewidth=0)
    ax.axhline(par, color=INK, linestyle="--", linewidth=1)
    ax.set(xlabel=f"Decisions trained on (dashed: par, {par:.1%})", xlim=(0, None))
    ax.xaxis.set_major_formatter(EngFormatter(sep=""))
    _scale(ax, ax.get_ylim(), is_share=True)
    frame(figure, [ax], 1, title, list(curves))
    return figure


def _scale(ax: Axes, limits: tuple[float, float], is_share: bool, is_signed: bool = False) -> None:
    low, high = limits
    margin = 0.02 * min(1, high - low)
    low = low if is_signed and not is_share else max(low, -margin)
    ax.set_ylim(low, min(high, 1 + margin) if is_share else high)
    ax.yaxis.set_major_locator(MaxNLocator(5, steps=[1, 2, 5, 10]))
    if is_share:
        ax.yaxis.set_major_formatter(percent)
    ax.grid(axis="y", color="#e6e6e6")
    ax.spines[["top", "right"]].set_visible(False)


def _positions(values: Sequence[str | float]) -> list[float]:
    """Numbers lie to scale, unless that would crowd them together, as in 1, 10, 100."""
    numbers = [value for value in values if not isinstance(value, str) and math.isfinite(value)]
    if len(set(numbers)) < max(2, len(values)):
        return list(range(len(values)))
    ordered = sorted(numbers)
    if min(b - a for a, b in itertools.pairwise(ordered)) * 3 * len(values) >= ordered[-1] - ordered[0]:
        return numbers
    return [ordered.index(number) for number in numbers]


def style_of(number: int) -> dict[str, Any]:
    colour, marker = COLOURS[number % len(COLOURS)], _MARKERS[number % len(_MARKERS)]
    return {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.3}


def _lines(
    ax: Axes, panel: Panel, labels: Sequence[str], positions: Sequence[float], is_joined: bool
) -> None:
    order = np.argsort(positions)
    x = np.array(positions)[order]
    for number, label in enumerate(labels):
        value, low, high = numbers_of(panel.series.get(label, [None] * len(x)))[:, order]
        style = style_of(number)
        (line,) = ax.plot(x, value, linestyle="-" if is_joined else "none", **style)
        bars = ax.vlines(x, low, high, color=style["color"], linewidth=1.2)
        ax.autoscale_view()
        # Side by side, so that one bot's interval does not hide another's.
        inches = (number - (len(labels) - 1) / 2) * min(0.03 if is_joined else 0.08, 0.3 / len(labels))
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


def frame(
    figure: Figure, axes: Sequence[Axes], columns: int, title: str, labels: Sequence[str], gap: float = 0
) -> None:
    """Adds the title and the legend above the panels."""
    names = as_text(labels, 28)
    longest = max((len(line) for name in names for line in name.split("\n")), default=1)
    # Labels are set afterwards, because some versions of Matplotlib drop those that begin with "_".
    legend = figure.legend(
        [Line2D([], [], **style_of(number)) for number in range(len(labels))],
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
    place(figure, axes, columns, above, gap=gap)
    figure.suptitle(
        title, fontsize=11 if figure.get_figwidth() > 5 else 9, y=1 - 0.08 / figure.get_figheight()
    )
    legend.set_bbox_to_anchor((0.5, 1 - 0.33 / figure.get_figheight()))
