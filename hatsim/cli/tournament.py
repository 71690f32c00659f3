"""`hatsim tournament`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hatsim.cli import arguments as flag
from hatsim.cli.arguments import options_from
from hatsim.core.registry import DEFAULT_GAME
from hatsim.util.errors import InputError


def tournament(
    config: flag.StudyFile = None,
    game: flag.OptionalGame = None,
    players: flag.Players = None,
    bot: flag.Bots = None,
    bots: Annotated[
        Path | None,
        typer.Option(
            metavar="FOLDER",
            help="Enter each .py file; set aside those that fail. No defence against a hostile file.",
        ),
    ] = None,
    memory: flag.Memory = None,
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
    move_seconds: Annotated[
        float | None,
        typer.Option(metavar="T", help="A Python bot's time for a move. By default none, or 5 with --bots."),
    ] = None,
    mean_seconds: Annotated[
        float | None,
        typer.Option(metavar="T", help="With --bots, the mean time for a move. By default 0.05."),
    ] = None,
    megabytes: Annotated[
        int | None, typer.Option(metavar="MB", help="With --bots, each entry's RAM. By default 2048.")
    ] = None,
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

    options = options_from(assignments, players)
    if bots is not None:
        if config or scheduler:
            raise InputError("--bots goes with neither a study file nor --scheduler; use flags and --workers")
        limits = _given(move_seconds=move_seconds, mean_seconds=mean_seconds, megabytes=megabytes)
        settings = _given(
            bots=bot, against=against, memory=memory, games=games, precision=precision, seed=seed
        )
        settings["partners"] = "all" if cross_play else None
        _compete(bots, game or DEFAULT_GAME, options, settings, limits, workers, out, dry_run)
        return
    if mean_seconds is not None or megabytes is not None:
        raise InputError("--mean-seconds and --megabytes limit the entries of --bots FOLDER")
    flags: dict[str, Any] = {
        "memory": memory,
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
    study = Study.read(config) if config else Study()
    study = study.overridden(_given(**flags) | {"options": options})
    if dry_run:
        with forecast_printed(), Workers() as pool:
            cells = cells_of(study)
            for line in outline(study, cells):
                print(printable(line))
            carry_out(run_of(study, sized_cells(study, cells, pool, progress=False)), out, pool)
        return
    folder = play_study(study, out, scheduler)
    print(f"Rows, summary.json, plots and report.html are in {folder}")


def _given(**flags: Any) -> dict[str, Any]:
    return {name: value for name, value in flags.items() if value is not None}


def _compete(
    folder: Path,
    game: str,
    options: dict[str, Any],
    settings: dict[str, Any],
    limits: dict[str, Any],
    workers: int | None,
    out: Path | None,
    dry_run: bool,
) -> None:
    from hatsim.cli.running import carry_out
    from hatsim.competitions.entries import EntryFolder, Limits
    from hatsim.competitions.run import CompetitionRun
    from hatsim.runs.workers import Workers
    from hatsim.util.english import listed

    entries = EntryFolder.read(folder)
    run = CompetitionRun(entries, game, options, limits=Limits(**limits), **settings)
    if dry_run:
        print(f"These files would be run: {listed(entry.file_name for entry in entries.entries)}.")
        if entries.others:
            print(f"Not entered: {listed(entries.others)}.")
        return
    with Workers(1 if workers is None else workers) as pool:
        results = carry_out(run, out, pool)
    print(f"Rows, summary.json, plots, report.html and the entries' logs are in {results}")
