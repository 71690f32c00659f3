"""A move together with what the bot declares about it."""

import operator
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from hatsim.util.errors import InputError, quoted, unknown

INTENTS = ("undeclared", "sincere", "guess", "lie", "unknown")
TEXTS = ("reasoning", "server_reasoning", "notepad")
"""The declarations that are free text."""
MAX_PROBES = 2


@dataclass(frozen=True, slots=True)
class Decision:
    """A move with what the bot declares about it, for statistics and replays. No other seat learns of it."""

    move: int | str
    believed: str | None = None
    intent: Literal["sincere", "guess", "lie", "unknown"] | None = None
    """With "unknown", the intent is not inferred from the seat's memory model. Only `probes` can tell it."""
    _: KW_ONLY
    probes: Sequence[str | None] = ()
    """What the player answered when asked, apart from the move, what it takes the card to be.

    None is "I don't know". The first answer gives `believed` and `intent`. A second is that of a repeat.
    """
    reasoning: str | None = None
    server_reasoning: str | None = None
    """What a model's server returned as its thinking, beside the reply."""
    notepad: str | None = None

    def __post_init__(self) -> None:
        if self.intent is not None and self.intent not in INTENTS[1:]:
            raise InputError(unknown("intent", self.intent, INTENTS[1:]))
        if self.probes != () and not are_probes(self.probes):
            raise InputError(
                f"probes is a list of up to {MAX_PROBES} answers, each a name or None, "
                f"not {quoted(self.probes)}"
            )

    def __index__(self) -> int:
        return operator.index(self.move)  # type: ignore[arg-type]

    def annotation(self) -> dict[str, Any]:
        """Returns what a record keeps of the declarations."""
        declared = {"believed": self.believed, "intent": self.intent}
        note: dict[str, Any] = {key: str(value) for key, value in declared.items() if value is not None}
        if self.probes:
            note["probes"] = list(self.probes)
        for key in TEXTS:
            text = getattr(self, key)
            if text:
                note[key] = str(text)
        return note


def are_probes(value: object) -> bool:
    if not isinstance(value, list | tuple) or len(value) > MAX_PROBES:
        return False
    return all(answer is None or isinstance(answer, str) for answer in value)
