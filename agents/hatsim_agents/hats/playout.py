"""A fast rollout policy for search."""

from hatsim.games.hats.cards import space_count, takers, type_of, value_of
from hatsim.games.hats.moves import action_of, apply
from hatsim.games.hats.state import BLACK, CHOOSING, END, GIVE, OTHER
from hatsim.sdk import NONE, PLAYING, Record, below, inlined, kernel, pick_bit
from hatsim_agents.hats.judgement import best_favourite

NOISE = 4
"""The range of the random points added to each exchange, so that playouts differ."""


@inlined
def _quick_action(public: Record, hand: int, stream: Record) -> int:
    """Keeps the best favourite and collects its type where it can."""
    if public.main_done and public.phase == CHOOSING:
        return action_of(OTHER, END)
    favourite = best_favourite(public.collections[public.to_move], hand)
    others = hand ^ (1 << favourite)
    if public.phase != CHOOSING:
        return action_of(GIVE, pick_bit(stream, others or hand))
    group, cards, most = BLACK, others, -1
    for space in range(space_count(public.players)):
        card = public.spaces[space]
        gain = below(stream, NOISE) + value_of(card) * (type_of(card) == type_of(favourite))
        if gain > most and others & takers(card):
            group, cards, most = space, others & takers(card), gain
    return action_of(group, pick_bit(stream, cards))


@kernel
def play_out(public: Record, hidden: Record, stream: Record) -> None:
    while public.status == PLAYING:
        apply(public, hidden, _quick_action(public, hidden.hands[public.to_move], stream), stream, NONE)
