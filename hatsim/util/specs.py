"""Specs name a bot or memory model with its arguments: `bluffer(memory=decay(d=0.5))`.

They are parsed, never evaluated.
"""

import re
from dataclasses import dataclass, field
from typing import Any, NoReturn

from hatsim.util.errors import InputError, quoted

MAX_LENGTH = 4000
MAX_DEPTH = 10

# A path may hold spaces and brackets, so a file's class is found by its ".py:". After a bracket, an equals
# sign or a quote belongs to an argument, so a path with both is written as a quoted string.
_FILE_CLASS = re.compile(r"""(?!")(?:[^="]*?|[^(]*?)\.py\s*:\s*\w+""")
_FILE = re.compile(r"""[^="]*\.py$""", re.IGNORECASE)  # a whole spec that is only a file's path
_WORD = re.compile(r"""[^\s,()\[\]="']+""")
_STRING = re.compile(r"""(?:"[^"]*")+|(?:'[^']*')+""")  # a doubled quote stands for itself
_INTEGER = re.compile(r"[+-]?[0-9]+")
_DECIMAL = re.compile(r"[+-]?([0-9]+\.?[0-9]*|\.[0-9]+)([eE][+-]?[0-9]+)?")
_CONSTANTS = {"true": True, "false": False}


@dataclass(frozen=True)
class Spec:
    """A name and its keyword arguments. A nested spec stays text, for whoever takes that argument."""

    name: str
    arguments: dict[str, Any] = field(default_factory=dict)

    def __str__(self) -> str:
        """The canonical form: equal specs give the same text."""
        listed = ", ".join(f"{key}={_formatted(value)}" for key, value in sorted(self.arguments.items()))
        is_plain = _WORD.fullmatch(self.name) or _FILE_CLASS.fullmatch(self.name)
        name = self.name if is_plain else _in_double_quotes(self.name)
        return f"{name}({listed})" if listed else name


class _Nested(str):
    """A spec used as an argument, which is written back with no quotes."""

    __slots__ = ()


def _formatted(value: Any) -> str:
    if isinstance(value, list):
        return f"[{', '.join(map(_formatted, value))}]"
    if isinstance(value, _Nested):
        return value
    if isinstance(value, str):
        return f"'{value}'" if '"' in value and "'" not in value else _in_double_quotes(value)
    return repr(value)


def _in_double_quotes(text: str) -> str:
    return '"' + text.replace('"', '""') + '"'


def parse_spec(text: str) -> Spec:
    parser = _Parser(text)
    path = parser.take(_FILE_CLASS) or parser.take(_FILE)
    name = path or parser.string() or parser.take(_WORD) or parser.fail("a name")
    spec = Spec(name, parser.arguments(depth=0) if parser.skip("(") else {})
    parser.finish()
    return spec


def parse_value(text: str) -> Any:
    """Parses one value as it would stand in a spec. What does not parse is plain text, such as a path."""
    try:
        parser = _Parser(text)
        value = parser.value(depth=0)
        parser.finish()
    except InputError:
        return text.strip()
    return value


class _Parser:
    def __init__(self, text: str) -> None:
        if len(text) > MAX_LENGTH:
            raise InputError(f"the spec {quoted(text)} is longer than the limit of {MAX_LENGTH} characters")
        self.text = text
        self.rest = text.strip()

    def fail(self, expected: str) -> NoReturn:
        found = f"at {quoted(self.rest, 20)}" if self.rest else "at the end"
        raise InputError(
            f"cannot read the spec {quoted(self.text)}: expected {expected} {found}. "
            "Write it like bluffer(capacity=3)"
        )

    def take(self, pattern: re.Pattern[str]) -> str | None:
        match = pattern.match(self.rest)
        if match is None:
            return None
        self.rest = self.rest[match.end() :].lstrip()
        return match[0]

    def string(self) -> str | None:
        written = self.take(_STRING)
        if written is None:
            return None
        quote = written[0]
        return written[1:-1].replace(2 * quote, quote)

    def skip(self, mark: str) -> bool:
        found = self.rest.startswith(mark)
        if found:
            self.rest = self.rest[1:].lstrip()
        return found

    def finish(self) -> None:
        if self.rest:
            self.fail("nothing more")

    def separator(self, closing: str) -> None:
        if not self.skip(",") and not self.rest.startswith(closing):
            self.fail(f"',' or '{closing}'")

    def arguments(self, depth: int) -> dict[str, Any]:
        arguments: dict[str, Any] = {}
        while not self.skip(")"):
            before = self.rest
            key = self.take(_WORD)
            if key is None or not key.isidentifier() or not self.skip("="):
                self.rest = before
                self.fail("name=value or ')'")
            if key in arguments:
                raise InputError(f"the spec {quoted(self.text)} gives {key} twice")
            arguments[key] = self.value(depth + 1)
            self.separator(")")
        return arguments

    def value(self, depth: int) -> Any:
        if depth > MAX_DEPTH:
            raise InputError(f"the spec {quoted(self.text)} is nested deeper than the limit of {MAX_DEPTH}")
        string = self.string()
        if string is not None:
            return string
        if self.skip("["):
            items = []
            while not self.skip("]"):
                items.append(self.value(depth + 1))
                self.separator("]")
            return items
        word = self.take(_WORD) or self.fail("a value")
        if self.skip("("):
            return _Nested(Spec(word, self.arguments(depth)))
        if _INTEGER.fullmatch(word):
            return int(word)
        if _DECIMAL.fullmatch(word):
            return float(word)
        return _CONSTANTS.get(word.lower(), word)
