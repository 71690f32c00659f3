"""What one step along an axis of the grid changes, paired by deal."""

from collections.abc import Sequence
from functools import lru_cache
from itertools import pairwise
from typing import Any

import numpy as np
import polars as pl

from hatsim.compiled.jit import Array
from hatsim.statistics.differences import Difference, corrected, joined
from hatsim.statistics.intervals import SHARE, to_limits
from hatsim.tournaments import folder as store
from hatsim.tournaments.results import RunData


def steps_of(grid: dict[str, list[Any]], cells: Sequence[RunData]) -> list[dict[str, Any]]:
    """The change in each bot's win rate between neighbouring cells, corrected for all of them together."""
    influences = lru_cache(maxsize=2)(_influences)
    numbers = np.arange(len(cells)).reshape([len(values) for values in grid.values()])
    steps, differences = [], []
    for dimension, axis in enumerate(grid):
        for line in np.moveaxis(numbers, dimension, -1).reshape(-1, len(grid[axis])).tolist():
            for before, after in pairwise(line):
                old, new = influences(cells[before]), influences(cells[after])
                for label in (label for label in old if label in new):
                    steps.append({"axis": axis, "bot": label, "from": before, "to": after})
                    differences.append(difference_of(*new[label], *old[label]))
    return [step | estimate for step, estimate in zip(steps, corrected(differences, SHARE), strict=True)]


def _influences(cell: RunData) -> dict[str, tuple[float, Array, int]]:
    """By bot: its win rate, how far each deal moves it, and in how many it played."""
    summary = cell.summary
    rates = {
        label: estimates["win_rate"]["value"]
        for label, estimates in summary["bots"].items()
        if estimates["win_rate"]
    }
    moved, deals = {label: np.zeros(summary["deals"]) for label in rates}, dict.fromkeys(rates, 0)
    for path in store.chunk_files(cell.folder):
        sums = (
            store.sound_chunk(path)
            .filter(pl.col("bot").is_in(list(rates)))
            .group_by("bot", "deal")
            .agg(pl.sum("win"), pl.len())
        )
        for (label,), own in sums.partition_by("bot", as_dict=True).items():
            residuals = (own["win"] - rates[label] * own["len"]).round(9).to_numpy()
            moved[label][own["deal"].to_numpy()] = residuals / summary["seats_played"][label]
            deals[label] += len(own)
    return {label: (rates[label], moved[label], deals[label]) for label in rates}


def difference_of(
    new: float, new_moved: Array, new_deals: int, old: float, old_moved: Array, old_deals: int
) -> Difference:
    moved = np.zeros(max(len(new_moved), len(old_moved)))
    moved[: len(new_moved)] += new_moved
    moved[: len(old_moved)] -= old_moved
    deals = min(new_deals, old_deals)
    unseen = joined(to_limits(new, SHARE, new_deals), to_limits(old, SHARE, old_deals), SHARE)
    return Difference(new - old, float(np.square(moved).sum()) * deals / max(1, deals - 1), deals, unseen)
