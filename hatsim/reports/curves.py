"""A study's plots: one metric against the grid's first axis."""

from typing import Any

from matplotlib.figure import Figure

from hatsim.plots import INTERVALS
from hatsim.plots.heat_maps import heat_panels
from hatsim.plots.panels import Panel, line_panels
from hatsim.reports.subjects import measures
from hatsim.studies.axes import is_categorical, short_labels, short_settings
from hatsim.studies.results import StudyData
from hatsim.util.errors import InputError, unknown


def study_figure(results: StudyData, figure_name: str) -> Figure:
    """Plots a metric against the first axis: as lines if that holds numbers, and else as heat maps."""
    return draw_study(results, figure_name, is_narrow=False)


def draw_study(results: StudyData, figure_name: str, is_narrow: bool) -> Figure:
    known, grid = measures(results), results.summary["grid"]
    if figure_name not in known:
        raise InputError(unknown("figure", figure_name, known))
    if not grid:
        raise InputError("this study has no grid to plot against")
    (axis, *others), (heading, is_share) = grid, known[figure_name]
    rows, is_map = short_labels(grid[axis]), is_categorical(axis, grid[axis])
    across = others.pop(0) if is_map and others else None
    panels: dict[tuple[str, ...], dict[str, list[Any]]] = {}
    for settings, cell in zip(short_settings(results.summary), results.cells, strict=True):
        where = tuple(f"{name} = {settings[name]}" for name in others)
        for bot, estimates in cell.summary["bots"].items():
            panel, label = (where, bot) if across is None else ((bot, *where), settings[across])
            series = panels.setdefault(panel, {}).setdefault(label, [None] * len(rows))
            series[rows.index(settings[axis])] = estimates.get(figure_name)
    title = f"{heading or figure_name} ({INTERVALS})"
    drawn = [Panel(where, series, is_share) for where, series in panels.items()]
    if is_map:
        return heat_panels(title, axis, rows, drawn, is_narrow=is_narrow, across=across or "Bot")
    return line_panels(title, axis, grid[axis], drawn, is_narrow=is_narrow)


def layout_of(grid: dict[str, list[Any]]) -> str:
    """What such a plot shows, to follow the metric's name."""
    first, *others = grid
    if not is_categorical(first, grid[first]):
        layout = f"against {first}, with a line for each bot"
    elif others:
        layout = f"by {first} and {others.pop(0)}, with a heat map for each bot"
    else:
        layout = f"by {first} and bot, as a heat map"
    return layout + (f" and a panel for each value of {' and '.join(others)}" if others else "")
