"""Capped games are counted for each entrant, also when most games of the run finish."""

import json

import polars as pl
import pytest

import hatsim

SETTINGS = {"bots": ["perfect", "random", "careful"], "against": "perfect", "games": 8, "max_passes": 200}
WARNING = "100% of the games were capped for perfect (8 of 8)"


@pytest.fixture
def results(tmp_path):
    return hatsim.tournament(**SETTINGS, out=tmp_path)


def test_an_entrant_whose_games_never_finish_is_named(results):
    assert 2 * results.summary["capped"] < results.summary["games"]
    assert results.summary["capped_by_bot"] == {
        "perfect": {"games": 8, "capped": 8},
        "random": {"games": 8, "capped": 0},
        "careful": {"games": 8, "capped": 0},
    }
    for text in (str(results), (results.folder / "report.html").read_text("utf-8")):
        assert WARNING in text
        assert "Capped" in text


def test_copies_of_a_bot_count_once():
    results = hatsim.tournament(
        bots=["perfect", "perfect", "careful", "bluffer", "counter"], max_passes=15, games=200
    )
    for label, counts in results.summary["capped_by_bot"].items():
        games = results.rows.filter(pl.col("bot") == label).unique("game")
        assert counts == {"games": len(games), "capped": games["capped"].sum()}


def test_a_study_shows_them_in_each_cell():
    settings = {key: SETTINGS[key] for key in ("bots", "against", "games")}
    shown = str(hatsim.study(settings | {"grid": {"max_passes": [200, 300]}}))
    assert shown.count("100% capped") == 2
    assert f"In every cell: {WARNING}" in shown


@pytest.mark.slow
def test_a_summary_with_only_a_total_opens_with_or_without_its_rows_and_resumes(results):
    earlier = {key: value for key, value in results.summary.items() if key != "capped_by_bot"}
    (results.folder / "summary.json").write_text(json.dumps(earlier | {"warnings": []}))
    opened = hatsim.Results.load(results.folder)
    assert opened.summary["capped_by_bot"] == results.summary["capped_by_bot"]
    assert WARNING in str(opened)
    for path in results.folder.glob("rows/*.parquet"):
        path.unlink()
    assert "8 of the 24 games were capped" in str(hatsim.Results.load(results.folder))
    assert WARNING in str(hatsim.tournament(**SETTINGS, out=results.folder))
