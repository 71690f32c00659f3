"""Ratios and their differences in a study of people, where each participant is one observation.

A participant brings many trials, so the spread between participants is measured well enough by few of them.
The allowance for cases that did not come up is therefore made for trials, unless all participants agree.
"""

import math
from typing import NamedTuple

import numpy as np

from hatsim.compiled.jit import Array
from hatsim.statistics.differences import Difference, joined
from hatsim.statistics.intervals import SHARE, Estimate, Limits, bounded, critical, share_estimate, to_limits

_ROUNDING = 1e-20
"""A smaller variance is what floating point leaves of zero."""


class Sample(NamedTuple):
    """A ratio's numerator and denominator for each participant. Both are zero for one who has no trials."""

    totals: Array
    trials: Array

    @property
    def value(self) -> float:
        return float(self.totals.sum() / self.trials.sum())

    @property
    def size(self) -> int:
        return int(np.count_nonzero(self.trials))

    @property
    def effective_size(self) -> float:
        """Kish's count, which is smaller if a few participants hold most of the trials."""
        return float(self.trials.sum() ** 2 / (self.trials**2).sum())

    def influences(self) -> Array:
        """Returns how far each participant moves the ratio. Their squares add up to its variance."""
        residuals = self.totals - self.value * self.trials
        correction = math.sqrt(self.size / max(1, self.size - 1))
        return np.asarray(correction * residuals / self.trials.sum())


def _variance(influences: Array) -> float:
    variance = float((influences**2).sum())
    return variance if variance > _ROUNDING else 0.0


def _cases_seen(sample: Sample, variance: float) -> float:
    return float(sample.trials.sum()) if variance else sample.size


def estimate_of(sample: Sample, limits: Limits) -> Estimate | None:
    """Returns the ratio of sums with its cluster-robust 95% interval, or None if there are no trials."""
    if not sample.size:
        return None
    variance = _variance(sample.influences())
    if sample.size == 1:
        return {"value": sample.value, "low": None, "high": None}
    if limits == SHARE:
        seen = _cases_seen(sample, variance)
        return share_estimate(sample.value, variance, observations=sample.effective_size, deals=seen)
    half_width = critical(sample.effective_size) * math.sqrt(variance)
    unseen = (0.0, 0.0) if variance else to_limits(sample.value, limits, sample.size)
    return bounded(sample.value, (half_width, half_width), unseen, limits, variance, sample.size)


def difference_of(first: Sample, second: Sample, limits: Limits) -> Difference | None:
    """Returns the first ratio less the second. It is paired for each participant who has trials in both."""
    size = min(first.size, second.size)
    if size < 2:
        return None
    variance = _variance(first.influences() - second.influences())
    unseen = (0.0, 0.0)
    if limits == SHARE:
        first_sides = to_limits(first.value, SHARE, _cases_seen(first, variance))
        second_sides = to_limits(second.value, SHARE, _cases_seen(second, variance))
        unseen = joined(first_sides, second_sides, SHARE)
    effective_size = max(2, round(min(first.effective_size, second.effective_size)))
    return Difference(first.value - second.value, variance, effective_size, unseen)
