"""What a game declares for the learner."""

from collections.abc import Callable, Mapping
from dataclasses import dataclass, field
from typing import Any, NamedTuple

from hatsim.compiled.jit import Array
from hatsim.engine.layout import Layout

PADDING = -1
"""Padding index; gathers zero."""


class Wiring(NamedTuple):
    """Which values of an observation concern which action, for games in which many actions are alike.

    One small network then scores all actions, so what it learns about one card holds for every card.
    """

    reads: Array
    """By action, indices into the observation."""
    traits: Array
    """By action, constants that say what it does."""


@dataclass(frozen=True)
class TrainingDefaults:
    """What `hatsim train` uses for a game unless it is told otherwise."""

    judge: str | None = None
    """The bot to evaluate against; by default the game's `default_opponent`."""
    settings: Mapping[str, Any] = field(default_factory=dict)
    """Environment settings, as `--set` takes them."""
    hyperparameters: Mapping[str, Any] = field(default_factory=dict)
    """PPO hyperparameters, as `--tune` takes them."""
    wiring: Callable[[Layout], Wiring] | None = None
