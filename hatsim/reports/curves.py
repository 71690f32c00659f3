"""A study's plots: one metric against the grid's first axis."""

from typing import Any

from matplotlib.figure import Figure

from hatsim.plots import INTERVALS
from hatsim.plots.panels import Panel, line_panels
from hatsim.reports.subjects import measures
from hatsim.reports.table import setting
from hatsim.studies.results import StudyData
from hatsim.util.errors import InputError, unknown


def study_figure(results: StudyData, figure_name: str) -> Figure:
    """Plots a metric against the first axis, with a line per bot and a panel per value of the other axes."""
    known, grid = measures(results), results.summary["grid"]
    if figure_name not in known:
        raise InputError(unknown("figure", figure_name, known))
    if not grid:
        raise InputError("this study has no grid to plot against")
    axis, (heading, is_share) = next(iter(grid)), known[figure_name]
    indices = {repr(value): index for index, value in enumerate(grid[axis])}
    panels: dict[tuple[str, ...], dict[str, list[Any]]] = {}
    for entry, cell in zip(results.summary["cells"], results.cells, strict=True):
        settings = dict(entry["settings"])
        index = indices[repr(settings.pop(axis))]
        series = panels.setdefault(
            tuple(f"{name} = {setting(value)}" for name, value in settings.items()), {}
        )
        for label, estimates in cell.summary["bots"].items():
            series.setdefault(label, [None] * len(indices))[index] = estimates.get(figure_name)
    return line_panels(
        f"{heading or figure_name} ({INTERVALS})",
        axis,
        [setting(value) for value in grid[axis]],
        [Panel(where, series, is_share) for where, series in panels.items()],
    )
