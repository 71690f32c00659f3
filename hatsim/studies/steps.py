"""What one step along an axis of the grid changes, paired by deal where both cells have the same seed."""

from collections.abc import Iterator, Mapping, Sequence
from itertools import pairwise
from typing import Any, NamedTuple

import numpy as np

from hatsim.compiled.jit import Array
from hatsim.statistics.differences import Difference, corrected, joined
from hatsim.statistics.intervals import SHARE, Limits, Sides, allowance, to_limits
from hatsim.studies.grids import Grid
from hatsim.studies.influences import BLOCK, Influences, Key, limits_of
from hatsim.tournaments.results import Results


class Level(NamedTuple):
    """A figure in one cell."""

    value: float
    deals: int
    """How many deals it rests on."""
    unseen: Sides
    """Its allowance for deals of a kind that did not come up."""


def steps_of(grid: Grid, cells: Sequence[Results]) -> list[dict[str, Any]]:
    """Estimates the change in each figure of each bot between neighbouring cells.

    All steps of one figure are corrected together, as a tournament's differences are.
    """
    by_figure: dict[str, list[tuple[dict[str, Any], Difference]]] = {"win_rate": []}
    for axis, line in _lines(grid):
        pairs = _compared([cells[number] for number in line])
        for (start, end), pair in zip(pairwise(line), pairs, strict=True):
            for key, difference in pair.differences():
                step = {"axis": axis, "bot": key.bot, "from": start, "to": end, "figure": key.figure}
                by_figure.setdefault(key.figure, []).append((step, difference))
    steps = []
    for figure, found in by_figure.items():
        differences = [difference for _, difference in found]
        estimates = corrected(differences, widest_limits(cells, figure))
        for (step, _), estimate in zip(found, estimates, strict=True):
            steps.append(step | estimate)
    return steps


def win_rate_steps(steps: Sequence[Mapping[str, Any]]) -> list[dict[str, Any]]:
    """Picks the steps in win rate, and drops their key `figure`."""
    picked = [dict(step) for step in steps if step["figure"] == "win_rate"]
    for step in picked:
        del step["figure"]
    return picked


def _lines(grid: Grid) -> Iterator[tuple[str, list[int]]]:
    """Yields each axis with the numbers of cells that differ only in it, for every such line of cells."""
    shape = [len(values) for values in grid.values()]
    numbers = np.arange(np.prod(shape)).reshape(shape)
    for dimension, axis in enumerate(grid):
        if shape[dimension] > 1:
            lines = np.moveaxis(numbers, dimension, -1).reshape(-1, shape[dimension])
            for line in lines.tolist():
                yield axis, line


def widest_limits(cells: Sequence[Results], figure: str) -> Limits:
    """An option on an axis can move a figure's limits, so this gives limits that hold in every cell."""
    limits = [limits_of(cell, figure) for cell in cells if figure in cell.game.metrics]
    return min(least for least, _ in limits), max(most for _, most in limits)


class _Neighbours:
    """Two neighbouring cells, and the sums of squares that give the variances of their differences."""

    def __init__(self, earlier: Influences, later: Influences) -> None:
        self._earlier = earlier
        self._later = later
        self._keys = [key for key in earlier.columns if key in later.columns]
        self._squares = np.zeros(len(self._keys))

    def add(self, earlier_block: Array, later_block: Array) -> None:
        before = earlier_block[:, [self._earlier.columns[key] for key in self._keys]]
        after = later_block[:, [self._later.columns[key] for key in self._keys]]
        if self._earlier.cell.summary["seed"] == self._later.cell.summary["seed"]:
            squares = (after - before) ** 2
        else:
            # Another seed has other deals, and the variances of independent figures add up.
            squares = after**2 + before**2
        self._squares += squares.sum(axis=0)

    def differences(self) -> Iterator[tuple[Key, Difference]]:
        for key, squares in zip(self._keys, self._squares.tolist(), strict=True):
            limits = limits_of(self._later.cell, key.figure)
            yield (
                key,
                difference_of(level_of(self._later, key), level_of(self._earlier, key), squares, limits),
            )


def _compared(cells: Sequence[Results]) -> list[_Neighbours]:
    """Reads the cells of one line side by side, a block of deals at a time, so that memory stays flat."""
    readers = [Influences(cell) for cell in cells]
    pairs = [_Neighbours(earlier, later) for earlier, later in pairwise(readers)]
    most_deals = max(cell.summary["deals"] for cell in cells)
    for _ in range(0, most_deals, BLOCK):
        earlier_block = readers[0].next_block()
        for pair, later in zip(pairs, readers[1:], strict=True):
            later_block = later.next_block()
            pair.add(earlier_block, later_block)
            earlier_block = later_block
    return pairs


def level_of(reader: Influences, key: Key) -> Level:
    moments = reader.moments(key)
    value = moments.y / moments.x
    if key.figure == "win_rate":
        return win_rate_level(value, moments.deals)
    # A few deals can hold most of the trials of another figure.
    unseen = allowance(moments, limits_of(reader.cell, key.figure))
    return Level(value, int(moments.effective_deals), unseen)


def win_rate_level(value: float, deals: int) -> Level:
    return Level(value, deals, to_limits(value, SHARE, deals))


def difference_of(later: Level, earlier: Level, squares: float, limits: Limits) -> Difference:
    """Makes one step. `squares` is the sum, over the deals, of the square of each one's influence on it."""
    deals = min(later.deals, earlier.deals)
    variance = squares * deals / max(1, deals - 1)
    unseen = joined(later.unseen, earlier.unseen, limits)
    return Difference(later.value - earlier.value, variance, deals, unseen)
