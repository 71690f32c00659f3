"""A tournament's rows: one per seat and game. `docs/formats.md` lists the columns."""

from collections.abc import Sequence

import numpy as np
import polars as pl

from hatsim.compiled.jit import Array
from hatsim.engine.setup import Setup
from hatsim.engine.tournament_loop import OUTCOME
from hatsim.util.forks import refuse_if_polars_would_hang


def columns_of(setup: Setup) -> list[str]:
    no_rows = rows_of(
        setup,
        labels=[],
        game_ids=np.zeros((3, 0), np.int64),
        line_ups=np.zeros((0, setup.players), np.int64),
        outcomes=np.zeros(0, OUTCOME),
        counter_rows=np.zeros(0, setup.rules.COUNTERS),
    )
    return no_rows.columns


def rows_of(
    setup: Setup,
    labels: Sequence[str],
    game_ids: Array,
    line_ups: Array,
    outcomes: Array,
    counter_rows: Array,
    with_rare: bool = False,
) -> pl.DataFrame:
    """Builds the rows of some games. `game_ids` holds their numbers, deals and rotations, as [3, games].

    They have the game's rare columns if one counted something, or `with_rare`.
    """
    refuse_if_polars_would_hang()
    players = setup.players
    game, deal, rotation = np.repeat(game_ids, players, axis=1)
    has_won = (outcomes["winners"][:, None] >> np.arange(players)) & 1
    winning_sides = has_won[:, : setup.options.sides].sum(axis=1, keepdims=True)
    statistics = setup.definition.statistics(setup.options)
    # Each column is one pass over the seats, which is quicker once they lie side by side.
    seats = np.ascontiguousarray(counter_rows["seats"][:, :players])
    counts = dict(statistics.columns(seats))
    if statistics.rare_columns and (with_rare or counter_rows["has_rare"].any()):
        for index, name in enumerate(statistics.rare_columns):
            counts[name] = counter_rows["rare"][:, :players, index]
    return pl.DataFrame(
        {
            "game": game,
            "deal": deal,
            "rotation": rotation.astype(np.int8),
            "seat": np.tile(np.arange(players, dtype=np.int8), len(line_ups)),
            "bot": pl.Series(labels, dtype=pl.String).gather(line_ups.ravel()),
            "win": (has_won / winning_sides).ravel(),
            "score": outcomes["scores"][:, :players].ravel(),
            "moves": np.repeat(outcomes["moves"], players),
            "capped": np.repeat(outcomes["capped"], players),
            **{name: column.ravel() for name, column in counts.items()},
        }
    )
