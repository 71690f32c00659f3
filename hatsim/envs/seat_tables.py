"""Many single-seat tables, in the compiled loop if their bots allow it, with the same games either way."""

import copy
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from hatsim.bots.compiled import states_and_addresses
from hatsim.bots.tensor import TensorSeats, runs_in_batches
from hatsim.compiled.jit import Array, duplicate
from hatsim.core.session import Session
from hatsim.engine.single_agent_loop import AGENT_TABLE, ANSWER, LEAVE, MOVE, RESTART, single_agent_loop
from hatsim.engine.state import DECISION, NONE
from hatsim.engine.training import HiddenCards
from hatsim.envs.adapters import table_of
from hatsim.envs.batch import MAX_TABLES, action_array, tables_must_fit
from hatsim.envs.illegal import are_illegal, refusal
from hatsim.envs.single_seat import SeatEnv
from hatsim.util.errors import BotError, HatsimError, InputError
from hatsim.util.parameters import as_integer, seed_key, whole_number


def refuse_record(options: dict[str, Any] | None) -> None:
    if (options or {}).get("record") is not None:
        raise InputError("only a single environment starts from a record")


class SeatTables:
    """Its arrays are overwritten by each call. `agents` holds each table's seat, rewards and end flags."""

    def __init__(self, model: SeatEnv, count: int, max_episode_steps: int | None = None) -> None:
        self.model, self.count = model, whole_number("num_envs", count, 1, MAX_TABLES)
        self._step_limit = (
            None
            if max_episode_steps is None or as_integer(max_episode_steps) == -1  # as in `gymnasium.make`
            else whole_number("max_episode_steps", max_episode_steps, 1, 2**62)
        )
        self._steps = np.zeros(self.count, np.int64)
        first = table_of(model)
        self.setup, self.opponents, self._settings = first.settings.setup, first.opponents, first.settings
        setup, opponents = self.setup, self.opponents
        tables_must_fit(setup, self.count, copies=2)
        self.agents = np.zeros(self.count, AGENT_TABLE)
        self.observations = np.zeros((self.count, setup.layout.size), setup.layout.dtype)
        self.masks = np.zeros((self.count, setup.env_action_count), np.int8)
        self._moves = setup.new_relative_moves(self.count)
        self._is_running = False
        self.envs: list[SeatEnv] = []
        if model.render_mode or setup.is_python or not all(map(runs_in_batches, opponents.bots)):
            shared = (
                opponents,
                opponents.bots,
                model.observation_space,
                model.action_space,
                self._settings.watch,
            )
            self.envs = [copy.deepcopy(model, {id(part): part for part in shared}) for _ in range(self.count)]
            return
        self._blanks, self._action_counts = opponents.setups.blanks()
        initial_states, _ = states_and_addresses(opponents.bots, setup)
        tables_must_fit(setup, self.count, copies=2, bot_bytes=setup.players * initial_states.shape[1])
        self._states = setup.new_states(self.count)
        self._bot_states = np.zeros((self.count, setup.players, initial_states.shape[1]), np.uint8)
        self._tensor_seats = TensorSeats(opponents.bots, opponents.setups, self.count)

    def __setstate__(self, state: dict[str, Any]) -> None:
        # Compiled code needs arrays that are aligned and its own, which a pickle does not promise.
        vars(self).update(
            state, **{key: duplicate(part) for key, part in state.items() if isinstance(part, np.ndarray)}
        )

    @property
    def ended(self) -> Array:
        return np.asarray(self.agents["terminated"] | self.agents["truncated"])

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
                self.agents["seed"][table], self.agents["number"][table] = seed_key(seed[table]), 0
        self.restart(chosen)
        self._is_running = True

    def restart(self, chosen: Array) -> None:
        self._advance(np.where(chosen, RESTART, LEAVE), np.zeros(self.count, np.int64))
        if self._step_limit:
            self._steps = np.where(chosen, 0, self._steps)

    def step(self, given: Any) -> None:
        """A table that ended in the last step ignores its action and starts a new game."""
        if not self._is_running:
            raise HatsimError("call reset() first")
        actions, ended = action_array(given, self.count), self.ended
        if self.model.on_illegal == "raise":
            for table in np.flatnonzero(are_illegal(self.masks, actions) & ~ended).tolist():
                reason = self._settings.actions.why_illegal(self.session_at(table), actions[table])
                raise refusal(f"table {table}, action {actions[table]}: {reason}")
        elif self.model.on_illegal == "substitute" and not self.envs:  # those count their own
            self._settings.watch.count_tables(self.masks, actions, ended)
        self._advance(np.where(ended, RESTART, MOVE), actions)
        if self._step_limit:
            self._steps = np.where(ended, 0, self._steps + 1)
            self.agents["truncated"] |= self._steps >= self._step_limit

    def session_at(self, table: int) -> Session:
        if not self.agents["number"][table]:
            raise HatsimError("call reset() first")
        if self.envs:
            return table_of(self.envs[table]).session
        line_up = self.agents["line_up"][table, : self.setup.players].tolist()
        return Session.of_state(self.opponents.setups.of(line_up), self._states[table : table + 1])

    def _advance(self, orders: Array, actions: Array) -> None:
        if self.envs:
            for table in np.flatnonzero(orders != LEAVE).tolist():
                self._advance_in_python(table, orders[table], int(actions[table]))
            return
        self._tensor_seats.restart(orders == RESTART)
        self._advance_compiled(orders, actions)
        while self._tensor_seats and len(waiting := np.flatnonzero(self.agents["asked"] != NONE)):
            orders, actions = np.full(self.count, LEAVE), np.zeros(self.count, np.int64)
            if (answers := self._tensor_seats.answers(self._states, self.agents, waiting)) is None:
                self._is_running = False
                raise BotError("a network among the opponents gave logits that are not finite")
            orders[waiting], actions[waiting] = ANSWER, answers
            self._advance_compiled(orders, actions)

    def _advance_compiled(self, orders: Array, actions: Array) -> None:
        settings, setup = self._settings, self.setup
        initial_states, addresses = states_and_addresses(self.opponents.bots, setup)
        failed = single_agent_loop(setup.rules, setup.encoding.encoding)(
            *(self._states, self.agents, self.masks, self._moves, self.observations),
            *(orders.astype(np.int64), actions),
            *(settings.pays_points, settings.on_illegal == "forfeit", self.opponents.seatings),
            *(self._blanks, self._action_counts, addresses, initial_states, self._bot_states),
            *(setup.new_view(), setup.layout.offsets, np.zeros(1, DECISION)),
            np.zeros(max(self._action_counts.max(), setup.env_action_count), np.int8),
        )
        if failed != NONE:
            self._is_running = False
            bot = self.agents["line_up"][failed, self.session_at(failed).mover]
            raise BotError(f"the bot {self.opponents.labels[bot]!r} moved illegally at table {failed}")

    def _advance_in_python(self, table: int, order: int, action: int) -> None:
        env, agent = self.envs[table], self.agents[table]
        own = table_of(env)
        agent["rewards"] = agent["terminated"] = agent["truncated"] = 0
        if order == RESTART:
            own.reset(None if agent["number"] else int(agent["seed"]))
            agent["number"] += 1
        else:
            agent["rewards"][: self.setup.players] = own.step(action)
            agent["terminated"], agent["truncated"] = own.ending()
        agent["seat"], agent["illegal_moves"] = own.seat, own.illegal_moves[own.seat]
        self.observations[table], self.masks[table] = own.session.observation(own.seat), own.own_mask()
        if env.render_mode == "human":
            env.render()

    def hidden_cards(self) -> HiddenCards:
        """The true face-down cards as each learner counts positions: targets to train on, never an input."""
        if not self._is_running:
            raise HatsimError("call reset() first")
        if self.envs:
            return HiddenCards(*map(np.stack, zip(*(env.hidden_cards() for env in self.envs), strict=True)))
        return self.setup.hidden_cards(self._states, self.agents["seat"])

    def own_rewards(self) -> Array:
        return np.asarray(self.agents["rewards"][np.arange(self.count), self.agents["seat"]])

    def copy_observations(self, rows: Any = slice(None)) -> Any:
        """Fresh arrays, in the form of the observation space."""
        tensors = self.observations[rows].copy()
        return (
            tensors
            if isinstance(self.model.observation_space, Box)
            else {"observation": tensors, "action_mask": self.masks[rows].copy()}
        )

    def info(self, rows: Any = slice(None)) -> dict[str, Any]:
        return {name: self.agents[name][rows].copy() for name in ("seat", "illegal_moves")}
