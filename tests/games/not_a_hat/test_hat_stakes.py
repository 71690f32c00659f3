"""Stakes: an accepted false claim moves points, and nobody is told until the round ends."""

import json
from pathlib import Path

import numpy as np
import pytest
from support import DRAWS, hat_game, hat_record, parts_of

import hatsim
from hatsim import Game, prose

CASES = hatsim.read_records(Path(__file__).parents[2] / "cases/not_a_hat_stakes.jsonl")
# Seat 0 passes the duck to seat 1 as a hat. Seat 1 then passes its football back, and is wrongly refused.
LIE, END = ["claim hat", "accept"], ["claim football", "refuse"]


@pytest.mark.parametrize("record", CASES, ids=range(len(CASES)))
def test_agrees_with_the_separate_referee(record):
    game = Game.from_record(record)
    assert {"scores": game.scores, "winners": game.winners} == record["result"]


def test_stakes_are_settled_when_the_round_ends_or_is_capped():
    assert hat_game(LIE, stakes=2, penalties=1).scores == [0, 0, 0]
    game = hat_game(LIE + END, stakes=2, penalties=1)
    assert (game.scores, game.winners) == ([1 - 2, 2, 0], [0])
    assert game.view().scores == game.scores
    assert hat_game(LIE, stakes=2, max_passes=1).scores == [-2, 2, 0]


@pytest.mark.parametrize(("encoding", "reward"), [("ids", "score"), ("features", "margin")])
def test_nothing_shows_before_then(encoding, reward):
    """The same claim is true at one table and false at the other, and no seat recalls which."""

    def after_the_claim(gift):
        settings = {"stakes": 3, "rounds": 2, "memory": "slots(capacity=0)", "encoding": encoding}
        env = hatsim.parallel_env(players=3, reward=reward, on_illegal="substitute", **settings)
        record = hat_record(["claim kite"], [[*DRAWS[:3], gift, *DRAWS[4:]]], stakes=3, rounds=2)
        env.reset(seed=0, options={"record": record})
        seen, *rest = env.step({"player_1": "accept"})
        views = [env.game.view(seat) for seat in range(3)]
        return [own["observation"].tolist() for own in seen.values()], rest, views, env.game.scores

    assert after_the_claim("kite:L") == after_the_claim("duck:L")


def test_the_reward_and_the_next_round_show_what_was_settled():
    env = hatsim.parallel_env(players=3, stakes=2, penalties=1, rounds=2, reward="score", encoding="ids")
    env.reset(options={"record": hat_record([*LIE, END[0]], [DRAWS], stakes=2, penalties=1, rounds=2)})
    seen, rewards, *_ = env.step({"player_0": "refuse"})
    assert list(rewards.values()) == [1, -2, 0]
    assert np.array_equal(parts_of(env, seen["player_1"]["observation"])["settled"] - 1000, [2, 0, -2])


def test_only_a_game_with_stakes_mentions_them(run, tmp_path):
    assert "stakes" not in hat_game().to_record()["options"]
    assert hat_game().options["stakes"] == 0
    game = hat_game(LIE + END, stakes=2, penalties=1)
    assert "takes 2 off the giver's score" in prose.rules(game.view())
    (tmp_path / "game.json").write_text(json.dumps(game.to_record()))
    lines = [line.split() for line in run("replay", "game.json")[1].splitlines()]
    assert ["player_0", "1", "-2", "-1"] in lines
    assert "Scores: -1 for player_0, 2 for player_1, 0 for player_2." in map(" ".join, lines)


def test_a_tournaments_scores_are_penalties_plus_stakes():
    results = hatsim.tournament("not_a_hat", ["bluffer", "careful"], games=400, stakes=2)
    games = results.rows.drop("bot").group_by("game").sum()
    assert (games["score"] == games["caught"] + games["wrong_refusals"]).all()  # stakes only change hands
    own, rows = results.summary["bots"]["careful"], results.rows.filter(bot="careful")
    assert own["mean_penalties"]["value"] == pytest.approx((rows["caught"] + rows["wrong_refusals"]).mean())
    assert own["mean_score"]["value"] == pytest.approx(rows["score"].mean())
    assert rows["score"].min() < 0
