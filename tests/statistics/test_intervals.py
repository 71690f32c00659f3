import numpy as np
import polars as pl
import pytest
from scipy import stats

import hatsim
from hatsim.core.registry import find_game
from hatsim.statistics.intervals import Moments, estimate, moments_of
from hatsim.tournaments.accumulator import Accumulator


def estimates(above, below, is_share):
    """One for each column; the rows are deals."""
    return [estimate(Moments(*moments), is_share) for moments in moments_of(above, below)]


def coverage(figures, truth):
    return np.mean([figure["low"] <= truth <= figure["high"] for figure in figures])


def test_a_mean_has_students_interval():
    scores = np.array([3, 0, 7, 2, 2, 9])
    (figure,) = estimates(scores[:, None], np.ones((6, 1), np.int64), is_share=False)
    assert (figure["low"], figure["high"]) == pytest.approx(
        stats.ttest_1samp(scores, 0).confidence_interval()
    )


def test_no_success_has_the_exact_binomial_bound():
    (figure,) = estimates(np.zeros((50, 1), np.int64), np.ones((50, 1), np.int64), is_share=True)
    assert (figure["low"], figure["high"]) == pytest.approx(stats.binomtest(0, 50).proportion_ci())


def test_nothing_to_divide_by_is_no_figure_and_one_deal_has_no_width_to_offer():
    assert estimates(np.array([[0, 1]]), np.array([[0, 2]]), is_share=True) == [
        None,
        {"value": 0.5, "low": 0, "high": 1},
    ]


@pytest.mark.parametrize("is_share", [True, False])
@pytest.mark.parametrize(("deals", "truth"), [(30, 0.5), (100, 0.25), (400, 0.05)])
def test_intervals_cover_the_truth_when_the_trials_of_a_deal_are_correlated(deals, truth, is_share):
    rng = np.random.default_rng(deals)
    trials = rng.poisson(12, (deals, 2000))
    successes = rng.binomial(trials, rng.beta(2 * truth, 2 * (1 - truth), trials.shape))
    assert 0.93 <= coverage(estimates(successes, trials, is_share), truth) <= 0.97


def test_intervals_of_real_tournaments_cover_par():
    labels, runs, deals = "abcd", 150, 40
    results = hatsim.tournament(bots=dict.fromkeys(labels, "bluffer(capacity=2)"), games=runs * deals * 4)
    game, figures = find_game("not_a_hat"), []
    for rows in results.rows.with_columns(run=pl.col("deal") // deals).partition_by("run"):
        tally = Accumulator(game.statistics(game.options()), labels, 4)
        tally.add(rows)
        figures += [bot["win_rate"] for bot in tally.summary()["bots"].values()]
    assert 0.92 <= coverage(figures, 1 / 4) <= 0.98


def test_a_deal_is_one_observation():
    results = hatsim.tournament(games=400)
    means = results.rows.filter(bot="bluffer").group_by("deal").agg(pl.mean("score"))["score"]
    figure = results.summary["bots"]["bluffer"]["mean_score"]
    assert (figure["low"], figure["high"]) == pytest.approx(stats.ttest_1samp(means, 0).confidence_interval())
