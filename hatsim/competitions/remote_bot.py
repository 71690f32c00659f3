"""The bot that takes an entry's seats in the run's process, and passes each view on."""

import itertools
from collections.abc import Sequence
from dataclasses import replace
from typing import Any, NoReturn

import cloudpickle
import numpy as np

from hatsim.bots.protocol import Question
from hatsim.bots.seats import Seats, plain_move
from hatsim.competitions.faults import EntryError, Fault, Place, shortened
from hatsim.competitions.messages import CHECK_NOTES, LOAD, Asked, Batch, Order, Traits
from hatsim.competitions.process import EntryProcess, WardenError
from hatsim.core.session import Session
from hatsim.engine.decision import Decision
from hatsim.engine.setup import Setup
from hatsim.engine.view import View
from hatsim.util.errors import BotError, IllegalMoveError, quoted


class Link:
    """What all copies of a remote bot share: the process, which starts when it is first needed."""

    def __init__(self, order: Order) -> None:
        self.order = order
        self.numbers = itertools.count()
        self.finished_copies: list[int] = []
        self._process: EntryProcess | None = None
        self._setup_numbers: dict[object, int] = {}
        self._new_setups: list[bytes] = []

    def __reduce__(self) -> tuple[Any, ...]:
        return Link, (self.order,)  # each worker starts its own process

    def ask(self, request: object) -> Any:
        if self._process is None:
            self._process = EntryProcess(self.order)
            self._process.ask(LOAD)  # a fault is given again below
        return self._process.ask(request)

    def number_of(self, setup: Setup) -> int:
        """A tournament's setups differ only in the seats' memory models. Each is sent once."""
        key = tuple([memory.label for memory in setup.seat_memories]), setup.seals
        if key not in self._setup_numbers:
            self._setup_numbers[key] = len(self._setup_numbers)
            self._new_setups.append(cloudpickle.dumps(setup))
        return self._setup_numbers[key]

    def ask_all(self, questions: list[Asked]) -> Any:
        batch = Batch(questions, self._new_setups, self.finished_copies)
        self._new_setups = []
        self.finished_copies = []
        return self.ask(batch)

    def close(self) -> None:
        if self._process is not None:
            self._process.close()


class RemoteBot:
    tables = 64
    """One exchange with the process takes as long as several moves, so each carries many tables' views."""
    keeps_notes = False
    """The entry's process tests for notes, in `notes_warning`."""

    number: int | None = None
    """For a seat's copy that has been asked, the number of its twin in the entry's process."""
    place: Place | None = None
    """The line that returned its last move."""

    def __init__(self, order: Order, traits: Traits) -> None:
        self.link = Link(order)
        self._traits = traits
        self.code_digest = order.entry.digest
        self.view_memory = traits.view_memory
        self.seals_by_default = traits.seals_by_default
        self.memory_text = traits.memory_text
        self.repeatable = traits.repeatable
        self.__doc__ = traits.docstring

    def anew(self) -> "RemoteBot":
        """Returns the same entry with a process of its own, whose output is not logged."""
        return RemoteBot(replace(self.link.order, log=None), self._traits)

    def __deepcopy__(self, memo: object) -> "RemoteBot":
        twin = object.__new__(RemoteBot)
        vars(twin).update(vars(self))
        return twin

    def __del__(self) -> None:
        if self.number is not None:
            self.link.finished_copies.append(self.number)

    def act(self, view: View, rng: np.random.Generator) -> int | str | Decision:
        [move] = self.act_together([(self, view, rng)])
        if isinstance(move, BotError):
            raise move
        return move

    def act_together(self, questions: Sequence[Question]) -> list[int | str | Decision | BotError]:
        reply = self.link.ask_all([self._asked(*question) for question in questions])
        if isinstance(reply, Fault):
            moves: list[Any] = [0] * len(questions)  # none is played
            moves[reply.question] = EntryError.of(self.link.order.entry.label, reply)
            return moves
        for (copy, view, _), answer in zip(questions, reply, strict=True):
            copy.place = answer.place
            view.raw.was_encoded = answer.was_encoded
        return [answer.move for answer in reply]

    def _asked(self, copy: "RemoteBot", view: View, rng: np.random.Generator) -> Asked:
        stream = None
        if copy.number is None:
            copy.number = next(self.link.numbers)
            stream = rng.bit_generator.state["state"]["state"].tolist()
        raw = view.raw
        return Asked(copy.number, stream, self.link.number_of(raw.setup), view.seat, raw.data, dict(raw.said))

    def notes_warning(self) -> str | None:
        reply: Fault | str | None = self.link.ask(CHECK_NOTES)
        if isinstance(reply, Fault):
            return f"{self.link.order.entry.label} could not be checked for notes: it {reply.reason}"
        return reply


def load(order: Order) -> Traits | Fault:
    """Loads an entry in a process that does nothing else."""
    process = EntryProcess(order)
    try:
        reply: Traits | Fault = process.ask(LOAD)
    finally:
        process.close()
    return reply


class EntrySeats(Seats):
    """Seats at which an entry's failure is an `EntryError`, with the game up to that move."""

    def blame(self, session: Session, error: BaseException) -> NoReturn:
        if isinstance(error, WardenError):
            raise error
        if isinstance(error, EntryError):
            error.record = self._fault(session, session.mover, error.fault.reason).record
            raise error
        super().blame(session, error)

    def answer(self, session: Session, move: int | str | Decision) -> None:
        bot = self._seated.get(session.mover)
        if not isinstance(bot, RemoteBot):
            super().answer(session, move)
            return
        try:
            session.play(move)
        except IllegalMoveError as error:
            reason = shortened(f"made the illegal move {quoted(plain_move(move))}: {error}")
            self.blame(session, EntryError.of(bot.link.order.entry.label, Fault(reason, bot.place)))
        if self.moves is not None:
            self.moves.append(plain_move(move))
