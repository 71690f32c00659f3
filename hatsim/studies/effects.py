"""Each axis's effect: what one of its values changes against its first, on average over the other axes.

Cells that share a seed share their deals, so their errors go together. A deal's influences on all the cells
are therefore added up before they are squared, and the deal stays one observation.
"""

from collections.abc import Iterator, Sequence
from statistics import fmean
from typing import Any, NamedTuple

import numpy as np

from hatsim.compiled.jit import Array
from hatsim.statistics.differences import Difference, corrected
from hatsim.studies.grids import Grid
from hatsim.studies.influences import BLOCK, Influences, Key
from hatsim.studies.steps import Level, difference_of, level_of, widest_limits
from hatsim.tournaments.results import Results


class _Contrast(NamedTuple):
    """The numbers of the cells that have an axis's first value, and of those that have another."""

    axis: str
    earlier: list[int]
    later: list[int]


def effects_of(grid: Grid, cells: Sequence[Results], figures: Sequence[str]) -> list[dict[str, Any]]:
    """Estimates the effects on these figures of each bot. Those on one figure are corrected together."""
    readers = [Influences(cell, figures) for cell in cells]
    contrasts = list(_contrasts(grid))
    keys = [_shared_keys(contrast, readers) for contrast in contrasts]
    squares = [np.zeros(len(shared)) for shared in keys]
    most_deals = max(cell.summary["deals"] for cell in cells)
    for _ in range(0, most_deals, BLOCK):
        blocks = [reader.next_block() for reader in readers]
        for number, contrast in enumerate(contrasts):
            squares[number] += _squares(contrast, keys[number], readers, blocks)

    by_figure: dict[str, list[tuple[dict[str, Any], Difference]]] = {}
    for contrast, shared, sums in zip(contrasts, keys, squares, strict=True):
        ends = {"axis": contrast.axis, "from": contrast.earlier[0], "to": contrast.later[0]}
        for key, sum_of_squares in zip(shared, sums.tolist(), strict=True):
            earlier = _mean_level([level_of(readers[cell], key) for cell in contrast.earlier])
            later = _mean_level([level_of(readers[cell], key) for cell in contrast.later])
            difference = difference_of(later, earlier, sum_of_squares, widest_limits(cells, key.figure))
            by_figure.setdefault(key.figure, []).append((ends | key._asdict(), difference))

    effects = []
    for figure, found in by_figure.items():
        estimates = corrected([difference for _, difference in found], widest_limits(cells, figure))
        for (effect, _), estimate in zip(found, estimates, strict=True):
            effects.append(effect | estimate)
    return effects


def _contrasts(grid: Grid) -> Iterator[_Contrast]:
    shape = [len(values) for values in grid.values()]
    numbers = np.arange(np.prod(shape)).reshape(shape)
    for dimension, axis in enumerate(grid):
        by_value = np.moveaxis(numbers, dimension, 0).reshape(shape[dimension], -1).tolist()
        for later in by_value[1:]:
            yield _Contrast(axis, by_value[0], later)


def _shared_keys(contrast: _Contrast, readers: Sequence[Influences]) -> list[Key]:
    """A figure that is null in any of the cells has no effect, as the two means would cover other cells."""
    involved = [readers[cell] for cell in contrast.earlier + contrast.later]
    return [key for key in involved[0].columns if all(key in reader.columns for reader in involved)]


def _squares(
    contrast: _Contrast, keys: Sequence[Key], readers: Sequence[Influences], blocks: Sequence[Array]
) -> Array:
    """Sums the square of each deal's influence on the effect, over one block of deals of each seed."""
    by_seed: dict[int, Array] = {}
    for sign, cells in ((-1, contrast.earlier), (1, contrast.later)):
        for cell in cells:
            reader = readers[cell]
            influences = blocks[cell][:, [reader.columns[key] for key in keys]]
            seed = reader.cell.summary["seed"]
            by_seed[seed] = by_seed.get(seed, 0) + sign * influences / len(cells)
    return np.asarray(sum((total**2).sum(axis=0) for total in by_seed.values()))


def _mean_level(levels: Sequence[Level]) -> Level:
    """A deal that did not come up could move all the cells alike, so averaging shrinks no allowance."""
    below = fmean(level.unseen[0] for level in levels)
    above = fmean(level.unseen[1] for level in levels)
    fewest_deals = min(level.deals for level in levels)
    return Level(fmean(level.value for level in levels), fewest_deals, (below, above))
