"""What training counts of its own games, its warnings, `--judge self` and snapshots."""

import json
import shutil
from pathlib import Path

import numpy as np
import pytest

import hatsim
import hatsim_agents
from hatsim.games.not_a_hat.behaviour import collapse
from hatsim.games.not_a_hat.state import ACCEPT, REFUSE
from hatsim.sdk.agents import AgainstBots, SelfPlay, make_setup
from hatsim.sdk.sweeps import TrainResults
from hatsim_agents.learner.tables import Tables
from hatsim_agents.learner.watching import WatchedEnv
from hatsim_agents.policies import checkpoint

GAME = "not_a_hat"
SMALL = {
    "out": "run",
    "steps": 256,
    "evaluations": 2,
    "evaluation_games": 4,
    "tune": {"hidden": 8, "tables": 8, "horizon": 8},
}


def watched_play(answer, steps, against=None, **options):
    """Plays random claims, and always the same answer. Returns the report, and how many games ended."""
    settings = {"memory": "slots(capacity=1)", "actions": "relative", **options}
    env = AgainstBots(GAME, 32, against, **settings) if against else SelfPlay(GAME, 32, **settings)
    watched = WatchedEnv(Tables(env, make_setup(GAME, settings), is_self_play=not against))
    rng = np.random.default_rng(0)
    step = watched.reset(seed=0)
    games = 0
    for _ in range(steps):
        masks = step.action_mask != 0
        random_actions = (rng.random(masks.shape) * masks).argmax(axis=1)
        step = watched.step(np.where(masks[:, answer], answer, random_actions))
        games += len(step.ended)
    return watched.take_report(), games


@pytest.mark.parametrize("against", [None, ["bluffer"]])
def test_only_the_learners_moves_are_counted(against):
    report, games = watched_play(REFUSE, 60, against)
    assert report["decisions"] == 32 * 60
    assert report["games"] == games > 0
    assert report["figures"]["refusal_rate"] == 1
    assert report["figures"]["capped"] == 0
    assert report["warnings"] == []


def test_capped_games_are_warned_of():
    report, games = watched_play(ACCEPT, 60, max_passes=10)
    assert report["figures"]["capped"] == 1
    assert report["figures"]["refusal_rate"] == 0
    [warning] = report["warnings"]
    assert f"{games} of the last {games}" in warning
    assert "--set length" in warning


def test_endless_games_are_warned_of_before_any_reaches_the_cap():
    report, games = watched_play(ACCEPT, 310)
    assert games == 0
    assert report["figures"]["capped"] is None
    assert "32 of 32 tables have finished none" in report["warnings"][0]


@pytest.mark.parametrize(
    ("stakes", "lies", "doubts", "unrecalled", "has_collapsed"),
    [
        (2, 0.001, 0.001, 0.5, True),
        (0, 0.001, 0.001, 0.5, False),  # a lie would win nothing
        (2, 0.16, 0.46, 0.5, False),
        (2, 0.001, 0.9, 0.5, False),  # lies would be caught
        (2, 0.001, 0.001, 0.01, False),  # the receivers recall nearly all
        (2, None, None, None, False),
    ],
)
def test_a_table_with_stakes_and_neither_lies_nor_doubts_has_collapsed(
    stakes, lies, doubts, unrecalled, has_collapsed
):
    figures = {"lie_rate": lies, "unrecalled_refusal_rate": doubts, "unrecalled_rate": unrecalled}
    assert bool(collapse(make_setup(GAME, {"stakes": stakes}).options, figures)) == has_collapsed


@pytest.fixture
def train(tmp_path, monkeypatch):
    pytest.importorskip("torch")
    monkeypatch.chdir(tmp_path)
    return lambda **flags: hatsim_agents.train(**SMALL | flags)


@pytest.fixture
def _no_report(monkeypatch):
    monkeypatch.setattr(TrainResults, "save_report", lambda *_: None)


def evaluations():
    return json.loads(Path("run/curve.json").read_bytes())["evaluations"]


@pytest.mark.slow
@pytest.mark.usefixtures("_no_report")
def test_each_evaluation_has_its_games_and_a_snapshot_that_plays_as_it_did(train):
    from tensorboard.backend.event_processing.event_accumulator import EventAccumulator

    train(judge="self")
    first, last = evaluations()
    assert [first["in_training"]["decisions"], last["in_training"]["decisions"]] == [128, 128]
    assert hatsim_agents.behaviour(Path("run", first["snapshot"]), games=4) == first["self_play"]
    snapshot = checkpoint.load(Path("run", last["snapshot"]))
    np.testing.assert_equal(snapshot.arrays, checkpoint.load(Path("run/policy.npz")).arrays)
    hatsim.tournament(GAME, bots=[f'policy(path="run/{first["snapshot"]}")', "bluffer"], games=4)
    tags = EventAccumulator("run/tensorboard").Reload().Tags()["scalars"]
    assert {"in_training/lie_rate", "in_training/tone_recall_bits", "self_play/capped"} <= set(tags)


@pytest.mark.slow
@pytest.mark.usefixtures("_no_report")
def test_a_finished_run_gains_itself_as_a_judge_and_loses_a_stray_snapshot(train):
    before = train(judge="random")
    assert set(before.behaviour["games"]) == {"in_training"}
    shutil.copy("run/policy.npz", "run/snapshots/999.npz")
    shutil.copy("run/policy.npz", "run/snapshots/best.npz")
    after = train(judge=["random", "self"])
    assert after.behaviour.filter(games="in_training").equals(before.behaviour)
    assert after.behaviour.filter(games="self_play", figure="capped")["high"].item() > 0
    assert sorted(path.stem for path in Path("run/snapshots").iterdir()) == ["128", "256", "best"]
    train(judge=["random", "self"])
    assert len(evaluations()) == 3


@pytest.mark.slow
@pytest.mark.real_plots
def test_a_sweep_that_judges_only_itself_reports_its_behaviour_and_its_collapse(train):
    results = train(judge="self", seeds=2, grid={"max_passes": [1, 1000]}, snapshots=False)
    capped = results.behaviour.filter(games="in_training", figure="capped", max_passes=1)
    assert capped["value"].item() == 1
    standings = results.standings()
    assert len(standings.table.rows) == 4
    assert [warning.count("Most games in training are capped") for warning in standings.warnings] == [1, 1]
    assert "Lies when recalled" in Path("run/report.html").read_text("utf-8")
    assert not list(Path("run").rglob("snapshots"))


@pytest.mark.slow
def test_a_game_that_declares_no_facts_shows_its_capped_share(train):
    results = train(game="hats", players=2, judge="self", steps=512, evaluations=1)
    assert results.behaviour.filter(games="in_training")[["figure", "value"]].rows() == [("capped", 0)]


@pytest.mark.slow
def test_self_is_no_opponent(train):
    with pytest.raises(hatsim.InputError, match="leave out --against"):
        train(against="self")
