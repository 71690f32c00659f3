"""PettingZoo's Parallel API: every seat observes every step, and all but the mover wait."""

from collections.abc import Mapping
from typing import Any

from pettingzoo import ParallelEnv

from hatsim.compiled.jit import Array
from hatsim.engine.parts import NOOP
from hatsim.envs.table import MultiAgentAdapter
from hatsim.errors import IllegalMoveError, InputError, quoted, unknown
from hatsim.parameters import as_integer

Observations = dict[str, dict[str, Array]]
Infos = dict[str, dict[str, Any]]


class SimultaneousEnv(MultiAgentAdapter, ParallelEnv[str, dict[str, Array], Any]):
    def reset(
        self, seed: int | None = None, options: dict[str, Any] | None = None
    ) -> tuple[Observations, Infos]:
        self._new_game(seed, options)
        self.agents = list(self.possible_agents)
        self._show()
        return self._observations(), self._infos()

    def step(
        self, actions: Mapping[str, Any]
    ) -> tuple[Observations, dict[str, float], dict[str, bool], dict[str, bool], Infos]:
        """A waiting seat's action is `noop`, or left out."""
        game, agents = self.game, self.possible_agents
        if game.is_over:
            raise IllegalMoveError("the game is over; call reset()")
        if not isinstance(actions, Mapping):
            raise InputError(f"step takes a dict of actions by agent, not {quoted(actions)}")
        for agent in actions:
            if agent not in self._seats:
                raise InputError(unknown("agent", agent, self._seats))
        mover = agents[game._mover]
        for agent, seat in self._seats.items():
            if agent != mover and not is_wait(actions.get(agent)) and not game.is_over:
                if self.on_illegal == "raise":
                    raise IllegalMoveError(
                        f"{agent} is waiting and must play noop ({NOOP}), not {quoted(actions[agent])}"
                    )
                self._offend(seat)
        if not game.is_over:
            self._move(actions.get(mover, NOOP))
        rewards = dict(zip(agents, self._new_rewards() or [0.0] * len(agents), strict=True))
        terminated, truncated = (dict.fromkeys(agents, flag) for flag in self._ending())
        if game.is_over:
            self.agents = []
        self._show()
        return self._observations(), rewards, terminated, truncated, self._infos()

    def _observations(self) -> Observations:
        return {agent: self._observation(seat, may_wait=True) for agent, seat in self._seats.items()}


def is_wait(action: object) -> bool:
    return action == "noop" if isinstance(action, str) else action is None or as_integer(action) == NOOP


def parallel_env(game: str = "not_a_hat", **settings: Any) -> SimultaneousEnv:
    """A PettingZoo Parallel environment. It takes the same settings as `env`."""
    return SimultaneousEnv(game, **settings)
