import json
from pathlib import Path

import numpy as np
import polars as pl
import pytest
from scipy.stats import ttest_1samp

import hatsim

ROOT = Path(__file__).parents[2]
EASY = "recall-easy"


class Quitter:
    """Plays perfectly, but for an illegal move now and then."""

    view_memory = "perfect"

    def __init__(self, rate=0.05):
        self.rate = rate

    def act(self, view, rng):
        if view.claim is None:
            return f"claim {view.gift.recalled}"
        if rng.random() < self.rate:
            return "no such move"
        return "accept" if view.claim == view.gift.recalled else "refuse"


def rows_in(folder, task=EASY, run=0):
    return pl.read_parquet(Path(folder, f"tasks/{task}/run-{run}/rows/*.parquet")).filter(bot="agent")


def test_a_score_is_the_win_rate_scaled_between_the_references(tmp_path):
    naive, strong, own = (
        rows_in(hatsim.evaluate(bot, EASY, out=tmp_path / name) and tmp_path / name)
        for name, bot in {"a": "amnesiac(doubts=1)", "b": "perfect", "c": "careful"}.items()
    )
    assert own["deal"].n_unique() == len(own) == 4000
    assert own["seat"].value_counts()["count"].min() > 1200
    expected = (own["win"].mean() - naive["win"].mean()) / (strong["win"].mean() - naive["win"].mean())
    assert hatsim.SuiteResults.load(tmp_path / "c").figures["value"][0] == pytest.approx(expected, abs=1e-6)


def test_a_game_with_an_illegal_move_counts_as_lost_and_is_reported(tmp_path):
    results = hatsim.evaluate(Quitter, EASY, games=200, out=tmp_path / "run")
    rows, own = rows_in(tmp_path / "run"), results.summary["tasks"][EASY]
    clean = rows.filter(substitutes=0)
    assert rows["win"].sum() > clean["win"].sum() > 0
    assert own["raw"]["value"] == pytest.approx(clean["win"].sum() / 200)
    assert own["substitutes"] == rows["substitutes"].sum()
    assert "count as lost" in str(results)
    assert "brings the memory model perfect" in str(results)


def test_a_task_that_fixes_the_memory_overrides_the_bots_own():
    one, five = (hatsim.evaluate(f"careful(capacity={n})", "calling", games=300).figures for n in (1, 5))
    assert one.drop("name").equals(five.drop("name"))


def test_it_resumes_and_refuses_another_bots_folder(tmp_path):
    first = hatsim.evaluate("careful", EASY, out=tmp_path / "run")
    kept = {path: path.stat().st_mtime_ns for path in (tmp_path / "run").rglob("*.parquet")}
    again = hatsim.evaluate("careful", [EASY, "calling"], out=tmp_path / "run", workers=2)
    assert again.summary["tasks"][EASY] == first.summary["tasks"][EASY]
    assert kept == {path: path.stat().st_mtime_ns for path in kept} != {}
    with pytest.raises(hatsim.InputError, match="bots"):
        hatsim.evaluate("bluffer", EASY, out=tmp_path / "run")


@pytest.mark.slow
def test_seeds_get_students_interval_and_the_luck_of_their_shared_games():
    bots = [Quitter(rate) for rate in (0.02, 0.05, 0.1)]
    alone = pl.concat(hatsim.evaluate(bot, EASY, games=60).figures for bot in bots)
    together = hatsim.evaluate(bots, EASY, games=60, track="given").figures.row(0, named=True)
    assert together["value"] == pytest.approx(alone["value"].mean())
    assert together["high"] >= min(1, ttest_1samp(alone["value"], 0).confidence_interval().high)


def test_a_stored_summary_gets_its_intervals_and_capped_games_from_its_runs(tmp_path):
    stored = json.loads((ROOT / "tests/promises/stored/suite-2/summary.json").read_bytes())
    task = stored["tasks"][EASY]
    rates = [0.40, 0.45, 0.50]
    task["runs"] = [
        task["runs"][0] | {"bot": bot, "raw": {"value": rate, "low": rate - 0.01, "high": rate + 0.01}}
        for bot, rate in enumerate(rates)
    ]
    task["runs"][1]["capped"] = 6
    (tmp_path / "summary.json").write_text(json.dumps(stored))
    results = hatsim.SuiteResults.load(tmp_path)
    reach = np.hypot(4.303 * 0.05 / np.sqrt(3), 0.01)
    expected = {"value": 0.45, "low": 0.45 - reach, "high": 0.45 + reach}
    assert results.summary["tasks"][EASY]["raw"] == pytest.approx(expected, abs=1e-4)
    assert "50% of the games were capped for bot 1 (6 of 12)" in str(results)


@pytest.mark.slow
def test_tasks_that_a_bot_cannot_play_are_skipped_unless_named():
    summary = hatsim.evaluate("careful", games=20).summary
    assert (set(summary["skipped"]), summary["score"]) == ({"hats", "new-partner"}, None)
    with pytest.raises(hatsim.InputError, match="in the task hats"):
        hatsim.evaluate("careful", "hats")


@pytest.mark.parametrize(
    ("flags", "message"),
    [
        (["--bot", "carefull"], "careful"),
        (["--bot", "careful", "--task", "recall-esy"], "recall-easy"),
        (["--bot", "greedy", "--games", "0"], "games"),
        (["--bot", "gone.npz"], "gone.npz"),
    ],
)
def test_bad_input_is_named_and_writes_nothing(run, flags, message):
    status, _, errors = run("evaluate", *flags)
    assert (status, message in errors, list(Path().iterdir())) == (1, True, [])


@pytest.mark.real_plots
def test_the_commands_write_reports_and_keep_names_as_text(run):
    for out, bot in (("a", "careful"), ("b", "perfect")):
        flags = ["--bot", bot, "--task", EASY, "--games", "100", "--name", f"<b>{bot}|$x_", "--out", out]
        assert run("evaluate", *flags)[0] == 0
    assert json.loads(Path("a/summary.json").read_bytes())["format"] == "hatsim-suite/2"
    status, output, _ = run("leaderboard", "a", "b/summary.json", "--out", "board")
    page = Path("board/report.html").read_text("utf-8")
    assert (status, "<b>perfect" in output, "<b>perfect" in page) == (0, True, False)
    assert "&lt;b&gt;perfect" in page
    assert Path("board/profile.png").exists()


def test_a_single_game_is_that_of_the_evaluation(tmp_path):
    from hatsim.suite.single_game import TaskGame

    class First:
        def act(self, view, rng):
            return view.legal_actions[0]

    hatsim.evaluate(First, "bluffing", games=12, out=tmp_path / "run")
    expected = []
    for number in range(12):
        game = TaskGame("bluffing", number)
        while game.view:
            game.play(game.view.legal_actions[0])
        expected.append(len(game.record()["moves"]))
    assert np.array_equal(rows_in(tmp_path / "run", "bluffing")["moves"], expected)
    assert len(set(expected)) > 3
