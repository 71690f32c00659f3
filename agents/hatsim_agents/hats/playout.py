"""Quick play to the end of a game, for search."""

from hatsim.compiled.jit import Record, inlined, kernel
from hatsim.compiled.streams import below, pick_bit
from hatsim.engine.parts import NONE, PLAYING
from hatsim.games.hats.cards import space_count, takers, type_of, value_of
from hatsim.games.hats.rules import action_of, apply
from hatsim.games.hats.state import BLACK, CHOOSING, END, GIVE, OTHER
from hatsim_agents.hats.judgement import best_favourite

WHIM = 4
"""The range of the random points added to each exchange, so that playouts differ."""


@inlined
def _quick_action(table: Record, hand: int, stream: Record) -> int:
    """Keeps the best favourite and collects its type where it can."""
    if table.main_done and table.phase == CHOOSING:
        return action_of(OTHER, END)
    favourite = best_favourite(table.collections[table.to_move], hand)
    others = hand ^ (1 << favourite)
    if table.phase != CHOOSING:
        return action_of(GIVE, pick_bit(stream, others or hand))
    group, cards, most = BLACK, others, -1
    for space in range(space_count(table.players)):
        card = table.spaces[space]
        gain = below(stream, WHIM) + value_of(card) * (type_of(card) == type_of(favourite))
        if gain > most and others & takers(card):
            group, cards, most = space, others & takers(card), gain
    return action_of(group, pick_bit(stream, cards))


@kernel
def play_out(table: Record, hidden: Record, stream: Record) -> None:
    while table.status == PLAYING:
        apply(table, hidden, _quick_action(table, hidden.hands[table.to_move], stream), stream, NONE)
