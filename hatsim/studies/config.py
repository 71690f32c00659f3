"""The study file, `hatsim-study/1`: reading it and checking its shape."""

from collections.abc import Mapping
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

from hatsim.core.registry import DEFAULT_GAME
from hatsim.studies.config_files import as_table, as_text, as_whole, check_values, grid_of, read_config
from hatsim.tournaments.entrants import MAX_BOTS
from hatsim.util.errors import InputError, quoted, unknown
from hatsim.util.parameters import whole_number
from hatsim.util.text import tidy

FORMAT = "hatsim-study/1"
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
    fields, text = read_config(path, "study", parse_study)
    return Study(**fields, text=text, home=path.parent)


def parse_study(given: object) -> dict[str, Any]:
    """The fields of a `Study` that a file gives."""
    check_values(given, "the study", 0)
    table = as_table(given, "a study")
    for key in table:
        if key not in _KEYS:
            raise InputError(f"{unknown('key', key, _KEYS)} The game's options go under [options].")
    if tidy(str(table.get("format", FORMAT))) != FORMAT:
        raise InputError(f"this version reads the format {FORMAT!r}, not {quoted(table['format'])}")
    if "games" in table and "precision" in table:
        raise InputError("give games or precision, not both")
    fields = {key: as_whole(table[key]) for key in _PLAIN_KEYS if key in table}
    for key, value in fields.items():
        if isinstance(value, str):
            raise InputError(f"{key} must be a number with no quotes, not {quoted(value)}")
    for key in ("title", "game", "against"):
        if key in table:
            fields[key] = as_text(table[key], key)
    options = as_table(table.get("options", {}), "options")
    if "players" in table and options.setdefault("players", table["players"]) != table["players"]:
        raise InputError("players is given twice, at the top and under [options]")
    for key in set(options) & set(_KEYS) - {"players", "teams"}:
        raise InputError(f"{key} stands under [options]; move it above the first heading")
    if "bots" in table:
        fields["bots"] = _bots(table["bots"])
    axes = grid_of(table.get("grid", {}), fields.get("bots", ()))
    return fields | {"options": options, "teams": table.get("teams"), "grid": axes}


def _bots(value: object) -> dict[str, Entry] | list[str]:
    if isinstance(value, list | tuple):
        return [as_text(spec, "each of bots") for spec in value]
    if not isinstance(value, Mapping):
        raise InputError(f"bots must be a list of specs or a table of named ones, not {quoted(value)}")
    return {str(name): _entry(f"bots.{name}", given) for name, given in value.items()}


def _entry(name: str, given: object) -> Entry:
    if not isinstance(given, Mapping):
        return Entry(as_text(given, f"{name}, a bot's spec,"))
    table = as_table(given, name)
    for key in table:
        if key not in ("spec", "copies"):
            raise InputError(f"{name}: {unknown('key', key, ('spec', 'copies'))} Parameters go in the spec.")
    copies = table.get("copies", 1)
    copies = REST if tidy(str(copies)) == REST else whole_number(f"{name}.copies", copies, 1, MAX_BOTS)
    return Entry(as_text(table.get("spec"), f"{name}.spec"), copies)
