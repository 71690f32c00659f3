"""Finding the bot in a Python file, with no class named."""

import inspect
from collections.abc import Callable
from pathlib import Path
from types import ModuleType
from typing import Any

from hatsim.util.errors import InputError
from hatsim.util.plugins import load_module

CHOSEN = "Bot"
"""The name that says which of a file's bots is meant."""


class NoBotError(InputError):
    """A file that loads, and defines no bot."""


def bot_class_in(path: Path) -> Any:
    """Runs a file, and returns the class of its bot.

    That is the class called `Bot`, or else the file's only class with a method `act`, or else a class made
    from its function `act(view, rng)`. Classes that it imports or only derives from do not count.
    """
    module = load_module(str(path))
    classes = _own_bot_classes(module)
    chosen = vars(module).get(CHOSEN)
    has_subclass = any(chosen in other.__mro__[1:] for other in classes)
    is_alias = _has_act(chosen) and chosen.__name__ != CHOSEN  # type: ignore[union-attr]
    if is_alias or (chosen in classes and not has_subclass):
        return chosen
    finals = [one for one in classes if not any(one in other.__mro__[1:] for other in classes)]
    if len(finals) == 1:
        return finals[0]
    if finals:
        names = ", ".join(final.__name__ for final in finals)
        raise InputError(
            f"{path.name} has several bots ({names}). "
            f"Choose one by adding a last line such as: {CHOSEN} = {finals[-1].__name__}"
        )
    function = vars(module).get("act")
    if inspect.isfunction(function):
        return _class_around(function, module)
    raise NoBotError(f"{path.name} has no bot: no class with a method act(view, rng), and no such function")


def _has_act(value: object) -> bool:
    return inspect.isclass(value) and callable(getattr(value, "act", None))


def _own_bot_classes(module: ModuleType) -> list[type]:
    classes = []
    for value in vars(module).values():
        if _has_act(value) and value.__module__ == module.__name__ and value not in classes:
            classes.append(value)
    return classes


def _class_around(function: Callable[..., Any], module: ModuleType) -> type:
    """The file's global `view_memory`, if it has one, becomes the bot's."""
    members = {"act": staticmethod(function), "__module__": module.__name__, "__doc__": function.__doc__}
    if "view_memory" in vars(module):
        members["view_memory"] = module.view_memory
    return type(CHOSEN, (), members)
