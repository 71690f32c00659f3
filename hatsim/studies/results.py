"""The outcome of a study with a grid as data, `hatsim-study-results/1`."""

import math
from collections.abc import Sequence
from pathlib import Path
from typing import Any

import polars as pl
from pydantic import BaseModel, Field

from hatsim.tournaments import folder as store
from hatsim.tournaments.results import RunData
from hatsim.tournaments.summaries import Estimate, check_shape, damaged

FORMAT = "hatsim-study-results/1"


def cell_folder(number: int) -> str:
    return f"cells/{number:03d}"


class _Cell(BaseModel, strict=True):
    folder: str
    settings: dict[str, Any]


class _Step(Estimate):
    axis: str
    bot: str
    start: int = Field(alias="from")
    to: int
    p: float | None


class _Summary(BaseModel, strict=True):
    title: str | None
    config: str | None
    grid: dict[str, list[Any]]
    cells: list[_Cell] = Field(min_length=1)
    steps: list[_Step]


def read_study_summary(folder: Path) -> dict[str, Any]:
    path = folder / store.SUMMARY
    summary = store.read_json(path, FORMAT)
    check_shape(path, summary, _Summary)
    grid, cells = summary["grid"], summary["cells"]
    if len(cells) != math.prod(map(len, grid.values())) or any(
        cell["settings"].keys() != grid.keys() for cell in cells
    ):
        raise damaged(path, "its cells are not those of its grid")
    return summary


class StudyData:
    def __init__(self, summary: dict[str, Any], cells: Sequence[RunData]) -> None:
        self.summary = summary
        """What `summary.json` holds."""
        self.cells = cells
        """Each cell's results, with the last axis changing fastest."""

    @property
    def title(self) -> str:
        return str(self.summary["title"] or self.cells[0].declared.definition.title)

    @property
    def figures(self) -> pl.DataFrame:
        """A column for each axis, and then those of `Results.figures`."""
        estimates = pl.concat(
            cell.figures.with_columns(_cell=number) for number, cell in enumerate(self.cells)
        )
        return settings_frame(self.summary)[estimates["_cell"]].hstack(estimates.drop("_cell"))

    @property
    def steps(self) -> pl.DataFrame:
        """Each change in win rate, with the settings of the cell that the step along `axis` leads to."""
        kinds = {"to": pl.Int64, "axis": pl.String, "bot": pl.String}
        schema = kinds | dict.fromkeys(("value", "low", "high", "p"), pl.Float64)
        steps = pl.DataFrame([{key: step[key] for key in schema} for step in self.summary["steps"]], schema)
        return settings_frame(self.summary)[steps["to"]].hstack(steps.drop("to"))


def settings_frame(summary: dict[str, Any]) -> pl.DataFrame:
    """A row for each cell, and a column for each axis."""
    axes = {}
    for axis, values in summary["grid"].items():
        kinds = set(map(type, values))
        column = [cell["settings"][axis] for cell in summary["cells"]]
        is_plain = kinds <= {int, float} or kinds == {bool}
        axes[axis] = pl.Series(column if is_plain else list(map(str, column)), strict=False)
    return pl.DataFrame(axes)
