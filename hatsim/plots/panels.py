"""Estimates against the values of an axis, with a line for each label and several panels."""

import itertools
import math
from collections.abc import Collection, Mapping, Sequence
from typing import Any, NamedTuple

import numpy as np
from matplotlib.axes import Axes
from matplotlib.figure import Figure
from matplotlib.lines import Line2D
from matplotlib.ticker import EngFormatter, MaxNLocator
from matplotlib.transforms import ScaledTranslation

from hatsim.plots.canvas import (
    COLOURS,
    INK,
    NOTE_PAD,
    Estimates,
    height_of,
    new_figure,
    numbers_of,
    percent,
    place,
)
from hatsim.plots.labels import as_text, wrapped
from hatsim.plots.notes import WARNING_COLOUR, write_figures_warning

PANELS_PER_PAGE = 24
_MARKERS = "os^DvPX"
"""There is one more than there are colours, so that 42 bots all differ."""
_WIDTH_BY_COLUMNS = {1: 6.0, 2: 6.4, 3: 9.0}
_NARROW_WIDTH = 4.4
_MAX_TICKS = 10
_LEAST_TOP = 0.05
"""A shorter axis would make noise around zero look like a change."""


class Panel(NamedTuple):
    """One of a figure's small plots."""

    title: Sequence[str]
    """The lines of its title."""
    series: Mapping[str, Estimates]
    """By label, an estimate for each value of the axis."""
    is_share: bool
    doubtful: Collection[tuple[str, int]] = ()
    """The estimates that the figure's warning is about, each as its label and its place on the axis."""


Curves = Mapping[str, tuple[Sequence[int], Estimates]]
"""By label, the decisions trained on and an estimate at each of them."""


class CurvePanel(NamedTuple):
    title: str
    curves: Curves
    is_share: bool


def labels_of(panels: Sequence[Panel]) -> list[str]:
    """Returns the labels of the panels' series, each once."""
    labels: list[str] = []
    for panel in panels:
        labels += panel.series
    return list(dict.fromkeys(labels))


def on_page(panels: Sequence[Panel], page: int | None) -> Sequence[Panel]:
    """Returns the panels of a page, counted from zero, or with no page all of them."""
    if page is None:
        return panels
    return panels[page * PANELS_PER_PAGE : (page + 1) * PANELS_PER_PAGE]


def warn_of_doubts(figure: Figure, panels: Sequence[Panel], warning: str) -> float:
    """Writes the warning if one of these panels has a doubtful estimate, and returns the inches it takes."""
    if not any(panel.doubtful for panel in panels):
        return 0
    return height_of(write_figures_warning(figure, warning)) + NOTE_PAD


def title_panel(ax: Axes, panel: Panel) -> None:
    ax.set_title("\n".join(as_text(panel.title, 28)), fontsize=10, y=1)


def line_panels(
    title: str,
    axis: str,
    values: Sequence[str | float],
    panels: Sequence[Panel],
    same_scale: bool = True,
    is_narrow: bool = False,
    page: int | None = None,
    warning: str = "",
) -> Figure:
    """Draws a line for each series. Only numbers are joined. A narrow figure has one column, for phones.

    Every page has the scale and the colours of all the panels.
    """
    labels = labels_of(panels)
    extremes = _extremes(panels)
    panels = on_page(panels, page)
    count = max(1, len(panels))
    columns = 1 if is_narrow else _columns(count)
    rows = math.ceil(count / columns)
    width = _NARROW_WIDTH if is_narrow else _WIDTH_BY_COLUMNS[columns]
    height = 3.4 if count == 1 else 0.4 + 2.4 * rows
    figure = new_figure(width, height)
    axes = [figure.add_subplot(rows, columns, number + 1) for number in range(count)]

    positions = _positions(values)
    is_joined = not any(isinstance(value, str) for value in values)
    for ax, panel in zip(axes, panels, strict=False):
        _lines(ax, panel, labels, positions, is_joined)
        _shade_doubts(ax, panel, positions)
        title_panel(ax, panel)
    if same_scale:
        axes[0].update_datalim([(positions[0], extreme) for extreme in extremes])
        axes[0].autoscale_view()

    lowest = min(ax.get_ylim()[0] for ax in axes)
    highest = max(ax.get_ylim()[1] for ax in axes)
    is_signed = any(ax.dataLim.y0 < 0 for ax in axes)
    for number, (ax, panel) in enumerate(zip(axes, panels, strict=False)):
        _scale(ax, (lowest, highest) if same_scale else ax.get_ylim(), panel.is_share, is_signed)
        _ticks(ax, values, positions, characters=60 if count == 1 else 30)
        is_leftmost = number % columns == 0
        is_lowest = number + columns >= count
        ax.tick_params(labelleft=is_leftmost or not same_scale, labelsize=9)
        if is_lowest:
            ax.set_xlabel(wrapped(axis, 28))
    foot = warn_of_doubts(figure, panels, f"Warning, where shaded: {warning}")
    frame(figure, axes, columns, title, labels, gap=0 if same_scale else 0.45, foot=foot)
    return figure


