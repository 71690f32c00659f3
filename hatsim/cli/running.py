"""Where a command plays, and where it writes."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager, nullcontext
from pathlib import Path
from typing import Any

from hatsim.api.dry_run import dry_run
from hatsim.bots.accounts import dry_running
from hatsim.cli.arguments import RUNS, show
from hatsim.cli.compiling import compiled_ahead
from hatsim.runs.descriptions import unfinished_folder
from hatsim.runs.folders import RUN, unused_folder
from hatsim.runs.forecast import DryRunEnded
from hatsim.runs.lifecycle import execute
from hatsim.runs.run import Run
from hatsim.runs.workers import Workers, dask_client
from hatsim.studies.cells import cells_of
from hatsim.studies.run import run_of, sized_cells
from hatsim.studies.study_file import Study
from hatsim.util.files import check_folder
from hatsim.util.text import printable


def carry_out(run: Run[Any], out: Path | None, workers: Workers) -> Path:
    """Starts or resumes a run, prints its standings, writes its report, and returns its folder.

    With no `out`, that is the folder under runs/ in which the same run was cut short, or else a new one.
    """
    folder = out or unfinished_folder(run, RUNS) or unused_folder(RUNS, run.folder_name)
    execute(run, folder, workers, progress=True, show=show)
    return folder


@contextmanager
def forecast_printed() -> Iterator[None]:
    """Makes the block a dry run: it ends where play would begin, with what that would ask of models."""
    try:
        with dry_running():
            yield
    except DryRunEnded as end:
        for line in end.forecast.lines():
            print(printable(line))


def print_forecast(start_run: Callable[[], object]) -> None:
    """Makes a dry run of a command that has no plan to print."""
    for line in str(dry_run(start_run)).split("\n"):
        print(printable(line))


@contextmanager
def workers_for(count: int, scheduler: str | None) -> Iterator[Workers]:
    """Gives workers on the Dask cluster at the address `scheduler`, or with none, on this machine."""
    connection = dask_client(scheduler) if scheduler else nullcontext()
    with connection as client, Workers(count, client) as pool:
        yield pool


def play_study(study: Study, out: Path | None, scheduler: str | None = None) -> Path:
    """Plays a study, prints the standings, writes the report, and returns its folder."""
    cells = cells_of(study)
    if out:
        check_folder(out, RUN)  # before the user waits for compiling or a pilot run
    ahead = nullcontext() if scheduler else compiled_ahead([cell.schedule for cell in cells])
    with workers_for(study.workers, scheduler) as pool, ahead:
        run = run_of(study, sized_cells(study, cells, pool, progress=True))
        return carry_out(run, out, pool)
