"""What the terminal and the report show of how trained policies play."""

from collections.abc import Iterator, Mapping
from typing import Any

from hatsim.core.tasks.recognising import is_memory_task
from hatsim.reports.table import Cell, DataTable, EstimateCell, setting
from hatsim.studies.grids import name_of
from hatsim.sweeps.behaviour import (
    OUTCOMES,
    SOURCES,
    BehaviourFigure,
    behaviour_figures,
    behaviour_in,
    behaviour_in_words,
    values_of,
)

Summary = Mapping[str, Any]

_TERMS = {
    "In training": "The learner's moves in the training's games, since the evaluation before the last.",
    "Among itself": "Games on fresh deals, with the last policy in every seat.",
}


def behaviour_of(cell: Mapping[str, Any]) -> Iterator[tuple[str, Mapping[str, Any]]]:
    """Gives each source that a cell has, with its estimates. One seed has the intervals of its games."""
    runs = cell["runs"]
    for source in SOURCES:
        if source not in cell:
            continue
        if source == "self_play" and len(runs) == 1:
            yield source, behaviour_in(runs[0]["evaluations"][-1], source)
        else:
            yield source, cell[source]


def is_of_memory_tasks(summary: Summary) -> bool:
    """Says whether every cell is a memory task of the suite, where the figures of bluffing would mislead."""
    return all(is_memory_task(summary["game"], cell["options"], cell["against"]) for cell in summary["cells"])


def figures_with_data(summary: Summary) -> dict[str, BehaviourFigure]:
    names: set[str] = set()
    for cell in summary["cells"]:
        for _, estimates in behaviour_of(cell):
            names.update(name for name, estimate in estimates.items() if estimate)
    if is_of_memory_tasks(summary):
        names.intersection_update(OUTCOMES)
    return {name: figure for name, figure in behaviour_figures(summary["game"]).items() if name in names}


def behaviour_table(summary: Summary) -> DataTable:
    figures = figures_with_data(summary)
    rows = []
    for cell in summary["cells"] if figures else []:
        for source, estimates in behaviour_of(cell):
            row: list[Cell] = [*map(setting, cell["settings"].values()), SOURCES[source]]
            row += [EstimateCell.of(estimates.get(name), figures[name].unit.style) for name in figures]
            rows.append(row)
    note = "With 95% intervals across seeds."
    if len(summary["cells"][0]["runs"]) == 1:
        note = "Games among itself have 95% intervals over deals. Those in training are all counted."
    headings = [*summary["grid"], "Games", *(figure.heading for figure in figures.values())]
    return DataTable("behaviour", "Behaviour", note, headings, rows)


def behaviour_terms(summary: Summary) -> dict[str, str]:
    figures = figures_with_data(summary)
    if not figures:
        return {}
    return _TERMS | {figure.heading: figure.meaning for figure in figures.values()}


def behaviour_notes(summary: Summary) -> list[str]:
    """Gives a line for each cell and source."""
    if is_of_memory_tasks(summary):
        return []
    notes = []
    for cell in summary["cells"]:
        where = f", with {name_of(cell['settings'])}" if cell["settings"] else ""
        for source, estimates in behaviour_of(cell):
            words = behaviour_in_words(summary["game"], values_of(estimates))
            if words:
                notes.append(f"{SOURCES[source]}{where}: {words}.")
    return notes


def collapse_warnings(cell: Mapping[str, Any]) -> list[str]:
    """Gives the warnings of the last stretch of each of a cell's runs."""
    warnings = []
    for run in cell["runs"]:
        seed = f"Seed {run['seed']}: " if len(cell["runs"]) > 1 else ""
        in_training = run["evaluations"][-1].get("in_training", {})
        warnings += [seed + warning for warning in in_training.get("warnings", [])]
    return warnings
