"""Intervals that take the participant as the unit, against SciPy and by simulation."""

import numpy as np
import pytest
from scipy import stats

from hatsim.statistics.differences import corrected
from hatsim.statistics.intervals import SHARE
from hatsim.statistics.participants import Sample, difference_of, estimate_of

ANY = (-np.inf, np.inf)


def test_one_number_each_gives_the_t_interval_and_the_paired_t_test():
    rng = np.random.default_rng(0)
    first = rng.normal(2, 1, 12)
    second = first + rng.normal(0.3, 0.4, 12)
    ones = np.ones(12)
    estimate = estimate_of(Sample(first, ones), ANY)
    assert (estimate["low"], estimate["high"]) == pytest.approx(
        stats.ttest_1samp(first, 0).confidence_interval()
    )
    (difference,) = corrected([difference_of(Sample(first, ones), Sample(second, ones), ANY)], ANY)
    paired = stats.ttest_rel(first, second)
    assert (difference["low"], difference["high"]) == pytest.approx(paired.confidence_interval())
    assert difference["p"] == pytest.approx(paired.pvalue)


def test_separate_groups_get_welchs_standard_error():
    values = np.random.default_rng(1).normal(size=20)
    is_first = np.arange(20) < 8
    first = Sample(values * is_first, is_first * 1.0)
    second = Sample(values * ~is_first, ~is_first * 1.0)
    difference = difference_of(first, second, ANY)
    welch = stats.ttest_ind(values[:8], values[8:], equal_var=False)
    assert difference.value / difference.variance**0.5 == pytest.approx(welch.statistic)


def test_one_participant_gives_no_interval_and_agreement_gives_no_certainty():
    assert estimate_of(Sample(np.array([30.0, 0]), np.array([100.0, 0])), SHARE)["low"] is None
    nobody_lies = estimate_of(Sample(np.zeros(10), np.full(10, 100.0)), SHARE)
    assert nobody_lies["high"] == pytest.approx(1 - 0.025 ** (1 / 10))


def test_intervals_cover_the_rate_of_people_who_differ_widely():
    rng = np.random.default_rng(2)
    covered = 0
    for _ in range(2000):
        trials = rng.integers(10, 40, size=16)
        lies = rng.binomial(trials, rng.beta(1, 4, size=16))
        estimate = estimate_of(Sample(lies * 1.0, trials * 1.0), SHARE)
        covered += estimate["low"] <= 0.2 <= estimate["high"]
    assert 0.935 < covered / 2000 < 0.98


@pytest.mark.parametrize(("people", "trials"), [(8, 1), (24, 2), (12, 30)])
def test_equal_conditions_are_seldom_called_different(people, trials):
    rng = np.random.default_rng(3)
    counts = np.full(people, float(trials))
    false_alarms = 0
    for _ in range(1000):
        own_rates = rng.beta(2, 4, size=people)
        first = Sample(rng.binomial(trials, own_rates) * 1.0, counts)
        second = Sample(rng.binomial(trials, own_rates) * 1.0, counts)
        (difference,) = corrected([difference_of(first, second, SHARE)], SHARE)
        false_alarms += difference["p"] < 0.05
    assert false_alarms / 1000 < 0.065  # 5%, and two standard errors
