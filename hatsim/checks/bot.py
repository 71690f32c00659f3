"""`hatsim.check_bot`."""

import copy
import pickle
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cloudpickle
import numpy as np

from hatsim.bots.notes import notes_warning
from hatsim.bots.protocol import Bot
from hatsim.bots.registry import make_bot
from hatsim.bots.seats import Seats, prepare, view_memory_of
from hatsim.checks.bot_harness import TESTED, WatchedSession, line_up_of, new_seats, sit_down, take_turn
from hatsim.checks.faults import Fault, blaming, fault
from hatsim.checks.game import MAX_GAMES, MAX_SEED
from hatsim.checks.playouts import with_hidden_randomized
from hatsim.checks.runs import check_runs
from hatsim.core.session import Session
from hatsim.engine.definition import RANDOM_BOT, GameDefinition
from hatsim.engine.setup import Setup
from hatsim.tournaments.fingerprints import shared_state
from hatsim.tournaments.memories import give_memory
from hatsim.tournaments.planning import plan
from hatsim.util.errors import warn
from hatsim.util.parameters import whole_number
from hatsim.util.seeds import spread_seeds

COPIED_POSITIONS = 2
RANDOMIZED_POSITIONS = 8
FOLLOWED_MOVES = 16
UNLIKELY_SEED = 0x9E3779B9


@dataclass(frozen=True)
class _FirstPlay:
    """A game as it was first played."""

    setup: Setup
    seed: int
    line_up: list[int]
    movers: list[int]
    moves: list[str]

    def begin(self, bot: Bot) -> tuple[Seats, WatchedSession]:
        seats = new_seats(bot)
        return seats, sit_down(self.setup, seats, self.seed, self.line_up)

    def repeat(self, seats: Seats, session: WatchedSession, kind: Fault, what: str, moves: int = 1) -> None:
        """Has the bots play on, and reports a move that differs from the first time."""
        start = len(session.actions)
        for move_before in self.moves[start : start + moves]:
            seat = session.mover
            move = take_turn(seats, session)
            if move != move_before:
                raise fault(kind, f"{what}: it played {move!r} in place of {move_before!r}", session, seat)


def check_bot(
    game: str | GameDefinition,
    bot: Any,
    *,
    games: int = 4,
    seed: int = 0,
    processes: bool = False,
    memory: Any = None,
    **options: Any,
) -> None:
    """Plays a bot against itself and against random play, and raises `CheckError` at the first fault.

    `bot` is a spec, a class or an instance, which is left as it is. `options` are the game's. With
    `processes` a bot written in Python also plays on two worker processes, which take seconds to start.
    `memory` replaces the bot's own model, as in a tournament.
    """
    games = whole_number("games", games, 1, MAX_GAMES)
    seed = whole_number("seed", seed, 0, MAX_SEED)
    setup = plan(game, [RANDOM_BOT], games, seed, options, memory=memory).setup
    prototype = make_bot(game, bot)
    rng = np.random.default_rng(seed)
    start = Session.dealt(setup, seed)
    if memory is not None:
        with blaming(Fault.COPYING, "copying the bot", start):
            prototype = copy.deepcopy(prototype)
        give_memory(prototype, memory)
    prepare(prototype, type(prototype).__name__, setup)
    with blaming(Fault.COPYING, "copying the bot", start):
        prototype = copy.deepcopy(prototype)
    before = shared_state(prototype)
    seeds = spread_seeds(seed, games)
    plays = [_first_play(setup, prototype, seeds[number], number) for number in range(games)]
    _warn_of_kept_state(prototype, before)
    # Each check relies on those before it, so that a fault is reported as what it is.
    for first in plays:
        _check_repeats(first, prototype)
    _check_reset(plays, prototype)
    for first in plays:
        _check_seat_alone(first, prototype, rng)
        _check_copies(first, prototype, rng)
        _check_hidden(first, prototype, rng)
    check_runs(game, prototype, seed, options, processes)
    held = view_memory_of(prototype, setup.definition)
    warning = notes_warning(prototype, type(prototype).__name__, setup, held)
    if warning:
        warn(warning)


def _warn_of_kept_state(bot: Bot, before: dict[str, str]) -> None:
    """Only a warning, as it may be a cache or a counter."""
    changed = sorted(name for name, now in shared_state(bot).items() if before.get(name) != now)
    if changed:
        warn(
            f"{type(bot).__name__} keeps state across games, in {', '.join(changed)}. A tournament plays "
            "each deal again with the seats rotated, so that state can hold other seats' cards. Keep what "
            "affects play in attributes that each seat's copy has to itself."
        )


