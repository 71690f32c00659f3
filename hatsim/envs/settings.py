"""What all environments take and offer, whatever their API."""

from collections.abc import Sequence
from functools import cached_property
from typing import Any

import numpy as np
from gymnasium import spaces

from hatsim.compiled.jit import Array
from hatsim.engine.setup import Setup, make_setup
from hatsim.game import Game
from hatsim.parameters import one_of

ON_ILLEGAL = ("raise", "forfeit", "substitute")


class Adapter:
    """The base of the environments: the game's setup, rewards, and names for slices and actions."""

    def _configure(
        self,
        game: object,
        settings: dict[str, Any],
        reward: str | None,
        on_illegal: str,
        own_keywords: Sequence[str],
    ) -> None:
        self._setup: Setup = make_setup(game, settings, ("reward", "on_illegal", *own_keywords))
        self.reward = one_of(
            "reward", self._setup.definition.default_reward if reward is None else reward, ("win", "score")
        )
        self.on_illegal = one_of("on_illegal value", on_illegal, ON_ILLEGAL)
        self._pays_points = self.reward == "score"

    @property
    def options(self) -> dict[str, Any]:
        """The game's options, defaults included."""
        return self._setup.options.model_dump()

    @property
    def observation_layout(self) -> dict[str, slice]:
        """Where each named part lies in an observation."""
        return dict(self._setup.layout.slices)

    @property
    def observation_shapes(self) -> dict[str, tuple[int, ...]]:
        """The shape to give each part."""
        return dict(self._setup.layout.shapes)

    @cached_property
    def _namer(self) -> Game:
        return Game._undealt(self._setup, 0)

    def action_name(self, action: int) -> str:
        return self._namer.action_name(action)

    def action_number(self, move: str) -> int:
        return self._namer.action_number(move)

    def _tensor_space(self) -> spaces.Box:
        layout = self._setup.layout
        return spaces.Box(layout.low, layout.high, dtype=layout.dtype.type)

    def _observation_space(self) -> spaces.Dict:
        mask = spaces.Box(0, 1, (self._setup.action_count,), np.int8)
        return spaces.Dict({"observation": self._tensor_space(), "action_mask": mask})

    def _truth(self, state: Any) -> dict[str, Array]:
        parts = self._setup.definition.truth(state, self._setup.options)
        return {name: np.ravel(part) for name, part in parts.items()}

    def _state_of(self, state: Any) -> Array:
        return np.concatenate(list(self._truth(state).values()), dtype=np.float32)

    @cached_property
    def state_layout(self) -> dict[str, slice]:
        """Where each named part lies in `state()`."""
        game = Game._undealt(self._setup, 0)
        game._deal()
        layout, start = {}, 0
        for name, part in self._truth(game._states[0]).items():
            layout[name] = slice(start, start + len(part))
            start += len(part)
        return layout

    @cached_property
    def state_space(self) -> spaces.Box:
        return spaces.Box(0, 1, (max(part.stop for part in self.state_layout.values()),), np.float32)
