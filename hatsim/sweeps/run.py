"""The sweep as a kind of run: a training run for each cell of a grid and each seed."""

import json
from abc import abstractmethod
from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, NamedTuple, Self

from hatsim.runs.descriptions import another_run, first_difference
from hatsim.runs.forecast import Need
from hatsim.runs.run import Finished, Job, Part, Run, SideBySide
from hatsim.studies.grids import Grid, cell_folder, name_of
from hatsim.sweeps.results import TrainResults
from hatsim.sweeps.summaries import FORMAT, cell_summary
from hatsim.util.errors import InputError

MAX_SEEDS = 1000


class SeededRun(Run[TrainResults]):
    """One training run, which a sweep can repeat with other seeds.

    Its description has `game`, `seed` and `steps`, and its summary is a `single_run_summary`.
    """

    results_class = TrainResults
    activity = "Training"

    @abstractmethod
    def with_seed(self, seed: int) -> Self: ...

    @abstractmethod
    def steps_in(self, folder: Path) -> int:
        """Tells how many steps the run that was begun in a folder has had."""


class SweepCell(NamedTuple):
    settings: dict[str, Any]
    """Its value of each axis."""
    run: SeededRun


@dataclass(frozen=True)
class Sweep(Run[TrainResults]):
    """All the seeds of a cell are trained alike, however many commands added them."""

    folder: Path
    """Where it is to run. The runs that were begun there stay part of it."""
    grid: Grid
    cells: Sequence[SweepCell]
    seeds: Sequence[int]
    title: str | None = None
    config: str | None = None
    """The text of its file."""

    results_class = TrainResults
    activity = "Training"
    growing = ("seeds", "cells")  # `continuing` compares the cells itself

    def __post_init__(self) -> None:
        if any(cell.run.description()["game"] != self.game for cell in self.cells[1:]):
            raise InputError("the tasks of one grid must be of one game")

    @property
    def game(self) -> str:
        return str(self.cells[0].run.description()["game"])

    @property
    def folder_name(self) -> str:
        return self.cells[0].run.folder_name

    @property
    def size(self) -> int:
        return len(self.seeds) * sum(cell.run.size for cell in self.cells)

    def description(self) -> dict[str, Any]:
        return {
            "format": FORMAT,
            "kind": "sweep",
            "title": self.title,
            "config": self.config,
            "game": self.game,
            "grid": self.grid,
            "seeds": list(self.seeds),
            "cells": [_shared_by_seeds(cell.run) for cell in self.cells],
        }

    def continuing(self, stored: Mapping[str, Any]) -> Self:
        if stored.get("kind") != "sweep":
            return self
        if json.dumps(stored.get("grid")) != json.dumps(self.grid):  # the axes' order numbers the cells
            raise another_run(self.folder, "it has another grid")
        if "seeds" not in stored or len(stored.get("cells", ())) != len(self.cells):
            raise another_run(self.folder, "its run.json lacks seeds or cells")
        begun_seeds = [seed for seed in stored["seeds"] if self._has_begun(seed)]
        cells = []
        for number, stored_cell in enumerate(stored["cells"]):
            cells.append(self._continued_cell(number, stored_cell, begun_seeds))
        return replace(self, cells=cells, seeds=sorted({*begun_seeds, *self.seeds}))

    def _has_begun(self, seed: int) -> bool:
        folders = [self.folder / self._run_folder(number, seed) for number in range(len(self.cells))]
        return any(folder.is_dir() for folder in folders)

    def _continued_cell(self, number: int, stored: Mapping[str, Any] | None, seeds: list[int]) -> SweepCell:
        """Refuses a cell whose settings have changed. `stored` is None if nothing is known of them."""
        cell = self.cells[number]
        if stored is None:
            return cell
        run = cell.run.continuing(stored)
        wanted = _shared_by_seeds(run)
        difference = first_difference(stored, wanted, ("seed", *run.incidental, *run.growing))
        if difference is None and wanted["steps"] < stored.get("steps", 0):
            folders = [self.folder / self._run_folder(number, seed) for seed in seeds]
            most_steps = max(map(run.steps_in, folders), default=0)
            if most_steps > wanted["steps"]:
                difference = f"a seed has had {most_steps:,} steps, so the others cannot have fewer"
        if difference is None:
            return SweepCell(cell.settings, run)
        where = f"in the cell {name_of(cell.settings)}, " if cell.settings else ""
        raise another_run(self.folder, where + difference)

    @property
    def asks_a_model(self) -> bool:
        return any(cell.run.asks_a_model for cell in self.cells)

    def needs(self, folder: Path | None) -> Iterable[Need]:
        for seed in self.seeds:
            for number, cell in enumerate(self.cells):
                yield from cell.run.needs(folder and folder / self._run_folder(number, seed))

    def jobs(self, finished: Finished) -> Iterable[Job]:
        parts = []
        for seed in self.seeds:
            for number, cell in enumerate(self.cells):
                parts.append(Part(self._run_folder(number, seed), cell.run.with_seed(seed)))
        return [SideBySide(parts)]

    def summary(self, finished: Finished) -> dict[str, Any]:
        game = self.game
        cells = []
        for number, cell in enumerate(self.cells):
            entries = []
            for seed in self.seeds:
                folder = self._run_folder(number, seed)
                [entry] = finished[folder].summary["cells"][0]["runs"]
                entries.append(entry | {"folder": folder})
            cells.append(cell_summary(game, cell.settings, cell.run.description()["options"], entries))
        return {
            "format": FORMAT,
            "title": self.title,
            "config": self.config,
            "game": game,
            "grid": self.grid,
            "cells": cells,
        }

    def _run_folder(self, cell_number: int, seed: int) -> str:
        if self.grid:
            return f"{cell_folder(cell_number)}/seed-{seed}"
        return f"seed-{seed}"


def _shared_by_seeds(run: SeededRun) -> dict[str, Any]:
    """Describes a cell's run without its seed, as that comes back from a file."""
    left_out = ("seed", *run.incidental)
    shared = {key: value for key, value in run.description().items() if key not in left_out}
    return dict(json.loads(json.dumps(shared)))
