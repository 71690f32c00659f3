"""A tournament's outcome: figures, rows and plots."""

import io
import json
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any

import polars as pl
from rich import box
from rich.console import Console
from rich.table import Table
from rich.text import Text

from hatsim.engine.definition import GameDefinition, GameOptions
from hatsim.engine.figures import Ratio, Statistics
from hatsim.errors import InputError, quoted
from hatsim.files import atomically
from hatsim.games import find_game
from hatsim.text import printable
from hatsim.tournaments import folder as store
from hatsim.tournaments.intervals import Figure
from hatsim.tournaments.statistics import COMMON_FIGURES

if TYPE_CHECKING:
    from matplotlib.axes import Axes


class Results:
    def __init__(
        self,
        summary: dict[str, Any],
        folder: Path,
        definition: GameDefinition | None = None,
        owner: object = None,
    ) -> None:
        self.summary = summary
        """What `summary.json` holds."""
        self._folder, self._own_definition = folder.resolve(), definition
        self._owner = owner  # of a temporary folder

    @classmethod
    def load(cls, folder: str | PathLike[str]) -> "Results":
        """Opens a results folder."""
        path = Path(folder) / store.SUMMARY
        try:
            summary = json.loads(path.read_bytes())
        except (OSError, ValueError) as error:
            raise InputError(f"cannot read {path}: {getattr(error, 'strerror', error)}") from None
        found = summary.get("format") if isinstance(summary, dict) else None
        if found != store.FORMAT:
            raise InputError(f"{path} has the format {quoted(found)}; this version reads {store.FORMAT!r}")
        return cls(summary, Path(folder))

    @property
    def _definition(self) -> GameDefinition:
        return self._own_definition or find_game(self.summary["game"])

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
        return store.scan_rows(self._folder).collect()

    @property
    def plot_names(self) -> list[str]:
        return ["win_rates", "seats", "game_length", *self._statistics.plots]

    def plot(self, name: str = "win_rates", ax: "Axes | None" = None) -> "Axes":
        """Draws one of `plot_names`, on a new figure unless an Axes is given."""
        from hatsim import plots

        return plots.plot(self, name, ax)

    def save_plots(self, folder: str | PathLike[str]) -> None:
        """Writes each plot as NAME.png."""
        from hatsim import plots

        Path(folder).mkdir(parents=True, exist_ok=True)
        for name in self.plot_names:
            with atomically(Path(folder) / f"{name}.png") as file:
                plots.figure_of(self, name).savefig(file, format="png", pil_kwargs={"compress_level": 3})

    def __rich__(self) -> Table:
        summary, statistics, ratios = self.summary, self._statistics, self._ratios
        headline = {"Win rate": "win_rate", **statistics.headline}
        title = f"{self._definition.title}, {summary['options']['players']} players, seed {summary['seed']}"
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
                *(_cell(figures[name], ratios[name].is_share) for name in headline.values()),
            )
        return table

    def __str__(self) -> str:
        """The standings."""
        text = io.StringIO()
        Console(file=text, width=120, force_jupyter=False, color_system=None).print(self)
        return text.getvalue()

    __repr__ = __str__


def _cell(figure: Figure | None, is_share: bool) -> Text:
    if figure is None:
        return Text("-")
    scale, digits, unit = (100, 1, "%") if is_share else (1, 2, "")
    value, low, high = (
        None if figure[key] is None else f"{figure[key] * scale:.{digits}f}"
        for key in ("value", "low", "high")
    )
    return Text.assemble(f"{value}{unit}\n", ("" if low is None else f"{low}..{high}", "dim"))
