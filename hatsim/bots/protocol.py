"""The bot protocol."""

from typing import Any, Protocol, TypeAlias

import numpy as np

from hatsim.engine.decision import Decision
from hatsim.engine.view import View

Question: TypeAlias = tuple[Any, View, np.random.Generator]
"""A seat's own copy of a bot, with the arguments for its `act`."""


class Bot(Protocol):
    """Any object with this method is a bot.

    Each seat gets a fresh copy for each game. A bot that is costly to copy can define `reset()`, which is
    then called before each game instead. One with the attribute `view_memory`, a memory spec, gets views
    that hold that model's recall, sealed where the game can. `prepare(view)`, if it has one, is called once
    before any play with the view of a sample table, which it may refuse by raising `InputError`.

    `take_memory(model)` is called if a run gives all entrants one model. It may refuse with `InputError`.

    A bot that answers faster in bulk sets `tables`, and has `act_together(questions)`. A tournament then
    plays that many games at once, and asks for a list of moves, one for each `Question`.

    `incidental` may name parameters that do not affect play, and so may differ when a run is resumed.
    `files` may name parameters that hold a path, which a study looks up beside its own file. What
    `remark()` returns is printed when a tournament ends. The class method `for_rerun(arguments)` says whether
    a stored run may make the bot again to rebuild a record: it returns the arguments to use, or None.

    A bot that asks a model may have `reply_counts()`: its decisions, substitutes and refusals so far. What a
    game adds to them goes into the rows, the summary and the warnings. With `account()`, which
    returns a `hatsim.bots.accounts.Account`, runs forecast its requests and keep within its budget.

    A run repeats a few games, and stops if a move differs, since the bot then keeps state across games. A bot
    that cannot be asked twice sets `repeatable` to False, which is the default if it has `reply_counts`.
    """

    def act(self, view: View, rng: np.random.Generator) -> int | str | Decision:
        """A legal move, by number or by name. Take all randomness from `rng`."""
        ...


def is_repeatable(bot: Any) -> bool:
    """Whether the bot may be asked again about a position, and must then give the same move."""
    return bool(getattr(bot, "repeatable", not hasattr(bot, "reply_counts")))


def tables_wanted(bot: Any) -> int:
    """How many games the bot wants to play at once; 0 if it has no `act_together`."""
    return int(bot.tables) if hasattr(bot, "act_together") else 0
