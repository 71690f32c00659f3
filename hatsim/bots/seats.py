"""Seating bots at a `Session` from Python: their own copies, their own random streams, and their faults."""

import copy
from collections.abc import Callable, Sequence
from functools import cache, lru_cache
from typing import Any, NoReturn

import numba
import numpy as np

from hatsim.bots.compiled import memory_to_seal
from hatsim.bots.protocol import Bot, Question
from hatsim.compiled.jit import Array, array_of, entry_point
from hatsim.compiled.streams import SEAT_STREAM, Key, derive
from hatsim.core.session import Session
from hatsim.engine.decision import Decision
from hatsim.engine.definition import GameDefinition
from hatsim.engine.setup import Setup
from hatsim.engine.state import MAX_SEATS, start_seat_streams
from hatsim.engine.view import NoMemoryError, View
from hatsim.memory.choice import MemoryBySeat, MemoryChoice, choose_memory
from hatsim.util.errors import BotError, HatsimError, IllegalMoveError, quoted
from hatsim.util.parameters import as_integer
from hatsim.util.source_lines import line_of_act, line_of_error, with_line

SAMPLE_SEED = 0xA5A5_5A5A_C3C3_3C3C
_IMMUTABLE = {bool, int, float, str, bytes, type(None)}
_COPYING_HOOKS = {
    "__new__",
    "__slots__",
    "__deepcopy__",
    "__reduce__",
    "__reduce_ex__",
    "__getstate__",
    "__setstate__",
}


@cache
def _stream_starter() -> Callable[..., None]:
    def start(streams: Array, seed: Key, number: int, rotation: int) -> None:
        start_seat_streams(streams, derive(seed, number), rotation)

    return entry_point(start, array_of(SEAT_STREAM), numba.uint64, numba.int64, numba.int64)


def memory_brought_by(bot: Bot, game: GameDefinition, seals_by_default: bool = True) -> MemoryChoice | None:
    """Returns the model that the game must hold for a bot: its `view_memory`, or its inner one if sealed.

    Where the run or the bot has `seals_by_default` false, a model is sealed only if its spec says so.
    """
    view_memory = getattr(bot, "view_memory", None)
    if view_memory:
        memory = choose_memory(view_memory)
        if seals_by_default and getattr(bot, "seals_by_default", True):
            return memory
        return memory.unsealed_by_default()
    if not seals_by_default:
        return None
    inner = memory_to_seal(bot)
    if inner and inner.is_sealed_in(game.memory_features):
        return inner
    return None


def view_memory_of(bot: Bot, game: GameDefinition, seals_by_default: bool = True) -> MemoryChoice:
    return memory_brought_by(bot, game, seals_by_default) or choose_memory(game.default_memory)


def prepare(bot: Bot, label: str, setup: Setup, memory: MemoryChoice | None = None) -> None:
    """Before any play, lets a bot load what it needs and refuse a table that it cannot play at.

    `memory` is the model that the game will hold for it, by default the one that it asks for.
    """
    memory = memory or view_memory_of(bot, setup.definition)
    memory.check_supported(setup.definition.name, setup.definition.memory_features)
    if hasattr(bot, "prepare"):
        # Not one of the deals to come: a bot would see a hand there that it must not know.
        session = Session.dealt(setup.with_seat_memories([memory] * setup.players), SAMPLE_SEED)
        try:
            bot.prepare(session.view())
        except HatsimError as error:
            error.args = (f"the bot {quoted(label, 200)}: {error}",)
            raise
        except (Exception, SystemExit) as error:
            message = f"the bot {quoted(label, 200)} raised {error!r} in prepare()"
            raise BotError(with_line(message, line_of_error(error, bot))) from error


