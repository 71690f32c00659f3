"""A few games of a run that are worth watching, and their replay pages."""

import math
import re
from collections.abc import Iterator, Mapping, Sequence
from contextlib import suppress
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

import polars as pl

from hatsim.reports.contents import Replays
from hatsim.tournaments import folder as store
from hatsim.util.english import listed
from hatsim.util.errors import HatsimError, InputError
from hatsim.viewer import write_page

if TYPE_CHECKING:
    from hatsim.tournaments.results import Results

MAX_SAMPLES = 4
GAMES_PER_PAGE = 20
"""A page means playing its game again, so a short run of slow bots gets fewer."""
MIN_SAMPLED = 20
MAX_MOVES = 1000
"""The limit for all sample games together."""


class Scoring(NamedTuple):
    """How a game's scores compare its sides."""

    sides: int
    lower_is_better: bool = False
    is_shared: bool = False
    """Whether each member of a team carries the whole team's score."""


def write_sample_games(results: "Results", folder: Path) -> Replays:
    """Writes `games/game-N.html`. Where games cannot be played again, the pages that exist are kept."""
    try:
        rows = store.sound_chunk(store.chunk_files(results.folder)[0])
    except (IndexError, InputError):
        return _existing_pages(folder)
    definition = results.game.definition
    scoring = Scoring(
        sides=results.game.options.sides,
        lower_is_better=results.game.statistics.lower_is_better,
        is_shared=definition.notation.has_team_scores,
    )
    count = min(MAX_SAMPLES, math.ceil(results.summary["games"] / GAMES_PER_PAGE))
    sampled = sample(rows, results.ranking)
    captions = choose(sampled, results.ranking, definition.highlights.feats, count, scoring)
    with suppress(HatsimError):  # The report matters more than its examples.
        for game in captions:
            note = f"Game {game} of the run with seed {results.summary['seed']}"
            record = results.record(game) | {"note": note}
            write_page(record, folder / _address(game), MAX_MOVES, report="../report.html")
    linked = {_address(game): text for game, text in captions.items() if (folder / _address(game)).is_file()}
    note = _note(sampled["game"].n_unique(), rows["game"].n_unique(), results.summary["games"])
    return Replays(linked, note)


def _existing_pages(folder: Path) -> Replays:
    matches = [re.fullmatch(r"game-(0|[1-9][0-9]*)\.html", path.name) for path in folder.glob("games/*.html")]
    games = sorted(int(match[1]) for match in matches if match)
    return Replays({_address(game): f"Game {game}" for game in games})


def _note(sampled: int, read: int, games: int) -> str:
    note = f"Chosen from a sample of {sampled:,} of the {games:,} games"
    if sampled == read:
        return f"{note}, the first that were played."
    return f"{note}. Of the first {read:,}, it prefers those between the stronger bots that fit a page."


def _address(game: int) -> str:
    return f"games/game-{game}.html"


def _rank(ranking: Sequence[str]) -> pl.Expr:
    """The place of each row's bot in the standings, from 0. It is null for a fixed opponent."""
    return pl.col("bot").replace_strict(ranking, range(len(ranking)), default=None, return_dtype=pl.Int64)


