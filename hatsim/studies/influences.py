"""How far each deal of a cell moves each figure, which is what pairs two cells by deal."""

from functools import cache

import numpy as np
import polars as pl

from hatsim.compiled.jit import Array
from hatsim.statistics.intervals import SHARE, Limits, Moments, merged, moments_of, no_moments
from hatsim.tournaments import folder as store
from hatsim.tournaments.accumulator import WIN_UNIT
from hatsim.tournaments.results import RunData

BLOCK = 1024
Key = tuple[str, str]
"""A bot and a figure."""


def limits_of(cell: RunData, figure: str) -> Limits:
    ratio = cell.declared.metrics[figure]
    if ratio.is_share:
        return SHARE
    return cell.declared.statistics.score_limits if figure == "mean_score" else ratio.limits


class Influences:
    """Reads a cell's rows once, in the order of its deals."""

    def __init__(self, cell: RunData) -> None:
        bots = cell.summary["bots"]
        known = [(label, name) for label, own in bots.items() for name in own if own[name]]
        self.cell, self.keys = cell, {key: column for column, key in enumerate(known)}
        self._values = np.array([bots[label][name]["value"] for label, name in known])
        self._files = iter(store.chunk_files(cell.folder))
        self._unread = np.zeros((2, 0, len(known)), np.int64)
        self._moments = no_moments(len(known))
        self._totals = self._denominators()

    def block(self) -> Array:
        """For the next deals, (y - ratio * x) / sum of x, as [BLOCK, keys]; zero after the last deal."""
        parts = [self._unread]
        while sum(part.shape[1] for part in parts) < BLOCK and (path := next(self._files, None)):
            parts.append(self._sums(store.sound_chunk(path)))
        (y, x), self._unread = np.split(np.concatenate(parts, axis=1), [BLOCK], axis=1)
        self._unread = self._unread.copy()  # or it would keep the whole block alive
        self._moments = merged(self._moments, moments_of(y, x))
        # Rounded, so that deals that all agree show no variance.
        return np.pad((y - self._values * x).round(9) / self._totals, ((0, BLOCK - len(y)), (0, 0)))

    def moments(self, key: Key) -> Moments:
        """Of the blocks read so far."""
        return Moments(*self._moments[self.keys[key]])

    def _denominators(self) -> Array:
        metrics, seats = self.cell.declared.metrics, self.cell.summary["seats_played"]
        names = {name for _, figure in self.keys for name in metrics[figure].denominator}
        sums = (
            pl.scan_parquet(store.chunk_files(self.cell.folder), glob=False)
            .group_by("bot")
            .agg(pl.col(name).cast(pl.Int64).sum() for name in names - {"seats", "whole_win"})
            .collect(engine="streaming")
        )
        totals = {
            own["bot"]: own | {"seats": seats[own["bot"]], "whole_win": seats[own["bot"]] * WIN_UNIT}
            for own in sums.to_dicts()
        }
        return np.array(
            [sum(totals[label][name] for name in metrics[figure].denominator) for label, figure in self.keys]
        )

    def _sums(self, rows: pl.DataFrame) -> Array:
        """Each deal's numerators and denominators, as [2, deals, keys]."""
        metrics, labels = self.cell.declared.metrics, list(self.cell.summary["seats_played"])
        bot = rows["bot"].cast(pl.Enum(labels)).to_physical().to_numpy()
        deal = rows["deal"].to_numpy() - rows["deal"][0]
        group, deals = deal * len(labels) + bot, int(deal[-1]) + 1
        columns = {"win": np.rint(rows["win"].to_numpy() * WIN_UNIT), "seats": np.ones(len(rows))}
        columns["whole_win"] = columns["seats"] * WIN_UNIT

        @cache
        def total(names: tuple[str, ...]) -> Array:
            if len(names) > 1:
                return np.asarray(np.add.reduce([total((name,)) for name in names]))
            weights = columns[names[0]] if names[0] in columns else rows[names[0]].to_numpy()
            return np.bincount(group, weights, deals * len(labels)).reshape(deals, -1)

        sums = np.zeros((2, deals, len(self.keys)), np.int64)
        for (label, figure), column in self.keys.items():
            for side, names in enumerate((metrics[figure].numerator, metrics[figure].denominator)):
                sums[side, :, column] = total(tuple(names))[:, labels.index(label)]
        return sums
