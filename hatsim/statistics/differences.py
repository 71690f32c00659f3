"""Paired differences between two ratios, and the correction for making many comparisons."""

import math
from collections.abc import Mapping, Sequence
from itertools import combinations
from typing import Any, NamedTuple

import numpy as np
from scipy.special import stdtr

from hatsim.compiled.jit import Array
from hatsim.statistics.intervals import SHARE, TAIL, Limits, Moments, Sides, allowance, bounded, critical


class Difference(NamedTuple):
    value: float
    variance: float
    deals: int
    """The smaller of the two ratios' deal counts."""
    unseen: Sides = (0.0, 0.0)
    """How far deals of a kind that did not come up could move it."""


def joined(first: Sides, second: Sides, limits: Limits) -> Sides:
    """The allowance of a difference, from those of its two ratios."""
    if limits == SHARE:
        return first[0] + second[1], first[1] + second[0]
    return max(first[0], second[1]), max(first[1], second[0])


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

    def all_pairs(self, own: Mapping[str, Moments], limits: Limits) -> list[dict[str, Any]]:
        """`own` has the moments of the ratios to compare, which are the first ones, by label."""
        labels = list(own)
        unseen = {label: allowance(moments, limits) for label, moments in own.items() if moments.x}
        pairs = {
            (a, b): found._replace(unseen=joined(unseen[a], unseen[b], limits))
            for (first, a), (second, b) in combinations(enumerate(labels), 2)
            if (found := self.difference(first, second))
        }
        estimates = corrected(list(pairs.values()), limits)
        return [
            {"first": a, "second": b, **estimate} for (a, b), estimate in zip(pairs, estimates, strict=True)
        ]


def corrected(differences: Sequence[Difference], limits: Limits) -> list[dict[str, Any]]:
    """Intervals that hold all at once at 95% (Bonferroni), and p-values adjusted by Holm's method.

    `limits` are those of the ratios that are compared.
    """
    span = limits[1] - limits[0]
    estimates = [_t_test(difference, TAIL / len(differences), (-span, span)) for difference in differences]
    floor = 0.0
    for rank, estimate in enumerate(sorted(estimates, key=lambda estimate: estimate["p"])):
        estimate["p"] = floor = max(floor, min(1.0, (len(estimates) - rank) * estimate["p"]))
    return estimates


def _t_test(difference: Difference, tail: float, limits: Limits) -> dict[str, Any]:
    value, variance, deals, unseen = difference
    error = math.sqrt(variance)
    half = critical(deals, tail) * error
    p = 2 * float(stdtr(max(1, deals - 1), -abs(value) / error)) if error else float(value == 0)
    if towards_zero := unseen[0 if value > 0 else 1]:
        p = max(p, min(1.0, 2 * TAIL ** (abs(value) / towards_zero)))  # that unseen deals undo the lead
    # Even if all deals agree, they show no more than a sign test does.
    p = max(p, 2.0 ** (1 - deals))
    stricter = math.log(tail) / math.log(TAIL)  # the allowance was worked out for one comparison
    unseen = unseen[0] * stricter, unseen[1] * stricter
    return bounded(value, (half, half), unseen, limits, variance, deals) | {"p": p}
