"""The errors that hatsim raises on purpose, and the wording they share."""

import difflib
import warnings
from collections.abc import Iterable
from typing import Any


class HatsimError(Exception):
    """Base of every error whose message is meant for the user."""


class InputError(HatsimError, ValueError):
    """A name, option, spec or file that cannot be used."""


class IllegalMoveError(InputError):
    """A move that the rules forbid. The game is as it was before."""


class RecordError(InputError):
    """A game record that cannot be read or replayed."""


class BotError(HatsimError):
    """A bot raised or moved illegally. `record` holds the game up to that decision."""

    results: Any = None
    """In a tournament, the `Results` of the games that were finished."""
    label: str | None = None
    """The bot's label, where a competition needs it to set the bot aside."""

    def __init__(self, message: str, record: dict[str, Any] | None = None) -> None:
        super().__init__(message)
        self.record = record


class CheckError(HatsimError, AssertionError):
    """A fault that `check_game` or `check_bot` found."""


class HatsimWarning(UserWarning):
    """A doubt about the input or the result, which does not stop the work."""


def warn(message: str) -> None:
    warnings.warn(message, HatsimWarning, stacklevel=3)


def quoted(value: object, limit: int = 60) -> str:
    """Returns a user's value for an error message: escaped, on one line and truncated."""
    try:
        text = repr(value)
    except ValueError:  # an integer with too many digits to print
        return "a huge number"
    return text if len(text) <= limit else text[: limit - 3] + "..."


def unknown(kind: str, name: object, choices: Iterable[str]) -> str:
    """Returns the message for a name that is not among `choices`, with the nearest one that is."""
    valid = list(choices)
    message = f"unknown {kind} {quoted(name)}."
    folded = {choice.casefold(): choice for choice in valid}
    nearest = difflib.get_close_matches(str(name)[:100].casefold(), folded, n=1, cutoff=0.5)
    if nearest:
        message += f" Did you mean {folded[nearest[0]]!r}?"
    if not valid:
        return message + " There are none."
    return message + (f" Choose from: {', '.join(valid)}." if len(valid) <= 20 else "")
