"""PettingZoo's turn-based API."""

from typing import Any

from pettingzoo import AECEnv

from hatsim.compiled.jit import Array
from hatsim.core.registry import DEFAULT_GAME
from hatsim.envs.adapters import MultiAgentAdapter
from hatsim.util.errors import HatsimError, IllegalMoveError, InputError, unknown


class TurnEnv(MultiAgentAdapter, AECEnv[str, dict[str, Array], Any]):
    """One table, at which a step is the move of the agent whose turn it is."""

    def reset(self, seed: int | None = None, options: dict[str, Any] | None = None) -> None:
        self._table.reset(seed, options)
        self.agents = list(self.possible_agents)
        self.rewards = dict.fromkeys(self.agents, 0.0)
        self._cumulative_rewards = dict.fromkeys(self.agents, 0.0)
        self.terminations = dict.fromkeys(self.agents, False)
        self.truncations = dict.fromkeys(self.agents, False)
        self.infos = self._infos()
        self.agent_selection = self.agents[self._table.session.mover]
        self._show()

    def last(self, observe: bool = True) -> tuple[Any, float, bool, bool, dict[str, Any]]:
        if not self.agents:
            raise HatsimError("no agent is to move; call reset()")
        return super().last(observe)

    def observe(self, agent: str) -> dict[str, Array]:
        if agent not in self._seats:
            raise InputError(unknown("agent", agent, self._seats))
        return self._table.observation(self._seats[agent], may_wait=False)

    def step(self, action: Any) -> None:
        table = self._table
        session = table.session
        if session.is_over:
            self._retire(action)
            return
        table.move(action)
        self._cumulative_rewards[self.agent_selection] = 0.0
        rewards = table.new_rewards()
        if rewards is not None:
            self.rewards = dict(zip(self.agents, rewards, strict=True))
            self._accumulate_rewards()
        if table.settings.on_illegal != "raise":
            self.infos = self._infos()
        if session.is_over:
            terminated, truncated = table.ending()
            self.terminations = dict.fromkeys(self.agents, terminated)
            self.truncations = dict.fromkeys(self.agents, truncated)
            self.agent_selection = self.agents[0]
        else:
            self.agent_selection = self.agents[session.mover]
        self._show()

    def _retire(self, action: Any) -> None:
        """After the end, each agent takes one last step to collect its reward."""
        if not self.agents:
            raise IllegalMoveError("the game is over; call reset()")
        if action is not None:
            raise IllegalMoveError("the game is over, so each agent's last action must be None")
        agent = self.agents.pop(0)
        for by_agent in (self._cumulative_rewards, self.terminations, self.truncations, self.infos):
            del by_agent[agent]
        self.rewards = dict.fromkeys(self.agents, 0.0)
        if self.agents:
            self.agent_selection = self.agents[0]


def env(game: str = DEFAULT_GAME, **settings: Any) -> TurnEnv:
    """Makes a PettingZoo AEC environment. `docs/reference/environments.md` lists the settings."""
    return TurnEnv(game, **settings)
