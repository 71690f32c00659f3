"""Playing a schedule's games from Python, at several tables at once for bots that answer in bulk."""

from collections.abc import Mapping, Sequence
from typing import Any

from hatsim.bots.global_streams import GlobalStreams
from hatsim.bots.protocol import tables_wanted
from hatsim.bots.seats import SetupsByLineUp
from hatsim.bots.time_limit import TimedSeats
from hatsim.compiled.jit import Array
from hatsim.core.session import Session
from hatsim.engine.state import PLAYING
from hatsim.tournaments.schedule import Schedule
from hatsim.util.errors import BotError, HatsimError


class GameRunner:
    """Plays one game after another. `session` is reused by the next."""

    session: Session

    def __init__(
        self, schedule: Schedule, setups: SetupsByLineUp | None = None, is_alone: bool = False
    ) -> None:
        """With `is_alone`, bots that answer in bulk are asked one move at a time."""
        self._schedule = schedule
        self._setups = setups or setups_of(schedule)
        roster = schedule.roster
        if schedule.move_seconds is None:
            self.seats = schedule.seats(roster.bots, roster.labels)
        else:
            self.seats = TimedSeats(roster.bots, roster.labels, schedule.move_seconds)
        self._games_per_deal = schedule.games_per_deal
        self._rotations = schedule.rotations
        self._sessions: dict[int, Session] = {}
        self._answers_in_bulk = [not is_alone and tables_wanted(bot) > 0 for bot in roster.bots]

    def begin(self, number: int, line_up: list[int], counter_rows: Array) -> None:
        """Starts game `number` of the schedule, counting into `counter_rows`, an array of one record."""
        deal = number // self._games_per_deal
        rotation = number % self._rotations
        setup = self._setups.of(line_up)
        if id(setup) not in self._sessions:
            self._sessions[id(setup)] = Session(setup, self._schedule.seed)
        session = self._sessions[id(setup)]
        self.session = session
        self.number = number
        self._line_up = line_up
        session.begin(self._schedule.seed, deal)
        session.carried = {"deal": deal}
        session.counter_rows = counter_rows
        self.seats.begin(session, line_up, rotation)
        try:
            session.deal()
        except HatsimError as error:
            self.seats.blame_memory(session, error)

    def play_on(self, move: Any = None) -> int | None:
        """Plays `move` and continues. Returns the number of a bulk bot that is to move; None at the end."""
        session = self.session
        seats = self.seats
        try:
            if move is not None:
                seats.answer(session, move)
            while session.status == PLAYING:
                bot = self._line_up[session.mover]
                if self._answers_in_bulk[bot]:
                    return bot
                seats.play(session)
        except HatsimError as error:
            seats.blame_memory(session, error)
        return None


class Transcript:
    """What it takes to show a game to its bots a second time."""

    runner: GameRunner
    streams: GlobalStreams
    """As they stood when the game began."""
    moves: list[Any]
    has_global_draws: bool

    def __init__(self, game: int, line_up: list[int]) -> None:
        self.game = game
        self.line_up = line_up

    def begin(self, runner: GameRunner) -> None:
        self.runner = runner
        self.streams = GlobalStreams()
        self.moves = []
        runner.seats.moves = self.moves

    def end(self) -> None:
        self.has_global_draws = self.streams.have_moved()
        self.runner.seats.moves = None


def setups_of(schedule: Schedule) -> SetupsByLineUp:
    return SetupsByLineUp(schedule.setup, schedule.view_memories())


def play_in_python(
    schedule: Schedule,
    first_game: int,
    line_ups: Array,
    outcomes: Array,
    counter_rows: Array,
    replies: Array,
    transcripts: Mapping[int, Transcript],
    kept: dict[int, list[int]] | None = None,
) -> tuple[int, BotError | None]:
    """Returns how many games from the first on were finished, and the failure that stopped the rest.

    Fills in the `transcripts`, which are keyed by the game's number. `kept` likewise gets the actions of the
    schedule's kept games.
    """
    setups = setups_of(schedule)
    count = len(line_ups)
    tables = max(1, *(tables_wanted(bot) for bot in schedule.roster.bots))
    free = [GameRunner(schedule, setups) for _ in range(min(count, tables))]
    waiting: dict[int, list[GameRunner]] = {}  # by the bot whose answer they wait for
    seatings = line_ups.tolist()
    is_finished = [False] * count
    begun = 0

    def play_on(runner: GameRunner, move: Any = None) -> None:
        bot = runner.play_on(move)
        if bot is not None:
            waiting.setdefault(bot, []).append(runner)
            return
        index = runner.number - first_game
        runner.session.write_outcome(outcomes, index)
        if replies.size:
            runner.seats.count_replies(runner.session, replies[index])
        if runner.number in transcripts:
            transcripts[runner.number].end()
        if kept is not None and runner.number < schedule.kept_games:
            kept[runner.number] = runner.session.actions
        is_finished[index] = True
        free.append(runner)

    try:
        while waiting or begun < count:
            in_play = min(count, tables) - len(free)
            covered = schedule.games_covered()
            if free and begun < count and in_play < covered:
                runner = free.pop()
                game = first_game + begun
                if game in transcripts:
                    transcripts[game].begin(runner)
                runner.begin(game, seatings[begun], counter_rows[begun : begun + 1])
                begun += 1
                play_on(runner)
            else:
                bot, runners = _take_next(waiting, int(min(covered, in_play)))
                moves = _ask(schedule.roster.bots[bot], runners)
                for runner, move in zip(runners, moves, strict=True):
                    play_on(runner, move)
    except BotError as error:
        return is_finished.index(False), error
    return count, None


def _take_next(waiting: dict[int, list[GameRunner]], games: int) -> tuple[int, list[GameRunner]]:
    """Takes out the longest queue for one bot, counting only the earliest `games` games.

    A budget that runs short thus finishes games in their order, and does not select the short ones.
    """
    numbers = sorted(runner.number for runners in waiting.values() for runner in runners)
    last = numbers[games - 1]
    ready = {bot: [runner for runner in runners if runner.number <= last] for bot, runners in waiting.items()}
    bot = max(ready, key=lambda number: len(ready[number]))
    held_back = [runner for runner in waiting.pop(bot) if runner.number > last]
    if held_back:
        waiting[bot] = held_back
    return bot, ready[bot]


def _ask(bot: Any, runners: Sequence[GameRunner]) -> list[Any]:
    questions = [runner.seats.question(runner.session) for runner in runners]

    def ask() -> list[Any]:
        moves = list(bot.act_together(questions))
        if len(moves) != len(questions) or None in moves:
            raise ValueError(f"act_together must return a move for each of its {len(questions)} questions")
        return moves

    moves = list(runners[0].seats.call(runners[0].session, ask, len(questions)))
    for runner, move in zip(runners, moves, strict=True):
        if isinstance(move, BotError):  # in place of a move, it tells at which table the bot failed
            runner.seats.blame(runner.session, move)
    return moves
