"""A study's or a sweep's file with the values that really ran, since flags can override it."""

import json
import tomllib
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from hatsim.reports.subjects import Subject, tournaments
from hatsim.studies.config_files import key_of
from hatsim.tournaments.results import RunData

_MAX_LINES = 200  # of one value

Ran = dict[str, Sequence[Any]]
"""By dotted key, its value in each cell. An axis has its list of values, or nothing if it was dropped."""


def study_as_run(results: Subject) -> str | None:
    cells = [cell.summary for cell in tournaments(results)]
    if not (text := results.summary.get("config")):
        return None
    grid = {} if isinstance(results, RunData) else results.summary["grid"]
    ran: Ran = {key: [cell[key] for cell in cells] for key in ("game", "seed")}
    ran["games"] = [
        cell["planned_games"] // (1 if cell.get("against") is None else len(cell["entrants"]))
        for cell in cells
    ]
    return as_run(text, ran | options_of(cells), grid, max(cell["options"]["players"] for cell in cells))


def options_of(cells: Sequence[Mapping[str, Any]]) -> Ran:
    ran: Ran = {f"options.{key}": [cell["options"].get(key) for cell in cells] for key in cells[0]["options"]}
    return ran | {"players": ran.get("options.players", [])}


def as_run(text: str, ran: Ran, grid: Mapping[str, list[Any]], rotations: int = 1) -> str:
    """Rewrites the lines whose values did not run, and keeps what they said as comments."""
    axes, lines = {key_of(axis): values for axis, values in grid.items()}, []
    for statement, name, given in _statements(text):
        if name.startswith("grid."):
            used = axes.get(name.removeprefix("grid."))
            is_kept = used == given
        else:
            values = [value for value in ran.get(name, ()) if type(value) in (int, float, bool, str, list)]
            is_kept = not values or name.rpartition(".")[2] in axes or _fits(name, given, values, rotations)
            used = None if is_kept else min(values, key=lambda value: value if name == "games" else 0)
        if is_kept:
            lines.append(statement)
            continue
        lines += [f"# overridden: {line}" for line in statement.split("\n")]
        if used is not None:
            lines.append(f"{statement.partition('=')[0].rstrip()} = {json.dumps(used, ensure_ascii=False)}")
    return "\n".join(lines)


def _fits(name: str, given: Any, values: Sequence[Any], rotations: int) -> bool:
    if name == "games" and isinstance(given, int | float):  # they are rounded up to whole deals
        return all(0 <= value - given < rotations for value in values)
    if isinstance(given, str):  # a name is tidied, and a file is looked for beside the study
        return any(key_of(value).endswith(key_of(given)) for value in values)
    return given in values


def _statements(text: str) -> Iterator[tuple[str, str, Any]]:
    """Each piece of TOML, with the dotted key and the value that it sets; no key unless it sets just one."""
    lines, start, table = text.split("\n"), 0, ""
    while start < len(lines):
        for end in range(start + 1, min(start + _MAX_LINES, len(lines)) + 1):
            statement = "\n".join(lines[start:end])
            try:
                value: Any = tomllib.loads(statement + "\n")
            except (tomllib.TOMLDecodeError, RecursionError):
                continue
            break
        else:
            yield "\n".join(lines[start:]), "", None
            return
        keys = []
        while isinstance(value, dict) and len(value) == 1:
            ((key, value),) = value.items()
            keys.append(key_of(key))
        if statement.lstrip().startswith("["):
            table = "".join(f"{key}." for key in keys)
        is_plain = not isinstance(value, dict) and "{" not in statement.partition("#")[0]
        yield statement, table + ".".join(keys) if is_plain else "", value
        start = end
