"""What runs in an entry's process: it loads the bot, keeps a copy for each seat, and answers questions."""

import inspect
import os
import pickle
import random
import resource
import sys
import time
import traceback
from contextlib import suppress
from dataclasses import dataclass, fields
from multiprocessing.connection import Connection
from types import FrameType
from typing import Any

import numpy as np

from hatsim.bots.compiled import reads_missing_recall
from hatsim.bots.files import NoBotError, bot_class_in
from hatsim.bots.notes import notes_warning
from hatsim.bots.protocol import is_repeatable
from hatsim.bots.registry import make_bot
from hatsim.bots.seats import copy_of, memory_brought_by, prepare, view_memory_of
from hatsim.competitions.clock import CATCHING_UP, LOADING, MOVING, Clock
from hatsim.competitions.entries import SPARE_MOVES
from hatsim.competitions.faults import Fault, Place, first_within, place_of_error, shortened
from hatsim.competitions.messages import CHECK_NOTES, LOAD, Answer, Asked, Batch, Order, Traits
from hatsim.compiled.cache import on_compiling
from hatsim.engine.decision import Decision
from hatsim.engine.setup import Setup
from hatsim.engine.view import NoMemoryError, RawView, View
from hatsim.memory.choice import MemoryChoice
from hatsim.tournaments.memories import give_memory, memory_in_words
from hatsim.util.errors import HatsimError, InputError, quoted
from hatsim.util.parameters import as_integer

COMPILING_SECONDS = 300
"""The time allowed for compiling one of hatsim's kernels, which happens once on a machine."""


@dataclass
class _Copy:
    """The bot in one seat of one game."""

    bot: Any
    rng: np.random.Generator
    global_seed: int


class _NoMoveError(Exception):
    """The bot returned something that is not even an illegal move."""


