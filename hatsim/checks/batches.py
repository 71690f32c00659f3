"""A batch of tables equals as many single games, through their resets."""

import numpy as np

from hatsim.checks.drivers import BatchDriver
from hatsim.checks.faults import Fault, blaming, fault
from hatsim.checks.playouts import Subject
from hatsim.compiled.jit import Array
from hatsim.envs.batch import Step, batch_env
from hatsim.game import Game

TABLES = 3
MOVES_AFTER_RESET = 4


def check_batch(subject: Subject) -> None:
    games = [subject.new_game(subject.seed + table, **BatchDriver.defaults) for table in range(TABLES)]
    tables = batch_env(subject.definition, TABLES, reward="score", copy=False, **subject.settings)
    paid = np.zeros((TABLES, subject.setup.players))
    with blaming(Fault.AUTORESET, "batch_env", games[0]):
        step, moves_left = tables.reset(seed=subject.seed), MOVES_AFTER_RESET
        while moves_left:
            for table, game in enumerate(games):
                _compare_table(step, table, game)
            actions = tables.sample_actions()
            for table, (game, action) in enumerate(zip(games, actions.tolist(), strict=True)):
                if not game._legal[action]:
                    raise fault(Fault.MASK, f"sample_actions() is illegal at table {table}", game)
                game.play(action)
            step = tables.step(actions)
            paid += step.rewards
            ended = step.ended.tolist()
            for table, game in enumerate(games):
                if game.is_over != (table in ended):
                    raise fault(Fault.AUTORESET, f"table {table} does not end when its game does", game)
                if game.is_over:
                    _compare_ending(step, tables.final_observations(), table, game)
                    if not np.allclose(paid[table], game._returns(pays_points=True), atol=1e-4):
                        raise fault(Fault.REWARDS, f"table {table} is not paid its game's points", game)
                    paid[table] = 0
                    game.reset()
            moves_left -= all(game._number for game in games)


def _compare_table(step: Step, table: int, game: Game) -> None:
    if not (
        step.seat[table] == game.to_move
        and np.array_equal(step.observation[table], game.observation())
        and np.array_equal(step.action_mask[table], game._legal)
    ):
        kind = Fault.AUTORESET if game._number else Fault.ADAPTER if game._actions else Fault.SEEDING
        raise fault(kind, f"table {table} of batch_env differs from a single game of its seed", game)


def _compare_ending(step: Step, finals: Array, table: int, game: Game) -> None:
    if len(finals) != len(step.ended):
        raise fault(Fault.AUTORESET, "final_observations() lacks a row for each table that ended", game)
    for seat, tensor in enumerate(finals[step.ended.tolist().index(table)]):
        if not np.array_equal(tensor, game.observation(seat)):
            raise fault(Fault.AUTORESET, f"table {table} loses the game's last observation", game, seat)
