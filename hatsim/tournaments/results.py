"""A tournament's outcome: figures, rows and plots."""

import copy
import io
from collections.abc import Iterable, Iterator, Mapping
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
from rich import box
from rich.console import Console, Group
from rich.table import Table
from rich.text import Text

from hatsim.engine.definition import GameDefinition, GameOptions
from hatsim.engine.figures import Ratio, Statistics
from hatsim.errors import InputError
from hatsim.games import find_game
from hatsim.text import printable
from hatsim.tournaments import folder as store
from hatsim.tournaments.intervals import Figure
from hatsim.tournaments.schedule import Schedule
from hatsim.tournaments.statistics import COMMON_FIGURES

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Results:
    def __init__(self, summary: dict[str, Any], folder: Path, schedule: Schedule | None = None) -> None:
        self.summary = summary
        """What `summary.json` holds."""
        self._folder, self._schedule = folder.resolve(), schedule
        self._own_definition = schedule.setup.definition if schedule else None
        self._owner: object = None  # of a temporary folder

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_schedule": None}  # its bots need not pickle

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> "Results":
        """Opens a results folder."""
        path = Path(folder) / store.SUMMARY
        summary = store.read_json(path, store.FORMAT)
        for key in ("game", "options", "bots", "games"):
            if key not in summary:
                raise InputError(f"{path} is damaged: it has no {key}")
        return cls(summary, Path(folder))

    @classmethod
    def from_records(
        cls, source: str | PathLike[str] | Iterable[Mapping[str, Any]], out: str | PathLike[str] | None = None
    ) -> "Results":
        """The figures of recorded games: a file, a folder of files, or the records themselves."""
        from hatsim.tournaments.recorded import results_of_records

        return results_of_records(source, out)

    @property
    def _definition(self) -> GameDefinition:
        return self._own_definition or find_game(self.summary["game"])

    @property
    def title(self) -> str:
        summary = self.summary
        return str(summary["title"] or f"{self._definition.title}, {summary['options']['players']} players")

    @property
    def _options(self) -> GameOptions:
        return self._definition.options.checked(self.summary["options"], "option")

    @property
    def _statistics(self) -> Statistics:
        return self._definition.statistics(self._options)

    @property
    def _ratios(self) -> dict[str, Ratio]:
        return COMMON_FIGURES | dict(self._statistics.figures)

    @property
    def ranking(self) -> list[str]:
        """The bots' labels, highest win rate first."""
        bots = self.summary["bots"]
        return sorted(bots, key=lambda label: -(bots[label]["win_rate"] or {"value": -1})["value"])

    @property
    def figures(self) -> pl.DataFrame:
        """A row per bot and figure, with the columns bot, figure, value, low and high."""
        rows = [
            {"bot": label, "figure": name, **(figure or {})}
            for label in self.ranking
            for name, figure in self.summary["bots"][label].items()
        ]
        numbers = dict.fromkeys(("value", "low", "high"), pl.Float64)
        return pl.DataFrame(rows, schema={"bot": pl.String, "figure": pl.String, **numbers})

    @property
    def rows(self) -> pl.DataFrame:
        """A row per seat and game, read into memory. For a long run, scan the Parquet files instead."""
        return store.read_rows(self._folder, self.summary["games"] * self.summary["options"]["players"])

    def record(self, game: int, bots: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """The record of a game, by its number in the rows. A loaded run needs your own `bots`, by label."""
        return next(self._records([game], bots))

    def claims(
        self, games: Iterable[int] | None = None, bots: Mapping[str, Any] | None = None
    ) -> pl.DataFrame:
        """A row for each claim in these games, by default all. They are played again, from Python."""
        if (rows_of := self._statistics.claims) is None:
            raise InputError(f"{self._definition.title} has no claims")
        numbers = list(range(self.summary["games"]) if games is None else games)
        rows = [
            {"game": number, "deal": record["deal"], **row}
            for number, record in zip(numbers, self._records(numbers, bots), strict=True)
            for row in rows_of(record)
        ]
        return pl.DataFrame(rows, infer_schema_length=None).cast({pl.Null: pl.String})

    def _records(self, games: Iterable[int], bots: Mapping[str, Any] | None) -> Iterator[dict[str, Any]]:
        from hatsim.tournaments.retelling import records_of, schedule_of

        if self.summary["seed"] is None:
            raise InputError("these results were made from records, which are in their own files")
        if self._schedule is None or bots:
            self._schedule = schedule_of(self.summary, bots or {})
        return records_of(self._schedule, games)

    @property
    def plot_names(self) -> list[str]:
        compared = ["head_to_head", "ratings"] if len(self.summary["bots"]) > 1 else []
        return ["win_rates", "seats", "game_length", *compared, *self._statistics.plots]

    def plot(self, name: str = "win_rates", ax: "Axes | None" = None) -> "Axes":
        """Draws one of `plot_names`, on a new figure unless an Axes is given."""
        from hatsim import plots

        return plots.plot(self, name, ax)

    def save_plots(self, folder: str | PathLike[str]) -> None:
        """Writes each plot as NAME.png."""
        from hatsim import plots

        for name in self.plot_names:
            plots.save(plots.figure_of(self, name), Path(folder) / f"{name}.png")

    def save_report(self, folder: str | PathLike[str]) -> None:
        """Writes `report.html`, the plots, and replay pages of a few telling games."""
        from hatsim.reports import write_report
        from hatsim.tournaments.telling import write_telling_games

        reported = copy.copy(self)  # the list is no part of `summary.json`
        reported.summary = self.summary | {"telling_games": write_telling_games(self, Path(folder))}
        write_report(reported, Path(folder), redraw=True)

    def __rich__(self) -> Group:
        summary, statistics, ratios = self.summary, self._statistics, self._ratios
        headline = {"Win rate": "win_rate", **statistics.headline}
        title = printable(self.title + ("" if summary["seed"] is None else f", seed {summary['seed']}"))
        counts = f"{summary['games']:,} games on {summary['deals']:,} deals, {summary['capped']:,} capped"
        table = Table(
            title=Text(title),
            caption=f"{counts}. Below each figure: its 95% interval.",
            box=box.SIMPLE_HEAD,
            collapse_padding=True,
            pad_edge=False,
        )
        table.add_column("Bot", overflow="fold")
        for heading in headline:
            table.add_column(heading.replace(" ", "\n", 1), justify="right", overflow="fold")
        for label in self.ranking:
            figures = summary["bots"][label]
            table.add_row(
                Text(printable(label)),
                *(figure_cell(figures[name], ratios[name].is_share) for name in headline.values()),
            )
        return Group(table, *(Text(printable(f"Warning: {warning}")) for warning in summary["warnings"]))

    def __str__(self) -> str:
        """The standings."""
        text = io.StringIO()
        Console(file=text, width=120, force_jupyter=False, color_system=None).print(self)
        return text.getvalue()

    __repr__ = __str__


def figure_cell(figure: Figure | None, is_share: bool) -> Text:
    if figure is None:
        return Text("-")
    scale, digits, unit = (100, 1, "%") if is_share else (1, 2, "")
    value, low, high = (
        None if figure[key] is None else f"{figure[key] * scale:.{digits}f}"
        for key in ("value", "low", "high")
    )
    return Text.assemble(f"{value}{unit}\n", ("" if low is None else f"{low}..{high}", "dim"))
