"""Playing a chunk of a schedule, in the compiled loop or from Python, with identical rows."""

from dataclasses import dataclass

import numpy as np
import polars as pl

from hatsim.bots.compiled import brains_and_addresses, runs_compiled
from hatsim.compiled.jit import Array
from hatsim.compiled.streams import SEAT_STREAM
from hatsim.engine.matches import OUTCOME, match_player
from hatsim.engine.parts import TURN
from hatsim.errors import BotError
from hatsim.tournaments.referee import play_in_python
from hatsim.tournaments.rows import rows_of
from hatsim.tournaments.schedule import Schedule


@dataclass(frozen=True)
class Played:
    """A chunk's rows. If a bot failed, they are those of the games before."""

    deals: range
    rows: pl.DataFrame
    failure: BotError | None = None


def is_compiled(schedule: Schedule) -> bool:
    return all(map(runs_compiled, schedule.field.bots))


def play_chunk(schedule: Schedule, deals: range) -> Played:
    line_ups, first_game = schedule.line_ups(deals), deals.start * schedule.rotations
    outcomes = np.zeros(len(line_ups), OUTCOME)
    ledgers = np.zeros(len(line_ups), schedule.setup.definition.kernels.LEDGER)
    done = _play_compiled(schedule, first_game, line_ups, outcomes, ledgers) if is_compiled(schedule) else 0
    failure = None
    if done < len(line_ups):  # a game that the compiled loop gave up is played again here, for its record
        ledgers[done:].view(np.uint8)[:] = 0
        finished, failure = play_in_python(
            schedule, first_game + done, line_ups[done:], outcomes[done:], ledgers[done:]
        )
        done += finished
    return Played(
        deals, rows_of(schedule, first_game, line_ups[:done], outcomes[:done], ledgers[:done]), failure
    )


def _play_compiled(
    schedule: Schedule, first_game: int, line_ups: Array, outcomes: Array, ledgers: Array
) -> int:
    setup, rules = schedule.setup, schedule.setup.definition.kernels
    blank_brains, addresses = brains_and_addresses(schedule.field.bots, setup)
    return match_player(rules)(
        *(setup.new_states(1), setup.new_view(), np.zeros(setup.action_count, np.int8)),
        *(schedule.seed, first_game, schedule.rotations, line_ups),
        addresses,
        *(blank_brains, np.zeros((setup.players, blank_brains.shape[1]), np.uint8)),
        *(np.zeros(setup.players, SEAT_STREAM), np.zeros(1, TURN), outcomes, ledgers),
    )
