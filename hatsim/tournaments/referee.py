"""Playing a schedule's games from Python, at several tables at once for bots that answer in bulk."""

import traceback
from collections.abc import Sequence
from typing import Any

from hatsim.bots.protocol import INTENTS, tables_wanted
from hatsim.bots.seats import Seats, SetupsByLineUp, view_memory_of
from hatsim.compiled.jit import Array, Record
from hatsim.engine.parts import PLAYING
from hatsim.errors import BotError, HatsimError
from hatsim.game import Game
from hatsim.tournaments.schedule import Schedule

_INTENT_NUMBERS: dict[str | None, int] = {intent: number for number, intent in enumerate(INTENTS)}


class Table:
    """Plays one game after another. `game` is reused by the next."""

    game: Game

    def __init__(
        self, schedule: Schedule, setups: SetupsByLineUp | None = None, is_alone: bool = False
    ) -> None:
        """At a table that is alone, no bot waits for others."""
        self._schedule, self._setups = schedule, setups or setups_of(schedule)
        self.seats = Seats(schedule.field.bots, schedule.field.labels)
        self._games: dict[int, Game] = {}
        self._waits = [not is_alone and bool(tables_wanted(bot)) for bot in schedule.field.bots]

    def begin(self, number: int, line_up: list[int], ledgers: Array) -> None:
        """Starts game `number` of the schedule, which is counted in the one ledger given."""
        deal, rotation = divmod(number, self._schedule.rotations)
        setup = self._setups.of(line_up)
        if id(setup) not in self._games:
            self._games[id(setup)] = Game._undealt(setup, self._schedule.seed)
        game = self.game = self._games[id(setup)]
        self.number, self._line_up, self._ledgers = number, line_up, ledgers
        game._begin(self._schedule.seed, deal)
        game._carried = {"deal": deal}
        count_moves(game, ledgers)
        self.seats.begin(game, line_up, rotation)
        try:
            game._deal()
        except HatsimError as error:
            self.seats.blame_memory(game, error)

    def play_on(self, move: Any = None) -> int | None:
        """Plays the move and then on, until a bot that answers in bulk is to move: returns its number."""
        game, seats, waits, line_up = self.game, self.seats, self._waits, self._line_up
        try:
            if move is not None:
                seats.answer(game, move)
            while game._status == PLAYING:
                if waits[bot := line_up[game._mover]]:
                    return bot
                seats.play(game)
        except HatsimError as error:
            seats.blame_memory(game, error)
        game._calls.close_ledger(game._states, self._ledgers)
        return None


def count_moves(game: Game, ledgers: Array) -> None:
    """Has a game count each move in the one ledger given."""
    states, tally = game._states, game._calls.tally
    game._tally = lambda action, intent: tally(states, action, _INTENT_NUMBERS.get(intent, 0), ledgers)


def write_outcome(game: Game, outcome: Record) -> None:
    scores, outcome["winners"] = game._standing()
    outcome["moves"], outcome["capped"] = len(game._actions), game.is_capped
    outcome["scores"][: len(scores)] = scores


def setups_of(schedule: Schedule) -> SetupsByLineUp:
    memories = [view_memory_of(bot, schedule.setup.definition) for bot in schedule.field.bots]
    return SetupsByLineUp(schedule.setup, memories)


def play_in_python(
    schedule: Schedule, first_game: int, line_ups: Array, outcomes: Array, ledgers: Array
) -> tuple[int, BotError | None]:
    """Returns how many games from the first on were finished, and the failure that stopped the rest."""
    setups, count = setups_of(schedule), len(line_ups)
    free = [
        Table(schedule, setups) for _ in range(min(count, max(1, *map(tables_wanted, schedule.field.bots))))
    ]
    waiting: dict[int, list[Table]] = {}
    is_finished, begun = [False] * count, 0

    def play_on(table: Table, move: Any = None) -> None:
        if (bot := table.play_on(move)) is not None:
            waiting.setdefault(bot, []).append(table)
            return
        index = table.number - first_game
        write_outcome(table.game, outcomes[index])
        is_finished[index] = True
        free.append(table)

    try:
        while waiting or begun < count:
            if free and begun < count:
                table = free.pop()
                table.begin(first_game + begun, line_ups[begun].tolist(), ledgers[begun : begun + 1])
                begun += 1
                play_on(table)
            else:
                bot = max(waiting, key=lambda number: len(waiting[number]))
                tables = waiting.pop(bot)
                for table, move in zip(tables, _ask(schedule.field.bots[bot], tables), strict=True):
                    play_on(table, move)
    except BotError as error:
        if error.__cause__:  # a note survives the way back from a worker, and a cause does not
            error.add_note("".join(traceback.format_exception(error.__cause__)))
        return is_finished.index(False), error
    return count, None


def _ask(bot: Any, tables: Sequence[Table]) -> list[Any]:
    questions = [table.seats.question(table.game) for table in tables]
    try:
        moves = list(bot.act_together(questions))
        if len(moves) != len(questions) or None in moves:
            raise ValueError(f"act_together must return a move for each of its {len(questions)} questions")
    except (Exception, SystemExit) as error:
        tables[0].seats.blame(tables[0].game, error)
    return moves
