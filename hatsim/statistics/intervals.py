"""Ratios with 95% intervals over deals. Games on one deal are correlated, so a deal is one observation."""

import math
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtrit

from hatsim.compiled.jit import Array

TAIL = 0.025

Estimate = dict[str, Any]


class Moments(NamedTuple):
    """Sums over the deals of a ratio's numerator y and denominator x.

    They are integers, so the result is exact and the same in whatever order chunks are added.
    """

    deals: int
    y: int
    x: int
    yy: int
    xy: int
    xx: int


def moments_of(y: Array, x: Array) -> Array:
    """The fields of `Moments` along a new last axis, from int64 arrays with the deals along the first."""
    sums = [(x != 0).sum(0), y.sum(0), x.sum(0)]
    sums += [np.einsum("i...,i...->...", a, b) for a, b in ((y, y), (x, y), (x, x))]
    return np.stack(sums, axis=-1).astype(object)  # Python's integers, which cannot overflow as they add up


def estimate(moments: Moments, is_share: bool) -> Estimate | None:
    """The ratio of sums with its cluster-robust interval; None if the denominator is zero."""
    deals, y, x, yy, xy, xx = moments
    if x == 0:
        return None
    value = y / x
    low: float | None
    high: float | None
    if deals < 2:
        low, high = (0.0, 1.0) if is_share else (None, None)
    else:
        # The sum of (y - value * x) ** 2 over the deals, scaled as the delta method gives.
        variance = (yy * x * x - 2 * y * x * xy + y * y * xx) / x**4 * deals / (deals - 1)
        critical = float(stdtrit(deals - 1, 1 - TAIL))
        if is_share:
            low, high = _share_interval(value, variance, deals, critical)
        else:
            low, high = value - critical * math.sqrt(variance), value + critical * math.sqrt(variance)
    return {"value": value, "low": low, "high": high}


def _share_interval(share: float, variance: float, deals: int, critical: float) -> tuple[float, float]:
    if variance == 0:
        # All deals agreed. Up to this share of deals could differ, by any amount, and not have come up.
        unseen = 1 - TAIL ** (1 / deals)
        return share * (1 - unseen), share + (1 - share) * unseen
    # Wilson's interval, for as many independent trials as would give this variance.
    spread = critical**2 * variance / (share * (1 - share))
    centre = (share + spread / 2) / (1 + spread)
    half = math.sqrt(critical**2 * variance + spread**2 / 4) / (1 + spread)
    return max(0.0, centre - half), min(1.0, centre + half)
