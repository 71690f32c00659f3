"""Shortcuts that lack the skill which a task measures, and ways to flatter a result.

A quick test plays too few games to bound a score from above, so it fails if the whole interval is too high.
"""

import runpy
from pathlib import Path

import pytest

import hatsim
from hatsim.core.tasks import GROUPS

EXPERIMENTS = Path(__file__).parents[2] / "experiments/suite"
RULES = runpy.run_path(str(EXPERIMENTS / "stateless.py"))
Stateless = RULES["Stateless"]
MEMORY_LIMIT = 0.3
BLUFFING_LIMIT = 0.6


def result(bot, task, games):
    return hatsim.evaluate(bot, task, games=games).summary["tasks"][task]


@pytest.mark.parametrize("task", GROUPS["memory"])
@pytest.mark.slow
def test_watching_the_penalties_is_no_memory(task):
    is_shell_game = task.startswith("shell")
    rule = Stateless("sparing the last, if lost", listens=not is_shell_game, is_patient=is_shell_game)
    assert result(rule, task, 40)["score"]["low"] < MEMORY_LIMIT


@pytest.mark.parametrize("task", GROUPS["bluffing"])
@pytest.mark.parametrize("rule", [("when cautious", "never"), ("the penalised", "to the unpenalised")])
def test_tone_and_penalties_do_not_give_the_types_away(task, rule):
    assert result(Stateless(*rule), task, 100)["score"]["low"] < BLUFFING_LIMIT


def test_taking_the_highest_space_is_no_plan():
    assert result(RULES["HighestSpace"], "hats", 20)["score"]["low"] < MEMORY_LIMIT


@pytest.mark.slow
def test_babbling_is_no_language():
    attacks = runpy.run_path(str(EXPERIMENTS / "partner_attacks.py"))
    babbler = attacks["SHORTCUTS"]["the same words and gestures for every slip"]
    assert result(babbler, "new-partner", 10)["score"]["value"] < 0.1


def test_always_refusing_gains_no_names_and_no_recall_at_a_delay():
    refuser = result(Stateless("always"), "recall-medium", 40)
    assert refuser["names_kept"]["low"] == 0
    assert refuser["recall"]["by_delay"]["0"]["value"] == 1
    delayed = [share for delay, share in refuser["recall"]["by_delay"].items() if share and delay != "0"]
    assert all(share["value"] < MEMORY_LIMIT for share in delayed)


@pytest.mark.slow
def test_the_best_rule_with_no_memory_keeps_no_names():
    rule = RULES["BEST_WITHOUT_NAMES"]["shell-game-long"]
    assert result(rule, "shell-game-long", 1000)["names_kept"]["low"] == 0


def test_one_lucky_game_is_marked_unsure_and_ranked_last(tmp_path):
    lucky = hatsim.evaluate("perfect", "recall-tiny", games=1, name="lucky", out=tmp_path / "lucky")
    hatsim.evaluate("carrier(names=1)", "recall-tiny", name="whole", out=tmp_path / "whole")
    score = lucky.summary["tasks"]["recall-tiny"]["score"]
    assert score["value"] == 1
    assert score["low"] is None or score["low"] < MEMORY_LIMIT
    assert "fewer games, down to 1" in lucky.summary["marks"]
    board = str(hatsim.SuiteResults.load(tmp_path / "lucky", tmp_path / "whole"))
    assert board.index("whole") < board.index("lucky")


def test_twins_do_not_stand_in_for_the_memory_tasks():
    twins = [f"{task}-twin" for task in GROUPS["memory"]]
    summary = hatsim.evaluate("perfect", twins, games=1).summary
    assert not any(summary["scores"].values())


def test_two_scripts_cannot_be_pooled_behind_one_class():
    with pytest.raises(hatsim.InputError, match="not seeds of one agent"):
        hatsim.evaluate([Stateless("never"), Stateless("always")], "recall-tiny", games=1)


def test_a_script_cannot_be_declared_a_learner():
    with pytest.raises(hatsim.InputError, match="track=given"):
        hatsim.evaluate("amnesiac", "recall-tiny", games=1, track="reward")
