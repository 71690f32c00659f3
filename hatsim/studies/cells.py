"""A study's grid as one schedule per cell."""

import math
import re
from dataclasses import replace
from itertools import product
from pathlib import Path
from typing import Any, NamedTuple

from hatsim.bots.registry import file_parameters
from hatsim.core.registry import find_game
from hatsim.studies.config import REST, Entry, Study, key_of
from hatsim.tournaments.planning import plan
from hatsim.tournaments.schedule import Schedule
from hatsim.util.errors import InputError, quoted, unknown
from hatsim.util.specs import Spec, parse_spec, parse_value

MAX_CELLS = 1000
AGAINST = "against"
_COLUMNS = ("axis", "bot", "figure", "value", "low", "high", "p")


class Cell(NamedTuple):
    settings: dict[str, Any]
    schedule: Schedule


def cells_of(study: Study) -> list[Cell]:
    """All share the study's seed, and so its deals."""
    if (count := math.prod(map(len, study.grid.values()))) > MAX_CELLS:
        raise InputError(f"the grid has {count:,} cells, more than the limit of {MAX_CELLS:,}")
    for axis in set(study.grid) & set(_COLUMNS):
        raise InputError(f"an axis cannot be called {axis}, as a column of the results is; rename that bot")
    cells = []
    for values in product(*study.grid.values()):
        settings = dict(zip(study.grid, values, strict=True))
        try:
            cells.append(Cell(settings, _schedule(study, settings)))
        except InputError as error:
            raise InputError(
                f"in the cell {name_of(settings)}: {error}" if settings else str(error)
            ) from None
    return cells


def name_of(settings: dict[str, Any]) -> str:
    return ", ".join(f"{axis}={value}" for axis, value in settings.items())


def _schedule(study: Study, settings: dict[str, Any]) -> Schedule:
    definition = find_game(study.game)
    options, given = dict(study.options), definition.default_bots if study.bots is None else study.bots
    is_named = isinstance(given, dict)
    entries = dict(given) if isinstance(given, dict) else {spec: Entry(spec) for spec in given}
    if study.against is not None or AGAINST in settings:  # the grid varies it as it does a named bot
        if AGAINST in entries:
            raise InputError(f"a bot cannot be called {AGAINST} in a study that has an opponent")
        opponent = {AGAINST: Entry(study.against or "")}
    else:
        opponent = {}
    entries |= opponent
    chosen = {axis: spec for axis, spec in settings.items() if axis in entries}
    entries |= {label: replace(entries[label], spec=str(spec)) for label, spec in chosen.items()}
    pinned = {name: options.pop(name) for name in list(options) if "." in name}
    for axis, value in (pinned | {axis: settings[axis] for axis in settings if axis not in chosen}).items():
        label = max((name for name in entries if axis.startswith(f"{name}.")), key=len, default=None)
        if label is not None:
            spec = _with_value(entries[label].spec, axis.removeprefix(f"{label}.").split("."), value)
            entries[label] = replace(entries[label], spec=spec)
        elif "." in axis:
            raise InputError(f"{axis}: {unknown('bot', axis.partition('.')[0], entries)}")
        else:
            options[axis] = value
    for name in definition.options.files:
        if isinstance(options.get(name), str):
            options[name] = _beside(study.home, options[name])
    specs = {
        label: _with_files_beside(study.home, definition.name, entry.spec) for label, entry in entries.items()
    }
    against = specs.pop(AGAINST) if opponent else None
    entries = {label: entries[label] for label in specs}
    are_as_given = not is_named and all(label == spec for label, spec in specs.items())
    schedule = plan(
        definition,
        list(given) if are_as_given else specs,
        study.games,
        study.seed,
        options,
        study.teams,
        against,
        study.move_seconds,
    )
    if opponent and any(entry.copies != 1 for entry in entries.values()):
        raise InputError("copies and against do not go together: each bot plays alone")
    if are_as_given or study.teams is not None or opponent:
        if any(entry.copies != 1 for entry in entries.values()):
            raise InputError("copies and teams do not go together; list a team again to seat it more often")
        return schedule
    copies = [entry.copies if is_named else list(given).count(label) for label, entry in entries.items()]
    if copies.count(REST) > 1:
        raise InputError(f'only one bot can have copies="{REST}"')
    left = max(1, schedule.setup.options.sides - sum(count for count in copies if isinstance(count, int)))
    entrants = [
        (bot,) for bot, count in enumerate(copies) for _ in range(count if isinstance(count, int) else left)
    ]
    return replace(schedule, roster=replace(schedule.roster, entrants=tuple(entrants)))


def _with_value(text: str, path: list[str], value: Any) -> str:
    """A spec with one argument set. A longer path leads into the specs among its arguments."""
    spec, key = parse_spec(text), key_of(path[0])
    if len(path) > 1:
        if not isinstance(spec.arguments.get(key), str):
            raise InputError(f"to vary {'.'.join(path)}, name a {key} in the spec {quoted(text)}")
        value = _with_value(spec.arguments[key], path[1:], value)
    nested = parse_value(value) if isinstance(value, str) and value.endswith(")") else value
    return str(Spec(spec.name, spec.arguments | {key: nested}))


def _beside(home: Path, name: str) -> str:
    try:
        files = (name, name.rpartition("#")[0] or name)  # FILE#PART names a part of a file
        return str(home / name) if any((home / file).exists() for file in files) else name
    except (OSError, ValueError):  # the name is refused where it is used
        return name


def _with_files_beside(home: Path, game: str, text: str) -> str:
    spec = parse_spec(text)
    file = re.fullmatch(r"(.*\.py)\s*(:.*)", spec.name)
    name = _beside(home, file[1]) + file[2] if file else spec.name
    paths = {
        key: _beside(home, value)
        for key, value in spec.arguments.items()
        if key in file_parameters(game, spec) and isinstance(value, str)
    }
    moved = Spec(name, spec.arguments | paths)
    return text if moved == spec else str(moved)
