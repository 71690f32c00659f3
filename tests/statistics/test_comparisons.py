"""Differences, head-to-head results and ratings, on simulated games whose truth is known."""

import math

import choix
import numpy as np
import polars as pl
import pytest
from scipy import stats
from scipy.optimize import brentq
from scipy.special import expit

import hatsim
from hatsim.engine.metrics import Statistics
from hatsim.statistics.differences import Difference, corrected
from hatsim.statistics.intervals import SHARE
from hatsim.tournaments.accumulator import Accumulator

ELO = 400 / math.log(10)
PLAIN = Statistics(lambda seats: {}, {}, {}, {}, {})


def on_the_scale(strengths):
    """Zero takes half of the points from all of them."""
    strengths = np.array(strengths)
    return ELO * (strengths - brentq(lambda zero: expit(zero - strengths).mean() - 0.5, -99, 99))


def summary_of(line_ups, merits, sides=None, per_deal=1):
    """`merits` are by game and side."""
    games, players = line_ups.shape
    scores = merits[:, np.arange(players) % (sides or players)]
    is_best = merits == merits.max(axis=1, keepdims=True)
    wins = (scores == merits.max(axis=1, keepdims=True)) / is_best.sum(axis=1, keepdims=True)
    labels = list("abcdefgh"[: line_ups.max() + 1])
    rows = {
        "deal": np.repeat(np.arange(games) // per_deal, players),
        "seat": np.tile(np.arange(players), games),
        "bot": np.array(labels)[line_ups.ravel()],
        "win": wins.ravel(),
        "score": scores.ravel(),
        "moves": 1,
        "capped": False,
    }
    tally = Accumulator(PLAIN, labels, players, sides)
    tally.add(pl.DataFrame(rows))
    return tally.summary()


def simulated(strengths, players, games, rng, sides=None, per_deal=1):
    """Gumbel noise makes every pair of sides a Bradley-Terry duel. A deal's games come out alike."""
    deals, count = games // per_deal, sides or players
    line_ups = rng.integers(len(strengths), size=(deals, players))
    means = np.array(strengths)[line_ups].reshape(deals, -1, count).mean(axis=1)
    merits = (1000 * (means + rng.gumbel(size=means.shape))).round()
    return summary_of(line_ups.repeat(per_deal, axis=0), merits.repeat(per_deal, axis=0), sides, per_deal)


@pytest.mark.parametrize(("players", "sides", "per_deal"), [(2, None, 1), (5, None, 4), (4, 2, 2)])
@pytest.mark.slow
def test_rating_intervals_cover_known_strengths(players, sides, per_deal):
    rng, strengths = np.random.default_rng(0), [-0.9, 0.0, 0.2, 0.7]
    covered = [
        rating["low"] <= strength <= rating["high"]
        for _ in range(150)
        for rating, strength in zip(
            simulated(strengths, players, 400 * per_deal, rng, sides, per_deal)["ratings"].values(),
            on_the_scale(strengths),
            strict=True,
        )
    ]
    assert 0.92 < np.mean(covered) < 0.98


def test_ratings_agree_with_choix_and_a_tie_is_half_a_win():
    rng = np.random.default_rng(1)
    line_ups = np.array([rng.permutation(4)[:2] for _ in range(3000)])
    merits = (line_ups / 2 + rng.normal(size=line_ups.shape)).round()
    halves = [
        (a, b) for (a, b), (x, y) in zip(line_ups, merits, strict=True) for _ in range(1 + (x > y) - (x < y))
    ]
    halves += [
        (b, a) for (a, b), (x, y) in zip(line_ups, merits, strict=True) for _ in range(1 + (x < y) - (x > y))
    ]
    expected = choix.ilsr_pairwise(4, halves)
    ratings = [rating["value"] for rating in summary_of(line_ups, merits)["ratings"].values()]
    assert ratings == pytest.approx(on_the_scale(expected), abs=0.2)


def test_an_unbeaten_bot_has_a_finite_rating_with_no_ceiling():
    ratings = simulated([-60, -0.2, 0.2, 60], 2, 3000, np.random.default_rng(2))["ratings"]
    assert (ratings["d"]["high"], ratings["a"]["low"]) == (None, None)
    assert ratings["c"]["high"] < ratings["d"]["low"] < ratings["d"]["value"] < 5000
    assert ratings["c"]["low"] < 0.2 * ELO < ratings["c"]["high"] < 100


@pytest.mark.parametrize("weak", [-6, -60])
def test_a_weak_bot_neither_moves_the_zero_nor_widens_the_others(weak):
    rng, strengths = np.random.default_rng(6), [weak, 0, 0.3, 0.6]
    for _ in range(6):  # at -6 it takes a point in some runs, and none in others
        ratings = list(simulated(strengths, 4, 200, rng)["ratings"].values())[1:]
        assert [each["value"] for each in ratings] == pytest.approx(on_the_scale(strengths)[1:], abs=45)
        assert all(30 < each["high"] - each["low"] < 80 for each in ratings)


def test_an_unbeaten_bot_of_two_has_half_the_odds_of_the_exact_binomial_bound():
    ratings = summary_of(np.tile([0, 1], (500, 1)), np.tile([1, 0], (500, 1)))["ratings"]
    share = stats.binomtest(500, 500).proportion_ci().low
    assert ratings["a"]["low"] == pytest.approx(200 * math.log10(share / (1 - share)))
    assert (ratings["a"]["high"], ratings["b"]["low"]) == (None, None)


def test_against_an_opponent_it_is_the_zero():
    summary = hatsim.tournament(bots=["counter", "random"], against="bluffer", games=400).summary
    share = summary["head_to_head"]["counter"]["bluffer"]
    expected = {key: 400 * math.log10(each / (1 - each)) for key, each in share.items()}
    assert summary["ratings"]["counter"] == pytest.approx(expected, abs=1)


def test_head_to_head_counts_deals_not_their_groups():
    line_ups = np.tile([[0, 1], [1, 0], [2, 2], [2, 2]], (1000, 1))
    found = summary_of(line_ups, line_ups, per_deal=2)["head_to_head"]["a"]["b"]
    assert found["high"] == pytest.approx(stats.binomtest(0, 1000).proportion_ci().high)


def test_no_difference_is_narrower_than_a_small_one_however_many_are_compared():
    unseen = (0.007, 0.007)
    none, small, *_ = corrected(
        [Difference(0, 0, 500, unseen)] + [Difference(0.002, 4e-6, 500, unseen)] * 40, SHARE
    )
    side = 0.007 * math.log(0.025 / 41) / math.log(0.025)
    assert (none["low"], none["high"], none["p"]) == pytest.approx((-side, side, 1))
    assert small["high"] - small["low"] >= 2 * side - 1e-12


def test_head_to_head_by_hand():
    line_ups = np.array([[0, 1, 2], [0, 1, 2], [2, 1, 0], [0, 1, 1]])
    matrix = summary_of(line_ups, np.array([[3, 2, 1], [1, 1, 2], [0, 5, 1], [2, 1, 3]]))["head_to_head"]
    assert matrix["a"]["b"]["value"] == (1 + 0.5 + 0 + 1 + 0) / 5
    assert matrix["c"]["a"]["value"] == 1 / 3
    assert matrix["a"]["a"] is None


def test_a_cycle_is_reported_and_chance_is_not():
    rng = np.random.default_rng(3)
    line_ups = rng.integers(4, size=(4000, 2))
    # Rock, paper and scissors, and a fourth bot that loses to all.
    lead = np.where((line_ups[:, 0] - line_ups[:, 1]) % 3 == 1, 1, -1)
    merits = np.where(line_ups == 3, -9, np.stack([lead, -lead], axis=1)) + rng.integers(5, size=(4000, 2))
    [warning] = summary_of(line_ups, merits)["warnings"]
    assert "a, b, c beat each other" in warning
    assert not any(simulated([0] * 8, 2, 2000, rng)["warnings"] for _ in range(20))


def test_over_many_deals_a_difference_is_the_paired_t_test():
    rng = np.random.default_rng(4)
    merits = rng.integers(10, size=(20_000, 1)) + rng.integers(50, size=(20_000, 2))
    [found] = summary_of(np.tile([0, 1], (20_000, 1)), merits)["differences"]["mean_score"]
    test = stats.ttest_rel(*merits.T)
    assert (found["low"], found["high"]) == pytest.approx(tuple(test.confidence_interval()))
    assert found["p"] == pytest.approx(test.pvalue)


def test_holms_correction_by_hand():
    differences = [Difference(stats.t.isf(p / 2, 99), 1, 100) for p in (0.04, 0.01, 0.03)]
    assert [figure["p"] for figure in corrected(differences, SHARE)] == pytest.approx([0.06, 0.03, 0.06])


@pytest.mark.slow
def test_equal_bots_seldom_differ_in_any_of_many_comparisons():
    rng = np.random.default_rng(5)
    runs = [simulated([0] * 6, 4, 600, rng, per_deal=3)["differences"]["win_rate"] for _ in range(400)]
    assert np.mean([any(pair["p"] < 0.05 for pair in pairs) for pairs in runs]) < 0.08
    assert np.mean([all(pair["low"] < 0 < pair["high"] for pair in pairs) for pairs in runs]) > 0.92


def test_fewer_penalties_rank_higher():
    summary = hatsim.tournament(bots=["perfect", "bluffer", "random"], players=3, games=300).summary
    assert summary["head_to_head"]["bluffer"]["random"]["value"] > 0.9
    assert summary["ratings"]["perfect"]["value"] > summary["ratings"]["bluffer"]["value"]


@pytest.mark.parametrize("precision", [0.015, 0.005])
def test_a_pilot_sizes_the_run(precision):
    summary = hatsim.tournament(bots=["bluffer", "counter"], precision=precision).summary
    widest = max(own["win_rate"]["high"] - own["win_rate"]["low"] for own in summary["bots"].values()) / 2
    assert 0.7 * precision < widest <= precision


def test_a_pilot_in_which_one_bot_always_wins_still_asks_for_enough():
    results = hatsim.tournament(bots=["perfect", "random"], players=2, precision=0.01)
    assert results.summary["bots"]["random"]["win_rate"] == pytest.approx(
        {"value": 0, "low": 0, "high": 0}, abs=0.01
    )


@pytest.mark.parametrize("comparisons", [1, 6, 28])
@pytest.mark.parametrize("lead", [0.11, 0.13, 0.16, 0.2, 0.3])
def test_the_allowance_for_unseen_deals_is_corrected_as_the_p_value_is(comparisons, lead):
    one = Difference(lead, 1e-6, 40, (0.1, 0.1))
    [first, *_] = corrected([one] * comparisons, (0.0, 1.0))
    assert (first["low"] > 0) == (first["p"] < 0.05) == (0.025 ** (lead / 0.1) < 0.025 / comparisons)
