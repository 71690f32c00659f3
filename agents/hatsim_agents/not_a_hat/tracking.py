"""What the bots of That's Not a Hat share: keeping a memory up to date, and using it."""

from hatsim.games.not_a_hat.evidence import belief_about_gift, card_recalled_as, is_in_sight
from hatsim.games.not_a_hat.perception import perceive
from hatsim.games.not_a_hat.state import DEALT
from hatsim.sdk import (
    NONE,
    Record,
    below,
    copy_recall,
    first_unread,
    inlined,
    kernel,
    next_word,
    pick_bit,
    recalled,
    refresh,
    reset_memory,
)

MAX_TRIES = 64
"""Enough to find the last unseen object of a small deck, all but always."""
UNKNOWN, FITS, CONTRADICTED = range(3)


@inlined
def take_in(view: Record, memory: Record, event: Record, decision: Record) -> None:
    if event.kind == DEALT:
        reset_memory(memory, next_word(decision.stream), view.seat, view.public.players)
    elif not view.limited:
        perceive(memory, view.seat, event)


@inlined
def recollect(view: Record, memory: Record) -> None:
    if view.limited:  # a limited view's events name no items, so use the view's recall
        copy_recall(memory.recall, view.recall)
    else:
        refresh(memory)


@inlined
def catch_up(view: Record, bot_state: Record, decision: Record) -> None:
    for index in range(first_unread(view, bot_state, decision), view.event_count):
        take_in(view, bot_state.memory, view.events[index], decision)
    recollect(view, bot_state.memory)


@kernel
def weigh_claim(public: Record, recall: Record) -> int:
    """Whether the pending claim fits or contradicts what the seat sees and recalls."""
    if is_in_sight(public, public.claim):
        return CONTRADICTED
    believed = belief_about_gift(public, recall)
    if believed != NONE:
        return FITS if believed == public.claim else CONTRADICTED
    return UNKNOWN if card_recalled_as(recall, public.claim) == NONE else CONTRADICTED


@kernel
def unseen_name(public: Record, recall: Record, stream: Record) -> int:
    """A random object that the seat neither sees nor recalls anywhere; failing that, a plausible one."""
    for _ in range(MAX_TRIES):
        item = below(stream, public.options.items)
        if not is_in_sight(public, item) and card_recalled_as(recall, item) == NONE:
            return item
    return invent_name(public, recall, stream, recalled(recall, public.gift))


@kernel
def invent_name(public: Record, recall: Record, stream: Record, avoided: int) -> int:
    """A plausible name: one recalled on another card, or else any that is not in sight."""
    cards = recall.cards & ~(1 << public.gift)
    while cards:
        card = pick_bit(stream, cards)
        cards &= ~(1 << card)
        if recall.item[card] != avoided and not is_in_sight(public, recall.item[card]):
            return int(recall.item[card])
    item = below(stream, public.options.items)
    for _ in range(public.options.items):
        if item != avoided and not is_in_sight(public, item):
            return item
        item = below(stream, public.options.items)
    return (avoided + 1) % int(public.options.items)
