"""A move together with what the bot declares about it."""

import operator
from dataclasses import dataclass
from typing import Any, Literal

from hatsim.util.errors import InputError, unknown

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
