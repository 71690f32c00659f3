"""What one step along an axis of the grid changes, paired by deal where both cells have the same seed."""

from collections.abc import Iterator, Sequence
from itertools import pairwise
from typing import Any

import numpy as np

from hatsim.compiled.jit import Array
from hatsim.statistics.differences import Difference, corrected, joined
from hatsim.statistics.intervals import SHARE, Limits, Sides, allowance, to_limits
from hatsim.studies.influences import BLOCK, Influences, Key, limits_of
from hatsim.tournaments.results import RunData


def steps_of(grid: dict[str, list[Any]], cells: Sequence[RunData]) -> list[dict[str, Any]]:
    """The change in each figure of each bot between neighbouring cells.

    All steps of one figure are corrected together, as a tournament's differences are.
    """
    numbers = np.arange(len(cells)).reshape([len(values) for values in grid.values()])
    found: dict[str, list[tuple[dict[str, Any], Difference]]] = {"win_rate": []}
    for dimension, axis in enumerate(grid):
        for line in np.moveaxis(numbers, dimension, -1).reshape(-1, len(grid[axis])).tolist():
            for place, (label, figure), difference in _along([cells[number] for number in line]):
                step = {"axis": axis, "bot": label, "from": line[place], "to": line[place + 1]}
                found.setdefault(figure, []).append((step | {"figure": figure}, difference))
    steps = []
    for figure, own in found.items():
        estimates = corrected([difference for _, difference in own], _widest(cells, figure))
        steps += [step | estimate for (step, _), estimate in zip(own, estimates, strict=True)]
    return steps


def win_rate_steps(steps: Sequence[dict[str, Any]]) -> list[dict[str, Any]]:
    return [
        {key: part for key, part in step.items() if key != "figure"}
        for step in steps
        if step["figure"] == "win_rate"
    ]


def _widest(cells: Sequence[RunData], figure: str) -> Limits:
    """An option on an axis can move a figure's limits."""
    limits = [limits_of(cell, figure) for cell in cells if figure in cell.declared.metrics]
    return min(least for least, _ in limits), max(most for _, most in limits)


def _along(cells: Sequence[RunData]) -> Iterator[tuple[int, Key, Difference]]:
    """Reads the cells of one line side by side, a block of deals at a time, so that memory stays flat."""
    if len(cells) < 2:
        return
    line = [Influences(cell) for cell in cells]
    shared = [[key for key in old.keys if key in new.keys] for old, new in pairwise(line)]
    squares = [np.zeros(len(keys)) for keys in shared]
    for _ in range(0, max(cell.summary["deals"] for cell in cells), BLOCK):
        for place, ((old, before), (new, after)) in enumerate(pairwise((own, own.block()) for own in line)):
            a, b = (
                moved[:, [own.keys[key] for key in shared[place]]]
                for own, moved in ((new, after), (old, before))
            )
            # Another seed has other deals, and the variances of independent figures add up.
            is_paired = new.cell.summary["seed"] == old.cell.summary["seed"]
            squares[place] += ((a - b) ** 2 if is_paired else a**2 + b**2).sum(axis=0)
    for place, (old, new) in enumerate(pairwise(line)):
        for key, total in zip(shared[place], squares[place].tolist(), strict=True):
            (value, deals, unseen), (base, base_deals, base_unseen) = _alone(new, key), _alone(old, key)
            both = joined(unseen, base_unseen, limits_of(new.cell, key[1]))
            yield place, key, _difference(value - base, total, min(deals, base_deals), both)


def _alone(own: Influences, key: Key) -> tuple[float, int, Sides]:
    """A figure's value, the deals that it rests on, and its allowance for deals that did not come up."""
    moments = own.moments(key)
    value = moments.y / moments.x
    if key[1] == "win_rate":
        return value, moments.deals, to_limits(value, SHARE, moments.deals)
    # A few deals can hold most of the trials of another figure.
    return value, int(moments.effective_deals), allowance(moments, limits_of(own.cell, key[1]))


def _difference(value: float, squares: float, deals: int, unseen: Sides) -> Difference:
    return Difference(value, squares * deals / max(1, deals - 1), deals, unseen)


def difference_of(
    new: float, new_moved: Array, new_deals: int, old: float, old_moved: Array, old_deals: int
) -> Difference:
    """One paired step between two win rates, from how far each deal moves them."""
    moved = np.zeros(max(len(new_moved), len(old_moved)))
    moved[: len(new_moved)] += new_moved
    moved[: len(old_moved)] -= old_moved
    unseen = joined(to_limits(new, SHARE, new_deals), to_limits(old, SHARE, old_deals), SHARE)
    return _difference(new - old, float(np.square(moved).sum()), min(new_deals, old_deals), unseen)
