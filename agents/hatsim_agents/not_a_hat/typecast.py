"""The opponent of the suite's `bluffing`: `selfplay`, with a hidden leaning that lasts for a game."""

from typing import ClassVar, Literal, NamedTuple

import numpy as np
from pydantic import Field

from hatsim.games.not_a_hat.options import Options
from hatsim.games.not_a_hat.relative import action_names
from hatsim.games.not_a_hat.state import FIRST_CLAIM, REFUSE
from hatsim.sdk import Array, Parameters
from hatsim.sdk.agents import Sampling
from hatsim_agents.policies.trained import SelfPlay

TypeName = Literal["trusting", "doubting", "lying", "selfplay"]


class Leaning(NamedTuple):
    """Whether a type leans towards a move (1), away from it (-1), or neither."""

    to_lie: int
    to_refuse: int


TYPES: dict[TypeName, Leaning] = {
    "trusting": Leaning(to_lie=-1, to_refuse=-1),
    "doubting": Leaning(to_lie=-1, to_refuse=1),
    "lying": Leaning(to_lie=1, to_refuse=0),
    "selfplay": Leaning(to_lie=0, to_refuse=0),
}
TILT = 4.0
"""What a leaning adds to a logit. It settles a close choice, and seldom overturns a clear one."""


def _tilts_of(leaning: Leaning) -> Array:
    """Returns what a type adds to the logit of each relative action."""
    names = action_names(Options.model_validate({"players": 4}))
    tilts = np.zeros(len(names))
    tilts[REFUSE] = TILT * leaning.to_refuse
    for action in range(FIRST_CLAIM, len(names)):
        if not names[action].startswith("point gift"):
            tilts[action] = TILT * leaning.to_lie
    return tilts


class Typecast(SelfPlay):
    """Plays as selfplay does, but each seat secretly draws a type for the game, which settles its close
    choices: trusting, doubting, lying, or selfplay unchanged."""

    class TypeSettings(Sampling):
        types: list[TypeName] = Field(list(TYPES), min_length=1, description="the types that it draws from")

    Settings: ClassVar[type[Parameters]] = TypeSettings
    name = "typecast"
    is_fixture = True

    def __init__(self, **parameters: object) -> None:
        super().__init__(**parameters)
        self._tilts = np.stack([_tilts_of(TYPES[name]) for name in self.settings.types])

    @property
    def hidden_size(self) -> int:
        """Its state is its type's place in `types`, counted from 1, or 0 before its first move."""
        return 1

    def choose(
        self, observations: Array, masks: Array, hidden_states: Array, fractions: Array
    ) -> tuple[Array, Array]:
        # One random fraction gives two independent draws: the part that it falls in, and where in that part.
        remainders, drawn = np.modf(fractions * len(self._tilts))
        is_new = hidden_states[:, 0] == 0
        types = np.where(is_new, drawn + 1, hidden_states[:, 0]).astype(np.int64)
        logits, _ = self.logits(observations, masks, hidden_states[:, :0])
        actions = self.sample(logits + self._tilts[types - 1], masks, remainders)
        return actions, types[:, None].astype(np.float32)
