"""What went wrong in an entry, and where in its code."""

import re
import traceback
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path

from hatsim.util.errors import BotError

MAX_REASON = 500
_DUMPED_FRAME = re.compile(r'File "(.*)", line (\d+) in ')

Place = tuple[str, int]
"""A file's path and a line's number."""


@dataclass(frozen=True)
class Fault:
    """It holds only plain values, since it crosses from the entry's process."""

    reason: str
    place: Place | None = None
    details: str = ""
    """A traceback, for the log."""
    question: int = 0
    """Which of a batch of questions the entry was answering."""
    has_no_bot: bool = False


class EntryError(BotError):
    """An entry has failed."""

    fault: Fault

    @classmethod
    def of(cls, label: str, fault: Fault) -> "EntryError":
        error = cls(f"the entry {label} {fault.reason}")
        error.label = label
        error.fault = fault
        return error


def place_of_error(error: BaseException, folder: Path) -> Place | None:
    """Finds the innermost line in the folder's files that led to an error."""
    places = [(frame.f_code.co_filename, line) for frame, line in traceback.walk_tb(error.__traceback__)]
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        places.append((error.filename, error.lineno))
    return first_within(folder, reversed(places))


def place_in_dump(dump: str, folder: Path) -> Place | None:
    """Does the same for a traceback from `faulthandler`, which begins with the innermost call."""
    places = []
    for escaped_path, line in _DUMPED_FRAME.findall(dump):
        path = escaped_path.encode().decode("unicode_escape", errors="replace")
        places.append((path, int(line)))
    return first_within(folder, places)


def first_within(folder: Path, places: Iterable[Place]) -> Place | None:
    for file, line in places:
        path = Path(file)
        if path.is_relative_to(folder) and "site-packages" not in path.relative_to(folder).parts:
            return file, line
    return None


def shortened(text: str) -> str:
    text = " ".join(text[: 2 * MAX_REASON].split())
    return text if len(text) <= MAX_REASON else text[:MAX_REASON] + "..."
