"""The option `length`: a round also ends, properly, after that many passes."""

import json

import pytest
from hypothesis import given
from hypothesis import strategies as st
from support import DRAWS, hat_game, hat_record, parts_of, play_randomly

import hatsim
from hatsim import Game, InputError, prose

# Seat 0 passes the duck to seat 1 as a hat. Seat 1 then passes its football back, and is wrongly refused.
LIE = ["claim hat", "accept"]
WRONG_REFUSAL = ["claim football", "refuse"]


def test_an_accepted_last_pass_ends_the_game_and_settles_the_stakes():
    game = hat_game(LIE, length=1, stakes=2)
    assert (game.is_finished, game.is_capped) == (True, False)
    assert (game.scores, game.winners) == ([-2, 2, 0], [0])
    assert [event.kind for event in game.view(1).events] == ["accept"]  # no other card is turned down


def test_a_refused_last_pass_gives_its_penalty_and_draws_no_gift():
    game = hat_game(LIE + WRONG_REFUSAL, length=2)
    assert (game.scores, game.winners) == ([1, 0, 0], [1, 2])
    assert game.view().gift is None
    assert game.view().shop_top == hat_game().view().shop_top


def test_penalties_still_end_a_round_before_its_length():
    assert hat_game(["claim hat", "refuse"], length=9, penalties=1).is_finished


def test_each_round_of_a_match_has_the_length():
    game = hat_game(LIE, [DRAWS] * 2, length=1, stakes=2, rounds=2)
    assert (game.view().round, game.view().passes, game.to_move, game.scores) == (1, 0, 1, [-2, 2, 0])
    game.play("claim hat")
    game.play("accept")  # the duck again, from seat 1 to seat 2
    assert (game.scores, game.winners) == ([-2, 0, 2], [0])


@pytest.mark.parametrize(
    ("reward", "paid"), [("win", [2 / 3, -1 / 3, -1 / 3]), ("score", [2, -2, 0]), ("margin", [3, -3, 0])]
)
def test_an_environment_terminates_and_pays(reward, paid):
    options = {"length": 1, "max_passes": 1, "stakes": 2}
    env = hatsim.env(players=3, reward=reward, **options)
    env.reset(options={"record": hat_record(LIE[:1], **options)})
    env.step("accept")
    assert list(env.rewards.values()) == pytest.approx(paid)
    assert all(env.terminations.values())
    assert not any(env.truncations.values())


@pytest.mark.parametrize("length", [1200, "1200", 1200.0])
def test_the_default_cap_gives_way_to_a_longer_length(length):
    assert Game(length=length).options["max_passes"] == 1200
    assert Game(length=40).options["max_passes"] == 1000


def test_perfect_players_finish_at_the_length_and_are_told_of_it_without_one():
    summary = hatsim.tournament(bots=["perfect"], games=4, length=1200).summary
    assert (summary["capped"], list(summary["games_by_length"])) == (0, ["2400"])
    [warning] = hatsim.tournament(bots=["perfect"], games=4, max_passes=5).summary["warnings"]
    assert "option length" in warning


def test_a_cap_that_was_given_and_lies_below_the_length_is_refused():
    with pytest.raises(InputError, match="max_passes=10 would cut off the game before length=11"):
        Game(length=11, max_passes=10)


@pytest.mark.parametrize("length", [0, 30_001, 2.5, "long", True, float("nan"), 10**400])
def test_a_bad_length_is_named(length):
    with pytest.raises(InputError, match="length must be a whole number from 1 to 30000"):
        Game(length=length)


@pytest.mark.parametrize(("options", "share"), [({"length": 4}, 1 / 4), ({}, 1 / 1000)])
def test_passes_are_scaled_by_those_that_a_round_can_have(options, share):
    env = hatsim.env(players=3, **options)
    env.reset(options={"record": hat_record(LIE, **options)})
    assert parts_of(env, env.observe("player_0")["observation"])["passes"] == pytest.approx(share)
    assert env.state()[env.state_layout["passes"]] == pytest.approx(share)


def test_only_a_game_with_a_length_mentions_it(run, tmp_path):
    plain = hat_game(LIE)
    assert "length" not in plain.to_record()["options"]
    assert "someone has taken 3 penalties in it. " in prose.rules(plain.view())
    assert "passes: 1. " in str(plain.view())
    game = hat_game(LIE, length=5)
    assert "3 penalties in it, or after 5 passes" in prose.rules(game.view())
    assert "passes: 1 of 5. " in str(game.view())
    (tmp_path / "game.json").write_text(json.dumps(hat_game(LIE, length=1, stakes=2).to_record()))
    assert "Scores: -2 for player_0, 2 for player_1, 0 for player_2." in run("replay", "game.json")[1]


def test_a_record_with_a_length_does_not_fit_a_table_without():
    with pytest.raises(InputError, match="the record has length=2000"):
        hatsim.env(players=3).reset(options={"record": hat_record(length=2000)})


@given(st.integers(1, 12), st.sampled_from(["drawn", "oldest"]), st.integers(0, 2**32))
def test_a_length_ends_the_same_game_that_a_cap_would_cut_off(length, passes, seed):
    options = {"passes": passes, "stakes": 2, "hand": 2}
    ended = play_randomly(Game(seed=seed, length=length, **options), 2 * length)
    cut_off = Game(seed=seed, max_passes=length, **options)
    for move in ended.to_record()["moves"]:
        cut_off.play(move)
    assert ended.is_finished
    assert ended.scores == cut_off.scores
    assert ended.winners == [seat for seat, score in enumerate(ended.scores) if score == min(ended.scores)]


@pytest.mark.slow
def test_the_game_passes_its_checks_with_rounds_of_a_length():
    hatsim.check_game("not_a_hat", games=2, players=3, length=3, rounds=2, stakes=1, memory="slots")
