"""A few games of a run that are worth watching, and their replay pages."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from pathlib import Path
from typing import Any

import polars as pl

from hatsim.tournaments import folder as store
from hatsim.tournaments.results import RunData
from hatsim.util.errors import HatsimError, InputError
from hatsim.viewer import write_page

MAX_SAMPLES = 4
GAMES_PER_PAGE = 20
"""A page means playing its game again, so a short run of slow bots gets fewer."""
MAX_MOVES = 1000
"""The limit for all sample games together."""


def write_sample_games(results: RunData, folder: Path) -> list[dict[str, Any]]:
    """Writes `games/game-N.html`. Where games cannot be played again, the pages that exist are kept."""
    try:
        rows = store.sound_chunk(store.chunk_files(results.folder)[0])
    except (IndexError, InputError):
        names = (re.fullmatch(r"game-(\d+)\.html", path.name) for path in folder.glob("games/*.html"))
        numbers = sorted(int(name[1]) for name in names if name)
        return [{"game": game, "caption": f"Game {game}"} for game in numbers]
    count = min(MAX_SAMPLES, math.ceil(results.summary["games"] / GAMES_PER_PAGE))
    captions = choose(rows, results.ranking, results.declared.definition.highlights.feats, count)
    for game in captions:
        try:
            note = f"Game {game} of the run with seed {results.summary['seed']}"
            write_page(results.record(game) | {"note": note}, _page(folder, game), MAX_MOVES)
        except HatsimError:  # the report matters more than its examples
            break
    return [
        {"game": game, "caption": text} for game, text in captions.items() if _page(folder, game).is_file()
    ]


def _page(folder: Path, game: int) -> Path:
    return folder / "games" / f"game-{game}.html"


def choose(
    rows: pl.DataFrame, ranking: Sequence[str], feats: Mapping[str, Sequence[str]], count: int
) -> dict[int, str]:
    """Captions by game. `ranking` has the best bot first. Games that fit a page whole are preferred."""
    if rows.is_empty():
        return {}
    fitting = rows.filter(pl.col("moves") <= MAX_MOVES)
    if fitting.is_empty():
        game, moves = rows.sort("moves", "game").select("game", "moves").row(0)
        return {game: f"Game {game}: the start of a game of {moves:,} moves"}
    captions: dict[int, str] = {}
    lengths, moves_left = dict(fitting.select("game", "moves").iter_rows()), MAX_MOVES
    for game, reason in _candidates(fitting, ranking, feats):
        if len(captions) < count and game not in captions and lengths[game] <= moves_left:
            captions[game] = f"Game {game}: {reason}"
            moves_left -= lengths[game]
    return captions


def _candidates(
    rows: pl.DataFrame, ranking: Sequence[str], feats: Mapping[str, Sequence[str]]
) -> Iterator[tuple[int, str]]:
    rank = pl.col("bot").replace_strict(ranking, range(len(ranking)), default=None, return_dtype=pl.Int64)
    games = (
        rows.group_by("game")
        .agg(
            pl.col("moves", "capped").first(),
            winner=rank.filter(pl.col("win") > 0).min(),
            favourite=rank.min(),
            margin=pl.col("score").max() - pl.col("score").min(),
            **{f"most {name}": pl.sum_horizontal(columns).sum() for name, columns in feats.items()},
        )
        .sort("moves", "game")
    )

    def top(table: pl.DataFrame, by: str | pl.Expr) -> dict[str, Any]:
        return table.sort(by, descending=True, maintain_order=True).row(0, named=True)

    for name in feats:
        if (best := top(games, f"most {name}"))[f"most {name}"] > 0:
            yield best["game"], f"the most {name} ({best[f'most {name}']}) of the games sampled"
    typical = games.row(len(games) // 2, named=True)
    yield typical["game"], f"of typical length, {typical['moves']:,} moves"
    finished, gap = games.filter(~pl.col("capped")), pl.col("winner") - pl.col("favourite")
    if not (upsets := finished.filter(gap > 0)).is_empty():
        upset = top(upsets, gap)
        yield upset["game"], f"an upset, {ranking[upset['winner']]} beats {ranking[upset['favourite']]}"
    if not (decided := finished.filter(pl.col("margin") > 0)).is_empty():
        rout = top(decided, "margin")
        yield rout["game"], f"one-sided, with scores {rout['margin']} apart"
