"""Playing a chunk of a schedule, in the compiled loop or from Python, with identical rows."""

import traceback
from dataclasses import dataclass
from typing import Any

import numpy as np
import polars as pl

from hatsim.bots.compiled import address_for, runs_compiled
from hatsim.bots.protocol import INTENTS
from hatsim.bots.seats import Seats, view_memory_of
from hatsim.compiled.jit import Array
from hatsim.compiled.streams import SEAT_STREAM
from hatsim.engine.matches import OUTCOME, match_player
from hatsim.engine.parts import TURN
from hatsim.errors import BotError
from hatsim.game import Game
from hatsim.tournaments.rows import rows_of
from hatsim.tournaments.schedule import Schedule

_INTENT_NUMBERS = {None: 0} | {intent: number for number, intent in enumerate(INTENTS)}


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
        referee = Referee(schedule)
        ledgers[done:].view(np.uint8)[:] = 0
        try:
            while done < len(line_ups):
                game = referee.play(first_game + done, line_ups[done].tolist(), ledgers[done : done + 1])
                scores, winners = game._standing()
                outcomes[done] = (winners, len(game._actions), game.is_capped, 0)
                outcomes["scores"][done, : len(scores)] = scores
                done += 1
        except BotError as error:
            failure = error
            if error.__cause__:  # a note survives the way back from a worker, and a cause does not
                error.add_note("".join(traceback.format_exception(error.__cause__)))
    return Played(
        deals, rows_of(schedule, first_game, line_ups[:done], outcomes[:done], ledgers[:done]), failure
    )


def _play_compiled(
    schedule: Schedule, first_game: int, line_ups: Array, outcomes: Array, ledgers: Array
) -> int:
    setup, rules = schedule.setup, schedule.setup.definition.kernels
    bots: Any = schedule.field.bots
    size = max(len(bot.blank_brain) for bot in bots)
    blank_brains = np.zeros((len(bots), size + -size % 8), np.uint8)  # each row aligned for any field
    for row, bot in zip(blank_brains, bots, strict=True):
        row[: len(bot.blank_brain)] = bot.blank_brain
    return match_player(rules)(
        *(setup.new_states(1), setup.new_view(), np.zeros(setup.action_count, np.int8)),
        *(schedule.seed, first_game, schedule.rotations, line_ups),
        np.array([address_for(type(bot), rules) for bot in bots], np.int64),
        *(blank_brains, np.zeros((setup.players, blank_brains.shape[1]), np.uint8)),
        *(np.zeros(setup.players, SEAT_STREAM), np.zeros(1, TURN), outcomes, ledgers),
    )


class Referee:
    """Plays a schedule's games from Python."""

    def __init__(self, schedule: Schedule) -> None:
        self._schedule = schedule
        self._seats = Seats(schedule.field.bots, schedule.field.labels)
        self._memories = [view_memory_of(bot, schedule.setup.definition) for bot in schedule.field.bots]
        self._kinds = [self._memories.index(memory) for memory in self._memories]
        self._tables: dict[tuple[int, ...], Game] = {}

    def _table_for(self, line_up: list[int]) -> Game:
        """A game whose seats have the memory models that their bots ask for."""
        key = tuple(self._kinds[number] for number in line_up)
        if key not in self._tables:
            setup = self._schedule.setup.with_seat_memories([self._memories[number] for number in line_up])
            self._tables[key] = Game._undealt(setup, self._schedule.seed)
        return self._tables[key]

    def play(self, number: int, line_up: list[int], ledgers: Array) -> Game:
        """Plays game `number` and counts it in the one ledger given. The game is reused by the next call."""
        deal, rotation = divmod(number, self._schedule.rotations)
        game = self._table_for(line_up)
        states, tally = game._states, game._calls.tally
        game._begin(self._schedule.seed, deal)
        game._carried = {"deal": deal}
        game._tally = lambda action, intent: tally(states, action, _INTENT_NUMBERS[intent], ledgers)
        self._seats.begin(game, line_up, rotation)
        with self._seats.blaming_memories(game):
            game._deal()
            while not game.is_over:
                self._seats.play(game)
        game._calls.close_ledger(states, ledgers)
        return game
