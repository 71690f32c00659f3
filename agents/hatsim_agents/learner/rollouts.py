"""Playing at many tables, for experience."""

import copy
import time

import numpy as np
import torch

from hatsim.compiled.jit import Array
from hatsim_agents.learner.experience import OPEN, Experience
from hatsim_agents.learner.network import Network
from hatsim_agents.learner.settings import Tuning
from hatsim_agents.learner.tables import AgainstBots, Tables, shaped

PRESENT = -1
"""In place of a past self's number in the pool."""


class Rollouts:
    def __init__(self, tables: Tables, network: Network, tuning: Tuning, rng: np.random.Generator) -> None:
        self._tables, self._network, self._tuning, self._rng = tables, network, tuning, rng
        setup = tables._setup
        seats, self._sides = (tables.num_envs, setup.players), setup.options.sides
        capacity = tables.num_envs * (tuning.horizon + setup.players)
        self.experience = Experience(
            capacity, seats, setup.layout.size, setup.action_count, network.memory_size
        )
        self.pool: list[Network] = []
        self.table_seconds = 0.0
        self._rival = PRESENT
        self._players = np.full(seats, PRESENT)
        self._memories = np.zeros((*seats, network.memory_size), np.float32)
        self._totals = np.zeros(seats)
        self._step = tables.reset(seed=int(rng.integers(2**62)))

    def add_past_self(self, number: int) -> None:
        """The pool is a ring of the latest."""
        if not isinstance(self._tables, AgainstBots):
            place = number % self._tuning.pool_size
            self.pool[place : place + 1] = [copy.deepcopy(self._network)]

    def collect(self) -> tuple[int, list[float]]:
        """Plays on. Gives the number of the learner's decisions, and its returns in the games that ended."""
        self.experience.keep_open()
        # One rival for all new games keeps the batches of its network large.
        self._rival = int(self._rng.integers(len(self.pool))) if self.pool else PRESENT
        before, returns = len(self.experience), []
        for _ in range(self._tuning.horizon):
            actions, start = self._choose_actions(), time.perf_counter()
            step = self._step = self._tables.step(actions)
            self.table_seconds += time.perf_counter() - start
            self.experience.pay(shaped(step.rewards, self._sides, self._tuning))
            self._totals += step.rewards
            if len(ended := step.ended):
                returns += self._totals[ended][self.experience.latest[ended] != OPEN].tolist()
                self.experience.end_games(ended, self._final_values(ended))
                self._begin_games(ended)
        return len(self.experience) - before, returns

    @torch.inference_mode()
    def _ask(self, network: Network, *inputs: Array) -> list[Array]:
        device = next(network.parameters()).device
        return [
            part.cpu().numpy() for part in network(*(torch.as_tensor(part, device=device) for part in inputs))
        ]

    def _choose_actions(self) -> Array:
        step = self._step
        actions = np.zeros(len(step.seat), np.int64)
        movers = self._players[np.arange(len(actions)), step.seat]
        for player in np.unique(movers).tolist():
            tables = np.flatnonzero(movers == player)
            seats = step.seat[tables]
            seen, masks, memories = (
                step.observation[tables],
                step.action_mask[tables] != 0,
                self._memories[tables, seats],
            )
            network = self._network if player == PRESENT else self.pool[player]
            log_chances, values, self._memories[tables, seats] = self._ask(network, seen, masks, memories)
            odds = np.exp(log_chances).cumsum(axis=1)
            chosen = (odds > self._rng.random((len(tables), 1)) * odds[:, -1:]).argmax(axis=1)
            actions[tables] = chosen
            if player == PRESENT:
                columns = {"observations": seen, "masks": masks, "memories": memories, "values": values}
                taken = log_chances[np.arange(len(tables)), chosen]
                self.experience.add(tables, seats, actions=chosen, log_chances=taken, **columns)
        return actions

    def _final_values(self, ended: Array) -> Array:
        """Zero for a finished game. One that was only cut off is worth what the critic makes of it."""
        values, is_cut = np.zeros(self._totals[ended].shape, np.float32), self._step.truncated[ended]
        if is_cut.any():
            seen = np.concatenate(self._tables.final_observations()[is_cut])
            masks = np.ones((len(seen), self._step.action_mask.shape[1]), np.bool_)
            memories = np.concatenate(self._memories[ended[is_cut]])
            values[is_cut] = self._ask(self._network, seen, masks, memories)[1].reshape(is_cut.sum(), -1)
        return values

    def _begin_games(self, tables: Array) -> None:
        """At some tables all sides but one go to a past self, so that the learner keeps beating those."""
        self._memories[tables], self._totals[tables], self._players[tables] = 0, 0, PRESENT
        mixed = tables[self._rng.random(len(tables)) < self._tuning.past_share]
        own_side = self._rng.integers(self._sides, size=(len(mixed), 1))
        is_own = np.arange(self._players.shape[1]) % self._sides == own_side
        self._players[mixed] = np.where(is_own, PRESENT, self._rival)
