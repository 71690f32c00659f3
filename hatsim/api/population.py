"""`hatsim.population`."""

from collections.abc import Iterable, Mapping
from os import PathLike
from typing import Any

from hatsim.core.registry import DEFAULT_GAME
from hatsim.populations.line_ups import DEFAULT_LINE_UPS
from hatsim.populations.results import PopulationResults
from hatsim.populations.run import PopulationRun
from hatsim.runs.lifecycle import execute
from hatsim.runs.workers import Workers
from hatsim.tournaments.planning import plan
from hatsim.util.errors import InputError


def population(
    game: str = DEFAULT_GAME,
    bots: Iterable[Any] | Mapping[str, Any] | None = None,
    *,
    memory: Any = None,
    games: int | None = None,
    precision: float | None = None,
    payoff: str = "win",
    line_ups: int = DEFAULT_LINE_UPS,
    seed: int = 0,
    move_seconds: float | None = None,
    workers: int = 1,
    executor: Any = None,
    out: str | PathLike[str] | None = None,
    progress: bool = False,
    **options: Any,
) -> PopulationResults:
    """Plays every mix of the bots at one table, and finds which survive.

    `games` is for each line-up, and `line_ups` the most that are played. `payoff` is "win" or "margin". The
    rest is as in `tournament`.
    """
    if games is not None and precision is not None:
        raise InputError("give games or precision, not both")
    for name in ("against", "partners"):
        if name in options:
            raise InputError(f"a population seats its bots itself, so it takes no {name}")
    everyone = plan(game, bots, games, seed, options, move_seconds=move_seconds, memory=memory)
    run = PopulationRun(everyone, payoff, line_ups)
    with Workers(workers, executor) as pool:
        if precision is not None:
            run = run.with_precision(precision, pool, progress)
        return execute(run, out, pool, progress)
