"""`hatsim evaluate` and `hatsim leaderboard`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated

import typer

from hatsim.cli import arguments as flag


def evaluate(
    bot: Annotated[
        list[str],
        typer.Option(metavar="SPEC", help="A bot, a checkpoint or a folder of seeds. Repeat it for seeds."),
    ],
    task: Annotated[
        list[str] | None,
        typer.Option(metavar="NAME", help="A task, or memory. By default all that it can play. Repeatable."),
    ] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", help="Only each task's first so many games.")
    ] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="For tables and plots.")] = None,
    track: Annotated[
        str | None, typer.Option(metavar="NAME", help="Declares it: reward, labels, given or language.")
    ] = None,
    decisions: Annotated[
        int | None, typer.Option(metavar="N", help="Declares the decisions that it was trained on.")
    ] = None,
    parameters: Annotated[int | None, typer.Option(metavar="N", help="Declares its parameters.")] = None,
    core: Annotated[
        str | None, typer.Option(metavar="FILE:CLASS", help="Your core, if the checkpoints have one.")
    ] = None,
    network: Annotated[
        str | None, typer.Option(metavar="FILE:CLASS", help="Your network, if the checkpoints have one.")
    ] = None,
    move_seconds: flag.MoveSeconds = None,
    workers: flag.Workers = None,
    scheduler: flag.Scheduler = None,
    out: flag.Out = None,
    dry_run: flag.DryRun = False,
) -> None:
    """Score an agent on the fixed suite.

    If a run is cut short, the same command resumes it. More tasks with the same --out add to its results.
    """
    from hatsim.cli.running import carry_out, forecast_printed, workers_for
    from hatsim.suite.agents import with_user_class
    from hatsim.suite.run import EvaluationRun
    from hatsim.suite.tracks import declaration
    from hatsim.util.text import printable

    bots = with_user_class(bot, network, core)
    declared = declaration(track, decisions, parameters)
    with forecast_printed() if dry_run else nullcontext():
        run = EvaluationRun.planned(bots, task or None, games, name, move_seconds, declared)
        if dry_run:
            for line in run.outline():
                print(printable(line))
        with workers_for(1 if workers is None else workers, None if dry_run else scheduler) as pool:
            folder = carry_out(run, out, pool)
        print(f"summary.json, the profile and report.html are in {folder}")


def leaderboard(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Evaluations: folders or summaries.")
    ],
    out: flag.Out = None,
) -> None:
    """Put several evaluations side by side, in a table for each track."""
    from hatsim.reports import export_tables
    from hatsim.runs.folders import unused_folder
    from hatsim.runs.lifecycle import execute
    from hatsim.runs.workers import Workers
    from hatsim.suite.leaderboard import LeaderboardRun, files_shown_in, upgrade_old_leaderboard

    run = LeaderboardRun(paths)
    folder = out or unused_folder(flag.RUNS, run.folder_name)
    upgrade_old_leaderboard(folder)
    earlier_files = files_shown_in(folder)
    with Workers(1, None) as pool:
        results = execute(run, folder, pool, show=flag.show)
    export_tables(results, folder, "md")
    for stale in earlier_files - files_shown_in(folder):
        stale.unlink(missing_ok=True)
    print(f"summary.json, the tables, the profiles and report.html are in {folder}")
