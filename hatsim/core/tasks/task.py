"""What defines a task of the suite."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from typing import Any, Literal

FIRST_SEED = 2**64 - 2**32
"""Far above the seeds that training and its own evaluations draw."""


@dataclass(frozen=True, kw_only=True)
class Task:
    name: str
    measures: str
    advice: str = ""
    """What a report tells the reader of a score in it."""
    group: Literal["memory", "bluffing"] | None = None
    """The score that it counts towards, besides the overall one."""
    game: str
    options: Mapping[str, Any]
    seed: int
    memory: str
    """The agent's model. A bot may bring another unless `fixes_memory`, and is then flagged."""
    fixes_memory: bool = False
    opponent: str
    partner: str | None = None
    training_partner: str | None = None
    naive: str
    strong: str
    """These two score 0 and 1."""
    reader: str | None = None
    """The bot that shows how far a language model's `context` lets it go. It is no part of the score."""
    pays_points: bool = False
    """Whether it is judged by the mean score, not by the win rate."""
    reward: Literal["win", "score", "margin"] = "margin"
    """What its Gymnasium id pays, and what `hatsim train --task` trains on."""
    games: int = 4000
    model_games: int
    """The first so many games are a language model's default."""
    cards: int = 0
    """In a memory task, the cards in play: the most names that there are to keep."""
    is_hearsay_useful: bool = True
    """False if the opponents' claims are true only by chance."""
    twin_of: str | None = None
    training: Mapping[str, Any] = field(default_factory=dict)
    """Default flags of `hatsim train`, but for the reward."""

    @property
    def gymnasium_id(self) -> str:
        return f"hatsim/Suite{self.name.title().replace('-', '')}-v2"

    @property
    def env_settings(self) -> dict[str, Any]:
        """Those of its single-seat environment. An illegal action forfeits, and so never helps."""
        table = {"game": self.game, **self.options, "memory": self.memory, "opponents": self.opponent}
        table |= {"partner": self.training_partner} if self.training_partner else {}
        return table | {"reward": self.reward, "on_illegal": "forfeit"}
