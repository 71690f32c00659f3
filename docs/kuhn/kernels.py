"""The compiled side of Kuhn poker. A larger game gives each part a file of its own."""

from hatsim.compiled.jit import Array, Record, kernel, record
from hatsim.compiled.streams import below
from hatsim.engine import parts
from hatsim.engine.layout import mark, offsets_record
from hatsim.engine.parts import FINISHED, NONE
from hatsim.memory.mind import MIND

CARDS, SEATS, MAX_MOVES = 3, 2, 3
PASS, BET = 1, 2

EVENT = record(seat="i1", action="i1")
TABLE = record(**parts.HEADER, first="i1", moves="i1", actions=("i1", MAX_MOVES), stakes=("i1", SEATS))
STATE = record(
    table=TABLE,
    books=parts.BOOKS,
    cards=("i1", SEATS),
    draws=("i1", SEATS),
    log=(EVENT, 4),
    script=("i1", CARDS),
    minds=(MIND, SEATS),
)
VIEW = record(table=TABLE, **parts.VIEWER, card="i1", events=(EVENT, 4))
OFFSETS = offsets_record("card", "starts", "actions")
LEDGER = record(seats=(record(starts="i4", chips_as_starter="i4"), SEATS))


@kernel
def start(state: Record) -> None:
    table = state.table
    table.to_move, table.moves = table.first, 0
    table.actions[:] = 0
    table.stakes[:] = 1


@kernel
def _card_other_than(state: Record, taken: int) -> int:
    if taken == NONE:
        return below(state.books.stream, CARDS)
    return (taken + 1 + below(state.books.stream, CARDS - 1)) % CARDS


@kernel
def deal(state: Record) -> None:
    parts.begin_deal(state, 0)
    for seat in range(SEATS):
        card = parts.scripted_card(state)
        state.cards[seat] = (
            _card_other_than(state, state.cards[0] if seat else NONE) if card == NONE else card
        )
        parts.note_draw(state, state.cards[seat])
    state.books.needed = SEATS


@kernel
def legal(view: Record, mask: Array) -> None:
    mask[PASS] = mask[BET] = 1


@kernel
def step(state: Record, action: int) -> int:
    table, seat = state.table, state.table.to_move
    parts.mark_decision(state)
    event = parts.next_event(state)
    event.seat, event.action = seat, action
    faces_bet = table.stakes[1 - seat] > table.stakes[seat]
    table.stakes[seat] += action == BET
    table.actions[table.moves] = action
    table.moves += 1
    table.to_move = 1 - seat
    if faces_bet or (table.moves == SEATS and action == PASS):
        table.status = FINISHED
    return action


@kernel
def score(state: Record, seat: int) -> int:
    table, other = state.table, 1 - seat
    if table.status != FINISHED:
        return 0
    lead = table.stakes[seat] - table.stakes[other] or state.cards[seat] - state.cards[other]
    return table.stakes[other] if lead > 0 else -table.stakes[seat]


points = score


@kernel
def winners(state: Record) -> int:
    return 1 << int(score(state, 1) > 0)


@kernel
def observe(state: Record, seat: int, view: Record) -> None:
    parts.observe_shared(state, seat, view)
    view.card = state.cards[seat]


@kernel
def resample(view: Record, state: Record) -> None:
    parts.restore_shared(view, state)
    state.cards[view.seat], state.cards[1 - view.seat] = view.card, _card_other_than(state, view.card)


@kernel
def encode_features(view: Record, offsets: Record, out: Array) -> None:
    mark(out, offsets.card, 0, view.card)
    out[offsets.starts.at] = view.seat == view.table.first
    for move in range(view.table.moves):
        mark(out, offsets.actions, move, view.table.actions[move] - PASS)


encode_ids = encode_features


@kernel
def tally(state: Record, action: int, intent: int, ledger: Record) -> None:
    """All is counted at the end."""


@kernel
def close_ledger(state: Record, ledger: Record) -> None:
    starter = ledger.seats[state.table.first]
    starter.starts, starter.chips_as_starter = 1, score(state, state.table.first)
