"""`hatsim population`."""

from contextlib import nullcontext
from typing import Annotated

import typer

from hatsim.cli import arguments as flag
from hatsim.util.errors import InputError


def population(
    config: flag.StudyFile = None,
    game: flag.OptionalGame = None,
    players: flag.Players = None,
    bot: flag.Bots = None,
    assignments: flag.Assignments = None,
    memory: flag.Memory = None,
    games: flag.Games = None,
    precision: flag.Precision = None,
    payoff: Annotated[
        str, typer.Option(metavar="KIND", help="win, or margin: the score's lead over the others.")
    ] = "win",
    line_ups: Annotated[int, typer.Option(metavar="N", help="The most to play; more are sampled.")] = 500,
    seed: flag.Seed = None,
    move_seconds: flag.MoveSeconds = None,
    workers: flag.Workers = None,
    scheduler: flag.Scheduler = None,
    out: flag.Out = None,
    dry_run: flag.DryRun = False,
) -> None:
    """Play every mix of the bots, --games times each, and find which survive.

    If a run is cut short, the same command resumes it.
    """
    from hatsim.cli.running import carry_out, forecast_printed, workers_for
    from hatsim.populations.run import PopulationRun
    from hatsim.studies.cells import cells_of
    from hatsim.studies.study_file import Study

    flags = {
        "game": game,
        "bots": bot or None,
        "memory": memory,
        "games": games,
        "precision": precision,
        "seed": seed,
        "workers": workers,
        "move_seconds": move_seconds,
        "options": flag.options_from(assignments, players),
    }
    given = {name: value for name, value in flags.items() if value is not None}
    study = Study.read(config) if config else Study()
    study = study.overridden(given)
    if study.grid or study.against or study.teams:
        raise InputError("a population seats its bots itself, so its file has no grid, against or teams")
    with forecast_printed() if dry_run else nullcontext():
        [cell] = cells_of(study)
        run = PopulationRun(cell.schedule, payoff, line_ups, study.title)
        if dry_run:
            print(run.outline(study.precision))
        with workers_for(study.workers, None if dry_run else scheduler) as pool:
            if study.precision is not None:
                run = run.with_precision(study.precision, pool, progress=True)
            folder = carry_out(run, out, pool)
        print(f"The line-ups, summary.json, plots and report.html are in {folder}")
