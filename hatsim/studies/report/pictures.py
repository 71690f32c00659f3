"""A study's plots, each of one metric against the grid's first axis."""

from __future__ import annotations

import math
from collections import defaultdict
from collections.abc import Mapping
from functools import partial
from typing import TYPE_CHECKING, Any, NamedTuple

from hatsim.reports.contents import Picture
from hatsim.reports.table import one_line
from hatsim.statistics.undecided import are_most_capped, are_most_tied, mostly_capped_bots
from hatsim.studies.axes import is_categorical, short_labels, short_settings
from hatsim.tournaments.report.differences import is_clear
from hatsim.tournaments.report.measures import headline, measures
from hatsim.util.english import listed
from hatsim.util.errors import InputError, unknown

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from hatsim.plots.panels import Panel
    from hatsim.studies.results import StudyResults

_Title = tuple[str, ...]
"""The lines of a panel's title, by which it is known."""


class _Point(NamedTuple):
    """Where one bot's estimate in one cell is drawn."""

    panel: _Title
    label: str
    """That of its line or column."""
    place: int
    """Its place on the first axis."""


_Points = dict[tuple[int, str], _Point]
"""By the number of a cell and the label of a bot."""


class _Layout(NamedTuple):
    """Where each axis of the grid goes in a plot."""

    first_axis: str
    is_heat_map: bool
    column_axis: str | None
    """The axis along a heat map's columns. Without one, the columns or lines are the bots."""
    panel_axes: list[str]
    """Each combination of these axes' values gets a panel."""

    @classmethod
    def of(cls, grid: Mapping[str, list[Any]]) -> _Layout:
        first_axis, *other_axes = grid
        is_heat_map = is_categorical(first_axis, grid[first_axis])
        column_axis = other_axes.pop(0) if is_heat_map and other_axes else None
        return cls(first_axis, is_heat_map, column_axis, other_axes)

    def in_words(self) -> str:
        """Says what such a plot shows, to follow the metric's name."""
        if not self.is_heat_map:
            words = f"against {self.first_axis}, with a line for each bot"
        elif self.column_axis is None:
            words = f"by {self.first_axis} and bot, as a heat map"
        else:
            words = f"by {self.first_axis} and {self.column_axis}, with a heat map for each bot"
        if self.panel_axes:
            words += f" and a panel for each value of {listed(self.panel_axes)}"
        return words


def pictures_of(results: StudyResults) -> list[Picture]:
    """Gives a picture of each headline metric, or one for each page of its panels."""
    from hatsim.plots.panels import PANELS_PER_PAGE

    if not results.summary["grid"]:
        return []
    layout = _Layout.of(results.summary["grid"])
    pages = _page_count(_points(results, layout), PANELS_PER_PAGE)
    pictures = []
    for name, measure in headline(results.cells).items():
        for page in range(pages):
            which = f", page {page + 1} of {pages}" if pages > 1 else ""
            shows = f"{measure.heading} {one_line(layout.in_words())}{which}"
            picture = Picture(
                f"{name}-{page + 1}" if page else name,
                f"{shows}. The numbers are in the table of cells.",
                draw=partial(draw_study, results, name, page=page),
                draw_narrow=partial(draw_study, results, name, is_narrow=True, page=page),
            )
            pictures.append(picture)
    return pictures