def _global_streams() -> bytes:
    return pickle.dumps((random.getstate(), np.random.get_state()))


def _first_play(setup: Setup, bot: Bot, seed: int, number: int) -> _FirstPlay:
    first = _FirstPlay(setup, seed, line_up_of(number, setup.players), [], [])
    seats, session = first.begin(bot)
    streams = _global_streams()
    while not session.is_over:
        first.movers.append(session.mover)
        first.moves.append(take_turn(seats, session))
    if _global_streams() != streams:
        raise fault(
            Fault.SEEDING, "in this game the bot drew from random or numpy.random, not from rng", session
        )
    return first


def _check_repeats(first: _FirstPlay, bot: Bot) -> None:
    what = "the bot takes randomness from elsewhere than rng, or keeps state outside its instance"
    seats, session = first.begin(_reseeded(bot))
    first.repeat(seats, session, Fault.SEEDING, what, len(first.moves))


def _reseeded(bot: Bot) -> Bot:
    """A copy with new generators. Its own would give the same numbers in every seat of every game."""
    makers: dict[type, Callable[[int], object]] = {
        np.random.Generator: np.random.default_rng,
        np.random.RandomState: np.random.RandomState,
        random.Random: random.Random,
    }
    parts = getattr(bot, "__dict__", {}).values()
    fresh = {id(part): makers[type(part)](UNLIKELY_SEED) for part in parts if type(part) in makers}
    return copy.deepcopy(bot, fresh)


def _check_reset(plays: list[_FirstPlay], bot: Bot) -> None:
    """A bot that defines `reset` is kept from game to game."""
    if not hasattr(bot, "reset"):
        return
    seats = new_seats(bot)
    for first in (*plays, plays[0]):
        session = sit_down(first.setup, seats, first.seed, first.line_up)
        what = "reset() leaves something of the last game"
        first.repeat(seats, session, Fault.SHARED_STATE, what, len(first.moves))


def _sample_of_its_moves(first: _FirstPlay, rng: np.random.Generator, count: int) -> list[int]:
    moves = [move for move, seat in enumerate(first.movers) if first.line_up[seat] == TESTED]
    return sorted(rng.permutation(moves)[:count].tolist())


def _check_seat_alone(first: _FirstPlay, bot: Bot, rng: np.random.Generator) -> None:
    """One seat decides as before when the others' moves are made with no bot asked."""
    for move in _sample_of_its_moves(first, rng, 1):
        seats, session = first.begin(bot)
        for seat, recorded_move in zip(first.movers, first.moves, strict=True):
            if seat == first.movers[move]:
                first.repeat(seats, session, Fault.SHARED_STATE, "the bot's seats share something")
            else:
                with session.true_names():
                    session.play(recorded_move)


def _check_copies(first: _FirstPlay, bot: Bot, rng: np.random.Generator) -> None:
    seats, session = first.begin(bot)
    what = "playing a copy of the bot changed the original"
    for move in _sample_of_its_moves(first, rng, COPIED_POSITIONS):
        first.repeat(seats, session, Fault.COPYING, what, move - len(session.actions))
        for how, copier in (("deepcopy", copy.deepcopy), ("pickle", _unpickled)):
            with blaming(Fault.COPYING, f"a {how} of the bot", session):
                twins = copier(seats)
            first.repeat(
                twins, session.clone(), Fault.COPYING, f"a {how} plays on differently", FOLLOWED_MOVES
            )
    first.repeat(seats, session, Fault.COPYING, what, FOLLOWED_MOVES)


def _unpickled(seats: Seats) -> Any:
    return pickle.loads(cloudpickle.dumps(seats))


def _check_hidden(first: _FirstPlay, bot: Bot, rng: np.random.Generator) -> None:
    seats, session = first.begin(bot)
    what = "the bot's move depends on what it cannot see"
    for move in _sample_of_its_moves(first, rng, RANDOMIZED_POSITIONS):
        first.repeat(seats, session, Fault.HIDDEN, what, move - len(session.actions))
        copied_seats = copy.deepcopy(seats)
        randomized = with_hidden_randomized(session, session.mover, rng)
        first.repeat(copied_seats, randomized, Fault.HIDDEN, what)