def sample(rows: pl.DataFrame, ranking: Sequence[str]) -> pl.DataFrame:
    """The rows of the quarter of the games with the strongest tables, among those that fit a page whole."""
    fitting = rows.filter(pl.col("moves") <= MAX_MOVES)
    if fitting.is_empty():
        return rows
    weakness = _rank(ranking).mean().over("game")
    ordered = fitting.select("game", weakness=weakness).unique("game")["weakness"].sort()
    count = min(len(ordered), max(MIN_SAMPLED, len(ordered) // 4))
    return fitting.filter(weakness <= ordered[count - 1])


def choose(
    rows: pl.DataFrame,
    ranking: Sequence[str],
    feats: Mapping[str, Sequence[str]],
    count: int,
    scoring: Scoring,
) -> dict[int, str]:
    """Returns the chosen games' captions, preferring those that fit a page. `ranking` starts at the best."""
    if rows.is_empty():
        return {}
    fitting = rows.filter(pl.col("moves") <= MAX_MOVES)
    if fitting.is_empty():
        game, moves = rows.sort("moves", "game").select("game", "moves").row(0)
        return {game: f"Game {game}: the start of a game of {moves:,} moves"}
    captions: dict[int, str] = {}
    lengths = dict(fitting.select("game", "moves").iter_rows())
    moves_left = MAX_MOVES
    for game, reason in _candidates(fitting, ranking, feats, scoring):
        if len(captions) < count and game not in captions and lengths[game] <= moves_left:
            captions[game] = f"Game {game}: {reason}"
            moves_left -= lengths[game]
    return captions


def _decided(rows: pl.DataFrame, ranking: Sequence[str], scoring: Scoring) -> pl.DataFrame:
    """A row for each game that one side won alone, with its lead over the next side."""
    score = pl.col("score").first() if scoring.is_shared else pl.col("score").sum()
    sides = (
        rows.filter(~pl.col("capped"))
        .group_by("game", side=pl.col("seat") % scoring.sides)
        .agg(
            pl.col("moves").first(),
            won=pl.col("win").max() > 0,
            merit=-score if scoring.lower_is_better else score,
            rank=_rank(ranking).min(),
            bots=pl.col("bot").unique(maintain_order=True),
        )
    )
    losers = sides.filter(~pl.col("won")).group_by("game").agg(next=pl.max("merit"), favourite=pl.min("rank"))
    winners = sides.filter(pl.col("won") & (pl.col("won").sum().over("game") == 1))
    return winners.join(losers, on="game").with_columns(lead=pl.col("merit") - pl.col("next"))


def _candidates(
    rows: pl.DataFrame, ranking: Sequence[str], feats: Mapping[str, Sequence[str]], scoring: Scoring
) -> Iterator[tuple[int, str]]:
    """Yields games with the reason to watch each, the best reasons first."""
    totals = {f"most {name}": pl.sum_horizontal(columns).sum() for name, columns in feats.items()}
    games = rows.group_by("game").agg(pl.col("moves").first(), **totals).sort("moves", "game")
    for feat in totals:
        best = _first_game(games, by=-pl.col(feat).cast(pl.Int64))
        if best[feat] > 0:
            yield best["game"], f"the {feat} ({best[feat]}) of the games sampled"

    typical = games.row(len(games) // 2, named=True)
    yield typical["game"], f"of typical length for the sample, {typical['moves']:,} moves"

    decided = _decided(rows, ranking, scoring)
    has_teams = rows["seat"].n_unique() > scoring.sides
    upsets = decided.filter(pl.col("rank") > pl.col("favourite"))
    if not upsets.is_empty():
        upset = _first_game(upsets, by=pl.col("rank"))
        yield upset["game"], f"an upset, {_winner(upset, has_teams)} beats {ranking[upset['favourite']]}"

    won_on_points = decided.filter(pl.col("lead") > 0)
    if not won_on_points.is_empty():
        widest = _first_game(won_on_points, by=-pl.col("lead"))
        runner_up = "the next team" if has_teams else "the next player"
        outcome = f"{_winner(widest, has_teams)} ends {widest['lead']} ahead of {runner_up}"
        yield widest["game"], f"the widest win sampled, {outcome}"


def _first_game(games: pl.DataFrame, by: pl.Expr) -> dict[str, Any]:
    """Returns the first game in this order. A tie goes to the shorter game."""
    return games.sort(by, "moves", "game").row(0, named=True)


def _winner(game: Mapping[str, Any], has_teams: bool) -> str:
    bots = listed(game["bots"])
    return f"the team of {bots}" if has_teams else bots
