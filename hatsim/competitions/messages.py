"""What passes between a run and an entry's process. Views go there; the state and the seed never do."""

from dataclasses import dataclass
from pathlib import Path
from typing import NamedTuple

from hatsim.competitions.entries import Entry, Limits
from hatsim.competitions.faults import Place
from hatsim.engine.decision import Decision
from hatsim.engine.setup import Setup
from hatsim.memory.choice import MemoryChoice

LOAD = "load"
"""The first request. Its reply is the bot's `Traits`."""
CHECK_NOTES = "check notes"
"""Its reply is a warning if the bot gets round its memory model, or else None."""


@dataclass(frozen=True)
class Order:
    """All that it takes to start an entry."""

    entry: Entry
    setup: Setup
    memory: MemoryChoice | None
    """The model that replaces the bot's own."""
    limits: Limits
    log: Path | None
    """Where its output goes; with None, nowhere."""


class Traits(NamedTuple):
    """What a tournament must know of a bot that it cannot look at."""

    view_memory: str | None
    seals_by_default: bool
    memory_text: str
    repeatable: bool
    docstring: str | None
    act_place: Place | None
    """Where its `act` begins, for a fault that has no line of its own."""


class Asked(NamedTuple):
    """One seat's view."""

    copy: int
    """The number of the seat's copy of the bot, which lasts for one game."""
    stream: list[int] | None
    """With a copy's first question, the state of its `rng`."""
    setup: int
    """Its place among the setups that were sent."""
    seat: int
    view: bytearray
    said: dict[int, str]


class Batch(NamedTuple):
    """Its reply is a list with an `Answer` for each question."""

    questions: list[Asked]
    new_setups: list[bytes]
    finished_copies: list[int]


class Answer(NamedTuple):
    move: int | str | Decision
    place: Place | None
    """The line that returned the move, in case that is illegal."""
    was_encoded: bool
