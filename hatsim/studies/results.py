"""The outcome of a study with a grid, `hatsim-study-results/1`."""

import io
from os import PathLike
from pathlib import Path
from typing import Any

import polars as pl
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hatsim.errors import InputError
from hatsim.text import printable
from hatsim.tournaments import folder as store
from hatsim.tournaments.results import Results, figure_cell

FORMAT = "hatsim-study-results/1"


def cell_folder(number: int) -> str:
    return f"cells/{number:03d}"


class StudyResults:
    def __init__(self, summary: dict[str, Any], cells: list[Results]) -> None:
        self.summary = summary
        """What `summary.json` holds."""
        self.cells = cells
        """Each cell's results, with the last axis changing fastest."""

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> "StudyResults":
        summary = store.read_json(Path(folder) / store.SUMMARY, FORMAT)
        if not isinstance(summary.get("cells"), list):
            raise InputError(f"{Path(folder) / store.SUMMARY} is damaged: it lists no cells")
        return cls(
            summary, [Results.load(Path(folder, cell_folder(n))) for n in range(len(summary["cells"]))]
        )

    @property
    def title(self) -> str:
        return str(self.summary["title"] or self.cells[0]._definition.title)

    @property
    def figures(self) -> pl.DataFrame:
        """A column for each axis, and then those of `Results.figures`."""
        figures = pl.concat(cell.figures.with_columns(_cell=number) for number, cell in enumerate(self.cells))
        return self._settings()[figures["_cell"]].hstack(figures.drop("_cell"))

    @property
    def steps(self) -> pl.DataFrame:
        """Each change in win rate, with the settings of the cell that the step along `axis` leads to."""
        kinds = {"to": pl.Int64, "axis": pl.String, "bot": pl.String}
        schema = kinds | dict.fromkeys(("value", "low", "high", "p"), pl.Float64)
        steps = pl.DataFrame([{key: step[key] for key in schema} for step in self.summary["steps"]], schema)
        return self._settings()[steps["to"]].hstack(steps.drop("to"))

    def _settings(self) -> pl.DataFrame:
        axes = {}
        for axis, values in self.summary["grid"].items():
            kinds = set(map(type, values))
            column = [cell["settings"][axis] for cell in self.summary["cells"]]
            is_plain = kinds <= {int, float} or kinds == {bool}
            axes[axis] = pl.Series(column if is_plain else list(map(str, column)), strict=False)
        return pl.DataFrame(axes)

    def save_report(self, folder: str | PathLike[str]) -> None:
        """Writes `report.html` and the plots."""
        from hatsim.reports import write_report

        write_report(self, Path(folder), redraw=True)

    def __rich__(self) -> Table:
        table = Table(
            title=Text(printable(self.title)), caption="Win rates, with 95% intervals.", box=box.SIMPLE_HEAD
        )
        labels = list(self.cells[0].summary["bots"])
        for heading in (*self.summary["grid"], *labels):
            table.add_column(Text(printable(heading)), justify="right", overflow="fold")
        for entry, cell in zip(self.summary["cells"], self.cells, strict=True):
            table.add_row(
                *(Text(printable(str(value))) for value in entry["settings"].values()),
                *(figure_cell(cell.summary["bots"][label]["win_rate"], is_share=True) for label in labels),
            )
        return table

    def __str__(self) -> str:
        text = io.StringIO()
        Console(file=text, width=120, force_jupyter=False, color_system=None).print(self)
        return text.getvalue()

    __repr__ = __str__


def load_results(folder: Path) -> Results | StudyResults:
    if (folder / store.RUN).exists() and not (folder / store.SUMMARY).exists():
        raise InputError(f"the run in {folder} is unfinished; repeat its command to resume it")
    kind = store.read_json(folder / store.SUMMARY, store.FORMAT, FORMAT)["format"]
    return (StudyResults if kind == FORMAT else Results).load(folder)