def _extremes(panels: Sequence[Panel]) -> list[float]:
    """Returns the least and the most that any interval reaches, or nothing if there is no estimate."""
    estimates: list[Mapping[str, Any] | None] = []
    for panel in panels:
        for series in panel.series.values():
            estimates += series
    numbers = numbers_of(estimates)
    known = numbers[np.isfinite(numbers)]
    return [known.min(), known.max()] if len(known) else []


def _shade_doubts(ax: Axes, panel: Panel, positions: Sequence[float]) -> None:
    gaps = np.diff(sorted(positions))
    half_width = 0.3 * (gaps.min() if len(gaps) else 1)
    for place_on_axis in sorted({place_on_axis for _, place_on_axis in panel.doubtful}):
        x = positions[place_on_axis]
        ax.axvspan(x - half_width, x + half_width, color=WARNING_COLOUR, alpha=0.1, linewidth=0)


def draw_share_lines(ax: Axes, ticks: Sequence[str], series: Mapping[str, Estimates]) -> None:
    """Draws a line of shares for each label, over evenly spaced ticks, with a legend within the Axes."""
    positions = list(range(len(ticks)))
    _lines(ax, Panel([], series, is_share=True), list(series), positions, is_joined=True)
    _scale(ax, (-0.02, 1.02), is_share=True)
    _ticks(ax, ticks, positions, characters=60)
    handles = [Line2D([], [], **style_of(number)) for number in range(len(series))]
    legend = ax.legend(handles, ["x"] * len(series), fontsize=8, framealpha=0.8)
    for text, name in zip(legend.get_texts(), as_text(list(series), 28), strict=True):
        text.set_text(name)  # as in `frame`


def _columns(panels: int) -> int:
    return 2 if panels == 4 else min(panels, 3)


def learning_curves(title: str, curves: Curves, par: float) -> Figure:
    """Draws a curve for each label, from the decisions trained on and the win rate at each of them."""
    figure = new_figure(6.0, 3.4)
    ax = figure.add_subplot()
    _curves(ax, curves)
    ax.axhline(par, color=INK, linestyle="--", linewidth=1)
    ax.set_xlabel(f"Decisions trained on (dashed: par, {par:.1%})")
    _scale(ax, ax.get_ylim(), is_share=True)
    frame(figure, [ax], 1, title, list(curves))
    return figure


def curve_panels(title: str, panels: Sequence[CurvePanel], is_narrow: bool = False) -> Figure:
    """Draws figures from zero up against the decisions trained on. All panels have the same labels."""
    columns = 1 if is_narrow else _columns(len(panels))
    rows = math.ceil(len(panels) / columns)
    figure = new_figure(_NARROW_WIDTH if is_narrow else _WIDTH_BY_COLUMNS[columns], 0.4 + 2.4 * rows)
    axes = [figure.add_subplot(rows, columns, number + 1) for number in range(len(panels))]
    for number, (ax, panel) in enumerate(zip(axes, panels, strict=True)):
        _curves(ax, panel.curves)
        title_panel(ax, Panel([panel.title], {}, panel.is_share))
        top = max(_LEAST_TOP, ax.get_ylim()[1])
        _scale(ax, (-0.02 * top, top), panel.is_share)
        ax.tick_params(labelsize=9)
        if number + columns >= len(panels):
            ax.set_xlabel("Decisions trained on")
    frame(figure, axes, columns, title, list(panels[0].curves), gap=0.45)
    return figure


def _curves(ax: Axes, curves: Curves) -> None:
    for number, (steps, estimates) in enumerate(curves.values()):
        value, low, high = numbers_of(estimates)
        ax.plot(steps, value, **style_of(number))
        ax.fill_between(steps, low, high, color=style_of(number)["color"], alpha=0.15, linewidth=0)
    ax.set_xlim(0, None)
    ax.xaxis.set_major_formatter(EngFormatter(sep=""))


