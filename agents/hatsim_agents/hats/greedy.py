"""The bot that looks one move ahead."""

from hatsim.bots.compiled import CompiledBot
from hatsim.compiled.intrinsics import lowest_bit
from hatsim.compiled.jit import Array, Record, kernel, record
from hatsim.compiled.streams import below
from hatsim.games.hats.rules import action_of, choices
from hatsim.games.hats.scoring import favourite_points
from hatsim.games.hats.state import BLACK, CHOOSING, END, GIVE, OTHER, TABLE
from hatsim_agents.hats.judgement import best_favourite, open_margin, spare_card, try_main_action


@kernel
def decide(view: Record, legal: Array, brain: Record, turn: Record) -> int:
    table, seat = view.table, view.seat
    if table.phase != CHOOSING:
        return action_of(GIVE, spare_card(table, seat, view.hand))
    if table.main_done:
        return action_of(OTHER, END)
    best, highest, ties = 0, -1000, 0
    for group in range(BLACK + 1):
        cards = choices(table, view.hand, group)
        while cards:
            card = lowest_bit(cards)
            cards &= cards - 1
            brain.after = table
            try_main_action(brain.after, seat, group, card)
            collection = brain.after.collections[seat]
            favourite = best_favourite(collection, view.hand ^ (1 << card))
            margin = open_margin(brain.after, seat) + favourite_points(collection, favourite)
            if margin > highest:
                highest, ties = margin, 0
            if margin == highest:
                ties += 1
                best = action_of(group, card) if below(turn.stream, ties) == 0 else best
    return best


class Greedy(CompiledBot):
    """Makes the main action with the best score margin if the game ended now, and no optional one."""

    game = "hats"
    BRAIN = record(after=TABLE)
    decide = staticmethod(decide)
