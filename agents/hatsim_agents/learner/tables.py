"""The tables that the learner sits at, against bots or against itself, behind one interface."""

from collections.abc import Sequence
from typing import Any

import numpy as np

import hatsim
from hatsim.compiled.jit import Array
from hatsim.engine.setup import make_setup
from hatsim.envs.batch import BatchEnv, Step
from hatsim.envs.seat_tables import SeatTables
from hatsim.envs.single_seat import SeatEnv
from hatsim.errors import InputError
from hatsim_agents.learner.settings import PPOConfig


class AgainstBots:
    """Single-seat tables that step as `batch_env` does."""

    def __init__(self, tables: SeatTables) -> None:
        self._tables, self._setup, self.num_envs = tables, tables.model._setup, tables.count

    def reset(self, seed: int) -> Step:
        self._tables.reset(seed)
        return self._step_after(self._tables.solos)

    def step(self, actions: Array) -> Step:
        tables = self._tables
        tables.step(actions)
        outcome, ended = tables.solos[["rewards", "terminated", "truncated"]].copy(), tables.ended
        self._finals = tables.observations[ended]
        tables.restart(ended)
        return self._step_after(outcome)

    def _step_after(self, outcome: Array) -> Step:
        tables, rewards = self._tables, outcome["rewards"][:, : self._setup.players]
        seats, flags = tables.solos["seat"].copy(), (outcome["terminated"], outcome["truncated"])
        return Step(tables.observations, tables.masks, seats, rewards, *flags)

    def final_observations(self) -> Array:
        """The learner's stands in for every seat's: it plays no other."""
        return self._finals[:, None].repeat(self._setup.players, axis=1)


Tables = BatchEnv | AgainstBots


def make_tables(game: str, against: Sequence[Any], settings: dict[str, Any], config: PPOConfig) -> Tables:
    if "reward" in settings:
        raise InputError("the reward is a training setting: --tune reward=score")
    if make_setup(game, {"encoding": "features"} | settings).encoding.encoding != "features":
        raise InputError("the learner takes only encoding=features")
    settings = settings | {"encoding": "features", "reward": "win" if config.reward == "win" else "score"}
    if against:
        return AgainstBots(SeatTables(SeatEnv(game, pool=list(against), **settings), config.tables))
    return hatsim.batch_env(game, config.tables, copy=False, **settings)


def shaped(rewards: Array, sides: int, config: PPOConfig) -> Array:
    """The rewards by table and seat that the learner trains on."""
    if config.reward == "margin":
        of_all_sides = rewards[:, :sides].sum(axis=1, keepdims=True)
        rewards = rewards - (of_all_sides - rewards) / (sides - 1)
    return np.asarray(rewards * config.reward_scale)
