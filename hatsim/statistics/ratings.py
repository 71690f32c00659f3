"""Bradley-Terry ratings on the Elo scale. A team is as strong as the mean of its members.

The rating libraries take neither teams with batch fitting nor games that are correlated by deal, so the
fit is here. The tests compare it with choix where that applies.
"""

import math
from collections.abc import Sequence

import numpy as np
from scipy.special import expit, stdtrit

from hatsim.compiled.jit import Array
from hatsim.statistics.intervals import TAIL, Estimate
from hatsim.statistics.pairwise import WIN, PairwiseResults, reachable

ELO = 400 / math.log(10)
PRIOR = (ELO / 1000) ** 2
"""The precision of a normal prior with a deviation of 1,000 points, which keeps an unbeaten bot finite."""
MAX_STEPS = 200


def ratings(pairwise: PairwiseResults, labels: Sequence[str]) -> dict[str, Estimate | None]:
    estimates: dict[str, Estimate | None] = dict.fromkeys(labels)
    pairs = sorted(pair for pair in pairwise.points if set(pair[0]) != set(pair[1]))
    if not pairs:
        return estimates
    shares = [[np.bincount(team, minlength=pairwise.bots) / len(team) for team in pair] for pair in pairs]
    design = np.array([one - other for one, other in shares])
    points = np.array([pairwise.points[pair] for pair in pairs]) / WIN
    won, played = points[:, 0], points.sum(axis=1)
    strengths, curvature = _fit(design, won.sum(axis=1), played.sum(axis=1))

    # The sandwich estimate, with a group of deals as one observation.
    groups = int(played.any(axis=0).sum())
    slopes = design.T @ (won - played * expit(design @ strengths)[:, None])
    spread = slopes @ slopes.T * groups / max(1, groups - 1) + PRIOR * np.eye(pairwise.bots)
    inverse = np.linalg.inv(curvature)
    is_anchor, has_floor, has_ceiling = _anchors_and_bounds(pairwise)
    centring = np.eye(pairwise.bots) - is_anchor / is_anchor.sum()
    robust, modelled = (
        np.diag(centring @ part @ centring.T) for part in (inverse @ spread @ inverse, inverse)
    )
    # One-sided results leave no residuals to go by.
    errors = np.sqrt(np.abs(np.where(is_anchor, robust, np.maximum(robust, modelled))))
    halves = errors * (float(stdtrit(groups - 1, 1 - TAIL)) if groups > 1 else math.nan)
    for bot in np.flatnonzero(design.any(axis=0)).tolist():
        value, half = float(ELO * (centring @ strengths)[bot]), float(ELO * halves[bot])
        estimates[labels[bot]] = {
            "value": value,
            "low": value - half if has_floor[bot] and groups > 1 else None,
            "high": value + half if has_ceiling[bot] and groups > 1 else None,
        }
    return estimates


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


def _anchors_and_bounds(pairwise: PairwiseResults) -> tuple[Array, Array, Array]:
    """The bots whose mean is rated zero, and those whose rating is bounded from below and from above.

    The anchor is the largest group in which each has taken points from each, directly or through others.
    """
    took, met = np.eye(pairwise.bots, dtype=np.bool_), np.zeros(pairwise.bots, np.bool_)
    for (a, b), points in pairwise.by_bot().items():
        took[a, b], met[a] = points.any(), True
    paths = reachable(took)
    is_anchor = max((paths & paths.T)[met], key=np.count_nonzero)
    return is_anchor, np.asarray(paths[:, is_anchor].any(axis=1)), paths[is_anchor].any(axis=0)
