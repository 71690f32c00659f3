"""`hatsim bots`."""

import inspect
from collections.abc import Mapping
from typing import Annotated, Any

import typer


def bots(
    game: Annotated[str | None, typer.Option("--game", metavar="GAME", help="Only this game's bots.")] = None,
) -> None:
    """List the bots and memory models, with their parameters."""
    from hatsim.bots.registry import registered_bots
    from hatsim.core.registry import find_game, game_names
    from hatsim.memory.catalogue import MODELS

    for game_name in [game] if game else game_names():
        definition = find_game(game_name)
        players = {}
        fixtures = {}
        for name, entry_point in registered_bots(definition.name).items():
            bot = entry_point.load()
            if getattr(bot, "is_fixture", False):
                fixtures[name] = bot
            else:
                players[name] = bot
        _list(f"Bots for {definition.name} ({definition.title})", players)
        print()
        if fixtures:
            _list(f"Fixtures for {definition.name} (the suite's opponents and yardsticks)", fixtures)
            print()
    _list("Memory models", MODELS)


def _list(heading: str, classes: Mapping[str, Any]) -> None:
    print(heading)
    for name, described in classes.items():
        _describe(name, described)


def _describe(name: str, described: Any) -> None:
    """Prints what a bot's or a memory model's class is for, and its parameters."""
    from hatsim.util.parameters import Parameters

    docstring = inspect.getdoc(described) or ""
    first_paragraph = docstring.partition("\n\n")[0]
    summary = " ".join(first_paragraph.split())
    print(f"  {name}: {summary}")
    settings = getattr(described, "Settings", described)
    if not issubclass(settings, Parameters):
        for parameter in inspect.signature(described).parameters.values():
            print(f"      {parameter}")
        return
    for key, field in settings.model_fields.items():
        default = "" if field.is_required() or field.default is None else f"={field.default}"
        print(f"      {key + default:<16} {field.description}; {settings.allowed(key)}")
