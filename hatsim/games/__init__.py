"""The games, a folder each. A folder's `__init__` holds its VERSION, and its `definition` module the rest."""

import importlib
import pkgutil
from functools import cache
from typing import TYPE_CHECKING

from hatsim.errors import InputError, unknown
from hatsim.text import tidy

if TYPE_CHECKING:
    from hatsim.engine.definition import GameDefinition


@cache
def game_names() -> tuple[str, ...]:
    return tuple(module.name for module in pkgutil.iter_modules(__path__) if module.ispkg)


def game_version(name: str) -> int:
    return int(importlib.import_module(f"{__name__}.{name}").VERSION)


def find_game(game: object) -> "GameDefinition":
    """The game with this name. A definition stands for itself."""
    if isinstance(game, str):
        return _named(game)
    from hatsim.engine.definition import GameDefinition

    if not isinstance(game, GameDefinition):
        raise InputError(unknown("game", game, game_names()))
    return game


@cache
def _named(game: str) -> "GameDefinition":
    name = tidy(game).replace("-", "_").replace(" ", "_")
    if name not in game_names():
        raise InputError(unknown("game", game, game_names()))
    definition: GameDefinition = importlib.import_module(f"{__name__}.{name}.definition").DEFINITION
    return definition
