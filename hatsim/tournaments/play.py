"""Playing a chunk of a schedule, in the compiled loop or from Python, with identical rows."""

import time
from dataclasses import dataclass

import numpy as np

from hatsim.bots.compiled import brains_and_addresses, runs_compiled
from hatsim.compiled.jit import Array
from hatsim.compiled.streams import SEAT_STREAM
from hatsim.engine.matches import OUTCOME, match_player
from hatsim.engine.parts import TURN
from hatsim.errors import BotError
from hatsim.tournaments.folder import as_parquet
from hatsim.tournaments.referee import play_in_python
from hatsim.tournaments.rows import rows_of
from hatsim.tournaments.schedule import Schedule
from hatsim.tournaments.statistics import Tally

SHORT_CALL_SECONDS = 0.05


@dataclass(frozen=True)
class Played:
    """A chunk's rows, ready to be stored and counted. If a bot failed, they are those of the games before."""

    deals: range
    games: int
    parquet: bytes
    tally: Tally
    """Of the whole deals among them."""
    failure: BotError | None = None


def is_compiled(schedule: Schedule) -> bool:
    return all(map(runs_compiled, schedule.field.bots))


def new_tally(schedule: Schedule) -> Tally:
    setup = schedule.setup
    return Tally(
        setup.definition.statistics(setup.options), schedule.field.labels, setup.players, setup.options.sides
    )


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
    games, tally = np.arange(first_game, first_game + done), new_tally(schedule)
    places = np.stack([games, *np.divmod(games, schedule.rotations)])
    rows = rows_of(
        schedule.setup, schedule.field.labels, places, line_ups[:done], outcomes[:done], ledgers[:done]
    )
    tally.add(rows.head((done - done % schedule.rotations) * schedule.setup.players))
    return Played(deals, done, as_parquet(rows), tally, failure)


def _play_compiled(
    schedule: Schedule, first_game: int, line_ups: Array, outcomes: Array, ledgers: Array
) -> int:
    setup, rules = schedule.setup, schedule.setup.definition.kernels
    blank_brains, addresses = brains_and_addresses(schedule.field.bots, setup)
    table = (setup.new_states(1), setup.new_view(), np.zeros(setup.action_count, np.int8))
    brains = np.zeros((setup.players, blank_brains.shape[1]), np.uint8)
    bots = (addresses, blank_brains, brains, np.zeros(setup.players, SEAT_STREAM), np.zeros(1, TURN))
    done, count = 0, 8
    while done < len(line_ups):  # in short calls, as Ctrl-C is only noticed between them
        part, start = slice(done, done + count), time.monotonic()
        games = (schedule.seed, first_game + done, schedule.rotations, line_ups[part])
        played = match_player(rules)(*table, *games, *bots, outcomes[part], ledgers[part])
        done += played
        if played < len(line_ups[part]):
            break
        count *= 8 if time.monotonic() < start + SHORT_CALL_SECONDS else 1
    return done
