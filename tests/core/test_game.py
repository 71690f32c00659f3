import copy
import json
import pickle

import numpy as np
import pytest
from support import every_game, play_randomly

from hatsim import Game, IllegalMoveError, InputError

pytestmark = every_game


def test_the_seed_decides_the_game(name):
    one, same, other = (play_randomly(Game(name, seed=seed), 50).to_record() for seed in (1, 1, 2))
    assert one == same
    assert one["draws"] != other["draws"]


def test_reset_deals_anew_and_keeps_the_options(name):
    game = play_randomly(Game(name, seed=1, first=1), 5)
    game.reset(seed=7)
    assert game.to_record() == Game(name, seed=7, first=1).to_record()
    before = game.to_record()["draws"]
    game.reset()
    assert game.to_record()["draws"] != before


@pytest.mark.parametrize("moves", [0, 5, float("inf")])
def test_a_record_replays_to_the_same_result(name, moves):
    game = play_randomly(Game(name, seed=3), moves)
    record = json.loads(json.dumps(game.to_record()))
    again = Game.from_record(record)
    assert (again.scores, again.winners, again.to_move) == (game.scores, game.winners, game.to_move)
    assert again.to_record() == record
    assert "seed" not in record


def test_moves_have_names_both_ways(name):
    game = Game(name, seed=4)
    for _ in range(4):
        assert game.legal_actions() == np.flatnonzero(game.action_mask()).tolist()
        assert [game.action_number(move) for move in game.legal_moves()] == game.legal_actions()
        game.play(game.legal_moves()[-1])


@pytest.mark.parametrize(
    "duplicate", [Game.clone, copy.copy, copy.deepcopy, lambda g: pickle.loads(pickle.dumps(g))]
)
def test_a_copy_plays_on_identically_and_independently(name, duplicate):
    game = play_randomly(Game(name, seed=5), 4)
    before, twin = game.to_record(), duplicate(game)
    play_randomly(twin, 200)
    assert game.to_record() == before
    assert play_randomly(game, 200).to_record() == twin.to_record()


@pytest.mark.parametrize(
    "move", [0, -1, 10**6, 2**70, 1.0, True, None, "", "noop", "dance", [1], np.array([1, 2])]
)
def test_an_illegal_move_changes_nothing(name, move):
    game, untouched = Game(name, seed=6), Game(name, seed=6)
    with pytest.raises(IllegalMoveError):
        game.play(move)
    assert play_randomly(game, 30).to_record() == play_randomly(untouched, 30).to_record()


def test_a_view_is_a_snapshot_and_only_the_mover_has_moves(name):
    game = Game(name, seed=7)
    assert [seat for seat in range(game.players) if game.view(seat).legal_moves] == [game.to_move]
    view = game.view()
    before = str(view), view.legal_actions, view.events
    play_randomly(game, 6)
    assert (str(view), view.legal_actions, view.events) == before


@pytest.mark.parametrize("moves", [0, 3, 9])
def test_a_resampled_game_looks_the_same_from_that_seat_and_can_be_played_out(name, moves):
    game = play_randomly(Game(name, seed=8), moves)
    for seat in range(game.players):
        sample = Game.resample(game.view(seat), seed=1)
        assert sample.view(seat) == game.view(seat)
        assert np.array_equal(sample.observation(seat), game.observation(seat))
    assert play_randomly(sample).is_over
    with pytest.raises(InputError, match="no record"):
        sample.to_record()
