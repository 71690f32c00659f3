"""Sealed memories: for each decision, a seat's view renames all objects by a fresh secret permutation.

The permutation is a Fisher-Yates shuffle, run only as far as needed: first for the objects in the view, in
the order of their places, and then for the others. So the view does not depend on the true names at all.
"""

from hatsim.compiled.intrinsics import fill_bytes, lowest_bit
from hatsim.compiled.jit import Record, inlined, kernel
from hatsim.compiled.streams import FOR_SEALING, below, derive
from hatsim.engine.state import MAX_SEATS, NONE
from hatsim.games.not_a_hat.positions import position_count


@inlined
def _alias(seal: Record, item: int) -> int:
    """The item's name under the permutation, drawn now if it has none yet."""
    if item == NONE:
        return NONE
    if not seal.aliases[item]:
        index = below(seal.stream, seal.left)
        seal.left -= 1
        seal.aliases[item] = seal.unused[index] or index + 1
        seal.unused[index] = seal.unused[seal.left] or seal.left + 1
    return int(seal.aliases[item]) - 1


@kernel
def _rename(state: Record, seat: int, seal: Record, public: Record, recall: Record) -> None:
    """Starts the seat's present permutation in `seal`, and applies it to a copy of what the seat knows."""
    bookkeeping = state.bookkeeping
    fill_bytes(seal, 0)
    seal.stream.counter = derive(derive(bookkeeping.key, FOR_SEALING), bookkeeping.logged * MAX_SEATS + seat)
    seal.left = public.options.items
    public.shop_top, public.claim = _alias(seal, public.shop_top), _alias(seal, public.claim)
    for card in range(position_count(public)):
        public.face[card] = _alias(seal, public.face[card])
    for holder in range(public.players):
        first = holder * public.options.penalties
        for index in range(first, first + public.taken[holder]):
            public.penalty_items[index] = _alias(seal, public.penalty_items[index])
    cards = recall.cards
    while cards:
        card = lowest_bit(cards)
        cards &= cards - 1
        recall.item[card] = _alias(seal, recall.item[card])


@inlined
def seal_view(state: Record, view: Record) -> None:
    _rename(state, view.seat, view.seal, view.public, view.recall)
    fill_bytes(view.seal, 0)  # the view is handed to the bot


@inlined
def _index_of_unused(seal: Record, alias: int) -> int:
    """Where the alias lies among those not yet drawn, or NONE."""
    if alias < seal.left and not seal.unused[alias]:
        return alias
    for index in range(seal.left):
        if seal.unused[index] == alias + 1:
            return index
    return NONE


@kernel
def true_item(state: Record, alias: int) -> int:
    """The item that a sealed mover's present view calls `alias`."""
    scratch, seat = state.unsealing, state.public.to_move
    scratch.public, scratch.recall = state.public, state.memories[seat].recall
    seal = scratch.seal
    _rename(state, seat, seal, scratch.public, scratch.recall)
    wanted, item = _index_of_unused(seal, alias), 0
    if wanted == NONE:
        while seal.aliases[item] != alias + 1:
            item += 1
        return item
    # The rest of the shuffle, following the one alias only.
    left = seal.left
    for item in range(state.public.options.items):
        if not seal.aliases[item]:
            index = below(seal.stream, left)
            left -= 1
            if index == wanted:
                break
            if wanted == left:
                wanted = index
    return item