def draw_study(
    results: StudyResults, metric: str, is_narrow: bool = False, page: int | None = None
) -> Figure:
    """Plots a metric against the first axis: as lines if that holds numbers, and else as heat maps.

    It draws every panel, or those of one `page`, counted from zero.
    """
    from hatsim.plots import INTERVALS
    from hatsim.plots.heat_maps import heat_panels
    from hatsim.plots.panels import PANELS_PER_PAGE, line_panels

    known = measures(results.cells)
    grid = results.summary["grid"]
    if metric not in known:
        raise InputError(unknown("figure", metric, known))
    if not grid:
        raise InputError("this study has no grid to plot against")

    measure = known[metric]
    layout = _Layout.of(grid)
    points = _points(results, layout)
    panels = _panels(results, metric, points, measure.is_share)
    title = f"{measure.heading or metric} ({INTERVALS})"
    pages = _page_count(points, PANELS_PER_PAGE)
    if pages > 1:
        largest = _largest_clear_steps(results, metric, points)
        panels.sort(key=lambda panel: -largest.get(tuple(panel.title), 0))
        order = "The largest clear steps come first" if largest else "No step is clear"
        title += f"\n{order}" if page is None else f"\nPage {page + 1} of {pages}. {order}"

    axis = layout.first_axis
    settings: dict[str, Any] = {"is_narrow": is_narrow, "page": page, "warning": _warning(results)}
    if layout.is_heat_map:
        across = layout.column_axis or "Bot"
        return heat_panels(title, axis, short_labels(grid[axis]), panels, across=across, **settings)
    return line_panels(title, axis, grid[axis], panels, **settings)


def _points(results: StudyResults, layout: _Layout) -> _Points:
    first_axis_labels = short_labels(results.summary["grid"][layout.first_axis])
    points = {}
    for number, settings in enumerate(short_settings(results.summary)):
        place = first_axis_labels.index(settings[layout.first_axis])
        where = tuple(f"{axis} = {settings[axis]}" for axis in layout.panel_axes)
        for bot in results.cells[number].summary["bots"]:
            if layout.column_axis is None:
                points[number, bot] = _Point(where, bot, place)
            else:
                points[number, bot] = _Point((bot, *where), settings[layout.column_axis], place)
    return points


def _page_count(points: _Points, panels_per_page: int) -> int:
    return math.ceil(len({point.panel for point in points.values()}) / panels_per_page)


def _panels(results: StudyResults, metric: str, points: _Points, is_share: bool) -> list[Panel]:
    """Sorts the estimates into panels, in the order of the grid."""
    from hatsim.plots.panels import Panel

    places = 1 + max(point.place for point in points.values())
    series: dict[_Title, dict[str, list[Any]]] = defaultdict(dict)
    doubtful: dict[_Title, list[tuple[str, int]]] = defaultdict(list)
    for (number, bot), point in points.items():
        summary = results.cells[number].summary
        estimates = series[point.panel].setdefault(point.label, [None] * places)
        estimates[point.place] = summary["bots"][bot].get(metric)
        if are_most_tied(summary) or are_most_capped(summary) or bot in mostly_capped_bots(summary):
            doubtful[point.panel].append((point.label, point.place))
    return [Panel(title, series[title], is_share, doubtful[title]) for title in series]


def _largest_clear_steps(results: StudyResults, metric: str, points: _Points) -> dict[_Title, float]:
    """Gives the size of the largest clear step in the metric that starts or ends in each panel."""
    if metric == "win_rate":
        steps = results.summary["steps"]
    else:
        steps = [step for step in results.summary["figure_steps"] if step["figure"] == metric]
    largest: dict[_Title, float] = {}
    for step in filter(is_clear, steps):
        for end in ("from", "to"):
            panel = points[step[end], step["bot"]].panel
            largest[panel] = max(abs(step["value"]), largest.get(panel, 0))
    return largest


def _warning(results: StudyResults) -> str:
    """Says what is wrong with the doubtful cells, and what to do about it."""
    summaries = [cell.summary for cell in results.cells]
    statistics = results.cells[0].game.statistics
    faults = []
    remedies = []
    if any(are_most_tied(summary) for summary in summaries):
        faults.append("ties")
        have_met = summaries[0]["against"] is None
        opponent = ", or compare the bots with --against SPEC" if have_met else ""
        remedies.append(f"For fewer ties, {statistics.fewer_ties}{opponent}.")
    if any(are_most_capped(summary) or mostly_capped_bots(summary) for summary in summaries):
        faults.append("capped")
        remedies.append(f"Games are capped because {statistics.why_capped}.")
    return " ".join([f"most games were {' or '.join(faults)}, so the figures may mislead.", *remedies])
