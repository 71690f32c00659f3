"""The parts that every game's state and view are built from.

A game's STATE has the fields `table` (all that is public, beginning with `HEADER`), `books`, `draws`,
and last `log`, `script` and `minds`. What most moves touch comes before `draws`, and all that `observe`
reads but the minds before the end of `log`. An event of eight bytes is copied fastest.
Its VIEW has `table`, the fields of `VIEWER`, and `events`.
"""

import numpy as np

from hatsim.compiled.intrinsics import call_bot, copy_bytes
from hatsim.compiled.jit import Array, Record, inlined, record
from hatsim.compiled.streams import FOR_BOTS, FOR_DEALS, FOR_MEMORY, STREAM, Key, derive, start_seat_stream
from hatsim.memory.mind import RECALL
from hatsim.memory.models import copy_recall, wipe

MAX_SEATS = 12
NONE = -1
NOOP = 0
"""The action that does nothing, in every game. The rules never allow it; it is for waiting seats."""

DEALING, PLAYING, FINISHED, CAPPED, FORFEITED = range(5)
"""A table's status. The last three are over. Seat s is on side s % sides."""

HEADER = {
    "status": "i1",
    "to_move": "i1",
    "players": "i1",
    "sides": "i1",
    "forfeiter": "i1",
    "memory_on": "?",
}

BOOKS = record(
    key="u8",
    stream=STREAM,  # of this deal
    scripted="i2",  # cards in `script`, which come off the pile before any random one
    drawn="i2",  # cards in `draws`, in the order they came off the pile
    needed="i2",  # those of them that the moves so far depend on
    logged="i4",  # events so far; `log` is a ring of the latest
    # Sets of seats. They spare looking into the minds, which lie far away in memory.
    remembering="i2",
    limited="i2",
    minded="i2",  # those whose recall comes from their mind, and not from the game's own books
    decided=("i4", MAX_SEATS),  # `logged` when each seat last decided
)

VIEWER = {
    "seat": "i1",
    "is_brief": "?",  # set by a caller that wants only a tensor and a mask: `observe` may leave out the rest
    "remembers": "?",  # a memory model fills `recall`
    "limited": "?",  # and the events hide what it might have forgotten
    "first_event": "i4",  # the number in the game of events[0]
    "event_count": "i4",
    "missed": "i4",  # earlier events since the seat last decided, which the log no longer holds
    "recall": RECALL,
}

UNDECLARED, SINCERE, GUESS, LIE = range(4)

# What a bot is handed for one decision, and where it declares what it believed and meant.
TURN = record(stream=STREAM, believed="i2", intent="i1")


@inlined
def start_seat_streams(streams: Array, game_key: Key, rotation: int) -> None:
    for seat in range(len(streams)):
        start_seat_stream(streams[seat], derive(derive(game_key, FOR_BOTS), rotation * MAX_SEATS + seat))


@inlined
def ask_bot(address: int, view: Record, legal: Array, brain: Array, turn: Record, key: Key) -> int:
    turn.stream.counter, turn.believed, turn.intent = key, NONE, UNDECLARED
    return int(call_bot(address, view, legal, brain, turn))


@inlined
def begin_deal(state: Record, number: int) -> None:
    """Starts the streams of a game's deal `number`, so that no deal depends on how the last was played."""
    books = state.books
    books.stream.counter = derive(derive(books.key, FOR_DEALS), number)
    books.drawn = books.needed = 0
    state.table.status = PLAYING
    for seat in range(state.table.players if books.minded else 0):
        key = derive(derive(books.key, FOR_MEMORY), number * MAX_SEATS + seat)
        wipe(state.minds[seat], key, state.table.players)


@inlined
def is_minded(state: Record, seat: int) -> bool:
    return bool(state.books.minded >> seat & 1)


@inlined
def scripted_card(state: Record) -> int:
    """The card that a record says comes next, or NONE."""
    books = state.books
    return int(state.script[books.drawn]) if books.drawn < books.scripted else NONE


@inlined
def note_draw(state: Record, card: int) -> None:
    state.draws[state.books.drawn] = card
    state.books.drawn += 1


@inlined
def mark_decision(state: Record) -> None:
    """The mover has seen all events so far."""
    state.books.decided[state.table.to_move] = state.books.logged


@inlined
def next_event(state: Record) -> Record:
    """The log's next entry, to be filled in. The log's length is a power of two."""
    event = state.log[state.books.logged & (len(state.log) - 1)]
    state.books.logged += 1
    return event


@inlined
def observe_shared(state: Record, seat: int, view: Record) -> None:
    """Fills the table, the recall and the events. The game then hides in the events what is secret."""
    view.table = state.table
    view.seat = seat
    books = state.books
    view.remembers, view.limited = books.remembering >> seat & 1, books.limited >> seat & 1
    if is_minded(state, seat):
        copy_recall(view.recall, state.minds[seat].recall)
    else:
        view.recall.cards = view.recall.heard = 0
    first = max(books.decided[seat], books.logged - len(state.log))
    view.first_event, view.event_count, view.missed = first, books.logged - first, first - books.decided[seat]
    for index in range(books.logged - first):
        copy_bytes(view.events[np.uint64(index)], state.log[(first + index) & (len(state.log) - 1)])


@inlined
def restore_shared(view: Record, state: Record) -> None:
    """The reverse of `observe_shared`. Every seat is given the viewer's events: the view holds no others."""
    state.table = view.table
    books = state.books
    books.stream.counter = derive(books.key, FOR_DEALS)
    books.scripted = books.drawn = books.needed = 0
    books.logged = view.first_event
    for seat in range(MAX_SEATS):
        books.decided[seat] = view.first_event - view.missed
    for index in range(view.event_count):
        state.log[books.logged & (len(state.log) - 1)] = view.events[index]
        books.logged += 1
    if state.table.memory_on:
        for seat in range(state.table.players):
            wipe(state.minds[seat], derive(derive(books.key, FOR_MEMORY), seat), state.table.players)


@inlined
def relative(view: Record, seat: int) -> int:
    """A seat as the viewer counts it: 0 is the viewer, 1 its left neighbour."""
    offset: int = seat - view.seat
    return offset + view.table.players if offset < 0 else offset