class SetupsByLineUp:
    """For each line-up, a setup whose seats have the memory models that their bots ask for."""

    def __init__(self, setup: Setup, memories: Sequence[MemoryChoice]) -> None:
        self._setup = setup
        self._memories = memories
        self._first_with_same_memory = [memories.index(memory) for memory in memories]
        self._cache: dict[tuple[int, ...], Setup] = {}

    def of(self, line_up: Sequence[int]) -> Setup:
        if isinstance(self._setup.memory, MemoryBySeat):  # the seats' models are fixed, whoever sits there
            return self._setup
        key = tuple([self._first_with_same_memory[bot] for bot in line_up])
        if key not in self._cache:
            self._cache[key] = self._setup.with_seat_memories([self._memories[bot] for bot in line_up])
        return self._cache[key]

    def alone(self, bot: int) -> Setup:
        """Returns the setup with this bot's model in all seats."""
        return self.of([bot] * self._setup.players)

    def blanks(self) -> tuple[Array, Array]:
        """Returns, for each bot, a blank state with its model in all seats, and the number of actions."""
        setups = [self.alone(number) for number in range(len(self._memories))]
        states = np.concatenate([setup.new_states(1).view(np.uint8) for setup in setups])
        counts = np.array([setup.action_count for setup in setups], np.int64)
        return np.ndarray(len(setups), self._setup.rules.STATE, states), counts


def copy_of(bot: Any) -> Any:
    """Skips `deepcopy`, which takes as long as several moves, for a bot with only immutable attributes."""
    bot_class: Any = type(bot)
    if not _is_ordinary(bot_class) or not _IMMUTABLE.issuperset(map(type, bot.__dict__.values())):
        return copy.deepcopy(bot)
    twin = object.__new__(bot_class)
    if bot.__dict__:
        twin.__dict__.update(bot.__dict__)
    return twin


@lru_cache(maxsize=64)
def _is_ordinary(bot_class: type) -> bool:
    """Whether an instance is no more than its `__dict__`."""
    members = vars(bot_class)
    return bot_class.__base__ is object and "__dict__" in members and _COPYING_HOOKS.isdisjoint(members)


def _reply_counts(bot: Any) -> Array:
    counts = np.array(bot.reply_counts())
    if counts.shape != (3,) or counts.dtype.kind != "i":
        raise ValueError(f"reply_counts() must return three whole numbers, not {quoted(counts.tolist())}")
    return counts


def plain_move(move: Any) -> int | str | None:
    """A bot's answer as a name or a number, without what it declares. None if it is neither."""
    if isinstance(move, Decision):
        move = move.move
    return move if isinstance(move, str) else as_integer(move)


def what_went_wrong(error: BaseException) -> str:
    """Words a bot's error so that it can follow the bot's name."""
    if isinstance(error, NoMemoryError):
        return str(error)
    return f"raised {type(error).__name__}: {error}"


