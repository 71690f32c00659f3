"""`hatsim play`."""

from pathlib import Path
from typing import Annotated

import typer

from hatsim.cli.arguments import RUNS, Assignments, GameName, Players, options_from
from hatsim.core.registry import DEFAULT_GAME
from hatsim.util.errors import InputError


def play(
    file: Annotated[
        Path | None, typer.Argument(metavar="[STUDY.toml]", help="With --web, a study of people.")
    ] = None,
    game: GameName = DEFAULT_GAME,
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
        Path | None,
        typer.Option(
            metavar="PATH", help="The record's file, or with --web a folder. By default in runs/play/."
        ),
    ] = None,
    web: Annotated[bool, typer.Option("--web", help="Play in the browser. Needs the web extra.")] = False,
    task: Annotated[
        str | None, typer.Option(metavar="NAME", help="With --web, a task of the suite to be scored on.")
    ] = None,
    pace: Annotated[
        float | None, typer.Option(metavar="SECONDS", help="With --web, how long each event stays.")
    ] = None,
    host: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="With --web, where to listen. By default 127.0.0.1.")
    ] = None,
    port: Annotated[
        int | None,
        typer.Option(metavar="N", help="With --web. By default the same as last time; 0 picks a free one."),
    ] = None,
    url: Annotated[
        str | None, typer.Option(metavar="ADDRESS", help="With --web, how links begin, as behind a proxy.")
    ] = None,
    no_browser: Annotated[
        bool, typer.Option("--no-browser", help="With --web, only print the link.")
    ] = False,
) -> None:
    """Play against bots, in the terminal or in the browser."""
    from hatsim.core.registry import find_game
    from hatsim.envs.opponents import opponents_at
    from hatsim.envs.settings import EnvSettings
    from hatsim.util.extras import needs

    if file is not None or task is not None:
        if not web:
            raise InputError("a study file or a task is played in the browser; add --web")
        table_flags: dict[str, object] = {
            "--game": None if game == DEFAULT_GAME else game,
            "--players": players,
            "--bot": bot,
            "--set": assignments,
            "--seat": seat,
            "--name": None if name == "human" else name,
            "--seed": seed,
            "--pace": pace,
        }
        _refuse_any(table_flags, "is for casual play; a study's settings go in its file")
        with needs("web"):
            from hatsim.cli.play_study import serve_study
            from hatsim.web.server import LOOPBACK, Address

        serve_study(file, task, out, Address(LOOPBACK if host is None else host, port, url))
        return

    definition = find_game(game)
    options = options_from(assignments, players)
    game_options = {key: value for key, value in options.items() if key != "memory"}
    definition.options.checked(game_options, f"{definition.name} option")
    if web:
        with needs("web"):
            from hatsim.cli.browser import serve_casual
            from hatsim.web.casual import CasualTable
            from hatsim.web.server import LOOPBACK, Address

        address = Address(LOOPBACK if host is None else host, port, url)
        table = CasualTable(game=definition.name, options=options, bots=bot, seat=seat, seed=seed, name=name)
        serve_casual(table, pace, out, address, opens_browser=not no_browser)
        return

    from hatsim.cli.terminal import HumanPlayer
    from hatsim.envs.table import SeatTable
    from hatsim.runs.folders import unused_folder

    web_flags: dict[str, object] = {
        "--pace": pace,
        "--host": host,
        "--port": port,
        "--url": url,
        "--no-browser": no_browser or None,
    }
    _refuse_any(web_flags, "is for play in the browser; add --web")
    path = out or unused_folder(RUNS / "play", definition.name, ".json")
    if path.exists():
        raise InputError(f"{path} exists, and is never overwritten; choose another file")
    settings = EnvSettings(definition.name, options, reward=None, on_illegal="raise", other_keywords=())
    HumanPlayer(SeatTable(settings, opponents_at(settings.setup, bot, seat)), name, path).play(seed)


def _refuse_any(flags: dict[str, object], reason: str) -> None:
    """Refuses the first of these flags that was given."""
    for flag, value in flags.items():
        if value is not None:
            raise InputError(f"{flag} {reason}")
