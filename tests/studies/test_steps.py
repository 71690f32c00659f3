"""Steps along a grid, against SciPy's tests on the rows."""

import json
import math

import numpy as np
import polars as pl
import pytest
from scipy import stats

import hatsim
from hatsim.studies import influences, steps
from hatsim.studies.axes import is_categorical, short_labels

BOTS = {"a": "bluffer", "b": "counter"}
STUDY = {"games": 1200, "bots": BOTS, "grid": {"a.capacity": [1, 3]}}


@pytest.fixture(scope="module")
def results():
    return hatsim.study(STUDY)


def by_deal(cell, *columns):
    sums = cell.rows.filter(bot="a").group_by("deal").agg(*columns).sort("deal")
    return sums.drop("deal").to_numpy().T.astype(float)


def bounds(results, figure):
    return results.figure_steps.filter(bot="a", figure=figure).select("value", "low", "high").row(0)


def test_a_step_in_a_mean_is_a_paired_t_test(results):
    old, new = (by_deal(cell, pl.mean("score"))[0] for cell in results.cells)
    interval = stats.ttest_rel(new, old).confidence_interval(1 - 0.05 / 2)
    assert bounds(results, "mean_score") == pytest.approx((np.mean(new - old), *interval))


def test_a_step_in_a_ratio_has_the_delta_methods_interval(results):
    sums = [by_deal(cell, pl.sum("right_refusals"), pl.sum("false_received")) for cell in results.cells]
    old, new = (y.sum() / x.sum() for y, x in sums)
    before, after = ((y - y.sum() / x.sum() * x) / x.sum() for y, x in sums)
    deals = math.floor(min(x.sum() ** 2 / (x @ x) for _, x in sums))
    half = stats.t.ppf(1 - 0.025 / 2, deals - 1) * math.sqrt(
        ((after - before) ** 2).sum() * deals / (deals - 1)
    )
    assert bounds(results, "call_recall") == pytest.approx((new - old, new - old - half, new - old + half))


def test_every_known_figure_has_a_step_and_the_win_rates_stand_alone(results):
    known = results.figures.drop_nulls("value").group_by("bot", "figure").len().filter(len=2)
    assert set(results.figure_steps.select("bot", "figure").rows()) == set(known.drop("len").rows())
    assert results.steps.equals(results.figure_steps.filter(figure="win_rate").drop("figure"))
    assert list(results.summary["steps"][0]) == ["axis", "bot", "from", "to", "value", "low", "high", "p"]


@pytest.mark.slow
def test_the_size_of_a_block_changes_nothing(monkeypatch):
    study = {"games": 300, "bots": BOTS, "grid": {"players": [3, 5, 4]}}
    whole = hatsim.study(study).figure_steps
    for module in (influences, steps):
        monkeypatch.setattr(module, "BLOCK", 11)
    parts = hatsim.study(study).figure_steps
    for column in ("value", "low", "high", "p"):
        assert parts[column].to_list() == pytest.approx(whole[column].to_list())


def test_seeds_are_an_axis_whose_steps_are_not_paired():
    study = {"games": 1200, "bots": BOTS, "grid": {"seed": [5, 6]}}
    results = hatsim.study(study)
    assert results.cells[1].rows.equals(hatsim.tournament(bots=BOTS, games=1200, seed=6).rows)
    old, new = (by_deal(cell, pl.mean("score"))[0] for cell in results.cells)
    half = stats.t.ppf(1 - 0.025 / 2, 299) * math.hypot(stats.sem(old), stats.sem(new))
    change = new.mean() - old.mean()
    assert bounds(results, "mean_score") == pytest.approx((change, change - half, change + half))
    assert hatsim.study(study, seed=9, games=4).summary["seed"] == 9
    with pytest.raises(hatsim.InputError, match=r"in the cell seed=x.*seed"):
        hatsim.study({"grid": {"seed": [1, "x"]}})


def test_a_summary_with_only_the_win_rates_steps_opens(tmp_path, monkeypatch):
    monkeypatch.setattr(hatsim.StudyResults, "save_report", lambda *_: None)
    summary = hatsim.study(STUDY, games=8, out=tmp_path).summary
    del summary["figure_steps"]
    (tmp_path / "summary.json").write_text(json.dumps(summary))
    assert hatsim.StudyResults.load(tmp_path).figure_steps["figure"].to_list() == ["win_rate"] * 2


def test_the_terminal_names_the_clear_steps(results):
    summary = results.summary | {
        "steps": [
            {
                "axis": "a.capacity",
                "bot": bot,
                "p": 0.01,
                "from": 0,
                "to": 1,
                "value": v,
                "low": v - 0.05,
                "high": v + 0.05,
            }
            for bot, v in (("a", 0.04), ("b", -0.2))
        ]
    }
    before_warnings = str(hatsim.StudyResults(summary, results.folder, results.cells)).partition("Warning:")[
        0
    ]
    *_, heading, line = before_warnings.splitlines()
    assert heading.startswith("1 of 2 steps clearly change")
    assert line == "  -20.0 pp (-25.0 to -15.0) for b as a.capacity goes from 1 to 3"


@pytest.mark.parametrize(
    ("values", "labels"),
    [
        ([True, 2, 0.5, "all"], ["true", "2", "0.5", "all"]),
        ([f'policy(path="runs/long name/step-{n}.npz")' for n in (1, 20)], ["step-1", "step-20"]),
        (
            ["random", *(f'policy(path="runs/seed-{n}/policy.npz")' for n in (0, 1))],
            ["random", "seed-0", "seed-1"],
        ),
        ([f"bluffer(capacity=3, lies={n})" for n in (0.1, 0.2)], ["lies=0.1", "lies=0.2"]),
        (["x" * 20 + c + "x" * 20 for c in "ab"], [f"{n}: {'x' * 9}...{'x' * 12}" for n in (1, 2)]),
    ],
)
def test_labels_are_short_and_distinct(values, labels):
    assert short_labels(values) == labels


def test_only_numbers_other_than_seeds_lie_on_a_scale():
    assert not is_categorical("players", [3, 4.5])
    assert all(is_categorical(*axis) for axis in [("seed", [1, 2]), ("x", [True, False]), ("x", [1, "all"])])
