"""The bots that take a language model's seat in a rehearsal."""

from collections.abc import Iterator
from typing import Any

import numpy as np

from hatsim.bots.accounts import Bill, Understudy
from hatsim.bots.protocol import Bot
from hatsim.bots.registry import make_bot
from hatsim.bots.seats import plain_move, prepare
from hatsim.engine.definition import RANDOM_BOT
from hatsim.engine.setup import Setup
from hatsim.engine.view import View
from hatsim.engine.view_text import ViewText
from hatsim.util.errors import InputError
from hatsim.util.extras import MissingExtraError


class Stubborn:
    """Always takes the first legal move, or always the last, as a model may that ignores the table."""

    def __init__(self, place: int) -> None:
        self._place = place

    def act(self, view: View, rng: np.random.Generator) -> int:
        return view.legal_actions[self._place]


class StandIn:
    """Plays a scripted bot's moves in the seat of `bot`. An `understudy` bills them, or plays cached ones."""

    def __init__(self, bot: Any, script: Bot, bill: Bill, understudy: Understudy | None = None) -> None:
        self.view_memory = getattr(bot, "view_memory", None)
        self.seals_by_default = getattr(bot, "seals_by_default", True)
        self._script = script
        self._bill = bill
        self._understudy = understudy
        self._rng: np.random.Generator | None = None

    def act(self, view: View, rng: np.random.Generator) -> Any:
        if self._rng is None:
            # The seat's own stream is left as it is, since the keys of cached replies are drawn from it.
            self._rng = np.random.default_rng(rng.bit_generator.state["state"]["state"])
        if len(view.legal_actions) > 1 or ViewText.of(view).free_verb():
            self._bill.decisions += 1
        move = self._script.act(view, self._rng)
        if self._understudy is None:
            return move
        name = plain_move(move)
        if not isinstance(name, str):
            name = view.legal_moves[view.legal_actions.index(int(name or 0))]
        return self._understudy.act(view, rng, name)


def usual_player(setup: Setup) -> Bot:
    """Returns the game's default opponent, or the random bot where that one cannot play."""
    definition = setup.definition
    try:
        bot = make_bot(definition, definition.default_opponent)
        prepare(bot, definition.default_opponent, setup)
    except (InputError, MissingExtraError):
        return make_bot(definition, RANDOM_BOT)
    return bot


def slow_players(setup: Setup) -> Iterator[Bot]:
    """Yields ways of playing that may make a game long."""
    yield Stubborn(0)
    yield Stubborn(-1)
    if setup.definition.stalling_bot:
        yield make_bot(setup.definition, setup.definition.stalling_bot)
