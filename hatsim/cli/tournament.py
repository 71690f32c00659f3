"""`hatsim tournament`."""

from contextlib import nullcontext
from pathlib import Path
from typing import Annotated, Any

import typer

from hatsim.cli.arguments import Assignments, Players, options_from, show
from hatsim.core.registry import DEFAULT_GAME

RUNS = Path("runs")


def tournament(
    config: Annotated[
        Path | None, typer.Argument(metavar="[CONFIG.toml]", help="A study. Flags override it.")
    ] = None,
    game: Annotated[
        str | None, typer.Option("--game", metavar="GAME", help=f"By default {DEFAULT_GAME}.")
    ] = None,
    players: Players = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SPEC", help="A bot, such as 'bluffer(capacity=3)' or my_bot.py:MyBot. Repeatable."
        ),
    ] = None,
    against: Annotated[
        str | None, typer.Option(metavar="SPEC", help="Seat each bot alone among copies of this one.")
    ] = None,
    cross_play: Annotated[
        bool, typer.Option("--cross-play", help="In a team game, make a team of every pair of bots.")
    ] = False,
    assignments: Assignments = None,
    games: Annotated[
        int | None,
        typer.Option(
            metavar="N", help="By default 10,000, or fewer in slow games. Rounded up to whole deals."
        ),
    ] = None,
    precision: Annotated[
        float | None,
        typer.Option(metavar="P", help="Play enough games for win rates to within P, such as 0.01."),
    ] = None,
    seed: Annotated[int | None, typer.Option(metavar="S", help="The same seed gives the same rows.")] = None,
    move_seconds: Annotated[
        float | None,
        typer.Option(metavar="T", help="Stop if a Python bot takes longer than this over a move."),
    ] = None,
    workers: Annotated[int | None, typer.Option(metavar="W", help="Cores to use.")] = None,
    scheduler: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="Play on a running Dask cluster.")
    ] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default a new folder under runs/.")
    ] = None,
    dry_run: Annotated[
        bool, typer.Option("--dry-run", help="Print the plan and its size, and stop.")
    ] = False,
) -> None:
    """Play bots against each other; print the standings and write rows, estimates, plots and a report.

    If a run is cut short, the same command resumes it.
    """
    from hatsim.api.study import run_study
    from hatsim.studies.config import Study, read_study
    from hatsim.studies.planning import Planned, overridden
    from hatsim.tournaments import folder as store
    from hatsim.tournaments.workers import Workers, dask_client
    from hatsim.util.text import printable

    flags: dict[str, Any] = {"game": game, "bots": bot or None, "teams": "all" if cross_play else None}
    flags |= {"against": against, "games": games, "precision": precision, "seed": seed, "workers": workers}
    flags |= {"move_seconds": move_seconds}
    given = {name: value for name, value in flags.items() if value is not None}
    study = read_study(config) if config else Study()
    planned = Planned(overridden(study, given | {"options": options_from(assignments, players)}))
    if dry_run:
        print("\n".join(map(printable, planned.outline())))
        return
    with (
        dask_client(scheduler) if scheduler else nullcontext() as client,
        Workers(planned.study.workers, client) as pool,
    ):
        planned.size(pool, progress=True)
        folder = out or store.unfinished_folder(RUNS, planned.description())
        folder = folder or store.unused_folder(RUNS, planned.game.name)
        show(run_study(planned, pool, folder, progress=True))
    print(f"Rows, summary.json, plots and report.html are in {folder}")
