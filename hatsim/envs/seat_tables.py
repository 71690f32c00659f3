"""Many single-seat tables, in the compiled loop if their bots allow it, with the same games either way."""

import copy
from typing import Any

import numpy as np

from hatsim.bots.compiled import brains_and_addresses, runs_compiled
from hatsim.compiled.jit import Array, duplicate
from hatsim.engine.parts import NONE, TURN
from hatsim.engine.solo import LEARNER, LEAVE, MOVE, RESTART, SOLO, solo_player
from hatsim.envs.batch import MAX_TABLES, action_array
from hatsim.envs.single_seat import SeatEnv
from hatsim.errors import BotError, HatsimError, IllegalMoveError, InputError
from hatsim.game import Game
from hatsim.parameters import seed_key, whole_number


def refuse_record(options: dict[str, Any] | None) -> None:
    if (options or {}).get("record") is not None:
        raise InputError("only a single environment starts from a record")


class SeatTables:
    """Its arrays are overwritten by each call. `solos` holds each table's seat, rewards and end flags."""

    def __init__(self, model: SeatEnv, count: int) -> None:
        self.model, self.count = model, whole_number("num_envs", count, 1, MAX_TABLES)
        setup, opposition = model._setup, model._opposition
        self.solos = np.zeros(self.count, SOLO)
        self.observations = np.zeros((self.count, setup.layout.size), setup.layout.dtype)
        self.masks = np.zeros((self.count, setup.action_count), np.int8)
        self._is_running = False
        self.envs: list[SeatEnv] = []
        if model.render_mode or setup.is_hosted or not all(map(runs_compiled, opposition.bots)):
            shared = (opposition, opposition.bots, model.observation_space, model.action_space)
            self.envs = [copy.deepcopy(model, {id(part): part for part in shared}) for _ in range(self.count)]
            return
        line_ups = np.where(np.eye(setup.players), LEARNER, 0).tolist()
        self._blank_states = np.ndarray(
            setup.players,
            setup.definition.kernels.STATE,
            np.concatenate([opposition.setups.of(seats).new_states(1).view(np.uint8) for seats in line_ups]),
        )
        self._states = setup.new_states(self.count)
        blank_brains, _ = brains_and_addresses(opposition.bots, setup)
        self._brains = np.zeros((self.count, setup.players, blank_brains.shape[1]), np.uint8)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Compiled code needs arrays that are aligned and its own, which a pickle does not promise.
        vars(self).update(
            state, **{key: duplicate(part) for key, part in state.items() if isinstance(part, np.ndarray)}
        )

    @property
    def ended(self) -> Array:
        return np.asarray(self.solos["terminated"] | self.solos["truncated"])

    def reset(self, seed: Any = None, chosen: Array | None = None) -> None:
        """Table i plays the games of seed + i, unless there is a seed for each."""
        if seed is None and not self._is_running:
            seed = seed_key(None)
        if not isinstance(seed, list | tuple):
            seed = (
                [None] * self.count
                if seed is None
                else [(seed_key(seed) + i) % 2**64 for i in range(self.count)]
            )
        if len(seed) != self.count:
            raise InputError(f"reset takes one seed or {self.count}, not {len(seed)}")
        chosen = np.ones(self.count, np.bool_) if chosen is None or not self._is_running else chosen
        for table in np.flatnonzero(chosen).tolist():
            if seed[table] is not None or not self._is_running:
                self.solos["seed"][table], self.solos["number"][table] = seed_key(seed[table]), 0
        self.restart(chosen)
        self._is_running = True

    def restart(self, chosen: Array) -> None:
        self._advance(np.where(chosen, RESTART, LEAVE), np.zeros(self.count, np.int64))

    def step(self, given: Any) -> None:
        """A table that ended in the last step ignores its action and starts a new game."""
        if not self._is_running:
            raise HatsimError("call reset() first")
        actions, ended = action_array(given, self.count), self.ended
        if self.model.on_illegal == "raise":
            inside = np.clip(actions, 0, self.masks.shape[1] - 1)
            is_legal = (inside == actions) & (self.masks[np.arange(self.count), inside] != 0)
            for table in np.flatnonzero(~is_legal & ~ended).tolist():
                game = self.game_at(table)
                raise IllegalMoveError(
                    f"table {table}, action {actions[table]}: {game._why_not(actions[table])}"
                )
        self._advance(np.where(ended, RESTART, MOVE), actions)

    def game_at(self, table: int) -> Game:
        if not self.solos["number"][table]:
            raise HatsimError("call reset() first")
        if self.envs:
            return self.envs[table].game
        line_up = self.solos["line_up"][table, : self.model._setup.players].tolist()
        return Game._holding(self.model._opposition.setups.of(line_up), self._states[table : table + 1])

    def _advance(self, orders: Array, actions: Array) -> None:
        if self.envs:
            for table in np.flatnonzero(orders != LEAVE).tolist():
                self._advance_in_python(table, orders[table], int(actions[table]))
            return
        model, setup = self.model, self.model._setup
        blank_brains, addresses = brains_and_addresses(model._opposition.bots, setup)
        failed = solo_player(setup.definition.kernels, setup.encoding.encoding)(
            *(self._states, self.solos, self.masks, self.observations, orders.astype(np.int64), actions),
            *(model._pays_points, model.on_illegal == "forfeit", model._opposition.seatings),
            *(self._blank_states, addresses, blank_brains, self._brains),
            *(setup.new_view(), setup.layout.offsets, np.zeros(1, TURN)),
        )
        if failed != NONE:
            self._is_running = False
            bot = self.solos["line_up"][failed, self.game_at(failed)._mover]
            raise BotError(f"the bot {model._opposition.labels[bot]!r} moved illegally at table {failed}")

    def _advance_in_python(self, table: int, order: int, action: int) -> None:
        env, solo = self.envs[table], self.solos[table]
        solo["rewards"] = solo["terminated"] = solo["truncated"] = 0
        if order == RESTART:
            env.reset(seed=None if solo["number"] else int(solo["seed"]))
            solo["number"] += 1
        else:
            solo["rewards"][: env.game.players] = env._advance(action)
            solo["terminated"], solo["truncated"] = env._ending()
        solo["seat"], solo["illegal_moves"] = env.seat, env._illegal_moves[env.seat]
        self.observations[table], self.masks[table] = env.game.observation(env.seat), env._own_mask()

    def own_rewards(self) -> Array:
        return np.asarray(self.solos["rewards"][np.arange(self.count), self.solos["seat"]])

    def seen(self, rows: Any = slice(None)) -> Any:
        """Fresh arrays, in the form of the observation space."""
        tensors = self.observations[rows].copy()
        return (
            tensors if self.model._flat else {"observation": tensors, "action_mask": self.masks[rows].copy()}
        )

    def info(self, rows: Any = slice(None)) -> dict[str, Any]:
        return {name: self.solos[name][rows].copy() for name in ("seat", "illegal_moves")}
