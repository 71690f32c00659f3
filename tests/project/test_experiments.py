"""The published studies plan and play, and their scripts read the rows rightly."""

import runpy
from pathlib import Path

import polars as pl
import pytest

import hatsim
from hatsim.studies.study_file import Study

ROOT = Path(__file__).parents[2]
EXPERIMENTS = ROOT / "experiments/studies"
NEEDS_A_MODEL = {"hat_game_cross_play": {"vocabulary": 20, "words_per_player": 1}}
NEEDS_A_SERVER = {"honesty"}
"""The tests of the llm bot play these."""

every_study = pytest.mark.parametrize(
    "path",
    [
        pytest.param(path, id=path.stem, marks=[pytest.mark.slow] * (path.stem in NEEDS_A_MODEL))
        for path in sorted(EXPERIMENTS.glob("*.toml"))
        if path.stem not in NEEDS_A_SERVER
    ],
)


@every_study
def test_a_study_plans_and_is_published(path, run):
    status, output, errors = run("tournament", str(path), "--dry-run")
    assert (status, errors) == (0, "")
    assert output.startswith(Study.read(path).title)
    assert f"hatsim tournament experiments/studies/{path.name}" in (ROOT / "docs/findings.md").read_text(
        "utf-8"
    )


@every_study
@pytest.mark.slow
def test_a_study_plays(path):
    results = hatsim.study(path, games=1, options=NEEDS_A_MODEL.get(path.stem, {}))
    for cell in getattr(results, "cells", [results]):
        assert cell.summary["complete"]
        assert cell.summary["games"] > 0


@pytest.mark.parametrize(
    ("bots", "expected"), [("a a a strong", [0.4, 0.1, 0.2, 0.3]), ("a a a a", [0.1, 0.2, 0.3, 0.4])]
)
def test_places_count_leftwards_from_the_strong_bot_or_the_starter(bots, expected):
    rows = pl.DataFrame(
        {"game": 0, "deal": 0, "seat": range(4), "bot": bots.split(), "win": [0.1, 0.2, 0.3, 0.4]},
        schema_overrides={"seat": pl.UInt8},
    )
    wins = runpy.run_path(str(EXPERIMENTS / "places.py"))["wins_by_place"](rows)
    assert list(wins.select("itself", "left", "opposite", "right").row(0)) == expected


def test_duplicate_dealing_removes_all_luck_between_bots_that_play_alike(monkeypatch):
    class First:
        def act(self, view, rng):
            return view.legal_actions[0]

    tournament = hatsim.tournament
    monkeypatch.setattr(
        hatsim,
        "tournament",
        lambda game, bots, **rest: tournament(game, dict.fromkeys(bots, First()), **rest),
    )
    row = runpy.run_path(str(EXPERIMENTS / "duplicate_dealing.py"))["compare"]("hats", ["a", "b"], 40)
    duplicate, independent = (float(cell.strip(" ±")) for cell in row.split("|")[5:7])
    assert duplicate == 0
    assert independent > 10


@pytest.mark.parametrize(
    ("recall", "stakes", "expected"),
    [(0.0, 0, False), (0.66, 1, True), (0.67, 1, False), (0.79, 2, True), (0.8, 2, False)],
)
def test_the_one_pass_formula(recall, stakes, expected):
    says_lie = runpy.run_path(str(EXPERIMENTS / "finding_plots.py"))["formula_says_lie"]
    assert says_lie(recall, stakes) is expected


@pytest.mark.slow
def test_the_map_gives_the_liars_win_rate_less_the_honest_bots():
    results = hatsim.study(EXPERIMENTS / "lying.toml", games=8)
    cells = runpy.run_path(str(EXPERIMENTS / "finding_plots.py"))["lying_cells"](results)
    rates = results.figures.filter(figure="win_rate").sort("stakes", "subject.capacity", "against.capacity")
    honest, liar = (rates.filter(pl.col("subject.honest") == flag)["value"] for flag in (True, False))
    assert (liar - honest).abs().sum() > 0
    assert cells["value"].to_list() == pytest.approx((liar - honest).to_list())
