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


@pytest.mark.parametrize("table", [{}, TABLE])
def test_new_games_and_environments_get_the_latest_edition(table):
    for make in (hatsim.Game, hatsim.env):
        assert make("hat_game", **table).options["referee"] == referee.LATEST == 3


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
    with pytest.warns(HatsimWarning, match="referee=3 was used"):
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
    assert given.pop("referee") == 1  # added at load; a resume must also find it by itself
    with pytest.raises(InputError, match="referee is 1, not 3"):
        hatsim.tournament("hat_game", ["random"], referee=3, **given)
    assert hatsim.tournament("hat_game", ["random"], **given).rows.equals(results.rows)


@pytest.mark.parametrize("edition", [1, 2])
@pytest.mark.slow
def test_a_grid_and_a_population_resume_under_their_own_edition(tmp_path, edition):
    small = {"vocabulary": 8, "words_per_player": 1, "max_turns": 1, "turn_seconds": 5}
    study = {"game": "hat_game", "bots": ["random"], "games": 2, "grid": {"skips": ["free", "none"]}}
    hatsim.study(study | {"options": small | {"referee": edition}}, out=tmp_path / "grid")
    again = hatsim.study(study | {"options": small}, out=tmp_path / "grid")
    assert [cell.summary["options"]["referee"] for cell in again.cells] == [edition, edition]

    bots = {"one": "random", "other": "random"}
    hatsim.population("hat_game", bots, games=2, out=tmp_path / "mixes", referee=edition, **small)
    again = hatsim.population("hat_game", bots, games=2, out=tmp_path / "mixes", **small)
    assert again.summary["options"]["referee"] == edition


def test_an_environment_masks_by_the_latest_rulings_unless_asked():
    table = TABLE | {"words": ["Rex (walrus)", *TITLES[1:]]}
    for settings, is_fair in (({}, 1), ({"referee": 1}, 0)):
        env = hatsim.env("hat_game", **table, **settings)
        env.reset(options={"record": typed([], ["Rex (walrus)"], options=table)})
        assert env.last()[0]["action_mask"][env.action_number("say walrus")] == is_fair


def test_an_environment_takes_another_referees_record_only_if_it_plays_alike():
    env = hatsim.env("hat_game", referee=1, **TABLE)
    options = TABLE | {"referee": 2}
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


@pytest.mark.slow
def test_a_training_resumes_under_its_own_edition_and_its_policy_plays_under_any(tmp_path):
    pytest.importorskip("torch")
    from hatsim_agents import train

    small = {"vocabulary": 8, "words_per_player": 1, "max_turns": 1, "turn_seconds": 5}
    flags = {"game": "hat_game", "out": tmp_path, "evaluations": 1, "evaluation_games": 2}
    flags |= {"tune": {"tables": 4, "horizon": 4, "batch": 16}}
    train(referee=1, steps=16, **small, **flags)
    resumed = train(steps=64, **small, **flags)
    assert resumed.summary["cells"][0]["options"]["referee"] == 1
    with pytest.raises(InputError, match=r"its options\.referee is 1, not 3"):
        train(referee=3, steps=128, **small, **flags)
    results = hatsim.tournament("hat_game", [f'policy(path="{tmp_path}")'], games=2, **small)
    assert results.summary["options"]["referee"] == 3
