"""The figures that a study's file names as its subject. Its terminal output and its report lead with them."""

from __future__ import annotations

from typing import TYPE_CHECKING

from hatsim.reports.table import MEAN_CHANGE, SHARE_CHANGE, Cell, DataTable, EstimateCell, shown
from hatsim.studies.axes import short_settings
from hatsim.studies.report.answers import other_settings
from hatsim.tournaments.report.differences import is_clear
from hatsim.tournaments.report.measures import Measure, measures

if TYPE_CHECKING:
    from hatsim.studies.results import StudyResults

_ROWS_IN_VIEW = 24


def chosen_measures(results: StudyResults) -> dict[str, Measure]:
    """Returns the chosen figures in the file's order. Most studies choose none."""
    known = measures(results.cells)
    return {name: known[name] for name in results.summary.get("figures", ()) if name in known}


def chosen_table(results: StudyResults, title: str) -> DataTable:
    """Makes a row for each chosen figure and cell, with a column for each bot."""
    labels = list(results.cells[0].summary["bots"])
    settings_by_cell = short_settings(results.summary)
    rows: list[list[Cell]] = []
    for name, measure in chosen_measures(results).items():
        for settings, cell in zip(settings_by_cell, results.cells, strict=True):
            estimates = [measure.cell(cell.summary["bots"][label].get(name)) for label in labels]
            rows.append([name, *settings.values(), *estimates])
    headings = ["Figure", *results.summary["grid"], *labels]
    note = "The study's figures, with 95% intervals."
    return DataTable(
        "chosen_figures", title, note, headings, rows, rows_in_view=_ROWS_IN_VIEW, group_column=0
    )


def chosen_steps_in_words(results: StudyResults) -> list[str]:
    """Gives a sentence for each clear step in a chosen figure, or one that says that there is none."""
    settings = short_settings(results.summary)
    sentences = []
    for name, measure in chosen_measures(results).items():
        for step in results.summary["figure_steps"]:
            if step["figure"] != name or not is_clear(step):
                continue
            axis = step["axis"]
            start = settings[step["from"]]
            end = settings[step["to"]]
            value, interval = shown(EstimateCell.of(step, SHARE_CHANGE if measure.is_share else MEAN_CHANGE))
            words = f"{name} of {step['bot']} changes by {value} ({interval})"
            words += f" as {axis} goes from {start[axis]} to {end[axis]}"
            if len(start) > 1:
                words += f", with {other_settings(start, axis)}"
            sentences.append(f"{words}.")
    if not sentences and results.summary["figure_steps"]:
        return ["No step along the grid changes one of the study's figures by more than chance could."]
    return sentences
