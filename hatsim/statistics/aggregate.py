"""The interquartile mean over runs and tasks, with a stratified bootstrap (Agarwal et al., 2021)."""

from collections.abc import Sequence

import numpy as np

from hatsim.compiled.jit import Array
from hatsim.statistics.intervals import TAIL, Estimate

RESAMPLES = 10_000
_NORMAL_QUANTILE = 1.959964


def _middle_mean(scores: Array) -> Array:
    """Along the last axis, as `scipy.stats.trim_mean(scores, 0.25)`, whose module is slow to import."""
    count = scores.shape[-1]
    return np.asarray(np.sort(scores)[..., count // 4 : count - count // 4].mean(axis=-1))


def interquartile_mean(tasks: Sequence[Sequence[Estimate]]) -> Estimate:
    """Takes the runs of each task. A resample draws each task's runs anew, and the luck of their games."""
    scores = [score for runs in tasks for score in runs]
    if len(scores) == 1:
        return dict(scores[0])
    value = float(_middle_mean(np.array([score["value"] for score in scores])))
    if any(score["low"] is None or score["high"] is None for score in scores):
        return {"value": value, "low": None, "high": None}
    rng, drawn = np.random.default_rng(0), []
    for runs in tasks:
        numbers = np.array([[run["value"], run["low"], run["high"]] for run in runs])
        middle, low, high = np.moveaxis(numbers[rng.integers(len(runs), size=(RESAMPLES, len(runs)))], 2, 0)
        luck = rng.standard_normal((RESAMPLES, 1)) / _NORMAL_QUANTILE  # the runs of a task share its deals
        drawn.append(middle + luck * np.where(luck > 0, high - middle, middle - low))
    bounds = np.quantile(_middle_mean(np.concatenate(drawn, axis=1)), [TAIL, 1 - TAIL])
    return {"value": value, "low": min(value, float(bounds[0])), "high": max(value, float(bounds[1]))}
