"""The report of several training runs."""

from collections.abc import Iterator, Mapping
from functools import partial
from typing import Any

from hatsim.core.registry import find_game
from hatsim.plots.panels import Panel, learning_curves, line_panels
from hatsim.reports.contents import Contents, Picture
from hatsim.reports.method import merged_values
from hatsim.reports.table import MEAN, SHARE, DataTable, EstimateCell, one_line, setting
from hatsim.statistics import intervals
from hatsim.studies.config_files import name_of
from hatsim.studies.sweep_results import SweepData, metrics_of

_ACROSS = "95% intervals across seeds"
_METHOD = (
    "A figure is the mean over the seeds, with Student's t interval. That is never narrower than the luck of "
    "the games alone, and one seed gets none. No two seeds share a deal, in training or in evaluation."
)


def sweep_contents(results: SweepData) -> Contents:
    summary, cells = results.summary, results.summary["cells"]
    runs = [run for cell in cells for run in cell["runs"]]
    metrics = {
        name: (heading, limits == intervals.SHARE)
        for cell in cells
        for name, (heading, limits) in metrics_of(summary["game"], cell["options"]).items()
        if heading
    }
    method = {
        "Game": [find_game(summary["game"]).title],
        "Grid": [f"{axis}: {', '.join(map(str, values))}" for axis, values in summary["grid"].items()],
        "Options": [", ".join(merged_values(cells, "options", " = "))],
        "Training": [", ".join(merged_values(runs, "hyperparameters", " = "))],
        "Evaluation": ["The last policy of each run plays alone among copies of a bot, in every seat."],
        "Intervals": [_METHOD],
    }
    return Contents(
        title=results.title,
        counts=f"{len(runs):,} runs: {len(cells[0]['runs']):,} seeds in each of {len(cells):,} cells",
        tables=[table for table in _tables(summary, metrics) if table.rows],
        pictures=list(_pictures(summary, metrics)),
        method={heading: list(map(one_line, lines)) for heading, lines in method.items() if lines},
        config=summary["config"],
    )


def _tables(summary: Mapping[str, Any], metrics: Mapping[str, tuple[str, bool]]) -> Iterator[DataTable]:
    axes, cells = list(summary["grid"]), summary["cells"]
    headings = [heading for heading, _ in metrics.values()]

    def where(cell: Mapping[str, Any]) -> list[Any]:
        return list(map(setting, cell["settings"].values()))

    def row(own: Mapping[str, Any]) -> list[Any]:
        return [
            EstimateCell.of(own.get(name), SHARE if flag else MEAN) for name, (_, flag) in metrics.items()
        ]

    yield DataTable(
        "cells",
        "Results",
        f"With {_ACROSS}.",
        [*axes, "Against", *headings],
        [[*where(cell), judge, *row(own)] for cell in cells for judge, own in cell["against"].items()],
    )
    ages = list(dict.fromkeys(age for cell in cells for age in cell["recall"]))
    yield DataTable(
        "recall",
        "Recall",
        f"How often the likeliest object is right, by the passes since the card was shown. {_ACROSS}.",
        [*axes, *ages],
        [
            [*where(cell), *(EstimateCell.of(cell["recall"].get(age), SHARE) for age in ages)]
            for cell in cells
            if cell["recall"]
        ],
    )
    yield DataTable(
        "runs",
        "Runs",
        "With 95% intervals over deals. The seconds are those of training on one core, without evaluations.",
        [*axes, "Seed", "Against", "Decisions", "CPU seconds", *headings],
        [
            [*where(cell), run["seed"], judge, last["steps"], round(last.get("cpu_seconds", 0)), *row(own)]
            for cell in cells
            for run in cell["runs"]
            for last in run["evaluations"][-1:]
            for judge, own in last["against"].items()
        ],
    )


def _label(settings: Mapping[str, Any], judge: str, judges: int) -> str:
    parts = [name_of(dict(settings)), f"against {judge}" if judges > 1 or not settings else ""]
    return ", ".join(filter(None, parts))


def _pictures(summary: Mapping[str, Any], metrics: Mapping[str, tuple[str, bool]]) -> Iterator[Picture]:
    cells, definition = summary["cells"], find_game(summary["game"])
    if summary["grid"]:
        axis, values = next(iter(summary["grid"].items()))
        series: dict[str, list[Any]] = {}
        for cell in cells:
            others = {name: value for name, value in cell["settings"].items() if name != axis}
            for judge, own in cell["against"].items():
                is_varied = len({tuple(each["against"]) for each in cells}) > 1 and len(cell["against"]) == 1
                label = (
                    (name_of(others) or "policy")
                    if is_varied
                    else _label(others, judge, len(cell["against"]))
                )
                series.setdefault(label, [{}] * len(values))[values.index(cell["settings"][axis])] = own
        panels = [
            Panel(
                [heading], {label: [own.get(name) for own in row] for label, row in series.items()}, is_share
            )
            for name, (heading, is_share) in metrics.items()
            if is_share
        ]
        draw = partial(line_panels, f"By {axis} ({_ACROSS})", axis, list(map(setting, values)), panels, False)
        yield Picture("sweep", f"Each figure against {one_line(axis)}. The numbers are under Results.", draw)
    curves = {
        _label(cell["settings"], judge, len(cell["against"])): (
            [point["steps"] for point in cell["curve"]],
            [point["against"][judge] for point in cell["curve"]],
        )
        for cell in cells
        for judge in cell["against"]
    }
    par = 1 / definition.options.checked(cells[0]["options"], "option").sides
    title = f"Win rate in training ({_ACROSS})"
    yield Picture("curves", "Learning curves of the win rate.", partial(learning_curves, title, curves, par))
    if recalls := {name_of(cell["settings"]) or "policy": cell["recall"] for cell in cells if cell["recall"]}:
        ages = list(next(iter(recalls.values())))
        panel = Panel([], {label: [own.get(age) for age in ages] for label, own in recalls.items()}, True)
        draw = partial(line_panels, f"Recall ({_ACROSS})", "Passes since shown", ages, [panel])
        yield Picture("recall", "Recall by a card's age. The numbers are under Recall.", draw)
