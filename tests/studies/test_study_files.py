import math

import numpy as np
import polars as pl
import pytest
from scipy import stats

import hatsim
from hatsim.studies.cells import cells_of
from hatsim.studies.outline import outline
from hatsim.studies.run import run_of
from hatsim.studies.study_file import Study

STUDY = """
format = "hatsim-study/1"
title = "Mémoire"
games = 120
seed = 3

[options]
hand = 2

[bots]
subject = "bluffer(memory=slots(evict=oldest))"
others = { spec = "bluffer", copies = "rest" }

[grid]
players = [3, 4]
subject.memory.capacity = [2, 6]
"""


@pytest.fixture
def path(tmp_path):
    (tmp_path / "study.toml").write_text(STUDY, "utf-8")
    return tmp_path / "study.toml"


def described(study):
    return run_of(study, cells_of(study)).description()


def test_each_cell_is_the_tournament_that_it_names(path):
    results = hatsim.study(path)
    settings = [tuple(cell["settings"].values()) for cell in results.summary["cells"]]
    assert settings == [(3, 2), (3, 6), (4, 2), (4, 6)]
    for (players, capacity), cell in zip(settings, results.cells, strict=True):
        bots = [f"bluffer(memory=slots(evict=oldest, capacity={capacity}))", *["bluffer"] * (players - 1)]
        alone = hatsim.tournament(bots=bots, games=120, seed=3, hand=2, players=players)
        assert cell.rows.drop("bot").equals(alone.rows.drop("bot"))
    rates = results.figures.filter(bot="subject", figure="win_rate")
    assert rates.select("players", "subject.memory.capacity").rows() == settings


def test_a_step_along_the_grid_is_a_paired_test_over_shared_deals():
    study = {"games": 400, "bots": {"a": "bluffer", "b": "counter"}, "grid": {"a.capacity": [2, 3]}}
    results = hatsim.study(study)
    old, new = (
        cell.rows.filter(bot="a").group_by("deal").agg(pl.mean("win")).sort("deal")["win"]
        for cell in results.cells
    )
    step, test = results.summary["steps"][0], stats.ttest_rel(new, old)
    assert (step["bot"], step["from"], step["to"]) == ("a", 0, 1)
    low, high = test.confidence_interval(1 - 0.05 / 2)
    change, unseen = (low + high) / 2, 1 - 0.025 ** (1 / 100)
    unseen *= math.log(0.025 / 2) / math.log(0.025)  # for two comparisons
    below, above = (max((high - low) / 2, unseen * room) for room in (1 + change, 1 - change))
    assert (step["low"], step["high"]) == pytest.approx((change - below, change + above))


def test_overrides_win_and_pin_an_axis(path):
    results = hatsim.study(path, games=10, players=5, options={"hand": 1})
    assert list(results.summary["grid"]) == ["subject.memory.capacity"]
    summary = results.cells[0].summary
    assert (summary["games"], summary["seed"], summary["options"]["hand"]) == (10, 3, 1)


def test_a_bot_is_an_axis_and_its_parameters_can_be_set():
    study = {"games": 8, "bots": {"Me": "bluffer", "Foe": "random"}, "grid": {"Foe": ["bluffer", "counter"]}}
    results = hatsim.study(study, options={"Foe.capacity": 1})
    specs = [cell.summary["specs"]["Foe"] for cell in results.cells]
    assert specs == ["bluffer(capacity=1)", "counter(capacity=1)"]
    assert results.steps.select("Foe", "axis", "bot").rows() == [
        ("counter", "Foe", "Me"),
        ("counter", "Foe", "Foe"),
    ]


def test_numpy_values_are_the_numbers_that_they_hold():
    study = {"games": 4, "bots": {"a": "bluffer", "b": "strategist"}}
    grid = {"players": [3, 4], "a.lies": [0.1], "b.honest": [False], "seed": [7]}
    from_numpy = {
        "players": np.arange(3, 5),
        "a.lies": np.array([0.1], np.float32),
        "b.honest": [np.False_],
        "seed": (np.array(7, np.uint8),),
    }
    expected = hatsim.study(study, grid=grid)
    results = hatsim.study(study | {"games": np.int64(4), "grid": from_numpy})
    assert repr(results.summary) == repr(expected.summary)
    with pytest.raises(hatsim.InputError, match="'players' must be text, a number"):
        hatsim.study(study, grid={"players": np.array([3, np.nan])})


