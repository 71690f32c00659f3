"""A tournament gives the same rows on any number of workers, and on the compiled and Python paths."""

from dataclasses import replace
from typing import Any

import numpy as np
import polars as pl

from hatsim.bots.protocol import Bot
from hatsim.bots.seats import view_memory_of
from hatsim.checks.faults import Fault
from hatsim.engine.decision import Decision
from hatsim.engine.definition import RANDOM_BOT, GameDefinition
from hatsim.engine.view import View
from hatsim.runs.workers import Workers
from hatsim.tournaments.folder import stacked
from hatsim.tournaments.planning import plan, refuse_missing_recall
from hatsim.tournaments.play import is_compiled
from hatsim.tournaments.schedule import Schedule
from hatsim.tournaments.spreading import play_chunks
from hatsim.util.english import counted
from hatsim.util.errors import CheckError, HatsimError

DEALS = 2


class _FromPython:
    """Hides that a bot is compiled."""

    def __init__(self, bot: Any, game: GameDefinition) -> None:
        self._bot = bot
        self.view_memory = view_memory_of(bot, game)

    def reset(self) -> None:
        self._bot.reset()

    def act(self, view: View, rng: np.random.Generator) -> int | str | Decision:
        move: int | Decision = self._bot.act(view, rng)
        return move


def check_runs(game: object, bot: Bot | str, seed: int, options: dict[str, Any], processes: bool) -> None:
    """Compiled bots share threads, which cost nothing. Python bots are checked only with `processes`."""
    schedule = replace(plan(game, [bot, RANDOM_BOT], 1, seed, options), deals=DEALS)
    refuse_missing_recall(schedule)
    if not (processes or is_compiled(schedule)):
        return
    rows = _rows(Fault.WORKERS, schedule, workers=1)
    _compare(Fault.WORKERS, "on one worker and on two", schedule, rows, _rows(Fault.WORKERS, schedule, 2))
    if is_compiled(schedule):
        hidden = tuple(_FromPython(bot, schedule.setup.definition) for bot in schedule.roster.bots)
        roster = replace(schedule.roster, bots=hidden)
        from_python = _rows(Fault.COMPILED_PATH, replace(schedule, roster=roster), workers=1)
        _compare(Fault.COMPILED_PATH, "on the compiled and Python paths", schedule, rows, from_python)


def _rows(kind: Fault, schedule: Schedule, workers: int) -> pl.DataFrame:
    try:
        with Workers(workers) as pool:
            chunks = sorted(play_chunks(schedule, schedule.chunks(), pool), key=lambda part: part.deals.start)
        for chunk in chunks:
            if chunk.failure:
                raise chunk.failure
    except HatsimError as error:
        raise CheckError(
            f"{kind}: on {counted(workers, 'worker')}, {error} ({_location(schedule)})"
        ) from error
    return stacked([pl.read_parquet(chunk.parquet) for chunk in chunks])


def _compare(kind: Fault, how: str, schedule: Schedule, rows: pl.DataFrame, others: pl.DataFrame) -> None:
    if rows.equals(others):
        return
    for row, other in zip(rows.iter_rows(named=True), others.iter_rows(named=True), strict=False):
        columns = [name for name in row if row[name] != other[name]]
        if columns:
            location = f"{_location(schedule)}, game {row['game']}, seat {row['seat']}"
            raise CheckError(f"{kind}: the rows {how} differ in {', '.join(columns)} ({location})")
    raise CheckError(f"{kind}: the rows {how} differ in number ({_location(schedule)})")


def _location(schedule: Schedule) -> str:
    return f"{schedule.setup.definition.name}, tournament against random, seed {schedule.seed}"
