"""Heuristics shared by the Hats bots: the favourite to keep, the card to give up and a move's margin."""

from hatsim.games.hats.cards import CARDS, TYPES, of_type, value_of
from hatsim.games.hats.moves import exchange
from hatsim.games.hats.scoring import cookie_holder, favourite_points, open_points
from hatsim.games.hats.state import BLACK
from hatsim.sdk import Record, inlined, kernel, lowest_bit


@inlined
def best_favourite(collection: int, hand: int) -> int:
    """The card that would score most as the last in hand. In each type that is the lowest."""
    best, most = CARDS, -CARDS
    for kind in range(TYPES):
        if of_type(hand, kind):
            card = lowest_bit(of_type(hand, kind))
            if favourite_points(collection, card) > most:
                best, most = card, favourite_points(collection, card)
    return best


@kernel
def spare_card(public: Record, seat: int, hand: int) -> int:
    """The card to give up: the lowest, which can take the fewest cards, other than the favourite."""
    spare = best_favourite(public.collections[seat], hand)
    cards, lowest = hand ^ (1 << spare), CARDS
    while cards:
        if value_of(lowest_bit(cards)) < lowest:
            spare, lowest = lowest_bit(cards), value_of(lowest_bit(cards))
        cards &= cards - 1
    return spare


@inlined
def try_main_action(after: Record, seat: int, group: int, card: int) -> None:
    """Applies a main action to `after`, a copy of the public state."""
    if group == BLACK:
        after.black_hats[seat] += 1
    else:
        exchange(after, seat, card, group)


@kernel
def open_margin(public: Record, seat: int) -> int:
    """The visible points of a seat's side minus those of the best other side."""
    cookie = cookie_holder(public)
    own = rival = 0
    for side in range(public.sides):
        total = 0
        for member in range(side, public.players, public.sides):
            total += open_points(public, member, cookie)
        if side == seat % public.sides:
            own = total
        else:
            rival = max(rival, total)
    return own - rival
