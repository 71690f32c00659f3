"""The results of a study with a grid, `hatsim-study-results/1`."""

import math
from collections.abc import Mapping, Sequence
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, Self

import polars as pl
from pydantic import BaseModel, Field

from hatsim.runs.results import Estimate, RunResults, damaged, summary_file
from hatsim.studies.axes import text_of
from hatsim.studies.grids import cell_folder
from hatsim.tournaments.results import Results
from hatsim.util.forks import refuse_if_polars_would_hang

if TYPE_CHECKING:
    from matplotlib.figure import Figure

    from hatsim.reports.contents import Contents, Standings


class _Cell(BaseModel, strict=True):
    folder: str
    settings: dict[str, Any]


class _Step(Estimate):
    axis: str
    bot: str
    start: int = Field(alias="from")
    to: int
    p: float | None


class _FigureStep(_Step):
    figure: str


class _Summary(BaseModel, strict=True):
    title: str | None
    config: str | None
    grid: dict[str, list[Any]]
    cells: list[_Cell] = Field(min_length=1)
    steps: list[_Step]
    figure_steps: list[_FigureStep]
    effects: list[_FigureStep] = Field(default_factory=list)
    figures: list[str] = Field(default_factory=list)


class StudyResults(RunResults):
    """The tournaments of a grid's cells, and what each step along an axis changes."""

    FORMAT = "hatsim-study-results/1"
    SHAPE = _Summary

    def __init__(self, summary: dict[str, Any], folder: Path, cells: Sequence[Results]) -> None:
        super().__init__(summary, folder)
        self.cells = list(cells)
        """Each cell's results, with the last axis changing fastest."""

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> Self:
        """Opens a study's folder."""
        path = summary_file(Path(folder))
        summary = cls.read_summary(path)
        if not _cells_fit_grid(summary):
            raise damaged(path, "its cells are not those of its grid")
        numbers = range(len(summary["cells"]))
        if any(step[end] not in numbers for step in _all_steps(summary) for end in ("from", "to")):
            raise damaged(path, "a step names a cell that it does not have")
        cells = [Results.load(Path(folder, cell_folder(number))) for number in numbers]
        return cls(summary, Path(folder), cells)

    @property
    def title(self) -> str:
        return str(self.summary["title"] or self.cells[0].game.definition.title)

    @property
    def figures(self) -> pl.DataFrame:
        """A frame with a column for each axis, and then those of `Results.figures`."""
        frames = [cell.figures.with_columns(cell=number) for number, cell in enumerate(self.cells)]
        return self._with_settings(pl.concat(frames), "cell")

    @property
    def steps(self) -> pl.DataFrame:
        """Each change in win rate, with the settings of the cell that the step along `axis` leads to."""
        return self._steps_frame(self.summary["steps"], ("axis", "bot"))

    @property
    def figure_steps(self) -> pl.DataFrame:
        """As `steps`, for every figure, which the column `figure` names."""
        return self._steps_frame(self.summary["figure_steps"], ("axis", "bot", "figure"))

    @property
    def effects(self) -> pl.DataFrame:
        """Each axis's effects, with its two values as text in `from` and `to`."""
        cells = self.summary["cells"]
        schema: dict[str, Any] = dict.fromkeys(("axis", "from", "to", "bot", "figure"), pl.String)
        schema |= dict.fromkeys(("value", "low", "high", "p"), pl.Float64)
        rows = []
        for effect in self.summary.get("effects", []):
            axis = effect["axis"]
            rows.append(
                effect | {end: text_of(cells[effect[end]]["settings"][axis]) for end in ("from", "to")}
            )
        refuse_if_polars_would_hang()
        return pl.DataFrame(rows, schema)

    def figure(self, name: str) -> "Figure":
        """Draws one metric along the grid."""
        from hatsim.studies.report import draw_study

        return draw_study(self, name)

    def standings(self) -> "Standings":
        from hatsim.studies.report import standings_of

        return standings_of(self)

    def contents(self) -> "Contents":
        from hatsim.studies.report import contents_of

        return contents_of(self)

    def _steps_frame(self, steps: Sequence[Mapping[str, Any]], text_keys: Sequence[str]) -> pl.DataFrame:
        schema: dict[str, Any] = {"to": pl.Int64}
        schema |= dict.fromkeys(text_keys, pl.String)
        schema |= dict.fromkeys(("value", "low", "high", "p"), pl.Float64)
        rows = [{key: step[key] for key in schema} for step in steps]
        return self._with_settings(pl.DataFrame(rows, schema), "to")

    def _with_settings(self, frame: pl.DataFrame, column: str) -> pl.DataFrame:
        """Replaces a column of cells' numbers by those cells' settings."""
        settings = settings_frame(self.summary)[frame[column]]
        return settings.hstack(frame.drop(column))


def _all_steps(summary: Mapping[str, Any]) -> list[dict[str, Any]]:
    return [*summary["steps"], *summary["figure_steps"], *summary.get("effects", [])]


def _cells_fit_grid(summary: Mapping[str, Any]) -> bool:
    grid = summary["grid"]
    if len(summary["cells"]) != math.prod(len(values) for values in grid.values()):
        return False
    for cell in summary["cells"]:
        if cell["settings"].keys() != grid.keys():
            return False
        for axis, value in cell["settings"].items():
            if repr(value) not in map(repr, grid[axis]):  # by repr, since 1 equals True
                return False
    return True


def settings_frame(summary: Mapping[str, Any]) -> pl.DataFrame:
    """Makes a row for each cell of a study or a sweep, with a column for each axis."""
    refuse_if_polars_would_hang()
    columns = {}
    for axis, values in summary["grid"].items():
        column = [cell["settings"][axis] for cell in summary["cells"]]
        types = {type(value) for value in values}
        if not (types <= {int, float} or types == {bool}):
            column = [str(value) for value in column]
        columns[axis] = pl.Series(column, strict=False)
    return pl.DataFrame(columns)
