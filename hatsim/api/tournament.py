"""`hatsim.tournament`."""

import inspect
from collections.abc import Iterable, Mapping, Sequence
from os import PathLike
from typing import Any

from hatsim.core.registry import DEFAULT_GAME, find_game
from hatsim.runs.lifecycle import execute
from hatsim.runs.workers import Workers
from hatsim.tournaments.planning import check_precision, plan, sized
from hatsim.tournaments.results import Results
from hatsim.tournaments.run import TournamentRun
from hatsim.util.errors import InputError, unknown


def tournament(
    game: str = DEFAULT_GAME,
    bots: Iterable[Any] | Mapping[str, Any] | None = None,
    *,
    partners: str | Sequence[Sequence[str]] | None = None,
    against: Any = None,
    memory: Any = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    move_seconds: float | None = None,
    workers: int = 1,
    executor: Any = None,
    out: str | PathLike[str] | None = None,
    progress: bool = False,
    **options: Any,
) -> Results:
    """Plays bots against each other, and returns the estimates, rows and plots.

    `bots` are specs, instances or classes, or a mapping from names to those. `partners` mixes them in
    teams, by label or "all". With `against`, each plays `games` games alone among copies of that bot, on
    the same deals. `games` is rounded up to whole deals; `precision` lets a pilot choose it. `out`
    is a folder for the results: a new one, or that of a run to resume. A Python bot that takes longer than
    `move_seconds` over a move stops the run. `memory` is a model for every entrant, in place of its own;
    `against` keeps its own. `options` are the game's.
    """
    _check_option_names(game, options)
    if games is not None and precision is not None:
        raise InputError("give games or precision, not both")
    schedule = plan(game, bots, games, seed, options, partners, against, move_seconds, memory)
    with Workers(workers, executor) as pool:
        if precision is not None:
            [schedule] = sized([schedule], check_precision(precision), pool, progress)
        return execute(TournamentRun(schedule), out, pool, progress)


def _check_option_names(game: str, options: Iterable[str]) -> None:
    """Refuses an unknown name, which may be a misspelling of a game's option or of a parameter above."""
    parameters = [
        name for name in inspect.signature(tournament).parameters if name not in ("game", "options")
    ]
    known = (*find_game(game).options.model_fields, *parameters)
    for name in options:
        if name not in known:
            raise InputError(unknown("tournament option", name, known))
