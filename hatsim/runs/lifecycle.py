"""Carrying out a run of any kind: claim the folder, check a resume, do the jobs, write the results."""

import shlex
from collections.abc import Callable, Generator, Sequence
from contextlib import closing
from dataclasses import replace
from os import PathLike
from pathlib import Path
from typing import Any

from hatsim.bots.accounts import is_dry_run
from hatsim.migrations.training import marker_of
from hatsim.runs.descriptions import continued, resumed, stored_description
from hatsim.runs.folders import FAILURE, RUN, SUMMARY, OutputFolder, is_cut_off
from hatsim.runs.forecast import DryRunEnded, Forecast
from hatsim.runs.progress import progress_bar
from hatsim.runs.run import Job, Part, ResultsT, Run, SideBySide, Work, Workplace
from hatsim.runs.side_by_side import done_on_workers
from hatsim.runs.workers import Workers
from hatsim.util.errors import BotError, HatsimError
from hatsim.util.files import owning, write_json

IN_THE_ERROR = "The error's `record` reproduces it, and its `results` hold the finished games."


def execute(
    run: Run[ResultsT],
    out: str | PathLike[str] | None,
    workers: Workers,
    progress: bool = False,
    show: Callable[[ResultsT], None] | None = None,
) -> ResultsT:
    """Starts or resumes a run in the folder `out`. With none it uses a temporary one, and writes no report.

    `show` gets the results before the report is written, which can take longer than the run itself.
    """
    folder = None if out is None else Path(out)
    if is_dry_run():
        raise DryRunEnded(forecast_of(run, folder))
    forecast_of(run, folder).check()
    output = OutputFolder(out)
    with owning(output.path, marker_of(output.path, run.results_class.FORMAT)):
        run = resumed(run, output.path)
        with progress_bar(run.size, progress, run.activity) as bar:
            place = Workplace(
                output.path, workers, bar.advance, bar.say, is_part=False, output=output, restart=bar.restart
            )
            try:
                results = _complete(run, place)
            except BotError as failure:
                _say_what_is_kept(failure, output)
                raise
        if show is not None:
            show(results)
        if not output.is_temporary:
            results.save_report(output.path)
    return results


def forecast_of(run: Run[Any], folder: Path | None) -> Forecast:
    """Finds what a run has yet to ask of its language models. It writes nothing."""
    if not run.asks_a_model:
        return Forecast(())
    if folder and (folder / RUN).exists() and not is_cut_off(folder / RUN, run.results_class.FORMAT):
        run = continued(run, stored_description(run, folder), folder)
    return Forecast(run.needs(folder))


def execute_part(run: Run[ResultsT], place: Workplace) -> ResultsT:
    """Starts or resumes a run that is part of a larger one. It gets no report of its own."""
    with owning(place.folder, marker_of(place.folder, run.results_class.FORMAT)):
        return _complete(resumed(run, place.folder), place)


def _complete(run: Run[ResultsT], place: Workplace) -> ResultsT:
    finished: dict[str, Any] = {}
    for job in run.jobs(finished):
        finished.update(_do(job, place))
    if is_cut_off(place.folder / RUN, run.results_class.FORMAT):
        write_json(place.folder / RUN, run.description())  # the jobs have found the folder to be this run's
    summary = run.summary(finished)
    write_json(place.folder / SUMMARY, summary)
    results = run.results(summary, place.folder, finished)
    results.keep(place.output)
    return results


def _do(job: Job, place: Workplace) -> dict[str, Any]:
    """Does a job, and returns by name what it gave."""
    match job:
        case Work():
            return {job.name: job.do(place)}
        case Part():
            return {job.name: _do_part(job, place)}
        case SideBySide():
            return _do_side_by_side(job.parts, place)


def _do_side_by_side(parts: Sequence[Part], place: Workplace) -> dict[str, Any]:
    """A part that a worker has done is resumed here, where it finds nothing left but to give its results."""
    outcomes: Generator[tuple[Part, HatsimError | None], None, None]
    if place.workers.is_inline:
        outcomes = ((part, None) for part in parts)
    else:
        outcomes = done_on_workers(parts, place, execute_part)
    given: dict[str, Any] = {}
    with closing(outcomes):
        for part, error in outcomes:
            if error is None:
                given[part.name] = _do_part(part, place)
            elif part.tolerates is not None and part.tolerates(error):
                given[part.name] = error
            else:
                raise error
            place.say(f"Finished {part.name}: {len(given)} of {len(parts)} runs")
    return given


def _do_part(part: Part, place: Workplace) -> Any:
    try:
        return execute_part(part.run, replace(place, folder=place.folder / part.name, is_part=True))
    except HatsimError as error:
        if part.tolerates is not None and part.tolerates(error):
            return error
        raise


def _say_what_is_kept(failure: BotError, output: OutputFolder) -> None:
    """Adds to a bot's failure where to find the game that failed and those that were finished."""
    if failure.results is None:
        return
    failure.results.keep(output)
    if output.is_temporary:
        where = IN_THE_ERROR
    else:
        record = failure.results.folder / FAILURE
        kept = f"the finished games are kept in {output.path}, to be resumed"
        where = f"The record {record} reproduces it; {kept}."
        if failure.results.summary["games"]:
            where += f" To see their figures: hatsim report {shlex.quote(str(failure.results.folder))}"
    failure.args = (f"{failure}\n{where}",)
