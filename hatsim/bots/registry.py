"""Finding bots by spec. Packages register theirs in the entry point group `hatsim.bots`, under the name
`GAME.BOT`, or plain `BOT` for one that plays every game."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from hatsim.bots.compiled import CompiledBot
from hatsim.bots.protocol import Bot
from hatsim.core.registry import find_game, game_names
from hatsim.util.errors import InputError, quoted, unknown
from hatsim.util.plugins import construct, load_class
from hatsim.util.specs import Spec, parse_spec
from hatsim.util.text import tidy


@cache
def registered_bots(game: str) -> dict[str, EntryPoint]:
    points = sorted(entry_points(group="hatsim.bots"), key=lambda point: ("." in point.name, point.name))
    return {
        point.name.rpartition(".")[2]: point
        for point in points
        if point.name.rpartition(".")[0] in ("", game)
    }


def make_bot(game: object, bot: Any) -> Bot:
    """The bot that a spec or a class stands for. An instance is returned as it is."""
    definition = find_game(game)
    name = definition.name
    made = bot
    if isinstance(bot, str):
        spec = parse_spec(bot)
        made = construct(_class_of(name, spec.name), spec)
    elif isinstance(bot, type):
        made = construct(bot, Spec(bot.__name__))
    if not callable(getattr(made, "act", None)):
        raise InputError(f"{quoted(bot)} is no bot: a bot has a method act(view, rng)")
    if isinstance(made, CompiledBot) and made.game not in (None, name):
        raise InputError(f"{type(made).__name__} plays {made.game}, not {name}")
    if isinstance(made, CompiledBot) and made.own_memory:
        made.own_memory.check_supported(name, definition.memory_features)
    result: Bot = made
    return result


def spec_for_rerun(game: str, text: str) -> str | None:
    """The spec with which a stored run may make a bot again, if it may.

    A results folder is data, and may be a stranger's: it must not choose what code runs or what is called.
    """
    spec = parse_spec(text)
    if ":" in spec.name:
        return None
    if for_rerun := getattr(_class_of(game, spec.name), "for_rerun", None):
        arguments = for_rerun(dict(spec.arguments))
        return None if arguments is None else str(Spec(spec.name, arguments))
    return None if ":" in text else text  # an argument with a colon may name a class in a file


def file_parameters(game: str, spec: Spec) -> tuple[str, ...]:
    """The parameters of a bot that hold a path: `path`, and those that a registered bot declares."""
    point = registered_bots(game).get(tidy(spec.name))
    return ("path", *(getattr(point.load(), "files", ()) if point else ()))


def _class_of(game: str, name: str) -> Any:
    if ":" in name:
        return load_class(name)
    if name.endswith(".py"):
        raise InputError(f"name the class as well as its file: {name}:MyBot")
    bots = registered_bots(game)
    if (known := tidy(name)) in bots:
        return bots[known].load()
    if games := sorted(other for other in game_names() if known in registered_bots(other)):
        raise InputError(f"{known} plays {' and '.join(games)}, not {game}, whose bots are {', '.join(bots)}")
    raise InputError(unknown(f"{game} bot", name, bots))