@pytest.mark.parametrize(
    ("overrides", "axes"),
    [
        ({"against": "random"}, ["teams", "Me"]),
        ({"teams": "all"}, ["against", "teams", "Me"]),
        ({"options": {"teams": 2}}, ["against", "Me"]),
        ({"grid": {"Me": ["random"]}}, ["against", "teams", "Me"]),
    ],
)
def test_an_override_ends_only_the_axis_that_it_sets(overrides, axes):
    grid = {"against": ["perfect"], "teams": [2, 3], "Me": ["perfect"]}
    study = Study.parse({"game": "hat_game", "bots": {"Me": "random"}, "grid": grid})
    assert list(study.overridden(overrides).grid) == axes


def test_the_summary_keeps_the_file(path):
    assert hatsim.study(path, games=1).summary["config"] == STUDY


def test_mixed_teams_and_files_beside_the_study(tmp_path):
    (tmp_path / "bot.py").write_text(
        "class Last:\n    def act(self, view, rng): return view.legal_actions[-1]"
    )
    (tmp_path / "s.toml").write_text(
        'game = "hats"\nplayers = 4\ngames = 8\nteams = [["a", "b"], ["b"]]\n'
        '[bots]\na = "bot.py:Last"\nb = "greedy"'
    )
    for game in hatsim.study(tmp_path / "s.toml").rows.partition_by("game"):
        assert sorted("".join(sorted(game["bot"][side::2])) for side in (0, 1)) == ["ab", "bb"]


def test_a_dry_run_gives_the_size(path):
    study = Study.read(path)
    lines = list(outline(study, cells_of(study)))
    assert "4 cells, 480 games, 1,680 rows" in lines[-1]
    assert "  others: bluffer, entered 3 times" in lines


@pytest.mark.parametrize("encoding", ["utf-8-sig", "utf-16", "cp1252"])
def test_a_file_reads_the_same_however_it_was_saved(path, encoding):
    expected = described(Study.read(path)) | {"config": None}
    path.write_bytes(STUDY.replace("games =", "Games\xa0=").replace("\n", " \r\n").encode(encoding))
    assert described(Study.read(path)) | {"config": None} == expected


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("games =", "gmaes =", "unknown key 'gmaes'. Did you mean 'games'"),
        ("hand =", "hnad =", "Did you mean 'hand'"),
        ("hand = 2", "seed = 2", r"seed stands under \[options\]"),
        ("120", '"many"', "games must be a number with no quotes"),
        ("120", "2026-01-01", "'games' must be text, a number"),
        ("seed = 3", "precision = 0.1", "not both"),
        ("[3, 4]", "[3, 9]", "in the cell players=9.*from 2 to 8"),
        ("[3, 4]", "[3, 9]", r"study\.toml: in the cell"),
        ("players = [3, 4]", "games = [3, 4]", "games cannot be varied"),
        ("players = [3, 4]", "seed = [1, 2.5]", "in the cell seed=2.5.*seed must be a whole number"),
        ("120", "true", r"study\.toml: games must be a whole number, not True"),
        ('"Mémoire"', "7", "title must be text in quotes"),
        ("[3, 4]", "3", "grid.players must be a list"),
        ("[3, 4]", "[3, 3]", "a value twice"),
        ("[2, 6]", str(list(range(600))), "1,200 cells, more than the limit"),
        ("subject.memory", "subjcet.memory", "Did you mean 'subject'"),
        ("memory.capacity", "memory.capactiy", "Did you mean 'capacity'"),
        ("copies", "copys", "bots.others: unknown key 'copys'"),
        ('"Mémoire"', "\u201cMémoire\u201d", "line 3.*straight quotes"),
        (STUDY, "# to do", "the study is empty"),
        ("study/1", "study/2", "reads the format 'hatsim-study/1'"),
        ("120", "[" * 5000 + "]" * 5000, "nested deeper"),
    ],
    ids=lambda text: text[:20],
)
def test_errors_name_the_key(path, old, new, message):
    path.write_text(STUDY.replace(old, new), "utf-8")
    with pytest.raises(hatsim.InputError, match=message):
        hatsim.study(path)


@pytest.mark.parametrize(("game", "games"), [("not_a_hat", 10_000), ("hats", 2001), ("hat_game", 100)])
def test_slow_games_have_shorter_default_runs(game, games):
    assert described(Study(game=game, bots=["random"]))["planned_games"] == games
