"""`hatsim.check_bot`."""

import copy
import pickle
import random
from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import cloudpickle
import numpy as np

from hatsim.bots.protocol import Bot
from hatsim.bots.registry import make_bot
from hatsim.bots.seats import Seats, prepare
from hatsim.checks.faults import Fault, blaming, fault
from hatsim.checks.game import MAX_GAMES, MAX_SEED
from hatsim.checks.playouts import disguised
from hatsim.checks.runs import check_runs
from hatsim.checks.sittings import TESTED, WatchedGame, line_up_of, new_seats, sit_down, take_turn
from hatsim.engine.definition import GameDefinition
from hatsim.engine.setup import Setup
from hatsim.game import Game
from hatsim.parameters import whole_number
from hatsim.tournaments.planning import plan

COPIED_POSITIONS, DISGUISED_POSITIONS = 2, 8
FOLLOWED_MOVES = 16
UNLIKELY_SEED = 0x9E3779B9


@dataclass(frozen=True)
class _Sitting:
    """A game as it was first played."""

    setup: Setup
    seed: int
    line_up: list[int]
    movers: list[int]
    moves: list[str]

    def begin(self, bot: Bot) -> tuple[Seats, WatchedGame]:
        seats = new_seats(bot)
        return seats, sit_down(self.setup, seats, self.seed, self.line_up)

    def repeat(self, seats: Seats, game: WatchedGame, kind: Fault, what: str, moves: int = 1) -> None:
        """Has the bots play on, and reports a move that differs from the first time."""
        start = len(game._actions)
        for first in self.moves[start : start + moves]:
            seat = game._mover
            if (move := take_turn(seats, game)) != first:
                raise fault(kind, f"{what}: it played {move!r} in place of {first!r}", game, seat)


def check_bot(
    game: str | GameDefinition,
    bot: Any,
    *,
    games: int = 4,
    seed: int = 0,
    processes: bool = False,
    **options: Any,
) -> None:
    """Plays a bot against itself and against random play, and raises `CheckError` at the first fault.

    `bot` is a spec, a class or an instance, which is left as it is. `options` are the game's. With
    `processes` a bot written in Python also plays on two worker processes, which take seconds to start.
    """
    games, seed = whole_number("games", games, 1, MAX_GAMES), whole_number("seed", seed, 0, MAX_SEED)
    setup = plan(game, ["random"], games, seed, options).setup
    prototype, rng = make_bot(game, bot), np.random.default_rng(seed)
    prepare(prototype, type(prototype).__name__, setup)
    start = Game._undealt(setup, seed)
    start._deal()
    with blaming(Fault.COPYING, "copying the bot", start):
        prototype = copy.deepcopy(prototype)
    sittings = [_first_play(setup, prototype, seed + number, number) for number in range(games)]
    # Each check relies on those before it, so that a fault is reported as what it is.
    for sitting in sittings:
        _check_repeats(sitting, prototype)
    _check_reset(sittings, prototype)
    for sitting in sittings:
        _check_seat_alone(sitting, prototype, rng)
        _check_copies(sitting, prototype, rng)
        _check_disguises(sitting, prototype, rng)
    check_runs(game, prototype, seed, options, processes)


def _global_streams() -> bytes:
    return pickle.dumps((random.getstate(), np.random.get_state()))


def _first_play(setup: Setup, bot: Bot, seed: int, number: int) -> _Sitting:
    sitting = _Sitting(setup, seed, line_up_of(number, setup.players), [], [])
    seats, game = sitting.begin(bot)
    streams = _global_streams()
    while not game.is_over:
        sitting.movers.append(game._mover)
        sitting.moves.append(take_turn(seats, game))
    if _global_streams() != streams:
        raise fault(
            Fault.SEEDING, "in this game the bot drew from random or numpy.random, not from rng", game
        )
    return sitting


def _check_repeats(sitting: _Sitting, bot: Bot) -> None:
    what = "the bot takes randomness from elsewhere than rng, or keeps state outside its instance"
    sitting.repeat(*sitting.begin(_reseeded(bot)), Fault.SEEDING, what, len(sitting.moves))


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


def _check_reset(sittings: list[_Sitting], bot: Bot) -> None:
    """A bot that defines `reset` is kept from game to game."""
    if not hasattr(bot, "reset"):
        return
    seats = new_seats(bot)
    for sitting in (*sittings, sittings[0]):
        game = sit_down(sitting.setup, seats, sitting.seed, sitting.line_up)
        what = "reset() leaves something of the last game"
        sitting.repeat(seats, game, Fault.SHARED_STATE, what, len(sitting.moves))


def _own_moves(sitting: _Sitting, rng: np.random.Generator, count: int) -> list[int]:
    moves = [move for move, seat in enumerate(sitting.movers) if sitting.line_up[seat] == TESTED]
    return sorted(rng.permutation(moves)[:count].tolist())


def _check_seat_alone(sitting: _Sitting, bot: Bot, rng: np.random.Generator) -> None:
    """One seat decides as before when the others' moves are made with no bot asked."""
    for move in _own_moves(sitting, rng, 1):
        seats, game = sitting.begin(bot)
        for seat, made in zip(sitting.movers, sitting.moves, strict=True):
            if seat == sitting.movers[move]:
                sitting.repeat(seats, game, Fault.SHARED_STATE, "the bot's seats share something")
            else:
                game.play(made)


def _check_copies(sitting: _Sitting, bot: Bot, rng: np.random.Generator) -> None:
    seats, game = sitting.begin(bot)
    what = "playing a copy of the bot changed the original"
    for move in _own_moves(sitting, rng, COPIED_POSITIONS):
        sitting.repeat(seats, game, Fault.COPYING, what, move - len(game._actions))
        for how, copier in (("deepcopy", copy.deepcopy), ("pickle", _unpickled)):
            with blaming(Fault.COPYING, f"a {how} of the bot", game):
                twins = copier(seats)
            sitting.repeat(
                twins, game.clone(), Fault.COPYING, f"a {how} plays on differently", FOLLOWED_MOVES
            )
    sitting.repeat(seats, game, Fault.COPYING, what, FOLLOWED_MOVES)


def _unpickled(seats: Seats) -> Any:
    return pickle.loads(cloudpickle.dumps(seats))


def _check_disguises(sitting: _Sitting, bot: Bot, rng: np.random.Generator) -> None:
    seats, game = sitting.begin(bot)
    what = "the bot's move depends on what it cannot see"
    for move in _own_moves(sitting, rng, DISGUISED_POSITIONS):
        sitting.repeat(seats, game, Fault.HIDDEN, what, move - len(game._actions))
        sitting.repeat(copy.deepcopy(seats), disguised(game, game._mover, rng), Fault.HIDDEN, what)
