"""Estimates over the seeds of a training, each of which has its own estimate from games."""

import math
from collections.abc import Sequence

import numpy as np

from hatsim.statistics.intervals import Estimate, Limits, critical


def across_seeds(estimates: Sequence[Estimate | None], limits: Limits) -> Estimate | None:
    """The mean with Student's interval, which is never narrower than the luck of the games alone.

    One seed says nothing of how seeds differ, and gets no bounds.
    """
    if not (known := [estimate for estimate in estimates if estimate]):
        return None
    values = np.array([estimate["value"] for estimate in known])
    mean, count = float(values.mean()), len(known)
    found: Estimate = {"value": mean, "low": None, "high": None}
    for key, sign in (("low", -1), ("high", 1)) if count > 1 else ():
        sides = [estimate[key] - estimate["value"] for estimate in known if estimate[key] is not None]
        if len(sides) == count:
            half = max(critical(count) * values.std(ddof=1) / math.sqrt(count), math.hypot(*sides) / count)
            found[key] = float(np.clip(mean + sign * half, *limits))
    return found
