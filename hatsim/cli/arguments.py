"""The arguments that several commands share."""

from pathlib import Path
from typing import Annotated, Any

import typer

from hatsim.core.registry import DEFAULT_GAME
from hatsim.util.errors import InputError, quoted
from hatsim.util.specs import parse_value
from hatsim.util.text import tidy

RUNS = Path("runs")

StudyFile = Annotated[
    Path | None, typer.Argument(metavar="[CONFIG.toml]", help="A study. Flags override it.")
]
OptionalGame = Annotated[
    str | None, typer.Option("--game", metavar="GAME", help=f"By default {DEFAULT_GAME}.")
]
Bots = Annotated[
    list[str] | None,
    typer.Option(metavar="SPEC", help="A bot, such as 'bluffer(capacity=3)' or my_bot.py:MyBot. Repeatable."),
]
Games = Annotated[
    int | None,
    typer.Option(metavar="N", help="By default 10,000, or fewer in slow games. Rounded up to whole deals."),
]
Precision = Annotated[
    float | None, typer.Option(metavar="P", help="Play enough games for win rates to within P, such as 0.01.")
]
Seed = Annotated[int | None, typer.Option(metavar="S", help="The same seed gives the same rows.")]
MoveSeconds = Annotated[
    float | None, typer.Option(metavar="T", help="Stop if a Python bot takes longer than this over a move.")
]
Memory = Annotated[
    str | None,
    typer.Option(metavar="SPEC", help="Give every entrant this memory model, such as 'slots(capacity=3)'."),
]
Workers = Annotated[int | None, typer.Option(metavar="W", help="Cores to use.")]
Scheduler = Annotated[str | None, typer.Option(metavar="ADDRESS", help="Run on a Dask cluster.")]
Out = Annotated[Path | None, typer.Option(metavar="DIR", help="By default a new folder under runs/.")]
DryRun = Annotated[
    bool, typer.Option("--dry-run", help="Print the plan, its size and any model's cost, and stop.")
]
ModelsDryRun = Annotated[bool, typer.Option("--dry-run", help="Print any language model's cost, and stop.")]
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
    """Reads the values of --set and --players into one dict."""
    options: dict[str, Any] = {} if players is None else {"players": players}
    for assignment in assignments or ():
        key, equals, text = assignment.partition("=")
        if not equals:
            raise InputError(f"{usage}, not {quoted(assignment)}")
        # A dotted name begins with a bot's label, which must stay as it was typed.
        name = key.strip() if "." in key else tidy(key).replace("-", "_")
        value = parse_value(text)
        if options.setdefault(name, value) != value:
            raise InputError(f"{name} is given twice: as {quoted(options[name])} and as {quoted(value)}")
    return options


def show(results: object) -> None:
    """Prints standings, as wide as the terminal if there is one."""
    from rich.console import Console

    from hatsim.reports.terminal import PAGE_WIDTH

    console = Console()
    if not console.is_terminal:
        console = Console(width=PAGE_WIDTH)
    console.print(results)
