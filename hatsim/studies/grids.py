"""A grid's axes and cells. Study files and sweep files share them."""

import math
from collections.abc import Container, Iterator, Mapping
from itertools import product
from typing import Any

from hatsim.studies.values import key_of, plain
from hatsim.util.errors import InputError, quoted
from hatsim.util.specs import Spec, parse_spec, parse_value

MAX_CELLS = 1000

Grid = dict[str, list[Any]]
"""The values of each axis."""


def grid_of(given: object, labels: Container[str] = ()) -> Grid:
    """Checks a grid as a user wrote it. An axis that is one of the bots' `labels` keeps its spelling."""
    if not isinstance(given, Mapping):
        raise InputError(f"grid must be a table, such as [grid], not {quoted(given)}")
    grid = {}
    for name, values in dotted_items(plain(given, "the grid")):
        if not isinstance(values, list) or not values:
            raise InputError(f"grid.{name} must be a list of values, not {quoted(values)}")
        if len(set(map(repr, values))) < len(values):
            raise InputError(f"grid.{name} has a value twice")
        axis = name if "." in name or name in labels else key_of(name)
        if axis in grid:
            raise InputError("the grid has an axis twice")
        grid[axis] = values
    return grid


def dotted_items(table: Mapping[str, Any], prefix: str = "") -> Iterator[tuple[str, Any]]:
    """Yields each value under its dotted name, which TOML reads as tables within tables."""
    for key, value in table.items():
        name = f"{prefix}{key}".strip()
        if isinstance(value, Mapping):
            yield from dotted_items(value, prefix=f"{name}.")
        else:
            yield name, value


def settings_of(grid: Mapping[str, list[Any]]) -> list[dict[str, Any]]:
    """Lists each cell's value of each axis. The last axis changes fastest, and no axis means one cell."""
    count = math.prod(len(values) for values in grid.values())
    if count > MAX_CELLS:
        raise InputError(f"the grid has {count:,} cells, more than the limit of {MAX_CELLS:,}")
    return [dict(zip(grid, values, strict=True)) for values in product(*grid.values())]


def name_of(settings: Mapping[str, Any]) -> str:
    """Names a cell by its settings, as in `players=3, hand=2`."""
    return ", ".join(f"{axis}={value}" for axis, value in settings.items())


def cell_folder(number: int) -> str:
    return f"cells/{number:03d}"


def with_value(text: str, path: list[str], value: Any) -> str:
    """Sets one argument of a spec. A longer path leads into the specs among its arguments."""
    spec = parse_spec(text)
    key = key_of(path[0])
    if len(path) > 1:
        inner_spec = spec.arguments.get(key)
        if not isinstance(inner_spec, str):
            raise InputError(f"to vary {'.'.join(path)}, name a {key} in the spec {quoted(text)}")
        value = with_value(inner_spec, path[1:], value)
    if isinstance(value, str) and value.endswith(")"):
        value = parse_value(value)
    return str(Spec(spec.name, spec.arguments | {key: value}))
