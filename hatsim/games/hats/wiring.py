"""Maps each action to the observation features that the learner's shared scorer reads for it."""

import numpy as np

from hatsim.engine.layout import Layout
from hatsim.engine.training import PADDING, Wiring
from hatsim.games.hats.cards import CARDS, VALUES
from hatsim.games.hats.state import ACTIONS, BLACK, END, MAX_SPACES, OTHER


def wiring(layout: Layout) -> Wiring:
    """An action reads the features of its card's type, of its space and of the game's progress."""
    indices = {
        name: np.arange(layout.size)[part].reshape(layout.shapes[name])
        for name, part in layout.slices.items()
    }
    types, spaces = indices["type_facts"], indices["space_facts"]
    common = np.concatenate([indices[name] for name in ("turn", "main_done", "variety", "black_hats")])
    reads = np.full((ACTIONS, len(common) + types.shape[1] + spaces.shape[1] + 1), PADDING)
    traits = np.zeros((ACTIONS, OTHER - BLACK + 5), np.float32)
    for action in range(1, ACTIONS):
        group, card = divmod(action - 1, CARDS)
        kind, value = divmod(card, VALUES)
        own, of_type, of_space, same_type = np.split(
            reads[action], np.cumsum([len(common), types.shape[1], spaces.shape[1]])
        )
        own[:] = common
        if group != OTHER and kind < len(types):
            of_type[:] = types[kind]
            if group < len(spaces):
                of_space[:], same_type[:] = spaces[group], indices["space_types"][group, kind]
        is_exchange = group < BLACK
        traits[action, :3] = (value + 1) / VALUES, (group + 1) / MAX_SPACES if is_exchange else 0, is_exchange
        traits[action, 3:] = (*(np.arange(BLACK, OTHER + 1) == group), (group, card) == (OTHER, END))
    return Wiring(reads, traits)
