"""`hatsim evaluate` and `hatsim leaderboard`."""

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
        list[str] | None, typer.Option(metavar="NAME", help="By default all that it can play. Repeatable.")
    ] = None,
    games: Annotated[
        int | None, typer.Option(metavar="N", help="Only each task's first so many games.")
    ] = None,
    name: Annotated[str | None, typer.Option("--name", metavar="NAME", help="For tables and plots.")] = None,
    move_seconds: flag.MoveSeconds = None,
    workers: flag.Workers = None,
    scheduler: flag.Scheduler = None,
    out: flag.Out = None,
    dry_run: flag.DryRun = False,
) -> None:
    """Score an agent on the fixed suite.

    If a run is cut short, the same command resumes it.
    """
    from hatsim.api.evaluate import run_evaluation
    from hatsim.cli.running import default_folder, workers_for
    from hatsim.suite.evaluation import Evaluation
    from hatsim.util.text import printable

    evaluation = Evaluation(bot, task or None, games, name, move_seconds)
    if dry_run:
        print("\n".join(map(printable, evaluation.outline())))
        return
    count = 1 if workers is None else workers
    with workers_for(count, scheduler) as pool:
        folder = out or default_folder(evaluation.description(), "suite")
        flag.show(run_evaluation(evaluation, pool, folder, progress=True))
    print(f"summary.json, the profile and report.html are in {folder}")


def leaderboard(
    paths: Annotated[
        list[Path], typer.Argument(metavar="PATH...", help="Evaluations: folders or summaries.")
    ],
    out: flag.Out = None,
) -> None:
    """Put several evaluations side by side."""
    from hatsim.api.evaluate import SuiteResults
    from hatsim.reports import export_tables
    from hatsim.tournaments import folder as store
    from hatsim.util.files import owning

    results, folder = SuiteResults.load(*paths), out or store.unused_folder(flag.RUNS, "leaderboard")
    with owning(folder, "scores.md"):
        export_tables(results, folder, "md")
        results.save_report(folder)
    flag.show(results)
    print(f"The tables, the profile and report.html are in {folder}")