class Seats:
    """Plays bots in the seats of one table, game after game."""

    def __init__(self, bots: Sequence[Bot], labels: Sequence[str]) -> None:
        self.prototypes = bots
        self._labels = labels
        self._reusable: dict[tuple[int, int], Bot] = {}
        self._streams = np.zeros((MAX_SEATS, SEAT_STREAM.itemsize // 8), np.uint64)
        self._rngs: dict[int, np.random.Generator] = {}
        self._seated: dict[int, Bot] = {}
        self._counts_before: dict[int, Array] = {}
        self._line_up: Sequence[int] = ()
        self.insists_on_memory = [not getattr(bot, "view_memory", None) for bot in bots]
        """By bot, whether reading recall without a model is an error."""
        self.watcher: Callable[[Session, Any, View, Any], None] | None = None
        """Told of each move before it is played, with the seat's own copy of its bot."""
        self.moves: list[Any] | None = None
        """If it is a list, each move is added to it as its bot gave it."""

    def begin(self, session: Session, line_up: Sequence[int], rotation: int = 0) -> None:
        """Starts a game with the bot numbered `line_up[seat]` in each seat."""
        self._line_up = line_up
        self._seated = {}
        streams = np.ndarray(MAX_SEATS, SEAT_STREAM, self._streams)
        start_streams = _stream_starter()
        start_streams(streams, session.seed, session.number, rotation)

    def _seat(self, seat: int) -> Bot:
        """Before a seat's first move of a game, gives it a fresh bot and its random stream."""
        number = self._line_up[seat]
        bot: Bot = self._reusable.get((seat, number)) or copy_of(self.prototypes[number])
        if hasattr(bot, "reset"):
            self._reusable[seat, number] = bot
            bot.reset()
        if seat not in self._rngs:
            self._rngs[seat] = np.random.Generator(np.random.SFC64(0))
        state = {"state": self._streams[seat]}
        self._rngs[seat].bit_generator.state = {
            "bit_generator": "SFC64",
            "state": state,
            "has_uint32": 0,
            "uinteger": 0,
        }
        if hasattr(bot, "reply_counts"):
            self._counts_before[seat] = _reply_counts(bot)
        self._seated[seat] = bot
        return bot

    def _view_of_mover(self, session: Session) -> View:
        view = session.mover_view()
        view.insists_on_memory = self.insists_on_memory[self._line_up[session.mover]]
        return view

    def play(self, session: Session) -> None:
        """Asks the bot that is to move, and plays its move."""
        seat = session.mover
        view = self._view_of_mover(session)
        try:
            bot = self._seated[seat] if seat in self._seated else self._seat(seat)
            move = bot.act(view, self._rngs[seat])
        except (Exception, SystemExit) as error:
            self.blame(session, error)
        if self.watcher:
            self.watcher(session, bot, view, move)
        self.answer(session, move)

    def call(self, session: Session, task: Callable[[], Any], moves: int) -> Any:
        """Runs code of the mover's bot that decides this many moves."""
        try:
            return task()
        except (Exception, SystemExit) as error:
            self.blame(session, error)

    def question(self, session: Session) -> Question:
        """Returns the mover's bot with the arguments for its `act`, for a caller that asks it itself."""
        seat = session.mover
        try:
            bot = self._seated[seat] if seat in self._seated else self._seat(seat)
        except (Exception, SystemExit) as error:
            self.blame(session, error)
        return bot, self._view_of_mover(session), self._rngs[seat]

    def count_replies(self, session: Session, counts: Array) -> None:
        """Fills `counts`, by seat, from the bots that moved in this game and have `reply_counts()`."""
        for seat, bot in self._seated.items():
            if hasattr(bot, "reply_counts"):
                try:
                    counts[seat] = _reply_counts(bot) - self._counts_before[seat]
                except (Exception, SystemExit) as error:
                    raise self._fault(session, seat, what_went_wrong(error), error) from error

    def blame(self, session: Session, error: BaseException) -> NoReturn:
        """Raises an error of the mover's bot as that bot's fault."""
        raise self._fault(session, session.mover, what_went_wrong(error), error) from error

    def answer(self, session: Session, move: int | str | Decision) -> None:
        """Plays a bot's move. An illegal one is that bot's fault."""
        seat = session.mover
        try:
            session.play(move)
        except IllegalMoveError as error:
            shown = quoted(move.move if isinstance(move, Decision) else move)
            raise self._fault(session, seat, f"made the illegal move {shown}: {error}") from None
        if self.moves is not None:
            self.moves.append(plain_move(move))

    def blame_memory(self, session: Session, error: HatsimError) -> NoReturn:
        """Makes the failure of a bot's `view_memory`, which runs inside the game, that bot's fault."""
        for (_, seat), python_memory in session.python_memories.items():
            if python_memory.has_failed:
                raise self._fault(session, seat, f"could not go on: {error}", error) from error
        raise error

    def _fault(self, session: Session, seat: int, what: str, cause: BaseException | None = None) -> BotError:
        """Shows the line of the bot that raised `cause`, or else the line at which its `act` begins."""
        record = session.to_record()
        del record["result"]  # a memory can fail halfway through a move
        record["players"] = [self._labels[number] for number in self._line_up]
        label = quoted(record["players"][seat], 200)
        move = len(record["moves"]) + 1
        message = f"the bot {label} in seat {seat}, at move {move}, {what}"
        bot = self.prototypes[self._line_up[seat]]
        line = None if cause is None else line_of_error(cause, bot)
        return BotError(with_line(message, line or line_of_act(bot)), record | {"note": message})
