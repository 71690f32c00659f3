"""`hatsim tournament`."""

from pathlib import Path
from typing import Annotated

import typer

from hatsim.cli.arguments import Assignments, GameName, Players, options_from


def tournament(
    game: GameName = "not_a_hat",
    players: Players = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(
            metavar="SPEC", help="A bot, such as 'bluffer(capacity=3)' or my_bot.py:MyBot. Repeatable."
        ),
    ] = None,
    cross_play: Annotated[
        bool, typer.Option("--cross-play", help="In a team game, make a team of every pair of bots.")
    ] = False,
    assignments: Assignments = None,
    games: Annotated[int, typer.Option(metavar="N", help="Rounded up to whole deals.")] = 10_000,
    seed: Annotated[int, typer.Option(metavar="S", help="The same seed gives the same rows.")] = 0,
    workers: Annotated[int, typer.Option(metavar="W", help="Cores to use.")] = 1,
    out: Annotated[
        Path | None, typer.Option(metavar="DIR", help="By default a new folder under runs/.")
    ] = None,
) -> None:
    """Play bots against each other; print the standings and write rows, figures and plots."""
    from rich.console import Console

    from hatsim.tournaments.folder import unused_folder
    from hatsim.tournaments.run import plan, run

    options = options_from(assignments, players)
    schedule = plan(game, bot or None, games, seed, options, "all" if cross_play else None)
    folder = out or unused_folder(Path("runs"), schedule.setup.definition.name)
    results = run(schedule, workers, folder, progress=True)
    console = Console()
    (console if console.is_terminal else Console(width=120)).print(results)
    print(f"Rows, summary.json and plots are in {folder}")
