"""The tables of a study's report."""

from __future__ import annotations

from collections.abc import Callable, Mapping, Sequence
from dataclasses import replace
from typing import TYPE_CHECKING, Any

from hatsim.reports.table import MEAN_CHANGE, SHARE_CHANGE, Cell, DataTable, EstimateCell, PValue, setting
from hatsim.studies.axes import SEED
from hatsim.studies.report.answers import other_settings
from hatsim.studies.report.method import has_several_seeds
from hatsim.tournaments.report.differences import is_clear
from hatsim.tournaments.report.measures import headline, measures
from hatsim.tournaments.report.tables import (
    CORRECTED,
    capped_rows,
    capped_table,
    replies_rows,
    replies_table,
    row_with_memory,
    standings_note,
)

if TYPE_CHECKING:
    from hatsim.studies.results import StudyResults
    from hatsim.tournaments.results import Results

_MOST_ROWS_UNFOLDED = 40


def tables_of(results: StudyResults) -> list[DataTable]:
    """Returns the tables after the plots. One that does not apply has no rows, and a long one is folded."""
    axes = list(results.summary["grid"])
    capped = _rows_of_all_cells(results, lambda cell: capped_rows(cell.summary["capped_by_bot"]))
    tables = [
        _cells(results),
        capped_table(capped, axes),
        replies_table(_rows_of_all_cells(results, replies_rows), axes),
        _win_rate_steps(results),
        _other_steps(results),
    ]
    return [
        replace(table, is_folded=True) if len(table.rows) > _MOST_ROWS_UNFOLDED else table for table in tables
    ]


def _settings(results: StudyResults, cell_number: int) -> dict[str, Cell]:
    settings = results.summary["cells"][cell_number]["settings"]
    return {axis: setting(settings[axis]) for axis in results.summary["grid"]}


def _rows_of_all_cells(
    results: StudyResults, rows_of: Callable[[Results], list[list[Cell]]]
) -> list[list[Cell]]:
    """Joins the cells' rows into one table, with each cell's settings in front."""
    rows = []
    for number, cell in enumerate(results.cells):
        settings = _settings(results, number).values()
        rows += [[*settings, *row] for row in rows_of(cell)]
    return rows


def _cells(results: StudyResults) -> DataTable:
    columns = headline(results.cells)

    def rows_of(cell: Results) -> list[list[Cell]]:
        return [row_with_memory(cell, label, columns) for label in cell.summary["bots"]]

    headings = [*results.summary["grid"], "Bot", "Memory", *(measure.heading for measure in columns.values())]
    rows = _rows_of_all_cells(results, rows_of)
    return DataTable("cells", "Cells", standings_note(results.cells), headings, rows)


def _win_rate_steps(results: StudyResults) -> DataTable:
    note = f"The change in win rate between neighbouring values of an axis, {_pairing(results)} {CORRECTED}"
    steps = results.summary["steps"]
    rows = [_step_row(results, step, is_share=True) for step in steps]
    return DataTable("steps", "Steps", note, _step_headings(results), rows, bold_rows=_clear_rows(steps))


def _other_steps(results: StudyResults) -> DataTable:
    known = measures(results.cells)
    del known["win_rate"]
    headline_first = sorted(known, key=lambda name: not known[name].heading)
    steps = []
    for name in headline_first:
        of_figure = [step for step in results.summary["figure_steps"] if step["figure"] == name]
        steps += sorted(of_figure, key=lambda step: not is_clear(step))
    rows = [[step["figure"], *_step_row(results, step, known[step["figure"]].is_share)] for step in steps]
    note = (
        f"Changes as above, {_pairing(results)} Each figure is corrected on its own, and its clear steps "
        f"come first, in bold. {CORRECTED}"
    )
    return DataTable(
        "figure_steps",
        "Steps of the other figures",
        note,
        ["Figure", *_step_headings(results)],
        rows,
        is_folded=True,
        group_column=0,
        bold_rows=_clear_rows(steps),
    )


def _clear_rows(steps: Sequence[Mapping[str, Any]]) -> set[int]:
    return {number for number, step in enumerate(steps) if is_clear(step)}


def _pairing(results: StudyResults) -> str:
    exception = f" except along {SEED}" if has_several_seeds(results) else ""
    return f"paired by deal{exception}; pp is percentage points."


def _step_headings(results: StudyResults) -> list[str]:
    headings = ["Axis", "From", "To"]
    if len(results.summary["grid"]) > 1:
        headings.append("With")
    return [*headings, "Bot", "Change", "p"]


def _step_row(results: StudyResults, step: Mapping[str, Any], is_share: bool) -> list[Cell]:
    axis = step["axis"]
    start = _settings(results, step["from"])
    end = _settings(results, step["to"])
    row = [axis, start[axis], end[axis]]
    if len(results.summary["grid"]) > 1:
        row.append(other_settings(start, axis))
    change = EstimateCell.of(step, SHARE_CHANGE if is_share else MEAN_CHANGE)
    return [*row, step["bot"], change, PValue(step["p"])]
