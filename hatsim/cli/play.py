"""`hatsim play`."""

from pathlib import Path
from typing import Annotated

import typer

from hatsim.cli.arguments import Assignments, GameName, Players, options_from


def play(
    game: GameName = "not_a_hat",
    players: Players = None,
    bot: Annotated[
        list[str] | None,
        typer.Option(metavar="SPEC", help="For the seats to your left, in order. Repeatable."),
    ] = None,
    assignments: Assignments = None,
    seat: Annotated[int | None, typer.Option(metavar="N", help="Yours. By default drawn at random.")] = None,
    name: Annotated[str, typer.Option("--name", metavar="NAME", help="Yours, for the record.")] = "human",
    seed: Annotated[int | None, typer.Option(metavar="S")] = None,
    out: Annotated[
        Path | None, typer.Option(metavar="FILE", help="For the record. By default a new file in runs/play/.")
    ] = None,
) -> None:
    """Play a game against bots in the terminal."""
    from hatsim.cli.terminal import Sitting, usual_opponent
    from hatsim.envs.single_seat import SeatEnv
    from hatsim.errors import InputError
    from hatsim.games import find_game
    from hatsim.tournaments.folder import unused_folder

    definition, options = find_game(game), options_from(assignments, players)
    definition.options.checked(
        {key: options[key] for key in options if key != "memory"}, f"{definition.name} option"
    )
    path = out or unused_folder(Path("runs/play"), definition.name, ".json")
    if path.exists():
        raise InputError(f"{path} exists, and is never overwritten; choose another file")
    env = SeatEnv(definition.name, opponents=bot or usual_opponent(definition), seat=seat, **options)
    Sitting(env, name, path).play(seed)
