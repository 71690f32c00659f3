"""Every environment plays the game that `Game` plays, and pays what it is worth."""

import copy
from collections.abc import Container, Sequence

import numpy as np

from hatsim.checks.drivers import Driver
from hatsim.checks.faults import Fault, blaming, fault
from hatsim.checks.playouts import Playout, Subject
from hatsim.compiled.jit import Array
from hatsim.engine.parts import FORFEITED, NOOP
from hatsim.errors import IllegalMoveError
from hatsim.game import Game

LEAD_IN, FOLLOWED_MOVES = 60, 8
DISTURBED_GAMES = 2
TOLERANCE = 1e-4


def check_adapter(subject: Subject, kind: type[Driver], playouts: list[Playout]) -> None:
    # Undisturbed games come first, so that a later difference can be blamed on the disturbance.
    for reward in ("win", "score"):
        driver = kind(subject, reward=reward)
        for playout in playouts:
            game = _start(subject, driver, playout.seed)
            _follow(Fault.ADAPTER, driver, game, playout.actions, playout.positions)
            _check_payoffs(Fault.REWARDS, driver, game)
    _check_next_game(subject, driver)
    for playout in playouts[:DISTURBED_GAMES]:
        move = int(subject.rng.integers(min(len(playout.actions), LEAD_IN)))
        following = playout.actions[move : move + FOLLOWED_MOVES]
        _check_copies(subject, driver, _advance(subject, driver, playout, move), following)
        _check_kept_arrays(driver, _advance(subject, driver, playout, move), following)
        _check_refusals(subject, driver, _advance(subject, driver, playout, move), following)
        lenient = kind(subject, on_illegal="substitute")
        _check_substitute(subject, lenient, _advance(subject, lenient, playout, move))
        for reward in ("win", "score"):
            strict = kind(subject, on_illegal="forfeit", reward=reward)
            _check_forfeit(subject, strict, _advance(subject, strict, playout, move))


def _start(subject: Subject, driver: Driver, seed: int) -> Game:
    """Resets the driver, and returns the game that it must now play."""
    game = subject.new_game(seed, **driver.defaults)
    with blaming(Fault.SEEDING, f"{driver.name}'s reset", game):
        driver.reset(seed)
        if driver.table.options != game.options:
            raise fault(Fault.SEEDING, f"{driver.name} has other options after a seeded reset", game)
        _compare(Fault.SEEDING, driver, game)
    return game


def _advance(subject: Subject, driver: Driver, playout: Playout, move: int) -> Game:
    game = _start(subject, driver, playout.seed)
    _follow(Fault.ADAPTER, driver, game, playout.actions[:move], ())
    return game


def _follow(
    kind: Fault, driver: Driver, game: Game, actions: Sequence[int], compared: Container[int] | None = None
) -> None:
    """Plays both. Observations are compared after the moves numbered in `compared`; by default all."""
    with blaming(kind, driver.name, game):
        for action in actions:
            driver.step(game._mover, action)
            game.play(action)
            _compare_turn(kind, driver, game)
            if compared is None or len(game._actions) in compared:
                _compare(kind, driver, game)


def _compare_turn(kind: Fault, driver: Driver, game: Game) -> None:
    if driver.ending != {(game.is_over and not game.is_capped, game.is_capped)}:
        raise fault(kind, f"{driver.name} sets terminated and truncated to {sorted(driver.ending)}", game)
    if not game.is_over and driver.mover() != game.to_move:
        raise fault(kind, f"{driver.name} gives the turn to seat {driver.mover()}", game)


def _compare(kind: Fault, driver: Driver, game: Game) -> None:
    _compare_turn(kind, driver, game)
    for seat, (tensor, mask) in driver.shown().items():
        expected, allowed = game.observation(seat), np.flatnonzero(mask).tolist()
        if tensor.dtype != expected.dtype or not np.array_equal(tensor, expected):
            raise fault(kind, f"{driver.name} shows another observation than Game does", game, seat)
        if seat != game.to_move:
            if allowed != list(driver.waiting_actions):
                leak = Fault.HIDDEN if set(allowed) - {NOOP} else Fault.MASK
                raise fault(leak, f"{driver.name} gives a waiting seat the wrong mask", game, seat)
        elif mask.dtype != np.int8 or not np.array_equal(mask, game._legal):
            is_undisturbed = kind in (Fault.ADAPTER, Fault.SEEDING)
            what = f"{driver.name}'s mask is not that of the legal actions"
            raise fault(Fault.MASK if is_undisturbed else kind, what, game, seat)


def _win_rewards(game: Game) -> Array:
    """Worked out afresh from the winners, as the engine's own sum is under test."""
    sides = np.arange(game.players) % game._setup.options.sides
    won = sides != sides[game._mover] if game._status == FORFEITED else np.isin(sides, sides[game.winners])
    shares = won / max(1, len(set(sides[won])))
    return np.asarray(shares - shares.mean())


