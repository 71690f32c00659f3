"""How often the intervals over seeds hold the truth, in simulated trainings."""

import numpy as np
import pytest
from support import slow_but_the_first

from hatsim.statistics.seeds import across_seeds
from hatsim.suite.combining import clipped_mean

TRIALS, LUCK = 1000, 0.01
UNLIMITED = (-np.inf, np.inf)
ENOUGH = 0.95 - 3 * np.sqrt(0.95 * 0.05 / TRIALS)


def measured(skills, rng, shared):
    """The estimate over seeds of these skills. A share of the variance of their games is common to all."""
    luck = np.sqrt(shared) * rng.normal() + np.sqrt(1 - shared) * rng.normal(size=len(skills))
    runs = [
        {"value": value, "low": value - 1.96 * LUCK, "high": value + 1.96 * LUCK}
        for value in skills + LUCK * luck
    ]
    return across_seeds(runs, UNLIMITED, same_deals=shared > 0)


def coverage(estimates, truth):
    return np.mean([estimate["low"] <= truth <= estimate["high"] for estimate in estimates])


@pytest.mark.parametrize("seeds", [2, 3, 10])
@pytest.mark.parametrize("spread", [0, 0.03, 0.2])
@pytest.mark.parametrize("shared", [0, 0.5, 1])
def test_the_mean_over_seeds_is_covered(seeds, spread, shared):
    rng = np.random.default_rng(0)
    found = coverage([measured(rng.normal(0.5, spread, seeds), rng, shared) for _ in range(TRIALS)], 0.5)
    assert found >= ENOUGH
    if spread > 10 * LUCK:  # the interval is then Student's, and no wider than it must be
        assert found <= 0.985


@pytest.mark.parametrize(
    "truths", slow_but_the_first([[-1, 0, 0.1, 0.35, 0.6, 0.9, 1, 1.3], [0.5] * 8, [0] * 8, [1] * 8])
)
@pytest.mark.parametrize("same_seeds", [False, True])
def test_the_overall_score_is_covered(truths, same_seeds):
    rng = np.random.default_rng(0)
    estimates = []
    for _ in range(TRIALS):
        skills = np.c_[truths] + rng.normal(0, 0.1, (1 if same_seeds else len(truths), 3))
        estimates.append(clipped_mean([measured(task, rng, 0.5) for task in skills]))
    assert coverage(estimates, np.clip(truths, 0, 1).mean()) >= ENOUGH
