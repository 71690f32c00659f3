"""Agents' profiles across the suite's tasks."""

import numpy as np
from matplotlib.figure import Figure

from hatsim.plots.canvas import INK, new_figure, numbers_of
from hatsim.plots.panels import frame, style_of
from hatsim.suite.results import SuiteData


def profile(results: SuiteData) -> Figure:
    names, count = results.task_names, len(results.summaries)
    figure = new_figure(6.0, max(2.4, 0.9 + len(names) * max(0.35, 0.075 * count)))
    ax = figure.add_subplot()
    for number, summary in enumerate(results.summaries):
        value, low, high = numbers_of([summary["tasks"].get(name, {}).get("score") for name in names])
        rows = np.arange(len(names)) + (number - (count - 1) / 2) * min(0.2, 0.8 / count)
        ax.plot(value, rows, linestyle="none", **style_of(number))
        ax.hlines(rows, low, high, color=style_of(number)["color"], linewidth=1.2)
    for reference in (0, 1):
        ax.axvline(reference, color=INK, linestyle="--", linewidth=0.8, zorder=0.5)
    for row in range(0, len(names), 2):
        ax.axhspan(row - 0.5, row + 0.5, color="#f2f2f2", zorder=0)
    ax.set_yticks(range(len(names)), names)
    ax.set(ylim=(len(names) - 0.5, -0.5), xlabel="Score: 0 is the naive reference, 1 the strong one")
    ax.spines[["top", "right"]].set_visible(False)
    frame(figure, [ax], 1, "Profile (95% intervals)", [summary["name"] for summary in results.summaries])
    return figure
