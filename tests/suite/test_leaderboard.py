"""A leaderboard opens again and has every export, also if release 0.2.0 wrote it."""

import json
import re
import runpy
import shutil
from pathlib import Path

import polars as pl
import pytest

import hatsim

ROOT = Path(__file__).parents[2]
OLD = ROOT / "tests/promises/stored/leaderboard-0.2.0"
EXPORTS = ["--figures=pdf", "--figures=svg", "--tables=tex", "--tables=csv", "--tables=md"]


def entry(bot, tasks="recall-easy"):
    """Evaluates a bot on a few games, and returns the path of its summary."""
    summary = hatsim.evaluate(bot, tasks, games=8).summary
    Path(f"{bot}.json").write_text(json.dumps(summary))
    return f"{bot}.json"


@pytest.mark.real_plots
def test_a_leaderboard_is_reported_without_its_evaluations(run):
    copies = [entry("random"), entry("perfect", ["recall-easy", "calling"])]
    expected = hatsim.SuiteResults.load(*copies).figures
    assert run("leaderboard", *copies, "--out=board")[0] == 0
    for copy in copies:
        Path(copy).unlink()
    assert run("report", "board", *EXPORTS)[0] == 0
    assert hatsim.SuiteResults.load("board").figures.equals(expected)
    assert pl.read_csv("board/others.csv")["calling"][0] == expected.filter(task="calling")["value"][0]
    assert r"\begin{tabular}" in Path("board/scores.tex").read_text("utf-8")
    assert Path("board/profile.pdf").read_bytes().startswith(b"%PDF")


@pytest.mark.real_plots
@pytest.mark.slow
def test_a_leaderboard_takes_more_agents_and_keeps_the_tracks_apart(run):
    run("leaderboard", entry("random"), "--out=board")
    more = [entry("tracker", "recall-medium"), entry("perfect")]
    assert run("leaderboard", "board", *more, "--out=board")[0] == 0

    def agents_in(name):
        return re.findall(r"^\| (\w+) \|", Path("board", name).read_text("utf-8"), re.MULTILINE)[1:]

    assert agents_in("scores-given.md") == agents_in("rungs-given.md") == ["perfect", "random"]
    assert agents_in("scores-labels.md") == ["tracker"]
    assert "fewer games, down to 8" in Path("board/scores-labels.md").read_text("utf-8")
    plots = {path.name for path in Path("board").glob("profile*.png")}
    assert plots == {"profile-given.png", "profile-labels.png"}
    assert not Path("board/scores.md").exists()
    names = [table.name for table in hatsim.SuiteResults.load("board", "perfect.json").contents().tables]
    names_in_one_track = [table.name for table in hatsim.SuiteResults.load("perfect.json").contents().tables]
    assert all(len(set(files)) == len(files) for files in (names, names_in_one_track))


def test_a_leaderboard_never_takes_an_evaluations_folder(run):
    shutil.copytree(ROOT / "tests/promises/stored/suite-2", "evaluation")
    status, _, errors = run("leaderboard", "evaluation", "--out=evaluation")
    assert (status, "holds something else" in errors) == (1, True)


@pytest.mark.parametrize("old", [OLD, OLD.with_name("suite-1")])
def test_scores_on_the_first_suite_are_never_ranked_beside_new_ones(run, old):
    status, _, errors = run("leaderboard", entry("random"), str(old), "--out=board")
    assert (status, "cannot be compared" in errors, Path("board").exists()) == (1, True, False)


def test_the_docs_show_the_leaderboard_of_the_stored_summaries():
    page = runpy.run_path(str(ROOT / "experiments/suite/page.py"))
    board = page["open_board"](page["HERE"])
    tables = page["BEGIN"] + page["sections"](board) + page["END"]
    assert tables in (ROOT / "docs/leaderboard.md").read_text("utf-8")
    assert all(f"| {summary['name']} |" in tables for summary in board.summaries)
    assert all(summary["track"] != "undeclared" for summary in board.summaries)


def test_a_leaderboard_of_the_second_release_is_read_from_its_tables(run):
    shutil.copytree(OLD, "board")
    opened = hatsim.SuiteResults.load("board")
    assert run("report", "board", *EXPORTS)[0] == 0
    assert hatsim.SuiteResults.load("board").summaries == opened.summaries
    gru, perfect = opened.summaries
    assert gru["name"] == "gru | *a_ <b>"
    # These are the figures in the stored scores.md, slots.md and tasks.md.
    assert perfect["tasks"]["calling"]["score"] == {"value": -1.36, "low": -1.38, "high": -1.34}
    assert perfect["tasks"]["calling"]["raw"] == {"value": 0.04, "low": 0.035, "high": 0.045}
    assert gru["tasks"]["recall-hard"]["slots"] == {"value": 2.3, "low": None, "high": None}
    assert any("brings the memory model perfect" in warning for warning in perfect["warnings"])
    page = Path("board/report.html").read_text("utf-8")
    assert all(
        text in page for text in ("73,200 games", "version 1", "they are rounded", "gru/recall-easy/seed-0")
    )
    assert Path("board/profile.pdf").exists()
    assert "1.36" in Path("board/scores.tex").read_text("utf-8")


def test_a_leaderboard_of_the_second_release_can_be_made_again_in_its_folder(run):
    shutil.copytree(OLD, "board")
    assert run("leaderboard", entry("random"), entry("perfect"), "--out=board")[0] == 0
    assert "they are rounded" not in Path("board/report.html").read_text("utf-8")


def test_damaged_tables_get_a_message(tmp_path):
    folder = shutil.copytree(OLD, tmp_path / "board")
    (folder / "tasks.md").write_text("| Agent |\n")
    with pytest.raises(hatsim.InputError, match="damaged"):
        hatsim.SuiteResults.load(folder)