def _payoffs(game: Game, reward: str) -> Array:
    if reward == "win":
        return _win_rewards(game)
    return game._returns(pays_points=True)


def check_outcome(game: Game) -> None:
    """The winners are whole sides, and nobody has more points."""
    if not game.is_finished:
        return
    sides, points = np.arange(game.players) % game._setup.options.sides, game._returns(pays_points=True)
    if not game.winners or game.winners != np.flatnonzero(np.isin(sides, sides[game.winners])).tolist():
        raise fault(Fault.REWARDS, f"the winners {game.winners} are not one or more whole sides", game)
    if points[game.winners].min() < points.max():
        raise fault(Fault.REWARDS, f"the winners are {game.winners}, but the points {points.tolist()}", game)


def _check_payoffs(kind: Fault, driver: Driver, game: Game, payoffs: Array | None = None) -> None:
    reward = driver.table.reward
    payoffs = _payoffs(game, reward) if payoffs is None else payoffs
    for source, paid in driver.paid.items():
        if wrong := np.flatnonzero(~np.isclose(paid, payoffs, rtol=0, atol=TOLERANCE)).tolist():
            what = (
                f"with reward={reward!r}, {driver.name}'s {source} add up to {paid.round(3).tolist()}, "
                f"but the payoffs are {payoffs.round(3).tolist()}"
            )
            raise fault(kind, what, game, wrong[0])


def _check_next_game(subject: Subject, driver: Driver) -> None:
    game = _start(subject, driver, subject.seed)
    game.reset()
    with blaming(Fault.SEEDING, f"{driver.name}'s reset with no seed", game):
        driver.reset(None)
        _compare(Fault.SEEDING, driver, game)


def _check_copies(subject: Subject, driver: Driver, game: Game, following: list[int]) -> None:
    for how, copier in (("deepcopy", copy.deepcopy), ("pickle", subject.unpickled)):
        with blaming(Fault.COPYING, f"a {how} of {driver.name}", game):
            twin = copier(driver)
        _follow(Fault.COPYING, twin, game.clone(), following)
    _follow(Fault.COPYING, driver, game, following)


def _check_kept_arrays(driver: Driver, game: Game, following: list[int]) -> None:
    for action in following:
        kept = [array for arrays in driver.shown().values() for array in arrays]
        if not all(array.flags.writeable for array in kept):
            raise fault(Fault.COPYING, f"{driver.name} overwrites arrays, and so lends them read-only", game)
        with blaming(Fault.COPYING, f"playing on after writing to the arrays of {driver.name}", game):
            for array in kept:
                array[:] = 0  # they are the caller's, so this must not reach the game
            _follow(Fault.COPYING, driver, game, [action], ())
            driver.shown()
        if any(array.any() for array in kept):
            raise fault(Fault.COPYING, f"{driver.name} overwrites arrays that it returned earlier", game)


def _illegal_action(subject: Subject, game: Game) -> int:
    return subject.some(np.flatnonzero(game._legal == 0), 1)[0]


def _check_refusals(subject: Subject, driver: Driver, game: Game, following: list[int]) -> None:
    for action in following:
        for illegal in (NOOP, _illegal_action(subject, game), len(game._legal)):
            with blaming(Fault.ILLEGAL_MOVE, f"{driver.name}, refusing action {illegal},", game):
                try:
                    driver.step(game._mover, illegal)
                except IllegalMoveError:
                    _compare_turn(Fault.ILLEGAL_MOVE, driver, game)
                else:
                    raise fault(Fault.ILLEGAL_MOVE, f"{driver.name} accepts action {illegal}", game)
        _follow(Fault.ILLEGAL_MOVE, driver, game, [action])
    _check_payoffs(Fault.ILLEGAL_MOVE, driver, game)


def _check_substitute(subject: Subject, driver: Driver, game: Game) -> None:
    with blaming(Fault.ILLEGAL_MOVE, f"{driver.name} with on_illegal='substitute'", game):
        driver.step(game._mover, _illegal_action(subject, game))
        game.play(game.sample_action())
        _compare(Fault.ILLEGAL_MOVE, driver, game)
        if driver.illegal_moves() != 1:
            raise fault(Fault.ILLEGAL_MOVE, f"{driver.name} does not count a substituted move once", game)


def _check_forfeit(subject: Subject, driver: Driver, game: Game) -> None:
    with blaming(Fault.ILLEGAL_MOVE, f"{driver.name} with on_illegal='forfeit'", game):
        earned = _payoffs(game, driver.table.reward)
        driver.step(game._mover, _illegal_action(subject, game))
        game._forfeit(game._mover)
        _compare(Fault.ILLEGAL_MOVE, driver, game)
        _check_payoffs(Fault.ILLEGAL_MOVE, driver, game, earned + _win_rewards(game))
