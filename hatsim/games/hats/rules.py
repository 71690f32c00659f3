"""The rules of Hats, on the table and the hidden cards alone, so that search can play them too."""

from hatsim.compiled.intrinsics import count_bits, lowest_bit
from hatsim.compiled.jit import Record, inlined, kernel
from hatsim.compiled.streams import pick_bit
from hatsim.engine.parts import FINISHED, NONE
from hatsim.games.hats.cards import CARDS, takers
from hatsim.games.hats.state import (
    ASKER_PICKS,
    BLACK,
    CHOOSING,
    END,
    GIVE,
    OTHER,
    PARTNER_PICKS,
    REDRAW,
    SIGNALS,
    TURNS_EACH,
)


@inlined
def action_of(group: int, card: int) -> int:
    return 1 + group * CARDS + card


@inlined
def split_action(action: int) -> tuple[int, int]:
    """The action's group, and its card or signal."""
    group = (action - 1) // CARDS
    return group, action - 1 - group * CARDS


@inlined
def has_teams(table: Record) -> bool:
    return bool(table.sides != table.players)


@inlined
def partner_of(seat: int) -> int:
    return seat ^ 2


@inlined
def choices(table: Record, hand: int, group: int) -> int:
    """The legal actions of one group for the mover, as a bit set."""
    if table.phase != CHOOSING:
        return hand if group == GIVE else 0
    if group <= BLACK:
        if table.main_done:
            return 0
        if group == BLACK:
            return hand
        return 0 if table.spaces[group] == NONE else hand & takers(table.spaces[group])
    if table.optional_done or group == GIVE:
        return 0
    if group == REDRAW:
        return 0 if has_teams(table) else hand
    return ((1 << SIGNALS) - 1 if has_teams(table) else 0) | int(table.main_done) << END


@inlined
def draw(hidden: Record, stream: Record, listed: int) -> int:
    """Takes a card from the pile: the one that a record lists, if it is there."""
    card = listed if listed != NONE and hidden.pile >> listed & 1 else pick_bit(stream, hidden.pile)
    hidden.pile ^= 1 << card
    return card


@inlined
def exchange(table: Record, seat: int, card: int, space: int) -> None:
    table.collections[seat] |= 1 << table.spaces[space]
    table.spaces[space] = card


@inlined
def apply(table: Record, hidden: Record, action: int, stream: Record, listed: int) -> int:
    """Plays a legal action. Returns the card that it drew, or NONE."""
    group, card = split_action(action)
    seat, drawn = table.to_move, NONE
    if group <= BLACK:
        hidden.hands[seat] ^= 1 << card
        table.hand_sizes[seat] -= 1
        table.main_done = True
        if group == BLACK:
            table.black_hats[seat] += 1
        else:
            exchange(table, seat, card, group)
    elif group == REDRAW:
        drawn = _redraw(table, hidden, card, stream, listed)
    elif group == GIVE:
        _give(table, hidden, card)
    elif group == OTHER and card != END:
        table.phase, table.signal = ASKER_PICKS, card
    else:
        table.optional_done = True
    if table.main_done and table.optional_done:
        _end_turn(table, hidden)
    return drawn


@kernel
def _redraw(table: Record, hidden: Record, card: int, stream: Record, listed: int) -> int:
    hidden.discards |= 1 << card
    drawn = draw(hidden, stream, listed)
    hidden.hands[table.to_move] ^= 1 << card | 1 << drawn
    if hidden.pile == 0:
        hidden.pile, hidden.discards = hidden.discards, 0
    table.pile_size, table.discard_count = count_bits(hidden.pile), count_bits(hidden.discards)
    table.optional_done = True
    return drawn


@inlined
def _give(table: Record, hidden: Record, card: int) -> None:
    if table.phase == ASKER_PICKS:  # the card stays in the asker's hand until the partner has picked too
        hidden.offered, table.phase = card, PARTNER_PICKS
    else:
        both = 1 << card | 1 << hidden.offered
        hidden.hands[table.owner] ^= both
        hidden.hands[table.to_move] ^= both
        hidden.offered, table.signal, table.phase, table.optional_done = NONE, NONE, CHOOSING, True
    table.to_move = partner_of(table.to_move)


@inlined
def _end_turn(table: Record, hidden: Record) -> None:
    table.turn += 1
    table.main_done = table.optional_done = False
    table.owner = table.to_move = 0 if table.owner + 1 == table.players else table.owner + 1
    if table.turn == TURNS_EACH * table.players:
        table.status = FINISHED
        for seat in range(table.players):
            table.favourites[seat] = lowest_bit(hidden.hands[seat])
