"""A stored sample of the sweep, the second checkpoint format and the suite's summary."""

import json
import shutil
from pathlib import Path

import polars as pl
import pytest

import hatsim
from hatsim.sdk.sweeps import TrainResults

STORED = Path(__file__).with_name("stored")


def test_a_stored_checkpoint_of_the_second_format():
    bots = {"stored": f'policy(path="{STORED / "policy-2.npz"}", temperature=0)'}
    expected = json.loads((STORED / "policy-2.json").read_bytes())
    results = hatsim.tournament("not_a_hat", bots, games=1, **expected["options"])
    assert results.record(0)["moves"][:30] == expected["moves"]


def test_a_stored_sweeps_results(tmp_path):
    results = TrainResults.load(STORED / "sweep-results-1")
    last = results.curves.filter(pl.col("steps") == pl.max("steps"))
    means = last.group_by("memory.capacity", maintain_order=True).agg(pl.mean("value"))["value"]
    assert results.figures.filter(figure="win_rate")["value"].to_list() == pytest.approx(means.to_list())
    assert len(results.policies) == 4
    results.save_report(tmp_path)
    assert "memory.capacity" in (tmp_path / "report.html").read_text("utf-8")


@pytest.mark.slow
def test_a_stored_sweep_resumes_with_nothing_left_to_train(tmp_path):
    import hatsim_agents

    folder = shutil.copytree(STORED / "sweep-results-1", tmp_path / "run")
    stored = TrainResults.load(folder).figures
    assert hatsim_agents.train(config=STORED / "sweep-1.toml", out=folder).figures.equals(stored)


def test_an_evaluation_on_the_first_suite_opens_with_its_stored_scores(tmp_path):
    stored = json.loads((STORED / "suite-1/summary.json").read_bytes())
    results = hatsim.SuiteResults.load(STORED / "suite-1")
    assert results.summary["format"] == "hatsim-suite/1"
    for name, task in stored["tasks"].items():
        assert results.summary["tasks"][name].items() >= task.items()
    assert "version 1" in str(results)
    results.save_report(tmp_path)
    page = (tmp_path / "report.html").read_text("utf-8")
    assert all(text in page for text in ("version 1", "hatsim-suite/1", "Slots", "2.7"))
    assert len(hatsim.Results.load(STORED / "suite-1/tasks/calling/run-0").rows.filter(bot="agent")) == 60


def test_the_first_suites_folder_is_not_resumed_but_its_raw_results_hold(tmp_path):
    folder = shutil.copytree(STORED / "suite-1", tmp_path / "run")
    before = {path: path.read_bytes() for path in folder.rglob("*.*")}
    tasks = ["recall-easy", "calling"]
    with pytest.raises(hatsim.InputError, match="hatsim-suite/1, which cannot be resumed"):
        hatsim.evaluate("careful", tasks, games=60, out=folder)
    assert all(path.read_bytes() == content for path, content in before.items())
    old = hatsim.SuiteResults.load(folder).summary["tasks"]
    new = hatsim.evaluate("careful", tasks, games=60).summary["tasks"]
    assert [new[name]["raw"] for name in tasks] == [old[name]["raw"] for name in tasks]


def test_a_stored_evaluation_opens_resumes_and_plays_the_same(tmp_path):
    folder = shutil.copytree(STORED / "suite-2", tmp_path / "run")
    stored = hatsim.SuiteResults.load(folder)
    for out in (folder, None):
        again = hatsim.evaluate("careful", stored.task_names, games=12, out=out)
        assert again.figures.equals(stored.figures)
        assert again.summary["scores"] == stored.summary["scores"]


def test_a_stored_leaderboard_opens_whole(tmp_path):
    stored = json.loads((STORED / "leaderboard-1/summary.json").read_bytes())["agents"]
    results = hatsim.SuiteResults.load(STORED / "leaderboard-1")
    assert [agent["name"] for agent in stored] == ["random", "gru"]
    for agent in stored:
        for task, figures in agent["tasks"].items():
            score = results.figures.filter(name=agent["name"], task=task)
            assert score["value"].item() == pytest.approx(figures["score"]["value"])
    results.save_report(tmp_path)
    assert "gru" in (tmp_path / "report.html").read_text("utf-8")
