"""What the bots of That's Not a Hat share: keeping a memory up to date, and using it."""

from hatsim.compiled.intrinsics import lowest_bit
from hatsim.compiled.jit import Record, inlined, kernel
from hatsim.compiled.streams import below, next_word, pick_bit
from hatsim.engine.parts import NONE
from hatsim.games.not_a_hat.perception import perceive
from hatsim.games.not_a_hat.positions import is_penalty_card, position_count
from hatsim.games.not_a_hat.state import DEALT
from hatsim.memory.models import copy_recall, recalled, refresh, wipe
from hatsim_agents.remembering import first_unread

UNKNOWN, FITS, CONTRADICTED = range(3)


@inlined
def take_in(view: Record, mind: Record, event: Record, turn: Record) -> None:
    if event.kind == DEALT:
        wipe(mind, next_word(turn.stream), view.table.players)
    elif not view.limited:
        perceive(mind, view.seat, event)


@inlined
def recollect(view: Record, mind: Record) -> None:
    if view.limited:  # the events name nothing, so the seat's own memory is all there is
        copy_recall(mind.recall, view.recall)
    else:
        refresh(mind)


@inlined
def catch_up(view: Record, brain: Record, turn: Record) -> None:
    for index in range(first_unread(view, brain, turn), view.event_count):
        take_in(view, brain.mind, view.events[index], turn)
    recollect(view, brain.mind)


@kernel
def is_in_sight(table: Record, item: int) -> bool:
    for card in range(position_count(table)):
        if table.face[card] == item:
            return True
    return item == table.shop_top or is_penalty_card(table, item)


@kernel
def belief_about_gift(table: Record, recall: Record) -> int:
    """What the gift is recalled as, unless that lies in plain sight."""
    item = recalled(recall, table.gift)
    return NONE if item == NONE or is_in_sight(table, item) else item


@kernel
def weigh_claim(table: Record, recall: Record) -> int:
    """How the standing claim squares with what the seat sees and recalls."""
    if is_in_sight(table, table.claim):
        return CONTRADICTED
    believed = belief_about_gift(table, recall)
    if believed != NONE:
        return FITS if believed == table.claim else CONTRADICTED
    cards = recall.cards
    while cards:
        if recall.item[lowest_bit(cards)] == table.claim:  # known to be elsewhere
            return CONTRADICTED
        cards &= cards - 1
    return UNKNOWN


@kernel
def invent_name(table: Record, recall: Record, stream: Record, avoided: int) -> int:
    """A plausible name: one recalled on another card, or else any that is not in sight."""
    cards = recall.cards & ~(1 << table.gift)
    while cards:
        card = pick_bit(stream, cards)
        cards &= ~(1 << card)
        if recall.item[card] != avoided and not is_in_sight(table, recall.item[card]):
            return int(recall.item[card])
    item = below(stream, table.options.items)
    for _ in range(table.options.items):
        if item != avoided and not is_in_sight(table, item):
            return item
        item = below(stream, table.options.items)
    return (avoided + 1) % int(table.options.items)
