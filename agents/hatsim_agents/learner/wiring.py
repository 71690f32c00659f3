"""Which values of an observation concern which action, for games in which many actions are alike.

One small network then scores all actions, so what it learns about one card holds for every card.
"""

from typing import NamedTuple

import numpy as np

from hatsim.compiled.jit import Array
from hatsim.engine.setup import Setup
from hatsim.errors import InputError
from hatsim.games.hats.cards import CARDS, VALUES
from hatsim.games.hats.state import BLACK, END, MAX_SPACES, OTHER

NOTHING = -1
"""In place of a place in the observation. It reads as zero."""


class Wiring(NamedTuple):
    reads: Array
    """By action, places in the observation."""
    traits: Array
    """By action, constants that say what it does."""


def wiring_of(setup: Setup) -> Wiring:
    if setup.definition.name != "hats":
        raise InputError(f"only hats can have a scorer, not {setup.definition.name}")
    return _hats(setup)


def _hats(setup: Setup) -> Wiring:
    """An action reads the facts of its card's type and of its space, and how far the game is."""
    layout = setup.layout
    places = {
        name: np.arange(layout.size)[part].reshape(layout.shapes[name])
        for name, part in layout.slices.items()
    }
    types, spaces = places["type_facts"], places["space_facts"]
    common = np.concatenate([places[name] for name in ("turn", "main_done", "variety", "black_hats")])
    reads = np.full((setup.action_count, len(common) + types.shape[1] + spaces.shape[1] + 1), NOTHING)
    traits = np.zeros((setup.action_count, OTHER - BLACK + 5), np.float32)
    for action in range(1, setup.action_count):
        group, card = divmod(action - 1, CARDS)
        kind, value = divmod(card, VALUES)
        own, of_type, of_space, same_type = np.split(
            reads[action], np.cumsum([len(common), types.shape[1], spaces.shape[1]])
        )
        own[:] = common
        if group != OTHER and kind < len(types):
            of_type[:] = types[kind]
            if group < len(spaces):
                of_space[:], same_type[:] = spaces[group], places["space_types"][group, kind]
        is_exchange = group < BLACK
        traits[action, :3] = (value + 1) / VALUES, is_exchange * (group + 1) / MAX_SPACES, is_exchange
        traits[action, 3:] = (*(np.arange(BLACK, OTHER + 1) == group), (group, card) == (OTHER, END))
    return Wiring(reads, traits)
