"""`hatsim tournament`."""

from typing import Annotated, Any

import typer

from hatsim.cli import arguments as flag
from hatsim.cli.arguments import options_from


def tournament(
    config: flag.StudyFile = None,
    game: flag.OptionalGame = None,
    players: flag.Players = None,
    bot: flag.Bots = None,
    against: Annotated[
        str | None, typer.Option(metavar="SPEC", help="Seat each bot alone among copies of this one.")
    ] = None,
    cross_play: Annotated[
        bool, typer.Option("--cross-play", help="In a team game, make a team of every pair of bots.")
    ] = False,
    assignments: flag.Assignments = None,
    games: flag.Games = None,
    precision: flag.Precision = None,
    seed: flag.Seed = None,
    move_seconds: flag.MoveSeconds = None,
    workers: flag.Workers = None,
    scheduler: flag.Scheduler = None,
    out: flag.Out = None,
    dry_run: flag.DryRun = False,
) -> None:
    """Play bots against each other; print the standings and write rows, estimates, plots and a report.

    If a run is cut short, the same command resumes it.
    """
    from hatsim.cli.running import carry_out, forecast_printed, play_study
    from hatsim.runs.workers import Workers
    from hatsim.studies.cells import cells_of
    from hatsim.studies.outline import outline
    from hatsim.studies.run import run_of, sized_cells
    from hatsim.studies.study_file import Study
    from hatsim.util.text import printable

    flags: dict[str, Any] = {
        "game": game,
        "bots": bot or None,
        "teams": "all" if cross_play else None,
        "against": against,
        "games": games,
        "precision": precision,
        "seed": seed,
        "move_seconds": move_seconds,
        "workers": workers,
    }
    given = {name: value for name, value in flags.items() if value is not None}
    study = Study.read(config) if config else Study()
    study = study.overridden(given | {"options": options_from(assignments, players)})
    if dry_run:
        with forecast_printed(), Workers() as pool:
            cells = cells_of(study)
            for line in outline(study, cells):
                print(printable(line))
            carry_out(run_of(study, sized_cells(study, cells, pool, progress=False)), out, pool)
        return
    folder = play_study(study, out, scheduler)
    print(f"Rows, summary.json, plots and report.html are in {folder}")
