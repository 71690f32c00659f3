"""The bot protocol."""

import operator
from dataclasses import dataclass
from typing import TYPE_CHECKING, Any, Literal, Protocol, TypeAlias

import numpy as np

from hatsim.errors import InputError, unknown

if TYPE_CHECKING:
    from hatsim.view import View

INTENTS = ("undeclared", "sincere", "guess", "lie")


@dataclass(frozen=True, slots=True)
class Decision:
    """A move with what the bot declares about it, for statistics and replays. No other seat learns of it."""

    move: int | str
    believed: str | None = None
    intent: Literal["sincere", "guess", "lie"] | None = None

    def __post_init__(self) -> None:
        if self.intent is not None and self.intent not in INTENTS[1:]:
            raise InputError(unknown("intent", self.intent, INTENTS[1:]))

    def __index__(self) -> int:
        return operator.index(self.move)  # type: ignore[arg-type]

    def annotation(self) -> dict[str, Any]:
        declared = {"believed": self.believed, "intent": self.intent}
        return {key: str(value) for key, value in declared.items() if value is not None}


Question: TypeAlias = tuple[Any, "View", np.random.Generator]
"""A seat's own copy of a bot, with the arguments for its `act`."""


class Bot(Protocol):
    """Any object with this method is a bot.

    Each seat gets a fresh copy for each game. A bot that is costly to copy can define `reset()`, which is
    then called before each game instead. One with the attribute `view_memory`, a memory spec, gets views
    that hold that model's recall. `prepare(view)`, if it has one, is called once before any play with the
    view of a sample table, which it may refuse by raising `InputError`.

    A bot that answers faster in bulk sets `tables`, and has `act_together(questions)`. A tournament then
    plays that many games at once, and asks for a list of moves, one for each `Question`.

    `incidental` may name parameters that do not affect play, and so may differ when a run is resumed.
    What `remark()` returns is printed when a tournament ends.
    """

    def act(self, view: "View", rng: np.random.Generator) -> int | str | Decision:
        """A legal move, by number or by name. Take all randomness from `rng`."""
        ...


def tables_wanted(bot: Any) -> int:
    """0 for a bot that answers one question at a time."""
    return int(bot.tables) if hasattr(bot, "act_together") else 0
