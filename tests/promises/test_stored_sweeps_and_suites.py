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


def test_a_stored_evaluation_opens_resumes_and_plays_the_same(tmp_path):
    folder, tasks = shutil.copytree(STORED / "suite-1", tmp_path / "run"), ["recall-easy", "calling"]
    stored = hatsim.SuiteResults.load(folder)
    for out in (folder, None):
        assert hatsim.evaluate("careful", tasks, games=60, out=out).figures.equals(stored.figures)
