"""Finding bots by spec. Packages register theirs in the entry point group `hatsim.bots`, under the name
`GAME.BOT`, or plain `BOT` for one that plays every game."""

from functools import cache
from importlib.metadata import EntryPoint, entry_points
from typing import Any

from hatsim.bots.protocol import Bot
from hatsim.errors import InputError, quoted, unknown
from hatsim.games import find_game
from hatsim.plugins import construct, load_class
from hatsim.specs import Spec, parse_spec
from hatsim.text import tidy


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
    name = find_game(game).name
    made = bot
    if isinstance(bot, str):
        spec = parse_spec(bot)
        made = construct(_class_of(name, spec.name), spec)
    elif isinstance(bot, type):
        made = construct(bot, Spec(bot.__name__))
    if not callable(getattr(made, "act", None)):
        raise InputError(f"{quoted(bot)} is no bot: a bot has a method act(view, rng)")
    from hatsim.bots.compiled import CompiledBot

    if isinstance(made, CompiledBot) and made.game not in (None, name):
        raise InputError(f"{type(made).__name__} plays {made.game}, not {name}")
    result: Bot = made
    return result


def _class_of(game: str, name: str) -> Any:
    if ":" in name:
        return load_class(name)
    if name.endswith(".py"):
        raise InputError(f"name the class as well as its file: {name}:MyBot")
    bots = registered_bots(game)
    if tidy(name) not in bots:
        raise InputError(unknown(f"{game} bot", name, bots))
    return bots[tidy(name)].load()
