"""Positions: the cards in play as one seat counts them. Its own column comes first, the gift last."""

from hatsim.compiled.jit import Record, inlined
from hatsim.engine.layout import unsigned
from hatsim.engine.parts import NONE
from hatsim.memory.models import recalled


@inlined
def position_count(table: Record) -> int:
    return int(table.players * table.options.hand + 1)


@inlined
def card_at(table: Record, seat: int, position: int) -> int:
    if position == position_count(table) - 1:
        return int(table.gift)
    offset, slot = (position, 0) if table.options.hand == 1 else (position >> 1, position & 1)
    holder = seat + offset
    return int(table.columns[unsigned(holder - table.players if holder >= table.players else holder), slot])


@inlined
def known_item(table: Record, recall: Record, card: int) -> int:
    """What a seat sees on a card, or else recalls of it; NONE if neither."""
    if card == NONE:
        return NONE
    return int(table.face[card]) if table.face[card] != NONE else recalled(recall, card)


@inlined
def is_penalty_card(table: Record, item: int) -> bool:
    for seat in range(table.players):
        for index in range(table.taken[seat]):
            if table.penalty_items[seat * table.options.penalties + index] == item:
                return True
    return False
