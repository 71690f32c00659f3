"""The kinds of fault, and how one is reported."""

import re
from collections.abc import Iterator, Mapping
from contextlib import contextmanager
from enum import StrEnum
from typing import Any

import numpy as np

from hatsim.core.session import Session
from hatsim.util.errors import CheckError
from hatsim.util.source_lines import line_of_error, with_line

_SOURCE_LINE = re.compile(r"\n  .+, line \d+(:\n.*)?$")
"""The user's own line of code, which stays at the end of a message."""


class Fault(StrEnum):
    """The first words of a `CheckError`."""

    RULES = "rules"
    MASK = "mask"
    HIDDEN = "hidden information"
    RESAMPLING = "resampling"
    ENCODING = "encoding"
    RECORD = "record"
    SEEDING = "seeding"
    COPYING = "copying"
    ADAPTER = "adapter"
    REWARDS = "rewards"
    ILLEGAL_MOVE = "illegal move"
    AUTORESET = "autoreset"
    FRAMES = "frames"
    WORKERS = "workers"
    COMPILED_PATH = "compiled path"
    BOT_RAISED = "bot raised"
    CHANGED_VIEW = "changed view"
    SHARED_STATE = "shared state"


def fault(kind: Fault, what: str, session: Session, seat: int | None = None) -> CheckError:
    """The error for a fault at the position of `session`; by default it names the seat to move."""
    number = f", game {session.number}" if session.number else ""
    location = f"seed {session.seed}{number}, after move {len(session.actions)}"
    seat = session.mover if seat is None else seat
    place = f"({session.setup.definition.name}, {location}, seat {seat})"
    source_line = _SOURCE_LINE.search(what)
    end = source_line.start() if source_line else len(what)
    return CheckError(f"{kind}: {what[:end]} {place}{what[end:]}")


@contextmanager
def blaming(kind: Fault, doing: str, session: Session, seat: int | None = None) -> Iterator[None]:
    """Reports whatever the block raises as a fault of this kind, wherever `session` then stands."""
    try:
        yield
    except CheckError:
        raise
    except Exception as error:
        what = with_line(f"{doing} raised {type(error).__name__}: {error}", line_of_error(error))
        raise fault(kind, what, session, seat) from error


def difference(one: Mapping[str, Any], other: Mapping[str, Any]) -> str | None:
    """The name of the first part in which two descriptions differ."""
    for name, part in one.items():
        is_same = np.array_equal(part, other[name]) if isinstance(part, np.ndarray) else part == other[name]
        if not is_same:
            return name
    return None
