"""A study with a grid as a kind of run. Each of its cells is a tournament in a folder of its own."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, Self

from hatsim.runs.forecast import Need
from hatsim.runs.run import Finished, Part, Run
from hatsim.runs.workers import Workers
from hatsim.studies.cells import Cell
from hatsim.studies.effects import effects_of
from hatsim.studies.grids import cell_folder, name_of
from hatsim.studies.results import StudyResults
from hatsim.studies.steps import steps_of, win_rate_steps
from hatsim.studies.study_file import Study
from hatsim.tournaments.planning import sized
from hatsim.tournaments.resuming import as_begun
from hatsim.tournaments.run import TournamentRun


@dataclass(frozen=True)
class StudyRun(Run[StudyResults]):
    study: Study
    cells: Sequence[Cell]

    results_class = StudyResults
    checks_stored_work = True

    @property
    def folder_name(self) -> str:
        return self.cells[0].schedule.setup.definition.name

    @property
    def size(self) -> int:
        return sum(cell.schedule.games for cell in self.cells)

    def description(self) -> dict[str, Any]:
        runs = {folder: tournament.essentials() for folder, tournament in self._tournaments().items()}
        return self._header() | {"runs": runs}

    def continuing(self, stored: Mapping[str, Any]) -> Self:
        stored_runs = stored.get("runs")
        if not isinstance(stored_runs, dict):
            return self  # comparing the descriptions will refuse the folder
        cells = []
        for number, cell in enumerate(self.cells):
            stored_run = stored_runs.get(cell_folder(number))
            if isinstance(stored_run, dict):
                defaults = stored_run | {"seals_by_default": stored["seals_by_default"]}
                cell = Cell(cell.settings, as_begun(cell.schedule, defaults))
            cells.append(cell)
        return replace(self, cells=cells)

    @property
    def asks_a_model(self) -> bool:
        return any(tournament.asks_a_model for tournament in self._tournaments().values())

    def needs(self, folder: Path | None) -> Iterator[Need]:
        for name, tournament in self._tournaments().items():
            yield from tournament.needs(folder and folder / name)

    def jobs(self, finished: Finished) -> list[Part]:
        return [Part(folder, tournament) for folder, tournament in self._tournaments().items()]

    def summary(self, finished: Finished) -> dict[str, Any]:
        played = list(finished.values())
        steps = steps_of(self.study.grid, played)
        effects = effects_of(self.study.grid, played, ["win_rate", *self.study.figures])
        cells = [
            {"folder": cell_folder(number), "settings": cell.settings}
            for number, cell in enumerate(self.cells)
        ]
        found = {"cells": cells, "steps": win_rate_steps(steps), "figure_steps": steps, "effects": effects}
        return self._header() | found | {"figures": self.study.figures}

    def results(self, summary: dict[str, Any], folder: Path, finished: Finished) -> StudyResults:
        return StudyResults(summary, folder, list(finished.values()))

    def _header(self) -> dict[str, Any]:
        """Gives the keys that the description and the summary share."""
        return {
            "format": StudyResults.FORMAT,
            "title": self.study.title,
            "config": self.study.text,
            "grid": self.study.grid,
            "seals_by_default": self.cells[0].schedule.seals_by_default,
        }

    def _tournaments(self) -> dict[str, TournamentRun]:
        return {
            cell_folder(number): TournamentRun(cell.schedule, name_of(cell.settings))
            for number, cell in enumerate(self.cells)
        }


def run_of(study: Study, cells: Sequence[Cell]) -> TournamentRun | StudyRun:
    """Makes the run that plays a study's cells. A study with no grid is simply a tournament."""
    if study.grid:
        return StudyRun(study, cells)
    return TournamentRun(cells[0].schedule, study.title, study.text)


def sized_cells(study: Study, cells: Sequence[Cell], workers: Workers, progress: bool) -> list[Cell]:
    """If the study asks for a precision, plays a pilot and gives every cell the games that this takes."""
    if study.precision is None:
        return list(cells)
    schedules = sized([cell.schedule for cell in cells], study.precision, workers, progress)
    return [Cell(cell.settings, schedule) for cell, schedule in zip(cells, schedules, strict=True)]
