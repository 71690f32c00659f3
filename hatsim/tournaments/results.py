"""The results of a tournament: its summary, its rows, its games and its plots."""

from collections.abc import Collection, Iterable, Iterator, Mapping, Sequence
from functools import cached_property
from os import PathLike
from pathlib import Path
from typing import TYPE_CHECKING, Any, ClassVar, Self

import polars as pl

from hatsim.core.registry import find_game
from hatsim.engine.definition import GameDefinition
from hatsim.engine.metrics import Lines, Matrix, Ratio, Statistics
from hatsim.engine.options import GameOptions
from hatsim.runs.folders import SUMMARY
from hatsim.runs.lifecycle import execute
from hatsim.runs.results import RunResults
from hatsim.runs.workers import Workers
from hatsim.tournaments import folder as store
from hatsim.tournaments.accumulator import COMMON_METRICS
from hatsim.tournaments.decisions import frames_of
from hatsim.tournaments.exports import export_frames
from hatsim.tournaments.list_columns import joined
from hatsim.tournaments.memories import NOT_RECORDED
from hatsim.tournaments.notebook import Notebook
from hatsim.tournaments.recorded import RecordedGames
from hatsim.tournaments.rerun import replayed_games, schedule_of
from hatsim.tournaments.schedule import Schedule
from hatsim.tournaments.summaries import Summary, check_plotted_figures, check_tables
from hatsim.util.errors import InputError
from hatsim.util.forks import refuse_if_polars_would_hang
from hatsim.util.parameters import whole_number
from hatsim.util.sizes import must_fit

if TYPE_CHECKING:
    from matplotlib.axes import Axes

    from hatsim.reports.contents import Contents, Standings

MAX_REPEATS = 10_000
"""By about how much a list of games, which may repeat some, can be longer than the run."""
GAMES_PER_CLAIMS_FILE = 2000


class PlayedGame:
    """The game that a run played. It is looked up on first use, so rows can be read without it."""

    def __init__(self, name_or_definition: object, options: dict[str, Any]) -> None:
        self._game = name_or_definition
        self._options = options

    def __reduce__(self) -> tuple[Any, ...]:
        return PlayedGame, (self._game, self._options)

    @cached_property
    def definition(self) -> GameDefinition:
        return find_game(self._game)

    @cached_property
    def options(self) -> GameOptions:
        return self.definition.options.checked(self._options, "option")

    @cached_property
    def statistics(self) -> Statistics:
        return self.definition.statistics(self.options)

    @cached_property
    def metrics(self) -> dict[str, Ratio]:
        return COMMON_METRICS | dict(self.statistics.metrics)


