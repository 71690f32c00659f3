"""A study's grid as one schedule per cell."""

import re
from dataclasses import replace
from pathlib import Path
from typing import Any, NamedTuple

from hatsim.bots.registry import file_parameters
from hatsim.core.registry import find_game
from hatsim.studies.axes import SEED
from hatsim.studies.config import REST, Entry, Study
from hatsim.studies.config_files import as_whole, beside, name_of, settings_of, with_value
from hatsim.tournaments.planning import plan
from hatsim.tournaments.schedule import Schedule
from hatsim.util.errors import InputError, unknown
from hatsim.util.specs import Spec, parse_spec

AGAINST = "against"
_COLUMNS = ("axis", "bot", "figure", "value", "low", "high", "p")


class Cell(NamedTuple):
    settings: dict[str, Any]
    schedule: Schedule


def cells_of(study: Study) -> list[Cell]:
    """All share the study's seed, and so its deals, unless the seed is an axis."""
    for axis in set(study.grid) & set(_COLUMNS):
        raise InputError(f"an axis cannot be called {axis}, as a column of the results is; rename that bot")
    cells = []
    for settings in settings_of(study.grid):
        try:
            cells.append(Cell(settings, _schedule(study, settings)))
        except InputError as error:
            raise InputError(
                f"in the cell {name_of(settings)}: {error}" if settings else str(error)
            ) from None
    return cells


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
    varied = {axis: value for axis, value in settings.items() if axis not in chosen}
    seed = as_whole(varied.pop(SEED, study.seed))
    pinned = {name: options.pop(name) for name in list(options) if "." in name}
    for axis, value in (pinned | varied).items():
        label = max((name for name in entries if axis.startswith(f"{name}.")), key=len, default=None)
        if label is not None:
            spec = with_value(entries[label].spec, axis.removeprefix(f"{label}.").split("."), value)
            entries[label] = replace(entries[label], spec=spec)
        elif "." in axis:
            raise InputError(f"{axis}: {unknown('bot', axis.partition('.')[0], entries)}")
        else:
            options[axis] = value
    for name in definition.options.files:
        if isinstance(options.get(name), str):
            options[name] = beside(study.home, options[name])
    specs = {
        label: with_files_beside(study.home, definition.name, entry.spec) for label, entry in entries.items()
    }
    against = specs.pop(AGAINST) if opponent else None
    entries = {label: entries[label] for label in specs}
    are_as_given = not is_named and all(label == spec for label, spec in specs.items())
    schedule = plan(
        definition,
        list(given) if are_as_given else specs,
        study.games,
        seed,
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


def with_files_beside(home: Path, game: str, text: str) -> str:
    spec = parse_spec(text)
    file = re.fullmatch(r"(.*\.py)\s*(:.*)", spec.name)
    name = beside(home, file[1]) + file[2] if file else spec.name
    paths = {
        key: beside(home, value)
        for key, value in spec.arguments.items()
        if key in file_parameters(game, spec) and isinstance(value, str)
    }
    moved = Spec(name, spec.arguments | paths)
    return text if moved == spec else str(moved)
