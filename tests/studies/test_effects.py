"""Each axis's effect, against SciPy's tests on the rows."""

import math

import numpy as np
import polars as pl
import pytest
from scipy import stats

import hatsim
from hatsim.studies import effects, influences

STUDY = {"games": 800, "bots": {"a": "bluffer", "b": "counter"}, "figures": ["mean_score"]}
GRID = {"a.capacity": [1, 2, 3], "b.capacity": [2, 4]}
COMPARISONS = 2 * (2 + 1)  # two bots, and each axis's values after its first


@pytest.fixture(scope="module")
def results():
    return hatsim.study(STUDY | {"grid": GRID})


def means_by_deal(results, column, shape):
    """Bot a's mean in each deal of each cell, with the deals along the last axis."""
    means = []
    for cell in results.cells:
        means.append(cell.rows.filter(bot="a").group_by("deal").agg(pl.mean(column)).sort("deal")[column])
    return np.array(means).reshape(*shape, -1)


def bounds(results, axis, to, figure):
    rows = results.effects.filter(axis=axis, to=to, bot="a", figure=figure)
    return rows.select("value", "low", "high").row(0)


def test_an_effect_is_a_paired_t_test_on_each_deals_mean_over_the_other_axes(results):
    means = means_by_deal(results, "score", (3, 2))
    assert len(results.effects.filter(figure="mean_score")) == COMPARISONS
    for axis, to, new, old in (
        ("a.capacity", "3", means[2].mean(axis=0), means[0].mean(axis=0)),
        ("b.capacity", "4", means[:, 1].mean(axis=0), means[:, 0].mean(axis=0)),
    ):
        interval = stats.ttest_rel(new, old).confidence_interval(1 - 0.05 / COMPARISONS)
        assert bounds(results, axis, to, "mean_score") == pytest.approx((np.mean(new - old), *interval))


def test_an_effect_on_the_win_rate_also_allows_for_deals_that_did_not_come_up(results):
    old, _, new = means_by_deal(results, "win", (3, 2)).mean(axis=1)
    change = np.mean(new - old)
    low, high = stats.ttest_rel(new, old).confidence_interval(1 - 0.05 / COMPARISONS)
    unseen_share = (1 - 0.025 ** (1 / 200)) * math.log(0.025 / COMPARISONS) / math.log(0.025)
    low = min(low, change - unseen_share * (1 + change))
    high = max(high, change + unseen_share * (1 - change))
    assert bounds(results, "a.capacity", "3", "win_rate") == pytest.approx((change, low, high))


@pytest.mark.slow
def test_the_deals_of_two_seeds_are_independent():
    results = hatsim.study(STUDY | {"grid": {"a.capacity": [1, 3], "seed": [5, 6]}})
    means = means_by_deal(results, "score", (2, 2))
    critical = stats.t.ppf(1 - 0.025 / 4, 199)

    by_seed = means[1] - means[0]
    half = critical * math.hypot(*stats.sem(by_seed, axis=1)) / 2
    change = by_seed.mean()
    assert bounds(results, "a.capacity", "3", "mean_score") == pytest.approx(
        (change, change - half, change + half)
    )

    old, new = means.mean(axis=0)
    half = critical * math.hypot(stats.sem(old), stats.sem(new))
    change = new.mean() - old.mean()
    assert bounds(results, "seed", "6", "mean_score") == pytest.approx((change, change - half, change + half))


def test_the_size_of_a_block_changes_nothing(results, monkeypatch):
    for module in (influences, effects):
        monkeypatch.setattr(module, "BLOCK", 37)
    in_parts = effects.effects_of(GRID, results.cells, ["win_rate", "mean_score"])
    assert in_parts == [pytest.approx(effect) for effect in results.summary["effects"]]


def test_the_report_opens_with_the_clear_steps_and_the_effects(results):
    contents = results.contents()
    opening = {table.name: table for table in contents.filled_tables[: contents.lead]}
    assert list(opening) == ["chosen_figures", "clear_steps", "effects"]
    steps = results.figure_steps.filter(figure="mean_score")
    clear = steps.filter(pl.col("p") < 0.05, pl.col("low") * pl.col("high") > 0)
    changes = [row[-2].value for row in opening["clear_steps"].rows]
    assert changes == sorted(clear["value"], key=abs, reverse=True)
    assert "as a.capacity goes from 1 to 3" in contents.answer[-1]