class Results(RunResults):
    """A tournament's summary, rows, games and plots."""

    FORMAT = "hatsim-results/1"
    SHAPE: ClassVar[type[Summary]] = Summary

    def __init__(self, summary: dict[str, Any], folder: Path, schedule: Schedule | None = None) -> None:
        super().__init__(summary, folder.resolve())
        self._schedule = schedule
        game = summary["game"] if schedule is None else schedule.setup.definition
        self.game = PlayedGame(game, summary["options"])
        self.notes_warnings: list[str] = []
        """In a run that was just played, the warnings about bots that get round their memory."""
        self.unchecked_warnings: list[str] = []
        """Likewise, the warnings about bots that could not be fully checked for state kept across games."""

    def __getstate__(self) -> dict[str, Any]:
        return vars(self) | {"_schedule": None}  # its bots need not pickle

    @classmethod
    def read_summary(cls, path: Path) -> dict[str, Any]:
        summary = super().read_summary(path)
        check_tables(path, summary)
        return summary

    @classmethod
    def from_records(
        cls, source: str | PathLike[str] | Iterable[Mapping[str, Any]], out: str | PathLike[str] | None = None
    ) -> Self:
        """Counts recorded games as a tournament. `source` is a file, a folder of files, or the records."""
        with Workers() as workers:
            return execute(RecordedGames(source, cls), out, workers)

    @property
    def title(self) -> str:
        if self.summary["title"]:
            return str(self.summary["title"])
        return f"{self.game.definition.title}, {self.summary['options']['players']} players"

    @property
    def ranking(self) -> list[str]:
        """The bots' labels, highest win rate first."""
        bots = self.summary["bots"]

        def win_rate(label: str) -> float:
            estimate = bots[label]["win_rate"]
            return -1 if estimate is None else float(estimate["value"])

        return sorted(bots, key=win_rate, reverse=True)

    def memory_of(self, label: str) -> str:
        """Says in a few words what a bot remembered with."""
        return str(self.summary.get("memories", {}).get(label, NOT_RECORDED))

    @property
    def figures(self) -> pl.DataFrame:
        """A row per bot and metric, with the columns bot, figure, value, low and high."""
        refuse_if_polars_would_hang()
        rows = []
        for label in self.ranking:
            for name, estimate in self.summary["bots"][label].items():
                rows.append({"bot": label, "figure": name, **(estimate or {})})
        numbers = dict.fromkeys(("value", "low", "high"), pl.Float64)
        return pl.DataFrame(rows, schema={"bot": pl.String, "figure": pl.String, **numbers})

    @property
    def rows(self) -> pl.DataFrame:
        """A row per seat and game, read into memory. For a long run, scan the Parquet files instead."""
        return store.read_rows(self.folder, self.summary["games"] * self.summary["options"]["players"])

    @property
    def plot_names(self) -> list[str]:
        check_plotted_figures(self.folder / SUMMARY, self.summary, self.game.statistics)
        # Against a fixed opponent the entrants never meet, so there is nothing to plot by pair.
        have_met = self.summary["against"] is None
        names = ["win_rates", "seats", "game_length"]
        if len(self.summary["bots"]) > 1:
            if have_met:
                names.append("head_to_head")
            names.append("ratings")
        for name, plot in self.game.statistics.plots.items():
            if isinstance(plot, Matrix) and not have_met:
                continue
            if isinstance(plot, Lines) and not self.bots_with(plot.points.values()):
                continue
            names.append(name)
        return names

    def bots_with(self, metrics: Collection[str]) -> list[str]:
        """Returns the bots that have a value for one of these metrics, in the order of the ranking."""
        bots = self.summary["bots"]
        return [label for label in self.ranking if any(bots[label].get(name) for name in metrics)]

    def plot(self, name: str = "win_rates", ax: "Axes | None" = None) -> "Axes":
        """Draws one of `plot_names`, on a new figure unless an Axes is given."""
        from hatsim import plots

        return plots.plot(self, name, ax)

    def save_plots(self, folder: str | PathLike[str]) -> None:
        """Writes each plot as NAME.png."""
        from hatsim import plots

        for name in self.plot_names:
            plots.save(plots.figure_of(self, name), Path(folder) / f"{name}.png")

    def standings(self) -> "Standings":
        from hatsim.tournaments.report import standings_of

        return standings_of(self)

    def contents(self) -> "Contents":
        from hatsim.tournaments.report import contents_of

        return contents_of(self)

    def record(self, game: int, bots: Mapping[str, Any] | None = None) -> dict[str, Any]:
        """Returns the record of the game with this number. A loaded run needs your own `bots`, by label."""
        numbers = self._numbers([game])
        return next(replayed_games(self._schedule_with(bots), self.folder, numbers)).records[0]

    def claims(
        self, games: Iterable[int] | None = None, bots: Mapping[str, Any] | None = None
    ) -> pl.DataFrame:
        """Returns a row for each claim in these games, by default all, which are played again."""
        claims_in = self.game.statistics.claims
        if claims_in is None:
            raise InputError(f"{self.game.definition.title} has no claims")
        facts = self.game.definition.decision_facts
        numbers = self._numbers(games)
        schedule = self._schedule_with(bots)
        rows = []
        for batch in replayed_games(schedule, self.folder, numbers, Notebook(schedule, None)):
            played = batch.rows.filter(seat=0)["game"]
            for number, record, start in zip(played, batch.records, batch.starts[:-1], strict=True):
                for claim in claims_in(record):
                    row = {"game": number, "deal": record["deal"], **claim}
                    if facts and batch.noted:
                        row |= facts.of_claim(schedule.setup, batch.noted.columns, start + claim["move"] - 1)
                    rows.append(row)
        return pl.DataFrame(rows, infer_schema_length=None).cast({pl.Null: pl.String})

    def save_claims(self, folder: str | PathLike[str], bots: Mapping[str, Any] | None = None) -> None:
        """Streams all claims to `games-N.parquet` files, which replace any that the folder has."""
        games = self._numbers(None)
        starts = range(0, len(games), GAMES_PER_CLAIMS_FILE)
        frames = (self.claims(games[start : start + GAMES_PER_CLAIMS_FILE], bots) for start in starts)
        export_frames(Path(folder), frames)

    def decisions(
        self, games: Iterable[int] | None = None, bots: Mapping[str, Any] | None = None, **encoding: Any
    ) -> pl.DataFrame:
        """Returns a row for each move in these games, with what its bot saw, recalled and meant.

        The games, by default all, are played again. `encoding` is as in `view.observation`.
        """
        numbers = self._numbers(games)
        frames = self._decision_frames(numbers, bots, encoding)
        first = next(frames)
        if not first.is_empty():
            size = 2 * int(first.estimated_size()) * len(numbers) // first["game"].n_unique()
            must_fit("these decisions", size, "use save_decisions, fewer games or encoding='ids'")
        parts = [first, *frames]
        return pl.DataFrame({name: joined([part[name] for part in parts]) for name in first.columns})

    def save_decisions(
        self,
        folder: str | PathLike[str],
        games: Iterable[int] | None = None,
        bots: Mapping[str, Any] | None = None,
        **encoding: Any,
    ) -> None:
        """Streams the same rows to `games-N.parquet` files, which replace any that the folder has."""
        export_frames(Path(folder), self._decision_frames(self._numbers(games), bots, encoding))

    def _numbers(self, games: Iterable[int] | None) -> Sequence[int]:
        """Checks the numbers of some games. It reads no further than it must, as `games` may be endless."""
        count = self.summary["games"]
        if games is None:
            return range(count)
        if not isinstance(games, Iterable):
            raise InputError(f"games lists the games' numbers, as in [{games}] or range({games})")
        last = self.summary["planned_games"] - 1
        if isinstance(games, range):
            if games:
                whole_number("game", games[0], 0, last)
                whole_number("game", games[-1], 0, last)
            return games
        numbers = []
        for game in games:
            numbers.append(whole_number("game", game, 0, last))
            if len(numbers) > last + MAX_REPEATS:
                raise InputError(f"games lists far more games than the run's {count:,}; name each once")
        return numbers

    def _decision_frames(
        self, games: Sequence[int], bots: Mapping[str, Any] | None, encoding: Mapping[str, Any]
    ) -> Iterator[pl.DataFrame]:
        definition = self.game.definition
        definition.encoding_options.checked(dict(encoding), "encoding setting")
        if "actions" in encoding:
            raise InputError("a decision's action is the one that its bot chose, so leave out actions")
        schedule = self._schedule_with(bots)
        batches = replayed_games(schedule, self.folder, games, Notebook(schedule, encoding))
        return frames_of(schedule.setup, batches)

    def _schedule_with(self, bots: Mapping[str, Any] | None) -> Schedule:
        refuse_if_polars_would_hang()
        if self.summary["seed"] is None:
            raise InputError("these results were made from records, which are in their own files")
        if self._schedule is None or bots:
            self._schedule = schedule_of(self.summary, bots or {})
        return self._schedule
