"""Finding bots by spec. Packages register theirs in the entry point group `hatsim.bots`, under the name
`GAME.BOT`, or plain `BOT` for one that plays every game."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from pathlib import Path
from typing import Any

from hatsim.bots.compiled import CompiledBot
from hatsim.bots.files import bot_class_in
from hatsim.bots.protocol import Bot
from hatsim.core.registry import find_game, game_names
from hatsim.util.english import listed
from hatsim.util.errors import InputError, quoted, unknown
from hatsim.util.plugins import construct, load_class
from hatsim.util.specs import Spec, parse_spec
from hatsim.util.text import tidy


@cache
def registered_bots(game: str) -> dict[str, EntryPoint]:
    """Returns a game's bots by name: first those that play every game, and then its own."""
    general = {}
    specific = {}
    for point in sorted(entry_points(group="hatsim.bots"), key=lambda point: point.name):
        points_game, _, name = point.name.rpartition(".")
        if not points_game:
            general[name] = point
        elif points_game == game:
            specific[name] = point
    return general | specific


def make_bot(game: object, bot: Any) -> Bot:
    """Returns the bot that a spec or a class stands for. An instance is returned as it is."""
    definition = find_game(game)
    instance: Bot = _instance_of(bot, definition.name)
    if not callable(getattr(instance, "act", None)):
        raise InputError(f"{quoted(bot)} is no bot: a bot has a method act(view, rng)")
    if isinstance(instance, CompiledBot):
        if instance.game not in (None, definition.name):
            raise InputError(f"{type(instance).__name__} plays {instance.game}, not {definition.name}")
        if instance.own_memory:
            instance.own_memory.check_supported(definition.name, definition.memory_features)
    return instance


def _instance_of(bot: Any, game: str) -> Any:
    if isinstance(bot, str):
        spec = parse_spec(bot)
        return construct(_class_of(game, spec.name), spec)
    if isinstance(bot, type):
        return construct(bot, Spec(bot.__name__))
    return bot


def spec_for_rerun(game: str, text: str) -> str | None:
    """The spec with which a stored run may make a bot again, if it may.

    A results folder is data, and may be a stranger's: it must not choose what code runs or what is called.
    """
    spec = parse_spec(text)
    if ":" in spec.name or spec.name.lower().endswith(".py"):
        return None
    bot_class = _class_of(game, spec.name)
    if hasattr(bot_class, "for_rerun"):
        arguments = bot_class.for_rerun(dict(spec.arguments))
        return None if arguments is None else str(Spec(spec.name, arguments))
    return None if ":" in text else text  # an argument with a colon may name a class in a file


def file_parameters(game: str, spec: Spec) -> tuple[str, ...]:
    """The parameters of a bot that hold a path: `path`, and those that a registered bot declares."""
    point = registered_bots(game).get(tidy(spec.name))
    if point is None:
        return ("path",)
    return ("path", *getattr(point.load(), "files", ()))


def _class_of(game: str, name: str) -> Any:
    if name.lower().endswith(".py"):
        return bot_class_in(Path(name))
    if ":" in name:
        return load_class(name)
    bots = registered_bots(game)
    tidied = tidy(name)
    if tidied in bots:
        return bots[tidied].load()
    its_games = sorted(other for other in game_names() if tidied in registered_bots(other))
    if its_games:
        raise InputError(f"{tidied} plays {listed(its_games)}, not {game}, whose bots are {', '.join(bots)}")
    raise InputError(unknown(f"{game} bot", name, bots))
