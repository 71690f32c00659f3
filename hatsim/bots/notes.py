"""Finding out whether a bot gets round its limited memory model by keeping notes.

A twin of the bot lives through the same game with other earlier views: sealed ones where the game can seal,
and otherwise none. If it ever decides differently on the same present view, the past had told the bot
something that its model does not hold.
"""

import copy
from typing import Any

import numpy as np

from hatsim.bots.protocol import Bot
from hatsim.bots.seats import SAMPLE_SEED
from hatsim.core.session import Session
from hatsim.engine.decision import Decision
from hatsim.engine.setup import Setup
from hatsim.engine.view import View
from hatsim.memory.choice import SEALING, MemoryChoice

DECISIONS = 120
"""How many of the bot's decisions are examined in all."""
MAX_GAME_LENGTH = 60


def notes_warning(bot: Bot, label: str, setup: Setup, memory: MemoryChoice) -> str | None:
    """Returns a warning if the bot has a limited, unsealed memory and plays on more than that holds."""
    if not memory.is_limited or memory.is_sealed_in(setup.definition.memory_features):
        return None
    can_seal = SEALING in setup.definition.memory_features
    try:
        keeps_notes = getattr(bot, "keeps_notes", None)  # a language model says so, as the test would cost
        if keeps_notes is None:
            keeps_notes = _uses_notes(bot, setup.with_seat_memories([memory] * setup.players), can_seal)
        if not keeps_notes:
            return None
    except (Exception, SystemExit) as error:  # its faults are for the run itself, or check_bot, to report
        return f"{label} could not be checked for notes: {type(error).__name__}: {error}"
    remedy = "A sealed model would." if can_seal else f"{setup.definition.title} cannot seal a memory."
    return f"The moves of {label} depend on its own notes, so {memory.label} does not limit it. {remedy}"


def _uses_notes(bot: Bot, setup: Setup, can_seal: bool) -> bool:
    session = Session(setup, SAMPLE_SEED)
    differs = False
    for number in range(DECISIONS):
        if session.is_over or len(session.actions) == MAX_GAME_LENGTH:
            session.reset(None)
            bots = [_fresh(bot) for _ in range(setup.players)]
            twins = [_fresh(bot) for _ in range(setup.players)]
        seat = session.mover
        repeated_move = _move(copy.deepcopy(bots[seat]), session.view(), number)
        move = _move(bots[seat], session.view(), number)
        if repeated_move != move:  # it has its own randomness, so a difference would show nothing
            return False
        twins_move = _move(copy.deepcopy(twins[seat]), session.view(), number)
        if twins_move != move:
            differs = True
        if can_seal:
            _move(twins[seat], _sealed_view(session), number)
        session.play(move)
    return differs


def _fresh(bot: Any) -> Any:
    fresh = copy.deepcopy(bot)
    if hasattr(fresh, "reset"):
        fresh.reset()
    return fresh


def _move(bot: Bot, view: View, seed: int) -> int | str:
    move = bot.act(view, np.random.default_rng(seed))
    return move.move if isinstance(move, Decision) else move


def _sealed_view(session: Session) -> View:
    bookkeeping = session.states["bookkeeping"]
    bookkeeping["sealed"] = 1 << session.mover
    view = session.view()
    bookkeeping["sealed"] = 0
    return view
