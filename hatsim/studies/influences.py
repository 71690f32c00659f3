"""How far each deal of a cell moves each figure, which is what pairs two cells by deal.

A figure is a ratio of two sums over the deals. By the delta method, a deal with the numerator y and the
denominator x moves it by (y - ratio * x) / (the sum of all x). That is the deal's influence.
"""

from collections.abc import Container, Sequence
from functools import cache
from typing import NamedTuple

import numpy as np
import polars as pl

from hatsim.compiled.jit import Array
from hatsim.statistics.intervals import SHARE, Limits, Moments, merged, moments_of, no_moments
from hatsim.tournaments import folder as store
from hatsim.tournaments.accumulator import WIN_UNIT
from hatsim.tournaments.margins import margin_unit, margins_in_units
from hatsim.tournaments.results import Results

BLOCK = 1024
"""How many deals are read at a time."""


class Key(NamedTuple):
    bot: str
    figure: str


def limits_of(cell: Results, figure: str) -> Limits:
    """Gives the least and the most that a figure can be in a cell."""
    ratio = cell.game.metrics[figure]
    if ratio.is_share:
        return SHARE
    if figure == "mean_score":
        return cell.game.statistics.score_limits
    return ratio.limits


class Influences:
    """Reads a cell's rows once, in the order of its deals."""

    def __init__(self, cell: Results, figures: Container[str] | None = None) -> None:
        """`figures` names the metrics to follow. By default all are followed."""
        self.cell = cell
        self._metrics = cell.game.metrics
        self._per_seat = {
            "seats": 1,
            "whole_win": WIN_UNIT,
            "whole_point": margin_unit(cell.game.options.sides),
        }
        """The terms of a ratio that are no columns of the rows, since each seat adds the same."""
        values = {}
        for bot, estimates in cell.summary["bots"].items():
            for figure, estimate in estimates.items():
                if estimate is not None and (figures is None or figure in figures):
                    values[Key(bot, figure)] = estimate["value"]
        self.columns = {key: column for column, key in enumerate(values)}
        """Where each figure that is not null stands in a block."""
        self._values = np.array(list(values.values()))
        self._files = iter(store.chunk_files(cell.folder))
        self._unread = np.zeros((2, 0, len(values)), np.int64)
        self._moments = no_moments(len(values))
        self._totals = self._total_denominators()

    def next_block(self) -> Array:
        """Gives the influences of the next deals as [BLOCK, columns], with zeros after the last deal."""
        numerators, denominators = self._next_sums()
        self._moments = merged(self._moments, moments_of(numerators, denominators))
        # Rounded, so that deals that all agree show no variance.
        residuals = (numerators - self._values * denominators).round(9)
        missing_deals = BLOCK - len(residuals)
        return np.pad(residuals / self._totals, ((0, missing_deals), (0, 0)))

    def moments(self, key: Key) -> Moments:
        """Gives a figure's moments over the blocks that have been read."""
        return Moments(*self._moments[self.columns[key]])

    def _next_sums(self) -> Array:
        """Gives the numerators and denominators of up to BLOCK deals, as [2, deals, columns]."""
        parts = [self._unread]
        deals = self._unread.shape[1]
        while deals < BLOCK:
            path = next(self._files, None)
            if path is None:
                break
            parts.append(self._sums_by_deal(store.sound_chunk(path)))
            deals += parts[-1].shape[1]
        sums = np.concatenate(parts, axis=1)
        self._unread = sums[:, BLOCK:].copy()  # a view would keep the whole block alive
        return sums[:, :BLOCK]

    def _total_denominators(self) -> Array:
        terms: set[str] = set()
        for key in self.columns:
            ratio = self._metrics[key.figure]
            terms.update(ratio.denominator, ratio.left_out)
        files = store.chunk_files(self.cell.folder)
        rows = pl.concat([pl.scan_parquet(path, glob=False) for path in files], how="diagonal")
        stored_terms = terms.intersection(rows.collect_schema().names())
        sums = (
            rows.group_by("bot")
            .agg(pl.col(term).cast(pl.Int64).sum() for term in stored_terms)
            .collect(engine="streaming")
        )
        sums_by_bot = {}
        for row in sums.to_dicts():
            seats = self.cell.summary["seats_played"][row["bot"]]
            sums_by_bot[row["bot"]] = row | {term: seats * amount for term, amount in self._per_seat.items()}
        totals = []
        for bot, figure in self.columns:
            ratio = self._metrics[figure]
            total = sum(sums_by_bot[bot][term] for term in ratio.denominator)
            left_out = sum(sums_by_bot[bot].get(term, 0) for term in ratio.left_out)
            totals.append(total - left_out)
        return np.array(totals)

    def _sums_by_deal(self, rows: pl.DataFrame) -> Array:
        """Gives each deal's numerators and denominators, as [2, deals, columns]."""
        labels = list(self.cell.summary["seats_played"])
        bot_of_row = rows["bot"].cast(pl.Enum(labels)).to_physical().to_numpy()
        deal_of_row = rows["deal"].to_numpy() - rows["deal"][0]
        deals = int(deal_of_row[-1]) + 1
        group_of_row = deal_of_row * len(labels) + bot_of_row

        @cache
        def by_deal_and_bot(term: str) -> Array:
            sums = np.bincount(group_of_row, self._amounts(rows, term), minlength=deals * len(labels))
            return sums.reshape(deals, len(labels))

        def by_deal(terms: Sequence[str], bot: str) -> Array:
            return np.asarray(sum(by_deal_and_bot(term)[:, labels.index(bot)] for term in terms))

        sums = np.zeros((2, deals, len(self.columns)), np.int64)
        for (bot, figure), column in self.columns.items():
            ratio = self._metrics[figure]
            sums[0, :, column] = by_deal(ratio.numerator, bot)
            sums[1, :, column] = by_deal(ratio.denominator, bot) - by_deal(ratio.left_out, bot)
        return sums

    def _amounts(self, rows: pl.DataFrame, term: str) -> Array:
        """Gives what each row adds to a term of a ratio."""
        if term in self._per_seat:
            return np.full(len(rows), float(self._per_seat[term]))
        if term == "win":
            return np.asarray(np.rint(rows["win"].to_numpy() * WIN_UNIT))
        if term == "margin_in_units":
            game = self.cell.game
            scores = rows["score"].to_numpy()
            return margins_in_units(scores, game.statistics, game.options.players, game.options.sides)
        if term not in rows.columns and term in self.cell.game.statistics.rare_columns:
            return np.zeros(len(rows))
        return rows[term].to_numpy()
