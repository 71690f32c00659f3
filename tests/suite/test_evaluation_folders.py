"""An evaluation's folder: adding to it, what it refuses, failures of the bot, and damaged summaries."""

import json
from pathlib import Path

import pytest

import hatsim

STORED = Path(__file__).parents[1] / "promises/stored/suite-1"
EASY = "recall-easy"
BOTS = """
import time

import hatsim


class First:
    def act(self, view, rng):
        return view.legal_actions[0]


class Slow(First):
    def act(self, view, rng):
        while view.players == 4:
            time.sleep(0.01)
        return view.legal_actions[0]


class Broken(First):
    def act(self, view, rng):
        return view.legal_actions[1 // (view.players - 4) * 0]


class Unprepared(First):
    def prepare(self, view):
        1 / (view.players - 4)


class Choosy(First):
    def prepare(self, view):
        if view.players != 3:
            raise hatsim.InputError("I play with three")
"""


@pytest.fixture
def bots(run):
    Path("bots.py").write_text(BOTS)


def files_in(folder):
    return {path: path.read_bytes() for path in Path(folder).rglob("*") if path.is_file()}


def test_a_second_evaluation_adds_its_tasks(tmp_path):
    hatsim.evaluate("careful", EASY, games=20, name="mine", out=tmp_path)
    added = hatsim.evaluate("careful", "calling", games=20, out=tmp_path)
    at_once = hatsim.evaluate("careful", [EASY, "calling"], games=20, name="mine")
    assert added.summary == at_once.summary
    assert hatsim.SuiteResults.load(tmp_path).figures.equals(at_once.figures)
    assert EASY in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.parametrize("task", [EASY, "calling"])
@pytest.mark.parametrize(
    ("bot", "games", "message"), [("bluffer", 20, "bots"), ("careful", 30, "games is 20, not 30")]
)
def test_another_bot_or_number_of_games_is_refused_and_changes_nothing(tmp_path, task, bot, games, message):
    hatsim.evaluate("careful", EASY, games=20, out=tmp_path)
    before = files_in(tmp_path)
    with pytest.raises(hatsim.InputError, match=f"holds another run.*{message}"):
        hatsim.evaluate(bot, task, games=games, out=tmp_path)
    assert files_in(tmp_path) == before


def test_a_bot_that_has_changed_adds_no_task(tmp_path):
    class Constant:
        def __init__(self, place):
            self.place = place

        def act(self, view, rng):
            return view.legal_actions[self.place]

    hatsim.evaluate(Constant(0), EASY, games=4, out=tmp_path)
    before = files_in(tmp_path)
    with pytest.raises(hatsim.InputError, match="have changed"):
        hatsim.evaluate(Constant(-1), "calling", games=4, out=tmp_path)
    assert files_in(tmp_path) == before


@pytest.mark.parametrize(
    ("bot", "message"),
    [("Slow", "move_seconds=0.5"), ("Broken", "ZeroDivisionError"), ("Unprepared", "in prepare()")],
)
def test_a_bots_failure_stops_the_evaluation(run, bots, bot, message):
    status, output, errors = run("evaluate", f"--bot=bots.py:{bot}", "--games=1", "--move-seconds=0.5")
    assert (status, "Skipped" in output) == (1, False)
    assert message in errors


def test_a_task_that_failed_does_not_block_its_folder(run, bots):
    line = ["evaluate", "--bot=bots.py:Broken", "--games=2", "--out=out"]
    assert "in the task recall-medium" in run(*line)[2]
    status, output, _ = run(*line, "--task=calling")
    assert status == 0
    assert hatsim.SuiteResults.load("out").task_names == ["recall-tiny", EASY, "calling"]
    assert "recall-medium is unfinished" in output


def test_a_bot_may_refuse_a_table_and_the_folder_remembers_why(run, bots):
    hatsim.evaluate("bots.py:Choosy", games=2, out="out")
    summary = hatsim.evaluate("bots.py:Choosy", "calling", games=2, out="out").summary
    assert list(summary["tasks"]) == [EASY, "calling"]
    assert "I play with three" in summary["skipped"]["hats"]


def without_each_key(stored, depth):
    """Yields copies of a JSON value that each lack one key, down to this depth."""
    if depth and isinstance(stored, dict):
        for key, part in stored.items():
            yield {other: stored[other] for other in stored if other != key}
            for damaged in without_each_key(part, depth - 1):
                yield stored | {key: damaged}
    elif stored and isinstance(stored, list):
        for damaged in without_each_key(stored[0], depth):
            yield [damaged, *stored[1:]]


@pytest.mark.parametrize("kind", ["evaluation", "leaderboard", "old", "population"])
@pytest.mark.slow
def test_a_summary_with_any_key_missing_is_shown_or_refused_with_a_message(run, kind):
    results_class = hatsim.PopulationResults if kind == "population" else hatsim.SuiteResults
    if kind == "population":
        hatsim.population(bots=["careful", "random"], games=20, players=2, out=kind)
    elif kind == "old":
        Path(kind).mkdir()
        Path(kind, "summary.json").write_bytes((STORED / "summary.json").read_bytes())
    else:
        hatsim.evaluate("careful", EASY, games=20, out="evaluation")
        run("leaderboard", "evaluation", "--out=leaderboard")
    path = Path(kind, "summary.json")
    refusals = []
    for damaged in without_each_key(json.loads(path.read_bytes()), depth=6):
        path.write_text(json.dumps(damaged))
        try:
            results = results_class.load(kind)
        except hatsim.InputError as error:
            refusals.append(str(error))
        else:
            assert "careful" in str(results)
            assert results.contents().filled_tables
    assert len(refusals) > 10
    assert all("summary.json" in refusal for refusal in refusals)
