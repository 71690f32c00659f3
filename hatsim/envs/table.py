"""What the environments of one table share: resets, illegal moves, rewards and rendering."""

from collections.abc import Mapping, Sequence
from typing import Any

import numpy as np
from gymnasium import spaces

from hatsim.bots.protocol import Decision
from hatsim.compiled.jit import Array
from hatsim.engine.parts import CAPPED, NOOP, PLAYING
from hatsim.engine.setup import Setup
from hatsim.envs.settings import Adapter
from hatsim.errors import HatsimError, IllegalMoveError, RecordError
from hatsim.game import Game
from hatsim.parameters import one_of, seed_key, whole_number
from hatsim.records import parse_record
from hatsim.replay import check_fit, replay_steps
from hatsim.view import seat_names

RENDER_MODES = ("ansi", "human", "rgb_array")


class TableAdapter(Adapter):
    def __init__(
        self,
        game: str,
        *,
        reward: str | None = None,
        on_illegal: str = "raise",
        render_mode: str | None = None,
        render_from: int | str = "mover",
        **settings: Any,
    ) -> None:
        self._configure(game, settings, reward, on_illegal, self._own_keywords())
        definition, players = self._setup.definition, self._setup.players
        self.render_mode = None if render_mode is None else one_of("render_mode", render_mode, RENDER_MODES)
        self._render_from: int | str = (
            one_of("render_from value", render_from, ("mover", "above"))
            if isinstance(render_from, str)
            else whole_number("render_from", render_from, 0, players - 1)
        )
        self.metadata = {
            "name": f"{definition.name}_v{definition.version}",
            "render_modes": list(RENDER_MODES),
            "render_fps": 2,
            "is_parallelizable": False,
        }
        self._game: Game | None = None
        self._paid: Array = np.zeros(players)
        self._illegal_moves = [0] * players

    def _own_keywords(self) -> Sequence[str]:
        return ("render_mode", "render_from")

    def _setup_for(self, seed: int, number: int) -> Setup:
        return self._setup

    def _usual_viewer(self) -> int:
        return self.game._mover

    @property
    def game(self) -> Game:
        """The game in progress, with its views and record. It holds the hidden cards: keep it from agents."""
        if self._game is None:
            raise HatsimError("call reset() first")
        return self._game

    @property
    def _namer(self) -> Game:
        return self._game or Game._undealt(self._setup, 0)

    def _new_game(self, seed: int | None, options: Mapping[str, Any] | None) -> None:
        last = self._game
        key, number = (last._seed, last._number + 1) if last and seed is None else (seed_key(seed), 0)
        record = (options or {}).get("record")
        # A record may be refused, and then the last game must still be whole.
        setup = self._setup_for(key, number)
        game = last if last and record is None and last._setup is setup else Game._undealt(setup, key)
        game._begin(key, number)
        if record is None:
            game._deal()
            self._paid = np.zeros(game.players)
        else:
            parsed = parse_record(record)
            check_fit(parsed, self._setup)
            for _ in replay_steps(game, parsed):
                pass
            if game.is_over:
                raise RecordError("the record's game is over; an environment starts from an unfinished one")
            self._paid = game._returns(self._pays_points)
        self._game = game
        self._illegal_moves = [0] * game.players

    def _move(self, action: int | str | Decision) -> None:
        """Plays the mover's action, or deals with it as `on_illegal` says."""
        game = self.game
        try:
            game.play(action)
        except IllegalMoveError:
            if self.on_illegal == "raise" or game.is_over:
                raise
            self._offend(game._mover)
            if self.on_illegal == "substitute":
                game.play(game.sample_action())

    def _offend(self, seat: int) -> None:
        self._illegal_moves[seat] += 1
        if self.on_illegal == "forfeit":
            self.game._forfeit(seat)

    def _new_rewards(self) -> list[float] | None:
        """Each seat's rewards since the last call; None if there can be none."""
        game = self.game
        if game._status == PLAYING and not self._pays_points:
            return None
        paid, self._paid = self._paid, game._returns(self._pays_points)
        rewards: list[float] = (self._paid - paid).tolist()
        return rewards

    def _ending(self) -> tuple[bool, bool]:
        """Terminated and truncated."""
        status = self.game._status
        return status not in (PLAYING, CAPPED), status == CAPPED

    def _info(self, seat: int) -> dict[str, Any]:
        return {} if self.on_illegal == "raise" else {"illegal_moves": self._illegal_moves[seat]}

    def _mask(self, seat: int, may_wait: bool) -> Array:
        game = self._game
        if game and game.to_move == seat:
            return game.action_mask()
        mask = np.zeros(self._setup.action_count, np.int8)
        mask[NOOP] = may_wait
        return mask

    def _observation(self, seat: int, may_wait: bool) -> dict[str, Array]:
        return {"observation": self.game.observation(seat), "action_mask": self._mask(seat, may_wait)}

    def state(self) -> Array:
        """The whole truth, for centralised critics."""
        return self._state_of(self.game._states[0])

    def render(self) -> Array | str | None:
        if self.render_mode is None:
            return None
        game, where = self.game, self._render_from
        view = game.view(where if isinstance(where, int) else self._usual_viewer())
        scene = view._scene(game._states[0] if where == "above" else None)
        if self.render_mode == "rgb_array":
            from hatsim.envs.picture import draw

            return draw(scene)
        if self.render_mode == "ansi":
            return str(scene)
        print(scene, end="\n\n")
        return None

    def _show(self) -> None:
        if self.render_mode == "human":
            self.render()

    def close(self) -> None:
        """There is nothing to release."""


class SeatActions(spaces.Discrete[np.int64]):
    """A seat's actions. With no mask given, `sample` picks one that is legal now."""

    def __init__(self, table: TableAdapter, seat: int) -> None:
        super().__init__(table._setup.action_count)
        self._table, self._seat = table, seat

    def sample(self, mask: Any = None, probability: Any = None) -> np.int64:
        if mask is None and probability is None and self._table._game:
            mask = self._table._mask(self._seat, may_wait=True)
        return super().sample(mask, probability)


class MultiAgentAdapter(TableAdapter):
    """A table whose seats are PettingZoo agents."""

    def __init__(self, game: str, **settings: Any) -> None:
        super().__init__(game, **settings)
        self.possible_agents = seat_names(self._setup.players)
        self.agents: list[str] = []
        self._seats = {agent: seat for seat, agent in enumerate(self.possible_agents)}
        self.observation_spaces: dict[str, spaces.Space[Any]] = {
            agent: self._observation_space() for agent in self._seats
        }
        self.action_spaces: dict[str, spaces.Space[Any]] = {
            agent: SeatActions(self, seat) for agent, seat in self._seats.items()
        }

    def observation_space(self, agent: str) -> spaces.Space[Any]:
        return self.observation_spaces[agent]

    def action_space(self, agent: str) -> spaces.Space[Any]:
        return self.action_spaces[agent]

    def _infos(self) -> dict[str, dict[str, Any]]:
        return {agent: self._info(seat) for agent, seat in self._seats.items()}
