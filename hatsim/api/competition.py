"""`hatsim.competition`."""

from collections.abc import Iterable
from os import PathLike
from pathlib import Path
from typing import Any

from hatsim.competitions.entries import EntryFolder, Limits
from hatsim.competitions.results import CompetitionResults
from hatsim.competitions.run import CompetitionRun
from hatsim.core.registry import DEFAULT_GAME
from hatsim.runs.lifecycle import execute
from hatsim.runs.workers import Workers
from hatsim.util.errors import InputError


def competition(
    folder: str | PathLike[str],
    game: str = DEFAULT_GAME,
    *,
    bots: Iterable[str] = (),
    against: str | None = None,
    partners: str | None = None,
    memory: str | None = None,
    games: int | None = None,
    precision: float | None = None,
    seed: int = 0,
    move_seconds: float = Limits.move_seconds,
    mean_seconds: float = Limits.mean_seconds,
    megabytes: int = Limits.megabytes,
    workers: int = 1,
    out: str | PathLike[str] | None = None,
    progress: bool = False,
    **options: Any,
) -> CompetitionResults:
    """Ranks the bots in a folder's Python files, and sets aside those that fail.

    Each runs in a process of its own, with `move_seconds` for a move, `mean_seconds` on average and
    `megabytes` of memory. That is no defence against a hostile file. `bots` are the specs of further bots.
    The other arguments are those of `tournament`.
    """
    specs = [bots] if isinstance(bots, str) else list(bots)
    if not all(isinstance(spec, str) for spec in specs):
        raise InputError("a competition's further bots are specs, such as 'bluffer' or 'my_bot.py'")
    run = CompetitionRun(
        EntryFolder.read(Path(folder)),
        game,
        options,
        bots=specs,
        against=against,
        partners=partners,
        memory=memory,
        games=games,
        precision=precision,
        seed=seed,
        limits=Limits(move_seconds, mean_seconds, megabytes),
    )
    with Workers(workers) as pool:
        return execute(run, out, pool, progress)
