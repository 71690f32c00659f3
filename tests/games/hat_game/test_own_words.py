"""Games on users' own lists: the referee's editions, typed-in records and the longest list."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import hatsim
from hatsim import HatsimWarning, InputError, RecordError
from hatsim.games.hat_game import lexicon, referee

STORED = Path(__file__).parents[2] / "promises" / "stored"
TITLES = ["Jaws (1975)", "Rocky II", "Mercury (planet)", "Dr. No"]
TABLE = {"words": TITLES, "words_per_player": 1}


def typed(moves, draws=TITLES, **more):
    options = {"words_per_player": 1} | more.pop("options", {})
    return {
        "format": "hatsim-record/1",
        "game": "hat_game",
        "options": options,
        "draws": draws,
        "moves": moves,
    } | more


def test_only_a_list_that_needs_it_gets_the_second_edition():
    assert referee.edition_for(lexicon.nouns()) == hatsim.Game("hat_game").options["referee"] == 1
    assert referee.edition_for(("New York", "ice cream", "1984", "Crème brûlée")) == 1
    assert hatsim.Game("hat_game", **TABLE).options["referee"] == 2


@pytest.mark.parametrize(("edition", "points"), [(1, 0), (2, 1)])
def test_a_record_keeps_its_referee(edition, points):
    game = hatsim.Game.from_record(typed(["clue shark", "guess Jaws"], options={"referee": edition}))
    again = hatsim.Game.from_record(game.to_record())
    assert game.scores[0] == again.scores[0] == points
    assert again.to_record() == game.to_record()


def test_a_typed_record_is_judged_as_its_result_or_its_moves_show():
    moves = ["clue shark", "guess Jaws"]
    for points in (0, 1):
        record = typed(moves, result={"scores": [points, 0, points, 0]})
        assert hatsim.Game.from_record(record).scores[0] == points
    with pytest.warns(HatsimWarning, match="referee=2 was used"):
        assert hatsim.Game.from_record(typed(moves)).scores[0] == 1
    # A second answer is due only if the first was wrong.
    record = typed([*moves, "guess Jaws 1975"], options={"players": 6})
    assert hatsim.Game.from_record(record).options["referee"] == 1


def test_records_and_a_run_of_the_first_release(tmp_path):
    for record in hatsim.read_records(STORED / "titles-1.jsonl"):
        assert hatsim.Game.from_record(record).to_record() == record
    shutil.copytree(STORED / "titles-run-1", tmp_path / "run")
    results = hatsim.Results.load(tmp_path / "run")
    assert results.record(0) == json.loads((STORED / "titles-run-1.json").read_bytes())
    given = {"games": 2, "seed": 1, "out": tmp_path / "run"} | results.summary["options"]
    with pytest.raises(InputError, match="referee is 1, not 2"):
        hatsim.tournament("hat_game", ["random"], **given)
    assert hatsim.tournament("hat_game", ["random"], referee=1, **given).rows.equals(results.rows)


def test_an_environment_masks_as_its_version_did_unless_asked():
    table = TABLE | {"words": ["Rex (walrus)", *TITLES[1:]]}
    for settings, is_fair in (({}, 0), ({"referee": 2}, 1)):
        env = hatsim.env("hat_game", **table, **settings)
        env.reset(options={"record": typed([], ["Rex (walrus)"], options=table)})
        assert env.last()[0]["action_mask"][env.action_number("say walrus")] == is_fair


def test_an_environment_takes_another_referees_record_only_if_it_plays_alike():
    env, options = hatsim.env("hat_game", **TABLE), TABLE | {"referee": 2}
    env.reset(options={"record": typed(["clue shark", "guess Jaws 1975"], options=options)})
    assert env.game.scores[0] == 1
    with pytest.raises(RecordError, match="needs referee=2, but this table has referee=1"):
        env.reset(options={"record": typed(["clue shark", "guess Jaws"], options=options)})


def test_a_typed_record_does_not_show_its_draws_in_the_word_list():
    slips = ["Napoleon", "Hat", "Earl Grey", "duck"]
    views = [hatsim.Game.from_record(typed([], draws)).view(2) for draws in (slips, slips[::-1])]
    assert views[0].words == views[1].words == (*lexicon.nouns(), "Earl Grey", "Napoleon")


@pytest.mark.slow
def test_the_last_word_of_the_longest_list_is_played_and_encoded():
    table = {"words": [f"w{number}" for number in range(30_000)], "words_per_player": 1}
    env = hatsim.env("hat_game", encoding="ids", **table)
    env.reset(options={"record": typed([], ["w29999", "w0"], options=table)})
    assert np.max(env.last()[0]["observation"]) == 30_000
    for move in ("say walrus", "done", "guess w29998", "say walrus", "done", "guess w29999"):
        assert env.observation_space(env.agent_selection).contains(env.last()[0])
        env.step(env.action_number(move))
    assert env.action_number("guess w29999") == env.action_space(env.agent_selection).n - 1
    assert env.game.scores == [1, 0, 1, 0]
