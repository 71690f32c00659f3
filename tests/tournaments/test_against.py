"""Each entrant alone among copies of one bot, the warnings about ties and caps, and the demo."""

import itertools
import json

import polars as pl
import pytest

import hatsim


@pytest.fixture(scope="module")
def results(tmp_path_factory):
    folder = tmp_path_factory.mktemp("against") / "run"
    return hatsim.tournament("not_a_hat", ["perfect", "bluffer"], against="bluffer", games=200, out=folder)


def test_each_entrant_plays_every_deal_alone_in_every_seat(results):
    own = results.rows.filter(pl.col("bot") != "bluffer (opponent)")
    assert own["game"].to_list() == list(range(400))
    assert len(own.select("bot", "deal", "seat").unique()) == 2 * 50 * 4
    assert list(results.summary["bots"]) == ["perfect", "bluffer"]
    for label, estimates in results.summary["bots"].items():
        assert estimates["win_rate"]["value"] == pytest.approx(own.filter(bot=label)["win"].mean())


def test_an_entrants_games_do_not_depend_on_who_else_enters(results):
    alone = hatsim.tournament("not_a_hat", ["perfect"], against="bluffer", games=200, workers=2)
    ours, theirs = (run.rows.filter(bot="perfect").drop("game") for run in (results, alone))
    assert ours.equals(theirs)


def test_a_stored_run_rebuilds_its_games_and_its_report(results):
    loaded = hatsim.Results.load(results.folder)
    for game in (0, 5, 399):
        rows, record = results.rows.filter(game=game), loaded.record(game)
        assert (record["players"], record["result"]["scores"]) == (
            rows["bot"].to_list(),
            rows["score"].to_list(),
        )
    assert "among copies of bluffer" in str(loaded)
    assert "among copies of bluffer" in (results.folder / "report.html").read_text("utf-8")
    with pytest.raises(hatsim.InputError, match="holds another run"):
        hatsim.tournament(
            "not_a_hat", ["perfect", "bluffer"], against="counter", games=200, out=results.folder
        )


def test_in_a_team_game_the_entrant_takes_one_side():
    rows = hatsim.tournament("hats", ["greedy"], against="random", games=4, players=4).rows
    assert rows["bot"].to_list()[:8] == ["greedy", "random"] * 2 + ["random", "greedy"] * 2


def test_a_study_varies_the_opponent():
    study = {"games": 400, "bots": ["careful"], "against": "bluffer", "grid": {"against.capacity": [1, 4]}}
    weak, strong = hatsim.study(study).cells
    assert weak.summary["against"] == "bluffer(capacity=1)"
    assert (
        weak.summary["bots"]["careful"]["win_rate"]["low"]
        > strong.summary["bots"]["careful"]["win_rate"]["high"]
    )


def test_results_say_why_most_games_are_ties_or_capped(results):
    assert results.summary["warnings"] == []
    mixed = hatsim.tournament("not_a_hat", ["random", "perfect", "bluffer", "counter"], games=200)
    tied = (mixed.rows.group_by("game").agg(pl.max("win"))["win"] < 1).sum()
    [warning] = mixed.summary["warnings"]
    assert mixed.summary["tied"] == tied
    assert all(
        part in warning for part in (f"{tied / 200:.0%} of the games were ties", "random wins", "--against")
    )
    [warning] = hatsim.tournament("not_a_hat", ["perfect"], games=8, max_passes=20).summary["warnings"]
    assert "100% of the games were capped" in warning
    assert "max_passes" in warning


@pytest.mark.slow
def test_the_demo_tells_its_bots_apart(run, tmp_path):
    status, output, _ = run("demo", "--out", "demo")
    summary = json.loads((tmp_path / "demo/summary.json").read_bytes())
    assert (status, summary["warnings"]) == (0, [])
    rates = [
        summary["bots"][bot]["win_rate"] for bot in ("random", "bluffer", "careful", "attentive", "perfect")
    ]
    assert all(worse["high"] < better["low"] for worse, better in itertools.pairwise(rates))
    assert all(words in output for words in ("strategist", "Lie", "report.html"))
