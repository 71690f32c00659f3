"""A study's cells: its axes are applied, each cell is checked as a whole, and each gets a schedule."""

from collections.abc import Mapping, Sequence
from dataclasses import replace
from typing import Any, NamedTuple

from hatsim.core.registry import find_game
from hatsim.studies.axes import SEED
from hatsim.studies.conditions import CONDITION, spelled_out
from hatsim.studies.grids import with_value
from hatsim.studies.paths import located, with_files_located
from hatsim.studies.study_file import REST, Study
from hatsim.tournaments.accumulator import COMMON_METRICS
from hatsim.tournaments.planning import plan
from hatsim.tournaments.schedule import Schedule
from hatsim.util.errors import InputError, unknown

AGAINST = "against"
"""The label by which a grid varies the opponent."""
MEMORY = "memory"
"""The label by which a grid varies the memory model of all entrants."""
_RESULT_COLUMNS = ("axis", "bot", "figure", "value", "low", "high", "p")


class Cell(NamedTuple):
    settings: dict[str, Any]
    schedule: Schedule


def cells_of(study: Study) -> list[Cell]:
    """Plans every cell. All share the study's seed, and so its deals, unless the seed is an axis."""
    for axis in study.grid:
        if axis in _RESULT_COLUMNS:
            raise InputError(
                f"an axis cannot be called {axis}, as a column of the results is; rename that bot"
            )

    def plan_cell(settings: dict[str, Any]) -> Cell:
        return Cell(settings, _schedule_of(_with_settings(study, settings)))

    cells = study.cells(plan_cell)
    _check_figures(study, cells)
    return cells


def _check_figures(study: Study, cells: Sequence[Cell]) -> None:
    known = dict(COMMON_METRICS)
    for cell in cells:
        setup = cell.schedule.setup
        known |= setup.definition.statistics(setup.options).metrics
    for name in study.figures:
        if name not in known:
            raise InputError(f"figures: {unknown('figure', name, known)}")


def _with_settings(study: Study, settings: Mapping[str, Any]) -> Study:
    """Makes the study of one cell, which has no grid, and whose files are located."""
    game = find_game(study.game)
    options = dict(study.options)
    if study.conditions:
        axes = dict(settings)
        chosen = options.pop(CONDITION, None)
        settings = spelled_out(study.conditions, axes.pop(CONDITION, chosen), axes)
    specs = _specs_by_label(study)
    has_opponent = study.against is not None or AGAINST in settings
    if has_opponent:
        if AGAINST in specs:
            raise InputError(f"a bot cannot be called {AGAINST} in a study that has an opponent")
        specs[AGAINST] = study.against or ""
    memory = options.pop(MEMORY, None)
    memory = study.memory or memory
    has_memory = memory is not None or (MEMORY in settings and MEMORY not in specs)
    if has_memory:
        if MEMORY in specs:
            raise InputError(f"a bot cannot be called {MEMORY} in a study that gives all bots a memory")
        specs[MEMORY] = str(memory)

    seed = study.seed
    for axis, value in settings.items():
        if axis in specs:
            specs[axis] = str(value)
        elif axis == SEED:
            seed = value
        elif axis in Study.model_fields and axis not in game.options.model_fields:
            raise InputError(f"{axis} cannot be varied; an axis is an option, seed, a bot or its parameter")
        else:
            options[axis] = value
    # The parameters come last, so that they apply to whichever spec an axis has chosen.
    for name in [name for name in options if "." in name]:
        _set_parameter(specs, name, options.pop(name))

    for name in game.options.files:
        if isinstance(options.get(name), str):
            options[name] = located(study.home, options[name])
    specs = {label: with_files_located(study.home, game.name, spec) for label, spec in specs.items()}

    values: dict[str, Any] = {"seed": seed, "options": options}
    if has_opponent:
        values["against"] = specs.pop(AGAINST)
    if has_memory:
        values["memory"] = specs.pop(MEMORY)
    values["bots"] = _bots_with_specs(study, specs, has_opponent)
    return study.changed(values, without=["grid", "conditions"])


def _listed_bots(study: Study) -> list[str]:
    """The labels of a study's bots, repeats included. In a list, each spec is its own label."""
    return list(find_game(study.game).default_bots if study.bots is None else study.bots)


def _specs_by_label(study: Study) -> dict[str, str]:
    if isinstance(study.bots, dict):
        return {label: entry.spec for label, entry in study.bots.items()}
    return {spec: spec for spec in _listed_bots(study)}


def _set_parameter(specs: dict[str, str], name: str, value: Any) -> None:
    """Applies a setting such as `subject.memory.capacity` to the spec of the bot that it names."""
    labels = [label for label in specs if name.startswith(f"{label}.")]
    if not labels:
        raise InputError(f"{name}: {unknown('bot', name.partition('.')[0], specs)}")
    label = max(labels, key=len)  # a label may have a dot itself
    path = name.removeprefix(f"{label}.").split(".")
    specs[label] = with_value(specs[label], path, value)


def _bots_with_specs(study: Study, specs: Mapping[str, str], has_opponent: bool) -> Any:
    """Gives the key `bots` with these specs. A list becomes a table if that is needed to keep its labels."""
    if isinstance(study.bots, dict):
        return {label: {"spec": specs[label], "copies": entry.copies} for label, entry in study.bots.items()}
    listed = _listed_bots(study)
    if all(label == spec for label, spec in specs.items()):
        return listed
    if has_opponent or study.teams is not None:
        return dict(specs)
    return {label: {"spec": spec, "copies": listed.count(label)} for label, spec in specs.items()}


def _schedule_of(cell: Study) -> Schedule:
    bots = _specs_by_label(cell) if isinstance(cell.bots, dict) else cell.bots
    schedule = plan(
        cell.game,
        bots,
        cell.games,
        cell.seed,
        cell.options,
        cell.teams,
        cell.against,
        cell.move_seconds,
        cell.memory,
    )
    if not isinstance(cell.bots, dict):
        return schedule
    copies = [entry.copies for entry in cell.bots.values()]
    if all(count == 1 for count in copies):
        return schedule
    if cell.against is not None:
        raise InputError("copies and against do not go together: each bot plays alone")
    if cell.teams is not None:
        raise InputError("copies and teams do not go together; list a team again to seat it more often")
    return _with_copies(schedule, copies)


def _with_copies(schedule: Schedule, copies: list[int | str]) -> Schedule:
    """Enters each bot as often as it has copies."""
    if copies.count(REST) > 1:
        raise InputError(f'only one bot can have copies="{REST}"')
    sides_taken = sum(count for count in copies if isinstance(count, int))
    sides_left = max(1, schedule.setup.options.sides - sides_taken)
    entrants = []
    for bot, count in enumerate(copies):
        entrants += [(bot,)] * (count if isinstance(count, int) else sides_left)
    return replace(schedule, roster=replace(schedule.roster, entrants=tuple(entrants)))
