"""The line of a user's own code that an error message should show."""

import inspect
import linecache
import traceback
from typing import Any, NamedTuple

from hatsim.util.sources import OUR_PACKAGES, is_library

MAX_TEXT = 200


class SourceLine(NamedTuple):
    file: str
    number: int
    text: str
    """It is empty if the code has no file, as at the prompt."""

    def __str__(self) -> str:
        place = f"  {self.file}, line {self.number}"
        return f"{place}:\n    {self.text}" if self.text else place


def with_line(message: str, line: SourceLine | None) -> str:
    return message if line is None else f"{message}\n{line}"


def line_of_error(error: BaseException, bot: object = None) -> SourceLine | None:
    """Returns the deepest line of the user's code behind an error, or behind the error that caused it.

    Installed packages are not the user's code, apart from the one that `bot` comes from.
    """
    if isinstance(error, SyntaxError) and error.filename and error.lineno:
        is_in_a_file = not str(error.filename).startswith("<")  # as opposed to text that a bot evaluated
        if is_in_a_file:
            return _line_at(str(error.filename), error.lineno)
    home = _package_of(type(_unwrapped(bot)).__module__)
    for frame, number in reversed(list(traceback.walk_tb(error.__traceback__))):
        package = _package_of(frame.f_globals.get("__name__"))
        is_users = package == home or not is_library(package)
        if package and is_users and package not in OUR_PACKAGES:
            return _line_at(frame.f_code.co_filename, number)
    cause = error.__cause__
    return None if cause is None or cause is error else line_of_error(cause, bot)


def line_of_act(bot: object) -> SourceLine | None:
    """Returns the line at which the user's `act`, or else the kernel `decide`, begins."""
    bot = _unwrapped(bot)
    for name in ("act", "decide"):
        function: Any = inspect.unwrap(getattr(bot, name, None))  # type: ignore[arg-type]
        code = getattr(function, "__code__", None)
        if code is not None and _package_of(function.__module__) not in OUR_PACKAGES:
            return _line_at(code.co_filename, code.co_firstlineno)
    return None


def _unwrapped(bot: object) -> object:
    return getattr(bot, "__wrapped__", bot)


def _package_of(module: object) -> str:
    return str(module or "").partition(".")[0]


def _line_at(file: str, number: int) -> SourceLine:
    linecache.checkcache(file)  # the file may have been edited since the last error
    text = linecache.getline(file, number).strip()
    return SourceLine(file, number, text[:MAX_TEXT])
