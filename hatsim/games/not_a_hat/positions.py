"""Positions: the cards in play as one seat counts them. Its own column comes first, the gift last."""

from hatsim.compiled.jit import Record, inlined
from hatsim.compiled.vectors import holds
from hatsim.engine.layout import unsigned
from hatsim.engine.state import NONE
from hatsim.memory.models import recalled


@inlined
def position_count(public: Record) -> int:
    return int(public.players * public.options.hand + 1)


@inlined
def card_at(public: Record, seat: int, position: int) -> int:
    if position == position_count(public) - 1:
        return int(public.gift)
    offset, slot = (position, 0) if public.options.hand == 1 else (position >> 1, position & 1)
    holder = seat + offset
    return int(
        public.columns[unsigned(holder - public.players if holder >= public.players else holder), slot]
    )


@inlined
def known_item(public: Record, recall: Record, card: int) -> int:
    """What a seat sees on a card, or else recalls of it; NONE if neither."""
    if card == NONE:
        return NONE
    face, belief = int(public.face[unsigned(card)]), recalled(recall, card)
    return belief if face == NONE else face


@inlined
def is_penalty_card(public: Record, item: int) -> bool:
    places = public.players * public.options.penalties
    return bool(holds(public.penalty_items, places, item) & (item != NONE))  # an empty place holds NONE
