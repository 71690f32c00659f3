"""A move together with what the bot declares about it."""

import operator
from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

from hatsim.util.errors import InputError, quoted, unknown

INTENTS = ("undeclared", "sincere", "guess", "lie")
"""By the number that kernels know each under."""
UNKNOWN = "unknown"
"""The intent that rules out inference. Kernels are handed it as undeclared."""
_DECLARABLE = (*INTENTS[1:], UNKNOWN)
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
        if self.intent is not None and self.intent not in _DECLARABLE:
            raise InputError(unknown("intent", self.intent, _DECLARABLE))
        if self.probes != () and not _are_probes(self.probes):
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
                note[key] = str(text).encode(errors="replace").decode()  # no file holds half a surrogate
        return note


def _are_probes(value: object) -> bool:
    if not isinstance(value, list | tuple) or len(value) > MAX_PROBES:
        return False
    return all(answer is None or isinstance(answer, str) for answer in value)


def probes_in(note: Mapping[str, Any]) -> Sequence[str | None]:
    """Returns the answers in an annotation. A record may use the key for something else, which is none."""
    probes: Sequence[str | None] = note.get("probes", ())
    return probes if probes and _are_probes(probes) else ()


def probe_columns(note: Mapping[str, Any]) -> dict[str, Any]:
    """Returns an annotation's probes and texts as rows hold them."""
    probes = probes_in(note)
    return {
        "times_probed": len(probes),
        "believed_again": probes[1] if len(probes) > 1 else None,
        **{key: note.get(key) for key in TEXTS},
    }


def in_brief(note: Mapping[str, Any]) -> dict[str, str]:
    """Returns an annotation's entries in words, without its free texts or an unknown intent."""
    brief = {key: str(value) for key, value in note.items() if key not in TEXTS}
    if probes_in(note):
        brief["probes"] = " then ".join(answer or "I don't know" for answer in probes_in(note))
    if brief.get("intent") == UNKNOWN:
        del brief["intent"]
    return brief


def texts_in(note: Mapping[str, Any]) -> dict[str, str]:
    """Returns an annotation's free texts, by their headings."""
    return {key.replace("_", " ").capitalize(): str(note[key]) for key in TEXTS if note.get(key)}
