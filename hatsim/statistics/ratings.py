"""Bradley-Terry ratings on the Elo scale. A team is as strong as the mean of its members.

The rating libraries take neither teams with batch fitting nor games that are correlated by deal, so the
fit is here. The tests compare it with choix where that applies.
"""

import math
from bisect import bisect_left
from collections.abc import Callable, Sequence

import numpy as np
from scipy.special import expit

from hatsim.compiled.jit import Array
from hatsim.statistics.intervals import Estimate, share_estimate
from hatsim.statistics.pairwise import WIN, PairwiseResults, reachable

ELO = 400 / math.log(10)
PRIOR = (ELO / 1000) ** 2
"""The precision of a normal prior with a deviation of 1,000 points, which keeps an unbeaten bot finite."""
MAX_STEPS = 200
ROOT_STEPS = 2**44
FARTHEST = 4000 / ELO
"""A bound farther than this from its rating says nothing, and is null."""


def ratings(
    pairwise: PairwiseResults, labels: Sequence[str], opponent: int | None = None
) -> dict[str, Estimate | None]:
    """Zero is the `opponent`, or else the strength that would break even against all the bots."""
    estimates: dict[str, Estimate | None] = dict.fromkeys(labels)
    pairs = sorted(pair for pair in pairwise.points if set(pair[0]) != set(pair[1]))
    if not pairs:
        return estimates
    shares = [[np.bincount(team, minlength=pairwise.bots) / len(team) for team in pair] for pair in pairs]
    design = np.array([one - other for one, other in shares])
    points = np.array([pairwise.points[pair] for pair in pairs]) / WIN
    won, played = points[:, 0], points.sum(axis=1)
    strengths, curvature = _fit(design, won.sum(axis=1), played.sum(axis=1))
    leads, inverse, bots = design @ strengths, np.linalg.inv(curvature), np.arange(pairwise.bots)

    is_rated = design.any(axis=0)
    field = np.asarray(is_rated if opponent is None else bots == opponent)
    zero = _even_with(strengths[field])
    pull = field * expit(strengths - zero) * expit(zero - strengths)  # of each bot on the zero
    has_bounds = _has_bounds(pairwise, field)
    for bot in np.flatnonzero(is_rated & (bots != opponent)).tolist():
        # The way to change this rating that the results object to least.
        contrast = (bots == bot) - pull / pull.sum()
        path = inverse @ contrast
        path /= np.abs(path).max()
        own_groups = np.count_nonzero(played[design[:, bot] != 0].any(axis=0))
        steps = _steps(design @ path, leads, won, played, int(pairwise.deals[bot, bot]), int(own_groups))
        value = float(ELO * (strengths[bot] - zero))
        estimates[labels[bot]] = found = {"value": value, "low": None, "high": None}
        for key, sign, step, has_bound in zip(("low", "high"), (-1, 1), steps, has_bounds[bot], strict=True):
            if has_bound and step is not None:
                moved = strengths + step * path
                bound = float(ELO * (moved[bot] - _even_with(moved[field])))
                found[key] = bound if sign * (bound - value) > 0 else None
    return estimates


def _steps(
    slopes: Array, leads: Array, won: Array, played: Array, deals: int, groups: int
) -> list[float | None]:
    """How far back and forth the strengths can move, if a step adds `slopes` to the pairs' `leads`.

    The points that speak for moving forth are a share, with the sandwich variance. The steps end where the
    model expects the ends of that share's interval.
    """
    weights, is_forth = np.abs(slopes), slopes > 0
    trials = weights @ played
    total, count = trials.sum(), np.count_nonzero(trials)
    share = (slopes @ won + (weights * ~is_forth) @ played).sum() / total
    residuals = slopes @ won - (slopes * expit(leads)) @ played
    residuals -= residuals.sum() * trials / total
    variance = (residuals**2).sum() / total**2 * count / max(1, count - 1)
    effective = total**2 / (trials**2).sum()
    found = share_estimate(
        min(1.0, max(0.0, share)), variance, effective, min(deals, effective * deals / groups)
    )
    parts, starts = weights * played.sum(axis=1) / total, np.where(is_forth, leads, -leads)
    return [
        _root(lambda step: parts @ expit(starts + step * weights), found[key], -FARTHEST, FARTHEST)
        if 0 < found[key] < 1
        else None
        for key in ("low", "high")
    ]


def _even_with(strengths: Array) -> float:
    """The strength that takes half of the points from these. A far-off one pulls it only so far."""
    ends = strengths.min() - 1, strengths.max() + 1
    return _root(lambda zero: expit(zero - strengths).mean(), 0.5, *ends) or 0.0


def _root(rising: Callable[[float], float], target: float, low: float, high: float) -> float | None:
    """By bisection: SciPy's solvers take longer to import than a short tournament does to play."""
    if not rising(low) < target < rising(high):
        return None
    step = (high - low) / ROOT_STEPS
    return float(low + step * bisect_left(range(ROOT_STEPS), target, key=lambda at: rising(low + step * at)))


def _fit(design: Array, won: Array, played: Array) -> tuple[Array, Array]:
    """Newton's method: the most probable strengths, and the curvature there."""
    strengths = np.zeros(design.shape[1])
    for _ in range(MAX_STEPS):
        chances = expit(design @ strengths)
        curvature = design.T * (played * chances * (1 - chances)) @ design + PRIOR * np.eye(len(strengths))
        step = np.linalg.solve(curvature, design.T @ (won - played * chances) - PRIOR * strengths)
        strengths += step / max(1.0, np.abs(step).max())
        if np.abs(step).max() < 1e-9:
            break
    return strengths, curvature


def _has_bounds(pairwise: PairwiseResults, field: Array) -> Array:
    """By bot, whether it took points from most of the field, and whether it gave some, even indirectly."""
    took = np.eye(pairwise.bots, dtype=np.bool_)
    for (a, b), points in pairwise.by_bot().items():
        took[a, b] = points.any()
    paths = reachable(took)
    return np.stack([paths[:, field].mean(axis=1), paths[field].mean(axis=0)], axis=1) > 0.5