def _scale(ax: Axes, limits: tuple[float, float], is_share: bool, is_signed: bool = False) -> None:
    low, high = limits
    margin = 0.02 * min(1, high - low)
    if is_share or not is_signed:
        low = max(low, -margin)
    if is_share:
        high = min(high, 1 + margin)
    ax.set_ylim(low, high)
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
    smallest_gap = min(higher - lower for lower, higher in itertools.pairwise(ordered))
    if smallest_gap * 3 * len(values) >= ordered[-1] - ordered[0]:
        return numbers
    return [ordered.index(number) for number in numbers]


def style_of(number: int) -> dict[str, Any]:
    """Returns the look of the line with this number."""
    colour = COLOURS[number % len(COLOURS)]
    marker = _MARKERS[number % len(_MARKERS)]
    return {"color": colour, "marker": marker, "markersize": 4, "linewidth": 1.3}


def _lines(
    ax: Axes, panel: Panel, labels: Sequence[str], positions: Sequence[float], is_joined: bool
) -> None:
    order = np.argsort(positions)
    x = np.array(positions)[order]
    # The lines are shifted apart by this many inches, so that one bot's interval does not hide another's.
    spacing = min(0.03 if is_joined else 0.08, 0.3 / len(labels)) if labels else 0
    for number, label in enumerate(labels):
        value, low, high = numbers_of(panel.series.get(label, [None] * len(x)))[:, order]
        style = style_of(number)
        (line,) = ax.plot(x, value, linestyle="-" if is_joined else "none", **style)
        bars = ax.vlines(x, low, high, color=style["color"], linewidth=1.2)
        ax.autoscale_view()
        inches = (number - (len(labels) - 1) / 2) * spacing
        for artist in (line, bars):
            artist.set_transform(ax.transData + ScaledTranslation(inches, 0, ax.figure.dpi_scale_trans))


def _ticks(ax: Axes, values: Sequence[str | float], positions: Sequence[float], characters: int) -> None:
    """Labels the x axis, which has room for about so many `characters` unless they are slanted."""
    step = math.ceil(len(values) / _MAX_TICKS)
    ticks = sorted(zip(positions, map(str, values), strict=True))[::step]
    names = [name for _, name in ticks]
    is_crowded = (max(map(len, names)) + 1) * len(names) > characters
    slanted: dict[str, Any] = {"rotation": 40, "ha": "right", "rotation_mode": "anchor"}
    ax.set_xticks([x for x, _ in ticks], list(map(_tick_label, names)), **(slanted if is_crowded else {}))
    half_gap = (max(positions) - min(positions)) / max(2 * len(positions) - 2, 1)
    margin = half_gap * 0.6 or 1
    ax.set_xlim(min(positions) - margin, max(positions) + margin)


def _tick_label(name: str) -> str:
    """Fits a name on one line. Similar specs differ at their ends, so the middle is cut."""
    short = name if len(name) <= 32 else f"{name[:15]}...{name[-14:]}"
    return wrapped(short, width=400)


def frame(
    figure: Figure,
    axes: Sequence[Axes],
    columns: int,
    title: str,
    labels: Sequence[str],
    gap: float = 0,
    foot: float = 0,
) -> None:
    """Adds the title and the legend above the panels."""
    names = as_text(labels, 28)
    longest_line = max(map(len, "\n".join(names).split("\n")))
    fitting_a_row = int(figure.get_figwidth() / (0.7 + 0.085 * longest_line))
    # Labels are set afterwards, because some versions of Matplotlib drop those that begin with "_".
    legend = figure.legend(
        [Line2D([], [], **style_of(number)) for number in range(len(labels))],
        ["x"] * len(labels),
        ncols=max(1, min(len(labels), fitting_a_row)),
        loc="upper center",
        frameon=False,
        fontsize=9,
        borderaxespad=0,
    )
    for text, name in zip(legend.get_texts(), names, strict=True):
        text.set_text(name)
    further_lines = 0.19 * title.count("\n")
    above = 0.35 + further_lines + height_of(legend)
    figure.set_figheight(figure.get_figheight() + above)
    place(figure, axes, columns, above, gap=gap, foot=foot)
    fontsize = 11 if figure.get_figwidth() > 5 else 9
    figure.suptitle(title, fontsize=fontsize, y=1 - 0.08 / figure.get_figheight())
    legend.set_bbox_to_anchor((0.5, 1 - (0.33 + further_lines) / figure.get_figheight()))
