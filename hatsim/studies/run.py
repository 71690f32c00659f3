"""`hatsim.study`."""

from collections.abc import Iterator, Mapping
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from hatsim.files import write_json
from hatsim.studies.cells import Cell, cells_of, name_of
from hatsim.studies.config import Study, key_of, parse_study, read_study
from hatsim.studies.results import FORMAT, StudyResults, cell_folder
from hatsim.studies.steps import steps_of
from hatsim.tournaments import folder as store
from hatsim.tournaments.planning import check_precision, sized
from hatsim.tournaments.play import is_compiled
from hatsim.tournaments.results import Results
from hatsim.tournaments.run import claiming, describe, play_into, progress_bar
from hatsim.tournaments.tournament import results_folder, run_tournament
from hatsim.tournaments.workers import Workers


def study(
    config: str | PathLike[str] | Mapping[str, Any],
    *,
    out: str | PathLike[str] | None = None,
    executor: Any = None,
    progress: bool = False,
    **overrides: Any,
) -> Results | StudyResults:
    """Runs a study file, or a dict with its keys. `overrides` are such keys too, and win over the file's.

    With a grid it returns `StudyResults`, and with none the `Results` of its one tournament.
    """
    given = Study(**parse_study(config)) if isinstance(config, Mapping) else read_study(Path(config))
    planned = Planned(overridden(given, overrides))
    with Workers(planned.study.workers, executor) as workers:
        planned.size(workers, progress)
        return planned.run(workers, out, progress)


def overridden(given: Study, overrides: Mapping[str, Any]) -> Study:
    """An option that is set this way is no longer an axis of the grid."""
    parsed, keys = parse_study(overrides), set(map(key_of, overrides))
    fields = {key: value for key, value in parsed.items() if key in keys}
    if keys & {"games", "precision"}:
        fields = {"games": None, "precision": None} | fields
    grid = {axis: values for axis, values in given.grid.items() if axis not in parsed["options"]}
    return replace(
        given, **fields | {"options": given.options | parsed["options"], "grid": grid | parsed["grid"]}
    )


class Planned:
    """A study in which all that can be checked before play has been."""

    def __init__(self, study: Study) -> None:
        if study.precision is not None:
            check_precision(study.precision)
        self.study, self.cells = study, cells_of(study)
        self.game = self.cells[0].schedule.setup.definition

    def size(self, workers: Workers, progress: bool) -> None:
        if self.study.precision is not None:
            schedules = sized([cell.schedule for cell in self.cells], self.study.precision, workers, progress)
            self.cells = [Cell(cell.settings, new) for cell, new in zip(self.cells, schedules, strict=True)]

    def description(self) -> dict[str, Any]:
        study = self.study
        if not study.grid:
            return describe(self.cells[0].schedule, study.title, study.text)
        incidental = ("format", *store.INCIDENTAL)
        return {
            "format": FORMAT,
            "title": study.title,
            "config": study.text,
            "grid": study.grid,
            "runs": {
                cell_folder(number): {
                    key: part for key, part in describe(cell.schedule).items() if key not in incidental
                }
                for number, cell in enumerate(self.cells)
            },
        }

    def outline(self) -> Iterator[str]:
        """The plan and its size, for a dry run."""
        study, is_sized = self.study, self.study.precision is None
        yield f"{study.title or 'A study'}: {self.game.title}, seed {study.seed}"
        for settings, schedule in self.cells:
            field, options = schedule.field, schedule.setup.options.model_dump(exclude_none=True)
            size = f"{schedule.games:,} games on {schedule.deals:,} deals" if is_sized else "sized by a pilot"
            path = "compiled" if is_compiled(schedule) else "in Python"
            yield f"{name_of(settings) or 'One tournament'}: {size}, {path}"
            yield f"  options: {name_of(options)[:300]}"
            for number, (label, spec) in enumerate(zip(field.labels, field.descriptions, strict=True)):
                entries = sum(number in entrant for entrant in field.entrants)
                yield f"  {label}: {spec}" + f", entered {entries} times" * (entries != 1)
        games = sum(cell.schedule.games for cell in self.cells)
        rows = sum(cell.schedule.games * cell.schedule.setup.players for cell in self.cells)
        size = f"{games:,} games, {rows:,} rows" if is_sized else f"win rates to within {study.precision}"
        yield f"In all: {len(self.cells):,} cell(s), {size}. Nothing was played."

    def run(
        self, workers: Workers, out: str | PathLike[str] | None, progress: bool
    ) -> Results | StudyResults:
        description = self.description()
        if not self.study.grid:
            return run_tournament(self.cells[0].schedule, description, workers, out, progress)
        with results_folder(out) as place, claiming(place.path, description):
            cells = []
            with progress_bar(sum(cell.schedule.games for cell in self.cells), progress) as advance:
                for number, (settings, schedule) in enumerate(self.cells):
                    folder, own = place.path / cell_folder(number), describe(schedule, name_of(settings))
                    with claiming(folder, own):
                        cells.append(play_into(folder, schedule, own, workers, advance))
                    cells[-1]._owner = place
            summary = {key: value for key, value in description.items() if key != "runs"} | {
                "cells": [
                    {"folder": cell_folder(n), "settings": cell.settings} for n, cell in enumerate(self.cells)
                ],
                "steps": steps_of(self.study.grid, cells),
            }
            write_json(place.path / store.SUMMARY, summary)
            results = StudyResults(summary, cells)
            if out is not None:
                results.save_report(place.path)
        return results
