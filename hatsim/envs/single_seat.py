"""Gymnasium's API: one seat is the learner's, and bots take the others."""

from collections.abc import Sequence
from typing import Any

import gymnasium
import numpy as np
from gymnasium import spaces

from hatsim.bots.seats import Seats
from hatsim.compiled.jit import Array
from hatsim.engine.setup import Setup
from hatsim.engine.solo import LEARNER
from hatsim.envs.opposition import Opposition
from hatsim.envs.parallel import is_wait
from hatsim.envs.table import RENDER_MODES, TableAdapter
from hatsim.errors import HatsimError, IllegalMoveError


class SeatEnv(TableAdapter, gymnasium.Env[Any, Any]):
    metadata = {"render_modes": list(RENDER_MODES), "render_fps": 2}  # noqa: RUF012 - as Gymnasium has it

    def __init__(
        self,
        game: str = "not_a_hat",
        *,
        opponents: Any = None,
        pool: Any = None,
        partner: Any = None,
        seat: int | None = None,
        flat: bool = False,
        **settings: Any,
    ) -> None:
        super().__init__(game, **settings)
        self._opposition = Opposition(self._setup, opponents, pool, partner, seat)
        self._seats = Seats(self._opposition.bots, self._opposition.labels)
        self._flat = bool(flat)
        self.observation_space = self._tensor_space() if flat else self._observation_space()
        self.action_space = spaces.Discrete(self._setup.action_count)
        self._line_up: list[int] = [LEARNER]
        self._is_paid_off = False

    def _own_keywords(self) -> Sequence[str]:
        return (*super()._own_keywords(), "opponents", "pool", "partner", "seat", "flat")

    @property
    def seat(self) -> int:
        """The learner's, in this game."""
        return self._line_up.index(LEARNER)

    def _setup_for(self, seed: int, number: int) -> Setup:
        return self._opposition.setups.of(self._opposition.line_up(seed, number))

    def reset(
        self, *, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Any, dict[str, Any]]:
        """The game may end before the learner's first turn. One step with `noop` then pays for it."""
        self._new_game(seed, options)
        super().reset(seed=None if seed is None else int(seed))
        game = self.game
        self._line_up, self._is_paid_off = self._opposition.line_up(game._seed, game._number), False
        self._seats.begin(game, self._line_up)
        self._let_bots_move()
        return self._seen(), self._seat_info()

    def step(self, action: Any) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        reward = self._advance(action)[self.seat]
        return self._seen(), reward, *self._ending(), self._seat_info()

    def _advance(self, action: Any) -> list[float]:
        """Returns every seat's reward."""
        game = self.game
        if self._is_paid_off:
            raise IllegalMoveError("the game is over; call reset()")
        if not game.is_over:
            self._move(action)
        elif not is_wait(action):
            if self.on_illegal == "raise":
                raise IllegalMoveError(
                    "the game ended before this seat's turn, so its one action is noop (0)"
                )
            self._illegal_moves[self.seat] += 1
        self._let_bots_move()
        self._is_paid_off = game.is_over
        return self._new_rewards() or [0.0] * game.players

    def _let_bots_move(self) -> None:
        game, seat = self.game, self.seat
        try:
            while game.to_move not in (None, seat):
                self._seats.play(game)
        except HatsimError as error:
            self._seats.blame_memory(game, error)
        self._show()

    def _own_mask(self) -> Array:
        # A bot's memory model may give the table actions that the learner lacks.
        return self._mask(self.seat, may_wait=True)[: self._setup.action_count]

    def action_masks(self) -> Array:
        """The legal actions as booleans, under the name that sb3-contrib calls."""
        return self._own_mask().astype(np.bool_)

    def _seen(self) -> Any:
        tensor = self.game.observation(self.seat)
        return tensor if self._flat else {"observation": tensor, "action_mask": self._own_mask()}

    def _seat_info(self) -> dict[str, Any]:
        return {"seat": self.seat, "illegal_moves": self._illegal_moves[self.seat]}

    def render(self) -> Any:  # Gymnasium's versions annotate it differently
        return super().render()

    def _usual_viewer(self) -> int:
        return self.seat
