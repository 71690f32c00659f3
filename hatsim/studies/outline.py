"""What a dry run prints: a study's plan and its size."""

from collections.abc import Iterator, Sequence

from hatsim.studies.cells import Cell
from hatsim.studies.grids import name_of
from hatsim.studies.study_file import Study
from hatsim.tournaments.play import is_compiled
from hatsim.util.english import counted

_LONGEST_OPTIONS = 300
"""In characters. An option can hold a whole list of words."""


def outline(study: Study, cells: Sequence[Cell]) -> Iterator[str]:
    schedules = [cell.schedule for cell in cells]
    seeds = ", ".join(dict.fromkeys(str(schedule.seed) for schedule in schedules))
    yield f"{study.title or 'A study'}: {schedules[0].setup.definition.title}, seed {seeds}"
    for cell in cells:
        yield from _cell_lines(cell, needs_pilot=study.precision is not None)
    if study.precision is None:
        games = sum(schedule.games for schedule in schedules)
        rows = sum(schedule.games * schedule.setup.players for schedule in schedules)
        size = f"{counted(games, 'game')}, {counted(rows, 'row')}"
    else:
        size = f"win rates to within {study.precision}"
    yield f"In all: {counted(len(cells), 'cell')}, {size}. Nothing was played."


def _cell_lines(cell: Cell, needs_pilot: bool) -> Iterator[str]:
    schedule = cell.schedule
    size = f"{counted(schedule.games, 'game')} on {counted(schedule.deals, 'deal')}"
    if needs_pilot:
        size = "sized by a pilot"
    how = "compiled" if is_compiled(schedule) else "in Python"
    yield f"{name_of(cell.settings) or 'One tournament'}: {size}, {how}"
    options = schedule.setup.options.model_dump(exclude_none=True)
    yield f"  options: {name_of(options)[:_LONGEST_OPTIONS]}"
    roster = schedule.roster
    for number, (label, spec) in enumerate(zip(roster.labels, roster.descriptions, strict=True)):
        entries = sum(number in entrant for entrant in roster.entrants)
        if number == roster.opponent:
            yield f"  each alone among copies of {spec}"
        elif entries == 1:
            yield f"  {label}: {spec}"
        else:
            yield f"  {label}: {spec}, entered {entries} times"
