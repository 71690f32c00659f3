"""The bots around a single-seat learner."""

from typing import Any

import numpy as np

from hatsim.bots.registry import make_bot
from hatsim.bots.seats import SetupsByLineUp, memory_brought_by, prepare, view_memory_of
from hatsim.compiled.jit import Array
from hatsim.engine.bot_calls import AGENT_TABLE
from hatsim.engine.definition import RANDOM_BOT
from hatsim.engine.setup import Setup
from hatsim.engine.single_agent_loop import SEATING, bot_seater
from hatsim.engine.state import MAX_SEATS, NONE
from hatsim.memory.choice import MemoryBySeat
from hatsim.util.errors import InputError, quoted
from hatsim.util.extras import MissingExtraError
from hatsim.util.parameters import whole_number


def _listed(bots: Any) -> list[Any]:
    return list(bots) if isinstance(bots, list | tuple) else [bots]


def _others(opponents: Any, pool: Any, players: int) -> list[Any]:
    """Returns the bots for the seats of neither the learner nor its partner."""
    if opponents is not None and pool is not None:
        raise InputError("give opponents, a fixed line-up, or pool, drawn from for each game; not both")
    if pool is not None:
        bots = _listed(pool)
    elif opponents is not None:
        bots = _listed(opponents)
    else:
        bots = [RANDOM_BOT]
    if not bots or (pool is None and len(bots) >= players):
        raise InputError(
            f"opponents fills the {players - 1} other seats, so it cannot have {len(bots)} bots; "
            "to draw from any number of bots, use pool"
        )
    return bots


def _seatings(setup: Setup, seat: int | None, others: int, is_pool: bool, has_partner: bool) -> Array:
    """Returns an array of one SEATING record, for `others` bots and then, if there is one, the partner."""
    if has_partner and setup.options.sides == setup.players:
        raise InputError("partner needs a game with teams, such as hats with four players")
    seatings = np.zeros(1, SEATING)
    seating = seatings[0]
    seating["players"] = setup.players
    seating["sides"] = setup.options.sides
    seating["pool"] = others
    seating["seat"] = NONE if seat is None else whole_number("seat", seat, 0, setup.players - 1)
    seating["partner"] = others if has_partner else NONE
    seating["to_the_left"] = NONE if is_pool else np.arange(MAX_SEATS - 1) % others  # a short list repeats
    seating["is_nameless"] = setup.is_nameless
    return seatings


class Opponents:
    """The bots and how they are seated. It never changes, so tables can share it.

    The last of `labels` is the learner's, as a line-up numbers it -1.
    """

    def __init__(self, setup: Setup, opponents: Any, pool: Any, partner: Any, seat: int | None) -> None:
        given = _others(opponents, pool, setup.players)
        self.seatings = _seatings(
            setup, seat, others=len(given), is_pool=pool is not None, has_partner=partner is not None
        )
        if partner is not None:
            given.append(partner)
        self.bots = [make_bot(setup.definition, bot) for bot in given]
        labels = [
            name if isinstance(name, str) else type(bot).__name__
            for name, bot in zip(given, self.bots, strict=True)
        ]
        for bot, label in zip(self.bots, labels, strict=True):
            prepare(bot, label, setup)
        self.labels = [*labels, "learner"]
        memories = [view_memory_of(bot, setup.definition) for bot in self.bots]
        for bot, label, memory in zip(self.bots, labels, memories, strict=True):
            if isinstance(setup.memory, MemoryBySeat) and memory_brought_by(bot, setup.definition):
                raise InputError(
                    f"the bot {quoted(label)} needs the memory {memory.label} wherever it sits, but a list "
                    "fixes each seat's. Give the learner's model alone, and each bot brings its own"
                )
        self.setups = SetupsByLineUp(setup, [*memories, setup.memory])

    def line_up(self, seed: int, number: int) -> list[int]:
        """Returns the number of the bot in each seat, in game `number` of a seed's series."""
        agents = np.zeros(1, AGENT_TABLE)
        bot_seater()(self.seatings, seed, number, agents)
        bots: list[int] = agents["line_up"][0, : self.seatings["players"][0]].tolist()
        return bots


def opponents_at(
    setup: Setup, bots: list[str] | None, seat: int | None, table: str = "Your table"
) -> Opponents:
    """Seats bots around a person. The default is the game's own, or random bots if that needs an extra."""
    default = setup.definition.default_opponent
    try:
        return Opponents(setup, bots or default, None, None, seat)
    except MissingExtraError as error:
        if bots:
            raise
        print(f"{table} is of {RANDOM_BOT} bots. For {default}: {error}")
        return Opponents(setup, RANDOM_BOT, None, None, seat)
