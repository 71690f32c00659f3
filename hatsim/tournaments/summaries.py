"""What a tournament's summary.json must hold."""

from collections.abc import Container, Iterable
from pathlib import Path
from typing import Any

from pydantic import BaseModel

from hatsim.engine.metrics import Bars, Matrix, Statistics
from hatsim.runs.results import Estimate, check_shape, damaged


class _Difference(Estimate):
    first: str
    second: str
    p: float | None


class _Bot(BaseModel, extra="allow"):
    __pydantic_extra__: dict[str, Estimate | None]
    win_rate: Estimate | None
    mean_score: Estimate | None


class _Differences(BaseModel):
    win_rate: list[_Difference]
    mean_score: list[_Difference]


class _Options(BaseModel, strict=True):
    players: int


class _Versions(BaseModel):
    hatsim: str


class _Capped(BaseModel, strict=True):
    games: int
    capped: int


_ByLabel = dict[str, Estimate | None]


class Summary(BaseModel, strict=True):
    game: str
    game_version: int
    options: _Options
    seed: int | None
    planned_games: int
    specs: dict[str, str]
    entrants: list[list[str]]
    against: str | None
    memory: str | None = None
    docstrings: dict[str, str] = {}
    memories: dict[str, str] = {}
    versions: _Versions
    title: str | None
    config: str | None
    complete: bool
    games: int
    deals: int
    capped: int
    capped_by_bot: dict[str, _Capped]
    bots: dict[str, _Bot]
    seats_played: dict[str, int]
    win_rate_by_seat: list[Estimate | None]
    game_length: Estimate | None
    games_by_length: dict[str, int]
    differences: _Differences
    head_to_head: dict[str, _ByLabel]
    ratings: _ByLabel
    warnings: list[str]
    pairings: dict[str, dict[str, _ByLabel]]


class _Played(BaseModel, strict=True):
    """What the summary of recorded games lacks."""

    fingerprints: dict[str, str]
    instances: list[str]
    compiled: bool


def check_tables(path: Path, summary: dict[str, Any]) -> None:
    """Refuses a summary in which a table lacks one of the bots, or a bot lacks a figure that others have."""
    bots = summary["bots"]
    entrants = [label for label in summary["specs"] if label != summary["against"]]
    _require(path, "bots", bots, entrants)
    for key in ("specs", "seats_played", "head_to_head", "ratings"):
        _require(path, key, summary[key], bots)
    if summary["capped_by_bot"]:
        _require(path, "capped_by_bot", summary["capped_by_bot"], bots)
    if summary["seed"] is not None:
        check_shape(path, summary, _Played)
        _require(path, "fingerprints", summary["fingerprints"], summary["specs"])
    for name, table in summary["pairings"].items():
        _require(path, f"pairings.{name}", table, bots)
        for label, row in table.items():
            _require(path, f"pairings.{name}.{label}", row, table)
    figure_names = sorted(set().union(*bots.values()))
    for label, figures in bots.items():
        _require(path, f"bots.{label}", figures, figure_names)


def check_plotted_figures(path: Path, summary: dict[str, Any], statistics: Statistics) -> None:
    """Refuses a summary that lacks what its game's plots show. Loading cannot tell: it needs no game."""
    for plot in statistics.plots.values():
        if isinstance(plot, Matrix):
            _require(path, "pairings", summary["pairings"], [plot.pairing])
        elif isinstance(plot, Bars):
            for label, figures in summary["bots"].items():
                _require(path, f"bots.{label}", figures, plot.series.values())


def _require(path: Path, name: str, table: Container[str], keys: Iterable[str]) -> None:
    for key in keys:
        if key not in table:
            raise damaged(path, f"it has no {name}.{key}")
