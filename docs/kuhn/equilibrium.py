"""One of Kuhn's equilibria: that in which the starter bluffs with the jack one time in three."""

from typing import Any

import numpy as np

# By the betting so far: the chance of a bet, or of calling one, with each card.
BETS = {
    (): {"jack": 1 / 3, "queen": 0, "king": 1},
    ("pass",): {"jack": 1 / 3, "queen": 0, "king": 1},
    ("bet",): {"jack": 0, "queen": 1 / 3, "king": 1},
    ("pass", "bet"): {"jack": 0, "queen": 2 / 3, "king": 1},
}


class Equilibrium:
    def act(self, view: Any, rng: np.random.Generator) -> str:
        return "bet" if rng.random() < BETS[view.betting][view.card] else "pass"
