"""A tournament's rows: one per seat and game. `docs/formats.md` lists the columns."""

import numpy as np
import polars as pl

from hatsim.compiled.jit import Array
from hatsim.tournaments.schedule import Schedule


def rows_of(
    schedule: Schedule, first_game: int, line_ups: Array, outcomes: Array, ledgers: Array
) -> pl.DataFrame:
    setup = schedule.setup
    players, sides = setup.players, setup.options.sides
    game = np.repeat(np.arange(first_game, first_game + len(line_ups)), players)
    won = outcomes["winners"][:, None] >> np.arange(players) & 1
    counts = setup.definition.statistics(setup.options).columns(ledgers["seats"][:, :players])
    return pl.DataFrame(
        {
            "game": game,
            "deal": game // schedule.rotations,
            "rotation": (game % schedule.rotations).astype(np.int8),
            "seat": np.tile(np.arange(players, dtype=np.int8), len(line_ups)),
            "bot": pl.Series(schedule.field.labels, dtype=pl.String).gather(line_ups.ravel()),
            "win": (won / won[:, :sides].sum(axis=1, keepdims=True)).ravel(),
            "score": outcomes["scores"][:, :players].ravel(),
            "moves": np.repeat(outcomes["moves"], players),
            "capped": np.repeat(outcomes["capped"], players),
            **{name: column.ravel() for name, column in counts.items()},
        }
    )
