"""What study files and sweep files share: reading TOML, checking its values, and expanding a grid."""

import math
import re
import tomllib
from collections.abc import Callable, Container, Iterator, Mapping
from itertools import product
from pathlib import Path
from typing import Any

from hatsim.util.errors import InputError, quoted
from hatsim.util.specs import Spec, parse_spec, parse_value
from hatsim.util.text import read_text, tidy

MAX_FILE_BYTES = 2**20
MAX_DEPTH = 8
MAX_CELLS = 1000


def read_config(
    path: Path, kind: str, parse: Callable[[object], dict[str, Any]]
) -> tuple[dict[str, Any], str]:
    """The parsed fields, and the file's text."""
    # Editors and word processors leave no-break spaces, which TOML does not take for space.
    text = read_text(path, MAX_FILE_BYTES).replace("\xa0", " ")
    try:
        if not (table := tomllib.loads(text)):
            raise InputError(f"the {kind} is empty")
        return parse(table), text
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


def check_values(value: object, name: str, depth: int) -> None:
    if depth > MAX_DEPTH:
        raise InputError(f"{name} is nested deeper than the limit of {MAX_DEPTH}")
    if isinstance(value, Mapping):
        for key, item in value.items():
            check_values(item, quoted(key), depth + 1)
    elif isinstance(value, list | tuple):
        for item in value:
            check_values(item, name, depth + 1)
    elif not isinstance(value, str | int | float) or value != value or value in (float("inf"), float("-inf")):
        raise InputError(f"{name} must be text, a number, true or false, not {quoted(value)}")


def as_table(value: object, name: str) -> dict[str, Any]:
    if not isinstance(value, Mapping):
        raise InputError(f"{name} must be a table of keys and values, not {quoted(value)}")
    table = {key if "." in str(key) else key_of(key): item for key, item in value.items()}
    if len(table) < len(value):
        raise InputError(f"{name} has a key twice, in two spellings")
    return table


def key_of(text: object) -> str:
    return tidy(str(text)).replace("-", "_")


def as_whole(value: Any) -> Any:
    """1e6 is a float in TOML."""
    return int(value) if isinstance(value, float) and value.is_integer() else value


def as_text(value: object, name: str) -> str:
    if not isinstance(value, str):
        raise InputError(f"{name} must be text in quotes, not {quoted(value)}")
    return value.strip()


def grid_of(given: object, labels: Container[str] = ()) -> dict[str, list[Any]]:
    """The values by axis. An axis among `labels` keeps its spelling."""
    if not isinstance(given, Mapping):
        raise InputError(f"grid must be a table, such as [grid], not {quoted(given)}")
    axes = [
        (name if "." in name or name in labels else key_of(name), values) for name, values in _axes(given, "")
    ]
    if len(dict(axes)) < len(axes):
        raise InputError("the grid has an axis twice")
    return dict(axes)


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


def settings_of(grid: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    """Each cell's value of each axis. The last axis changes fastest."""
    if (count := math.prod(map(len, grid.values()))) > MAX_CELLS:
        raise InputError(f"the grid has {count:,} cells, more than the limit of {MAX_CELLS:,}")
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def name_of(settings: dict[str, Any]) -> str:
    return ", ".join(f"{axis}={value}" for axis, value in settings.items())


def with_value(text: str, path: list[str], value: Any) -> str:
    """A spec with one argument set. A longer path leads into the specs among its arguments."""
    spec, key = parse_spec(text), key_of(path[0])
    if len(path) > 1:
        if not isinstance(spec.arguments.get(key), str):
            raise InputError(f"to vary {'.'.join(path)}, name a {key} in the spec {quoted(text)}")
        value = with_value(spec.arguments[key], path[1:], value)
    nested = parse_value(value) if isinstance(value, str) and value.endswith(")") else value
    return str(Spec(spec.name, spec.arguments | {key: nested}))


def beside(home: Path, name: str) -> str:
    try:
        files = (name, name.rpartition("#")[0] or name)  # FILE#PART names a part of a file
        return str(home / name) if any((home / file).exists() for file in files) else name
    except (OSError, ValueError):  # the name is refused where it is used
        return name
