"""Paired differences between two ratios, and the correction for making many comparisons."""

import math
from collections.abc import Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtr, stdtrit

from hatsim.compiled.jit import Array
from hatsim.statistics.intervals import TAIL


class Difference(NamedTuple):
    value: float
    variance: float
    deals: int
    """The smaller of the two ratios' deal counts."""


class CrossMoments:
    """Sums over the deals of several ratios' numerators and denominators, and of all their products."""

    def __init__(self, ratios: int) -> None:
        self._ratios = ratios
        self.deals, self.sums = np.zeros(ratios, object), np.zeros(2 * ratios, object)
        self.products = np.zeros((2 * ratios, 2 * ratios), object)

    def add(self, y: Array, x: Array) -> None:
        """Takes int64 arrays of [deals, ratios]."""
        both = np.hstack([y, x])
        self.deals += (x != 0).sum(axis=0).astype(object)
        self.sums += both.sum(axis=0).astype(object)
        self.products += (both.T @ both).astype(object)

    def merge(self, other: "CrossMoments") -> None:
        self.deals += other.deals
        self.sums += other.sums
        self.products += other.products

    def difference(self, first: int, second: int) -> Difference | None:
        """The first ratio minus the second, with the delta method's variance, in exact arithmetic."""
        indices = [first, first + self._ratios, second, second + self._ratios]
        y1, x1, y2, x2 = self.sums[indices]
        if not (x1 and x2):
            return None
        # A deal moves a ratio by (y - ratio * x) / sum of x. These are the weights over a common denominator.
        weights = np.array([x1 * x2**2, -y1 * x2**2, -x2 * x1**2, y2 * x1**2], object)
        squares = weights @ self.products[np.ix_(indices, indices)] @ weights / (x1 * x2) ** 4
        deals = min(self.deals[first], self.deals[second])
        return Difference(y1 / x1 - y2 / x2, squares * deals / max(1, deals - 1), deals)

    def all_pairs(self, labels: Sequence[str], is_share: bool) -> list[dict[str, Any]]:
        pairs = {
            (labels[first], labels[second]): found
            for first, second in combinations(range(len(labels)), 2)
            if (found := self.difference(first, second))
        }
        estimates = corrected(list(pairs.values()), is_share)
        return [
            {"first": a, "second": b, **estimate} for (a, b), estimate in zip(pairs, estimates, strict=True)
        ]


def corrected(differences: Sequence[Difference], is_share: bool) -> list[dict[str, Any]]:
    """Intervals that hold all at once at 95% (Bonferroni), and p-values adjusted by Holm's method."""
    estimates = [_t_test(difference, TAIL / len(differences), is_share) for difference in differences]
    floor = 0.0
    for rank, estimate in enumerate(sorted(estimates, key=lambda estimate: estimate["p"])):
        estimate["p"] = floor = max(floor, min(1.0, (len(estimates) - rank) * estimate["p"]))
    return estimates


def _t_test(difference: Difference, tail: float, is_share: bool) -> dict[str, Any]:
    value, variance, deals = difference
    if variance == 0 or deals < 2:
        # All deals agreed, which shows no more than a sign test does. Some could still differ by any amount.
        unseen = 1 - tail ** (1 / deals)
        bounds = (value - (1 + value) * unseen, value + (1 - value) * unseen) if is_share else (None, None)
        return {
            "value": value,
            "low": bounds[0],
            "high": bounds[1],
            "p": 2.0 ** (1 - deals) if value else 1.0,
        }
    error, limit = math.sqrt(variance), 1.0 if is_share else math.inf
    half = float(stdtrit(deals - 1, 1 - tail)) * error
    p = 2 * float(stdtr(deals - 1, -abs(value) / error))
    return {"value": value, "low": max(-limit, value - half), "high": min(limit, value + half), "p": p}
