"""Ratios with 95% intervals over deals. Games on one deal are correlated, so a deal is one observation.

A variance knows nothing of deals too rare to have come up, so each side of an interval also allows for those.
"""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from hatsim.compiled.jit import Array

TAIL = 0.025
MIN_DEALS = 5
"""With fewer, a mean of unlimited range gets no bounds."""
FARTHER = 3
"""An unseen deal may lie this many times farther out again, if one deal alone makes up the variance."""

Estimate = dict[str, Any]
Limits = tuple[float, float]
Sides = tuple[float, float]
"""Distances below and above a value."""
SHARE: Limits = (0.0, 1.0)


class Moments(NamedTuple):
    """Sums over the deals of a ratio's numerator y and denominator x, and the extremes of y / x.

    The sums are integers, so the result is exact and the same in whatever order chunks are added.
    """

    deals: int
    y: int
    x: int
    yy: int
    xy: int
    xx: int
    least: float = math.inf
    most: float = -math.inf

    @property
    def variance(self) -> float:
        """The sum of (y - ratio * x) ** 2 over the deals, scaled as the delta method gives."""
        deals, y, x, yy, xy, xx, *_ = self
        return (yy * x * x - 2 * y * x * xy + y * y * xx) / x**4 * deals / max(1, deals - 1)

    @property
    def effective_deals(self) -> float:
        """Kish's count, which is smaller if a few deals hold most of the trials."""
        return self.x**2 / self.xx


def no_moments(*shape: int) -> Array:
    return np.tile(np.array(Moments(0, 0, 0, 0, 0, 0), object), (*shape, 1))


def moments_of(y: Array, x: Array) -> Array:
    """The fields of `Moments` along a new last axis, from int64 arrays with the deals along the first."""
    sums = [(x != 0).sum(0), y.sum(0), x.sum(0)]
    sums += [np.einsum("i...,i...->...", a, b) for a, b in ((y, y), (x, y), (x, x))]
    ratios = np.divide(y, x, out=np.full(y.shape, np.nan), where=x != 0)
    extremes = [np.fmin.reduce(ratios, initial=math.inf), np.fmax.reduce(ratios, initial=-math.inf)]
    # As Python's integers, which cannot overflow as they add up.
    return np.concatenate([np.stack(part, axis=-1).astype(object) for part in (sums, extremes)], axis=-1)


def merged(one: Array, other: Array) -> Array:
    both = np.asarray(one + other)
    both[..., -2] = np.minimum(one[..., -2], other[..., -2])
    both[..., -1] = np.maximum(one[..., -1], other[..., -1])
    return both


def estimate(moments: Moments, limits: Limits) -> Estimate | None:
    """The ratio of sums with its cluster-robust interval; None if the denominator is zero."""
    if moments.x == 0:
        return None
    value, variance, deals = moments.y / moments.x, moments.variance, moments.effective_deals
    if limits == SHARE:
        return share_estimate(value, variance, deals, deals)
    half = critical(deals) * math.sqrt(variance)
    return bounded(value, (half, half), allowance(moments, limits), limits, variance, moments.deals)


def share_estimate(share: float, variance: float, observations: float, deals: float) -> Estimate:
    """The variance comes from `observations`, each of which is a deal or a group of deals."""
    below = above = 0.0
    if variance > 0 and 0 < share < 1:
        # Wilson's interval, for as many independent trials as would give this variance.
        squared = critical(observations) ** 2 * variance
        spread = squared / (share * (1 - share))
        shift, half = spread * (0.5 - share), math.sqrt(squared + spread**2 / 4)
        # Its short side is too short after a success or two, so neither is shorter than Student's.
        below, above = (max(math.sqrt(squared), (half + side) / (1 + spread)) for side in (-shift, shift))
    return bounded(share, (below, above), to_limits(share, SHARE, deals), SHARE, variance, observations)


def critical(observations: float, tail: float = TAIL) -> float:
    return float(stdtrit(max(1, observations - 1), 1 - tail))


def _is_limited(limits: Limits) -> bool:
    return math.isfinite(limits[1] - limits[0])


def _shows_scale(variance: float, deals: float) -> bool:
    return variance > 0 and deals >= MIN_DEALS


def allowance(moments: Moments, limits: Limits) -> Sides:
    """How far deals of a kind that did not come up could move the ratio."""
    value, deals = moments.y / moments.x, moments.effective_deals
    if limits == SHARE or (_is_limited(limits) and not _shows_scale(moments.variance, moments.deals)):
        return to_limits(value, limits, deals)
    # A mean's limits can be far off, so the farthest deal sets the scale, and more so if it is alone.
    farthest = max(moments.most - value, value - moments.least)
    like_it = max(1.0, moments.variance * deals * (deals - 1) / farthest**2) if farthest else 1.0
    reach = farthest * (1 + FARTHER / like_it)
    return to_limits(value, (max(limits[0], value - reach), min(limits[1], value + reach)), deals)


def to_limits(value: float, limits: Limits, deals: float) -> Sides:
    unseen = 1 - TAIL ** (1 / deals)  # any larger share of deals would very likely have come up
    return (value - limits[0]) * unseen, (limits[1] - value) * unseen


def bounded(
    value: float, seen: Sides, unseen: Sides, limits: Limits, variance: float, deals: float
) -> Estimate:
    """Each side is the longer of the two, within the limits."""
    least, most = limits
    if not (_is_limited(limits) or _shows_scale(variance, deals)) or not least <= value <= most:
        return {"value": value, "low": None, "high": None}
    below, above = map(max, seen, unseen) if deals > 1 else (math.inf, math.inf)
    return {"value": value, "low": float(max(least, value - below)), "high": float(min(most, value + above))}


def share_by_group(successes: Array, trials: Array) -> Estimate | None:
    """A share from independent groups of trials, given as two arrays of counts."""
    return estimate(Moments(*moments_of(successes.astype(np.int64), trials.astype(np.int64))), SHARE)
