"""Collects rollouts from many tables, in self-play or against bots."""

import copy
import time
from typing import Any

import numpy as np
import torch

from hatsim.sdk import Array
from hatsim_agents.learner.buffer import OPEN, RolloutBuffer
from hatsim_agents.learner.settings import PPOConfig
from hatsim_agents.learner.tables import Tables, shaped
from hatsim_agents.policies.spec import NetworkSpec

LEARNER = -1
"""Marks a seat that the network in training plays. Other seats hold an index into the snapshot pool."""


def sample(log_probs: Array, rng: np.random.Generator) -> Array:
    cumulative_probs = np.exp(log_probs).cumsum(axis=1)
    thresholds = rng.random((len(log_probs), 1)) * cumulative_probs[:, -1:]
    return np.asarray((cumulative_probs > thresholds).argmax(axis=1))


class Rollouts:
    """Fills `buffer` with the learner's decisions. In self-play, `pool` holds its past snapshots."""

    def __init__(self, tables: Tables, network: Any, config: PPOConfig, rng: np.random.Generator) -> None:
        self._tables, self._network, self._config, self._rng = tables, network, config, rng
        setup = tables.setup
        seats, self._sides = (tables.env.num_envs, setup.players), setup.options.sides
        capacity = tables.env.num_envs * (config.horizon + setup.players)
        sizes = setup.layout.size, setup.env_action_count, network.hidden_state_size
        cards = NetworkSpec(setup).cards if config.auxiliary else 0
        self.buffer = RolloutBuffer(capacity, seats, *sizes, cards, setup.layout.dtype)
        self.pool: list[Any] = []
        self.table_seconds = 0.0
        self._opponent = LEARNER
        self._controllers = np.full(seats, LEARNER)
        self._hidden_states = np.zeros((*seats, network.hidden_state_size), np.float32)
        self._episode_returns = np.zeros(seats)
        self._step = tables.env.reset(seed=int(rng.integers(2**62)))

    def add_snapshot(self, number: int) -> None:
        """Copies the network into the self-play pool, over the oldest snapshot once the pool is full."""
        if self._tables.is_self_play:
            slot = number % self._config.pool_size
            self.pool[slot : slot + 1] = [copy.deepcopy(self._network)]

    def collect(self) -> tuple[int, list[float]]:
        """Plays `horizon` steps. Returns the learner's decision count and its episode returns."""
        self.buffer.keep_open()
        # One opponent for all new games keeps the batches of its network large.
        self._opponent = int(self._rng.integers(len(self.pool))) if self.pool else LEARNER
        before, returns = len(self.buffer), []
        for _ in range(self._config.horizon):
            actions, start = self._sample_actions(), time.perf_counter()
            step = self._step = self._tables.env.step(actions)
            self.table_seconds += time.perf_counter() - start
            self.buffer.add_rewards(shaped(step.rewards, self._sides, self._config))
            self._episode_returns += step.rewards
            if len(ended := step.ended):
                returns += self._episode_returns[ended][self.buffer.latest[ended] != OPEN].tolist()
                self.buffer.end_games(ended, self._final_values(ended))
                self._begin_games(ended)
        return len(self.buffer) - before, returns

    @torch.inference_mode()
    def _forward(self, network: Any, *inputs: Array) -> list[Array]:
        device = next(network.parameters()).device
        outputs = network(*(torch.as_tensor(part, device=device) for part in inputs))
        return [part.cpu().numpy() for part in outputs[:3]]

    def _sample_actions(self) -> Array:
        step = self._step
        actions = np.zeros(len(step.seat), np.int64)
        movers = self._controllers[np.arange(len(actions)), step.seat]
        for controller in np.unique(movers).tolist():
            tables = np.flatnonzero(movers == controller)
            seats = step.seat[tables]
            observations, masks = step.observation[tables], step.action_mask[tables] != 0
            hidden_states = self._hidden_states[tables, seats]
            network = self._network if controller == LEARNER else self.pool[controller]
            log_probs, values, self._hidden_states[tables, seats] = self._forward(
                network, observations, masks, hidden_states
            )
            actions[tables] = sampled = sample(log_probs, self._rng)
            if controller == LEARNER:
                is_taught = self._config.auxiliary
                self.buffer.add(
                    tables,
                    seats,
                    observations=observations,
                    masks=masks,
                    hidden_states=hidden_states,
                    actions=sampled,
                    log_probs=log_probs[np.arange(len(tables)), sampled],
                    values=values,
                    hidden_cards=self._tables.env.hidden_cards().objects[tables] if is_taught else 0,
                )
        return actions

    def _final_values(self, ended: Array) -> Array:
        """Bootstrap values by table and seat: zero if the game terminated, the critic's if truncated."""
        values = np.zeros(self._episode_returns[ended].shape, np.float32)
        truncated = self._step.truncated[ended]
        if truncated.any():
            observations = np.concatenate(self._tables.env.final_observations()[truncated])
            masks = np.ones((len(observations), self._step.action_mask.shape[1]), np.bool_)
            hidden_states = np.concatenate(self._hidden_states[ended[truncated]])
            _, estimates, _ = self._forward(self._network, observations, masks, hidden_states)
            values[truncated] = estimates.reshape(truncated.sum(), -1)
        return values

    def _begin_games(self, tables: Array) -> None:
        """Resets these tables' seats. In `past_share` of them, a snapshot plays all sides but one."""
        self._hidden_states[tables], self._episode_returns[tables], self._controllers[tables] = 0, 0, LEARNER
        mixed = tables[self._rng.random(len(tables)) < self._config.past_share]
        own_side = self._rng.integers(self._sides, size=(len(mixed), 1))
        is_own = np.arange(self._controllers.shape[1]) % self._sides == own_side
        self._controllers[mixed] = np.where(is_own, LEARNER, self._opponent)
