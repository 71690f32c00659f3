"""The study file, `hatsim-study/1`: reading it and checking its shape."""

import re
import tomllib
from collections.abc import Iterator, Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hatsim.core.registry import DEFAULT_GAME
from hatsim.tournaments.entrants import MAX_BOTS
from hatsim.util.errors import InputError, quoted, unknown
from hatsim.util.parameters import whole_number
from hatsim.util.text import read_text, tidy

FORMAT = "hatsim-study/1"
MAX_FILE_BYTES = 2**20
MAX_DEPTH = 8
REST = "rest"
_PLAIN_KEYS = ("games", "precision", "seed", "move_seconds", "workers")
_KEYS = ("format", "title", "game", "players", *_PLAIN_KEYS, "options", "bots", "against", "teams", "grid")


@dataclass(frozen=True)
class Entry:
    spec: str
    copies: int | str = 1
    """A count, or `REST` to fill the sides that the other bots leave."""


@dataclass(frozen=True)
class Study:
    title: str | None = None
    game: str = DEFAULT_GAME
    games: int | None = None
    precision: float | None = None
    seed: int = 0
    move_seconds: float | None = None
    workers: int = 1
    options: dict[str, Any] = field(default_factory=dict)
    bots: dict[str, Entry] | list[str] | None = None
    against: str | None = None
    teams: Any = None
    grid: dict[str, list[Any]] = field(default_factory=dict)
    text: str | None = None
    home: Path = Path()
    """Where the files that it names are looked for first."""


def read_study(path: Path) -> Study:
    # Editors and word processors leave no-break spaces, which TOML does not take for space.
    text = read_text(path, MAX_FILE_BYTES).replace("\xa0", " ")
    try:
        if not (table := tomllib.loads(text)):
            raise InputError("the study is empty")
        return Study(**parse_study(table), text=text, home=path.parent)
    except tomllib.TOMLDecodeError as error:
        raise InputError(f"{path} is not TOML: {error}{_hint(text, str(error))}") from None
    except RecursionError:
        raise InputError(f"{path} is nested deeper than the limit of {MAX_DEPTH}") from None
    except ValueError as error:
        raise InputError(f"{path}: {error}") from None


def _hint(text: str, message: str) -> str:
    number = re.search(r"at line (\d+)", message)
    line = text.split("\n")[int(number[1]) - 1] if number else ""
    if re.search("[\u201c\u201d\u2018\u2019]", line):
        return ". Use straight quotes"
    if line.startswith("```"):
        return ". Remove the lines of backticks"
    if "\\" in line:
        return ". Put a path with backslashes in single quotes"
    return ". Text goes in quotes" if re.search(r"=\s*[^\W\d]", line) else ""


def parse_study(given: object) -> dict[str, Any]:
    """The fields of a `Study` that a file gives."""
    _check_values(given, "the study", 0)
    table = _table(given, "a study")
    for key in table:
        if key not in _KEYS:
            raise InputError(f"{unknown('key', key, _KEYS)} The game's options go under [options].")
    if tidy(str(table.get("format", FORMAT))) != FORMAT:
        raise InputError(f"this version reads the format {FORMAT!r}, not {quoted(table['format'])}")
    if "games" in table and "precision" in table:
        raise InputError("give games or precision, not both")
    fields = {key: _whole(table[key]) for key in _PLAIN_KEYS if key in table}
    for key, value in fields.items():
        if isinstance(value, str):
            raise InputError(f"{key} must be a number with no quotes, not {quoted(value)}")
    for key in ("title", "game", "against"):
        if key in table:
            fields[key] = _text(table[key], key)
    options = _table(table.get("options", {}), "options")
    if "players" in table and options.setdefault("players", table["players"]) != table["players"]:
        raise InputError("players is given twice, at the top and under [options]")
    for key in set(options) & set(_KEYS) - {"players", "teams"}:
        raise InputError(f"{key} stands under [options]; move it above the first heading")
    if "bots" in table:
        fields["bots"] = _bots(table["bots"])
    grid = table.get("grid", {})
    if not isinstance(grid, Mapping):
        raise InputError(f"grid must be a table, such as [grid], not {quoted(grid)}")
    labels = fields.get("bots", ())
    axes = [
        (name if "." in name or name in labels else key_of(name), values) for name, values in _axes(grid, "")
    ]
    if len(dict(axes)) < len(axes):
        raise InputError("the grid has an axis twice")
    return fields | {"options": options, "teams": table.get("teams"), "grid": dict(axes)}


def _check_values(value: object, name: str, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(f"{name} is nested deeper than the limit of {MAX_DEPTH}")
    if isinstance(value, Mapping):
        for key, item in value.items():
            _check_values(item, quoted(key), depth + 1)
    elif isinstance(value, list | tuple):
        for item in value:
            _check_values(item, name, depth + 1)
    elif not isinstance(value, str | int | float) or value != value or value in (float("inf"), float("-inf")):
        raise InputError(f"{name} must be text, a number, true or false, not {quoted(value)}")


def _table(value: object, name: str) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must be a table of keys and values, not {quoted(value)}")
    table = {key if "." in str(key) else key_of(key): item for key, item in value.items()}
    if len(table) < len(value):
        raise InputError(f"{name} has a key twice, in two spellings")
    return table


def key_of(text: object) -> str:
    return tidy(str(text)).replace("-", "_")


def _whole(value: Any) -> Any:
    """1e6 is a float in TOML."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def _text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be text in quotes, not {quoted(value)}")
    return value.strip()


def _bots(value: object) -> dict[str, Entry] | list[str]:
    if isinstance(value, list | tuple):
        return [_text(spec, "each of bots") for spec in value]
    if not isinstance(value, Mapping):
        raise InputError(f"bots must be a list of specs or a table of named ones, not {quoted(value)}")
    return {str(name): _entry(f"bots.{name}", given) for name, given in value.items()}


def _entry(name: str, given: object) -> Entry:
    if not isinstance(given, Mapping):
        return Entry(_text(given, f"{name}, a bot's spec,"))
    table = _table(given, name)
    for key in table:
        if key not in ("spec", "copies"):
            raise InputError(f"{name}: {unknown('key', key, ('spec', 'copies'))} Parameters go in the spec.")
    copies = table.get("copies", 1)
    copies = REST if tidy(str(copies)) == REST else whole_number(f"{name}.copies", copies, 1, MAX_BOTS)
    return Entry(_text(table.get("spec"), f"{name}.spec"), copies)


def _axes(grid: Mapping[str, Any], prefix: str) -> Iterator[tuple[str, list[Any]]]:
    """TOML reads a dotted key as tables within tables."""
    for key, values in grid.items():
        name = f"{prefix}{key}".strip()
        if isinstance(values, Mapping):
            yield from _axes(values, f"{name}.")
        elif not isinstance(values, list | tuple) or not values:
            raise InputError(f"grid.{name} must be a list of values, not {quoted(values)}")
        elif len(set(map(repr, values))) < len(values):
            raise InputError(f"grid.{name} has a value twice")
        else:
            yield name, list(values)