class Host:
    def __init__(self, order: Order, clock: Clock, calls: Connection) -> None:
        self._order = order
        self._clock = clock
        self._calls = calls
        self._bot: Any = None
        self._memory: MemoryChoice
        self._copies: dict[int, _Copy] = {}
        self._reusable: list[Any] = []
        self._setups: list[Setup] = []
        self._spare_seconds = SPARE_MOVES * order.limits.move_seconds
        self._has_compiled = False
        self._act_frame: FrameType | None = None
        self._own_place: Place | None = None
        """The line of the bot's class, and once it is loaded that of its `act`."""

    def serve(self) -> None:
        """Answers requests until the run ends or the entry fails."""
        usual_limit = resource.getrlimit(resource.RLIMIT_DATA)
        with on_compiling(self._allow_compiling):
            while True:
                request = self._calls.recv()
                try:
                    reply = self._reply_to(request)
                except BaseException as error:
                    resource.setrlimit(resource.RLIMIT_DATA, usual_limit)  # or there is none left to say so
                    reply = self._fault_of(error, is_loading=request == LOAD)
                self._clock.stop()
                self._calls.send(reply)

    def _reply_to(self, request: Any) -> object:
        if isinstance(request, Batch):
            return self._answer_all(request)
        self._clock.start(self._order.limits.load_seconds, LOADING)
        if request == CHECK_NOTES:
            return notes_warning(self._bot, self._order.entry.label, self._order.setup, self._memory)
        return self._load()

    def _allow_compiling(self) -> None:
        self._has_compiled = True
        self._clock.allow_at_least(COMPILING_SECONDS)

    def _load(self) -> Traits:
        order = self._order
        game = order.setup.definition
        _limit_memory(order.limits.megabytes)
        os.chdir(order.entry.path.parent)
        sys.argv = [str(order.entry.path)]
        sys.dont_write_bytecode = True
        _seed_global_generators(0)
        bot_class = bot_class_in(order.entry.path)
        with suppress(OSError, SyntaxError, ValueError):  # a class made from a function has no source
            self._own_place = str(order.entry.path), inspect.findsource(bot_class)[1] + 1
        bot = make_bot(game, bot_class)
        if order.memory is not None:
            give_memory(bot, order.memory)
        memory = memory_brought_by(bot, game) if order.memory is None else None
        if memory is not None and memory.is_python:
            raise InputError(
                "its memory model is its own code, which would have to run inside the game. "
                "Use a built-in model, such as view_memory = 'slots(capacity=3)'"
            )
        self._memory = order.memory or view_memory_of(bot, game)
        if not self._memory.is_on and reads_missing_recall(bot):
            raise NoMemoryError("recall")
        prepare(bot, order.entry.label, order.setup, self._memory)
        copy_of(bot)  # each seat needs one
        self._bot = bot
        code = getattr(bot.act, "__code__", None)
        if code and first_within(order.entry.path.parent, [(code.co_filename, 0)]):
            self._own_place = code.co_filename, code.co_firstlineno
        return Traits(
            view_memory=None if memory is None else str(memory.label),
            seals_by_default=memory is None or memory.seals_by_default,
            memory_text=memory_in_words(bot, self._memory, game),
            repeatable=is_repeatable(bot),
            docstring=_plain_text(bot.__doc__),
            act_place=self._own_place,
        )

    def _answer_all(self, batch: Batch) -> list[Answer]:
        self._setups += map(pickle.loads, batch.new_setups)
        for number in batch.finished_copies:
            finished = self._copies.pop(number)
            if hasattr(finished.bot, "reset"):
                self._reusable.append(finished.bot)
        limits = self._order.limits
        answers = []
        for index, asked in enumerate(batch.questions):
            self._spare_seconds += limits.mean_seconds
            if self._spare_seconds < limits.move_seconds:
                self._clock.start(self._spare_seconds, CATCHING_UP, index)
            else:
                self._clock.start(limits.move_seconds, MOVING, index)
            self._has_compiled = False
            start = time.monotonic()
            answers.append(self._answer(asked))
            if not self._has_compiled:
                self._spare_seconds -= time.monotonic() - start
        return answers

    def _answer(self, asked: Asked) -> Answer:
        if asked.stream is not None:
            self._copies[asked.copy] = self._new_copy(asked.stream)
        copy = self._copies[asked.copy]
        setup = self._setups[asked.setup]
        view_class = setup.definition.view or View
        view = view_class(RawView(setup, setup.notation, asked.view, asked.said), asked.seat)
        view.insists_on_memory = self._order.memory is None and not getattr(copy.bot, "view_memory", None)
        copy.global_seed += 1
        _seed_global_generators(copy.global_seed)
        act = copy.bot.act
        self._act_frame = None
        sys.setprofile(self._note_frame)
        move = act(view, copy.rng)
        return Answer(_plain(move), self._returning_line(), view.raw.was_encoded)

    def _new_copy(self, stream: list[int]) -> _Copy:
        rng = np.random.Generator(np.random.SFC64(0))
        state = {"state": np.array(stream, np.uint64)}
        rng.bit_generator.state = {"bit_generator": "SFC64", "state": state, "has_uint32": 0, "uinteger": 0}
        global_seed = hash(tuple(stream))
        _seed_global_generators(global_seed)
        bot = self._reusable.pop() if self._reusable else copy_of(self._bot)
        if hasattr(bot, "reset"):
            bot.reset()
        return _Copy(bot, rng, global_seed)

    def _note_frame(self, frame: FrameType, event: str, argument: object) -> None:
        """Keeps the frame of the next call, which afterwards knows the line that it returned from."""
        self._act_frame = frame
        sys.setprofile(None)

    def _returning_line(self) -> Place | None:
        frame = self._act_frame
        return None if frame is None else (frame.f_code.co_filename, frame.f_lineno)

    def _fault_of(self, error: BaseException, is_loading: bool) -> Fault:
        question = self._clock.question
        if isinstance(error, _NoMoveError):
            return Fault(str(error), self._returning_line(), question=question)
        if is_loading and isinstance(error, HatsimError) and error.__cause__:
            error = error.__cause__  # the entry's own error, which loading has wrapped
        place = place_of_error(error, self._order.entry.path.parent)
        reason = self._in_words(error)
        if is_loading:
            reason = f"could not be loaded: {reason.removeprefix('raised ')}"
        details = "".join(traceback.format_exception(error, limit=-20))
        return Fault(
            shortened(reason), place or self._own_place, details, question, isinstance(error, NoBotError)
        )

    def _in_words(self, error: BaseException) -> str:
        if isinstance(error, MemoryError):
            return f"needed more than {self._order.limits.megabytes:,} MB of memory"
        if isinstance(error, SystemExit):
            return "called exit()" if error.code is None else f"called exit({quoted(error.code)})"
        if isinstance(error, NoMemoryError) or (isinstance(error, HatsimError) and self._bot is None):
            return str(error)
        message = error.msg if isinstance(error, SyntaxError) else str(error)
        return f"raised {type(error).__name__}: {message}".removesuffix(": ")


def _limit_memory(megabytes: int) -> None:
    """Limits what the process allocates. A limit on its address space would count every library's file."""
    _, ceiling = resource.getrlimit(resource.RLIMIT_DATA)
    limit = int(megabytes * 2**20)
    if ceiling != resource.RLIM_INFINITY:
        limit = min(limit, ceiling)
    resource.setrlimit(resource.RLIMIT_DATA, (limit, ceiling))


def _seed_global_generators(seed: int) -> None:
    """Beginners call `random.choice`. Its result must not depend on the games that were played before."""
    random.seed(seed)
    np.random.seed(seed % 2**32)


def _plain(move: object) -> int | str | Decision:
    """Rebuilds a move from built-in types, as reading one of the entry's own would run its code."""
    if isinstance(move, Decision):
        declared = {field.name: _plain_text(getattr(move, field.name)) for field in fields(Decision)}
        declared["move"] = _plain(move.move)
        declared["probes"] = tuple(map(_plain_text, move.probes))
        return Decision(**declared)
    if isinstance(move, str):
        return "".join(move)
    number = as_integer(move)
    if number is None:
        raise _NoMoveError(f"returned {quoted(move)}, which is not a move's name or number")
    return int(number)


def _plain_text(value: object) -> Any:
    return None if value is None else "".join(str(value))
