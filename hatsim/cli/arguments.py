"""The arguments that several commands share."""

from typing import Annotated, Any

import typer

from hatsim.util.errors import InputError, quoted
from hatsim.util.specs import parse_value
from hatsim.util.text import tidy

GameName = Annotated[str, typer.Option("--game", metavar="GAME", help="The game to play.")]
Players = Annotated[int | None, typer.Option(metavar="N", help="Seats at the table.")]
Assignments = Annotated[
    list[str] | None, typer.Option("--set", metavar="OPTION=VALUE", help="A game option. Repeatable.")
]


def options_from(
    assignments: list[str] | None,
    players: int | None,
    usage: str = "--set takes OPTION=VALUE, such as hand=2",
) -> dict[str, Any]:
    options: dict[str, Any] = {} if players is None else {"players": players}
    for assignment in assignments or ():
        key, equals, text = assignment.partition("=")
        if not equals:
            raise InputError(f"{usage}, not {quoted(assignment)}")
        name, value = key.strip() if "." in key else tidy(key).replace("-", "_"), parse_value(text)
        if options.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice: as {quoted(options[name])} and as {quoted(value)}")
    return options


def show(results: object) -> None:
    """Prints standings, as wide as the terminal if there is one."""
    from rich.console import Console

    console = Console()
    (console if console.is_terminal else Console(width=120)).print(results)
