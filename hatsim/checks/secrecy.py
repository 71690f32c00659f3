"""No seat learns what it cannot see: not from its view, an environment, or resampling."""

from typing import Any

import numpy as np

from hatsim.checks.faults import Fault, blaming, difference, fault
from hatsim.checks.playouts import Playout, Subject, disguised, seen_by, truth_of
from hatsim.envs.aec import TurnEnv, env
from hatsim.envs.parallel import SimultaneousEnv, parallel_env
from hatsim.game import Game

WAITING_SEATS = 2
MOVES_AFTER_RESAMPLING = 8


def check_secrecy(subject: Subject, playouts: list[Playout]) -> None:
    settings = subject.settings | {"render_mode": "ansi", "on_illegal": "substitute"}
    tables = env(subject.definition, **settings), parallel_env(subject.definition, **settings)
    for table in tables:
        table.reset(seed=subject.seed)
    has_secrets = samples_vary = False
    for playout in playouts:
        for game in playout.positions.values():
            waiting = [seat for seat in range(game.players) if seat != game._mover]
            for seat in (game._mover, *subject.some(waiting, WAITING_SEATS)):
                with blaming(Fault.HIDDEN, "looking at a disguised state", game, seat):
                    twin = disguised(game, seat, subject.rng)
                    _check_alike(game, twin, seat, tables)
                    has_secrets = has_secrets or not np.array_equal(truth_of(game), truth_of(twin))
                if not game.is_over:
                    with blaming(Fault.RESAMPLING, "resampling", game, seat):
                        samples_vary |= _check_resampling(game, twin, seat, int(subject.rng.integers(2**32)))
    # A game with nothing hidden rightly has neither.
    if has_secrets and not samples_vary:
        raise fault(Fault.RESAMPLING, "every seed gives the same sample, all game long", playouts[0].end)
    if samples_vary and not has_secrets:
        raise fault(Fault.HIDDEN, "disguise() changes nothing, so no leak could show", playouts[0].end)


def _check_alike(game: Game, twin: Game, seat: int, tables: tuple[TurnEnv, SimultaneousEnv]) -> None:
    if part := difference(_told(game, seat, *tables), _told(twin, seat, *tables)):
        raise fault(Fault.HIDDEN, f"the seat's {part} changes with what it cannot see", game, seat)
    if seat != game.to_move and game.view(seat).action_mask.any():
        raise fault(Fault.HIDDEN, "the view of a waiting seat has legal actions", game, seat)


def _told(game: Game, seat: int, turns: TurnEnv, parallel: SimultaneousEnv) -> dict[str, Any]:
    agent, told = turns.possible_agents[seat], seen_by(game, seat)
    for table in (turns, parallel):
        table._game, table._render_from = game, seat
    for name, table, observation in (
        ("env", turns, turns.observe(agent)),
        ("parallel_env", parallel, parallel._observations()[agent]),
    ):
        told |= {f"{key} in {name}": array.copy() for key, array in observation.items()}
        told[f"info in {name}"] = repr(table._infos()[agent])
    return told | {"rendering": turns.render()}


def _check_resampling(game: Game, twin: Game, seat: int, seed: int) -> bool:
    """Returns whether another seed gave another sample."""
    view = game.view(seat)
    sample = Game.resample(view, seed)
    if sample.view(seat) != view:
        raise fault(Fault.RESAMPLING, "a sample does not fit the view that it was drawn from", game, seat)
    if not _is_same(sample, Game.resample(twin.view(seat), seed)):
        what = "one seed gives different samples for states that the seat cannot tell apart"
        raise fault(Fault.RESAMPLING, what, game, seat)
    varies = not np.array_equal(truth_of(sample), truth_of(Game.resample(view, seed + 1)))
    for _ in range(MOVES_AFTER_RESAMPLING):
        if not sample.is_over:
            sample.play(sample.sample_action())
    return varies


def _is_same(game: Game, other: Game) -> bool:
    # A hosted memory's record holds the handle of its own Python object.
    names = [name for name in game._states.dtype.names or () if name != "minds" or not game._hosts]
    return all(np.array_equal(game._states[name], other._states[name]) for name in names)
